"""scale, dist and kmeans give R's very bits, so that no tie can go another way."""

import numpy as np
import pandas as pd
import pytest

from pyclustrd import cutree, dist, hclust, kmeans, scale

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def ratings(seed, shape=(40, 5)):
    """Whole numbers from a linear congruence, so that every platform has the same."""
    cells = np.arange(1, np.prod(shape) + 1) + 1000 * seed
    return (1.0 + (cells**3 * 48271 % 2147483647) % 5).reshape(shape)


def test_trees_of_scaled_ratings_need_no_long_double(parity, monkeypatch):
    tables = [ratings(seed) for seed in range(40)]
    code = "lapply(tables, function(x) list(scale(x)[1:2, ], cutree(hclust(dist(scale(x))), 4)))"
    theirs = parity.r(code, tables=tables)
    monkeypatch.setattr(np, "longdouble", np.float64)  # as on Windows and Apple Silicon
    for table, (scaled, clusters) in zip(tables, theirs, strict=True):
        np.testing.assert_array_equal(scale(table)[:2], scaled)
        np.testing.assert_array_equal(cutree(hclust(dist(scale(table))), 4), clusters)


@pytest.mark.parametrize("algorithm", ["Hartigan-Wong", "Lloyd", "MacQueen"])
def test_kmeans_ranks_its_starts_by_the_same_sums(parity, algorithm):
    tables = [ratings(seed, (24, 2)) / 3 for seed in range(20)]
    code = """lapply(tables, function(x) {
      set.seed(1)
      fit <- suppressWarnings(kmeans(x, 5, nstart = 20, algorithm = algorithm))
      list(fit$cluster, c(fit$centers), fit$withinss, fit$tot.withinss)
    })"""
    for table, theirs in zip(tables, parity.r(code, tables=tables, algorithm=algorithm), strict=True):
        fit = kmeans(table, 5, nstart=20, algorithm=algorithm, seed=1)
        ours = fit.cluster, fit.centers.ravel("F"), fit.withinss, fit.tot_withinss
        for pair in zip(ours, theirs, strict=True):
            np.testing.assert_array_equal(*pair)


BESIDE_TEXT = {
    "thirds": ratings(1, (8, 3)) / [3, 700, 0.07],
    "mixed sizes": ratings(2, (8, 3)) ** 9 / 7e4,
    "scientific": (ratings(3, (8, 3)) - 3) / 3 * [1e-12, 1e-5, 1e17],
    "gaps": np.where(ratings(4, (8, 3)) == 2, np.nan, ratings(5, (8, 3)) / 1.1),
}


@pytest.mark.parametrize("name", BESIDE_TEXT)
def test_beside_text_dist_keeps_the_digits_that_r_keeps(parity, name):
    table = pd.DataFrame(BESIDE_TEXT[name], columns=list("abc"))
    others = table.assign(word=list("stuvwxyz"), code=pd.Categorical(["4", "6.5"] * 4), flag=table.a > 1)
    for column in table:
        alone = table[[column]].assign(word="w")
        theirs = parity.r("c(suppressWarnings(dist(x)))", x=alone)
        np.testing.assert_array_equal(dist(alone).values, np.ma.filled(theirs, np.nan).astype(float))
    with pytest.warns(UserWarning, match="leaves out the text in column 'word', column 'flag'"):
        ours = dist(others)
    np.testing.assert_array_equal(ours.values, parity.r("c(suppressWarnings(dist(x)))", x=others))
