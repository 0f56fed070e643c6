"""prcomp, kmeans, and the trees of TandemHierarchical against hclust and cutree."""

import numpy as np
import pytest

from pyclustrd import RRandom, datasets, kmeans, prcomp
from pyclustrd.methods.tandem.function import tandem
from pyclustrd.parity import Case, Verdict, check
from pyclustrd.solvers.hierarchy import LINKAGES

ECONOMIES = datasets.economies()


def assert_exact(*outcomes):
    for outcome in outcomes:
        assert outcome.verdict is Verdict.IDENTICAL, outcome.explain()


@pytest.mark.parametrize(
    "options",
    [{}, {"scale": True, "rank": 3}, {"center": False, "scale": True, "tol": 0.1}, {"retx": False}],
    ids=["default", "rank", "tol", "no-scores"],
)
def test_prcomp(parity, options):
    assert_exact(parity.check(prcomp, ECONOMIES.iloc[:30], **options))


def test_kmeans_of_a_vector(parity):
    assert_exact(parity.check(kmeans, ECONOMIES["rent"], 3, seed=1))


def test_prcomp_of_wide_data(parity):
    assert_exact(parity.check(prcomp, ECONOMIES.iloc[:6], scale=True))


@pytest.mark.parametrize("nstart", [1, 25])
@pytest.mark.parametrize("algorithm", ["Hartigan-Wong", "Lloyd", "MacQueen"])
def test_kmeans(parity, algorithm, nstart):
    arguments = {"centers": 7, "iter_max": 50, "nstart": nstart, "algorithm": algorithm}
    assert_exact(*parity.check_seeds(Case("kmeans", "kmeans", ECONOMIES.iloc[:, :4], arguments), range(8)))


@pytest.mark.parametrize("nstart", [1, 4])
def test_kmeans_draws_from_distinct_rows(parity, nstart):
    repeated = np.tile(ECONOMIES.to_numpy()[:9, :3], (4, 1))
    case = Case("repeated", "kmeans", repeated, {"centers": 4, "nstart": nstart})
    assert_exact(*parity.check_seeds(case, [RRandom(seed) for seed in range(8)]))


@pytest.mark.parametrize(
    "options",
    [
        {"centers": 1},
        {"centers": ECONOMIES.iloc[:5]},
        {"centers": 7, "iter_max": 1},
        {"centers": 7, "iter_max": 2, "algorithm": "Forgy"},
        {"centers": ECONOMIES.iloc[:3].mul([1, 1, 50], axis=0), "algorithm": "Lloyd", "iter_max": 50},
    ],
    ids=["one-cluster", "given-centres", "unconverged", "unconverged-forgy", "empty-cluster"],
)
def test_kmeans_at_the_edges(parity, options):
    assert_exact(parity.check(kmeans, ECONOMIES, **options, seed=RRandom(1)))


def test_tandem(parity, thesis_table):
    data, nclus, _ = thesis_table
    assert_exact(parity.check(tandem, data, nclus, nstart=10, seed=27))


@pytest.mark.parametrize("metric", ["euclidean", "mahalanobis"])
@pytest.mark.parametrize("n_components", [4, None])
@pytest.mark.parametrize("linkage", LINKAGES)
def test_hclust(parity, linkage, n_components, metric):
    arguments = {"linkage": linkage, "metric": metric, "n_components": n_components, "n_clusters": 7}
    outcome = parity.check(Case("tree", "tandem_tree", ECONOMIES, arguments))
    assert_exact(outcome)
    assert (np.diff(outcome.ours["height"]) < 0).any() == (linkage == "centroid")


def test_cutree_inside_an_inversion(parity):
    arguments = {"linkage": "centroid", "n_components": 4}
    heights = Case("tree", "tandem_tree", ECONOMIES, {**arguments, "n_clusters": 1}).run_port()["height"]
    last_inverted = np.flatnonzero(np.diff(heights) < 0)[-1]
    n_clusters = int(len(heights) - last_inverted)
    assert_exact(
        parity.check(Case("tree", "tandem_tree", ECONOMIES, {**arguments, "n_clusters": n_clusters}))
    )


@pytest.mark.parametrize(("linkage", "similarity"), [("single", 85), ("average", 70), ("ward", -10)])
def test_cutree_by_similarity(parity, linkage, similarity):
    arguments = {"linkage": linkage, "n_components": 4, "similarity": similarity}
    outcome = parity.check(Case("tree", "tandem_tree", ECONOMIES, arguments))
    assert_exact(outcome)
    assert 1 < outcome.ours["cluster"].max() < 77


@pytest.mark.parametrize("linkage", LINKAGES)
def test_the_tree_of_scaled_ratings_is_rs(live_r, linkage):
    """Not recorded, since the rounding of `scale` follows the processor, in R too."""
    ratings = RRandom(1).sample(5, 1200, replace=True).reshape(300, 4)
    assert_exact(check(Case("ratings", "tandem_tree", ratings, {"linkage": linkage, "n_clusters": 4})))
