"""The leading eigenvectors of F + share M'M, where F is fixed and M has few rows.

In F's eigenvectors the matrix is A = D + Z'Z, with D diagonal. For a shift s, the small matrix
G = I - Z (s - D)^-1 Z' both counts the eigenvalues above s (Sylvester's law of inertia) and inverts s - A
(Woodbury's identity). So bisection isolates an eigenvalue, and Rayleigh quotient iteration finds its vector,
at a cost that is linear in the size. A problem whose answer cannot be verified, as when an eigenvalue
repeats, is left to the caller.
"""

import math
from typing import NamedTuple

import numpy as np

from pyclustrd.core.arrays import Floats
from pyclustrd.core.jit import any_int, kernel
from pyclustrd.rbase.lanes import WIDTH, load, spread, store, total
from pyclustrd.solvers.linalg import multiply, orthonormalise

# Shares of the matrix's size: the largest residual, and the least distance to any other eigenvalue.
_RESIDUAL, _APART = 1e-15, 1e-7
_SPLIT = 0.47  # not a half, which in a balanced design could land on an eigenvalue
_MAX_ITER = 60


class Spectrum(NamedTuple):
    """The eigenpairs of F, in falling order."""

    values: Floats
    rows: Floats  # each row a vector
    columns: Floats  # each column a vector


class LowRank(NamedTuple):
    spectrum: Spectrum
    rows: Floats  # (k + 1) x p: Z, then the iterate x
    divided: Floats  # those rows times (s - D)^-1
    small: Floats  # k x (k + 1): G, then the right-hand side
    weights: Floats  # 1 x (k + 1): a mixture of the rows,
    mixed: Floats  # 1 x p: and its result
    vectors: Floats  # d x p


def spectrum_of(fixed: Floats) -> Spectrum:
    values, columns = np.linalg.eigh(fixed)
    return Spectrum(values[::-1].copy(), columns.T[::-1].copy(), columns[:, ::-1].copy())


def new_low_rank(spectrum: Spectrum, rank: int, n_wanted: int) -> LowRank:
    size = len(spectrum.values)
    shapes = (rank + 1, size), (rank + 1, size), (rank, rank + 1), (1, rank + 1), (1, size), (n_wanted, size)
    return LowRank(spectrum, *map(np.empty, shapes))


@kernel
def _dot(left: Floats, i: int, right: Floats, j: int) -> float:
    """As `linalg.dot`, but quicker on long rows, and rounded otherwise."""
    sums = spread(0.0)
    for first in range(0, left.shape[1], WIDTH):
        sums = sums + load(left, (i, first)) * load(right, (j, first))
    return total(sums)


@kernel
def _count_above(poles: Floats, rows: Floats, divided: Floats, small: Floats, shift: float) -> int:
    """The number of eigenvalues above `shift`. Leaves the system G y = Z (s - D)^-1 x in triangular form."""
    count, rank = 0, len(small)
    while count < len(poles) and poles[count] > shift:
        count += 1
    for first in range(0, len(poles), WIDTH):
        inverses = spread(1.0) / (spread(shift) - load(poles, first))
        for row in range(rank + 1):
            store(divided, (row, first), load(rows, (row, first)) * inverses)
    for i in range(rank):
        for j in range(i, rank + 1):
            entry = (i == j) - _dot(divided, i, rows, j)
            for earlier in range(i):
                entry -= small[earlier, i] * small[earlier, j] / small[earlier, earlier]
            small[i, j] = entry if entry or i != j else 1e-16
        count += small[i, i] < 0
    return count


@kernel
def _iterate(problem: LowRank) -> tuple[float, float]:
    """Replace x by (s - A)^-1 x, of unit length. Returns its Rayleigh quotient, and the residual's length."""
    spectrum, rows, divided, small, weights, mixed, _ = problem
    poles, rank, only = spectrum.values, len(small), any_int(0)
    weights[0, rank] = 1.0
    for i in range(rank - 1, -1, -1):
        rest = 0.0
        for j in range(i + 1, rank + 1):
            rest -= small[i, j] * weights[0, j]
        weights[0, i] = rest / small[i, i]
    multiply(divided, weights, mixed)
    shrink = 1 / math.sqrt(_dot(mixed, only, mixed, only))
    for j in range(len(poles)):
        rows[rank, j] = mixed[0, j] * shrink
    for i in range(rank + 1):
        weights[0, i] = _dot(rows, i, rows, rank) if i < rank else 0.0
    multiply(rows, weights, mixed)
    for j in range(len(poles)):
        mixed[0, j] += poles[j] * rows[rank, j]
    value = _dot(mixed, only, rows, rank)
    for j in range(len(poles)):
        mixed[0, j] -= value * rows[rank, j]
    return value, math.sqrt(_dot(mixed, only, mixed, only))


@kernel
def solve_low_rank(problem: LowRank | None, means: Floats, share: float, found: Floats) -> bool:
    """Whether the vectors could be found. Only then are they written to `found` (d x p)."""
    if problem is None:
        return False
    spectrum, rows, divided, small, _, _, vectors = problem
    poles, rank, added = spectrum.values, len(small), 0.0
    multiply(spectrum.columns, means, rows)
    for i in range(rank):
        for j in range(len(poles)):
            rows[i, j] *= math.sqrt(share)
        added += _dot(rows, i, rows, i)
    size = abs(poles[0]) + abs(poles[-1]) + added
    high = poles[0] + added + 1e-3 * size
    for wanted in range(len(vectors)):
        # The wanted eigenvalue lies between `low` and `high`, and no other between `floor` and `ceiling`.
        low, floor, ceiling = poles[wanted] - 1e-3 * size, math.inf, high
        value = residual = math.inf
        for j in range(len(poles)):
            rows[rank, j] = 1.0
        for _ in range(_MAX_ITER):
            shift = value if low < value < high else low + _SPLIT * (high - low)
            count = _count_above(poles, rows, divided, small, shift)
            low, high = (shift, high) if count > wanted else (low, shift)
            if floor == math.inf and count == wanted + 1:
                floor = shift
            if floor < math.inf:
                value, residual = _iterate(problem)
            if not residual > _RESIDUAL * size or (floor == math.inf and high - low < _APART * size):
                break  # also at NaN, which comes of a shift that equals an entry of D
        if not (residual <= _RESIDUAL * size and floor + _APART * size < value < ceiling - _APART * size):
            return False
        for j in range(len(poles)):
            vectors[wanted, j] = rows[rank, j]
        high = floor
    multiply(spectrum.rows, vectors, found)
    orthonormalise(found)
    return True
