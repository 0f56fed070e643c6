"""`pyclustrd thesis`."""

from pathlib import Path
from typing import Annotated

import typer

from pyclustrd.cli.options import Overwrite
from pyclustrd.cli.output import folder

_PAGE = "thesis.html"


def thesis(
    out: Annotated[Path, typer.Option(metavar="DIR", help=f"Write {_PAGE} to this folder.")],
    overwrite: Overwrite = False,
) -> None:
    """Recompute the thesis's tables and figures into one HTML page.

    The thesis is J. C. Borges Soares, "Perfecting the Use of Clustering and Dimension Reduction" (2020).
    No R is needed. The exit code is 1 if a table differs from the published one.

    \b
    Examples:
      pyclustrd thesis --out thesis
    """
    with folder(out, overwrite, [_PAGE]) as draft:
        from pyclustrd.thesis.analyses import analyse
        from pyclustrd.thesis.page import render

        analyses = analyse()
        (draft / _PAGE).write_text(render(analyses), encoding="utf-8")
    for number, check in analyses.tables.items():
        verdict = "matches" if check.matches else "DIFFERS"
        print(f"Table {number:<2}  {verdict}  largest difference {check.largest_difference:.6f}")
    print(f"Wrote {out / _PAGE}")
    if not all(check.matches for check in analyses.tables.values()):
        raise typer.Exit(1)
