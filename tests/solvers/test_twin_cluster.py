"""The kernels of pam, agnes, diana and daisy against naive twins, on ratings, where ties decide."""

from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from pyclustrd.rbase import twins
from pyclustrd.rbase.dissimilarities import Condensed, Gower, Spatial
from pyclustrd.rbase.medoids import VARIANTS, find_medoids
from pyclustrd.solvers.validity import dispersions, neighbours


def ratings(seed, n_rows=30):
    return np.random.default_rng(seed).integers(1, 5, (n_rows, 1 + seed % 4)).astype(float)


def in_turn(terms):
    return np.cumsum([0.0, *terms])[-1]


def naive_medoids(square, count):
    rows, medoids, near = range(len(square)), [], np.full(len(square), square.max() * 1.1 + 1)
    for _ in range(count):
        gains = {row: in_turn(np.maximum(near - square[row], 0)) for row in rows if row not in medoids}
        medoids.append(max(reversed(gains), key=gains.get))
        near = np.minimum(near, square[medoids[-1]])
    total = in_turn(near)
    while True:
        swaps = [
            sorted({*medoids, new} - {old}) for new in rows if new not in medoids for old in sorted(medoids)
        ]
        changes = [in_turn(square[swap].min(axis=0) - square[medoids].min(axis=0)) for swap in swaps]
        if min(changes) >= -16 * np.finfo(float).eps * abs(total):
            return sorted(medoids), total / len(square)
        medoids, total = swaps[np.argmin(changes)], total + min(changes)


@pytest.mark.parametrize("seed", range(12))
def test_the_original_pam(seed):
    square, count = Spatial(ratings(seed)).square(), 2 + seed % 5
    found = find_medoids(square, square.max(), count, None, 0)
    assert (found.rows.tolist(), found.swapped) == naive_medoids(square, count)


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_ends_where_no_swap_gains(variant):
    square = Spatial(np.random.default_rng(0).normal(size=(150, 3))).square()
    found = find_medoids(square, square.max(), 5, np.arange(5), VARIANTS.index(variant))
    assert (
        found.swapped == pytest.approx(square[found.rows].min(axis=0).mean()) and found.swapped < found.built
    )
    for slot in range(5):
        others = square[np.delete(found.rows, slot)].min(axis=0)
        assert np.minimum(square, others).mean(axis=1).min() >= found.swapped - 1e-12


def naive_nesting(square):
    """Average linkage."""
    sizes, nodes, pairs, heights = dict.fromkeys(range(len(square)), 1), list(range(len(square))), [], []
    while len(sizes) > 1:
        a, b = min(reversed(list(combinations(sizes, 2))), key=lambda pair: square[pair])
        pairs.append([nodes[a], nodes[b]])
        heights.append(square[a, b])
        size = sizes[a] + sizes[b]
        square[a] = square[:, a] = sizes[a] / size * square[a] + sizes.pop(b) / size * square[b]
        sizes[a], nodes[a] = size, len(square) + len(pairs) - 1
    return pairs, heights


@pytest.mark.parametrize("seed", range(8))
def test_nesting(seed):
    measure = Spatial(ratings(seed))
    pairs, heights = twins.nest(measure.condensed(), 30, "average", np.array([1.0, 1, 0, 0]))
    assert (pairs.tolist(), heights.tolist()) == naive_nesting(measure.square())


def naive_division(square, rows):
    """The order of the leaves, and the banner."""
    if len(rows) == 1:
        return rows, []
    moved = [max(rows, key=lambda row: in_turn(square[row, rows]))]
    while len(rest := [row for row in rows if row not in moved]) > 1:
        leanings = [
            in_turn(square[row, rest]) / (len(rest) - 1) - in_turn(square[row, moved]) / len(moved)
            for row in rest
        ]
        if max(leanings) <= 0:
            break
        moved = sorted([*moved, rest[np.argmax(leanings)]])
    (left, low), (right, high) = (naive_division(square, part) for part in sorted([rest, moved]))
    return left + right, [*low, square[np.ix_(rows, rows)].max(), *high]


@pytest.mark.parametrize("seed", range(8))
def test_division(seed):
    measure = Spatial(ratings(seed))
    order, banner = naive_division(measure.square(), list(range(30)))
    pairs, heights = twins.divide(measure.condensed(), 30)
    assert (np.diff(heights) >= 0).all()
    assert np.array(banner)[twins.joints_of(pairs, np.array(order))].tolist() == heights.tolist()
    leaves = [[row] for row in range(30)]
    for left, right in pairs:
        leaves.append(leaves[left] + leaves[right])
    assert leaves[-1] == order


@pytest.mark.parametrize("n_rows", [2, 65, 300])
def test_every_measure_fills_the_same_pairs_in_every_form(n_rows):
    random = np.random.default_rng(n_rows)
    points, weights = random.random((n_rows, 4)), np.array([1, 2, 0.5, 3])
    points[:, 0], points[:, 1] = points[:, 0] < 0.3, random.integers(3, size=n_rows)
    gappy = np.where(random.random(points.shape) < [0.2, 0.2, 0.2, 0], np.nan, points)
    gaps = np.abs(gappy[:, None] - gappy)
    counted = ~np.isnan(gaps)
    stretched = np.nansum(gaps, axis=2) * 4 / counted.sum(axis=2)
    counted[..., 0] &= gappy[:, None, 0] + gappy[:, 0] > 0
    for measure, square in (
        (Spatial(points), squareform(pdist(points))),
        (Spatial(gappy, manhattan=True), stretched),
        (Condensed(pdist(points), n_rows), squareform(pdist(points))),
        (
            Gower(gappy, np.eye(4, dtype=int)[0], weights),
            np.nan_to_num(gaps.clip(0, 1)) @ weights / (counted @ weights),
        ),
    ):
        np.testing.assert_allclose(measure.square(), square, rtol=1e-13)
        np.testing.assert_array_equal(measure.condensed(), squareform(measure.square()))


def test_neighbours_and_dispersions_of_several_partitions():
    points = ratings(3, 300)
    square, partitions = squareform(pdist(points)), [np.arange(300) % 3, np.arange(300) // 45]
    found = neighbours(points, partitions)
    for line, labels in enumerate(partitions):
        members = np.eye(labels.max() + 1)[labels]
        means = np.where(members, np.inf, square @ members / members.sum(axis=0))
        np.testing.assert_array_equal(found.cluster[line], means.argmin(axis=1))
        for power in (1, 2, 1.5):
            expected = (np.diag(members.T @ square**power @ members) / members.sum(axis=0)).sum() / 2
            assert dispersions(points, partitions, power)[line] == pytest.approx(expected, rel=1e-12)
