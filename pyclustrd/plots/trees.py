"""The trees of TandemHierarchical and of hclust, agnes and diana."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.inputs import check_count, check_number
from pyclustrd.core.names import counted
from pyclustrd.fitting.solution import solution_of
from pyclustrd.plots import palette
from pyclustrd.plots.canvas import LITERAL, MOST_TICKS, axes, detail_of, field_of, name_ticks, shorten, title
from pyclustrd.solvers.hierarchy import cut, leaf_order


def dendrogram(model: Any, ax: Axes | None = None, leaves: int = 80) -> Axes:
    """The merges on Minitab's similarity scale, 100 * (1 - d / d_max), with the clusters in colour.

    A tree of more rows than `leaves` shows its last merges, and a leaf of several rows gives their count.
    """
    linkage = detail_of(model, "linkage_matrix", needs="a fitted TandemHierarchical")
    solution = solution_of(model)
    pairs = linkage[:, :2].astype(np.int64)
    n_rows, n_clusters = len(solution.labels), len(solution.centroids)
    first_shown = max(n_rows - check_count("leaves", leaves, low=2), 0)
    clusters, order = _node_clusters(pairs, solution.labels), leaf_order(pairs, first_shown)
    similarity = solution.details["merges"]["similarity"].to_numpy()

    ax = _draw_branches(ax, pairs, similarity, order, np.full(len(order), 100.0), clusters)
    for position, node in enumerate(order):
        if clusters[node] >= 0:
            ax.plot(position, 100, **palette.look(clusters[node]), ms=4.5, mew=0, clip_on=False)
    kept, undone = np.split(similarity, [n_rows - n_clusters])
    # With the inversions of centroid linkage, or with ties, no level may give these clusters.
    if n_clusters > 1 and kept.min(initial=100) > undone.max():
        ax.axhline(
            (kept.min(initial=100) + undone.max()) / 2, color=palette.GREY, linestyle="--", linewidth=0.8
        )

    name_ticks(ax.xaxis, _leaf_names(order, linkage, solution.row_names), rotation=90, fontsize=7)
    ax.tick_params(axis="x", length=0, pad=5)
    top = min(similarity.min(), 99.0)
    ax.set(ylim=(100, top - 0.04 * (100 - top)), ylabel="Similarity")
    if first_shown:
        ax.set_xlabel("Rows, or (the number of rows in a branch)")
    palette.cluster_legend(ax, solution)
    title(ax, f"{solution.method}: {counted(n_clusters, 'cluster')}")
    return ax


def tree(
    x: Any,
    labels: Any = None,
    hang: float = 0.1,
    main: str | None = "Cluster Dendrogram",
    sub: str | None = None,
    xlab: str | None = None,
    ylab: str | None = "Height",
    cex: float = 1.0,
    *,
    k: int | None = None,
    leaves: int = MOST_TICKS,
    ax: Axes | None = None,
) -> Axes:
    """A tree of `hclust`, `agnes` or `diana`. `k` colours the clusters of that cut (R's `rect.hclust`).

    `labels` is a name for each row, or False. A leaf hangs below its merge by the share `hang` of the tree's
    height, or from zero if that is negative. `leaves` is as for `dendrogram`.
    """
    x = field_of(x, "as_hclust", needs="a result of hclust, agnes or diana")()
    linkage = x.linkage_matrix
    pairs, heights, n_rows = linkage[:, :2].astype(np.int64), linkage[:, 2], len(linkage) + 1
    if labels is None or labels is True:
        labels = range(1, n_rows + 1) if x.labels is None else x.labels
    if labels is not False and len(labels := list(labels)) != n_rows:
        raise ValueError(f"labels must be False, or a name for each of the {n_rows:,} rows")
    if k is not None:
        k = check_count("k", k, high=n_rows, of="rows")
    clusters = _node_clusters(pairs, np.full(n_rows, -1) if k is None else cut(pairs, k))
    size = 7 * check_number("cex", cex, 0.01, 100)
    order = leaf_order(pairs, max(n_rows - check_count("leaves", leaves, low=2), 0))
    feet = np.zeros(2 * n_rows - 1)
    if check_number("hang", hang, -np.inf) >= 0:
        feet[pairs] = heights[:, None] - hang * (np.ptp(heights) or 1)

    ax = _draw_branches(ax, pairs, heights, order, feet[order], clusters)
    for position, name in enumerate([] if labels is False else _leaf_names(order, linkage, labels)):
        style = {"rotation": 90, "ha": "center", "va": "top", "fontsize": size, **LITERAL}
        foot = position, feet[order[position]]
        ax.annotate(shorten(name), foot, (0, -2), textcoords="offset points", annotation_clip=False, **style)
    ax.autoscale(axis="y")
    ax.set_xticks([])
    ax.set_ylabel(ylab or "", **LITERAL)
    about = ", ".join(filter(None, [x.method, x.dist_method]))
    folded = "(The number of rows in a branch)" if len(order) < n_rows and labels is not False else ""
    caption = [folded if xlab is None else xlab, about if sub is None else sub]
    # Names that hang below the axes would run into a caption there.
    title(ax, "\n".join(filter(None, [main, *caption[::-1]])))
    return ax


def _node_clusters(pairs: Ints, labels: Ints) -> list[int]:
    """The cluster of each row, and then of each merge. One that joins two clusters gets -1."""
    clusters = labels.tolist()
    for left, right in pairs.tolist():
        clusters.append(clusters[left] if clusters[left] == clusters[right] else -1)
    return clusters


def _draw_branches(
    ax: Axes | None, pairs: Ints, levels: Floats, order: Ints, feet: Floats, clusters: list[int]
) -> Axes:
    """The merges above the leaves in `order`, which stand at 0, 1, 2, ... and at the levels `feet`."""
    n_rows = len(pairs) + 1
    at = {node: (float(position), feet[position]) for position, node in enumerate(order)}
    branches, colours = [], []
    for step in range(n_rows - len(order), len(pairs)):
        at[n_rows + step] = (at[pairs[step, 0]][0] + at[pairs[step, 1]][0]) / 2, levels[step]
        for child in pairs[step]:
            branches.append([at[child], (at[child][0], levels[step]), at[n_rows + step]])
            colours.append(palette.GREY if clusters[child] < 0 else palette.colour(clusters[child]))
    ax = axes(ax, float(np.clip(2 + 0.115 * len(order), 6, 13.5)), 4.8)
    ax.add_collection(LineCollection(branches, colors=colours, linewidths=1.2))
    ax.spines["bottom"].set_visible(False)
    ax.set_xlim(-1, len(order))
    return ax


def _leaf_names(order: Ints, linkage: Floats, rows: Any) -> list[Any]:
    return [rows[node] if node < len(rows) else f"({int(linkage[node - len(rows), 3]):,})" for node in order]
