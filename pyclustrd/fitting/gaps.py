"""The rules for gaps, on any table of answers: which rows are used, and what fills their gaps."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from pyclustrd.core.factors import level_name
from pyclustrd.core.names import counted, listing

_MOST_LISTED = 20


@dataclass(frozen=True, eq=False, repr=False)
class Answers:
    """What a rule for gaps has made of a table's variables."""

    answers: pd.DataFrame  # of the rows that are used: float64 or categorical, with NaN for a gap
    kept: npt.NDArray[np.bool_]  # which of the table's rows those are
    notes: list[str] = field(default_factory=list)
    fills: Mapping[str, float | str] = field(default_factory=dict)  # what takes a gap's place, by variable

    @cached_property
    def data(self) -> pd.DataFrame:
        """The answers, with any `fills` in their gaps."""
        return self.answers.fillna(dict(self.fills)) if self.fills else self.answers

    @property
    def n_filled(self) -> int:
        return int(self.answers[list(self.fills)].isna().to_numpy().sum())


def treat(
    table: pd.DataFrame, rule: str | None, fills: Mapping[str, Any], describe: Callable[[int, int], str]
) -> Answers:
    """`fills` are an earlier fit's, or None. Without a rule a gap is an error, and `describe` places it."""
    gaps: Any = table.isna().to_numpy()
    if rule == "impute":
        return _imputed(table, ~gaps.all(axis=1), fills)
    if rule == "keep" or not gaps.any():
        return Answers(table, np.ones(len(table), dtype=bool))
    by_column = pd.Series(gaps.sum(axis=0), table.columns).sort_values(ascending=False, kind="stable")
    if rule is None:
        first = describe(*divmod(int(gaps.argmax()), gaps.shape[1]))
        raise ValueError(_question(gaps.sum(axis=1), by_column[by_column > 0], first))
    return _complete(table, ~gaps.any(axis=1), by_column[by_column > 0])


def constant(table: pd.DataFrame, rule: str | None = None) -> list[str]:
    """The variables that have one value or none, also among the rows that `rule` would leave."""
    names = table.columns[table.nunique() < 2].tolist()
    if rule == "drop" and len(complete := table.drop(columns=names).dropna()):
        names += constant(complete)
    return names


def _question(by_row: Any, by_column: pd.Series[int], first: str) -> str:
    """One error for all the gaps, since the user's choice is one for all of them."""
    rows = Counter(filter(None, by_row.tolist()))
    columns = [f"{name!r} {count:,}" for name, count in by_column.items()]
    tally = [f"{counted(rows[count], 'row')} with {count}" for count in sorted(rows)]
    complete = len(by_row) - rows.total()
    drop = f"--missing drop to use the {counted(complete, 'complete row')}, or " if complete else ""
    return (
        f"the variables have {counted(int(by_row.sum()), 'gap')}, "
        f"in {rows.total():,} of {counted(len(by_row), 'row')}.\n"
        f"By column: {listing(columns, _MOST_LISTED)}.\n"
        f"By row: {listing(tally, _MOST_LISTED)}. The first: {first}.\n"
        f"Give {drop}--missing impute to fill the gaps. "
        "--missing-codes names values that stand for no answer, and --exclude leaves out a column."
    )


def _complete(table: pd.DataFrame, kept: Any, by_column: pd.Series[int]) -> Answers:
    """Without the rows that have a gap, and without the categories that only those had."""
    counts = listing(f"{name} {count:,}" for name, count in by_column.items())
    if not kept.any():
        raise ValueError(
            f"every row has a gap (by column: {counts}): "
            "give --missing impute, or --exclude the columns that have most"
        )
    answers = table[kept].copy()
    for name, cells in answers.select_dtypes("category").items():
        answers[name] = cells.cat.remove_unused_categories().array
    dropped = f"Dropped {(~kept).sum():,} of {counted(len(kept), 'row')}"
    return Answers(answers, kept, [f"{dropped} for their gaps (gaps by column: {counts})"])


def _imputed(table: pd.DataFrame, kept: Any, earlier: Mapping[str, Any]) -> Answers:
    """`kept` are the rows that have an answer: the others would be nothing but fills."""
    if not kept.any():
        raise ValueError("no row has an answer in any of the variables")
    fills = {name: fill for name, fill in earlier.items() if fill is not None}
    fills |= {
        str(name): _typical(cells) for name, cells in table.items() if name not in fills and cells.count()
    }
    notes, gaps = [], table.loc[kept, list(fills)].isna()
    if len(silent := table.index[~kept]):
        notes.append(
            f"No answer at all, and so no cluster: {counted(len(silent), 'row')} ({listing(silent, 10)})"
        )
    if counts := {str(name): int(count) for name, count in gaps.sum().items() if count}:
        by_column = [f"{count:,} in {name} with {level_name(fills[name])}" for name, count in counts.items()]
        notes.append(
            f"Filled {counted(sum(counts.values()), 'cell')} in {counted(sum(gaps.any(axis=1)), 'row')} "
            f"with the median or the commonest category: {listing(by_column)}"
        )
    return Answers(table[kept], kept, notes, fills)


def _typical(cells: pd.Series[Any]) -> float | str:
    """The median or the commonest category. Of categories that are equally common, the first."""
    return str(cells.mode().iloc[0]) if cells.dtype == "category" else float(cells.median())
