"""docs/differences.md, made from the register."""

from itertools import groupby

from pyclustrd.parity.register import ENTRIES
from pyclustrd.parity.register.entry import Difference

_INTRODUCTION = """\
# Differences from R

<!-- Made from the register by `python -m pyclustrd.parity.register > docs/differences.md`. -->

Where R returns a valid fit of the model that was asked for, the port returns the same fit for the same
seed. Where R's answer is wrong, or R fails on sound input, the port returns the right answer, and the case
is listed here. No switch brings a wrong answer back.

The harness gives the verdict *known difference*, with the entry's name, only when the entry's evidence
holds in that very case. For cluspca and CDpca, the port's own fit must also be sound: no empty cluster or
component, and an objective that equals the one recomputed from the data. Tests run the entries against live
R, so they fail if a release of the originals mends one.

Each reproducer is R code that gives `TRUE`, for clustrd 1.4.0 and biplotbootGUI 1.3. `eco` is the twelve
numeric columns of the bundled economies, and `fails` is:

```r
fails <- function(call) inherits(try(call, silent = TRUE), "try-error")
```
"""


def differences_page() -> str:
    parts = [_INTRODUCTION]
    for function, entries in groupby(ENTRIES.values(), lambda entry: entry.function):
        parts += [f"## {function}\n", *map(_section, entries)]
    return "\n".join(parts)


def _section(entry: Difference) -> str:
    evidence = f"**Evidence in a case.** {entry.evidence}\n\n" if entry.evidence else ""
    return f"### {entry.name}\n\n{entry.in_r} {entry.in_port}\n\n{evidence}```r\n{entry.reproducer}\n```\n"
