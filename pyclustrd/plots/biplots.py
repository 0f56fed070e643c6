"""Maps that show the variables: numeric ones as arrows, and categories as points."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.inputs import check_count
from pyclustrd.fitting.solution import Solution, solution_of
from pyclustrd.plots import palette
from pyclustrd.plots.canvas import axes, category_counts, name_ticks, named_columns, title, with_categories
from pyclustrd.plots.labelling import Labeller
from pyclustrd.plots.maps import MOST_NAMES, Names, dimensions, draw_rows, frame, row_names

MOST_ARROWS = 20
_NAMES_AN_ARROW = 3  # a category takes less room than an arrow
_BACKING = {"facecolor": "white", "alpha": 0.65, "linewidth": 0, "pad": 0.5}

Dims = Sequence[int] | None


def biplot(
    fit: Any,
    ax: Axes | None = None,
    dims: Dims = None,
    names: Names = False,
    labels: Any = None,
    category_labels: Any = None,
    most: int = MOST_ARROWS,
) -> Axes:
    """The map of the rows, with an arrow for each numeric variable's loadings and a point for each category.

    The arrows are read on the top and right axes. `dims` and `names` are those of `rows`. `labels` and
    `category_labels` replace the names of the variables and of the categories. Only the `most` longest arrows
    are drawn, and three times as many categories are named: those farthest from the origin.
    """
    solution = solution_of(fit)
    columns = named_columns(solution, labels, category_labels)
    # Categories lie among the rows, which fade so that they can be read.
    opacity = float(np.clip(8 / len(solution.labels) ** 0.5, 0.15, 0.6)) if columns[1] else 1
    return _map(solution, ax, dims, columns, most, row_names(solution, names), opacity)


def categories(
    fit: Any,
    ax: Axes | None = None,
    dims: Dims = None,
    labels: Any = None,
    category_labels: Any = None,
    most: int = MOST_ARROWS,
) -> Axes:
    """The map of the categories and the centroids: `biplot` without the rows."""
    solution = with_categories(fit)
    return _map(solution, ax, dims, named_columns(solution, labels, category_labels), most, {}, 0)


def circle(
    fit: Any, ax: Axes | None = None, dims: Dims = None, labels: Any = None, most: int = MOST_ARROWS
) -> Axes:
    """The loadings of the numeric variables as arrows in the unit circle. Options are as for `biplot`."""
    solution = solution_of(fit)
    shown, variables = dimensions(solution, dims), named_columns(solution, labels)[0]
    if len(shown) == 1 or not variables:
        raise ValueError("the circle needs numeric variables and two dimensions: use biplot")
    tips = solution.loadings[: len(variables), shown]
    drawn, some = _farthest(tips, _checked(most), "longest")
    ax = axes(ax, 6.2, 6.2)
    ax.add_patch(Circle((0, 0), 1, fill=False, color=palette.GREY, linewidth=0.8))
    frame(ax, solution, shown, np.array([[-1, -1], [1, 1]]))
    _named_arrows(ax, Labeller(ax), tips[drawn], [variables[at] for at in drawn])
    ax.margins(0.04)
    title(ax, f"{solution.method}: variables{some}")
    return ax


def _map(
    fit: Solution,
    ax: Axes | None,
    dims: Dims,
    columns: tuple[list[Any], list[Any]],
    most: int,
    names: dict[int, object],
    opacity: float,
) -> Axes:
    """In one dimension, each variable and category gets a strip below those of the clusters."""
    shown, (variables, levels), most = dimensions(fit, dims), columns, _checked(most)
    ax = axes(ax, *((9.5, 7) if levels else (7.5, 5.8)))
    labeller = draw_rows(ax, fit, shown, names, opacity)
    strips, parts = [f"Cluster {name}" for name in fit.cluster_names], ["rows" if opacity else "centroids"]
    places = _category_places(fit)[:, shown]
    if variables:
        reach = np.linalg.norm(fit.scores[:, shown] if opacity else places, axis=1).max()
        parts.append("variables" + _draw_variables(ax, labeller, fit, shown, variables, most, reach, strips))
    if levels:
        parts.append("categories" + _draw_categories(ax, labeller, places, levels, most, strips))
    if len(shown) == 1:
        name_ticks(ax.yaxis, strips)
        ax.set(ylim=(len(strips) - 0.3, -0.7), ylabel="")
    ax.margins(0.1)
    title(ax, f"{fit.method}: {', '.join(parts[:-1])} and {parts[-1]}")
    return ax


def _category_places(fit: Solution) -> Floats:
    """The method's own coordinates, or else the mean centroid of each category's rows."""
    if "category_coordinates" in fit.details:
        return np.asarray(fit.details["category_coordinates"])
    counts = category_counts(fit)
    return (counts / counts.sum(axis=0)).T @ fit.centroids


def _draw_variables(
    ax: Axes,
    labeller: Labeller,
    fit: Solution,
    shown: list[int],
    variables: list[Any],
    most: int,
    reach: float,
    strips: list[Any],
) -> str:
    """Arrows that nearly `reach` as far as the points. Returns what the title must say of them."""
    loadings = fit.loadings[: len(variables), shown]
    drawn, some = _farthest(loadings, most, "longest")
    longest = np.linalg.norm(loadings, axis=1).max()
    stretch = 0.8 * reach / longest if reach and longest else 1.0
    tips, names = stretch * loadings[drawn], [variables[at] for at in drawn]
    scale: Any = (lambda score: score / stretch, lambda loading: loading * stretch)
    top = ax.secondary_xaxis("top", functions=scale)
    top.set_xlabel("Loading", fontsize="small")
    top.tick_params(labelsize="small")
    if len(shown) == 1:
        tips = _in_strips(tips, names, strips)
        _arrows(ax, tips * [0, 1], tips)
    else:
        ax.secondary_yaxis("right", functions=scale).tick_params(labelsize="small")
        _named_arrows(ax, labeller, tips, names)
        if legend := ax.get_legend():
            legend.set_bbox_to_anchor((1.07, 1))
    return some


def _draw_categories(
    ax: Axes, labeller: Labeller, places: Floats, levels: list[Any], most: int, strips: list[Any]
) -> str:
    named, some = _farthest(places, min(_NAMES_AN_ARROW * most, MOST_NAMES), "named", skip_origin=False)
    names = [levels[at] for at in named]
    if places.shape[1] == 1:
        places = _in_strips(places[named], names, strips)
    else:
        labeller.name(places[named], names, fontsize=8, color=palette.INK, bbox=_BACKING)
        labeller.avoid(places[named], 2.5)
    ax.plot(*places.T, "+", color=palette.INK, markersize=5, markeredgewidth=1, zorder=3, label="_categories")
    return some


def _checked(most: Any) -> int:
    return check_count("most", most, high=MOST_NAMES)


def _farthest(points: Floats, most: int, word: str, skip_origin: bool = True) -> tuple[Ints, str]:
    """The points to show, in their own order, and words for the title if they are not all."""
    lengths = np.linalg.norm(points, axis=1)
    count = int(np.count_nonzero(lengths)) if skip_origin else len(points)
    chosen = np.sort(np.argsort(-lengths, kind="stable")[: min(most, count)])
    return chosen, f" ({most} {word} of {len(points):,})" if count > most else ""


def _in_strips(values: Floats, names: list[Any], strips: list[Any]) -> Floats:
    """Add a strip for each name, and place the values in them."""
    strips += names
    return np.column_stack([values, np.arange(len(strips) - len(names), len(strips))])


def _named_arrows(ax: Axes, labeller: Labeller, tips: Floats, names: list[Any]) -> None:
    labeller.name(tips, names, fontsize="small", color=palette.INK)
    labeller.avoid(np.concatenate([tips * share for share in np.linspace(0.1, 1, 16)]), 1.5)
    _arrows(ax, np.zeros_like(tips), tips)


def _arrows(ax: Axes, tails: Floats, tips: Floats) -> None:
    arrow = {"arrowstyle": "-|>", "color": palette.INK, "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0}
    for tail, tip in zip(tails, tips, strict=True):
        ax.annotate("", tuple(tip), tuple(tail), arrowprops=arrow, zorder=3, in_layout=False)
    ax.update_datalim(np.vstack([tails, tips]))
