"""Recomputing a result of cluspca from the data, the call, the partition and the loadings."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.parity.engine import alignment
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import Check, Tolerances, close, equal, holds
from pyclustrd.parity.ported import coding, reading, scoring
from pyclustrd.parity.ported.cluspca.call import Asked
from pyclustrd.parity.ported.pairing import NEGLIGIBLE
from pyclustrd.parity.r.values import Fields

# An eigenvalue is known to about 1e-14 of the total sum of squares: the default tolerance, of this share.
EIGEN_FLOOR = 1e-5
_VARIMAX_STOP = 1e-5  # R's varimax ends at a step that gains less


def audit_cluspca(case: Case, fit: Fields, tolerances: Tolerances) -> Iterator[Check]:
    asked = Asked(case)
    loadings = reading.finite(fit["attcoord"], (asked.scaled.shape[1], asked.ndim))
    yield from audit_subspace(asked, fit, loadings, tolerances)
    yield from reading.data_names(case, fit, columns="attcoord")


def audit_subspace(asked: Asked, fit: Fields, loadings: Floats, tolerances: Tolerances) -> Iterator[Check]:
    """All but the fields that hold the loadings."""
    case, scaled, alpha = asked.case, asked.scaled, asked.alpha
    labels = reading.partition(fit["cluster"], len(scaled), asked.nclus)
    scores, total = scaled @ loadings, float((scaled**2).sum())
    criterion = scoring.criterion(scaled, labels, loadings, alpha)

    # One cluster has the principal axes, which are those of alpha = 1.
    weight = alpha if asked.nclus > 1 else 1.0
    best = scoring.best_loadings(scaled, labels, asked.ndim, weight)
    reached, least = (scoring.criterion(scaled, labels, axes, weight) for axes in (loadings, best))
    yield close(
        "attcoord is best for the partition", reached, least, tolerances.objective, EIGEN_FLOOR * total
    )
    yield from _rotation_checks(asked, labels, loadings, weight, tolerances)

    yield close("criterion", fit["criterion"], criterion, tolerances.objective, NEGLIGIBLE * total)
    yield close("obscoord", fit["obscoord"], scores, tolerances.field)
    centroids, size = scoring.means(scores, labels), np.abs(scores).max()
    yield close("centroid", fit["centroid"], centroids, tolerances.field, 1e-6 * size)
    yield equal("size", fit["size"], np.bincount(labels))
    yield coding.same_table("odata", fit["odata"], case.r_data)
    yield from reading.data_names(case, fit, rows="cluster obscoord odata")
    settings = {
        "center": asked.center,
        "scale": asked.scale,
        "nstart": case.argument("nstart", 100) if asked.nclus > 1 else 1,
        "alpha": alpha,
        "method": next((name for name, value in asked.alphas.items() if value == alpha), asked.method),
        "rotation": asked.rotation,
    }
    yield from (equal(name, fit[name], value) for name, value in settings.items())
    yield reading.seed_check(case, fit)
    yield from reading.solution_checks(fit, labels, scores, loadings, fit["criterion"], tolerances)


def _rotation_checks(
    asked: Asked, labels: Ints, loadings: Floats, alpha: float, tolerances: Tolerances
) -> Iterator[Check]:
    rotation = asked.rotation if asked.ndim > 1 else "none"
    if rotation != "promax":
        yield reading.orthonormality("attcoord", loadings, tolerances)
    if rotation == "none":
        return
    name, rotate = f"attcoord is the {rotation} rotation", _varimax if rotation == "varimax" else _promax
    gains, unrotated = scoring.ranked_axes(asked.scaled, labels, alpha, scoring.basis(loadings))
    expected = rotate(unrotated)
    shaken = rotate(unrotated + 1e-10 * np.random.default_rng(0).normal(size=unrotated.shape))
    if (-np.diff(gains) > 1e-6 * np.abs(gains).max()).all() and np.allclose(
        shaken, expected, rtol=0, atol=1e-7
    ):
        yield close(name, loadings, expected @ alignment.signed_order(loadings, expected), tolerances.field)
    # Otherwise rounding steers the rotation, and only what holds of every outcome can be checked.
    elif rotation == "varimax":
        now, then = _simplicity(loadings), _simplicity(_varimax(loadings, steps=1))
        yield holds(name, then <= now + 100 * _VARIMAX_STOP * len(loadings), "a further step would gain")
    else:
        yield close(
            name, np.diag(np.linalg.inv(loadings.T @ loadings)), np.ones(asked.ndim), tolerances.field
        )


def _unit_rows(loadings: Floats) -> Floats:
    return np.nan_to_num(loadings / np.linalg.norm(loadings, axis=1, keepdims=True))


def _simplicity(loadings: Floats) -> float:
    return float(len(loadings) * (_unit_rows(loadings) ** 2).var(axis=0).sum())


def _varimax(loadings: Floats, steps: int = 1000) -> Floats:
    """Kaiser's rotation, by R's iteration: to the orthogonal matrix nearest to the gradient, repeatedly."""
    rows, turn, last = _unit_rows(loadings), np.eye(loadings.shape[1]), 0.0
    for _ in range(steps):
        turned = rows @ turn
        gradient = rows.T @ (turned * (turned**2 - (turned**2).mean(axis=0)))
        if np.abs(gradient).max() <= 1e-10:
            break
        turn = alignment.best_rotation(gradient, np.eye(len(turn)))
        if (reached := np.trace(turn.T @ gradient)) <= last * (1 + _VARIMAX_STOP):
            break
        last = reached
    return loadings @ turn


def _promax(loadings: Floats) -> Floats:
    simple = _varimax(loadings)
    oblique = np.linalg.pinv(simple) @ (np.sign(simple) * simple**4)
    return simple @ oblique * np.sqrt(np.diag(np.linalg.inv(oblique.T @ oblique)))
