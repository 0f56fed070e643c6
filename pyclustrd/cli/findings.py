"""What a task shows: its summary, the results in its record, and the tables and plots of --out."""

from __future__ import annotations

import textwrap
import warnings
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyclustrd.cli.options import Reading
from pyclustrd.cli.output import write_csv
from pyclustrd.core.summary import Summary
from pyclustrd.fitting.declaration import Method
from pyclustrd.fitting.description import MAX_CATEGORIES, Description, describe
from pyclustrd.fitting.model import Model
from pyclustrd.fitting.questions import Questionnaire
from pyclustrd.fitting.reach import Reach
from pyclustrd.fitting.solution import Solution, solution_of
from pyclustrd.tables import Table

if TYPE_CHECKING:
    from pyclustrd.selection import TuneClusResult
    from pyclustrd.stability import GlobalBootResult, LocalBootResult

_MOST_MEMBERS, _MOST_MARKS = 200, 5


@dataclass(frozen=True)
class Findings:
    summary: str
    results: dict[str, Any]
    tables: dict[str, pd.DataFrame]  # by file name
    plots: dict[str, Any] = field(default_factory=dict)  # what to draw, by the function of `plots` for it
    fit: Solution | None = None
    description: Description | None = None
    studies: dict[str, Summary] = field(default_factory=dict)  # "tuning", "stability" or "shares"

    def write_tables(self, folder: Path) -> None:
        for name, table in self.tables.items():
            write_csv(table, folder / f"{name}.csv")

    def write_plots(self, folder: Path) -> None:
        if not self.plots:
            return
        from matplotlib import pyplot

        from pyclustrd import plots

        pyplot.switch_backend("agg")
        for name, subject in self.plots.items():
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Glyph")  # one for each letter that the font lacks
                figure = getattr(plots, name)(subject).figure
                figure.savefig(folder / f"{name}.png", dpi=150)
            pyplot.close(figure)


def model_of(fit: Solution, table: Table, reading: Reading) -> Model:
    """The fit with all that its next wave needs: the file's questions, and how far out its rows lie."""
    questions, row_names = list(table.questions.values()), table.roles.key.name if table.roles.key else None
    questionnaire = Questionnaire(questions, reading.rule_for_gaps, row_names, reading.layout())
    reach = Reach.of(fit.profiles[fit.sizes > 0], fit.encoder, fit.encoder.read(table.data))
    return replace(fit, questionnaire=questionnaire, reach=reach)


