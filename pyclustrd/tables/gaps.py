"""What becomes of the gaps in a table's variables, and of variables that tell no rows apart."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.names import counted
from pyclustrd.fitting.questions import Question
from pyclustrd.tables.columns import spelt
from pyclustrd.tables.messages import listing
from pyclustrd.tables.table import Table

_MOST_LISTED = 20


def treated(table: Table, rule: str | None, known: Mapping[str, Question]) -> Table:
    gaps: Any = table.answers.isna().to_numpy()
    if rule == "impute":
        return _filled(table, gaps.all(axis=1), known)
    if rule == "keep" or not gaps.any():
        return table
    by_column = pd.Series(gaps.sum(axis=0), table.answers.columns).sort_values(ascending=False, kind="stable")
    by_column, has_gap = by_column[by_column > 0], gaps.any(axis=1)
    if rule is None:
        raise ValueError(_question(table, gaps, by_column))
    counts = listing(f"{name} {count:,}" for name, count in by_column.items())
    if has_gap.all():
        raise ValueError(
            f"every row has a gap (by column: {counts}): "
            "give --missing impute, or --exclude the columns that have most"
        )
    note = (
        f"Dropped {has_gap.sum():,} of {counted(len(gaps), 'row')} for their gaps (gaps by column: {counts})"
    )
    table = _without(table, has_gap, note)
    for name, cells in table.answers.select_dtypes("category").items():
        table.answers[name] = cells.cat.remove_unused_categories()
    return table


def constant(answers: pd.DataFrame, rule: str | None = None) -> list[str]:
    """The variables that have one value or none, also among the rows that `rule` would drop to."""
    names = answers.columns[answers.nunique() < 2].tolist()
    if rule == "drop" and len(complete := answers.drop(columns=names).dropna()):
        names += constant(complete)
    return names


def _without(table: Table, dropped: np.ndarray, note: str) -> Table:
    return replace(table, answers=table.answers[~dropped].copy(), kept=~dropped, notes=[*table.notes, note])


def _question(table: Table, gaps: np.ndarray, by_column: "pd.Series[int]") -> str:
    """One error for all the gaps, since the user's choice is one for all of them."""
    rows = Counter(filter(None, gaps.sum(axis=1).tolist()))
    columns = [f"{name!r} {count:,}" for name, count in by_column.items()]
    tally = [f"{counted(rows[count], 'row')} with {count}" for count in sorted(rows)]
    row, at = divmod(int(gaps.argmax()), gaps.shape[1])
    table.sheet.restore([column := table.roles.variables[at]])
    first = f"holds {column.text[row]!r}" if column.text[row] else "is empty"
    complete = len(gaps) - rows.total()
    drop = f"--missing drop to use the {counted(complete, 'complete row')}, or " if complete else ""
    return (
        f"the variables have {counted(int(gaps.sum()), 'gap')}, "
        f"in {rows.total():,} of {counted(len(gaps), 'row')}.\n"
        f"By column: {listing(columns, _MOST_LISTED)}.\n"
        f"By row: {listing(tally, _MOST_LISTED)}. "
        f"The first: {column.place(row, table.roles.key)} {first}.\n"
        f"Give {drop}--missing impute to fill the gaps. "
        "--missing-codes names values that stand for no answer, and --exclude leaves out a column."
    )


def _filled(table: Table, is_silent: np.ndarray, known: Mapping[str, Question]) -> Table:
    """With an earlier file's fills, or else each column's median or (first) commonest category."""
    if is_silent.all():
        raise ValueError("no row has an answer in any of the variables")
    fills = {name: question.fill for name, question in known.items() if question.fill is not None}
    for name, cells in table.answers.items():
        if name not in fills and cells.count():
            fills[str(name)] = (
                str(cells.mode().iloc[0]) if cells.dtype == "category" else float(cells.median())
            )
    names = listing(table.answers.index[is_silent], 10)
    note = f"No answer at all, and so no cluster: {counted(int(is_silent.sum()), 'row')} ({names})"
    table = replace(_without(table, is_silent, note) if is_silent.any() else table, fills=fills)
    gaps = table.answers[list(fills)].isna()
    counts = [
        f"{count:,} in {name} with {spelt(fills[str(name)])}" for name, count in gaps.sum().items() if count
    ]
    note = (
        f"Filled {counted(table.n_filled, 'cell')} in {counted(int(gaps.any(axis=1).sum()), 'row')} "
        f"with the median or the commonest category: {listing(counts)}"
    )
    return replace(table, notes=[*table.notes, note]) if counts else table
