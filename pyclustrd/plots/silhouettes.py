"""The silhouette plot (Rousseeuw 1987)."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import is_color_like

from pyclustrd.core.inputs import check_count
from pyclustrd.core.names import counted
from pyclustrd.plots import palette
from pyclustrd.plots.canvas import LITERAL, axes, shorten, title

_MOST_STEPS = 2_000  # of a cluster's outline, which is more than a screen can show
_MOST_CAPTIONS = 30


def silhouette(
    x: Any, ax: Axes | None = None, main: str | None = None, col: Any = None, nmax_lab: int = 40
) -> Axes:
    """A bar for each row, from the widest of the first cluster down, and a line at the average width.

    `x` is a result of `silhouette` or of `pam`. As in R, `main` is the title, `col` is a colour or one for
    each cluster, and fewer rows than `nmax_lab` are named.
    """
    table = getattr(getattr(x, "silinfo", None), "widths", x)
    if not isinstance(table, pd.DataFrame) or not {"cluster", "sil_width"} <= set(table.columns):
        raise ValueError(
            "this plot needs a result of silhouette, or of pam with 2 or more clusters, "
            f"and was given a {type(x).__name__}."
        )
    widths, named = table["sil_width"], len(table) < check_count("nmax_lab", nmax_lab, low=0)
    if table.index.equals(pd.RangeIndex(len(table))):
        widths = widths.set_axis(table.index + 1)  # as R numbers the rows
    clusters = list(widths.groupby(table["cluster"].to_numpy()))
    colours = palette.COLOURS if col is None else [col] if is_color_like(col) else list(col)
    ax = axes(ax, 6.5, float(np.clip(1.6 + 0.13 * len(table), 3.5, 6.5)) if named else 5)
    top, space, places, names = 0.0, max(0.5, 0.015 * len(table)), [], list[str]()
    middles, captions = [], []
    for number, (cluster, own) in enumerate(clusters):
        own, colour = own.sort_values(ascending=False, kind="stable"), colours[number % len(colours)]
        if named:
            places += (top + 0.5 + np.arange(len(own))).tolist()
            names += map(shorten, own.index)
            ax.barh(places[-len(own) :], own, height=0.85, color=colour)
        else:
            edges = np.linspace(0, len(own), min(len(own), _MOST_STEPS) + 1).round().astype(int)
            ax.stairs(own.iloc[edges[:-1]], top + edges, orientation="horizontal", fill=True, color=colour)
        middles.append(top + len(own) / 2)
        captions.append(f"{cluster}:  {len(own):,} | {own.mean():.2f}")
        top += len(own) + space
    ax.axvline(0, color=palette.INK, linewidth=0.6)
    ax.axvline(widths.mean(), color=palette.INK, linestyle="--", linewidth=0.9)
    ax.set(xlim=(min(0, widths.min() - 0.02), 1), ylim=(top, -space), xlabel="Silhouette width")
    ax.set_yticks(places, names, fontsize=7, **LITERAL)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    if len(clusters) <= _MOST_CAPTIONS:
        _caption(ax, middles, captions, top)
    about = f"{len(table):,} rows in {counted(len(clusters), 'cluster')}, average width {widths.mean():.2f}"
    title(ax, f"{'Silhouette plot' if main is None else main}\n{about}".strip())
    return ax


def _caption(ax: Axes, middles: list[float], captions: list[str], height: float) -> None:
    """Beside each cluster, and pushed apart where small clusters follow each other."""
    steps = np.arange(len(middles)) * height / _MOST_CAPTIONS
    places = np.minimum(np.maximum.accumulate(middles - steps), height - steps[-1]) + steps
    right = ax.secondary_yaxis("right")
    right.set_ticks(places, captions, fontsize="small")
    right.tick_params(length=0)
    right.spines["right"].set_visible(False)
    right.set_ylabel("Cluster:  rows | average width", fontsize="small")
