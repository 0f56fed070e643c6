"""Each kernel against a naive version."""

import numpy as np
import pytest

from pyclustrd.rbase.clusters import cluster_means, nearest
from pyclustrd.rbase.hartigan_wong import CONVERGED, EMPTY_CLUSTER, hartigan_wong
from pyclustrd.rbase.rotation import promax, varimax
from pyclustrd.solvers.canonical import by_size, fix_signs
from pyclustrd.solvers.linalg import eigen_space, leading_eigenpairs


def symmetric_matrices():
    random = np.random.default_rng(0)
    for size in (1, 2, 3, 7, 30):
        square = random.normal(size=(size, size))
        yield square + square.T
        yield -square @ square.T
        yield np.outer(square[0], square[0])
        yield np.diag(np.logspace(-8, 8, size)) @ (square @ square.T) @ np.diag(np.logspace(-8, 8, size))
        yield np.eye(size)
        yield np.zeros((size, size))


@pytest.mark.parametrize("matrix", list(symmetric_matrices()))
def test_eigenpairs_are_the_algebraically_largest(matrix):
    wanted = min(3, len(matrix))
    space = eigen_space(len(matrix), wanted)
    space.matrix[:] = matrix
    leading_eigenpairs(space)
    slack = 1e-13 * np.abs(matrix).sum()
    np.testing.assert_allclose(space.values, np.linalg.eigvalsh(matrix)[::-1][:wanted], rtol=0, atol=slack)
    np.testing.assert_allclose(
        space.vectors @ matrix, space.values[:, None] * space.vectors, rtol=0, atol=slack
    )
    np.testing.assert_allclose(space.vectors @ space.vectors.T, np.eye(wanted), atol=1e-13)


@pytest.mark.parametrize(("n_rows", "n_axes"), [(5, 1), (64, 2), (65, 3), (300, 9)])
def test_nearest_and_means(n_rows, n_axes):
    random = np.random.default_rng(n_rows)
    points = random.integers(4, size=(n_rows, n_axes)).astype(float)  # many exact ties
    centres = points[:4]
    labels = nearest(points, centres)
    np.testing.assert_array_equal(labels, ((points[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1))
    means = cluster_means(points, labels, 4)
    for cluster in np.unique(labels):
        np.testing.assert_allclose(means[cluster], points[labels == cluster].mean(axis=0))


@pytest.mark.parametrize(("n_rows", "n_clusters"), [(30, 2), (50, 6), (700, 5)])
def test_hartigan_wong_leaves_no_transfer_that_would_gain(n_rows, n_clusters):
    points = np.random.default_rng(n_rows).normal(size=(n_rows, 3))
    labels, _, fault = hartigan_wong(points, points[:n_clusters], 100)
    assert fault == CONVERGED
    sizes, rows = np.bincount(labels), np.arange(n_rows)
    distances = ((points[:, None] - cluster_means(points, labels, n_clusters)) ** 2).sum(axis=2)
    gains = distances[rows, labels] * sizes[labels] / np.maximum(sizes[labels] - 1, 1)
    costs = distances * sizes / (sizes + 1)
    costs[rows, labels] = np.inf
    assert (costs.min(axis=1) >= gains).all()


def test_hartigan_wong_gives_up_when_the_stop_flag_is_set(monkeypatch):
    points = np.random.default_rng(0).normal(size=(700, 3))
    assert hartigan_wong(points, points[:5])[1] > 1
    monkeypatch.setattr("pyclustrd.core.parallel.stop_flag", lambda: np.ones(1, np.int64))
    assert hartigan_wong(points, points[:5])[1] == 1


def test_hartigan_wong_reports_an_empty_cluster():
    points = np.arange(10.0)[:, None]
    assert hartigan_wong(points, np.array([[1.0], [5.0], [99.0]]))[2] == EMPTY_CLUSTER


@pytest.mark.parametrize("rotate", [varimax, promax])
def test_rotations_recover_a_simple_structure(rotate):
    simple = np.kron(np.eye(2), np.ones((3, 1))) / np.sqrt(3)
    turned = simple @ np.array([[np.cos(0.4), np.sin(0.4)], [-np.sin(0.4), np.cos(0.4)]])
    turned[0] *= 0  # a variable without loadings has no direction to normalise
    np.testing.assert_allclose(rotate(turned)[1:], simple[1:], atol=0.01)


def test_order_of_clusters_and_signs():
    labels = np.array([2, 0, 1, 1, 1, 2, 0])
    assert by_size(labels).tolist() == [1, 2, 0, 0, 0, 1, 2]
    assert by_size(labels, keep_ties=True).tolist() == [2, 1, 0, 0, 0, 2, 1]
    assert fix_signs(np.array([[0.6, 0.8], [-0.8, 0.6]])).tolist() == [[-0.6, 0.8], [0.8, 0.6]]
