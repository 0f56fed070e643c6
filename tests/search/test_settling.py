"""Every fit ends with each row at its nearest centroid, and each centroid at the mean of its rows."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from pyclustrd import CDPCA, FactorialKMeans, ReducedKMeans, TandemKMeans
from pyclustrd.parity.ported import scoring
from pyclustrd.solvers.search import kmeans_labels
from pyclustrd.solvers.search.lloyd import Clustering, settled

each_model = pytest.mark.parametrize("model", [ReducedKMeans, FactorialKMeans, CDPCA, TandemKMeans])


def assert_settled(fit, data):
    assert len(np.unique(fit.labels_)) == fit.n_clusters
    np.testing.assert_array_equal(fit.predict(data), fit.labels_)
    np.testing.assert_allclose(
        fit.cluster_centers_, scoring.means(fit.transform(data), fit.labels_), atol=1e-9
    )


@each_model
def test_a_fit_without_clusters_is_settled_though_the_budget_runs_out(model, monkeypatch):
    monkeypatch.setattr("pyclustrd.solvers.search.refining._BUDGET", 0)
    noise = np.random.default_rng(0).normal(size=(30_000, 8))
    assert_settled(model(6, 3, n_init=1, random_state=0).fit(noise), noise)


@each_model
@pytest.mark.parametrize("n_rows", [300, 40_000])
def test_equal_rows_share_a_cluster(model, n_rows):
    data = np.zeros((n_rows, 4))
    data[:40] = np.random.default_rng(2).exponential(size=(40, 4))
    fit = model(8, 2, n_init=20, random_state=0).fit(data)
    assert len(set(fit.labels_[40:])) == 1
    assert_settled(fit, data)


@pytest.mark.parametrize("model", [ReducedKMeans, CDPCA, TandemKMeans])
@pytest.mark.parametrize("copies", [1, 3, 1000])
def test_as_many_clusters_as_distinct_rows(model, copies):
    data = np.tile(np.random.default_rng(0).normal(size=(12, 3)), (copies, 1))
    assert_settled(model(12, 2, n_init=8, random_state=0).fit(data), data)


def test_too_few_distinct_rows_are_named():
    with pytest.raises(ValueError, match="only 3 distinct rows"):
        kmeans_labels(np.tile(np.eye(3), (5, 1)), 4, None, 0, None)


@pytest.mark.parametrize("n_rows", [200, 20_000])
def test_too_few_distinct_scores_are_named(n_rows):
    random = np.random.default_rng(0)
    data = np.column_stack([random.integers(2, size=n_rows), random.normal(size=(n_rows, 3))])
    with pytest.raises(ValueError, match="only 2 distinct scores"):
        FactorialKMeans(3, 1, random_state=0).fit(data)


def test_rounding_does_not_part_equal_rows():
    scores = np.array([[1, 1, 1 + 2e-16, 1 + 2e-16, 5, 6]])
    labels = settled(scores, np.array([0, 0, 1, 1, 2, 2]), 3)
    assert len(set(labels[:4])) == 1
    assert len(set(labels)) == 3


@pytest.mark.parametrize("passes", [0, 1, 2, 7, 40, np.inf])
def test_bounds_never_keep_a_row_from_its_nearest_centre(passes):
    points = np.random.default_rng(0).normal(size=(5000, 3))
    clustering = Clustering(np.ascontiguousarray(points.T), points[:9]).descend(passes)
    distances = cdist(points, clustering.centres, "sqeuclidean")
    np.testing.assert_array_equal(clustering.labels, distances.argmin(axis=1))
    distances.sort(axis=1)
    np.testing.assert_allclose(clustering.measure().errors, distances[:, 0], atol=1e-12)
    np.testing.assert_allclose(clustering.regrets(), distances[:, 1] - distances[:, 0], atol=1e-9)
