"""The register's entries that several functions share."""

from numbers import Real
from typing import Any

import numpy as np

from pyclustrd.parity.engine.declaration import Difference
from pyclustrd.parity.engine.dispute import Dispute

NEITHER = "Use neither: R's numbers do not answer this call. Change it as the port's error says."

_COUNTS = ("nclus", "ndim", "nstart", "nboot", "P", "Q", "maxit", "r", "centers", "iter_max", "rank", "k")
_IN_RANGE = {
    **dict.fromkeys(_COUNTS, lambda value: value >= 1 and value == int(value)),
    "alpha": lambda value: 0 <= value <= 1,
    "tol": lambda value: value >= 0,
}


def _is_out_of_range(name: str, value: Any) -> bool:
    return name in _IN_RANGE and isinstance(value, Real) and not _IN_RANGE[name](value)


def _out_of_range(dispute: Dispute) -> bool:
    given = dispute.case.arguments.items()
    return any(
        _is_out_of_range(name, value) and dispute.only_port_refuses(f"{name} must") for name, value in given
    )


def _past_the_limits(dispute: Dispute) -> bool:
    if dispute.only_port_refuses("2 or more rows"):
        return len(dispute.case.data) < 2
    if not dispute.only_port_refuses("too large or too small to square"):
        return False
    values = np.asarray(dispute.case.r_data, dtype=np.float64)
    spreads = np.ptp(values, axis=0)
    return bool(np.abs(values).max() > 1e60 or ((spreads > 0) & (spreads < 1e-60)).any())


LETTER_CASE = Difference(
    "letter-case",
    'R knows a choice in a few spellings only. It stops at `method = "Fkm"`, and takes '
    '`rotation = "Varimax"` for no rotation at all.',
    "The port takes a choice in any letter case.",
    "fit <- function(...) cluspca(eco, 3, 2, nstart = 1, seed = 1, ...)\n"
    'fails(fit(method = "Fkm")) && identical(fit(rotation = "Varimax"), fit())',
    mended=True,
)

OUT_OF_RANGE = Difference(
    "out-of-range",
    "R goes on with some numbers that mean nothing: an `alpha` outside 0 to 1, a negative `tol`, or a "
    "count that is a fraction or below 1.",
    "The port raises an error that names the argument.",
    "!fails(cluspca(eco, 3, 2, alpha = 2, nstart = 1.5, seed = 1))",
    use=NEITHER,
    shown_by=_out_of_range,
    evidence="An argument is such a number, and the port refuses it by name.",
)

PAST_THE_LIMITS = Difference(
    "past-the-limits",
    "R takes values of any size, also those whose squares overflow, and `prcomp` takes a single row.",
    "The port refuses values above 1e60, spreads below 1e-60, and a table without two rows to vary.",
    "is.infinite(kmeans(eco * 1e160, 1)$totss) && !fails(prcomp(eco[1, ]))",
    use="Change the unit of the column that the port names, and compare again.",
    shown_by=_past_the_limits,
    evidence="The data are past such a limit, and the port refuses them for that reason.",
)


def _misordered(dispute: Dispute) -> bool:
    columns = list(getattr(dispute.case.r_data, "columns", ()))
    given = {name: dispute.case.argument(name) for name in ("center", "scale")}
    return any(
        list(vector.index) != columns
        and set(vector.index) == set(columns)
        and dispute.only_port_refuses(f"{name} names")
        for name, vector in given.items()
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
    evidence="The vector has the columns' names in another order, and the port refuses that.",
)
