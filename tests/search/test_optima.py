"""The default search finds the clusters that are there."""

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import load_diabetes
from sklearn.metrics import adjusted_rand_score

from pyclustrd import CDPCA, FactorialKMeans, ReducedKMeans, TandemKMeans
from pyclustrd.parity.ported import scoring


def assert_as_good_as_planted(model, data, labels, n_axes):
    """The planted partition is scored by the harness, so that a fault in the descent cannot lower the bar."""
    fit = model(labels.max() + 1, n_axes, random_state=0).fit(data)
    if model is CDPCA:
        scaled = scoring.standardise(data, ddof=0)
        assert fit.objective_ >= scoring.between_ss(scaled, labels, np.eye(data.shape[1])[:, :n_axes])
    else:
        scaled = scoring.standardise(data)
        loadings = scoring.best_loadings(scaled, labels, n_axes, fit.alpha)
        assert fit.objective_ <= scoring.criterion(scaled, labels, loadings, fit.alpha) * (1 + 1e-9)


@pytest.mark.parametrize(
    ("model", "shape"),
    [
        (FactorialKMeans, (500, 20, 5, 3, 3)),
        (FactorialKMeans, (2000, 100, 5, 2, 1)),
        (FactorialKMeans, (9000, 50, 8, 4, 1)),
        (ReducedKMeans, (40_000, 50, 8, 4, 2)),
        (CDPCA, (12_000, 120, 4, 2, 1)),
        (ReducedKMeans, (5000, 6, 40, 6, 1)),
    ],
)
def test_clusters_in_a_few_columns(among_noise, model, shape):
    assert_as_good_as_planted(model, *among_noise(*shape), shape[3])


@pytest.mark.parametrize("shape", [(1500, 40, 4, 3, 0), (12_000, 60, 12, 3, 1)])
def test_clusters_that_no_column_and_no_variance_shows(among_noise, shape):
    data, labels = among_noise(*shape)
    white = np.linalg.qr(data - data.mean(axis=0))[0]
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(shape[1], shape[1])))[0]
    assert_as_good_as_planted(FactorialKMeans, white @ turn, labels, shape[3])


def test_clusters_in_ratings_among_ratings_with_heavy_tails():
    """Such noise keeps to fewer levels than the clusters do, and so looks the tidier."""
    random = np.random.default_rng(0)
    labels = random.integers(20, size=9000)
    data = random.normal(size=(9000, 80)) / np.sqrt(random.chisquare(4, (9000, 1)) / 2)
    data[:, :2] += 5 * random.normal(size=(20, 2))[labels]
    ratings = np.digitize(scoring.standardise(data), np.linspace(-1.5, 1.5, 6)).astype(float)
    assert_as_good_as_planted(FactorialKMeans, ratings, labels, 2)


@pytest.mark.parametrize(("model", "n_columns"), [(ReducedKMeans, 3), (FactorialKMeans, 12), (CDPCA, 12)])
def test_ten_far_rows_get_their_cluster(model, n_columns):
    random = np.random.default_rng(0)
    labels = random.permutation(np.r_[np.arange(99_990) % 3, np.full(10, 3)])
    data = random.normal(size=(100_000, n_columns))
    data[:, :3] += np.array([[0, 0, 0], [12, 0, 0], [0, 12, 0], [4, 4, 600]])[labels]
    fit = model(4, 3, random_state=0).fit(data)
    assert np.array_equal(fit.labels_ == 3, labels == 3)
    assert adjusted_rand_score(labels, fit.labels_) > 0.999


def test_a_rare_cluster_among_the_others_is_found_on_all_rows():
    """Its rows are not far from the mean, so no sample favours them."""
    random = np.random.default_rng(0)
    labels = np.r_[np.arange(149_997) % 4, [4, 4, 4]]
    data = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1], [0, 0]])[labels] + random.normal(
        0, 1e-3, (150_000, 2)
    )
    assert adjusted_rand_score(labels, ReducedKMeans(5, 2, random_state=0).fit_predict(data)) == 1


def test_all_axes_give_k_means_as_good_as_scikit_learns():
    data = scoring.standardise(np.random.default_rng(0).lognormal(size=(10_000, 3)))
    theirs = KMeans(15, n_init=10, random_state=0).fit(data).inertia_
    assert 2 * ReducedKMeans(15, 3, random_state=0).fit(data).objective_ <= 1.001 * theirs


@pytest.mark.parametrize("seed", range(3))
def test_the_fit_is_no_worse_than_tandem_analysis(seed):
    random = np.random.default_rng(seed)
    data = random.normal(size=(9000, 8)) + 5 * random.normal(size=(9000, 3)) @ random.normal(size=(3, 8))
    tandem = TandemKMeans(14, 3, random_state=seed).fit(data)
    theirs = scoring.criterion(scoring.standardise(data), tandem.labels_, tandem.components_.T, 0.5)
    assert ReducedKMeans(14, 3, random_state=seed).fit(data).objective_ <= theirs


@pytest.mark.parametrize("seed", [1, 5, 6])
def test_nor_is_it_after_a_thousand_descents_with_many_clusters(seed):
    random = np.random.default_rng(seed)
    data = random.normal(size=(460, 2)) @ random.normal(size=(2, 5)) + 0.05 * random.normal(size=(460, 5))
    tandem = TandemKMeans(24, 2, random_state=seed).fit(data)
    theirs = scoring.criterion(scoring.standardise(data), tandem.labels_, tandem.components_.T, 0.5)
    assert ReducedKMeans(24, 2, random_state=seed).fit(data).objective_ <= theirs * (1 + 1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_early_rounds_that_agree_on_the_second_best_do_not_end_the_search(seed):
    fit = ReducedKMeans(5, 3, random_state=seed).fit(load_diabetes().data)
    assert round(fit.objective_, 3) == 1233.614
