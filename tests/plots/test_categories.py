import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from scipy.stats.contingency import expected_freq

from pyclustrd import ReducedKMeans, TandemHierarchical, clusmca, cluspca, cluspcamix, plots
from pyclustrd.plots.levels import standardised_residuals


@pytest.fixture(scope="module")
def thirds(economies):
    return economies.iloc[:, :4].apply(pd.qcut, q=3, labels=["low", "$mid$", "high"])


@pytest.fixture(scope="module")
def categorical(thirds):
    return clusmca(thirds, 4, 3, nstart=2, seed=1)


@pytest.fixture(scope="module")
def mixed(thirds, economies):
    return cluspcamix(thirds.join(economies.iloc[:, 4:6]), 3, 2, nstart=2, seed=1)


def places(ax):
    return {text.get_text(): text.xy for text in ax.texts if text.get_text()}


def n_rows_drawn(ax):
    return sum(len(line.get_xdata()) for line in ax.lines if line.get_alpha())


@pytest.mark.parametrize("method", ["clusCA", "iFCB", "MCAk"])
def test_categories_and_rows_stand_at_their_coordinates(thirds, method):
    fit = clusmca(thirds, 4, 3, method, nstart=1, seed=1)
    ax = fit.plot(dims=(3, 1))
    ax.figure.canvas.draw()
    np.testing.assert_allclose(
        [places(ax)[name] for name in fit.attcoord.index], fit.attcoord.iloc[:, [2, 0]]
    )
    np.testing.assert_allclose(ax.lines[0].get_xydata(), fit.obscoord[fit.cluster == 1].iloc[:, [2, 0]])


def test_a_mixed_map_has_arrows_and_categories_under_the_names_given(mixed):
    shown = places(mixed.plot(attlabs=["x", "y"], attcatlabs=list("abcdefghijkl")))
    np.testing.assert_allclose([shown[name] for name in "abcdefghijkl"], mixed.attcatcoord)
    stretch = np.array([shown["x"], shown["y"]]) / mixed.attcoord.to_numpy()
    np.testing.assert_allclose(stretch, abs(stretch[0, 0]))


@pytest.mark.parametrize("what", [(True, True), (True, False), (False, True)])
def test_what_chooses_rows_and_variables(reduced, categorical, mixed, what):
    for fit in (reduced, categorical, mixed):
        ax = fit.plot(what=what)
        assert n_rows_drawn(ax) == 77 * what[0]
        assert (fit.attcoord.index[0] in places(ax)) == what[1]


def test_the_circle_holds_the_loadings_themselves(reduced):
    shown = places(reduced.plot(what=[0, 1], dims=[2, 3]))
    np.testing.assert_allclose([shown[name] for name in reduced.attcoord.index], reduced.attcoord.iloc[:, 1:])


def test_rows_are_named_on_request_or_if_they_are_few(categorical, economies):
    assert "AUT" in places(categorical.plot(objlabs=True))
    assert "AUT" not in places(categorical.plot())
    assert economies.index[0] in places(cluspca(economies[:29], 3, 2, nstart=1, seed=1).plot())


def test_max_overlaps_keeps_the_farthest_names(categorical):
    ax = categorical.plot(max_overlaps=1, attlabs=(letters := list("abcdefghijkl")))
    farthest = np.argsort(-np.linalg.norm(categorical.attcoord.iloc[:, :2], axis=1))[:6]
    assert set(places(ax)) & set(letters) == {letters[at] for at in farthest}
    assert "6 named of 12" in ax.get_title()


def test_one_dimension_gets_a_strip_for_everything(mixed):
    ticks = [tick.get_text() for tick in mixed.plot(dims=2).get_yticklabels()]
    assert ticks[3:] == [*mixed.attcoord.index, *mixed.attcatcoord.index]


def test_residuals_are_those_of_the_table_of_counts(mixed, thirds):
    counts = pd.get_dummies(thirds).groupby(mixed.cluster).sum().to_numpy()
    expected = (counts - expected_freq(counts)) / np.sqrt(4 * expected_freq(counts))
    np.testing.assert_allclose(standardised_residuals(mixed.solution), expected, atol=1e-12)
    for panel, own in zip(plots.residuals(mixed, top=5, subplot=True), expected, strict=True):
        bars = sorted(panel.patches, key=lambda bar: bar.get_y())
        named = pd.Series(own, mixed.attcatcoord.index)[[tick.get_text() for tick in panel.get_yticklabels()]]
        np.testing.assert_allclose([bar.get_width() for bar in bars], named)
        np.testing.assert_allclose(named.abs(), np.sort(np.abs(own))[:-6:-1])
        assert len(panel.child_axes[0].patches) == 12


def test_cludesc_opens_a_figure_for_each_kind_of_variable(reduced, categorical, mixed):
    for fit, panels in [(reduced, [1]), (categorical, [4]), (mixed, [1, 3])]:
        pyplot.close("all")
        fit.plot(cludesc=True)
        assert [len(pyplot.figure(number).axes) for number in pyplot.get_fignums()] == [1, *panels]
    assert [len(line.get_ydata()) for line in pyplot.figure(2).axes[0].lines] == [2, 2, 2]


def test_a_tandem_fit_has_a_category_at_its_rows_mean_centroid(thirds):
    model = TandemHierarchical(3, 2).fit(thirds)
    expected = model.cluster_centers_[model.labels_[thirds.iloc[:, 1] == "low"]].mean(axis=0)
    np.testing.assert_allclose(places(plots.categories(model))[f"{thirds.columns[1]}.low"], expected)
    assert len(plots.residuals(model)) == 3


def test_estimators_and_fits_of_one_cluster_have_these_plots_too(thirds):
    for fit in (ReducedKMeans(3, 2, n_init=1, random_state=0).fit(thirds), clusmca(thirds, 1, 2)):
        assert "categories" in plots.clustrd(fit, cludesc=True).get_title()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"what": (False, False)}, "what must be two flags"),
        ({"what": True}, "what must be two flags"),
        ({"attlabs": ["one"]}, "2 numeric variables, but 1 labels"),
        ({"attcatlabs": []}, "12 categories, but 0 labels"),
        ({"topstdres": 0}, "topstdres must be at least 1"),
    ],
)
def test_bad_arguments(mixed, options, message):
    with pytest.raises(ValueError, match=message):
        mixed.plot(**options)


def test_a_numeric_fit_has_no_categories(reduced):
    for plot in (plots.categories, plots.residuals):
        with pytest.raises(ValueError, match="needs a fit of categorical or mixed data"):
            plot(reduced)
