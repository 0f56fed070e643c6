"""The freedoms that two equal fits may differ in: the numbers of the clusters, and the axes."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.names import counted
from pyclustrd.parity.engine.checks import Check, some


def overlaps(a: Ints, b: Ints) -> Ints:
    """How many items each group of `a` shares with each group of `b`, as a square table."""
    size = int(max(a.max(), b.max())) + 1
    return np.bincount(a * size + b, minlength=size * size).reshape(size, size)


def adjusted_rand(a: Ints, b: Ints) -> float:
    """Hubert and Arabie's index. scikit-learn's would cost every check a second of import time."""

    def pairs(counts: Any) -> int:
        return int((counts * (counts - 1) // 2).sum())

    table = overlaps(a, b)
    both, first, second = pairs(table), pairs(table.sum(axis=1)), pairs(table.sum(axis=0))
    if both == first == second:
        return 1.0
    chance = first * second / pairs(np.array(len(a)))
    return (both - chance) / ((first + second) / 2 - chance)


def match_labels(a: Ints, b: Ints) -> Ints:
    """The renumbering of `b` that agrees most with `a`: `match_labels(a, b)[b]` is to be set against `a`."""
    return linear_sum_assignment(overlaps(b, a), maximize=True)[1].astype(np.int64)


def partition_check(name: str, a: Ints, b: Ints, names: Any = None, item: str = "row") -> Check:
    """Counts and names the items that change group under the best matching of 0-based labels."""
    matched = match_labels(a, b)[b]
    moved = np.flatnonzero(a != matched)
    moves = (f"{at + 1 if names is None else names[at]} ({a[at] + 1} to {matched[at] + 1})" for at in moved)
    detail = f"{counted(moved.size, item)} moved: {some(moves)}" if moved.size else ""
    return Check(
        name, float(moved.size), 0, f"{detail}, counting from 1" if detail and names is None else detail
    )


def signed_order(a: Floats, b: Floats) -> Floats:
    """The signed permutation T for which b @ T is nearest to `a`."""
    agreement = b.T @ a
    theirs, ours = linear_sum_assignment(np.abs(agreement), maximize=True)
    turn = np.zeros_like(agreement)
    turn[theirs, ours] = np.where(agreement[theirs, ours] < 0, -1, 1)
    return turn


def best_rotation(a: Floats, b: Floats) -> Floats:
    """The orthogonal T for which b @ T is nearest to `a` (Procrustes)."""
    left, _, right = np.linalg.svd(b.T @ a)
    return left @ right


def axis_turns(a: Floats, b: Floats) -> Floats:
    """The angle between each column of `a` and the same column of `b`, in radians."""
    first, second = (side / np.maximum(np.linalg.norm(side, axis=0), 1e-300) for side in (a, b))
    return 2 * np.arctan2(np.linalg.norm(first - second, axis=0), np.linalg.norm(first + second, axis=0))
