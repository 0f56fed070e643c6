"""The next wave: reading a file as a saved fit's was read, and scoring it with that fit's model."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.cli import findings, record
from pyclustrd.cli.options import Layout, Reading, flag_of
from pyclustrd.core.names import counted
from pyclustrd.core.summary import Summary
from pyclustrd.fitting.model import Model, load
from pyclustrd.fitting.reach import NEAR_SHARE
from pyclustrd.tables import Table

_MOST_NAMES = 10


@dataclass(frozen=True)
class SavedFit:
    """What --out left in a folder."""

    run: record.Invocation
    recorded: dict[str, Any]
    model: Model

    @classmethod
    def at(cls, folder: Path) -> SavedFit:
        if not folder.is_dir():
            raise ValueError(f"there is no folder {folder}: give the --out of a fit first, and then the file")
        run, recorded = record.load(folder)
        if record.MODEL not in recorded.get("files", ()):
            advice = (
                "give the --out of fit, tune or stability --local"
                if "files" in recorded
                else f"pyclustrd repeat {folder} --out DIR saves one"
            )
            raise ValueError(f"the run in {folder} saved no model: {advice}")
        return cls(run, recorded, load(folder / record.MODEL))

    def reading(self, file: str, given: Reading) -> tuple[Reading, Table]:
        """The fit's codes, rule for gaps and row names, with what is `given`; and the file as they read it.

        A later file may be laid out in another way. So the fit's layout serves only to answer the questions
        that this file raises too.
        """
        reading = replace(
            given,
            missing=given.missing or self.run.reading.missing,
            missing_codes=[*self.recorded["codes"], *(given.missing_codes or ())],
            row_names=given.row_names or self.recorded["row_names"],
        )
        answers = {
            name: getattr(self.run.reading, name)
            for name, default in asdict(Layout()).items()
            if getattr(given, name) == default != getattr(self.run.reading, name) and name != "footer_rows"
        }
        while True:
            try:
                return reading, self.read(file, reading)
            except ValueError as error:
                if not (asked := [name for name in answers if flag_of(name) in str(error)]):
                    raise
                reading = replace(reading, **{name: answers.pop(name) for name in asked})

    def read(self, file: str, reading: Reading) -> Table:
        fills = self.model.gaps.fills if self.model.gaps else [None]
        imputes = reading.rule_for_gaps == "impute"
        if imputes and None in fills:
            raise ValueError(
                "the model has nothing to fill gaps with: fit with --missing impute, or give --missing drop"
            )
        names = self.recorded["variables"]
        table = reading.load(
            file,
            variables={name: self.recorded["levels"].get(name) for name in names},
            ranges=self.recorded["ranges"],
            missing="keep" if imputes else reading.missing,
        )
        for name, levels in self.recorded["levels"].items():
            _refuse_new_levels(table.data[name], levels)
        return table.filled(dict(zip(names, fills, strict=True))) if imputes else table  # type: ignore[arg-type]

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
        more = f" and {len(far) - _MOST_NAMES:,} more" * (len(far) > _MOST_NAMES)
        lines.append(
            f"the far rows, which still get a cluster: {', '.join(map(str, far[:_MOST_NAMES]))}{more}"
        )
    title = f"{model.method}: {counted(n_rows, 'new row')} in the fit's {counted(len(shares), 'cluster')}"
    return Summary(title, lines, {"The clusters' shares": shown})
