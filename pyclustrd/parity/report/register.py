"""docs/differences.md, made from the register."""

from pyclustrd.parity.engine.declaration import Difference
from pyclustrd.parity.ported import FUNCTIONS

_LEADING = ("cluspca", "cluspcamix", "clusmca", "CDpca", "tuneclus", "global_bootclus", "local_bootclus")
_INTRODUCTION = """\
# Differences from R

<!-- Made from the register by `python -m pyclustrd.parity.report.register > docs/differences.md`. -->

Where R returns a valid fit of the model that was asked for, the port returns the same fit for the same
seed. Where R's answer is wrong, or R fails on sound input, the port returns the right answer, and the case
is listed here. No switch brings a wrong answer back. `tuneclus` and the bootstraps inherit the entries of
the fits that they make.

The harness gives the verdict *known difference* only when the port's result passes its
[audit](parity.md#the-audit) and the entry is shown to be at work in that very call. For most entries it runs
R again with the faulty step put right, and the port must then give that answer in full. Tests run the
entries against live R, so they fail if a release of the originals mends one.

Each reproducer is R code that gives `TRUE`, for clustrd 1.4.0 and biplotbootGUI 1.3. `eco` is the twelve
numeric columns of the bundled economies, and `fails` is:

```r
fails <- function(call) inherits(try(call, silent = TRUE), "try-error")
```
"""


def differences_page() -> str:
    """A section for each function. An entry that several share stands in the first."""
    parts = [_INTRODUCTION]
    described: set[Difference] = set()
    names = dict.fromkeys([*_LEADING, *sorted(FUNCTIONS)])
    for function in (FUNCTIONS[name] for name in names if FUNCTIONS[name].differences):
        parts.append(f"## {function.name}\n")
        if shared := [
            f"[{entry.name}](#{entry.name})" for entry in function.differences if entry in described
        ]:
            parts.append(f"It shares these entries with a function above: {', '.join(shared)}.\n")
        parts += [_section(entry) for entry in function.differences if entry not in described]
        described.update(function.differences)
    return "\n".join(parts)


def _section(entry: Difference) -> str:
    evidence = entry.evidence
    if entry.mended:
        stored = f" In a saved result or an old recording: {evidence}" if evidence else ""
        evidence = f"R is mended and compared in full.{stored}"
    shown = f"**Evidence in a call.** {evidence}\n\n" if evidence else ""
    return f"### {entry.name}\n\n{entry.in_r} {entry.in_port}\n\n{shown}```r\n{entry.reproducer}\n```\n"


if __name__ == "__main__":
    print(differences_page(), end="")
