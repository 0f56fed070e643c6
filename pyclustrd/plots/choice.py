"""Plots for choosing a model: how many components, how many clusters, and how far to trust them."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pyclustrd.core.inputs import check_number
from pyclustrd.core.names import counted
from pyclustrd.plots import heatmap, palette
from pyclustrd.plots.canvas import LITERAL, axes, detail_of, field_of, name_ticks, title


def scree(pca: Any, ax: Axes | None = None, share: float = 0.8) -> Axes:
    """The variance that each principal component explains, and the running total against `share`."""
    needs = "a result of prcomp or princomp, or a fitted tandem estimator"
    table = pca.importance if hasattr(pca, "importance") else detail_of(pca, "importance", needs)
    level = 100 * check_number("share", share, 0, 1)
    numbers = np.arange(1, len(table) + 1)
    ax = axes(ax, 6, 4)
    ax.bar(numbers, table["percent"], color=palette.colour(0), label="Each component")
    marker = "o" if len(table) <= 40 else ""
    ax.plot(numbers, table["cumulative"], color=palette.colour(5), marker=marker, ms=4, label="Cumulative")
    ax.axhline(level, color=palette.GREY, linestyle="--", linewidth=0.9, label=f"{level:g}%")
    ax.set(xlabel="Principal component", ylabel="Variance explained")
    ax.set(xlim=(0.4, len(table) + 0.6), ylim=(0, 104))
    ax.xaxis.set_major_locator(MaxNLocator(14, integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(PercentFormatter(decimals=0))
    eigenvalue = table["eigenvalue"].iloc[0] / table["percent"].iloc[0]
    scale: Any = (lambda percent: percent * eigenvalue, lambda value: value / eigenvalue)
    right = ax.secondary_yaxis("right", functions=scale)
    right.set_ylabel("Eigenvalue")
    right.tick_params(labelsize="small")
    ax.legend(loc="center right", frameon=False, fontsize="small")
    title(ax, "Scree plot")
    return ax


def cluster_counts(
    values: Any,
    criterion: str,
    best: int | None = None,
    errors: Any = None,
    ax: Axes | None = None,
    color: Any = None,
) -> Axes:
    """The `values` of a criterion for 1, 2, ... clusters, with bars of `errors` and a line at the `best`."""
    counts, color = np.arange(1, len(values) + 1), palette.colour(0) if color is None else color
    ax = axes(ax, 6, 4)
    ax.errorbar(counts, values, errors, color=color, marker="o", ms=4.5, elinewidth=0.9, capsize=3)
    if best is not None:
        ax.axvline(best, color=palette.GREY, linestyle="--", linewidth=0.9, zorder=1)
    ax.set(xlabel="Number of clusters", xlim=(0.5, len(counts) + 0.5))
    ax.set_ylabel(criterion, **LITERAL)
    ax.xaxis.set_major_locator(MaxNLocator(20, integer=True, min_n_ticks=1))
    title(ax, criterion if best is None else f"{criterion}\nBest: {counted(best, 'cluster')}")
    return ax


def tuning(result: Any, ax: Axes | None = None) -> Axes:
    """The score of each pair of cluster and dimension counts. Darker is better, and the best is framed."""
    grid: pd.DataFrame = field_of(result, "grid", needs="a result of tuneclus")
    ax = axes(ax, max(5.0, 2.4 + 0.75 * grid.shape[1]), max(2.8, 1.3 + 0.4 * len(grid)))
    higher = result.higher_is_better
    meaning = f"{'Higher' if higher else 'Lower'} is better"
    form = ".3f" if 0.01 < np.nanmax(np.abs(grid.to_numpy())) < 10 else ".5g"
    heatmap.draw(ax, grid, meaning, form, cmap="Blues" if higher else "Blues_r")
    corner = list(grid.columns).index(result.ndimbest) - 0.5, list(grid.index).index(result.nclusbest) - 0.5
    ax.add_patch(Rectangle(corner, 1, 1, fill=False, color=palette.colour(1), lw=3, clip_on=False, zorder=2))
    ax.set(xlabel="Dimensions", ylabel="Clusters")
    best = f"{counted(result.nclusbest, 'cluster')} in {counted(result.ndimbest, 'dimension')}"
    name = result.criterion_name
    title(ax, f"{name[:1].upper()}{name[1:]}\nBest: {best}")
    return ax


def stability(result: Any, ax: Axes | None = None) -> Axes:
    """Each bootstrap replicate as a dot, over a box of the quartiles.

    A global bootstrap shows the adjusted Rand index for each number of clusters, and a local one the
    Jaccard index of each cluster.
    """
    table = field_of(result, "Jaccard", "rand", needs="a result of global_bootclus or local_bootclus")
    local = hasattr(result, "Jaccard")
    ax = axes(ax, 6, 4)
    for position, values in enumerate(table.to_numpy(dtype=float).T):
        values = values[~np.isnan(values)]
        line = {"color": palette.INK, "linewidth": 0.8}
        ax.boxplot(
            values,
            positions=[position],
            widths=0.6,
            showfliers=False,
            showcaps=False,
            manage_ticks=False,
            boxprops=line,
            whiskerprops=line,
            medianprops=line | {"linewidth": 2},
        )
        across = position + 0.44 * palette.spread(values.argsort().argsort())
        ax.plot(across, values, **palette.look(position * local), ls="", ms=4.5, mew=0, alpha=0.8, zorder=1.8)
    name_ticks(ax.xaxis, table.columns, most=25)
    ax.set(xlim=(-0.6, table.shape[1] - 0.4), ylim=(min(ax.get_ylim()[0], 0), 1.04))
    ax.set_xlabel("Cluster" if local else "Number of clusters")
    ax.set_ylabel("Jaccard index" if local else "Adjusted Rand index")
    ax.grid(axis="y", color=palette.FAINT, linewidth=0.6)
    ax.set_axisbelow(True)
    title(ax, f"Stability over {counted(len(table), 'bootstrap replicate')}")
    return ax
