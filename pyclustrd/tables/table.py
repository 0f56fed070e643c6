"""The table that the reader returns, and the notes on how it was read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from pyclustrd.core.names import counted
from pyclustrd.tables import gaps
from pyclustrd.tables.categories import as_categories, has_few_levels
from pyclustrd.tables.columns import ID_NAME, Column, listing, spelt
from pyclustrd.tables.roles import Roles


@dataclass(frozen=True, eq=False)
class Table:
    """The variables of a file, its other columns, and lines that say how it was read."""

    data: pd.DataFrame  # float64 or categorical, indexed by the row names or else from 1
    labels: pd.DataFrame  # text; without the column that became the index
    notes: list[str]
    descriptions: dict[str, str]  # the question behind a column's name, where the file gives it
    _others: dict[str, Column] = field(repr=False)
    _index: "pd.Index[Any]" = field(repr=False)
    kept: npt.NDArray[np.bool_] = field(repr=False)  # which of the file's rows are in `data` and `labels`
    codes: dict[str, list[float | str]]  # the missing codes of each variable
    _categorical: set[Column] = field(repr=False)
    missing_codes: Sequence[str] = ()  # as they were asked for, but without ranges of columns
    fills: Mapping[str, float | str] = field(default_factory=dict)  # what takes a gap's place, by variable
    n_filled: int = 0

    def complete_rows(self) -> "Table":
        """Without the rows that have a gap, and without the categories that only those had."""
        gaps = self.data.isna()
        kept = ~gaps.any(axis=1).to_numpy()
        if kept.all():
            return self
        by_column = [
            f"{name} {count:,}" for name, count in gaps.sum().nlargest(gaps.shape[1]).items() if count
        ]
        if not kept.any():
            raise ValueError(
                f"every row has a gap (by column: {listing(by_column)}): "
                "give --missing impute, or --exclude the columns that have most"
            )
        data = self.data[kept]
        used = {name: data[name].cat.remove_unused_categories() for name in data.select_dtypes("category")}
        note = (
            f"Dropped {np.count_nonzero(~kept):,} of {counted(len(kept), 'row')} for their gaps "
            f"(gaps by column: {listing(by_column)})"
        )
        data = pd.DataFrame({name: used.get(name, cells).array for name, cells in data.items()}, data.index)
        return replace(self, data=data, labels=self.labels[kept], kept=kept, notes=[*self.notes, note])

    def filled(self, fills: Mapping[str, float | str]) -> "Table":
        """With these values in the gaps."""
        gaps = self.data.isna()
        counts = {str(name): int(count) for name, count in gaps.sum().items() if count}
        n_rows = int(gaps.any(axis=1).sum())
        by_column = [f"{count:,} in {name} with {spelt(fills[name])}" for name, count in counts.items()]
        note = (
            f"Filled {counted(sum(counts.values()), 'cell')} in {counted(n_rows, 'row')} "
            f"with the median or the commonest category: {listing(by_column)}"
        )
        return replace(
            self,
            data=self.data.fillna({name: fills[name] for name in counts}),
            fills=fills,
            n_filled=sum(counts.values()),
            notes=self.notes + [note] * bool(counts),
        )

    @cached_property
    def others(self) -> pd.DataFrame:
        """The labels and the columns that were left out, as text and in the file's order."""
        return pd.DataFrame({name: column.shown for name, column in self._others.items()}, self._index)

    @cached_property
    def passive(self) -> pd.DataFrame:
        """Those of `others` that can describe a cluster, as numbers or categories: no ids or free text."""
        passive: dict[str, Any] = {}
        for name, column in self._others.items():
            if column.is_empty or ID_NAME.fullmatch(name):
                continue
            is_text = name in self.labels or column.is_factor or column.is_labelled
            is_text |= column in self._categorical
            if not is_text and (np.isfinite(column.values) | column.gaps).all():
                passive[name] = column.real_values
            elif has_few_levels(column):
                passive[name] = as_categories(column)
        return pd.DataFrame(passive, self._index)


def build_table(
    every: list[Column],
    roles: Roles,
    levels: Mapping[str, Sequence[str] | None],
    ranges: Mapping[str, Sequence[float]],
    mark_is_given: bool,
    keep_gaps: bool,
    notes: list[str],
) -> Table:
    key = roles.key
    index = pd.Index(key.text, name=key.name or None) if key else pd.RangeIndex(1, len(every[0].cells) + 1)
    values = {
        column.name: as_categories(column, levels.get(column.name) or ())
        if column in roles.categorical
        else column.checked(key, mark_is_given)
        for column in roles.variables
    }
    data = pd.DataFrame(values, index)
    gaps.refuse_likely_codes(roles.variables, ranges)
    if not keep_gaps:
        gaps.refuse_gaps(data, roles.variables, key)

    labels = {column.name: column.shown for column in roles.labels if column is not key and column.name}
    beside = {*roles.labels, *roles.left_out} - {key}
    others: dict[str, Column] = {}
    for number, column in enumerate(every, 1):
        if column in beside and (column.name or number > 1):
            is_free = column.name and column.name not in others and column.name not in values
            others[column.name if is_free else f"{column.name} (column {number})".strip()] = column
    descriptions = {column.name: text for column in every if (text := column.declared.description)}
    notes, kept = [*_notes(roles), *notes], np.ones(len(index), dtype=bool)
    codes = {column.name: column.codes.values for column in roles.variables}
    labelled = pd.DataFrame(labels, index)
    return Table(data, labelled, notes, descriptions, others, index, kept, codes, roles.categorical)


def _notes(roles: Roles) -> Iterator[str]:
    def names(columns: Sequence[Column]) -> list[str]:
        return [(column.name or "(unnamed)") + " (row names)" * (column is roles.key) for column in columns]

    numeric = [column for column in roles.variables if column not in roles.categorical]
    coded = [column for column in roles.variables + roles.left_out if column.codes.words]
    doubtful = [column for column in roles.left_out if column.cells.dtype.kind in "iuf"]
    lists = {
        f"Variables ({len(roles.variables):,})": names(roles.variables),
        "As categories": names([column for column in roles.variables if column in roles.categorical]),
        "Clustered by their codes, not as categories (see --categorical)": names(
            [column for column in numeric if column.is_labelled and column.cells.nunique() > 2]
        ),
        "Labels, not clustered": names(roles.labels),
        "Left out": names(roles.left_out),
        "No values, so not variables": names(roles.empty),
        "Missing codes, read as gaps": [f"{c.name} {count:,}" for c in coded if (count := c.coded.sum())],
        "Left out, with values such as 99 taken as real (see --missing-codes)": names(
            list(filter(gaps.likely_codes, doubtful))
        ),
        "Flags after numbers, ignored": [f"{c.name} {count:,}" for c in numeric if (count := c.flags)],
    }
    return (f"{title}: {listing(entries)}" for title, entries in lists.items() if entries)
