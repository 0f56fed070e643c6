"""A Python twin of every example on the help pages of pam, agnes, clusGap and their relatives.

The data are R's, so they are read from the installed packages, and nothing here is recorded. An example
without a seed runs as if after `set.seed(1)`. test_cluster.py has those of factoextra.
"""

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

from pyclustrd import (
    RRandom,
    agnes,
    as_dist,
    as_hclust,
    clusGap,
    cmdscale,
    cutree,
    daisy,
    diana,
    dist,
    hclust,
    kmeans,
    maxSE,
    pam,
    princomp,
    promax,
    silhouette,
    varimax,
)
from pyclustrd.parity import Case, Mode, Verdict, assert_same, check
from pyclustrd.parity.plugin import events

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def in_r(live_r, tmp_path):
    def call(code, seed=None, **arguments):
        (script := tmp_path / "code.R").write_text(code, encoding="utf-8")
        return live_r.call(script, arguments, seed, timeout=120, packages=["cluster"]).unwrap()

    return call


@pytest.fixture
def data(in_r):
    return lambda name: in_r(
        'function(name) get(data(list = name, package = c("cluster", "datasets")))', name=name
    )


@pytest.fixture
def twin(live_r, request):
    """Makes a call on both sides, and returns the port's result once it has been R's very answer."""
    matplotlib.use("agg")

    def run(function, *arguments, **keywords):
        outcome = check(Case.of_call("help page", function, arguments, keywords), mode=Mode.LIVE)
        assert outcome.verdict is Verdict.IDENTICAL, outcome.explain()
        events.note(request.node, events.LIVE, outcome.verdict.value)
        result = function(*arguments, **keywords)
        assert repr(result)
        return result

    yield run
    for number in pyplot.get_fignums():
        pyplot.figure(number).canvas.draw()
    pyplot.close("all")


def test_daisy(twin, data):
    agriculture, flower = data("agriculture"), data("flower")
    assert twin(daisy, agriculture, metric="euclidean", stand=False).as_matrix()["DK"]["DK"] == 0
    twin(daisy, agriculture, metric="gower")
    binary, first = flower.columns[:3], {"symm": [1, 2, 3]}
    flags = flower.assign(**{name: flower[name] == "1" for name in binary})
    numbers = flower.assign(**{name: flower[name].astype(int) for name in binary})
    nominal = twin(daisy, flower)
    for table, types in (flower, first), (flags, first), (numbers, None), (numbers, first):
        np.testing.assert_array_equal(twin(daisy, table, type=types), nominal)
    twin(daisy, flags)
    twin(daisy, flower, type={"asymm": 3})
    twin(daisy, flower, type={"asymm": [1, 3], "ordratio": 7})
    twin(daisy, flower, type={"asymm": ["V1", "V3"], "symm": 2, "ordratio": 7, "logratio": 8})


def test_pam(twin, data):
    stream = RRandom(17)
    x = np.vstack([stream.rnorm(2 * n, mean, 0.5).reshape(2, n).T for n, mean in ((10, 0), (15, 5))])
    fit = twin(pam, x, 2)
    fit.plot()
    assert fit.id_med.tolist() == twin(pam, x, 2, medoids=[1, 16]).id_med.tolist() == [9, 15]
    assert twin(pam, x, 2, medoids=[1, 16], do_swap=False).id_med.tolist() == [1, 16]
    twin(pam, x, 3, trace_lev=2)
    twin(pam, x, 3, medoids=[3, 2, 1], trace_lev=1)
    twin(pam, twin(daisy, x, metric="manhattan"), 2, diss=True)
    twin(pam, data("ruspini"), 4).plot()


def test_silhouette(twin, data, in_r):
    ruspini = data("ruspini")
    fit = twin(pam, ruspini, 4)
    twin(silhouette, fit).plot(col=["red", "green", "blue", "purple"])
    widths = twin(silhouette, fit.clustering, dist(ruspini, "canberra"))
    widths.plot(nmax_lab=80)
    summary = in_r(
        'function(x, at) unclass(summary(cluster::silhouette(at, dist(x, "canberra"))))[2:4]',
        x=ruspini,
        at=fit.clustering,
    )
    assert_same(widths.summary(), summary)
    for k in range(2, 7):
        twin(silhouette, twin(pam, ruspini, k=k)).plot(main=f"k = {k}")

    # `clara` is not ported, so R supplies its clusters.
    sample = data("xclara").iloc[RRandom(7).sample(3000, 1000) - 1]
    clusters = in_r("function(x) cluster::clara(x, 3)$clustering", x=sample).to_numpy()
    twin(silhouette, clusters, data=sample).plot()
    twin(silhouette, clusters, daisy(sample))

    tree = twin(agnes, ruspini)
    for k in (5, 2):
        twin(silhouette, twin(cutree, tree, k=k), twin(daisy, ruspini)).plot(nmax_lab=80)


