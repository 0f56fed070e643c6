"""R's prcomp."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pyclustrd.core.arrays import Floats
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import Check, Comparison, Tolerances, close, equal, holds, unlisted
from pyclustrd.parity.engine.declaration import Function, Ties, declare
from pyclustrd.parity.engine.dispute import Dispute
from pyclustrd.parity.ported import reading, scoring
from pyclustrd.parity.ported.common_entries import MISORDERED_VECTOR, OUT_OF_RANGE, PAST_THE_LIMITS
from pyclustrd.parity.ported.reading import matrix, port_named
from pyclustrd.parity.r.values import Fields


def compare_prcomp(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
    checks = [close(name, a[name], b[name], tolerances.field) for name in ("sdev", "scale")]
    checks.append(_centre_check(case, a["center"], b["center"], tolerances))
    checks.append(equal("shape of rotation", matrix(a["rotation"]).shape, matrix(b["rotation"]).shape))
    checks.append(equal("whether x is kept", a.get("x") is None, b.get("x") is None))
    if all(check.passed for check in checks[-2:]):
        checks += _axis_checks(a, b, axis_signs(a, b), tolerances)
    return Comparison(checks + unlisted(a, b, ("sdev", "center", "scale", "rotation", "x", "scaling")))


def _centre_check(case: Case, ours: Any, theirs: Any, tolerances: Tolerances) -> Check:
    """A mean is as exact as the numbers that it sums, and that of a centred column is only their rounding."""
    sizes = np.abs(matrix(case.r_data)).max(axis=0) if np.ndim(theirs) else 1.0
    ours, theirs = (np.asarray(side) / np.where(sizes > 0, sizes, 1) for side in (ours, theirs))
    return close("center", ours, theirs, tolerances.field, 1e-6)


def _axis_checks(a: Fields, b: Fields, signs: Floats, tolerances: Tolerances) -> list[Check]:
    """An axis whose sign is 0 is left out."""
    names = ("rotation",) if a.get("x") is None else ("rotation", "x")
    return [
        close(name, matrix(a[name]) * np.abs(signs), matrix(b[name]) * signs, tolerances.field)
        for name in names
    ]


def _free_axes(dispute: Dispute) -> str | None:
    """The audit has shown that the port's axes are eigenvectors. Those of a repeated eigenvalue can turn."""
    ours, theirs, deviations = dispute.ours, dispute.theirs, np.atleast_1d(dispute.theirs["sdev"])
    if not dispute.is_excused_by(("rotation", "x")):
        return None
    signs = axis_signs(ours, theirs)
    alone = (np.abs(deviations[:, None] - deviations) <= 1e-13 * deviations[0]).sum(axis=0) == 1
    if all(
        check.passed for check in _axis_checks(ours, theirs, signs * alone[: len(signs)], dispute.tolerances)
    ):
        return "the axes that differ have equal eigenvalues, which leave them free"
    return None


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
    yield _centre_check(case, fit["center"], means, tolerances)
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
        Ties(
            _free_axes,
            remedy="Components of nearly equal variance have no firm axes: keep fewer, with `rank`.",
        ),
        (MISORDERED_VECTOR, OUT_OF_RANGE, PAST_THE_LIMITS),
        packages=(),
    )
)
