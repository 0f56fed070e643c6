"""How the results of tuneclus are compared."""

from dataclasses import replace

import numpy as np

from pyclustrd.core.arrays import Ints
from pyclustrd.parity import alignment
from pyclustrd.parity.cases import Case
from pyclustrd.parity.checks import Comparison, Tolerances, close, equal, unlisted
from pyclustrd.parity.values import Fields, fields_of


def compare_tuneclus(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
    """The grids and the choice, and then the best fits as any two of cluspca are compared."""
    checks = [
        close("grid", a["grid"], b["grid"], tolerances.objective),
        *(close(name, a[name], b[name], tolerances.objective) for name in ("critgrid", "critbest")),
        *(equal(name, a[name], b[name]) for name in ("nclusbest", "ndimbest", "crit")),
    ]
    checks += unlisted(
        a, b, [*(check.name for check in checks), "clusobjbest", "cluasw", "scored", "dst", "seed"]
    )
    if (a["nclusbest"], a["ndimbest"]) != (b["nclusbest"], b["ndimbest"]):
        return Comparison(checks)
    best = replace(case, function="cluspca").compare(a["clusobjbest"], b["clusobjbest"], tolerances)
    if a["cluasw"] is None or b["cluasw"] is None:
        checks.append(equal("cluasw", a["cluasw"] is None, b["cluasw"] is None))
    elif best.passed:
        order = np.argsort(alignment.match_labels(best_labels(a), best_labels(b)))
        checks.append(close("cluasw", a["cluasw"], np.asarray(b["cluasw"])[order], tolerances.field))
    return replace(best, checks=[*checks, *best.checks], local_optima=False)


def best_labels(result: Fields) -> Ints:
    return np.asarray(fields_of(result["clusobjbest"])["cluster"], dtype=np.int64).ravel() - 1
