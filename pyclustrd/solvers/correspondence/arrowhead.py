"""The leading eigenpairs of [[diag(poles), border'], [border, corner]], where the corner is small.

Only the largest poles stay in the matrix. For an eigenvalue x, each other pole adds b b' / (x - pole) to the
corner, where b is its column of the border. So x is an eigenvalue of a small matrix that depends on x, and
Newton's method finds it, in time that is linear in the number of poles.
"""

import math
from typing import NamedTuple

import numpy as np

from pyclustrd.core.arrays import Floats
from pyclustrd.core.jit import kernel
from pyclustrd.solvers.linalg import EigenSpace, eigen_space, leading_eigenpairs, orthonormalise

_SPARE_POLES = 2  # kept beyond the wanted, to hold the others at a distance
_MAX_ITER = 100


class Arrowhead(NamedTuple):
    """Fill `border` and `corner`, call `solve_arrowhead`, and read `values` and `vectors`."""

    poles: Floats  # r, positive and falling
    border: Floats  # k x r
    corner: Floats  # k x k
    values: Floats  # d
    vectors: Floats  # d x (r + k)
    small: EigenSpace


def new_arrowhead(poles: Floats, n_corner: int, n_wanted: int) -> Arrowhead:
    shapes = (n_corner, len(poles)), (n_corner, n_corner), (n_wanted,), (n_wanted, len(poles) + n_corner)
    border, corner, values, vectors = map(np.empty, shapes)
    small = eigen_space(min(n_wanted + _SPARE_POLES, len(poles)) + n_corner, n_wanted)
    return Arrowhead(poles, border, corner, values, vectors, small)


@kernel
def _solve_small(problem: Arrowhead, value: float) -> None:
    poles, border, corner, _, _, small = problem
    matrix, n_kept = small.matrix, len(small.matrix) - len(corner)
    for i in range(n_kept):
        for j in range(n_kept):
            matrix[i, j] = poles[i] if i == j else 0.0
    for i in range(len(corner)):
        for j in range(n_kept):
            matrix[n_kept + i, j] = matrix[j, n_kept + i] = border[i, j]
        for j in range(i + 1):
            total = corner[i, j]
            for pole in range(n_kept, len(poles)):
                total += border[i, pole] * border[j, pole] / (value - poles[pole])
            matrix[n_kept + i, n_kept + j] = matrix[n_kept + j, n_kept + i] = total
    leading_eigenpairs(small)


@kernel
def _extend(problem: Arrowhead, wanted: int, value: float) -> float:
    """Write out the small matrix's eigenvector, and return the squared length of the whole."""
    poles, border, corner, _, vectors, small = problem
    n_kept, square = len(small.matrix) - len(corner), 1.0
    for pole in range(n_kept):
        vectors[wanted, pole] = small.vectors[wanted, pole]
    for i in range(len(corner)):
        vectors[wanted, len(poles) + i] = small.vectors[wanted, n_kept + i]
    for pole in range(n_kept, len(poles)):
        total = 0.0
        for i in range(len(corner)):
            total += border[i, pole] * small.vectors[wanted, n_kept + i]
        vectors[wanted, pole] = total / (value - poles[pole])
        square += vectors[wanted, pole] * vectors[wanted, pole]
    return square


@kernel
def solve_arrowhead(problem: Arrowhead) -> None:
    poles, _, corner, values, vectors, small = problem
    n_kept = len(small.matrix) - len(corner)
    least = poles[n_kept] * (1 + 1e-14) if n_kept < len(poles) else 0.0
    _solve_small(problem, math.inf)  # without the other poles, every eigenvalue is too low
    for wanted in range(len(values)):
        values[wanted] = small.values[wanted] if small.values[wanted] > least else least
    for wanted in range(len(values)):
        value = low = values[wanted]
        high = math.inf
        for _ in range(_MAX_ITER):
            _solve_small(problem, value)
            gap = small.values[wanted] - value
            values[wanted] = value + gap / _extend(problem, wanted, value)
            low, high = (value, high) if gap > 0 else (low, value)
            if abs(gap) <= 1e-14 * value or high - low <= 1e-15 * value:
                break
            value = values[wanted] if low < values[wanted] < high else (low + high) / 2
            if value == math.inf:  # the step was lost in rounding
                break
    orthonormalise(vectors)
