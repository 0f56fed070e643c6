"""Small dense linear algebra for kernels. Vectors are rows.

At the sizes met in a descent, a LAPACK call costs more than the work, and more again to compile.
"""

import math
from typing import NamedTuple

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import any_int, kernel
from pyclustrd.rbase.lanes import WIDTH, load, store

_EPSILON = 2.0**-52
_ROWS_AT_ONCE = 64 * WIDTH  # whole lanes, and few enough to keep a stretch of the scores in the fastest cache


@kernel
def copy_vector(source: Ints, target: Ints) -> None:
    """`target[:] = source`, which itself takes Numba seconds to compile."""
    for position in range(len(source)):
        target[position] = source[position]


@kernel
def copy_matrix(source: Floats, target: Floats) -> None:
    for row in range(source.shape[0]):
        for position in range(source.shape[1]):
            target[row, position] = source[row, position]


@kernel
def dot(left: Floats, i: int, right: Floats, j: int) -> float:
    """Row i of `left` times row j of `right`."""
    total = 0.0
    for position in range(left.shape[1]):
        total += left[i, position] * right[j, position]
    return total


@kernel
def multiply(columns: Floats, loadings: Floats, scores: Floats) -> None:
    """scores (d x n) = the first p columns of loadings, times columns (p x n)."""
    n_variables, n_rows = columns.shape
    last = n_variables - 1
    for first in range(0, n_rows, _ROWS_AT_ONCE):
        # `min` would be one more function for every first fit to compile.
        end = n_rows if n_rows < first + _ROWS_AT_ONCE else first + _ROWS_AT_ONCE
        for j in range(0, n_variables, 4):
            # Four variables a pass; past the last one, it comes again with no weight.
            j1, j2, j3 = j + (j < last), j + 2 * (j + 1 < last), j + 3 * (j + 2 < last)
            for axis in range(len(loadings)):
                a0, a1 = loadings[axis, j], loadings[axis, j1] * (j1 > j)
                a2, a3 = loadings[axis, j2] * (j2 > j), loadings[axis, j3] * (j3 > j)
                if a0 == a1 == a2 == a3 == 0 and j > 0:
                    continue
                for row in range(first, end, WIDTH):
                    part = load(columns, (j, row)) * a0 + load(columns, (j1, row)) * a1
                    part = part + (load(columns, (j2, row)) * a2 + load(columns, (j3, row)) * a3)
                    store(scores, (axis, row), load(scores, (axis, row)) + part if j else part)


@kernel
def orthonormalise(vectors: Floats) -> None:
    """Gram-Schmidt, in order. A row that adds no direction gives way to a coordinate axis that does."""
    width = vectors.shape[1]
    for row in range(len(vectors)):
        spare = 0
        while True:
            before = dot(vectors, row, vectors, row)
            for earlier in range(row):
                overlap = dot(vectors, row, vectors, earlier)
                for position in range(width):
                    vectors[row, position] -= overlap * vectors[earlier, position]
            after = dot(vectors, row, vectors, row)
            if after > 0.01 * before or spare > width:
                break
            if not after > 1e-24 * before:  # otherwise go round again, to regain the digits lost
                for position in range(width):
                    vectors[row, position] = 1.0 if position == spare else 0.0
                spare += 1
        shrink = 1 / math.sqrt(after)
        for position in range(width):
            vectors[row, position] *= shrink


class EigenSpace(NamedTuple):
    """A symmetric eigenproblem: fill `matrix`, call `leading_eigenpairs`, read `values` and `vectors`."""

    matrix: Floats
    values: Floats
    vectors: Floats
    bands: Floats  # scratch: the diagonal, the off-diagonal, and one more vector
    turns: Floats  # scratch: position, cosine and sine of each plane rotation


def eigen_space(size: int, n_wanted: int) -> EigenSpace:
    most_turns = 3 * size * size + 60 * size  # about size^2 are needed
    shapes = (size, size), (n_wanted,), (n_wanted, size), (3, size), (most_turns, 3)
    return EigenSpace(*(np.empty(shape) for shape in shapes))