def of_fit(fit: Any, method: Method, table: Table, summary: Summary | None = None) -> Findings:
    """`summary` takes the place of the fit's own."""
    solution = solution_of(fit)
    labels = solution.labels + solution.first_label
    axes, variables = solution.axis_names, solution.column_names.rename("variable")
    sizes = pd.Series(solution.sizes, solution.cluster_names)
    description = describe(solution.margins, solution.labels, sizes, _passive(table), table.answers)
    tables = {
        "clusters": by_row(table, {"cluster": labels, **dict(zip(axes, solution.scores.T, strict=True))}),
        "loadings": pd.DataFrame(solution.loadings, variables, axes),
        "centroids": pd.DataFrame(solution.centroids, solution.cluster_names, axes),
        "means": cluster_means(table, labels),
        "description": description.table.set_index("cluster"),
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
    summary = fit.summary() if summary is None else replace(summary, lines=summary.lines + solution.verdicts)
    text = f"{summary}\n\n{description.summary(_MOST_MARKS)}{_members(solution)}"
    return Findings(text, results, tables, dict.fromkeys(method.all_plots, solution), solution, description)


def _passive(table: Table) -> pd.DataFrame:
    """Of the fitted rows. A column such as the town may have too many values to be described."""
    passive = table.passive[table.kept]
    many = [
        name
        for name, cells in passive.select_dtypes("category").items()
        if len(cells.cat.categories) >= MAX_CATEGORIES
    ]
    return passive.drop(columns=many)


def by_row(table: Table, results: dict[str, Any]) -> pd.DataFrame:
    """Each row of the file with its other columns and these results, which a dropped row lacks."""
    rows = pd.DataFrame(results, table.kept.nonzero()[0])
    if not table.kept.all():
        rows = rows.astype(dict.fromkeys(rows.select_dtypes(exclude=float), "Int64"))
        rows = rows.reindex(range(len(table.kept)))
    others = table.others.rename(columns=_apart(table.others.columns, rows.columns))
    rows = pd.concat([others.reset_index(drop=True), rows], axis=1)
    key = str(others.index.name or "row")
    return rows.set_axis(others.index.rename(_apart([key], rows.columns).get(key, key)))


def cluster_means(table: Table, labels: Any) -> pd.DataFrame:
    """Of the answers that were given, in the file's units. A category has its share."""
    means = [table.answers.select_dtypes("number").groupby(labels).mean()]
    for name, cells in table.answers.select_dtypes("category").items():
        counts = cells.groupby([labels, cells.array], observed=False).size().unstack()
        means.append(counts.div(counts.sum(axis=1), axis=0).rename(columns=str).add_prefix(f"{name} = "))
    joined = pd.concat(means, axis=1).rename_axis(index="cluster", columns=None)
    return joined.rename(columns=_apart(joined.columns, ["cluster"]))


def _apart(theirs: Collection[str], ours: Collection[str]) -> dict[str, str]:
    """New names for the user's columns that are called as one of ours is, such as "cluster"."""
    renamed = {}
    for name in set(theirs) & set(ours):
        renamed[name] = name
        while renamed[name] in theirs or renamed[name] in ours:
            renamed[name] += " (input)"
    return renamed


def members(solution: Solution) -> list[str]:
    """The names of each cluster's rows, if there are few enough to read."""
    if len(solution.labels) > _MOST_MEMBERS:
        return []
    names = np.array(solution.row_names.map(str))
    return [", ".join(names[solution.labels == label]) for label in range(len(solution.sizes))]


def _members(solution: Solution) -> str:
    lines = [
        textwrap.fill(names, 100, initial_indent=f"{cluster:<4}", subsequent_indent="    ")
        for cluster, names in zip(solution.cluster_names, members(solution), strict=False)
    ]
    return "\n".join(["\n\nMembers:", *lines]) if lines else ""


def of_tuning(result: TuneClusResult, method: Method, table: Table) -> Findings:
    scores = [
        {"clusters": clusters, "dimensions": dimensions, "score": score}
        for clusters, row in result.grid.to_dict("index").items()
        for dimensions, score in row.items()
        if pd.notna(score)
    ]
    best = of_fit(result.clusobjbest, method, table, summary := result.summary())
    return replace(
        best,
        results={"grid": scores, **best.results},
        tables={"tuning": pd.DataFrame(scores).set_index("clusters"), **best.tables},
        plots={"tuning": result, **best.plots},
        studies={"tuning": summary},
    )


def of_global_stability(result: GlobalBootResult) -> Findings:
    tables, summary = {"adjusted_rand": result.rand, "concordance": result.moc}, result.summary()
    return Findings(
        str(summary), _by_column(tables), tables, {"stability": result}, studies={"stability": summary}
    )


def of_local_stability(result: LocalBootResult, method: Method, table: Table) -> Findings:
    fit = of_fit(result.reference, method, table, summary := result.summary())
    tables = {"jaccard": result.Jaccard}
    return replace(
        fit,
        results=_by_column(tables) | fit.results,
        tables=tables | fit.tables,
        plots={"stability": result, **fit.plots},
        studies={"stability": summary},
    )


def _by_column(tables: dict[str, pd.DataFrame]) -> dict[str, Any]:
    return {name: table.rename(columns=str).to_dict("list") for name, table in tables.items()}
