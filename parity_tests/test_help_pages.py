"""A Python twin of every example on clustrd's help pages, also of those that are commented out.

The data are clustrd's, so they are read from the installed package, and nothing here is recorded. An example
without a seed runs as if after `set.seed(1)`.
"""

import inspect

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

from pyclustrd import RRandom, clusmca, cluspca, cluspcamix, global_bootclus, local_bootclus, plots, tuneclus
from pyclustrd.parity import Case, Mode, check
from pyclustrd.parity.plugin import events

PAGES = {}


def page(name, n_calls):
    """Marks the twin of a page, whose examples make this many calls of clustrd's six functions."""
    PAGES[name] = n_calls
    return pytest.mark.parametrize("twin", [n_calls], indirect=True, ids=[name])


@pytest.fixture
def in_r(live_r, tmp_path):
    def call(code, **arguments):
        (script := tmp_path / "code.R").write_text(code, encoding="utf-8")
        return live_r.call(script, arguments, timeout=120, packages=["clustrd"]).unwrap()

    return call


@pytest.fixture
def data(in_r):
    return lambda name: in_r(
        'function(name) get(data(list = name, package = c("clustrd", "datasets")))', name=name
    )


@pytest.fixture
def twin(live_r, request):
    """Makes a call on both sides, and returns the port's result once it has passed and printed."""
    matplotlib.use("agg")
    made = []

    def run(function, *arguments, **keywords):
        given = inspect.signature(function).bind(*arguments, **keywords).arguments
        table, seed = given.pop("data"), given.pop("seed", RRandom(1))
        outcome = check(Case("help page", function.__name__, table, given, seed), mode=Mode.LIVE)
        assert outcome.passed, outcome.explain()
        names = [entry.name for entry in outcome.differences]
        events.note(request.node, events.LIVE, outcome.verdict.value, *names)
        assert not names or "differs from R on purpose" in repr(outcome.ours)
        made.append(repr(outcome.ours))
        return outcome.ours

    yield run
    for number in pyplot.get_fignums():
        pyplot.figure(number).canvas.draw()
    pyplot.close("all")
    assert len(made) == request.param


def test_every_page_with_a_call_has_a_twin(in_r):
    examples = in_r("""function() lapply(tools::Rd_db("clustrd"), function(page) {
        paste(unlist(page[vapply(page, attr, "", "Rd_tag") == "\\\\examples"]), collapse = "")
    })""")
    calls = pd.Series(examples).str.count(
        r"\b(clusmca|cluspca|cluspcamix|tuneclus|global_bootclus|local_bootclus)\("
    )
    assert {name.removesuffix(".Rd"): count for name, count in calls.items() if count} == PAGES


@page("cluspca", 4)
def test_cluspca(twin, data):
    macro = data("macro")
    reduced = twin(cluspca, macro, 3, 2, method="RKM", rotation="varimax", scale=False, nstart=10)
    reduced.plot(cludesc=True)
    start = reduced.cluster
    twin(cluspca, macro, 3, 2, method="FKM", rotation="varimax", scale=False, smartStart=start).plot(
        cludesc=True
    )
    twin(cluspca, macro, 3, 2, alpha=1, seed=1234).plot()
    twin(cluspca, macro, 1, 2).plot()


@page("clusmca", 3)
def test_clusmca(twin, data):
    cmc = data("cmc")
    cmc["W_AGE"] = pd.cut(
        cmc.W_AGE, [16, 26, 39, 49], include_lowest=True, labels=["16-26", "27-39", "40-49"]
    )
    cmc["NCHILD"] = pd.cut(cmc.NCHILD, [0, 1, 4, 17], right=False, labels=["0", "1-4", "5 and above"])
    fit = twin(clusmca, cmc, 3, 2, method="clusCA", nstart=10, seed=1234)
    assert fit.criterion == pytest.approx(3.310747591)  # as R gives after its own `cut`
    fit.plot()
    twin(clusmca, cmc, 3, 2, method="MCAk", nstart=10, seed=1234).plot()
    twin(clusmca, cmc, 1, 2).plot()


@page("cluspcamix", 3)
def test_cluspcamix(twin, data):
    diamond = data("diamond")
    twin(cluspcamix, diamond, 3, 2, method="mixedRKM", nstart=10, seed=1234).plot()
    twin(cluspcamix, diamond, 3, 2, alpha=1, nstart=10, seed=1234).plot()
    twin(cluspcamix, diamond, 1, 2).plot()


