"""The register's entries that several functions share."""

from numbers import Real

import numpy as np
import pandas as pd

from pyclustrd.parity.engine.declaration import Difference
from pyclustrd.parity.engine.dispute import Dispute

NEITHER = "Use neither: R's numbers do not answer this call. Change it as the port's error says."

_IN_RANGE = {
    **dict.fromkeys(("nclus", "P", "maxit"), lambda value: value >= 1 and value == int(value)),
    **dict.fromkeys(("ndim", "nstart", "nboot", "Q", "r", "rank"), lambda value: value >= 1),
    "alpha": lambda value: 0 <= value <= 1,
}


def _out_of_range(dispute: Dispute) -> bool:
    given = dispute.case.arguments
    return dispute.only_port_refuses and any(
        isinstance(given.get(name), Real) and not in_range(given[name])
        for name, in_range in _IN_RANGE.items()
    )


def _not_finite(dispute: Dispute) -> bool:
    if not dispute.only_port_refuses:
        return False
    numbers = pd.DataFrame(dispute.case.r_data).select_dtypes("number").to_numpy(np.float64)
    results = [np.asarray(value) for value in dispute.theirs.values() if not isinstance(value, dict)]
    spoilt = any(result.dtype.kind == "f" and not np.isfinite(result).all() for result in results)
    return spoilt and bool((np.abs(numbers) > 1e150).any())


LETTER_CASE = Difference(
    "letter-case",
    'R knows a choice in a few spellings only. It stops at `method = "Fkm"`, and takes '
    '`rotation = "Varimax"` for no rotation at all.',
    "The port takes a choice in any letter case.",
    "fit <- function(...) cluspca(eco, 3, 2, nstart = 1, seed = 1, ...)\n"
    'fails(fit(method = "Fkm")) && identical(fit(rotation = "Varimax"), fit())',
    mended=True,
)

ROUNDING = Difference(
    "rounding",
    "R lets rounding part scores that are equal: those of equal rows, of a start's clusters that hold the "
    "same rows, and within a perfect fit. Its search then follows that noise.",
    "The port keeps them equal. Both fits are sound, so the verdict is *exact tie*.",
    "x <- cbind(rep(c(-0.4, 0.1, 0.7), each = 4), c(-1, 1))\n"
    'fit <- cluspca(x, 3, 1, method = "FKM", nstart = 5, seed = 1)\n'
    "fit$criterion > 0 && fit$criterion < 1e-20",
    mended=True,
    is_fault=False,
)

OUT_OF_RANGE = Difference(
    "out-of-range",
    "R goes on with some numbers that mean nothing: an `alpha` outside 0 to 1, a count below 1, or a "
    "fraction for `nclus`, `P` or `maxit`, whose result is that of no whole number.",
    "The port raises an error that names the argument.",
    "!fails(cluspca(eco, 3, 2, alpha = 2, nstart = 1.5, seed = 1))",
    use=NEITHER,
    shown_by=_out_of_range,
    evidence="An argument is such a number.",
)

PAST_THE_LIMITS = Difference(
    "past-the-limits",
    "R takes infinite values, and those whose squares overflow. Its result is then not finite.",
    "The port raises an error that names the column.",
    "is.infinite(kmeans(eco * 1e160, 1)$totss) && !all(is.finite(dist(rbind(eco, Inf))))",
    use="Correct the column that the port names, or change its unit, and compare again.",
    shown_by=_not_finite,
    evidence="The data have such a value, and R's result is not finite.",
)


def _misordered(dispute: Dispute) -> bool:
    columns = list(getattr(dispute.case.r_data, "columns", ()))
    given = [dispute.case.argument(name) for name in ("center", "scale")]
    return dispute.only_port_refuses and any(
        list(vector.index) != columns and set(vector.index) == set(columns)
        for vector in given
        if hasattr(vector, "axes")
    )


MISORDERED_VECTOR = Difference(
    "misordered-vector",
    "R ignores the names of a vector for `center` or `scale`, so one in another order silently goes to the "
    "wrong columns.",
    "The port raises an error.",
    "max(abs(colMeans(scale(eco, rev(colMeans(eco)), FALSE)))) > 1",
    use=NEITHER,
    shown_by=_misordered,
    evidence="The vector has the columns' names in another order.",
)
