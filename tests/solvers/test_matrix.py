"""Coded categories against the same table with its indicators written out."""

import tracemalloc
import warnings

import numpy as np
import pytest

from pyclustrd import RRandom
from pyclustrd.rbase.clusters import cluster_means, nearest
from pyclustrd.solvers.canonical import fix_signs
from pyclustrd.solvers.matrix import as_matrix, code_categories, project
from pyclustrd.solvers.partition import empty_partition, forget, recount
from pyclustrd.solvers.subspace_problem import build_problem
from pyclustrd.solvers.subspace_starts import best_of_starts


def coded(numeric, codes, centred=True):
    """As for mixed data: each indicator is centred, and divided by the root of its share."""
    shares = [np.bincount(column) / len(column) for column in codes]
    roots = np.sqrt(np.concatenate(shares))
    return as_matrix(numeric, code_categories(codes, list(map(len, shares)), 1 / roots, roots * centred))


def written_out(numeric, codes, centred=True):
    indicators = np.hstack([np.eye(column.max() + 1)[column] for column in codes])
    shares = indicators.mean(axis=0)
    return np.hstack([numeric, (indicators - shares * centred) / np.sqrt(shares)])


def drawn(seed, n_rows=150, n_numeric=2, n_levels=(2, 3, 5, 4, 3)):
    random = np.random.default_rng(seed)
    numeric, planted = random.normal(size=(n_rows, n_numeric)), np.arange(n_rows)
    codes = [
        np.where(random.random(n_rows) < 0.4, planted % 3 % count, random.permutation(n_rows) % count)
        for count in n_levels
    ]
    return numeric - numeric.mean(axis=0), [np.unique(column, return_inverse=True)[1] for column in codes]


@pytest.mark.parametrize("n_axes", [1, 2, 3, 8, 9, 17])
@pytest.mark.parametrize("n_numeric", [0, 3])
def test_scores_on_any_number_of_axes(n_numeric, n_axes):
    table = drawn(2, n_numeric=n_numeric)
    dense = written_out(*table)
    loadings = np.random.default_rng(0).normal(size=(dense.shape[1], n_axes))
    np.testing.assert_allclose(coded(*table) @ loadings, dense @ loadings, atol=1e-11)


@pytest.mark.parametrize("centred", [True, False])
@pytest.mark.parametrize("n_numeric", [0, 3])
def test_each_operation(n_numeric, centred):
    table, random = drawn(1, n_numeric=n_numeric), np.random.default_rng(0)
    matrix, dense = coded(*table, centred), written_out(*table, centred)
    loadings, rows = random.normal(size=(3, dense.shape[1])), np.array([7, 3, 7, 149])
    scores = np.full((3, len(dense)), np.nan)
    project(matrix, loadings, scores, matrix.level_scratch())
    assert matrix.shape == dense.shape
    assert matrix.count_distinct(1000) == len(np.unique(dense, axis=0))
    for found, wanted in [
        (scores.T, dense @ loadings.T),
        (matrix @ loadings.T, dense @ loadings.T),
        (matrix.dense(rows), dense[rows]),
        (matrix.take(rows).cross_products(), dense[rows].T @ dense[rows]),
        (matrix.cross_products(), dense.T @ dense),
        (matrix.shifted(loadings[0]).dense(rows), dense[rows] - loadings[0]),
        *zip(matrix.moments(), (dense.mean(axis=0), (dense**2).sum()), strict=True),
    ]:
        np.testing.assert_allclose(found, wanted, atol=1e-11)
    partition = empty_partition(*dense.shape, 4, 1)
    forget(partition)
    for n_clusters in (4, 2, 3):
        labels = partition.labels[:] = random.integers(n_clusters, size=len(dense))
        n_moving = (labels != partition.counted).sum()
        assert recount(matrix, partition) == n_moving
        np.testing.assert_allclose(partition.sums, np.eye(4)[labels].T @ dense, atol=1e-11)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("alpha", [0, 0.25, 0.5, 0.75, 1])
@pytest.mark.parametrize(("n_numeric", "centred"), [(0, True), (2, True), (2, False)])
def test_single_starts_end_as_on_the_table_written_out(alpha, n_numeric, centred):
    for seed in range(10):
        table = drawn(seed, n_numeric=n_numeric)
        problem = build_problem(coded(*table, centred), 4, 2, alpha, str)
        dense = written_out(*table, centred)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            twin = build_problem(dense, 4, 2, alpha, str)
        labels, loadings = best_of_starts(problem, 1, RRandom(seed), None)
        twin_labels, twin_loadings = best_of_starts(twin, 1, RRandom(seed), None)
        np.testing.assert_array_equal(labels, twin_labels)
        np.testing.assert_allclose(fix_signs(loadings), fix_signs(twin_loadings), atol=1e-8)
        scores, members = dense @ loadings, np.eye(4)[labels]
        within = ((scores - members @ np.linalg.pinv(members) @ scores) ** 2).sum()
        criterion = alpha * ((dense - scores @ loadings.T) ** 2).sum() + (1 - alpha) * within
        assert problem.criterion(labels, loadings) == pytest.approx(criterion, rel=1e-11)


@pytest.mark.parametrize("alpha", [0.25, 0.5])
def test_more_levels_than_rows(alpha):
    table = drawn(0, n_rows=20, n_levels=[4] * 8)
    fits = [
        best_of_starts(build_problem(scaled, 3, 2, alpha, str), 3, RRandom(1), None)
        for scaled in (coded(*table), written_out(*table))
    ]
    np.testing.assert_array_equal(fits[0][0], fits[1][0])
    np.testing.assert_allclose(fix_signs(fits[0][1]), fix_signs(fits[1][1]), atol=1e-8)


def test_only_a_real_dependence_is_named():
    numeric, codes = drawn(0, n_levels=(3, 2, 4))
    with pytest.warns(UserWarning, match=r"dependent \(5, 6, 11, 12\).* 8 directions .* 13 columns"):
        build_problem(coded(numeric, [*codes, codes[1]]), 3, 2, 0, str)
    with pytest.raises(ValueError, match="span only 8"):
        build_problem(coded(numeric, codes), 3, 9, 0.25, str)


def test_factorial_k_means_does_not_stop_at_a_start_outside_the_span():
    """Half of all directions are null for binary variables, so random loadings score too well."""
    problem = build_problem(coded(*drawn(0, 400, 0, [2] * 8)), 3, 2, 0, str)
    for seed in range(5):
        labels, loadings = best_of_starts(problem, 1, RRandom(seed), None)
        scores = problem.matrix @ loadings
        np.testing.assert_array_equal(nearest(scores, cluster_means(scores, labels, 3)), labels)


@pytest.mark.parametrize("codes", [[0, 1, 2], [0, -1, 1]])
def test_a_code_without_a_level_is_refused(codes):
    with pytest.raises(ValueError, match="from 0 to 1"):
        code_categories([np.array(codes)], [2], 1, 0)


@pytest.mark.parametrize("alpha", [0, 0.5])
def test_memory_does_not_grow_with_rows_times_levels(alpha):
    def fit(n_rows):
        problem = build_problem(coded(*drawn(0, n_rows, 0, [25] * 4)), 3, 2, alpha, str)
        return problem.criterion(*best_of_starts(problem, 1, RRandom(1), None))

    fit(1000)  # compiling takes memory too
    tracemalloc.start()
    fit(40_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40_000 * 100 * 8 / 4
