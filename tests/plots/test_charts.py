from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from pyclustrd import TandemHierarchical, cluspca, global_bootclus, local_bootclus, plots, prcomp, tuneclus
from pyclustrd.plots import palette

OF_A_FIT = [plots.rows, plots.biplot, plots.loadings, plots.profiles]


def ticks(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


def cells(ax):
    return ax.collections[0].get_array().filled(np.nan)


def written(ax):
    """The text that a browser would show."""
    return {element.text for element in ElementTree.fromstring(plots.svg(ax.figure)).iterfind(".//{*}text")}


def test_loadings_are_shaded_and_written(reduced, economies):
    ax = plots.loadings(reduced)
    np.testing.assert_allclose(cells(ax), reduced.attcoord)
    assert ticks(ax.yaxis) == list(economies.columns)
    numbers = [float(text.get_text().replace("\N{MINUS SIGN}", "-")) for text in ax.texts]
    np.testing.assert_allclose(numbers, reduced.attcoord.to_numpy().ravel(), atol=0.005)


def test_disjoint_loadings_form_framed_blocks(disjoint):
    ax = plots.loadings(disjoint)
    shown = cells(ax)
    np.testing.assert_allclose(np.nan_to_num(shown), disjoint.A.loc[ticks(ax.yaxis)])
    framed = [
        (row, round(frame.get_x() + 0.5))
        for frame in ax.patches
        for row in round(frame.get_y() + 0.5) + np.arange(frame.get_height())
    ]
    assert framed == [tuple(cell) for cell in np.argwhere(~np.isnan(shown))]


def test_profiles_are_the_cluster_means_of_the_scaled_data(reduced, economies):
    means = ((economies - economies.mean()) / economies.std()).groupby(reduced.cluster).mean()
    np.testing.assert_allclose([line.get_ydata() for line in plots.profiles(reduced).lines], means)
    np.testing.assert_allclose(cells(plots.profiles(reduced, kind="table")), means.T)


def test_scree_shows_each_share_and_the_running_total(economies):
    ax = plots.scree(prcomp(economies, scale=True))
    eigenvalues = np.linalg.eigvalsh(economies.corr())[::-1]
    np.testing.assert_allclose([bar.get_height() for bar in ax.patches], eigenvalues / 0.12)
    np.testing.assert_allclose(ax.lines[0].get_ydata(), eigenvalues.cumsum() / 0.12)
    ax.figure.canvas.draw()
    assert ax.child_axes[0].get_ylim()[1] == pytest.approx(0.12 * ax.get_ylim()[1])


def test_the_tuning_grid_frames_the_best_cell(economies):
    result = tuneclus(economies, [3, 4, 6], [2, 3], nstart=2, seed=1)
    ax = result.plot()
    np.testing.assert_allclose(cells(ax), result.grid)
    column, row = np.add(ax.patches[0].get_xy(), 0.5).astype(int)
    assert cells(ax)[row, column] == result.grid.max().max()
    assert (ticks(ax.yaxis), len(ax.texts)) == (["3", "4", "6"], 5)


@pytest.mark.parametrize(
    ("bootstrap", "nclus", "field", "names"),
    [(global_bootclus, [3, 5], "rand", ["3", "5"]), (local_bootclus, 3, "Jaccard", ["1", "2", "3"])],
)
def test_stability_shows_every_replicate(economies, bootstrap, nclus, field, names):
    result = bootstrap(economies, nclus, 2, nboot=4, nstart=2, seed=1)
    ax = result.plot()
    dots = [line.get_ydata() for line in ax.lines if line.get_linestyle() == "None"]
    np.testing.assert_allclose(dots, getattr(result, field).T)
    assert ticks(ax.xaxis) == names


@pytest.mark.parametrize("linkage", ["average", "centroid"])
def test_the_dendrogram_is_scipys_tree_on_the_similarity_scale(economies, linkage):
    model = TandemHierarchical(5, None, linkage=linkage).fit(economies)
    ax = plots.dendrogram(model)
    tree = hierarchy.dendrogram(model.linkage_matrix_, labels=list(economies.index), no_plot=True)
    assert ticks(ax.xaxis) == tree["ivl"]
    largest = pdist(economies / economies.std()).max()
    x, y = (np.array(tree["icoord"]) - 5) / 10, 100 * (1 - np.array(tree["dcoord"]) / largest)
    expected = np.column_stack([x[:, [0, 3]].ravel(), y[:, [0, 3]].ravel(), y[:, [1, 2]].ravel()])
    drawn = [(start[0], start[1], end[1]) for start, _, end in ax.collections[0].get_segments()]
    np.testing.assert_allclose(
        sorted(drawn, key=lambda row: row[::2]), sorted(expected, key=lambda row: tuple(row[::2]))
    )


def test_the_cut_crosses_one_branch_for_each_cluster(economies):
    ax = plots.dendrogram(TandemHierarchical(5).fit(economies))
    level = next(line for line in ax.lines if line.get_linestyle() == "--").get_ydata()[0]
    assert sum(start[1] > level > end[1] for start, _, end in ax.collections[0].get_segments()) == 5


def test_a_deep_tree_is_folded_and_keeps_count_of_its_rows():
    chain = np.arange(2000.0)[:, None] ** 2
    ax = plots.dendrogram(TandemHierarchical(3, None, linkage="single").fit(chain), leaves=30)
    assert len(ticks(ax.xaxis)) == 30
    assert [name for name in ticks(ax.xaxis) if "(" in name] == ["(1,971)"]


@pytest.mark.parametrize("plot", OF_A_FIT)
@pytest.mark.parametrize(("nclus", "ndim"), [(1, 1), (2, 1), (40, 2)])
def test_each_plot_draws_edge_cases_on_the_axes_given(economies, plot, nclus, ndim):
    ax = Figure().subplots()
    assert plot(cluspca(economies.to_numpy(), nclus, ndim, nstart=1, seed=1), ax) is ax
    assert any("Reduced k-means" in text for text in written(ax))
    assert not pyplot.get_fignums()


@pytest.mark.parametrize("plot", [*OF_A_FIT, plots.dendrogram])
def test_names_stay_text(economies, plot):
    names = ["$x$", "<b>&amp;", r"$\frac$", "_hidden", '<g id="a">']
    data = economies.iloc[:5, :5].set_axis(names, axis=0).set_axis(names, axis=1)
    assert written(plot(TandemHierarchical(2, 2).fit(data))) >= set(names)


def test_svg_repeats_itself_and_shares_no_group_ids(reduced):
    first, second = (plots.svg(plots.rows(reduced).figure) for _ in range(2))
    assert first == second
    assert first.startswith("<svg")
    assert "<g id=" not in first


def test_no_two_of_144_clusters_look_alike():
    assert len({tuple(palette.look(cluster).values()) for cluster in range(144)}) == 144


@pytest.mark.parametrize("plot", [plots.scree, plots.tuning, plots.stability, plots.dendrogram])
def test_the_wrong_kind_of_result_is_named(reduced, plot):
    with pytest.raises(ValueError, match=r"this plot needs .* given a ClusPCAResult"):
        plot(reduced)
