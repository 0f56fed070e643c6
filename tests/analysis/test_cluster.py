"""pam, agnes, clusGap and their relatives as users call them. parity_tests/ holds them against R."""

import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from sklearn.metrics import silhouette_samples

from pyclustrd import (
    RRandom,
    agnes,
    as_hclust,
    clusGap,
    cmdscale,
    cutree,
    daisy,
    datasets,
    diana,
    dist,
    fviz_nbclust,
    kmeans,
    load,
    maxSE,
    pam,
    princomp,
    promax,
    scale,
    silhouette,
    varimax,
)

ECO = datasets.economies().iloc[:, :5]
RATINGS = pd.DataFrame(RRandom(1).sample(5, 240, replace=True).reshape(60, 4), columns=list("abcd"))
GAPS = RATINGS.mask((np.arange(240).reshape(60, 4) % 7 == 1) & (RATINGS.columns != "a"))
THREE = np.repeat(8 * np.eye(3), 20, axis=0) + RRandom(1).rnorm(180).reshape(60, 3)
LABELS = np.arange(60) % 3
APART = np.array([[1, np.nan], [np.nan, 2], [3, 4], [5, 7]])  # the first two rows share no variable
MIXED = RATINGS.assign(kind=pd.Categorical(list("xyz") * 20))


@pytest.mark.parametrize("table", [RATINGS, GAPS], ids=["ties", "gaps"])
@pytest.mark.parametrize(
    "options", [{}, {"metric": "manhattan"}, {"stand": True, "keep_data": False}], ids=str
)
def test_pam_predicts_its_own_rows_also_once_saved(table, options, tmp_path):
    fit = pam(table, 6, **options)
    fit.save(tmp_path / "model.json")
    for model in (fit, load(tmp_path / "model.json")):
        pd.testing.assert_series_equal(model.predict(table[list("dcba")].assign(more="text")), fit.clustering)


def test_a_fit_is_not_changed_by_later_changes_to_the_data():
    fit = pam(points := THREE.copy(), 3)
    points[:] = 0
    np.testing.assert_array_equal(fit.predict(THREE), fit.clustering)
    np.testing.assert_array_equal(fit.data, THREE)


def test_saved_medoids_of_format_1_keep_opening():
    model = load(Path(__file__).parent.parent / "fitting" / "format-1" / "medoids.json")
    assert model.predict(GAPS).tolist() == pam(GAPS, 3, metric="manhattan", stand=True).clustering.tolist()
    assert "Partitioning around medoids" in repr(model)


def test_a_fit_of_pam_is_described_and_summarised():
    fit = pam(ECO, 3)
    assert fit.medoids.index.tolist() == ECO.index[fit.id_med - 1].tolist()
    assert "average silhouette width" in repr(fit) and "rent" in repr(fit.describe())
    assert pam(dist(ECO), 3).medoids.tolist() == fit.medoids.index.tolist()
    assert "silhouette" not in repr(pam(dist(THREE), 1))


def test_the_swaps_end_where_r_goes_round_for_ever():
    random = np.random.default_rng(0)
    tables = [random.normal(size=(4, 2))[random.integers(4, size=40)] for _ in range(30)]
    assert {pam(table, 4, pamonce=1, nstart=1, seed=1).clusinfo["max_diss"].max() for table in tables} == {0}


def test_categories_are_taken_for_numbers_only_with_a_warning():
    with pytest.warns(UserWarning, match="categories of 'kind' are numbered"):
        fit = pam(MIXED, 3)
    assert fit.id_med.tolist() == pam(RATINGS.assign(kind=[1, 2, 3] * 20), 3).id_med.tolist()
    with pytest.raises(ValueError, match="took the categories of column 'kind' for numbers"):
        fit.predict(MIXED)


@pytest.mark.parametrize("method", ["single", "complete", "average", "weighted", "ward"])
def test_without_ties_agnes_is_scipys_tree(method):
    tree = agnes(ECO, method=method)
    np.testing.assert_allclose(cophenet(tree.linkage_matrix), cophenet(linkage(ECO, method)))


@pytest.mark.parametrize("grow", [agnes, diana])
def test_the_new_trees_are_cut_by_count_and_by_height(grow):
    tree = grow(ECO)
    named = cutree(as_hclust(tree), k=4)
    assert named.index.equals(ECO.index) and named.nunique() == 4
    assert cutree(tree, k=4).tolist() == cutree(tree, h=np.sort(tree.height)[-4]).tolist() == named.tolist()


