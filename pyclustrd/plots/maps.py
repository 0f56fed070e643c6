"""The map of the rows in the fitted subspace, and the parts of it that other maps share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pyclustrd.core.arrays import Floats
from pyclustrd.core.inputs import check_count
from pyclustrd.core.names import counted
from pyclustrd.fitting.solution import Solution, solution_of
from pyclustrd.plots import palette
from pyclustrd.plots.canvas import LITERAL, axes, name_ticks, shorten, title
from pyclustrd.plots.labelling import Labeller

NAMED_BY_DEFAULT, MOST_NAMES = 100, 500
_MOST_VECTOR_MARKERS, _MOST_LAYERED_CLUSTERS = 5_000, 40

Names = bool | Sequence[object] | None


def rows(fit: Any, ax: Axes | None = None, dims: Sequence[int] | None = None, names: Names = None) -> Axes:
    """The map of the rows, with each centroid outlined and numbered.

    `dims` are one or two dimensions, counted from 1; one dimension gives a strip for each cluster.
    `names` is True, False, or a name for each row ("" for none). By default up to 100 rows are named,
    if the data had an index other than 0, 1, 2, ...
    """
    solution = solution_of(fit)
    shown, texts = dimensions(solution, dims), row_names(solution, names)
    ax = axes(ax, *map_size(solution, shown, bool(texts)))
    draw_rows(ax, solution, shown, texts)
    title(ax, f"{solution.method}: {counted(len(solution.centroids), 'cluster')}")
    return ax


def map_size(fit: Solution, shown: Sequence[int] = (0, 1), named: bool = False) -> tuple[float, float]:
    """Inches for a figure that the rows fill at equal units. Names get a larger one."""
    width = 8.5 if named else 7.0
    if len(shown) == 1:
        return width, min(1.6 + (0.75 if named else 0.45) * len(fit.centroids), 7.5)
    across, up = np.ptp(fit.scores[:, list(shown)], axis=0)
    if named and across > 1.5 * up:
        width = 10.0
    return width, float(np.clip(1.1 + (width - 1.7) * up / (across or 1), 3.8, width - 1.2))


def dimensions(fit: Solution, dims: Sequence[int] | None) -> list[int]:
    count = fit.scores.shape[1]
    if dims is None:
        return [0, 1][:count]
    shown = [check_count("dims", dim, high=count, of="fitted dimension(s)") - 1 for dim in np.ravel(dims)]
    if len(shown) not in (1, 2) or len(set(shown)) < len(shown):
        raise ValueError(f"dims must be one dimension or two different ones, not {dims!r}")
    return shown


def _axis_name(fit: Solution, axis: int) -> str:
    """A fit without a reduction has the variables themselves as its axes."""
    unreduced = len(fit.loadings) == fit.loadings.shape[1] and (fit.loadings.diagonal() == 1).all()
    return shorten((fit.column_names if unreduced else fit.axis_names)[axis])


def row_names(fit: Solution, names: Names) -> dict[int, object]:
    """The name of each row that gets one."""
    count = len(fit.labels)
    if names is None:
        names = (
            count <= NAMED_BY_DEFAULT and fit.rows is not None and not fit.rows.equals(pd.RangeIndex(count))
        )
    if names is False:
        return {}
    given = list(fit.row_names if names is True else names)
    if len(given) != count:
        raise ValueError(f"names must have one entry for each of the {count:,} rows, but has {len(given):,}")
    texts = {row: name for row, name in enumerate(given) if str(name)}
    if len(texts) > MOST_NAMES:
        raise ValueError(f'{len(texts):,} names are past the limit of {MOST_NAMES}: give "" for the rest')
    return texts


def _positions(fit: Solution, shown: list[int]) -> tuple[Floats, Floats]:
    """Where the rows and the centroids stand on the page."""
    points, centroids = fit.scores[:, shown], fit.centroids[:, shown]
    if len(shown) == 2:
        return points, centroids
    ranks = np.lexsort((points[:, 0], fit.labels)).argsort()
    heights = fit.labels + 0.6 * palette.spread(ranks)
    return np.column_stack([points, heights]), np.column_stack([centroids, np.arange(len(centroids))])


def draw_rows(
    ax: Axes, fit: Solution, shown: list[int], names: dict[int, object], alpha: float = 1
) -> Labeller:
    """The rows, and then the centroids and the frame. An `alpha` of 0 leaves the rows out."""
    points, centroids = _positions(fit, shown)
    size = float(np.clip(14 / len(points) ** 0.2, 1.2, 5.5))
    many = len(points) > _MOST_VECTOR_MARKERS
    style: dict[str, Any] = {
        "linestyle": "",
        "markersize": size,
        "markeredgewidth": 0 if many else 0.5,
        "rasterized": many,
        "alpha": alpha,
    }
    # Many rows go down in thin layers, so that the last cluster does not bury the others.
    layers = 12 if many and len(centroids) <= _MOST_LAYERED_CLUSTERS else 1
    for layer in range(layers if alpha else 0):
        layer_points, layer_labels = points[layer::layers], fit.labels[layer::layers]
        for cluster in range(len(centroids)):
            ax.plot(*layer_points[layer_labels == cluster].T, **palette.look(cluster), **style)
    labeller = Labeller(ax)
    for cluster, number in enumerate(fit.cluster_names):
        # Among few rows the centroid is hollow, and its number stands beside it, so that neither hides one.
        outline: dict[str, Any] = {
            "markersize": 10,
            "mfc": "white" if many else "none",
            "mec": palette.INK,
            "mew": 1,
            "zorder": 4,
        }
        ax.plot(*centroids[cluster], **palette.look(cluster), **outline)
        colour = palette.colour(cluster)
        tag = {"boxstyle": "round,pad=0.22", "fc": colour, "ec": "white", "lw": 0.6}
        font = {"size": 7.5, "weight": "bold", "color": palette.ink_on(colour)}
        if len(centroids) <= NAMED_BY_DEFAULT:
            labeller.name(centroids[[cluster]], [number], bbox=tag, **font)
    labeller.avoid(centroids, 5)
    if alpha == 1 and len(points) <= 2 * MOST_NAMES:
        labeller.avoid(points, size / 2)
    labeller.name(points[list(names)], names.values(), fontsize=7, color=palette.INK)

    ax.margins(0.07)
    frame(ax, fit, shown, points)
    if len(shown) == 1:
        name_ticks(ax.yaxis, fit.cluster_names, most=30)
        ax.set(ylim=(len(centroids) - 0.4, -0.6), ylabel="Cluster")
    palette.cluster_legend(ax, fit)
    return labeller


def frame(ax: Axes, fit: Solution, shown: list[int], points: Floats) -> None:
    """The names of the axes, and lines through the origin if it lies among the points."""
    for values, draw_line in zip(points.T[: len(shown)], (ax.axvline, ax.axhline), strict=False):
        if values.min() < 0 < values.max():
            draw_line(0, color=palette.FAINT, linewidth=0.8, zorder=0)
    ax.set_xlabel(_axis_name(fit, shown[0]), **LITERAL)
    if len(shown) == 2:
        ax.set_ylabel(_axis_name(fit, shown[1]), **LITERAL)
        # Equal units, since the clusters are made by distance. Shared axes cannot change their limits.
        shared = ax.get_shared_x_axes().get_siblings(ax) + ax.get_shared_y_axes().get_siblings(ax)
        ax.set_aspect("equal", adjustable="box" if len(shared) > 2 else "datalim")
