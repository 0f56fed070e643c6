"""R's prcomp."""

from collections.abc import Iterator

import numpy as np

from pyclustrd.core.arrays import Floats
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import Check, Comparison, Tolerances, close, equal, holds, unlisted
from pyclustrd.parity.engine.declaration import Function, Ties, declare
from pyclustrd.parity.ported import reading, scoring
from pyclustrd.parity.ported.common_entries import MISORDERED_VECTOR, OUT_OF_RANGE, PAST_THE_LIMITS
from pyclustrd.parity.ported.reading import matrix, port_named
from pyclustrd.parity.r.values import Fields


def compare_prcomp(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
    checks = [close(name, a[name], b[name], tolerances.field) for name in ("sdev", "center", "scale")]
    checks.append(equal("shape of rotation", matrix(a["rotation"]).shape, matrix(b["rotation"]).shape))
    checks.append(equal("whether x is kept", a.get("x") is None, b.get("x") is None))
    if all(check.passed for check in checks[-2:]):
        signs = axis_signs(a, b)
        for name in ("rotation", "x")[: 1 + (a.get("x") is not None)]:
            ours, theirs = matrix(a[name]) * np.abs(signs), matrix(b[name]) * signs
            checks.append(close(name, ours, theirs, tolerances.field))
    return Comparison(checks + unlisted(a, b, ("sdev", "center", "scale", "rotation", "x", "scaling")))


def axis_signs(a: Fields, b: Fields) -> Floats:
    """What turns each axis of `b` towards that of `a`. An axis without variance is arbitrary, and gets 0."""
    agreement = (matrix(a["rotation"]) * matrix(b["rotation"])).sum(axis=0)
    deviations = np.atleast_1d(b["sdev"])
    return np.where(agreement < 0, -1.0, 1.0) * (deviations > 1e-10 * deviations[0])[: len(agreement)]


def audit_prcomp(case: Case, fit: Fields, tolerances: Tolerances) -> Iterator[Check]:
    values, center, scale = matrix(case.r_data), case.argument("center", True), case.argument("scale", False)
    means = scoring.centres(values, center)  # 0 if not applied, like R's FALSE
    spreads = scoring.divisors(values - means, scale)
    scaled, root = (values - means) / spreads, np.sqrt(len(values) - 1)
    size = 1e-6 * np.abs(values).max()  # the means of centred data are rounding noise
    yield close("center", fit["center"], means, tolerances.field, size)
    yield close("scale", fit["scale"], spreads if np.ndim(spreads) else False, tolerances.field)
    deviations = np.linalg.svd(scaled, compute_uv=False) / root
    yield close("sdev", fit["sdev"], deviations, tolerances.field)

    reported = np.asarray(fit["sdev"])  # what `tol` cuts off may be rounding noise
    count = min(case.argument("rank", np.inf), (reported > case.argument("tol", -1) * reported[0]).sum())
    axes = reading.finite(fit["rotation"], (values.shape[1], int(count)))
    yield reading.orthonormality("rotation", axes, tolerances)
    scores = scaled @ axes
    yield close(
        "rotation", scaled.T @ scores / root**2, axes * deviations[: axes.shape[1]] ** 2, tolerances.field
    )
    if case.argument("retx", True):
        yield close("x", fit["x"], scores, tolerances.field)
    else:
        yield holds("x", fit["x"] is None, "the call asks for no scores")
    yield close("scaling", fit["scaling"].encode(values), scaled, tolerances.field)
    yield from reading.data_names(case, fit, rows="x", columns="rotation center scale")


PRCOMP = declare(
    Function(
        "prcomp",
        port_named("prcomp"),
        compare_prcomp,
        audit_prcomp,
        Ties(chosen=("rotation",), derived=("x",)),
        (MISORDERED_VECTOR, OUT_OF_RANGE, PAST_THE_LIMITS),
        packages=(),
    )
)
