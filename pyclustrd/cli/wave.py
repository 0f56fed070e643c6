"""The next wave: reading a file by a saved model's questions, and scoring it with that model."""

from __future__ import annotations

import json
import shlex
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.cli import findings
from pyclustrd.cli.options import Reading, flag_of
from pyclustrd.cli.output import MODEL, RECORD
from pyclustrd.core.inputs import column_keys
from pyclustrd.core.names import counted, listing
from pyclustrd.core.summary import Summary
from pyclustrd.fitting.loading import load
from pyclustrd.fitting.model import Model
from pyclustrd.fitting.questions import Questionnaire
from pyclustrd.fitting.reach import NEAR_SHARE
from pyclustrd.tables import Table, TableError

_MOST_NAMES = 10


@dataclass(frozen=True)
class SavedFit:
    """The model that --out left in a folder."""

    model: Model
    questionnaire: Questionnaire

    @classmethod
    def at(cls, folder: Path) -> SavedFit:
        if not folder.is_dir():
            raise ValueError(f"there is no folder {folder}: give the --out of a fit first, and then the file")
        if not (folder / MODEL).exists():
            raise ValueError(
                f"the run in {folder} saved no model: give the --out of fit, tune or stability --local. "
                f"For a fit of version 0.1.0, pyclustrd repeat {folder} --out DIR saves one"
            )
        model = load(folder / MODEL)
        if model.questionnaire is None:
            raise ValueError(f"{folder / MODEL} was saved from Python: score it there, with pyclustrd.load")
        if model.questionnaire.is_partial:
            return cls(model, _completed(model, model.questionnaire, folder / RECORD))
        return cls(model, model.questionnaire)

    def read(self, file: str, given: Reading) -> Table:
        """The file inherits the fit's questions, its rule for gaps and its row names, but no layout."""
        fitted = self.questionnaire
        reading = replace(
            given, missing=given.missing or fitted.missing, row_names=given.row_names or fitted.row_names
        )
        if reading.rule_for_gaps == "impute" and fitted.missing != "impute":
            raise ValueError(
                "the model has nothing to fill gaps with: fit with --missing impute, or give --missing drop"
            )
        questions = dict(zip(column_keys(self.model.encoder.variable_names), fitted.questions, strict=True))
        try:
            table = reading.load(file, variables=questions)
        except TableError as error:
            asked = [(name, value) for name, value in fitted.layout.items() if name in error.options]
            if not (words := [word for name, value in asked for word in (flag_of(name), str(value))]):
                raise
            raise ValueError(f"{error}. For its own file, the fit was given {shlex.join(words)}") from None
        for name, question in questions.items():
            if question.levels is not None:
                _refuse_new_levels(table.data[name], question.levels)
        return table

    def score(self, table: Table) -> findings.Findings:
        model = self.model
        assert model.reach is not None
        data = model.encoder.read(table.data)
        labels, far = np.asarray(model.predict(data)), model.reach.is_far(model.encoder, data)
        scores = dict(zip(model.axis_names, np.asarray(model.transform(data)).T, strict=True))
        sizes, far_sizes = (
            np.bincount(some - model.first_label, minlength=len(model.sizes))
            for some in (labels, labels[far])
        )
        shares = pd.DataFrame(
            {
                "fitted size": model.sizes,
                "fitted share": model.sizes / model.sizes.sum(),
                "new size": sizes,
                "new share": sizes / len(labels),
                "far": far_sizes,
            },
            model.cluster_names,
        )
        summary = _summary(model, shares, table.data.index[far])
        results = {
            "clusters": len(sizes),
            "sizes": sizes.tolist(),
            "shares": shares["new share"].tolist(),
            "fitted_shares": shares["fitted share"].tolist(),
            "far_rows": int(far.sum()),
            "labels": labels.tolist(),
        }
        tables = {
            "clusters": findings.by_row(table, {"cluster": labels, **scores, "far": far.astype(int)}),
            "shares": shares,
            "means": findings.cluster_means(table, labels),
        }
        return findings.Findings(str(summary), results, tables, studies={"shares": summary})


def _completed(model: Model, partial: Questionnaire, path: Path) -> Questionnaire:
    """A model of format 1 left to its record what only decides whether to ask, and what names the rows.

    The variables, levels, codes and fills are still the model's, so no record can change a row's cluster.
    """
    try:
        record = json.loads(path.read_bytes())
        reading, names = record["reading"], column_keys(model.encoder.variable_names)
        if (record["variables"], record["sizes"]) != (names, model.sizes.tolist()):
            raise ValueError("it is of another fit")
        codes: dict[str, str] = dict(request.rpartition("=")[::2] for request in record["codes"])
        questions = [
            replace(
                question,
                codes_are_all="none" in codes.get(name, codes.get("", "")).split(","),
                bounds=[] if question.levels else list(map(float, record["ranges"][name])),
            )
            for name, question in zip(names, partial.questions, strict=True)
        ]
        missing = partial.missing or ("drop" if str(reading["missing"]).lower() == "drop" else None)
        layout = Reading(**reading).layout()
        return Questionnaire(questions, missing, str(record["row_names"] or ""), layout)
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise ValueError(f"{path} is not the record of the model beside it ({error})") from None


def _refuse_new_levels(cells: pd.Series[Any], known: list[str]) -> None:
    if new := [level for level in cells.cat.categories if level not in known]:
        codes = f"{cells.name}={','.join(new[:_MOST_NAMES])}"
        raise ValueError(
            f"column {cells.name!r} has {', '.join(map(repr, new[:_MOST_NAMES]))} in "
            f"{counted(int(cells.isin(new).sum()), 'row')}, which the fit never saw: correct the file, or "
            f"give --missing-codes {codes!r} to read that as a gap"
        )


def _summary(model: Model, shares: pd.DataFrame, far: pd.Index) -> Summary:
    n_rows = int(shares["new size"].sum())
    shown = shares.assign(
        **{name: shares[name].map("{:.1%}".format) for name in ("fitted share", "new share")}
    )
    change = 100 * (shares["new share"] - shares["fitted share"])
    shown.insert(4, "change (points)", change.map("{:+z.1f}".format))
    lines = [
        f"far from every centre: {counted(len(far), 'row')} ({len(far) / n_rows:.1%}), "
        f"by a limit that {NEAR_SHARE:.0%} of the fitted rows are within"
    ]
    if len(far):
        lines.append(f"the far rows, which still get a cluster: {listing(far, _MOST_NAMES)}")
    title = f"{model.method}: {counted(n_rows, 'new row')} in the fit's {counted(len(shares), 'cluster')}"
    return Summary(title, lines, {"The clusters' shares": shown})
