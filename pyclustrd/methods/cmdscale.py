"""R's `cmdscale`."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg

from pyclustrd.core.arrays import Floats, Labelled
from pyclustrd.core.inputs import check_count, check_flag
from pyclustrd.core.names import counted
from pyclustrd.core.r_arguments import as_integer, as_matrix
from pyclustrd.core.summary import Summarised, Summary
from pyclustrd.methods.dissimilarity import LARGEST, as_distances, check_rows, refuse_distances
from pyclustrd.rbase.dissimilarities import Condensed

_MOST_ROWS, _MOST_ROWS_WITH_CONSTANT = 25_000, 10_000


@dataclass(frozen=True, eq=False, repr=False)
class CmdscaleResult(Summarised):
    """The list that R's `cmdscale` can return. `ac` is the additive constant."""

    points: Labelled
    eig: Floats | None
    x: Floats | None
    ac: float
    GOF: Floats

    def summary(self) -> Summary:
        n_rows, n_axes = self.points.shape
        return Summary(
            f"Classical scaling of {n_rows:,} rows in {counted(n_axes, 'dimension')}",
            [f"goodness of fit = {self.GOF[0]:.4f}, or {self.GOF[1]:.4f} of the positive eigenvalues"],
            {"Points": pd.DataFrame(self.points)},
        )


def cmdscale(
    d: Any, k: int = 2, eig: bool = False, add: bool = False, x_ret: bool = False, list: bool | None = None
) -> Any:
    """Classical multidimensional scaling, as R's `cmdscale`; `list` is R's `list.`.

    It returns points in `k` dimensions for the distances `d`. With `eig`, `add`, `x_ret` or `list` they come
    in a `CmdscaleResult`. `add` first adds the least constant that makes the distances Euclidean (Cailliez
    1983). As in R, the sign of an axis is the one that LAPACK gives it.
    """
    eig, add, x_ret = check_flag("eig", eig), check_flag("add", add), check_flag("x_ret", x_ret)
    as_list = eig or add or x_ret if list is None else check_flag("list", list)
    if np.ndim(d) == 2 and np.shape(d)[0] == np.shape(d)[1]:
        _check_symmetric(d)
    d = as_distances(d)
    check_rows("cmdscale", d.Size, _MOST_ROWS_WITH_CONSTANT if add else _MOST_ROWS)
    k = check_count("k", as_integer("k", k), high=d.Size - 1, of="dimensions that the rows can span")
    refuse_distances(d, least=-LARGEST)
    square, constant = Condensed(d.values, d.Size).square(), 0.0
    if add:
        square += (constant := _additive_constant(square))
        np.fill_diagonal(square, 0)
    centred = _double_centre(np.square(square, out=square))
    values, vectors = _leading_eigenpairs(centred / -2, k)
    if (n_axes := int(np.count_nonzero(values[:k] > 0))) < k:
        warnings.warn(f"only {n_axes} of the first {k} eigenvalues are above 0", stacklevel=2)
    points: Labelled = vectors[:, :n_axes] * np.sqrt(values[:n_axes])
    if d.Labels is not None:
        points = pd.DataFrame(points, d.Labels, copy=False)
    if not as_list:
        return points
    with np.errstate(invalid="ignore"):
        fits = values[:n_axes].sum() / np.array([np.abs(values).sum(), np.maximum(values, 0).sum()])
    return CmdscaleResult(points, values if eig else None, centred if x_ret else None, constant, fits)


def _check_symmetric(table: Any) -> None:
    """R would centre all of such a table, and then read half of it."""
    square = as_matrix(table).values
    slack = 1e-12 * np.nanmax(np.abs(square), initial=0)
    if not (np.abs(square.diagonal()) <= slack).all() or not (np.abs(square - square.T) <= slack).all():
        raise ValueError(
            "a table of distances must be symmetric, with zeros on its diagonal and no gap: "
            "as_dist(table) takes its lower triangle"
        )


def _double_centre(square: Floats) -> Floats:
    """Take out the means of the rows and then of the columns, in place. `square` is symmetric."""
    square -= square.mean(axis=0)[:, None]
    square -= square.mean(axis=0)
    return square


def _additive_constant(distances: Floats) -> float:
    size = len(distances)
    companion = np.zeros((2 * size, 2 * size))
    companion[size:, :size] = -np.eye(size)
    companion[:size, size:] = -_double_centre(distances**2)
    companion[size:, size:] = _double_centre(2 * distances)
    return float(linalg.eigvals(companion, overwrite_a=True, check_finite=False).real.max())


def _leading_eigenpairs(symmetric: Floats, count: int) -> tuple[Floats, Floats]:
    """All eigenvalues, falling, and the first vectors, by the steps of R's `eigen`, and so with its signs.

    LAPACK's driver would take another method for so few vectors, and most of R's time goes to the others.
    """
    size, lapack = len(symmetric), linalg.lapack
    room = int(lapack.dsytrd_lwork(size, lower=1)[0])
    reflectors, diagonal, beside, scales, _ = lapack.dsytrd(symmetric.T, lower=1, lwork=room, overwrite_a=1)
    last = size - count, size - 1
    _, vectors = linalg.eigh_tridiagonal(
        diagonal, beside, select="i", select_range=last, lapack_driver="stemr"
    )
    vectors[1:] = lapack.dormqr("L", "N", reflectors[1:, :-1], scales, vectors[1:], 64 * size)[0]
    values = linalg.eigvalsh_tridiagonal(diagonal, beside, lapack_driver="sterf")
    return np.asarray(values[::-1], np.float64), np.asarray(vectors[:, ::-1], np.float64)
