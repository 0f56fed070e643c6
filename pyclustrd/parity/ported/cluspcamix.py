"""clustrd's cluspcamix: the model of cluspca on another matrix, with coordinates for the categories."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import Check, Tolerances, close, holds
from pyclustrd.parity.engine.declaration import Difference, declare
from pyclustrd.parity.ported import coding, reading, scoring
from pyclustrd.parity.ported.cluspca import CLUSPCA
from pyclustrd.parity.ported.cluspca.audit import audit_subspace
from pyclustrd.parity.ported.cluspca.call import Asked
from pyclustrd.parity.ported.factor_entries import FACTORS, MISSING_CATEGORY, MIXED, USELESS_FACTOR
from pyclustrd.parity.r.values import Fields


def audit_cluspcamix(case: Case, fit: Fields, tolerances: Tolerances) -> Iterator[Check]:
    asked = Asked(case)
    (numbers, marks), shape = asked.parts, (asked.scaled.shape[1], asked.ndim)
    loadings = reading.finite(fit["solution"].loadings if "solution" in fit else asked.loadings(fit), shape)
    yield from audit_subspace(asked, fit, loadings, tolerances)
    names = [*map(str, numbers.columns), *(coding.level_names(marks) if asked.nclus == 1 else [])]
    yield close("attcoord", fit["attcoord"], loadings[: len(names)], tolerances.field, 1e-3)
    yield from reading.same_names("attcoord", reading.names_of(fit["attcoord"]), names)
    if marks.empty:
        yield holds("attcatcoord", fit["attcatcoord"] is None, "there are no categories")
        return
    # The categories' rows of X'((1 - alpha) P - (1 - 2 alpha) I) X A / alpha, or of X'P X A for alpha = 0.
    scores = asked.scaled @ loadings
    centroids = scoring.fitted(scores, np.asarray(fit["cluster"]))
    alpha = (asked.alpha or 0.5) if asked.nclus > 1 else 1
    placed = ((1 - alpha) * centroids - (1 - 2 * alpha) * scores) / alpha
    expected = (marks / marks.sum()).to_numpy().T @ placed - placed.mean(axis=0)
    yield close("attcatcoord", fit["attcatcoord"], expected, tolerances.field, 1e-6 * np.abs(scores).max())
    yield from reading.same_names(
        "attcatcoord", reading.names_of(fit["attcatcoord"]), coding.level_names(marks)
    )


_NOT_SHARED = ("misordered-vector", "rotation-of-one-axis", "unusable-columns", "plot-drops-clusters")

ENTRIES = (
    Difference(
        "indicator-null-space",
        "The centred indicators of a factor sum to zero, so mixedFKM, or any small `alpha`, takes axes on "
        "which the data do not vary, and clusters the rounding noise there. With `alpha = 0` it also divides "
        "`attcatcoord` by zero.",
        "The port fits inside the span of the data. For mixedFKM, as for mixedRKM, a category lies at the "
        "mean of its rows' centroids.",
        MIXED + 'fit <- cluspcamix(x, 3, 2, "mixedFKM", nstart = 1, seed = 1)\n'
        "fit$criterion < 1e-20 && !any(is.finite(fit$attcatcoord))",
        mended=True,
    ),
    Difference(
        "mixed-rotation",
        "R stops on a `rotation`, or rebuilds the scores from the numeric columns alone.",
        "The port rotates the loadings of all the columns, and the categories with them.",
        MIXED + 'fails(cluspcamix(x, 3, 2, rotation = "varimax", nstart = 1, seed = 1))',
        mended=True,
    ),
    Difference(
        "logical-column",
        "A logical column stops R.",
        "The port takes it for a factor with two levels.",
        MIXED + "fails(cluspcamix(cbind(x, dear = eco$rent > 20), 3, 2, nstart = 1, seed = 1))",
        mended=True,
    ),
    Difference(
        "no-numeric-column",
        "R fails on a table of factors alone.",
        "The port fits it, and its `attcoord` has no rows.",
        FACTORS + "fails(cluspcamix(x, 3, 2, nstart = 1, seed = 1))",
        mended=True,
    ),
    MISSING_CATEGORY,
    USELESS_FACTOR,
)

CLUSPCAMIX = declare(
    replace(
        CLUSPCA,
        name="cluspcamix",
        port=reading.port_named("cluspcamix"),
        audit=audit_cluspcamix,
        differences=(*(entry for entry in CLUSPCA.differences if entry.name not in _NOT_SHARED), *ENTRIES),
        essentials=("cluster", "obscoord", "criterion"),
        takes_categories=lambda case: True,
    )
)