def test_agnes(twin, data):
    votes, animals = data("votes.repub"), data("animals")
    twin(agnes, votes, metric="manhattan", stand=True).plot()
    twin(agnes, d := twin(daisy, votes), diss=True, method="complete").plot()
    twin(agnes, votes, method="flexible", par_method=0.625).plot()
    for method, alike in {
        "weighted": 0.5,
        "single": [0.5, 0.5, 0, -0.5],
        "complete": [0.5, 0.5, 0, 0.5],
    }.items():
        trees = twin(agnes, d, method=method), twin(agnes, d, method="flex", par_method=alike)
        assert_same(*trees, ignore="method")
    twin(agnes, data("agriculture")).plot()
    average, flexible = twin(agnes, animals), twin(agnes, animals, method="gaverage")
    for tree, alike in (
        (average, [1, 1, 0, 0]),
        (average, 0),
        (flexible, -0.1),
        (flexible, [1.1, 1.1, -0.1, 0]),
    ):
        assert_same(twin(agnes, animals, method="gav", par_method=alike), tree, ignore="method")


def test_diana(twin, data, in_r):
    votes = data("votes.repub")
    for options in {"metric": "manhattan"}, {}:
        tree = twin(diana, votes, stand=True, **options)
        assert sorted(twin(cutree, as_hclust(tree), k=2).value_counts()) == [8, 42]
    tree.plot()
    theirs = in_r("function(x) unclass(as.hclust(cluster::diana(x, stand = TRUE)))", x=votes)
    assert_same(as_hclust(tree), theirs, ignore=["call", "method"])
    twin(diana, data("agriculture")).plot()


def test_maxse(twin):
    values, errors = [2, 3, 5, 4, 7, 8, 5, 4], np.array([1, 1, 2, 1, 1, 3, 1, 1]) / 2
    for factor in (0.25, 1, 2, 4):
        for method in ("firstSEmax", "Tibs2001SEmax", "globalSEmax", "firstmax", "globalmax"):
            twin(maxSE, values, errors, method=method, SE_factor=factor)


def test_clusgap(twin, data, in_r):
    stream = RRandom(1)
    x = np.vstack([stream.rnorm(150, mean, 0.1).reshape(3, 50).T for mean in range(4)])
    twin(clusGap, x, FUNcluster=kmeans, nstart=20, K_max=8, B=60, seed=stream).plot()
    by_pam = twin(clusGap, x, FUNcluster=pam, K_max=8, B=60, seed=12)

    def medoids(rows, k):
        return {"cluster": pam(rows, k, cluster_only=True)}

    def tree(rows, k):
        return {"cluster": cutree(hclust(dist(rows)), k=k)}

    assert_same(clusGap(x, medoids, K_max=8, B=60, seed=12), by_pam)
    code = """function(x, B, by) {
        medoids <- function(x, k) list(cluster = cluster::pam(x, k, cluster.only = TRUE))
        tree <- function(x, k) list(cluster = cutree(hclust(dist(x)), k))
        cluster::clusGap(x, get(by), 8, B)$Tab
    }"""
    noise = stream.rnorm(256 * 3).reshape(3, 256).T  # the page gives it 200 sets, which take R a minute
    for rows, function, n_sets in (x, tree, 60), (data("ruspini"), medoids, 60), (noise, medoids, 20):
        gap = clusGap(rows, function, K_max=8, B=n_sets, seed=1)
        assert_same(gap.Tab, in_r(code, seed=1, x=rows, B=n_sets, by=function.__name__))
    assert "by firstSEmax: 1" in repr(gap)


def test_cmdscale(twin, in_r):
    points = twin(cmdscale, as_dist(in_r("function() as.matrix(eurodist)")))
    assert points.shape == (21, 2) and points.index[0] == "Athens"


def test_princomp(twin, data, in_r):
    arrests, stackloss = data("USArrests"), data("stackloss")
    twin(princomp, arrests)
    twin(princomp, arrests, cor=True).plot()
    # In place of a formula, the columns are chosen and the gaps dropped.
    arrests.iloc[0, 1] = np.nan
    fit = twin(princomp, arrests.iloc[:, :3].dropna(), cor=True)
    code = "function(x) princomp(~ Murder + Assault + UrbanPop, x, na.action = na.exclude, cor = TRUE)$scores"
    assert_same(fit.scores.reindex(arrests.index), in_r(code, x=arrests))
    twin(princomp, stackloss)
    robust = in_r('function(x) cov.wt(x, rank(x[, 4]))[c("cov", "center", "n.obs")]', x=stackloss)
    assert twin(princomp, covmat=robust).scores is None
    assert isinstance(twin(princomp, stackloss, covmat=robust).scores, pd.DataFrame)


def test_varimax_and_promax(twin, in_r):
    loadings = in_r("function() unclass(factanal(~., 2, data = swiss)$loadings)")
    twin(varimax, loadings, normalize=False)
    twin(promax, loadings)
