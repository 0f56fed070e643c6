"""Summaries that print in a terminal and render in a notebook."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd

from pyclustrd.core.solution import Solution
from pyclustrd.solvers.validity import within_squares

_MOST_ROWS = 60


@dataclass(frozen=True, repr=False)
class Summary:
    """A title, lines of text, and tables by caption."""

    title: str
    lines: list[str]
    tables: dict[str, pd.DataFrame]

    def __repr__(self) -> str:
        tables = [
            f"{caption}:\n{table.to_string(float_format=_decimal, na_rep='', max_rows=_MOST_ROWS)}"
            for caption, table in self.tables.items()
        ]
        return "\n\n".join(["\n".join([self.title, *self.lines]), *tables])

    def _repr_html_(self) -> str:
        head = "<br>".join([f"<strong>{escape(self.title)}</strong>", *map(escape, self.lines)])
        tables = "".join(
            f"<p>{escape(caption)}</p>{table.to_html(float_format=_decimal, na_rep='', max_rows=_MOST_ROWS)}"
            for caption, table in self.tables.items()
        )
        # The classes stop notebooks from typesetting a name such as $x$.
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{head}</p>{tables}</div>'


class Summarised:
    """A result that shows itself as its summary."""

    def summary(self) -> Summary:
        raise NotImplementedError

    def __repr__(self) -> str:
        return repr(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()


def _decimal(value: float) -> str:
    return f"{value:.4f}"


def summarise(fit: Solution, *lines: str) -> Summary:
    """The summary that all fits share, with further `lines` of the caller's."""
    (n_rows, n_axes), n_clusters = fit.scores.shape, len(fit.centroids)
    within = within_squares(fit.scores, fit.labels, fit.centroids)
    total = n_rows * fit.scores.var(axis=0).sum()
    clusters = pd.DataFrame(
        {"size": fit.sizes, "share": [f"{size / n_rows:.1%}" for size in fit.sizes], "within SS": within},
        index=fit.cluster_names,
    ).join(pd.DataFrame(fit.centroids, fit.cluster_names, fit.axis_names))
    loadings = np.where(fit.disjoint & (fit.loadings == 0), np.nan, fit.loadings)
    better = "higher" if fit.disjoint else "lower"
    return Summary(
        f"{fit.method}: {n_rows:,} rows and {len(loadings):,} variables, "
        f"{n_clusters} cluster{'s' * (n_clusters != 1)} in {n_axes} dimension{'s' * (n_axes != 1)}",
        [
            f"{fit.objective_name} = {fit.objective:.7g} ({better} is better)",
            f"between SS / total SS of the scores = {max(1 - within.sum() / total, 0) if total else 0:.2%}",
            *lines,
        ],
        {
            "Clusters and their centroids": clusters,
            "Loadings": pd.DataFrame(loadings, fit.column_names, fit.axis_names),
        },
    )
