"""The categories that each cluster has more or less of than all rows have."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from pyclustrd.core.arrays import Floats
from pyclustrd.core.inputs import check_count, check_flag
from pyclustrd.core.names import counted
from pyclustrd.fitting.solution import Solution
from pyclustrd.plots import palette
from pyclustrd.plots.canvas import (
    MOST_TICKS,
    axes,
    category_counts,
    name_ticks,
    named_columns,
    title,
    with_categories,
)

_MOST_PANELS, _MOST_ACROSS = 36, 4


def residuals(
    fit: Any,
    ax: Sequence[Axes] | None = None,
    top: int = 20,
    category_labels: Any = None,
    subplot: bool = False,
) -> list[Axes]:
    """For each cluster, bars of the `top` largest standardised residuals, as in clustrd's `cludesc`.

    A bar to the right is a category that is over-represented. `ax` and the result hold one axes for each
    cluster. `subplot` adds a small plot of all the residuals of the cluster.
    """
    solution = with_categories(fit)
    names, values = named_columns(solution, None, category_labels)[1], standardised_residuals(solution)
    top, subplot = min(check_count("top", top), len(names)), check_flag("subplot", subplot)
    panels = _panels(len(values), top) if ax is None else list(np.ravel(np.array(ax, dtype=object)))
    if len(panels) != len(values):
        raise ValueError(f"ax must hold one axes for each of the {len(values)} clusters, not {len(panels)}")
    limit = 1.05 * np.abs(values).max() or 1
    for cluster, (panel, own, size) in enumerate(zip(panels, values, solution.sizes.tolist(), strict=True)):
        order = np.argsort(-np.abs(own).round(12), kind="stable")
        _bars(axes(panel, 0, 0), own[order[:top]], cluster, limit)
        name_ticks(panel.yaxis, [names[at] for at in order[:top]], fontsize=8)
        panel.tick_params(axis="y", length=0)
        panel.set_xlabel("Standardised residual", fontsize="small")
        share = f"{counted(size, 'row')} ({size / solution.sizes.sum():.1%})"
        title(panel, f"Cluster {solution.cluster_names[cluster]}: {share}")
        if subplot:  # in the corner beside the shortest bars, in room that is made for it
            panel.set_ylim(1.35 * top, -0.7)
            _bars(inset := panel.inset_axes((0.02, 0.02, 0.36, 0.22)), own[order], cluster, limit)
            inset.set(xticks=[], yticks=[])
            inset.spines[:].set_color(palette.FAINT)
    return panels


def standardised_residuals(fit: Solution) -> Floats:
    """Clusters x categories: (observed - expected) / sqrt(expected x the number of categorical variables)."""
    observed = category_counts(fit)
    expected = np.outer(fit.sizes, observed.sum(axis=0)) / fit.sizes.sum()
    return (observed - expected) / np.sqrt(expected * observed.sum() / fit.sizes.sum())


def _bars(ax: Axes, values: Floats, cluster: int, limit: float) -> None:
    """Those to the left are paler."""
    for side, opacity in ((values >= 0, 1.0), (values < 0, 0.45)):
        ax.barh(np.flatnonzero(side), values[side], color=palette.colour(cluster), alpha=opacity, linewidth=0)
    ax.axvline(0, color=palette.GREY, linewidth=0.8)
    ax.set(xlim=(-limit, limit), ylim=(len(values) - 0.3, -0.7))


def _panels(count: int, bars: int) -> list[Axes]:
    from matplotlib import pyplot

    if count > _MOST_PANELS:
        raise ValueError(f"{count} clusters are past the limit of {_MOST_PANELS} panels: use describe()")
    down = math.ceil(count / _MOST_ACROSS)
    across = math.ceil(count / down)
    size = 4 * across, down * (1.3 + 0.19 * min(bars, MOST_TICKS))
    figure = pyplot.figure(figsize=size, layout="constrained")
    return [figure.add_subplot(down, across, number + 1) for number in range(count)]
