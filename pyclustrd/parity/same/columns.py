"""The freedoms of components: one choice of signs, order or turn for loadings, scores and the like."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyclustrd.parity.same.leaves import ROUNDING, Leaf, Pair, Tolerance, as_table

_NEVER = 1e12  # the cost of a pairing of columns that one of the matrices does not have


class _Block:
    """One leaf, or the free columns of one data frame, which are one matrix."""

    def __init__(self, pairs: list[Pair]) -> None:
        self.pairs, self.named = pairs, pairs[0].named
        sides = [pair.turned for pair in pairs], [pair.theirs for pair in pairs]
        self.ours, self.theirs = (as_table(side) if len(side) > 1 else side[0] for side in sides)
        self.width = self.ours.columns.shape[1]

    def turn(self, freedom: str, turned: Leaf) -> None:
        if len(self.pairs) == 1:
            self.pairs[0].turn(freedom, turned)
            return
        for at, pair in enumerate(self.pairs):
            pair.turn(freedom, replace(pair.turned, values=turned.values[:, at], na=turned.na[:, at]))


def align_columns(pairs: Sequence[Pair], freedom: str, tolerance: Tolerance) -> None:
    blocks = _blocks(pairs)
    matrices = [block for block in blocks if block.ours.values.ndim == 2]
    components = [block for block in matrices if block.named or _has_components(block, blocks)] or matrices
    vectors = [block for block in blocks if block not in matrices]
    # Such as eigenvalues, which change places with their columns and keep their signs.
    entries = [block for block in vectors if freedom == "order" and _is_by_column(block, components)]
    alone = not matrices and freedom in ("signs", "order")
    components += [block for block in vectors if block not in entries and (block.named or alone)]
    if components and freedom in ("signs", "order"):
        _shuffle(components, entries, freedom, tolerance)
    elif components:
        _mix([block for block in components if block.width == components[0].width], freedom, tolerance)


def _blocks(pairs: Sequence[Pair]) -> list[_Block]:
    grouped: dict[Any, list[Pair]] = defaultdict(list)
    for pair in pairs:
        if pair.turned.is_real and pair.theirs.is_real and pair.theirs.values.ndim <= 2:
            is_column = pair.table is not None and pair.theirs.values.ndim == 1
            if pair.named or not (is_column and pair.theirs.counted):
                grouped[(pair.table, len(pair.theirs.values)) if is_column else pair].append(pair)
    return [_Block(group) for group in grouped.values()]


def _has_components(matrix: _Block, blocks: list[_Block]) -> bool:
    """Counts are none, and neither are columns that are named as rows are: those are the variables."""
    names, rows = matrix.theirs.names[1], (block.theirs.names[0] for block in blocks)
    are_variables = names is not None and any(each is not None and names.equals(each) for each in rows)
    return not (are_variables or np.all(matrix.theirs.counted))


def _is_by_column(vector: _Block, matrices: list[_Block]) -> bool:
    names = vector.theirs.names[0]
    return any(
        len(vector.ours.values) == matrix.width and (names is None or names.equals(matrix.theirs.names[1]))
        for matrix in matrices
    )


def _shuffle(blocks: list[_Block], entries: list[_Block], freedom: str, tolerance: Tolerance) -> None:
    """A narrower matrix holds the first of the components."""
    width = max(block.width for block in blocks)
    # For each sign, the cost of setting our column (the last axis) against theirs.
    costs = np.zeros((2, width, width if freedom == "order" else 1))
    for block in blocks:
        size = block.width
        for at in range(size if freedom == "order" else 1):
            ours = block.ours.taken([at] * size, 1) if freedom == "order" and size > 1 else block.ours
            for side, sign in enumerate((1, -1)):
                costs[side, :size, at] += _cost(_signed(ours, sign), block.theirs, tolerance).sum(axis=0)
        if freedom == "order":
            costs[:, size:, :size] = costs[:, :size, size:] = _NEVER
    for block in entries:
        for at in range(size := len(block.ours.values)):
            costs[:, :size, at] += _cost(block.ours.taken([at] * size, 0), block.theirs, tolerance)[:, 0]

    order = np.zeros(width, dtype=int)
    if freedom == "order":
        from scipy.optimize import linear_sum_assignment

        order = linear_sum_assignment(costs.min(axis=0))[1]
    signs = 1 - 2 * costs[:, np.arange(width), order].argmin(axis=0)
    for block in blocks:
        moves = freedom == "order" and block.width > 1
        ours = block.ours.taken(order[: block.width], 1) if moves else block.ours
        block.turn(freedom, _signed(ours, signs[: block.width]))
    for block in entries:
        block.turn(freedom, block.ours.taken(order[: len(block.ours.values)], 0))


def _signed(leaf: Leaf, signs: Any) -> Leaf:
    return replace(leaf, values=(leaf.columns * signs).reshape(leaf.shape))


def _cost(ours: Leaf, theirs: Leaf, tolerance: Tolerance) -> Any:
    """0 for each entry that passes."""
    return np.log(np.clip(tolerance.excess(ours, theirs), 1, 1e300)).reshape(len(ours.values), -1)


def _mix(blocks: list[_Block], freedom: str, tolerance: Tolerance) -> None:
    """The matrices are set one above the other, each in its own unit, and turned as one."""
    sizes = [np.where(np.isfinite(side := block.theirs.columns), np.abs(side), 0).max(0) for block in blocks]
    lengths = [len(block.ours.values) for block in blocks]
    units = np.repeat([size.max() or 1.0 for size in sizes], lengths)[:, None]
    given, target = (
        np.vstack(side) for side in zip(*((b.ours.columns, b.theirs.columns) for b in blocks), strict=True)
    )
    gaps = np.vstack([(block.ours.na | block.theirs.na).reshape(-1, block.width) for block in blocks])
    with np.errstate(over="ignore"):
        ours, theirs = given / units, target / units
    rows = (np.isfinite(ours) & np.isfinite(theirs) & ~gaps).all(axis=1)
    turned = given.copy()
    if rows.any():
        nearest, noise = (_rotated if freedom == "rotation" else _projected)(ours[rows], theirs[rows])
        # Turning mixes the entries, so that none is known better than the largest of its column.
        allowed = np.maximum(tolerance.rtol * (np.repeat(sizes, lengths, axis=0) / units)[rows], noise)
        turned[rows] = np.where(
            np.abs(nearest - theirs[rows]) <= allowed, target[rows], nearest * units[rows]
        )
    for block, values in zip(blocks, np.split(turned, np.cumsum(lengths)[:-1]), strict=True):
        names = (block.ours.names[0], None)[: block.ours.values.ndim]
        block.turn(
            freedom, replace(block.ours, values=values.reshape(block.ours.shape), names=names, counted=False)
        )


def _rotated(ours: Any, theirs: Any) -> tuple[Any, Any]:
    """The nearest orthogonal turn of ours, and the rounding error of that."""
    # Against the directions of theirs alone, since its sizes would drown the small columns twice over.
    left, _, right = np.linalg.svd(theirs, full_matrices=False)
    left, _, right = np.linalg.svd((ours / (np.abs(ours).max() or 1.0)).T @ (left @ right))
    return ours @ left @ right, 100 * ROUNDING


def _projected(ours: Any, theirs: Any) -> tuple[Any, Any]:
    """The nearest to theirs in our column space. Where that is all there is, only a rigid turn is free."""
    basis = _basis(ours)
    if basis.shape != _basis(theirs).shape:
        return ours, 0.0
    if basis.shape[1] == len(basis):
        return _rotated(ours, theirs)
    return basis @ (basis.T @ theirs), 100 * ROUNDING * np.abs(theirs).max(axis=0)


def _basis(matrix: Any) -> Any:
    largest = np.abs(matrix).max(axis=0)
    left, sizes, _ = np.linalg.svd(matrix / np.where(largest > 0, largest, 1), full_matrices=False)
    return left[:, sizes > ROUNDING * max(matrix.shape) * sizes[0]]
