import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist
from sklearn.metrics import adjusted_rand_score

from pyclustrd import TandemHierarchical, TandemKMeans, prcomp
from pyclustrd.solvers.hierarchy import LINKAGES

TRIANGLE = np.array([[0, 0], [2, 0], [1, 1.8], [9, 0]])  # its centroid merges are at 2, 1.8 and 8.02


@pytest.mark.parametrize("seed", range(5))
def test_tandem_k_means_reaches_the_best_known_partition(economies, seed):
    model = TandemKMeans(7, random_state=seed).fit(economies)
    assert (model.n_components_, round(model.objective_, 2)) == (4, 148.02)
    np.testing.assert_array_equal(model.predict(economies), model.labels_)
    assert "4 of 12 components hold 85.66%" in repr(model.summary())


def test_the_components_are_those_of_prcomp(economies):
    model, pca = TandemKMeans(n_components=3, random_state=0).fit(economies), prcomp(economies, scale=True)
    scores, expected = np.asarray(model.transform(economies)), pca.x.to_numpy()[:, :3]
    np.testing.assert_allclose(scores * np.sign(scores[0] * expected[0]), expected, atol=1e-10)
    pd.testing.assert_frame_equal(model.importance_, pca.importance)


def test_the_number_of_jobs_changes_nothing():
    values = np.random.default_rng(0).normal(size=(500, 6))
    one, two = (TandemKMeans(6, random_state=1, n_jobs=n_jobs).fit(values).labels_ for n_jobs in (1, 2))
    np.testing.assert_array_equal(one, two)


@pytest.mark.parametrize("metric", ["euclidean", "mahalanobis"])
@pytest.mark.parametrize("linkage", LINKAGES)
def test_trees_of_the_variables_match_scipy_and_predict_their_labels(economies, linkage, metric):
    model = TandemHierarchical(6, None, linkage=linkage, metric=metric).fit(economies)
    distances = pdist(economies / economies.std(), metric)
    heights = hierarchy.linkage(distances, linkage)[:, 2]
    np.testing.assert_allclose(model.merges_["similarity"], 100 * (1 - heights / distances.max()), atol=1e-9)
    assert len(set(model.labels_)) == 6
    np.testing.assert_array_equal(model.predict(economies), model.labels_)


@pytest.mark.parametrize("metric", ["euclidean", "mahalanobis"])
def test_a_new_row_goes_with_the_nearest_training_row(economies, metric):
    known, new = economies.iloc[:50], economies.iloc[50:]
    model = TandemHierarchical(5, 3, linkage="ward", metric=metric).fit(known)
    scores = model.transform(known)
    options = {"VI": np.linalg.inv(np.cov(scores.T))} if metric == "mahalanobis" else {}
    neighbours = cdist(model.transform(new), scores, metric, **options).argmin(axis=1)
    np.testing.assert_array_equal(model.predict(new), model.labels_[neighbours])


def test_the_table_of_merges_shows_a_centroid_inversion():
    data = pd.DataFrame(TRIANGLE, list("abcd"))
    merges = TandemHierarchical(2, None, linkage="centroid", scale=False).fit(data).merges_
    np.testing.assert_allclose(merges["distance"], [2, 1.8, np.hypot(8, 0.6)])
    np.testing.assert_allclose(merges["similarity"], 100 * (1 - merges["distance"] / 9))
    assert merges[["clusters", "first", "second", "size"]].to_numpy().tolist() == [
        [3, "a", "b", 2],
        [2, "a", "c", 3],
        [1, "a", "d", 4],
    ]


@pytest.mark.parametrize(
    ("n_clusters", "similarity", "sizes"),
    [
        (3, None, [2, 1, 1]),
        (None, 100, [1, 1, 1, 1]),
        (None, 79, [1, 1, 1, 1]),
        (None, 77, [3, 1]),
        (None, 0, [4]),
    ],
)
def test_cuts_follow_the_order_of_the_merges(n_clusters, similarity, sizes):
    model = TandemHierarchical(n_clusters, None, linkage="centroid", similarity=similarity, scale=False)
    assert np.bincount(model.fit_predict(TRIANGLE)).tolist() == sizes
    assert model.n_clusters_ == len(sizes)


def test_mahalanobis_distance_ignores_units_and_a_dependent_column(economies):
    model = TandemHierarchical(5, None, linkage="ward", metric="mahalanobis", center=False, scale=False)
    expected = model.fit_predict(economies)
    changed = economies.assign(total=economies.sum(axis=1), rent=economies["rent"] * 1e6)
    assert adjusted_rand_score(model.fit_predict(changed), expected) == 1


def test_equal_rows_stay_together_at_full_similarity():
    rows = np.tile(np.random.default_rng(0).normal(size=(7, 13)), (5, 1))
    model = TandemHierarchical(None, 5, similarity=100).fit(rows)
    assert model.n_clusters_ == 7
    np.testing.assert_array_equal(model.predict(rows), model.labels_)


def test_too_many_rows_are_refused():
    with pytest.raises(ValueError, match=r"at most 20,000 rows.* 40\.0 GB"):
        TandemHierarchical().fit(np.arange(200_000.0).reshape(-1, 2))


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (TandemKMeans(n_components=1.0), "share of the variance above 0 and below 1, not 1.0"),
        (TandemKMeans(n_components=9), "n_components=9 is more than the 8 principal components"),
        (TandemKMeans(n_clusters=9), "n_clusters=9 is more than the 8 rows"),
        (TandemHierarchical(similarity=50), "either n_clusters or similarity"),
        (TandemHierarchical(None), "either n_clusters or similarity"),
        (TandemHierarchical(None, similarity=101), "similarity must be a number"),
        (TandemHierarchical(linkage="median"), "linkage must be one of"),
        (TandemHierarchical(metric="cosine"), "metric must be one of"),
        (TandemHierarchical(3, None, metric="mahalanobis"), "distances of 8 rows are all equal"),
    ],
)
def test_bad_parameters(economies, model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(economies.iloc[:8])