def test_silhouettes_are_the_same_from_every_source():
    labels = pd.Series(np.arange(77) % 4 * 10, ECO.index)
    table = silhouette(labels, dist(ECO))
    np.testing.assert_allclose(table["sil_width"], silhouette_samples(ECO, labels), atol=1e-12)
    assert set(table["neighbor"]) == {0, 10, 20, 30} and table.index.equals(ECO.index)
    pd.testing.assert_frame_equal(silhouette(labels, data=ECO), table)
    pd.testing.assert_frame_equal(silhouette(labels, dmatrix=dist(ECO).as_matrix()), table)
    pd.testing.assert_frame_equal(silhouette(LABELS, data=MIXED), silhouette(LABELS, daisy(MIXED)))
    assert table.summary().avg_width == table["sil_width"].mean()
    fit = pam(RATINGS, 4)
    pd.testing.assert_frame_equal(silhouette(fit), silhouette(fit, dist(RATINGS)))


def test_a_silhouette_of_data_holds_no_table_of_distances():
    points = np.random.default_rng(0).normal(size=(6000, 3))
    silhouette(LABELS, data=THREE)  # compile before measuring
    tracemalloc.start()
    silhouette(np.arange(6000) % 5, data=points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6000**2


def test_every_type_of_daisy_is_heeded():
    table = np.array([[1.0, 10, 7, 0], [2, 100, 8, 0], [4, 1000, 50, 1]])
    found = daisy(table, type={"factor": 1, "logratio": 2, "ordered": 3, "asymm": 4})
    assert found.Types == ["N", "I", "O", "A"]
    np.testing.assert_allclose(found.values, [2 / 3, 4 / 4, 3 / 4])
    np.testing.assert_allclose(daisy(table[:, 1:3], type={"ordratio": [1, 2]}).values, [0.5, 1, 0.5])


@pytest.mark.parametrize(
    ("table", "options", "words", "switch"),
    [
        (RATINGS.assign(flag=RATINGS.a > 2), {}, "'flag': logical", "warnAsym"),
        (RATINGS.assign(flag=RATINGS.a % 2), {}, "'flag': binary", "warnBin"),
        (RATINGS.assign(same=2), {"stand": True}, "'same': constant", "warnConst"),
    ],
)
def test_the_warnings_of_daisy_have_their_switches(table, options, words, switch, recwarn):
    daisy(table, **options, **{switch: False})
    daisy(table, **options, warnType=False)
    assert not recwarn
    with pytest.warns(UserWarning, match=words):
        daisy(table, **options)


def test_any_function_draws_from_the_one_stream():
    gap = partial(clusGap, RATINGS, K_max=4, B=3, seed=1)
    expected = gap(kmeans, nstart=2).Tab
    for function in (
        lambda x, k: kmeans(x, k, nstart=2),
        lambda x, k, seed: {"cluster": kmeans(x, k, nstart=2, seed=seed).cluster},
        lambda x, k: 7 * kmeans(x, k, nstart=2).cluster - 9,
        partial(kmeans, nstart=2),
    ):
        pd.testing.assert_frame_equal(gap(function).Tab, expected, rtol=1e-13)
    assert not gap(kmeans, nstart=3).Tab.equals(expected)
    assert len({kmeans(THREE, 3).seed for _ in range(3)}) == 3  # and afterwards seeds are fresh again


@pytest.mark.parametrize("method", ["silhouette", "gap_stat"])
def test_three_plain_clusters_are_found(method):
    found = fviz_nbclust(THREE, pam, method, k_max=5, nboot=10, seed=1)
    assert found.best == 3 and "best number of clusters: 3" in repr(found)


def test_the_elbow_is_that_of_kmeans():
    stream = RRandom(1)
    expected = [kmeans(THREE, k, seed=stream).tot_withinss for k in range(1, 6)]
    for diss in (None, dist(THREE)):
        np.testing.assert_allclose(fviz_nbclust(THREE, kmeans, "wss", diss, 5, seed=1).data["y"], expected)


def test_the_rules_of_maxse():
    rules = "firstmax", "globalmax", "Tibs2001SEmax", "firstSEmax", "globalSEmax"
    assert [maxSE([1, 4, 6, 7, 5, 8.6, 9], [0, 3, 0, 1, 0, 0, 0.5], rule) for rule in rules] == [
        4,
        7,
        1,
        3,
        6,
    ]


def test_scaling_gives_back_the_distances_and_components_their_scores():
    np.testing.assert_allclose(dist(cmdscale(dist(ECO), 5)).values, dist(ECO).values)
    fit = princomp(ECO, cor=True)
    pd.testing.assert_frame_equal(fit.predict(ECO.iloc[:, ::-1]), fit.scores)
    np.testing.assert_allclose(fit.sdev, np.linalg.svd(scale(ECO), compute_uv=False) / np.sqrt(76))
    assert "Comp.5" in repr(fit)


@pytest.mark.parametrize("rotate", [varimax, partial(varimax, normalize=False), promax])
def test_a_rotation_does_not_depend_on_the_unit(rotate):
    loadings = princomp(ECO, cor=True).loadings.iloc[:, :3]
    turned = rotate(loadings)
    np.testing.assert_allclose(loadings @ turned.rotmat, turned.loadings, atol=1e-14)
    for unit in (1e-9, 1e99):
        np.testing.assert_allclose(rotate(unit * loadings).rotmat, turned.rotmat, atol=1e-12)


MANY = np.zeros((70_000, 1))
REFUSALS = {
    "k=60 must be less than the 60 rows": lambda: pam(THREE, 60),
    "3 different row numbers from 1 to 60": lambda: pam(THREE, 3, medoids=[0, 1, 2]),
    "variant or pamonce, but not both": lambda: pam(THREE, 3, variant="f_3", pamonce=3),
    "rows 1 and 2 is missing, as it is when they have no variable": lambda: pam(APART, 2),
    "rows 'ALB' and .* is negative": lambda: agnes(-dist(ECO.rename(index={ECO.index[0]: "ALB"}))),
    "rows 1 and 2 is past the limit": lambda: diana(THREE * 1e200),
    "at most 46,000 rows": lambda: pam(MANY, 2),
    "agnes holds the distances .* at most 65,536 rows": lambda: agnes(MANY),
    "daisy holds the distances .* at most 65,536 rows": lambda: daisy(MANY),
    "at most 2,000,000 rows": lambda: silhouette(np.arange(2_000_001) % 2, data=np.zeros(2_000_001)),
    "diana needs 2 or more rows": lambda: diana(THREE[:1]),
    "diss=False says that it holds data": lambda: pam(dist(THREE), 2, diss=False),
    "was given distances, and so cannot measure new rows": lambda: pam(dist(THREE), 3).predict(THREE),
    "row 2 .* has no variable in common with some medoid": lambda: pam(THREE, 3).predict(
        [[0] * 3, [np.nan] * 3]
    ),
    "needs 1, 3 or 4 numbers as par_method": lambda: agnes(THREE, method="flexible"),
    "grow without bound": lambda: agnes(THREE, method="flexible", par_method=[1e200, 1e200, 0]),
    "x has 1 cluster of 60 rows": lambda: silhouette(LABELS * 0, data=THREE),
    "a whole number for each row's cluster": lambda: silhouette(LABELS / 2, data=THREE),
    "clusters of 60 rows, but the distances are of 77": lambda: silhouette(LABELS, dist(ECO)),
    "in another order": lambda: silhouette(pam(ECO, 2).clustering[::-1], dist(ECO)),
    "was given distances$": lambda: daisy(dist(THREE)),
    "in one way": lambda: silhouette(LABELS),
    "row 1 has no variable in common": lambda: silhouette([1, 1, 2, 2], data=APART),
    "column 'day' is not numeric": lambda: daisy(ECO.assign(day=pd.Timestamp("2020-01-01"))),
    "column 'a' is of the type 'asymm'": lambda: daisy(RATINGS, type={"asymm": "a"}),
    "must hold numbers above 0": lambda: daisy(RATINGS - 1, type={"logratio": 1}),
    "names 'z', which is no column": lambda: daisy(RATINGS, type={"symm": ["z"]}),
    "and not 'nominal'": lambda: daisy(RATINGS, type={"nominal": 1}),
    "column 'a' is given two types": lambda: daisy(RATINGS, type={"factor": 1, "ordered": "a"}),
    "for each of the 5 columns": lambda: daisy(MIXED, weights=[1, 2]),
    "column 'b' has a missing value": lambda: clusGap(GAPS, pam, 3),
    "gave 59 labels for 60 rows": lambda: clusGap(THREE, lambda x, k: LABELS[1:], 3),
    "pass distances as diss": lambda: fviz_nbclust(dist(THREE), kmeans),
    "maxSE must be a dict": lambda: fviz_nbclust(THREE, pam, "gap", maxSE="firstmax"),
    "a standard error of 0 or more": lambda: maxSE([1, 2], [1]),
    "must be symmetric": lambda: cmdscale(THREE[:3]),
    "k=60 is more than the 59": lambda: cmdscale(dist(THREE), 60),
    "column 'same' is constant": lambda: princomp(ECO.assign(same=0.1), cor=True),
    "use prcomp": lambda: princomp(ECO[:3]),
    "has the eigenvalue -1": lambda: princomp(covmat=[[1, 2], [2, 1]]),
    "no column is a combination": lambda: promax(THREE[:, [0, 1, 0]]),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_bad_input_is_refused_by_its_cause(words):
    with pytest.raises(ValueError, match=words):
        REFUSALS[words]()
