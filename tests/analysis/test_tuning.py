import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import pyclustrd
from pyclustrd import CDpca, RRandom, cluspca, tuneclus
from pyclustrd.selection import tune


@pytest.fixture(scope="module")
def blobs():
    rng = np.random.default_rng(0)
    return np.repeat(np.eye(4, 5) * 20 + np.arange(4)[:, None] * 9, 15, axis=0) + rng.normal(size=(60, 5))


@pytest.mark.parametrize("dst", ["full", "low"])
@pytest.mark.parametrize(
    ("criterion", "score"), [("asw", metrics.silhouette_score), ("ch", metrics.calinski_harabasz_score)]
)
def test_each_cell_scores_the_fit_for_the_same_seed(economies, criterion, score, dst):
    result = tuneclus(economies, [4, 3], [2, 3], criterion=criterion, dst=dst, nstart=3, seed=5)
    for k, d in [(3, 2), (4, 2), (4, 3)]:
        fit = cluspca(economies, k, d, nstart=3, seed=5)
        points = fit.obscoord if dst == "low" else economies / economies.std()
        assert result.grid.loc[k, d] == pytest.approx(score(points, fit.cluster))
    assert np.isnan(result.critgrid.loc[3, 3])
    assert result.critbest == round(result.grid.max().max(), 3)
    assert (result.cluasw is None) == (criterion == "ch")


def test_cluster_widths_are_those_of_the_best_fit(economies):
    result = tuneclus(economies, nstart=3, seed=1)
    cluster = result.clusobjbest.cluster
    widths = pd.Series(metrics.silhouette_samples(economies / economies.std(), cluster), cluster.index)
    np.testing.assert_allclose(result.cluasw, widths.groupby(cluster).mean())
    assert f"the best fit has {result.nclusbest} clusters" in repr(result)


def test_the_own_criterion_is_minimised_but_f_is_maximised(economies):
    reduced = tuneclus(economies, criterion="crit", nstart=3, seed=1)
    assert reduced.clusobjbest.criterion == reduced.grid.min().min()
    disjoint = tuneclus(economies, method="CDPCA", criterion="crit", nstart=3, seed=1)
    expected = CDpca(economies, P=disjoint.nclusbest, Q=disjoint.ndimbest, r=3, seed=1).F
    assert disjoint.grid.max().max() == expected


@pytest.mark.parametrize("criterion", ["asw", "ch"])
@pytest.mark.parametrize("method", ["RKM", "CDPCA", "tandem"])
def test_planted_clusters_win_and_a_tie_goes_to_the_fewest_dimensions(blobs, method, criterion):
    result = tuneclus(blobs, [5, 4, 3], [3, 2], method=method, criterion=criterion, nstart=20, seed=1)
    assert result.grid.loc[4, 3] == pytest.approx(result.grid.loc[4, 2])
    assert (result.nclusbest, result.ndimbest) == (4, 2)


def test_a_fresh_seed_is_kept(economies):
    result = tuneclus(economies, nstart=1)
    assert result.grid.equals(tuneclus(economies, nstart=1, seed=result.seed).grid)


def test_a_stream_runs_through_the_cells_and_the_refit(economies):
    stream, twin = RRandom(2), RRandom(2)
    result = tuneclus(economies, criterion="crit", nstart=1, seed=stream)
    for k, d in [(3, 2), (4, 2), (4, 3)]:
        assert result.grid.loc[k, d] == cluspca(economies, k, d, nstart=1, seed=twin).criterion
    assert result.clusobjbest.criterion == result.grid.min().min()
    cluspca(economies, result.nclusbest, result.ndimbest, nstart=1, seed=twin)
    assert stream.runif(1) == twin.runif(1)


@pytest.mark.parametrize("name", ["ReducedKMeans", "CDPCA", "TandemKMeans", "TandemHierarchical"])
def test_estimators_can_be_tuned_with_any_number_of_jobs(blobs, name):
    estimator = getattr(pyclustrd, name)()
    one, two = (tune(estimator, blobs, range(3, 6), 2, seed=-7, n_jobs=n_jobs) for n_jobs in (1, 2))
    assert one.grid.equals(two.grid)
    assert one.clusobjbest.n_clusters == one.nclusbest == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"nclusrange": [2], "ndimrange": [2, 3]}, "larger than a number in ndimrange"),
        ({"nclusrange": []}, "nclusrange is empty"),
        ({"ndimrange": range(2, 10**12)}, "ndimrange=100001 is more than the limit"),
        ({"nclusrange": "3:5"}, "whole number, not '3:5'"),
        ({"nclusrange": range(3, 10**12)}, "nclusrange=77 is more than the 76 that these rows allow"),
        ({"nclusrange": 14, "ndimrange": [2, 13]}, "more than the 12 variables"),
        ({"criterion": "gap"}, "criterion must be one of"),
        ({"dst": "high"}, "dst must be one of"),
        ({"method": "PAM"}, "method must be one of"),
        ({"method": "CDPCA", "scale": False}, "scale applies to RKM, FKM, .*tandem, not to CDPCA"),
        (
            {"method": "tandem", "rotation": "varimax"},
            "rotation applies to RKM, FKM, mixedRKM, mixedFKM, not",
        ),
    ],
)
def test_bad_arguments(economies, arguments, message):
    with pytest.raises(ValueError, match=message):
        tuneclus(economies, **arguments)


def test_r_named_functions_are_silent_and_load_no_heavy_library():
    script = """
import sys, pyclustrd as p
data = p.datasets.economies()
p.tuneclus(data, method="tandem"), p.global_bootclus(data, nstart=1), p.local_bootclus(data, 3, nstart=1)
print(sorted({"sklearn", "matplotlib", "rpy2"} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (done.stdout.strip(), done.stderr) == ("[]", "")
