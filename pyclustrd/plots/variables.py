"""What the variables say about a fit: their loadings, and their means in each cluster."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from pyclustrd.core.inputs import check_choice
from pyclustrd.fitting.solution import solution_of
from pyclustrd.plots import heatmap, palette
from pyclustrd.plots.canvas import axes, name_ticks, named_columns, title

_MOST_LINES, _MOST_MARKED_VARIABLES = 7, 40


def loadings(fit: Any, ax: Axes | None = None) -> Axes:
    """The loadings as a shaded table. CDPCA's variables are sorted into their blocks, which are framed."""
    solution = solution_of(fit)
    table = pd.DataFrame(solution.loadings, solution.column_names, solution.axis_names)
    ax = axes(ax, *heatmap.size_for(table))
    if solution.disjoint:
        strength = np.abs(solution.loadings)
        blocks = strength.argmax(axis=1)
        table = table.where(blocks[:, None] == np.arange(table.shape[1]))
        table = table.iloc[np.lexsort((-strength.max(axis=1), blocks))]
        sizes = np.bincount(blocks)
        for block, (size, end) in enumerate(zip(sizes, sizes.cumsum(), strict=True)):
            corner = (block - 0.5, end - size - 0.5)
            ax.add_patch(Rectangle(corner, 1, size, fill=False, color=palette.INK, clip_on=False, zorder=2))
    heatmap.draw(ax, table, "Loading")
    title(ax, f"{solution.method}: loadings")
    return ax


def profiles(fit: Any, ax: Axes | None = None, kind: str | None = None, labels: Any = None) -> Axes:
    """Each cluster's means of the variables as they were fitted, like clustrd's `cludesc`.

    `kind` is "lines" or "table". The default is lines up to seven clusters; more of them tangle.
    `labels` replaces the names of the variables. Of mixed data, only the numeric variables are shown.
    """
    solution = solution_of(fit)
    numeric, categories = named_columns(solution, labels)
    means = solution.profiles[:, : len(numeric or categories)]
    table = pd.DataFrame(means.T, numeric or categories, solution.cluster_names)
    n_variables, n_clusters = table.shape
    kind = check_choice(
        "kind", kind or ("lines" if n_clusters <= _MOST_LINES else "table"), ["lines", "table"]
    )
    meaning = f"Cluster mean{solution.encoder.unit}"
    if kind == "table":
        ax = axes(ax, *heatmap.size_for(table))
        heatmap.draw(ax, table, meaning, ".2f" if 0.1 < np.abs(means).max() < 100 else ".3g")
        ax.set_xlabel("Cluster")
    else:
        ax = axes(ax, 7.5, 4.6)
        size = 5 if n_variables <= _MOST_MARKED_VARIABLES else 2
        for cluster, profile in enumerate(means):
            ax.plot(profile, **palette.look(cluster), markersize=size, linewidth=1.2)
        name_ticks(
            ax.xaxis, table.index, _MOST_MARKED_VARIABLES, rotation=40, ha="right", rotation_mode="anchor"
        )
        ax.grid(color=palette.FAINT, linewidth=0.6)
        ax.set_ylabel(meaning)
        palette.cluster_legend(ax, solution)
    title(ax, f"{solution.method}: cluster profiles")
    return ax
