"""report.html: a run as one page, for a reader who has neither the data nor the program."""

from __future__ import annotations

import base64
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd import pages
from pyclustrd.cli.findings import Findings, members
from pyclustrd.cli.record import Invocation
from pyclustrd.core.names import counted
from pyclustrd.fitting.description import NOTABLE, Description, amount, name_of, worded
from pyclustrd.fitting.solution import Solution
from pyclustrd.tables import Table

# The page's size does not depend on the rows, and these bound it for any number of columns and clusters.
_MOST_MARKS, _MOST_PROFILED, _MOST_CLUSTERS, _MOST_IN_HEADLINE = 8, 60, 40, 3
_FULL_SCALE = 2.0  # the standard deviations at which a bar or a shade is full
_WORTH_A_WORD = (
    0.3  # standard deviations from the other rows; with many rows, far less has a large test value
)


def write(run: Invocation, table: Table, findings: Findings, folder: Path) -> None:
    """The plots that are in `folder` go into the page."""
    pictures = {
        name: base64.b64encode(path.read_bytes()).decode()
        for name in ("rows", "dendrogram", "tuning", "stability")
        if (path := folder / f"{name}.png").exists()
    }
    fit, description = findings.fit, findings.description
    page = pages.render(
        Path(__file__).with_name("report.html"),
        run=run,
        file=Path(run.file).name,
        table=table,
        fit=fit,
        studies=findings.studies,
        tables=findings.tables,
        pictures=pictures,
        counted=counted,
        clusters=_clusters(fit, description, table, bool(pictures)) if fit and description else [],
        dimensions=_dimensions(fit) if fit else {},
        profiles=_profiles(description) if description else None,
    )
    (folder / "report.html").write_text(page, "utf-8")


def _clusters(fit: Solution, description: Description, table: Table, as_on_map: bool) -> list[dict[str, Any]]:
    names, clusters = members(fit) if fit.rows is not None and fit.rows.dtype.kind == "O" else [], []
    for at, number in enumerate(fit.cluster_names[:_MOST_CLUSTERS]):
        own, passive = (description.marks(number, kind, _MOST_MARKS) for kind in (False, True))
        share = fit.sizes[at] / fit.sizes.sum()
        clusters.append(
            {
                "number": number,
                "size": int(fit.sizes[at]),
                "share": share,
                "colour": _colour(at) if as_on_map else None,
                "headline": _headline(own, share) or "Much like the other rows on every variable.",
                "who": _headline(passive, share),
                "unanswered": description.unanswered(number),
                "own": _marks(own, table),
                "passive": _marks(passive, table),
                "members": names[at] if names else "",
            }
        )
    return clusters


def _colour(cluster: int) -> str:
    from pyclustrd.plots.palette import colour  # this loads matplotlib, which --no-plots spares

    return colour(cluster)


def _headline(marks: pd.DataFrame, share: float) -> str:
    """The strongest marks, as a sentence such as "Higher on price; more often brand = Acme."."""
    # A cluster is part of all rows, so it differs from the others by more: 1 / (1 - share) times as much.
    marks = marks[(marks["in_cluster"] - marks["overall"]).abs() >= _WORTH_A_WORD * (1 - share) * marks["sd"]]
    rows = sorted(marks.to_dict("records"), key=lambda row: -abs(row["test_value"]))
    common = {row["variable"] for row in rows if row["category"] and row["test_value"] > 0}
    groups: dict[str, list[str]] = {"higher on": [], "lower on": [], "more often": [], "less often": []}
    for row in rows:
        is_low = row["test_value"] < 0
        if not (is_low and row["variable"] in common):  # "more often Yes" needs no "less often No"
            groups[list(groups)[2 * bool(row["category"]) + is_low]].append(_in_a_list(row))
    text = "; ".join(
        f"{way} {', '.join(names[:_MOST_IN_HEADLINE])}" for way, names in groups.items() if names
    )
    return text and f"{text[0].upper()}{text[1:]}."


def _in_a_list(row: Any) -> str:
    """A name that is a whole question needs quotes to show where it ends."""
    name = name_of(row)
    return f"\u201c{name}\u201d" if "," in name or name.count(" ") > 4 else name


def _gap(row: Any) -> float:
    """How far the cluster lies from all rows, from -1 to 1."""
    gap = (row["in_cluster"] - row["overall"]) / row["sd"] if row["sd"] else 0
    return float(np.clip(gap / _FULL_SCALE, -1, 1))


def _marks(marks: pd.DataFrame, table: Table) -> list[dict[str, Any]]:
    return [
        {"name": name, "cells": cells, "gap": _gap(row), "question": table.descriptions.get(row["variable"])}
        for row, (name, *cells) in zip(marks.to_dict("records"), worded(marks).itertuples(), strict=True)
    ]


def _dimensions(fit: Solution) -> dict[str, str]:
    """What each axis of the map stands for, by its largest loadings."""
    meanings = {}
    margins = fit.margins
    names = [
        _in_a_list({"variable": v, "category": c})
        for v, c in zip(margins.variables, margins.categories, strict=True)
    ]
    for axis, loadings in zip(fit.axis_names[:2], fit.loadings.T, strict=False):
        strength = pd.Series(np.abs(loadings))
        largest = strength[strength >= strength.max() / 2].nlargest(2 * _MOST_IN_HEADLINE).index
        ways = {
            way: ", ".join(names[at] for at in largest if sign * loadings[at] > 0)
            for way, sign in (("rises with", 1), ("falls with", -1))
        }
        meanings[axis] = ", and ".join(f"{way} {listed}" for way, listed in ways.items() if listed)
    return meanings


def _profiles(description: Description) -> dict[str, Any]:
    """Every cluster's mean of the variables that tell the clusters apart most, the passive ones last."""
    shown = description.sizes.index[:_MOST_CLUSTERS]
    table = description.table[description.table["cluster"].isin(shown)]
    squares = table.assign(strength=table["test_value"] ** 2)
    entries = squares.groupby(["passive", "variable", "category"])["strength"].sum().reset_index()
    entries["whole"] = entries.groupby("variable")["strength"].transform("max")
    chosen = entries.sort_values("strength", ascending=False).groupby("passive").head(_MOST_PROFILED)
    chosen = chosen.sort_values(
        ["passive", "whole", "variable", "category"], ascending=[True, False, True, True]
    )
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for row in chosen[["variable", "category"]].merge(table, how="left").to_dict("records"):
        entry = rows.setdefault(
            (row["variable"], row["category"]),
            {
                "name": name_of(row),
                "passive": row["passive"],
                "overall": amount(row, row["overall"]),
                "cells": {},
            },
        )
        shade = _gap(row) * (abs(row["test_value"]) >= NOTABLE)
        entry["cells"][row["cluster"]] = amount(row, row["in_cluster"]), shade
    return {"rows": list(rows.values()), "left_out": len(entries) - len(chosen)}
