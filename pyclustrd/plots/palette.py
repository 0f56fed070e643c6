"""How clusters look. Colour is never the only cue: each cluster also has a shape and a number."""

import math
from typing import Any

from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.fitting.solution import Solution

# Six colours of Okabe and Ito's palette, then some of Paul Tol's: both are made for colour-blind readers.
COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"),
    *("#332288", "#882255", "#DDCC77", "#225522", "#BBBBBB", "#000000"),
)
MARKERS = "os^DvPX<hp>*"
INK, GREY, FAINT = "#1C2127", "#7A828A", "#DFE3E7"
_LEGEND_ROWS, _MOST_IN_LEGEND = 18, 36


def colour(cluster: int) -> str:
    return COLOURS[cluster % len(COLOURS)]


def look(cluster: int) -> dict[str, Any]:
    """Colour and marker. The markers shift each time the colours start again, so 144 clusters differ."""
    return {"color": colour(cluster), "marker": MARKERS[(cluster + cluster // len(COLOURS)) % len(MARKERS)]}


def spread(ranks: Ints) -> Floats:
    """Jitter from -0.5 to 0.5 with nothing random: steps of the golden ratio keep neighbours apart."""
    return (0.5 + ranks * (math.sqrt(5) - 1) / 2) % 1 - 0.5


def ink_on(background: Any) -> str:
    red, green, blue = to_rgb(background)
    return "white" if 0.299 * red + 0.587 * green + 0.114 * blue < 0.53 else "black"


def cluster_legend(ax: Axes, fit: Solution) -> None:
    """A key beside the axes, unless it would be larger than the plot."""
    names = fit.cluster_names
    if len(names) > _MOST_IN_LEGEND:
        return
    ax.legend(
        [Line2D([], [], linestyle="", markersize=6, **look(cluster)) for cluster in range(len(names))],
        [f"{name} ({size:,})" for name, size in zip(names, fit.sizes, strict=True)],
        title="Cluster (rows)",
        loc="upper left",
        bbox_to_anchor=(1, 1),
        ncols=math.ceil(len(names) / _LEGEND_ROWS),
        frameon=False,
        fontsize="small",
        title_fontsize="small",
        handletextpad=0.2,
        columnspacing=0.6,
    )
