from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score

from pyclustrd import TandemHierarchical, as_dist, cutree, dist, hclust, scale

LINE = pd.Series([0.0, 1, 10, 13], list("abcd"))
TRIANGLE = [[0, 0], [2, 0], [1, 1.8]]


def test_distances_pass_to_and_from_scipy(economies):
    d = dist(economies)
    np.testing.assert_allclose(d, pdist(economies))
    np.testing.assert_array_equal(d.as_matrix(), squareform(d))
    again = as_dist(d.as_matrix())
    np.testing.assert_array_equal(again, d)
    assert again.Labels.equals(economies.index)
    np.testing.assert_allclose(hclust(pdist(economies), "ward.D2").linkage_matrix, linkage(d, "ward"))


def test_many_rows_are_shared_among_threads():
    points = np.random.default_rng(0).normal(size=(1300, 7))
    np.testing.assert_allclose(dist(points), pdist(points))


def test_arithmetic_keeps_the_attributes_and_hclust_leaves_the_distances():
    d = np.sqrt(dist(LINE) ** 2) / 2
    assert (d.Labels.tolist(), d.method, np.max(d)) == (list("abcd"), "euclidean", 6.5)
    assert {hclust(d, method).dist_method for method in ("ward.D2", "average", "single")} == {"euclidean"}
    assert list(d) == [0.5, 5, 6.5, 4.5, 6, 1.5]


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, np.float32])
def test_plain_numbers_of_any_type(dtype):
    cells = np.random.default_rng(0).integers(0, 3, (9, 12)).astype(dtype)[:, ::2]
    for table in (cells, pd.DataFrame(cells), cells.tolist()):
        np.testing.assert_array_equal(dist(table), pdist(cells.astype(float)))


@pytest.mark.parametrize("method", ["single", "average"])
def test_distances_may_be_read_only_or_strided(method):
    d = dist(np.random.default_rng(0).integers(1, 6, (20, 3)))
    frozen = np.frombuffer(d.values.tobytes())
    for values in (frozen, np.repeat(d.values, 2)[::2]):
        np.testing.assert_array_equal(
            hclust(replace(d, values=values), method).merge, hclust(d, method).merge
        )


def test_as_dist_reads_the_lower_triangle():
    assert list(as_dist([[0, 7, 7], [1, 0, 7], [2, 3, 0]])) == [1, 2, 3]


def test_results_print():
    assert repr(dist(LINE)).splitlines()[-1].split() == ["d", "13.0000", "12.0000", "3.0000"]
    assert "The first 12 rows" in repr(dist(np.arange(500)))
    assert "Cluster method: single\nDistance: manhattan" in repr(hclust(dist(LINE, "man"), "s"))


def test_cuts_keep_the_names_of_the_rows():
    tree = hclust(dist(LINE))
    assert cutree(tree, 3).to_dict() == {"a": 1, "b": 1, "c": 2, "d": 3}
    assert cutree(tree, h=[1, 3]).to_dict("list") == {1: [1, 1, 2, 3], 3: [1, 1, 2, 2]}


def test_nullable_columns_have_gaps_too():
    table = pd.DataFrame(
        {"n": pd.array([1, None, 4], "Int64"), "yes": pd.array([True, False, None], "boolean")}
    )
    assert list(dist(table, "manhattan")) == pytest.approx([2, 6, np.nan], nan_ok=True)


def test_ward_warns_that_it_is_not_scipys():
    with pytest.warns(UserWarning, match="ward.D2"):
        assert hclust(dist(LINE), "ward").method == "ward.D"


@pytest.mark.parametrize(
    ("ours", "in_r"), [("ward", "ward.D2"), ("average", "average"), ("single", "single")]
)
def test_the_estimator_builds_the_same_tree_of_ratings(ours, in_r):
    ratings = np.random.default_rng(0).integers(1, 6, (300, 5))
    model, tree = TandemHierarchical(4, None, linkage=ours).fit(ratings), hclust(dist(scale(ratings)), in_r)
    np.testing.assert_array_equal(model.linkage_matrix_, tree.linkage_matrix)
    assert adjusted_rand_score(model.labels_, cutree(tree, 4)) == 1


def test_the_estimator_measures_categories_by_their_indicators(economies):
    table = economies.iloc[:, :2].assign(rent=pd.qcut(economies.rent, 4, labels=list("abcd")))
    model = TandemHierarchical(3, None, linkage="ward").fit(table)
    np.testing.assert_allclose(
        model.merges_["distance"], linkage(np.asarray(model.transform(table)), "ward")[:, 2]
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dist(LINE, "m"), "could mean 'maximum' or 'manhattan' or 'minkowski'"),
        (lambda: dist(LINE, "cosine"), "method must be one of"),
        (lambda: dist(LINE, "minkowski", p=0), "p must be finite and above 0"),
        (lambda: dist(pd.DataFrame({"b": ["x", "y"]})), "no column holds numbers"),
        (lambda: dist([1, np.inf, np.nan]), "an infinite value in row 2"),
        (lambda: dist(np.array([[1, 2], [3, -np.inf]])), "column 2 .* an infinite value in row 2"),
        (lambda: dist(pd.DataFrame(np.eye(2), columns=["a", "a"])), "2 columns are named 'a'"),
        (lambda: dist(np.empty((0, 2))), "data need 1 or more rows"),
        (lambda: dist(np.zeros(70_000)), "at most 65,536 rows"),
        (lambda: as_dist(TRIANGLE), "must be square"),
        (lambda: as_dist([1, 2]), "cannot be the distances of all pairs"),
        (lambda: hclust(np.eye(3)), r"pass dist\(data\)"),
        (lambda: hclust(dist([1])), "2 or more rows"),
        (lambda: hclust(dist(LINE.mask(LINE == 10))), "between rows 'a' and 'c' is missing"),
        (lambda: hclust(dist(LINE) * 1e200), "past the limit"),
        (lambda: hclust(dist(LINE), members=[1, 2]), "members must hold"),
        (lambda: cutree(hclust(dist(LINE))), "give k"),
        (lambda: cutree(hclust(dist(LINE)), 5), "more than the 4 rows"),
        (lambda: cutree(hclust(dist(TRIANGLE) ** 2, "centroid"), h=1), "cut it by k"),
        (lambda: scale(TRIANGLE, center=[1]), "a number for each of the 2 columns"),
        (lambda: scale(TRIANGLE, scale=[1, 0]), "scale cannot be 0, as it is for column 2"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_what_r_leaves_out_is_named():
    with pytest.warns(UserWarning, match="leaves out the text in column 'b'"):
        assert dist(pd.DataFrame({"a": [1, 4], "b": ["x", "y"]}), "manhattan").values == [6]
    with pytest.warns(UserWarning, match="reads text as the numbers that it spells"):
        assert dist(pd.DataFrame({"a": pd.Categorical([1, 5])})).values == [4]
    with pytest.warns(UserWarning, match="scaled to NaN: column 'b'"):
        scaled = scale(pd.DataFrame({"a": [1, 2, 3], "b": 0.1}))
    assert scaled.a.tolist() == [-1, 0, 1]
    assert scaled.b.isna().all()
