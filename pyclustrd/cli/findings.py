"""What a task shows: its summary, the results in its record, and the tables and plots of --out."""

from __future__ import annotations

import textwrap
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from pyclustrd.cli.output import write_csv
from pyclustrd.fitting.declaration import Method
from pyclustrd.fitting.solution import Solution, solution_of
from pyclustrd.tables import Table

if TYPE_CHECKING:
    from pyclustrd.selection import TuneClusResult
    from pyclustrd.stability import GlobalBootResult, LocalBootResult

_MOST_MEMBERS = 200


@dataclass(frozen=True)
class Findings:
    summary: str
    results: dict[str, Any]
    tables: dict[str, pd.DataFrame]  # by file name
    plots: dict[str, Any]  # what to draw, by the function of `plots` that draws it
    fit: Solution | None = None

    def write_tables(self, folder: Path) -> None:
        for name, table in self.tables.items():
            write_csv(table, folder / f"{name}.csv")

    def write_plots(self, folder: Path) -> None:
        from matplotlib import pyplot

        from pyclustrd import plots

        pyplot.switch_backend("agg")
        for name, subject in self.plots.items():
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Glyph")  # one for each letter that the font lacks
                figure = getattr(plots, name)(subject).figure
                figure.savefig(folder / f"{name}.png", dpi=150)
            pyplot.close(figure)


def of_fit(fit: Any, method: Method, table: Table) -> Findings:
    solution = solution_of(fit)
    labels = solution.labels + solution.first_label
    axes, variables = solution.axis_names, solution.column_names.rename("variable")
    rows = pd.DataFrame(solution.scores, table.data.index, axes)
    rows.insert(0, "cluster", pd.Series(labels, dtype="Int64").set_axis(rows.index))
    rows = rows.set_axis(table.kept.nonzero()[0]).reindex(range(len(table.kept))).set_axis(table.others.index)
    # A label of the user's own may be called "cluster" too.
    for position, (name, column) in enumerate(table.others.items()):
        rows.insert(position, f"{name} (input)" if name in rows else name, column.to_numpy())
    key = str(table.data.index.name or "row")
    tables = {
        "clusters": rows.rename_axis(f"{key} (input)" if key in rows else key),
        "loadings": pd.DataFrame(solution.loadings, variables, axes),
        "centroids": pd.DataFrame(solution.centroids, solution.cluster_names, axes),
        "means": table.data.groupby(labels).mean().rename_axis("cluster"),
        **{name: solution.details[name] for name in method.tables},
    }
    results = {
        "clusters": len(solution.centroids),
        "dimensions": len(axes),
        "objective_name": solution.objective_name,
        "objective": float(solution.objective),
        "sizes": solution.sizes.tolist(),
        "labels": labels.tolist(),
    }
    return Findings(
        f"{fit.summary()}{_members(solution)}",
        results,
        tables,
        dict.fromkeys(method.all_plots, solution),
        solution,
    )


def _members(solution: Solution) -> str:
    if len(solution.labels) > _MOST_MEMBERS:
        return ""
    lines = ["\n\nMembers:"]
    for label, name in enumerate(solution.cluster_names):
        members = ", ".join(map(str, solution.row_names[solution.labels == label]))
        lines.append(textwrap.fill(members, 100, initial_indent=f"{name:<4}", subsequent_indent="    "))
    return "\n".join(lines)


def of_tuning(result: TuneClusResult, method: Method, table: Table) -> Findings:
    best = of_fit(result.clusobjbest, method, table)
    scores = [
        {"clusters": clusters, "dimensions": dimensions, "score": score}
        for clusters, row in result.grid.to_dict("index").items()
        for dimensions, score in row.items()
        if pd.notna(score)
    ]
    return Findings(
        str(result.summary()),
        {"grid": scores, **best.results},
        {"tuning": pd.DataFrame(scores).set_index("clusters"), **best.tables},
        {"tuning": result, **best.plots},
        best.fit,
    )


def of_global_stability(result: GlobalBootResult) -> Findings:
    tables = {"adjusted_rand": result.rand, "concordance": result.moc}
    return Findings(str(result.summary()), _by_column(tables), tables, {"stability": result})


def of_local_stability(result: LocalBootResult, method: Method, table: Table) -> Findings:
    fit, tables = of_fit(result.reference, method, table), {"jaccard": result.Jaccard}
    return Findings(
        str(result.summary()),
        _by_column(tables) | fit.results,
        tables | fit.tables,
        {"stability": result, **fit.plots},
        fit.fit,
    )


def _by_column(tables: dict[str, pd.DataFrame]) -> dict[str, Any]:
    return {name: table.rename(columns=str).to_dict("list") for name, table in tables.items()}
