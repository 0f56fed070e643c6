import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans

from pyclustrd import RRandom, kmeans, prcomp
from pyclustrd.methods.tandem.function import tandem


def test_eigenvalues_and_the_80_percent_rule_match_the_thesis(economies):
    pca = prcomp(economies, scale=True)
    assert pca.importance["eigenvalue"].round(3).tolist()[:4] == [7.136, 1.608, 0.786, 0.749]
    assert pca.components_for() == 4
    assert "4 of 12 components hold 85.66%" in repr(pca)
    assert [pca.components_for(share) for share in (0, 0.59, 0.6, 1)] == [1, 1, 2, 12]


@pytest.mark.parametrize("shape", [(40, 5), (7, 5), (4, 9)])
def test_components_rebuild_the_data(shape):
    values = np.random.default_rng(1).normal(3, 2, shape)
    pca = prcomp(values, scale=True)
    np.testing.assert_allclose(pca.x @ pca.rotation.T * pca.scale + pca.center, values)
    np.testing.assert_allclose(np.cov(pca.x.T), np.diag(pca.sdev**2), atol=1e-12)


def test_rank_and_tol_drop_axes_but_no_deviation(economies):
    pca = prcomp(economies, scale=True, rank=5, tol=0.4, retx=False)
    assert (list(pca.rotation), len(pca.sdev), pca.x) == (["PC1", "PC2"], 12, None)
    assert prcomp(economies, rank=50).rotation.shape == (12, 12)


def test_predict_matches_columns_by_name(economies):
    pca = prcomp(economies, scale=True)
    pd.testing.assert_frame_equal(pca.predict(economies.iloc[:1, ::-1].assign(note="x")), pca.x.iloc[:1])
    with pytest.raises(ValueError, match="no column 'rent'"):
        pca.predict(economies.drop(columns="rent"))
    with pytest.raises(ValueError, match="have 3 columns, but the fit has 12"):
        pca.predict(np.ones((2, 3)))


def test_tandem_gives_the_thesis_fit(economies):
    fit = tandem(economies, 7, seed=2101)
    assert fit.kmeans.tot_withinss == pytest.approx(162.4341, abs=5e-5)
    assert fit.kmeans.cluster.index.equals(economies.index)
    np.testing.assert_array_equal(fit.predict(economies), fit.kmeans.cluster)
    assert "7 clusters in 4 dimensions" in repr(fit)


@pytest.mark.parametrize("algorithm", ["Hartigan-Wong", "Lloyd", "Forgy", "MacQueen"])
def test_fields_describe_the_partition(economies, algorithm):
    fit = kmeans(economies, 4, iter_max=100, nstart=3, algorithm=algorithm, seed=1)
    np.testing.assert_allclose(fit.centers, economies.groupby(fit.cluster).mean())
    assert fit.tot_withinss == pytest.approx(((economies - fit.fitted()) ** 2).to_numpy().sum())
    assert fit.betweenss == pytest.approx(((fit.fitted() - economies.mean()) ** 2).to_numpy().sum())
    assert fit.size.tolist() == fit.fitted("classes").value_counts().sort_index().tolist()
    np.testing.assert_array_equal(fit.predict(economies), fit.cluster)
    assert "77 rows in 4 clusters" in repr(fit)


def test_lloyd_from_given_centres_matches_scikit_learn(economies):
    start = economies.iloc[:5]
    expected = KMeans(5, init=start, n_init=1, tol=0).fit(economies).labels_
    np.testing.assert_array_equal(kmeans(economies, start, 100, algorithm="Lloyd").cluster - 1, expected)


def test_a_fresh_seed_is_kept_and_a_stream_moves_on(economies):
    fresh = kmeans(economies, 6)
    assert kmeans(economies, 6, seed=fresh.seed).cluster.equals(fresh.cluster)
    stream = RRandom(3)
    first, second = (kmeans(economies, 6, seed=stream).cluster for _ in range(2))
    assert first.equals(kmeans(economies, 6, seed=3).cluster)
    assert not first.equals(second)


def test_a_vector_one_cluster_and_a_cluster_for_every_row():
    assert kmeans([1, 2, 10, 11], [0, 9]).centers.tolist() == [[1.5], [10.5]]
    assert kmeans([1, 2, 6], 1).tot_withinss == 14
    assert kmeans([1, 2, 6], 3).size.tolist() == [1, 1, 1]


@pytest.mark.parametrize("algorithm", ["Hartigan-Wong", "Lloyd", "MacQueen"])
def test_too_few_iterations_warn(economies, algorithm):
    with pytest.warns(UserWarning, match="did not converge in 1 "):
        fit = kmeans(economies, 7, iter_max=1, algorithm=algorithm, seed=1)
    assert (fit.iter, fit.ifault) == (2, 2)


def test_lloyd_keeps_an_empty_cluster_as_r_does():
    with pytest.warns(UserWarning, match="empty cluster"):
        fit = kmeans([1, 2, 3, 4], [1, 4, 100], algorithm="Lloyd")
    assert fit.size.tolist() == [2, 2, 0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"centers": 4}, "more than the 3 distinct rows"),
        ({"centers": 0.5}, "centers must be a whole number"),
        ({"centers": [1, 1]}, "must be distinct"),
        ({"centers": [1, np.nan]}, "centers: .* missing value"),
        ({"centers": [[1, 2], [3, 4]]}, "1 columns of x, not 2"),
        ({"centers": [1, 100]}, "nearest to no row"),
        ({"centers": 2, "algorithm": "Elkan"}, "algorithm must be one of"),
        ({"centers": 2, "iter_max": 0}, "iter_max must be at least 1"),
    ],
)
def test_bad_kmeans_arguments(arguments, message):
    with pytest.raises(ValueError, match=message):
        kmeans([1, 1, 2, 3], **arguments)


def test_a_fractional_count_is_cut_off_as_in_r():
    with pytest.warns(UserWarning, match="centers=2.9 is taken as 2"):
        assert len(kmeans([1, 2, 8, 9], 2.9, seed=1).size) == 2
