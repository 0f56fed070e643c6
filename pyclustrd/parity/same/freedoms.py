"""What `up_to` leaves free. Each rule turns our leaf as close to theirs as that freedom lets it come."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.parity.same.leaves import ROUNDING, Leaf, Tolerance


def suits(freedom: str, ours: Leaf, theirs: Leaf, named: bool) -> bool:
    """Whether leaves of equal shape have this freedom. Unless it was `named` for this very leaf, it is kept
    from those in which it would let almost any value pass."""
    if ours.values.size < 2 or ours.values.ndim > 2:
        return False
    if freedom == "labels":
        groups = 1 < len(pd.unique(theirs.values.ravel())) < theirs.values.size
        return _are_labels(ours) and _are_labels(theirs) and (named or groups)
    return ours.is_real and theirs.is_real and (named or freedom != "rotation" or ours.values.ndim == 2)


def _are_labels(leaf: Leaf) -> bool:
    if leaf.is_real:
        return bool((leaf.values == np.round(leaf.values)).all())
    return leaf.kind in ("text", "flags")


def _relabelled(ours: Leaf, theirs: Leaf, tolerance: Tolerance) -> Leaf:
    """Groups are paired, those that share most rows first. One that finds no partner becomes NA."""
    values, na = theirs.columns.copy(), ours.na.reshape(ours.columns.shape).copy()
    for at, gaps in enumerate(theirs.na.reshape(na.shape).T):
        rows = np.flatnonzero(~na[:, at] & ~gaps)
        (a, _), (b, labels) = (pd.factorize(side.columns[rows, at]) for side in (ours, theirs))
        pairs, counts = np.unique(np.column_stack([a, b]), axis=0, return_counts=True)
        partners, taken = np.full(len(rows), -1), set()
        for own, other in pairs[np.argsort(-counts, kind="stable")].tolist():
            if partners[own] < 0 and other not in taken:
                partners[own] = other
                taken.add(other)
        values[rows, at], na[rows, at] = labels[partners[a]], partners[a] < 0
    return replace(theirs, values=values.reshape(ours.shape), na=na.reshape(ours.shape))


def _bounded(leaf: Leaf) -> Any:
    """Finite columns of at most 1 in size, whose products cannot overflow."""
    finite = np.where(np.isfinite(leaf.columns), leaf.columns, 0.0)
    largest = np.abs(finite).max(axis=0)
    return finite / np.where(largest > 0, largest, 1) + np.where(
        np.isinf(leaf.columns), np.sign(leaf.columns), 0
    )


def _mirrored(ours: Leaf, theirs: Leaf, tolerance: Tolerance) -> Leaf:
    signs = np.where((_bounded(ours) * _bounded(theirs)).sum(axis=0) < 0, -1.0, 1.0)
    return replace(ours, values=(ours.columns * signs).reshape(ours.shape))


def _reordered(ours: Leaf, theirs: Leaf, tolerance: Tolerance) -> Leaf:
    from scipy.optimize import linear_sum_assignment

    if ours.values.ndim == 2:
        count, costs = ours.shape[1], []
        for column in range(count):
            candidate = _mirrored(ours.taken([column] * count, axis=1), theirs, tolerance)
            excess = np.minimum(tolerance.excess(candidate, theirs), 1e300)
            costs.append(np.log(np.maximum(excess, 1)).sum(axis=0))  # 0 for a pair that passes
        ours = ours.taken(linear_sum_assignment(np.transpose(costs))[1], axis=1)
    return _mirrored(ours, theirs, tolerance)


def _rotated(ours: Leaf, theirs: Leaf, tolerance: Tolerance) -> Leaf:
    """The nearest to theirs in our column space. Where that is all there is, only a rigid turn is free."""
    if not all(np.isfinite(side.values).all() and not side.na.any() for side in (ours, theirs)):
        return ours
    basis, other = _basis(ours), _basis(theirs)
    if basis.shape != other.shape:
        return ours
    unit = np.abs(theirs.columns).max(axis=0) + np.finfo(float).tiny
    if basis.shape[1] < len(basis):
        nearest = basis @ (basis.T @ (theirs.columns / unit)) * unit
    else:
        left, _, right = np.linalg.svd(
            (ours.columns / np.abs(ours.values).max()).T @ (theirs.columns / unit.max())
        )
        nearest = ours.columns @ left @ right
    # Turning mixes the entries, so that none is known better than the largest of its column.
    close = np.abs(nearest - theirs.columns) <= max(tolerance.rtol, 100 * ROUNDING) * unit
    return replace(ours, values=np.where(close, theirs.columns, nearest).reshape(ours.shape), counted=False)


def _basis(leaf: Leaf) -> Any:
    left, sizes, _ = np.linalg.svd(_bounded(leaf), full_matrices=False)
    return left[:, sizes > ROUNDING * max(leaf.shape) * sizes[0]]


FREEDOMS: dict[str, Callable[[Leaf, Leaf, Tolerance], Leaf]] = {
    "labels": _relabelled,
    "signs": _mirrored,
    "order": _reordered,
    "rotation": _rotated,
}
