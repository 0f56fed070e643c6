import tracemalloc

import numpy as np
import pytest
from scipy.stats import chi2_contingency
from sklearn import metrics

from pyclustrd.solvers import validity


@pytest.mark.parametrize("n_rows", [9, 256, 257, 700])
def test_silhouettes_of_several_partitions_match_scikit_learn(n_rows):
    rng = np.random.default_rng(n_rows)
    points = rng.normal(size=(n_rows, 5))
    partitions = [rng.permutation(np.arange(n_rows) % k) for k in (2, 7, 3)]
    expected = [metrics.silhouette_samples(points, labels) for labels in partitions]
    np.testing.assert_allclose(validity.silhouettes(points, partitions), expected, atol=1e-10)


def test_silhouettes_of_a_lone_row_and_of_equal_rows_are_zero():
    points = np.array([[0.0], [0.0], [0.0], [0.0], [5.0]])
    assert validity.silhouettes(points, [np.array([0, 0, 1, 1, 2])]).tolist() == [[0, 0, 0, 0, 0]]


def test_silhouettes_far_from_the_origin_lose_no_digits():
    points, labels = np.random.default_rng(0).integers(0, 9, (50, 3)).astype(float), np.arange(50) % 3
    np.testing.assert_array_equal(
        validity.silhouettes(points + 1e9, [labels]), validity.silhouettes(points, [labels])
    )


def test_silhouettes_need_no_distance_matrix():
    points, labels = np.random.default_rng(0).normal(size=(3000, 2)), np.arange(3000) % 4
    validity.silhouettes(points[:10], [labels[:10]])  # compile before measuring
    tracemalloc.start()
    validity.silhouettes(points, [labels], n_jobs=1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100 * 8 * len(points)


@pytest.mark.parametrize("seed", range(5))
def test_indices_match_scikit_learn_and_scipy(seed):
    rng = np.random.default_rng(seed)
    points, first = rng.normal(size=(60, 3)), rng.integers(0, 2 + seed, 60)
    second = np.where(rng.random(60) < 0.6, first, rng.integers(0, 2, 60)) * 2  # the odd labels do not occur
    table = validity.crosstab(first, second)
    chi_squared = chi2_contingency(table, correction=False).statistic
    assert validity.adjusted_rand(table) == pytest.approx(metrics.adjusted_rand_score(first, second))
    assert validity.concordance(table) == pytest.approx(chi_squared / (60 * (np.sqrt(table.size) - 1)))
    assert validity.calinski_harabasz(points, first) == pytest.approx(
        metrics.calinski_harabasz_score(points, first)
    )


@pytest.mark.parametrize("labels", [[0, 0, 1, 1], [0, 0, 0, 0], [0, 1, 2, 3]])
def test_a_partition_agrees_fully_with_itself(labels):
    table = validity.crosstab(np.array(labels), np.array(labels[::-1]))
    assert validity.adjusted_rand(table) == 1
    assert validity.concordance(table) == pytest.approx(1)
    assert (validity.best_jaccard(table) == 1).all()


def test_best_jaccard_takes_each_cluster_of_the_first_partition():
    table = validity.crosstab(np.array([0, 0, 0, 1, 1]), np.array([2, 2, 0, 0, 1]))
    np.testing.assert_allclose(validity.best_jaccard(table), [2 / 3, 1 / 2])