@page("plot.cluspca", 2)
def test_plot_of_cluspca(twin, data):
    twin(cluspca, data("macro"), 3, 2, method="FKM", rotation="varimax").plot(cludesc=True)
    iris = data("iris")
    fit = twin(cluspca, iris.iloc[:, :4], 3, 2, alpha=0.3, rotation="varimax")
    assert pd.crosstab(fit.cluster, iris.Species).sum(axis=1).tolist() == fit.size.tolist()
    fit.plot().set(title=f"Clusters of sizes {fit.size}", xlabel="Dimension 1", ylabel="Dimension 2")


def assert_rs_residuals(in_r, fit):
    """The bars of R's `cludesc` for these clusters."""
    factors = fit.odata.select_dtypes("category")
    theirs = in_r(
        """function(x, groups, labels) {
            drawn <- suppressWarnings(clustrd:::outOfIndependence(x, groups, labels)$G)
            lapply(drawn, function(plot) setNames(plot$data$value, plot$data$lbls))
        }""",
        x=factors,
        groups=fit.cluster.to_numpy(),
        labels=[f"{name}.{level}" for name, column in factors.items() for level in column.cat.categories],
    )
    for panel, values in zip(plots.residuals(fit), theirs, strict=True):
        widths = [bar.get_width() for bar in sorted(panel.patches, key=lambda bar: bar.get_y())]
        np.testing.assert_allclose(np.abs(widths), values.abs()[:20], atol=1e-12)
        np.testing.assert_allclose(
            widths, values[[tick.get_text() for tick in panel.get_yticklabels()]], atol=1e-12
        )


@page("plot.clusmca", 2)
def test_plot_of_clusmca(twin, data, in_r):
    films = data("mybond").iloc[:, 7:10]
    fit = twin(clusmca, films, 3, 2, nstart=100, seed=234)
    fit.plot(max_overlaps=40).set(title=f"Clusters of sizes {fit.size}", xlabel="Dim. 1", ylabel="Dim. 2")
    fit = twin(clusmca, films, 3, 2, method="iFCB", nstart=10)
    fit.plot(dims=(1, 2), what=(True, False), cludesc=True, subplot=True)
    assert_rs_residuals(in_r, fit)


@page("plot.cluspcamix", 1)
def test_plot_of_cluspcamix(twin, data, in_r):
    fit = twin(cluspcamix, data("diamond"), 3, 2, method="mixedRKM", nstart=10)
    fit.plot(cludesc=True)
    assert_rs_residuals(in_r, fit)


@page("tuneclus", 3)
def test_tuneclus(twin, data):
    low = {"criterion": "asw", "dst": "low", "seed": 1234}
    twin(tuneclus, data("macro"), [3, 4], [2, 3], method="RKM", nstart=1, **low).clusobjbest.plot()
    tuned = twin(
        tuneclus, data("bribery"), [4, 5], [3, 4], method="clusCA", criterion="ch", nstart=20, seed=1234
    )
    tuned.clusobjbest.plot(cludesc=True)
    diamond = data("diamond").drop(columns="Price")
    twin(tuneclus, diamond, [3, 4], [2, 3], method="mixedRKM", nstart=5, **low).clusobjbest.plot()


@page("global_bootclus", 3)
def test_global_bootclus(twin, data):
    diamond = data("diamond").drop(columns="Price")
    twin(global_bootclus, diamond, [3, 4], method="mixedRKM", nboot=3, nstart=1, seed=1234).plot()
    twin(global_bootclus, data("macro"), range(2, 6), method="RKM", nboot=5, nstart=10, seed=1234).plot()
    twin(global_bootclus, data("bribery"), range(2, 6), method="clusCA", nboot=5, nstart=1, seed=1234).plot()


@page("local_bootclus", 3)
def test_local_bootclus(twin, data):
    twin(local_bootclus, data("iris").iloc[:, :4], 3, 2, method="RKM", nboot=5, nstart=1, seed=1234).plot()
    diamond = data("diamond").drop(columns="Price")
    twin(local_bootclus, diamond, 4, 3, method="mixedRKM", nboot=5, nstart=10, seed=1234).plot()
    twin(local_bootclus, data("bribery"), 5, 4, method="clusCA", nboot=10, nstart=1, seed=1234).plot()
