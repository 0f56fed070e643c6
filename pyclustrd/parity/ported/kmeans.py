"""R's kmeans. The port rounds as R does, so no tie excuses a difference."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import squareform

from pyclustrd.core.arrays import Floats
from pyclustrd.parity.engine import alignment
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import Check, Comparison, Tolerances, close, equal, holds, unlisted
from pyclustrd.parity.engine.declaration import Difference, Function, declare
from pyclustrd.parity.ported import reading, scoring
from pyclustrd.parity.ported.common_entries import LETTER_CASE, PAST_THE_LIMITS
from pyclustrd.parity.ported.reading import matrix, port_named
from pyclustrd.parity.r.values import Fields


def compare_kmeans(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
    """The starts are the same rows, so the clusters must have the same numbers too."""
    a, b = ({name.replace(".", "_"): value for name, value in side.items()} for side in (a, b))
    ours, theirs = (np.asarray(side["cluster"], dtype=np.int64).ravel() - 1 for side in (a, b))
    total = tolerances.objective, 1e-6 * b["totss"]  # a sum of squares that is zero has only rounding in it
    checks = [
        alignment.partition_check("partition", ours, theirs),
        *(equal(name, a[name], b[name]) for name in ("cluster", "size", "iter")),
        equal("ifault", a["ifault"] or 0, b.get("ifault") or 0),
        close(
            "centers", matrix(a["centers"]), matrix(b["centers"]), tolerances.field, 1e-6 * b["totss"] ** 0.5
        ),
        *(close(name, a[name], b[name], *total) for name in ("totss", "withinss", "tot_withinss")),
        close("betweenss", a["betweenss"], b["betweenss"], tolerances.objective, b["totss"]),
    ]
    checks += unlisted(a, b, [*(check.name for check in checks), "seed", "data"])
    return Comparison(
        checks, alignment.adjusted_rand(ours, theirs), objectives=(a["tot_withinss"], b["tot_withinss"])
    )


def _points(case: Case) -> Floats:
    """The rows of a dist object are those of its square table."""
    return squareform(case.r_data["values"]) if isinstance(case.r_data, dict) else matrix(case.r_data)


def audit_kmeans(case: Case, fit: Fields, tolerances: Tolerances) -> Iterator[Check]:
    points, given = _points(case), case.argument("centers")
    if any(dtype.kind == "O" for dtype in np.ravel(getattr(case.r_data, "dtypes", ()))):
        # Beside text R keeps 7 digits of each number. Only the comparison with R checks which those are.
        yield holds("data", np.allclose(fit["data"].values, points, 1e-6, 0), "these are not the data")
        points = fit["data"].values
    count = int(np.ravel(given)[0]) if np.size(given) == 1 else len(given)
    labels = reading.counted(fit["cluster"], (len(points),), count)
    sizes = np.bincount(labels, minlength=count)  # Lloyd's and MacQueen's steps can empty a cluster, as in R
    centres = np.full((count, points.shape[1]), np.nan)
    centres[sizes > 0] = scoring.means(points, labels)
    within = np.bincount(labels, ((points - centres[labels]) ** 2).sum(axis=1), count)
    total = ((points - points.mean(axis=0)) ** 2).sum()
    yield equal("size", fit["size"], sizes)
    yield close("centers", fit["centers"], centres, tolerances.field, 1e-6 * total**0.5)
    for name, value in {"totss": total, "withinss": within, "tot_withinss": within.sum()}.items():
        yield close(name, fit[name], value, tolerances.objective, 1e-6 * total)
    yield close("betweenss", fit["betweenss"], total - within.sum(), tolerances.objective, total)

    limit = int(case.argument("iter_max", 10))
    unfinished = reading.counted(fit["iter"], (), limit + 1) == limit
    yield holds(
        "ifault", fit["ifault"] in ((2,) if unfinished else (0, 4)), "it does not suit the iterations"
    )
    yield close("data", fit["data"].values, points, tolerances.field)
    yield from reading.data_names(case, fit, rows="cluster")
    yield reading.seed_check(case, fit)


_ENTRIES = (
    Difference(
        "as-many-centres-as-rows",
        "R's default algorithm refuses as many centres as there are rows.",
        "The port gives each row its own cluster, as R's other algorithms do.",
        "fails(kmeans(eco[1:5, ], 5))",
        mended=True,
    ),
    LETTER_CASE,
    PAST_THE_LIMITS,
)

KMEANS = declare(
    Function(
        "kmeans",
        port_named("kmeans"),
        compare_kmeans,
        audit_kmeans,
        differences=_ENTRIES,
        packages=(),
    )
)
