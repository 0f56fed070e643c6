"""A table of numbers as shaded cells."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pyclustrd.plots.canvas import name_ticks
from pyclustrd.plots.palette import ink_on

MOST_ROWS, MOST_COLUMNS = 36, 16  # beyond these the cells are too small for their numbers


def size_for(table: pd.DataFrame) -> tuple[float, float]:
    """Inches for a figure that holds the table."""
    n_rows, n_columns = table.shape
    return max(5.0, 2.8 + 0.5 * min(n_columns, MOST_COLUMNS)), max(2.8, 1.2 + 0.24 * min(n_rows, MOST_ROWS))


def draw(ax: Axes, table: pd.DataFrame, meaning: str, form: str = ".2f", **shading: Any) -> None:
    """Missing cells stay blank. Without `shading`, blue is below zero and red above."""
    values = table.to_numpy(dtype=float)
    limit = np.nanmax(np.abs(values)) or 1.0
    shading = shading or {"cmap": "RdBu_r", "vmin": -limit, "vmax": limit}
    n_rows, n_columns = values.shape
    roomy = n_rows <= MOST_ROWS and n_columns <= MOST_COLUMNS
    edges = np.arange(n_columns + 1) - 0.5, np.arange(n_rows + 1) - 0.5
    cells = ax.pcolormesh(*edges, values, edgecolors="white", lw=0.5 * roomy, rasterized=not roomy, **shading)
    if roomy:
        for row, column in np.argwhere(~np.isnan(values)):
            value = values[row, column]
            text = format(value, f"z{form}").replace("-", "\N{MINUS SIGN}")
            ink = ink_on(cells.to_rgba(value))
            ax.text(column, row, text, ha="center", va="center", fontsize=8, color=ink, in_layout=False)
    name_ticks(ax.xaxis, table.columns, MOST_COLUMNS)
    name_ticks(ax.yaxis, table.index, MOST_ROWS)
    ax.set_ylim(n_rows - 0.5, -0.5)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    bar = ax.figure.colorbar(cells, ax=ax, aspect=30)
    bar.set_label(meaning, fontsize="small")
    bar.ax.tick_params(labelsize="small")
    bar.ax.spines[:].set_visible(False)
