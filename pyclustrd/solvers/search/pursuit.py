"""Projection pursuit: finds the few directions that hold clusters among many that are noise.

It works on whitened rows, where no direction stands out by its variance, and so it suits every model.
The candidates are the columns themselves and the fixed points of a one-unit iteration (Hyvarinen 1999).
A subspace grows from a good candidate, one direction at a time. Clusters make their directions depend on
each other, so sliced inverse regression (Li 1991) on those chosen so far offers further candidates.
"""

from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.solvers.search.lloyd import Clustering

Array: TypeAlias = NDArray[np.floating[Any]]  # in single or double precision

_FEWEST_UNITS, _UNIT_CELLS, _ITERATIONS = 40, 60_000_000, 24  # a small table affords more units
_JUDGING_ROWS = 10_000  # of a larger sample, only so many are used to compare candidates
_BIN_WIDTH, _BINS = 0.35, 40  # in standard deviations
_SUBSPACES = 3
_MOST_AXES = 12  # the descents find any further ones from the partition


def pursue(rows: Array, columns: Array, n_clusters: int, n_axes: int, random: Generator) -> list[Floats]:
    """Some sets of directions (each at most d x p) on which `rows` (n x p) have uncorrelated scores.

    `columns` holds the direction of each of the user's columns.
    """
    white, whitening, colouring = _whitened(rows)
    if len(white) < 2:
        return []
    judged = np.ascontiguousarray(white[:, :: -(-len(rows) // _JUDGING_ROWS)])
    single = _unit(columns @ colouring).astype(np.float32)
    pool = np.vstack([single, _fixed_points(white, random)])
    scores, n_axes = pool @ judged, min(n_axes, len(white), _MOST_AXES)
    order = np.argsort(entropies(scores), kind="stable")
    seeds = _unlike(pool[order], 12 + 2 * n_axes)
    grow = partial(_grown, white=judged, single=single, n_clusters=n_clusters, n_axes=n_axes, random=random)
    subspaces: list[Array] = []
    # On ratings every column has little entropy, and the one that falls into two halves is a better guess.
    for seed in [seeds[0], pool[_split_shares(scores).argmax()], *seeds[1:]]:
        if len(subspaces) < _SUBSPACES and all(((axes @ seed) ** 2).sum() < 0.5 for axes in subspaces):
            subspaces.append(grow(seed, seeds, n_mixtures=2))
    # On few rows a mixture of columns follows the noise, which a single column cannot.
    plain = _unlike(single[order[order < len(single)]], len(seeds))
    # Noise columns tend to be alike, whatever their distribution, so the odd ones out are worth a start too.
    angles = 1.5 * scores[: len(single)]
    shapes = np.array([np.cos(angles).mean(axis=1), np.sin(angles).mean(axis=1)])
    oddness = np.linalg.norm(shapes - np.median(shapes, axis=1, keepdims=True), axis=0)
    odd = _unlike(single[np.argsort(-oddness, kind="stable")], n_axes)
    for axes in grow(plain[0], plain, n_mixtures=0), np.linalg.qr(odd.T)[0].T:
        if all(((axes @ other.T) ** 2).sum() < len(axes) - 0.02 for other in subspaces):
            subspaces.append(axes)
    return [np.asarray(axes @ whitening, float) for axes in subspaces]


def _whitened(rows: Array) -> tuple[Array, Array, Array]:
    """The rows' scores (r x n) of unit covariance, the map to them (r x p), and the map back (p x r).

    Single precision halves the time, and is ample for a start.
    """
    centred = rows.T - rows.mean(axis=0)[:, None]
    products = centred @ centred.T / len(rows)
    spreads = np.sqrt(products.diagonal())
    spreads = np.where(spreads > 1e-12 * spreads.max(), spreads, np.inf)
    variances, axes = np.linalg.eigh(products / np.outer(spreads, spreads))
    axes, roots = axes[:, variances > 1e-6], np.sqrt(variances[variances > 1e-6])
    centred /= spreads[:, None]
    white = (axes / roots).T.astype(np.float32) @ centred.astype(np.float32)
    return white, (axes / roots).T / spreads, np.nan_to_num(spreads, posinf=0)[:, None] * axes * roots


def _unit(directions: Array) -> Array:
    return directions / np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), 1e-30)


def _fixed_points(white: Array, random: Generator) -> Array:
    """Directions whose scores y are flat (the mean of -cos y is large) or skew (that of sin y is).

    Newton's step alone would be drawn to minima as much as to maxima, and so to heavy tails.
    """
    n_units = min(max(_FEWEST_UNITS, _UNIT_CELLS // white.size), 2 * len(white))
    units = _unit(random.standard_normal((n_units, len(white)), np.float32))
    skew = (np.arange(n_units)[:, None] % 2).astype(np.float32)
    phases, frequencies = skew * (np.pi / 2), 1.5 - 0.3 * skew
    for _ in range(_ITERATIONS):
        angles = (frequencies * units) @ white
        angles += phases
        gradients = np.sin(angles) @ white.T / white.shape[1]
        along = (gradients * units).sum(axis=1, keepdims=True)
        curvature = along - frequencies * np.cos(angles, out=angles).mean(axis=1, keepdims=True)
        units = _unit(gradients + (np.abs(curvature) - along) * units)
    return units


def _binned(scores: Array) -> Ints:
    return (scores * (1 / _BIN_WIDTH) + _BINS / 2).clip(0, _BINS - 1).astype(np.int64)


def _split_shares(scores: Array) -> Floats:
    """For each row of `scores`, the share of its variance that the best cut in two explains."""
    shares = np.array([np.bincount(row, minlength=_BINS) for row in _binned(scores)]) / scores.shape[1]
    gaps = np.arange(_BINS) - (shares @ np.arange(_BINS))[:, None]
    below, sums = shares.cumsum(axis=1), (shares * gaps).cumsum(axis=1)
    between = (sums**2 / np.maximum(below * (1 - below), 1e-9)).max(axis=1)
    return between / np.maximum((shares * gaps**2).sum(axis=1), 1e-9)


def entropies(scores: Array, cells: Ints | None = None) -> Array:
    """For each row of `scores`, a measure that is low where few centres would serve it well.

    It rises with Renyi's entropy of order 1/2, taken jointly with the rows' `cells`. Unlike Shannon's, that
    is not lowered by heavy tails.
    """
    bins = _binned(scores)
    if cells is not None:
        bins += _BINS * cells
    return np.array([np.sqrt(np.bincount(row)).sum() for row in bins])


def _unlike(directions: Array, count: int) -> Array:
    """The first `count` directions that do not repeat an earlier one."""
    kept = directions[:0]
    for direction in directions:
        if direction.any() and (np.abs(kept @ direction) < 0.95).all():
            kept = np.vstack([kept, direction])
            if len(kept) == count:
                break
    return kept


def _grown(
    seed: Array,
    seeds: Array,
    n_mixtures: int,
    white: Array,
    single: Array,
    n_clusters: int,
    n_axes: int,
    random: Generator,
) -> Array:
    """Orthonormal directions, each the candidate that adds the least entropy to those before it."""
    axes, n_rows = seed[None], white.shape[1]
    n_cells = max(2, min(8 + n_clusters, n_rows // 30, 64))
    while len(axes) < n_axes:
        scores = (axes @ white).astype(float)
        cells = Clustering(scores, scores.T[random.choice(n_rows, n_cells, replace=False)]).labels
        members = (cells == np.arange(n_cells)[:, None]).astype(np.float32)
        means = members @ white.T / np.sqrt(np.maximum(members.sum(axis=1, keepdims=True), 1))
        means -= means @ axes.T @ axes
        dependent = np.argsort(-((means @ single.T) ** 2).sum(axis=0), kind="stable")[:4]
        mixtures = np.linalg.svd(means, full_matrices=False)[2][:n_mixtures]
        pool = np.vstack([seeds, single[dependent], mixtures])
        pool -= pool @ axes.T @ axes
        pool = _unit(pool[np.linalg.norm(pool, axis=1) > 0.1])
        if not len(pool):
            break
        axes = np.vstack([axes, pool[entropies(pool @ white, cells).argmin()]])
    return axes
