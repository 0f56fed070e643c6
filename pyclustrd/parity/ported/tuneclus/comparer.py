"""How two results of tuneclus are compared: the grids and the choice, and then the best fits."""

from dataclasses import replace

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.parity.engine import alignment
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import Check, Comparison, Tolerances, close, equal, unlisted
from pyclustrd.parity.ported.inner_fits import fit_case
from pyclustrd.parity.ported.reading import matrix
from pyclustrd.parity.r.values import Fields, fields_of

# Beside the checks: R's partitions in a recording of format 1, and what the port keeps of its call.
_OTHERS = ("clusobjbest", "cluasw", "scored", "dst", "seed")


def compare_tuneclus(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
    checks = [
        *_cell_checks(a, b, tolerances),
        *(
            close(name, _scores(a, name), _scores(b, name), tolerances.objective)
            for name in ("critgrid", "critbest")
        ),
        *(equal(name, a[name], b[name]) for name in ("nclusbest", "ndimbest", "crit")),
    ]
    checks += unlisted(a, b, [*(check.family for check in checks), *_OTHERS])
    if (a["nclusbest"], a["ndimbest"]) != (b["nclusbest"], b["ndimbest"]):
        return Comparison(checks)
    best = fit_case(case, a["nclusbest"], a["ndimbest"]).compare(
        a["clusobjbest"], b["clusobjbest"], tolerances
    )
    if a["cluasw"] is None or b["cluasw"] is None:
        checks.append(equal("cluasw", a["cluasw"] is None, b["cluasw"] is None))
    elif best.rand == 1:
        order = np.argsort(alignment.match_labels(best_labels(a), best_labels(b)))
        checks.append(close("cluasw", a["cluasw"], np.asarray(b["cluasw"])[order], tolerances.field))
    return replace(best, checks=[*checks, *best.checks], local_optima=False)


def _scores(result: Fields, name: str) -> Floats:
    """The Calinski-Harabasz index of a perfect fit is infinite. As a ratio to rounding noise it would differ
    between the two sides, and hide any error in the other cells."""
    scores = matrix(result[name])
    return np.where(scores > 1e24, np.inf, scores) if result["crit"] == "ch" else scores


def _cell_checks(a: Fields, b: Fields, tolerances: Tolerances) -> list[Check]:
    """One check a cell, so that a tie in one excuses no other."""
    ours, theirs = _scores(a, "grid"), _scores(b, "grid")
    if ours.shape != theirs.shape:
        raise ValueError(f"the grids are {ours.shape} and {theirs.shape}")
    size = np.abs(theirs[np.isfinite(theirs)]).max(initial=0)
    return [
        close(
            f"grid[{row + 1}, {column + 1}]",
            ours[row, column],
            theirs[row, column],
            tolerances.objective,
            size,
        )
        for row, column in np.argwhere(~(np.isnan(ours) & np.isnan(theirs)))
    ]


def best_labels(result: Fields) -> Ints:
    return np.asarray(fields_of(result["clusobjbest"])["cluster"], dtype=np.int64).ravel() - 1
