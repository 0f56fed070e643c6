"""What all plots share: the fit they read, their axes, literal text, and SVG for web pages."""

import io
import math
import re
from collections.abc import Iterable
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from pyclustrd.core.arrays import Floats
from pyclustrd.fitting.solution import HasSolution, Solution, solution_of

# A name such as $x$ is neither mathtext nor TeX.
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}
MOST_TICKS = 100
_LONGEST_NAME = 32


def field_of(result: Any, *names: str, needs: str) -> Any:
    """The first of these attributes that `result` has."""
    for name in names:
        if hasattr(result, name):
            return getattr(result, name)
    raise ValueError(f"this plot needs {needs}, and was given a {type(result).__name__}.")


def detail_of(fit: Any, name: str, needs: str) -> Any:
    """One of the results that only some methods have."""
    solved = isinstance(fit, Solution | HasSolution) or hasattr(fit, "steps")
    if not solved or name not in (details := solution_of(fit).details):
        raise ValueError(f"this plot needs {needs}, and was given a {type(fit).__name__}.")
    return details[name]


def named_columns(
    fit: Solution, labels: Any = None, category_labels: Any = None
) -> tuple[list[Any], list[Any]]:
    """The names of the numeric variables and of the categories: the caller's, or else the fit's own."""
    names = list(fit.column_names)
    first = len(names) - len(getattr(fit.encoder, "level_names", ()))
    return _or(labels, names[:first], "numeric variables"), _or(category_labels, names[first:], "categories")


def with_categories(fit: Any) -> Solution:
    if not named_columns(solution := solution_of(fit))[1]:
        raise ValueError("this plot needs a fit of categorical or mixed data, and this one has no categories")
    return solution


def category_counts(fit: Solution) -> Floats:
    """Clusters x categories: the numbers of rows."""
    return fit.sizes[:, None] * fit.encoder.decode(fit.profiles)[:, len(named_columns(fit)[0]) :]


def _or(given: Any, own: list[Any], what: str) -> list[Any]:
    names = own if given is None else [given] if isinstance(given, str) else list(given)
    if len(names) != len(own):
        raise ValueError(f"the fit has {len(own):,} {what}, but {len(names):,} labels were given for them")
    return names


def axes(ax: Axes | None, width: float, height: float) -> Axes:
    """The caller's axes, or those of a new figure of this size in inches."""
    if ax is None:
        from matplotlib import pyplot  # only here, so that drawing on a bare Figure starts no GUI

        ax = pyplot.subplots(figsize=(width, height), layout="constrained")[1]
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelsize="small")
    return ax


def title(ax: Axes, text: str) -> None:
    ax.set_title(text, fontsize="medium", **LITERAL)


def shorten(name: object) -> str:
    """One line of bounded length. Both ends stay, since long names often differ only at the end."""
    text, half = " ".join(str(name).split()), _LONGEST_NAME // 2
    return text if len(text) <= _LONGEST_NAME else f"{text[:half]}…{text[1 - half :]}"


def name_ticks(axis: Axis, names: Iterable[object], most: int = MOST_TICKS, **style: Any) -> None:
    """Write the names at 0, 1, 2, ..., or evenly spaced ones of them if there are more than `most`."""
    names = list(names)
    step = math.ceil(len(names) / most)
    axis.set_ticks(range(0, len(names), step), [shorten(name) for name in names[::step]], **LITERAL, **style)


def svg(figure: Figure) -> str:
    """The figure as an <svg> element for an HTML page. Text stays text, and equal figures give equal SVG."""
    buffer = io.StringIO()
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "pyclustrd", "svg.image_inline": True}):
        metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(buffer, format="svg", dpi=150, metadata=metadata)
    document = buffer.getvalue()
    # Groups are numbered afresh in each figure, so their ids would clash on a page of several.
    return re.sub(r'<g id="[^"]*"', "<g", document[document.index("<svg") :])
