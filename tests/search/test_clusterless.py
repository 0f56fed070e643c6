"""The shortcut for long tables without clusters, and what must not take it."""

import numpy as np
import pytest
from sklearn.cluster import KMeans

from pyclustrd import ReducedKMeans, TandemKMeans
from pyclustrd.parity.ported import scoring
from pyclustrd.solvers.search.clusterless import clusterless


def judged(points):
    centres = KMeans(6, n_init=1, random_state=0).fit(points[::20]).cluster_centers_
    return clusterless(np.ascontiguousarray(points.T), centres)


@pytest.fixture
def noise():
    return np.random.default_rng(0).normal(size=(90_000, 3))


def test_normal_scores_have_no_clusters_whatever_their_mean_and_covariance(noise):
    assert judged(noise)
    assert judged(noise @ [[3, 1, 0], [0, 1, 1], [0, 0, 0.5]] + 20)


def test_clusters_that_overlap_are_clusters(noise):
    corners = 2 * np.vstack([np.eye(3), -np.eye(3)])
    assert not judged(noise + corners[np.arange(len(noise)) // 7 % 6])


def test_a_rare_cluster_among_the_rows_not_sampled_counts(noise):
    noise[1:600:60] += 15
    assert not judged(noise)


def test_the_fit_is_settled_no_worse_than_tandem_and_the_same_for_any_n_jobs():
    data = np.random.default_rng(1).normal(size=(40_000, 8))
    one, two = (ReducedKMeans(5, 2, random_state=0, n_jobs=jobs).fit(data) for jobs in (1, 2))
    np.testing.assert_array_equal(one.labels_, two.labels_)
    np.testing.assert_array_equal(one.predict(data), one.labels_)
    tandem = TandemKMeans(5, 2, random_state=0).fit(data)
    assert one.objective_ <= scoring.criterion(
        scoring.standardise(data), tandem.labels_, tandem.components_.T, 0.5
    )
