"""The tree of a hierarchical clustering."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from pyclustrd.core.arrays import Ints
from pyclustrd.core.inputs import check_count
from pyclustrd.core.names import counted
from pyclustrd.fitting.solution import solution_of
from pyclustrd.plots import palette
from pyclustrd.plots.canvas import MOST_TICKS, axes, detail_of, name_ticks, title


def dendrogram(model: Any, ax: Axes | None = None, leaves: int = 80) -> Axes:
    """The merges on Minitab's similarity scale, 100 * (1 - d / d_max), with the clusters in colour.

    A tree of more rows than `leaves` shows its last merges, and a leaf of several rows gives their count.
    """
    linkage = detail_of(model, "linkage_matrix", needs="a fitted TandemHierarchical")
    solution = solution_of(model)
    pairs = linkage[:, :2].astype(np.int64)
    n_rows, n_clusters = len(solution.labels), len(solution.centroids)
    first_shown = max(n_rows - check_count("leaves", leaves, low=2), 0)

    # Nodes are numbered as SciPy does: the rows, then the merges. One that joins two clusters gets -1.
    clusters = solution.labels.tolist()
    for left, right in pairs.tolist():
        clusters.append(clusters[left] if clusters[left] == clusters[right] else -1)
    colours = [palette.GREY if cluster < 0 else palette.colour(cluster) for cluster in clusters]
    similarity = solution.details["merges"]["similarity"].to_numpy()
    order = _leaf_order(pairs, first_shown)
    at = {node: (float(position), 100.0) for position, node in enumerate(order)}
    branches, branch_colours = [], []
    for step in range(first_shown, len(pairs)):
        middle = (at[pairs[step, 0]][0] + at[pairs[step, 1]][0]) / 2
        at[n_rows + step] = middle, similarity[step]
        for child in pairs[step]:
            branches.append([at[child], (at[child][0], similarity[step]), at[n_rows + step]])
            branch_colours.append(colours[child])

    ax = axes(ax, float(np.clip(2 + 0.115 * len(order), 6, 13.5)), 4.8)
    ax.add_collection(LineCollection(branches, colors=branch_colours, linewidths=1.2))
    for position, node in enumerate(order):
        if clusters[node] >= 0:
            ax.plot(position, 100, **palette.look(clusters[node]), ms=4.5, mew=0, clip_on=False)
    kept, undone = np.split(similarity, [n_rows - n_clusters])
    # With the inversions of centroid linkage, or with ties, no level may give these clusters.
    if n_clusters > 1 and kept.min(initial=100) > undone.max():
        ax.axhline(
            (kept.min(initial=100) + undone.max()) / 2, color=palette.GREY, linestyle="--", linewidth=0.8
        )

    names = [
        solution.row_names[node] if node < n_rows else f"({int(linkage[node - n_rows, 3]):,})"
        for node in order
    ]
    name_ticks(ax.xaxis, names, MOST_TICKS, rotation=90, fontsize=7)
    ax.tick_params(axis="x", length=0, pad=5)
    ax.spines["bottom"].set_visible(False)
    top = min(similarity.min(), 99.0)
    ax.set(xlim=(-1, len(order)), ylim=(100, top - 0.04 * (100 - top)), ylabel="Similarity")
    if first_shown:
        ax.set_xlabel("Rows, or (the number of rows in a branch)")
    palette.cluster_legend(ax, solution)
    title(ax, f"{solution.method}: {counted(n_clusters, 'cluster')}")
    return ax


def _leaf_order(pairs: Ints, first_shown: int) -> list[int]:
    """The nodes from left to right, with the merges before `first_shown` left closed."""
    n_rows = len(pairs) + 1
    order, waiting = [], [2 * n_rows - 2]
    while waiting:
        node = waiting.pop()
        if node < n_rows + first_shown:
            order.append(node)
        else:
            waiting.extend(pairs[node - n_rows, ::-1].tolist())
    return order
