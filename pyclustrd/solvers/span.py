"""The directions in which the data vary. The units of the columns do not sway their number."""

import numpy as np

from pyclustrd.core.arrays import Floats
from pyclustrd.solvers.matrix import DataMatrix


def span_of(matrix: DataMatrix, products: Floats | None) -> Floats | None:
    """An orthonormal basis (p x r) for the rows, or None if they span all columns.

    `products` is X'X, or None for a matrix that is wider than it is long.
    """
    if products is None:
        factor = matrix.dense(slice(None))
        lengths = _lengths(np.einsum("ij,ij->j", factor, factor))
    else:
        lengths = _lengths(products.diagonal())
        squares, vectors = np.linalg.eigh(products / np.outer(lengths, lengths))
        if squares[0] > 1e-10:
            return None
        if matrix.categories is not None:  # only the cross-products are at hand, with half the digits
            return _basis(vectors[:, squares > 1e-12 * squares[-1]], lengths)
        factor = np.asarray(np.linalg.qr(matrix.numeric.T, mode="r"))
    _, values, directions = np.linalg.svd(factor / lengths, full_matrices=False)
    # The descent works on cross-products, where a direction this much weaker is lost in rounding.
    return _basis(directions[values > 1e-7 * values[0]].T, lengths)


def dependent_columns(matrix: DataMatrix, basis: Floats) -> list[int]:
    """The columns that take part in a dependence, other than that each variable's indicators sum to 1."""
    constant = matrix.constant_directions()
    overlaps, mixtures = np.linalg.eigh(constant.T @ basis @ (basis.T @ constant))
    known = np.hstack([basis, constant @ mixtures[:, overlaps < 1e-12]])
    return [int(column) for column in np.flatnonzero(1 - (known**2).sum(axis=1) > 1e-12)]


def _lengths(squares: Floats) -> Floats:
    """Infinite for a constant column, centred, so that its rounding errors count for nothing."""
    return np.sqrt(np.where(squares > 1e-28 * squares.max(), squares, np.inf))


def _basis(directions: Floats, lengths: Floats) -> Floats | None:
    """From directions among the columns scaled to unit length."""
    if directions.shape[1] == len(lengths):
        return None
    return np.linalg.qr(directions * np.where(np.isinf(lengths), 0, lengths)[:, None])[0]
