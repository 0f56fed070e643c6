"""The plots of silhouettes, of criteria by the number of clusters, and of the trees of agnes and diana."""

import numpy as np
import pytest

from pyclustrd import agnes, clusGap, datasets, diana, fviz_nbclust, maxSE, pam, plots, princomp, silhouette

ECO = datasets.economies().iloc[:, :5]


def test_few_rows_get_named_bars_in_the_order_of_pam():
    fit = pam(ECO[:20].rename(index={ECO.index[0]: "$a_$"}), 3)
    for ax in (fit.plot(), silhouette(fit.clustering, data=fit.data).plot(col="grey")):
        ax.figure.canvas.draw()
        np.testing.assert_allclose([bar.get_width() for bar in ax.patches], fit.silinfo.widths["sil_width"])
        assert [name.get_text() for name in ax.get_yticklabels()] == fit.silinfo.widths.index.tolist()
        assert f"average width {fit.silinfo.avg_width:.2f}" in ax.get_title()


def test_many_rows_get_an_outline_for_each_cluster():
    points = np.random.default_rng(0).normal(size=(5000, 2))
    table = silhouette(points[:, 0] > 0.9, data=points)
    outlines = [patch.get_data() for patch in table.plot().patches]
    for outline, (_, widths) in zip(outlines, table.groupby("cluster")["sil_width"], strict=True):
        assert np.ptp(outline.edges) == len(widths) and len(outline.values) <= 2000
        assert np.diff(outline.edges) @ outline.values == pytest.approx(widths.sum(), rel=0.01)


def test_one_cluster_has_no_silhouette_to_plot():
    with pytest.raises(ValueError, match="pam with 2 or more clusters"):
        pam(ECO, 1).plot()


def test_a_criterion_is_drawn_with_a_line_at_its_choice():
    gap, widths = clusGap(ECO, pam, 5, 5, seed=1), fviz_nbclust(ECO, pam, k_max=5)
    for ax, values, best in (
        (gap.plot(method="globalmax"), gap.Tab["gap"], maxSE(gap.Tab["gap"], gap.Tab["SE.sim"], "globalmax")),
        (widths.plot(), widths.data["y"], widths.best),
    ):
        np.testing.assert_array_equal(ax.lines[0].get_xydata(), np.column_stack([range(1, 6), values]))
        assert list(ax.lines[-1].get_xdata()) == [best, best]


@pytest.mark.parametrize("grow", [agnes, diana])
def test_the_new_trees_have_their_leaves_and_heights(grow):
    tree = grow(ECO[:25])
    ax = tree.plot(k=3)
    assert [text.get_text() for text in ax.texts] == tree.order_lab.tolist()
    assert {branch[-1, 1] for branch in ax.collections[0].get_segments()} == set(tree.height)


def test_the_older_plots_take_the_new_results():
    assert len(princomp(ECO).plot().patches) == 5
    assert "Partitioning around medoids: 3 clusters" in plots.rows(pam(ECO, 3)).get_title()
