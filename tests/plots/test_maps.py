from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

from pyclustrd import CDpca, ReducedKMeans, cluspca, kmeans, plots
from pyclustrd.plots import palette


def markers(ax, cluster, outlined=False):
    """The places of one cluster's rows, or of its centroid."""
    lines = [
        line
        for line in ax.lines
        if {"color": line.get_color(), "marker": line.get_marker()} == palette.look(cluster)
        and (line.get_markeredgecolor() == palette.INK) == outlined
    ]
    return np.vstack([line.get_xydata() for line in lines])


def texts(ax):
    return {text.get_text(): text for text in ax.texts if text.get_text()}


def test_rows_and_centroids_stand_at_their_scores(reduced, economies):
    ax = plots.rows(reduced, dims=(3, 1))
    scores = reduced.obscoord.iloc[:, [2, 0]]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Dim.3", "Dim.1")
    for cluster in range(7):
        members = scores[reduced.cluster == cluster + 1]
        np.testing.assert_allclose(markers(ax, cluster), members)
        np.testing.assert_allclose(markers(ax, cluster, outlined=True)[0], members.mean())
        np.testing.assert_allclose(texts(ax)[str(cluster + 1)].xy, members.mean())
    np.testing.assert_allclose([texts(ax)[code].xy for code in economies.index], scores)
    legend = [text.get_text() for text in ax.get_legend().get_texts()]
    assert legend == [f"{number} ({size})" for number, size in enumerate(reduced.size, 1)]


@pytest.mark.parametrize(
    ("method", "nclus", "ndim"), [("RKM", 12, 2), ("RKM", 7, 4), ("FKM", 7, 4), ("RKM", 4, 1)]
)
def test_77_names_neither_overlap_nor_leave_the_axes(economies, method, nclus, ndim):
    ax = plots.rows(cluspca(economies, nclus, ndim, method=method, nstart=5, seed=1))
    width, height = ax.figure.get_size_inches()
    for zoom in (1.3, 1):  # resizing places them afresh
        ax.figure.set_size_inches(zoom * width, zoom * height)
        ax.figure.canvas.draw()
        boxes = {name: text.get_window_extent() for name, text in texts(ax).items()}
        assert len(boxes) == 77 + nclus
        assert [(a, b) for a, b in combinations(boxes, 2) if boxes[a].overlaps(boxes[b])] == []
        assert all(ax.bbox.contains(*box.min) and ax.bbox.contains(*box.max) for box in boxes.values())


def test_one_dimension_gives_a_strip_for_each_cluster(economies):
    fit = cluspca(economies, 3, 1, nstart=3, seed=1)
    ax = plots.rows(fit)
    for cluster in range(3):
        across, up = markers(ax, cluster).T
        np.testing.assert_allclose(across, fit.obscoord[fit.cluster == cluster + 1].iloc[:, 0])
        assert 0.1 < np.abs(up - cluster).max() < 0.5


def test_names_can_be_chosen(reduced, economies):
    numbers = set("1234567")
    assert set(texts(plots.rows(reduced, names=False))) == numbers
    assert set(texts(plots.rows(reduced, names=["first", *[""] * 76]))) == numbers | {"first"}
    plain = cluspca(economies.reset_index(drop=True), 7, 2, nstart=1, seed=1)
    assert len(plots.rows(plain).texts) == 7
    assert len(plots.rows(plain, names=True).texts) == 7 + 77


def test_a_missing_row_name_is_shown(economies):
    data = economies.set_axis(pd.array([None, *economies.index[1:]], dtype="string"))
    assert {"<NA>", "AUS"} <= set(texts(plots.rows(cluspca(data, 3, 2, nstart=1, seed=1))))


def test_a_fit_without_a_reduction_names_its_axes_after_the_variables(economies):
    ax = kmeans(economies, 3, seed=1).plot()
    assert [ax.get_xlabel(), ax.get_ylabel()] == list(economies.columns[:2])


def test_100_000_rows_are_all_drawn_into_a_small_file():
    data = np.random.default_rng(0).normal(size=(100_000, 2))
    fit = kmeans(data, 12, iter_max=1000, algorithm="Lloyd", seed=1)
    ax = plots.rows(fit)
    assert [len(markers(ax, cluster)) for cluster in range(12)] == list(fit.size)
    assert len(plots.svg(ax.figure)) < 1_000_000
    with pytest.raises(ValueError, match="100,000 names are past the limit of 500"):
        plots.rows(fit, names=True)


def test_biplot_arrows_are_the_loadings_on_the_top_axis(reduced, economies):
    ax = plots.biplot(reduced, dims=(1, 3))
    ax.figure.canvas.draw()
    stretch = ax.get_xlim()[1] / ax.child_axes[0].get_xlim()[1]
    tips = np.array([texts(ax)[name].xy for name in economies.columns])
    np.testing.assert_allclose(tips / stretch, reduced.attcoord.iloc[:, [0, 2]])
    np.testing.assert_allclose([text.xy for text in ax.texts if text.arrow_patch], tips)


def test_biplot_of_many_variables_says_that_it_shows_the_longest():
    fit = cluspca(np.random.default_rng(0).normal(size=(80, 60)), 3, 2, nstart=1, seed=1)
    ax = plots.biplot(fit)
    longest = np.argsort(-np.linalg.norm(fit.attcoord, axis=1))[:20]
    assert set(texts(ax)) == {"1", "2", "3", *(f"V{variable + 1}" for variable in longest)}
    assert "20 longest of 60" in ax.get_title()


def test_maps_draw_on_shared_axes(reduced, disjoint):
    figure, (left, right) = pyplot.subplots(1, 2, sharex=True, sharey=True)
    assert (reduced.plot(left), disjoint.plot(right)) == (left, right)
    assert "CDPCA" in plots.svg(figure)


def test_cdpcaplot_draws(economies):
    CDpca(economies, P=3, Q=2, r=1, seed=1)
    assert not pyplot.get_fignums()
    CDpca(economies, P=3, Q=2, r=1, seed=1, cdpcaplot=True)
    assert "ARG" in texts(pyplot.gca())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"dims": (1, 4)}, "dims=4 is more than the 3 fitted"),
        ({"dims": (0, 1)}, "dims must be at least 1"),
        ({"dims": (2, 2)}, "two different ones"),
        ({"dims": (1, 2, 3)}, "two different ones"),
        ({"names": ["a"]}, "each of the 77 rows, but has 1"),
    ],
)
def test_bad_arguments_leave_no_figure(reduced, arguments, message):
    with pytest.raises(ValueError, match=message):
        plots.rows(reduced, **arguments)
    assert not pyplot.get_fignums()


def test_an_unfitted_estimator_is_named():
    with pytest.raises(ValueError, match=r"ReducedKMeans instance is not fitted"):
        plots.rows(ReducedKMeans())
