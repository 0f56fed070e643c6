"""Principal components."""

import numpy as np

from pyclustrd.core.arrays import Floats

_MANY_ROWS = 20_000
_WEAKEST = 1e-4  # of a variance against the largest: cross-products then lose four digits at most


def principal_axes(scaled: Floats, signs_as_in_r: bool = False) -> tuple[Floats, Floats]:
    """The min(n, p) standard deviations, falling, and their axes as columns.

    They come from the singular values, which keep small components that a cross-product matrix would lose.
    Many rows with no such component take that quicker way, unless the axes need the signs of R's SVD.
    """
    n_rows, n_columns = scaled.shape
    if n_rows >= max(_MANY_ROWS, n_columns) and not signs_as_in_r:
        squares, axes = np.linalg.eigh(scaled.T @ scaled)
        if squares[0] > _WEAKEST * squares[-1]:
            return np.sqrt(squares[::-1] / (n_rows - 1)), np.ascontiguousarray(axes[:, ::-1])
    # LAPACK starts the SVD of a tall matrix in the same way, and then forms n x p vectors of no use here.
    factor = np.linalg.qr(scaled, mode="r") if n_rows >= 2 * n_columns else scaled
    _, singular, axes = np.linalg.svd(factor, full_matrices=False)
    return singular / np.sqrt(max(n_rows - 1, 1)), np.ascontiguousarray(axes.T)


def components_for(deviations: Floats, share: float) -> int:
    """The fewest components that hold at least `share` of the variance."""
    cumulative = np.cumsum(deviations**2)
    return int(np.argmax(cumulative >= share * cumulative[-1] * (1 - 1e-12))) + 1
