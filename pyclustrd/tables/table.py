"""The table that the reader returns, and the notes on how it was read."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.names import listing
from pyclustrd.fitting import gaps
from pyclustrd.fitting.questions import Question
from pyclustrd.tables import codes, numbers
from pyclustrd.tables.categories import as_categories, with_ticks
from pyclustrd.tables.labels import has_few_levels, names_no_answer
from pyclustrd.tables.roles import Roles
from pyclustrd.tables.sheet import Sheet


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Table(gaps.Answers):
    """The variables of a file, its other columns, and lines that say how it was read."""

    sheet: Sheet
    roles: Roles
    index: "pd.Index[Any]"  # of all the rows: their names, or else their places

    @property
    def descriptions(self) -> dict[str, str]:
        return {name: own.description for name, own in self.sheet.declared.items() if own.description}

    @property
    def questions(self) -> dict[str, Question]:
        """What a later file inherits of each variable."""
        pairs = zip(self.roles.variables, self.data.items(), strict=True)
        return {c.name: c.question.fitted_to(cells, self.fills.get(c.name)) for c, (_, cells) in pairs}

    @cached_property
    def labels(self) -> pd.DataFrame:
        labels = {name: c.shown for name, c in self.roles.others.items() if c.name and c in self.roles.labels}
        return pd.DataFrame(labels, self.index)[self.kept]

    @cached_property
    def others(self) -> pd.DataFrame:
        """The columns that are not variables, as they were written and in the file's order."""
        self.sheet.restore(self.roles.others.values())
        return pd.DataFrame({name: column.shown for name, column in self.roles.others.items()}, self.index)

    @cached_property
    def passive(self) -> pd.DataFrame:
        """Those of `others` that can describe a cluster, as numbers or categories: no ids or free text."""
        passive, words = {}, {*self.roles.labels, *self.roles.categorical}
        for name, column in self.roles.others.items():
            if column.is_empty or names_no_answer(column):
                continue
            if column.is_sound.all() and not (column in words or column.is_factor or column.is_labelled):
                passive[name] = with_ticks(column, column.real_values)
            elif has_few_levels(column):
                passive[name] = with_ticks(column, as_categories(column)[0])
        return pd.DataFrame(passive, self.index)


def build_table(sheet: Sheet, roles: Roles, rule: str | None, skip_constant: bool) -> Table:
    key, values, merged = roles.key, {}, list[str]()
    for column in roles.variables:
        cells, same = as_categories(column) if column in roles.categorical else (column.checked(key), [])
        values[column], merged = cells, merged + same
    codes.refuse_doubtful(roles.variables)
    ticked = {column.name: with_ticks(column, cells) for column, cells in values.items()}
    index = pd.Index(key.text, name=key.name or None) if key else pd.Index(sheet.places)
    answers, boxes = pd.DataFrame(ticked, index), [c.name for c in values if c.question.unticked is not None]
    if 0 < len(boxes) < len(values):  # an empty box is an answer only from someone who answered something
        answers.loc[np.all(list(map(pd.isna, values.values())), axis=0), boxes] = np.nan
    if skip_constant and (names := gaps.constant(answers, rule)):
        sheet.notes.append(f"Left out, for having one value or none: {listing(names)}")
        variables = [column for column in values if column.name not in names]
        return build_table(sheet, replace(roles, variables=variables), rule, skip_constant=False)

    def describe(row: int, at: int) -> str:
        sheet.restore([column := roles.variables[at]])
        return column.place(row, key) + (f" holds {column.text[row]!r}" if column.text[row] else " is empty")

    used = gaps.treat(answers, rule, {column.name: column.question.fill for column in values}, describe)
    notes = [*_notes(roles, boxes, merged), *sheet.notes, *used.notes]
    return Table(used.answers, used.kept, notes, used.fills, sheet=sheet, roles=roles, index=index)


def _notes(roles: Roles, boxes: list[str], merged: list[str]) -> Iterator[str]:
    labels = [f"{c.name or '(unnamed)'} (row names)" if c is roles.key else c.name for c in roles.labels]
    by_codes = [c.name for c in roles.numeric if c.is_labelled and c.cells.nunique() > 2]
    coded = {c.name: c.coded.sum() for c in roles.variables + roles.left_out}
    doubtful = [c.name for c in roles.left_out if not c.is_labelled and codes.doubtful(c)]
    flags = {c.name: sum(numbers.is_flagged(cell) for _, cell in c.typed()) for c in roles.numeric}
    lists = {
        f"Variables ({len(roles.variables):,})": [column.name for column in roles.variables],
        "As categories": [column.name for column in roles.variables if column in roles.categorical],
        "Tick boxes, in which an empty cell is an answer": boxes,
        "Spellings read as one category": merged,
        "Clustered by their codes, not as categories (see --categorical)": by_codes,
        "Labels, not clustered": labels,
        "Left out": [column.name for column in roles.left_out],
        "No values, so not variables": [column.name for column in roles.empty],
        "Missing codes, read as gaps": [f"{name} {count:,}" for name, count in coded.items() if count],
        "Left out, with values such as 99 taken as real (see --missing-codes)": doubtful,
        "Flags after numbers, ignored": [f"{name} {count:,}" for name, count in flags.items() if count],
    }
    return (f"{title}: {listing(entries)}" for title, entries in lists.items() if entries)