@kernel
def _tridiagonalise(matrix: Floats, bands: Floats) -> None:
    """Householder's reduction. Row i of `matrix` is left holding step i's reflector, of length sqrt 2."""
    for last in range(len(matrix) - 1, -1, -1):
        bands[0, last] = matrix[last, last]
        if last == 0:
            break
        square = 0.0
        for j in range(last):
            square += matrix[last, j] * matrix[last, j]
        pivot = matrix[last, last - 1]
        length = -math.sqrt(square) if pivot >= 0 else math.sqrt(square)
        bands[1, last - 1] = length
        matrix[last, last - 1] = pivot - length
        shrink = 1 / math.sqrt(square - pivot * length) if square > 1e-290 else 0.0
        for j in range(last):
            matrix[last, j] *= shrink
            bands[2, j] = 0.0
        for i in range(last):
            weight = matrix[last, i]
            for j in range(last):
                bands[2, j] += weight * matrix[i, j]
        half = 0.0
        for j in range(last):
            half += 0.5 * bands[2, j] * matrix[last, j]
        for j in range(last):
            bands[2, j] -= half * matrix[last, j]
        for i in range(last):
            v, w = matrix[last, i], bands[2, i]
            for j in range(last):
                matrix[i, j] -= v * bands[2, j] + w * matrix[last, j]


@kernel
def _diagonalise(bands: Floats, turns: Floats) -> int:
    """Implicit QL steps with Wilkinson's shift. Records the rotations, and returns their number."""
    size, n_turns = bands.shape[1], 0
    for low in range(size):
        while n_turns + size <= len(turns):
            high = low
            while high < size - 1 and abs(bands[1, high]) > _EPSILON * (
                abs(bands[0, high]) + abs(bands[0, high + 1])
            ):
                high += 1
            if high == low:
                break
            g = (bands[0, low + 1] - bands[0, low]) / (2 * bands[1, low])
            r = math.sqrt(g * g + 1)
            g = bands[0, high] - bands[0, low] + bands[1, low] / (g + r if g >= 0 else g - r)
            sine, cosine, shift = 1.0, 1.0, 0.0
            for i in range(high - 1, low - 1, -1):
                f, b = sine * bands[1, i], cosine * bands[1, i]
                r = math.sqrt(f * f + g * g)
                bands[1, i + 1] = r
                sine, cosine = (f / r, g / r) if r > 0 else (0.0, 1.0)
                g = bands[0, i + 1] - shift
                r = (bands[0, i] - g) * sine + 2 * cosine * b
                shift = sine * r
                bands[0, i + 1] = g + shift
                g = cosine * r - b
                turns[n_turns, 0], turns[n_turns, 1], turns[n_turns, 2] = i, cosine, sine
                n_turns += 1
            bands[0, low] -= shift
            bands[1, low], bands[1, high] = g, 0.0
    return n_turns


@kernel
def leading_eigenpairs(space: EigenSpace) -> None:
    """The algebraically largest eigenvalues, in falling order, and their vectors. Destroys the matrix."""
    matrix, values, vectors, bands, turns = space
    size = len(matrix)
    _tridiagonalise(matrix, bands)
    n_turns = _diagonalise(bands, turns)
    for wanted in range(len(values)):
        largest = 0
        for position in range(size):
            vectors[wanted, position] = 0.0
            if bands[0, position] > bands[0, largest]:
                largest = position
        values[wanted], vectors[wanted, largest] = bands[0, largest], 1.0
        bands[0, largest] = -np.inf
    # Undoing the transformations on the wanted vectors alone costs size^2 each, not size^3.
    for turn in range(n_turns - 1, -1, -1):
        i, cosine, sine = any_int(turns[turn, 0]), turns[turn, 1], turns[turn, 2]
        for wanted in range(len(values)):
            x, y = vectors[wanted, i], vectors[wanted, i + 1]
            vectors[wanted, i], vectors[wanted, i + 1] = cosine * x + sine * y, cosine * y - sine * x
    for last in range(1, size):
        for wanted in range(len(values)):
            overlap = 0.0
            for j in range(last):
                overlap += matrix[last, j] * vectors[wanted, j]
            for j in range(last):
                vectors[wanted, j] -= overlap * matrix[last, j]
