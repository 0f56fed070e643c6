"""The table that the reader returns, and the notes on how it was read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from pyclustrd.core.arrays import Ints
from pyclustrd.fitting.questions import Question
from pyclustrd.tables import codes, numbers
from pyclustrd.tables.categories import as_categories, unticked, with_unticked
from pyclustrd.tables.columns import Column
from pyclustrd.tables.labels import has_few_levels, names_no_answer
from pyclustrd.tables.messages import listing
from pyclustrd.tables.roles import Roles
from pyclustrd.tables.sheet import Sheet


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """The variables of a file, its other columns, and lines that say how it was read."""

    answers: pd.DataFrame  # float64 or categorical, with NaN for a gap; by row name, or else by `places`
    notes: list[str]
    kept: npt.NDArray[np.bool_]  # which of the file's rows are in `answers`, `data` and `labels`
    places: Ints  # of the file's rows among its rows of data, from 1; an empty row leaves a hole
    roles: Roles
    _every: list[Column]
    sheet: Sheet
    _index: "pd.Index[Any]"
    _unticked: Mapping[str, float | str | None]
    fills: Mapping[str, float | str] = field(default_factory=dict)  # what takes a gap's place, by variable

    @cached_property
    def data(self) -> pd.DataFrame:
        """The answers, with any `fills` in their gaps."""
        return self.answers.fillna(dict(self.fills)) if self.fills else self.answers

    @property
    def n_filled(self) -> int:
        return int(self.data.count().sum() - self.answers.count().sum()) if self.fills else 0

    @property
    def descriptions(self) -> dict[str, str]:
        """The question behind a column's name, where the file gives it."""
        return {column.name: text for column in self._every if (text := column.declared.description)}

    @property
    def questions(self) -> dict[str, Question]:
        """What a later file inherits of each variable."""
        return {
            column.name: self._question(column, self.data[column.name]) for column in self.roles.variables
        }

    def _question(self, column: Column, cells: "pd.Series[Any]") -> Question:
        is_numeric = column not in self.roles.categorical
        return Question(
            None if is_numeric else cells.cat.categories.tolist(),
            sorted(column.codes.words),
            column.codes.are_all,
            self.fills.get(column.name),
            self._unticked[column.name],
            [float(cells.min()), float(cells.max())] if is_numeric else [],
            dict(column.declared.value_labels),
        )

    @cached_property
    def labels(self) -> pd.DataFrame:
        """As text, without the one that names the rows."""
        labels = {name: c.shown for name, c in self._others.items() if c.name and c in self.roles.labels}
        return pd.DataFrame(labels, self._index)[self.kept]

    @cached_property
    def _others(self) -> dict[str, Column]:
        used, others = {*self.roles.variables, self.roles.key}, {}
        for number, column in enumerate(self._every, 1):
            if column not in used and (column.name or not np.array_equal(column.values, self.places)):
                is_free = column.name and column.name not in others and column.name not in self.answers
                others[column.name if is_free else f"{column.name} (column {number})".strip()] = column
        return others

    @cached_property
    def others(self) -> pd.DataFrame:
        """The columns that are not variables, as they were written and in the file's order."""
        self.sheet.restore(self._others.values())
        return pd.DataFrame({name: column.shown for name, column in self._others.items()}, self._index)

    @cached_property
    def passive(self) -> pd.DataFrame:
        """Those of `others` that can describe a cluster, as numbers or categories: no ids or free text."""
        passive, labels = {}, set(self.roles.labels)
        for name, column in self._others.items():
            is_text = column in labels or column in self.roles.categorical or column.is_factor
            if column.is_empty or names_no_answer(column):
                continue
            if not (is_text or column.is_labelled) and (np.isfinite(column.values) | column.gaps).all():
                cells: Any = column.real_values
            elif has_few_levels(column):
                cells, _ = as_categories(column)
            else:
                continue
            passive[name] = with_unticked(column, cells, unticked(column, cells))
        return pd.DataFrame(passive, self._index)


def build_table(sheet: Sheet, every: list[Column], roles: Roles, known: Mapping[str, Question]) -> Table:
    """With all rows, and with NaN for a gap."""
    places = np.asarray(sheet.cells.index if sheet.places is None else sheet.places[: len(sheet.cells)])
    index = pd.Index(roles.key.text, name=roles.key.name or None) if roles.key else pd.Index(places)
    values, merged, blanks = {}, [], {}
    for column in roles.variables:
        question, name = known.get(column.name), column.name
        if column in roles.categorical:
            cells, spellings = as_categories(column, question.levels or () if question else ())
            merged += [f"{name} {same}" for same in spellings]
        else:
            cells = column.checked(roles.key)  # type: ignore[assignment]
        blanks[name] = question.unticked if question else unticked(column, cells)
        values[name] = cells
    codes.refuse_doubtful(roles.variables, known)
    if boxes := [column for column in roles.variables if blanks[column.name] is not None]:
        # An empty box is an answer only from someone who has answered something.
        has_others = len(boxes) < len(values)
        is_silent = np.all([pd.isna(cells) for cells in values.values()], axis=0) & has_others
        for column in boxes:
            values[column.name] = with_unticked(column, values[column.name], blanks[column.name])
            values[column.name][is_silent] = np.nan
    notes = [*_notes(roles, boxes, merged), *sheet.notes]
    answers, kept = pd.DataFrame(values, index), np.ones(len(index), dtype=bool)
    return Table(answers, notes, kept, places, roles, every, sheet, index, blanks)


def _notes(roles: Roles, boxes: list[Column], merged: list[str]) -> Iterator[str]:
    def names(columns: Sequence[Column]) -> list[str]:
        return [f"{c.name or '(unnamed)'} (row names)" if c is roles.key else c.name for c in columns]

    coded = [column for column in roles.variables + roles.left_out if column.codes.words]
    flags = {c.name: sum(numbers.is_flagged(cell) for _, cell in c.typed()) for c in roles.numeric}
    lists = {
        f"Variables ({len(roles.variables):,})": names(roles.variables),
        "As categories": names([column for column in roles.variables if column in roles.categorical]),
        "Tick boxes, in which an empty cell is an answer": names(boxes),
        "Spellings read as one category": merged,
        "Clustered by their codes, not as categories (see --categorical)": names(
            [column for column in roles.numeric if column.is_labelled and column.cells.nunique() > 2]
        ),
        "Labels, not clustered": names(roles.labels),
        "Left out": names(roles.left_out),
        "No values, so not variables": names(roles.empty),
        "Missing codes, read as gaps": [f"{c.name} {count:,}" for c in coded if (count := c.coded.sum())],
        "Left out, with values such as 99 taken as real (see --missing-codes)": names(
            [
                c
                for c in roles.left_out
                if codes.likely_codes(c) or (codes.labelled_codes(c) and not c.is_labelled)
            ]
        ),
        "Flags after numbers, ignored": [f"{name} {count:,}" for name, count in flags.items() if count],
    }
    return (f"{title}: {listing(entries)}" for title, entries in lists.items() if entries)
