import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from pyclustrd import (
    FactorialKMeans,
    RRandom,
    TandemHierarchical,
    cluspca,
    global_bootclus,
    local_bootclus,
)
from pyclustrd.stability import global_stability, local_stability

METHODS = ["RKM", "FKM", "CDPCA", "tandem"]


@pytest.fixture(scope="module")
def blobs():
    rng = np.random.default_rng(0)
    return np.repeat([[0, 0, 9], [30, 0, 0], [0, 30, -9]], 20, axis=0) + rng.normal(size=(60, 3))


def partitions(result):
    labels = np.array([result.clust1.T, result.clust2.T])
    return [pd.factorize(line)[0] for line in labels.reshape(-1, labels.shape[-1])]


@pytest.mark.parametrize("method", ["RKM", "CDPCA", "tandem"])
def test_planted_clusters_are_stable_and_a_split_one_is_not(blobs, method):
    whole = global_bootclus(blobs, [3, 5], 2, method, nboot=3, nstart=10, seed=1)
    np.testing.assert_allclose([whole.rand[3], whole.moc[3]], 1)
    assert (whole.rand[5] < 1).all()
    np.testing.assert_allclose(local_bootclus(blobs, 3, method=method, nboot=3, nstart=10, seed=1).Jaccard, 1)


@pytest.mark.parametrize("method", METHODS)
def test_the_unit_of_a_column_changes_nothing(economies, method):
    tables = economies, economies.assign(traffic=economies["traffic"] * 1000)
    first, second = (global_bootclus(x, [3, 4], 2, method, nboot=3, nstart=5, seed=3) for x in tables)
    # Several starts can reach the best partition, each with its own numbers for the clusters.
    np.testing.assert_array_equal(partitions(first), partitions(second))
    np.testing.assert_allclose([first.rand, first.moc], [second.rand, second.moc], rtol=1e-12)
    first, second = (local_bootclus(x, 4, 2, method, nboot=3, nstart=5, seed=3) for x in tables)
    pd.testing.assert_frame_equal(first.Jaccard, second.Jaccard)


@pytest.mark.parametrize("seed", range(20))
def test_repeated_rows_do_not_make_the_starts_of_tandem_depend_on_units(economies, seed):
    tables = economies, economies.assign(traffic=economies["traffic"] * 1000)
    first, second = (global_bootclus(x, [3, 4], 2, "tandem", nboot=3, nstart=5, seed=seed) for x in tables)
    np.testing.assert_array_equal(partitions(first), partitions(second))


def test_the_fields_have_the_shapes_of_r_and_agree_with_each_other(economies):
    result = global_bootclus(economies, [3, 4], nboot=5, nstart=2, seed=9)
    assert (result.clust1.shape, result.index2.shape, result.moc.shape) == ((77, 2, 5), (77, 5), (5, 2))
    fit = cluspca(
        economies.iloc[result.index2[:, 3] - 1], 4, 3, nstart=2, seed=int(RRandom(9).draw_seeds(1)[0])
    )
    np.testing.assert_array_equal(result.clust2[:, 1, 3], fit.predict(economies))
    assert result.rand.loc[4, 4] == pytest.approx(
        adjusted_rand_score(result.clust1[:, 1, 3], result.clust2[:, 1, 3])
    )
    assert "77 rows, 5 replicates" in repr(result)


def test_jaccard_is_the_mean_of_the_best_matches_in_the_two_resamples(economies):
    result = local_bootclus(economies, 4, nboot=2, nstart=2, seed=9)
    members = result.reference.cluster.to_numpy() == 3
    best = [
        max((members & (labels == k)).sum() / (members | (labels == k)).sum() for k in range(1, 5))
        for labels in (result.clust1[1], result.clust2[1])
    ]
    assert result.Jaccard.loc[2, 3] == pytest.approx(np.mean(best))
    assert "Jaccard similarity" in repr(result)


@pytest.mark.parametrize("method", METHODS)
def test_a_column_that_is_constant_in_a_resample_is_left_out_of_that_fit(blobs, method):
    data = pd.DataFrame(blobs, columns=list("abc")).assign(rare=np.arange(60) == 0)
    result = global_bootclus(data, 5, method=method, nboot=4, nstart=3, seed=1)
    without = global_bootclus(data[list("abc")], 5, method=method, nboot=4, nstart=3, seed=1)
    missed = ~(result.index1 == 1).any(axis=0)
    assert missed.any()
    np.testing.assert_array_equal(result.clust1[..., missed], without.clust1[..., missed])


def test_a_column_that_is_constant_throughout_is_an_error(economies):
    with pytest.raises(ValueError, match="column 'flat' is constant"):
        global_bootclus(economies.assign(flat=1), nstart=1)


def test_a_resample_with_too_few_rows_is_named(economies):
    with pytest.raises(ValueError, match=r"a resample of the rows cannot be fitted: .* distinct rows"):
        local_bootclus(economies.iloc[:8, :3], 7, 2, nstart=1, seed=1)


def test_a_fresh_seed_is_kept_and_a_stream_gives_the_same(economies):
    for bootstrap in (global_bootclus, local_bootclus):
        fresh = bootstrap(economies, 3, nboot=2, nstart=1)
        for seed in (fresh.seed, RRandom(fresh.seed)):
            again = bootstrap(economies, 3, nboot=2, nstart=1, seed=seed)
            np.testing.assert_array_equal(again.clust2, fresh.clust2)


def test_arguments_that_r_ignores_warn(economies):
    with pytest.warns(UserWarning, match="only the first is used"):
        several = global_bootclus(economies, 4, [2, 3], nboot=2, nstart=1, seed=1)
    with pytest.warns(UserWarning, match="smartStart is not used"):
        started = global_bootclus(economies, 4, 2, nboot=2, nstart=1, seed=1, smartStart=np.ones(77))
    assert several.rand.equals(started.rand)


@pytest.mark.parametrize("estimator", [FactorialKMeans(n_init=2), TandemHierarchical()])
def test_estimators_give_the_same_with_any_number_of_jobs(economies, estimator):
    for stability, field in ((global_stability, "rand"), (local_stability, "Jaccard")):
        one, two = (stability(estimator, economies, 3, 2, 2, 1, jobs) for jobs in (1, 2))
        assert getattr(one, field).equals(getattr(two, field))


@pytest.mark.parametrize("bootstrap", [global_bootclus, local_bootclus])
@pytest.mark.parametrize(
    ("nclus", "arguments", "message"),
    [
        (1, {}, "must be at least 2"),
        (3, {"nboot": 0}, "nboot must be at least 1"),
        (3, {"nboot": 10**9}, "nboot=1000000000 is more than the limit"),
        (3, {"ndim": 13}, "^ndim=13 is more than the 12 variables"),
        (3, {"nstart": 0}, "^nstart must be at least 1"),
        (3, {"alpha": 2}, "^alpha must be a number from 0 to 1"),
    ],
)
def test_bad_arguments(economies, bootstrap, nclus, arguments, message):
    with pytest.raises(ValueError, match=message):
        bootstrap(economies, nclus, **arguments)
