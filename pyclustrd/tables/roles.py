"""Which columns of a sheet are clustered, which name the rows, and which are left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyclustrd.core.errors import TableError
from pyclustrd.core.inputs import check_distinct
from pyclustrd.core.names import listing
from pyclustrd.fitting.questions import Question
from pyclustrd.tables.columns import Column
from pyclustrd.tables.labels import MANY_LEVELS, has_few_levels, is_label, may_be_id, names_no_answer
from pyclustrd.tables.sheet import Sheet


@dataclass
class Roles:
    sheet: Sheet
    variables: list[Column]
    categorical: set[Column]  # the variables, and the columns left out, that are read as categories
    labels: list[Column]
    empty: list[Column]
    chosen_key: Column | None

    def __post_init__(self) -> None:
        placed = {*self.variables, *self.labels, *self.empty}
        self.left_out = [column for column in self.sheet.columns if column not in placed]
        self.numeric = [column for column in self.variables if column not in self.categorical]

    @cached_property
    def key(self) -> Column | None:
        """What names the rows: unless chosen, the first label that tells them apart, with words first."""
        distinct = (column for column in self.labels if len(set(column.text) - {""}) == len(column.cells))
        return self.chosen_key or min(distinct, key=lambda c: all(map(str.isdigit, c.text)), default=None)

    @cached_property
    def others(self) -> dict[str, Column]:
        """The columns that are copied, under names of their own. Bare row numbers are not among them."""
        used, taken, others = {*self.variables, self.key}, {"", *(c.name for c in self.variables)}, {}
        for number, column in enumerate(self.sheet.columns, 1):
            if column not in used and (column.name or not np.array_equal(column.values, self.sheet.places)):
                name = f"{column.name} (column {number})".strip() if column.name in taken else column.name
                others[name] = column
                taken.add(column.name)
        return others


def guess_roles(
    sheet: Sheet, lists: Sequence[Sequence[str]], row_names: str | None, takes_all: bool, takes_words: bool
) -> Roles:
    """`lists` are the requests of --columns, --include, --categorical and --exclude."""
    only, included, categorical, excluded = (dict.fromkeys(sheet.select(requests)) for requests in lists)
    key, chosen = sheet.named(row_names) if row_names else None, only | included | categorical
    takes_words |= takes_all
    variables, words = set[Column](), set[Column]()
    labels, empty, ids, measured = (list[Column]() for _ in range(4))
    for column in sheet.columns:
        if column is key or column in excluded:
            labels += [column] if column is key else []
        elif column.is_empty and not column.keeps_words:
            is_box = (takes_words or column in categorical) and "None" in column.text  # an answer among words
            (words.add if is_box and (column in chosen or not only) else empty.append)(column)
        elif column in chosen:
            is_word = takes_words and column not in included and is_label(column)
            (words if is_word else variables).add(column)
        elif only:
            labels += [column] if not column.name or np.isnan(column.values).all() else []
        elif is_label(column):
            is_answer = takes_words and column.name and has_few_levels(column) and not names_no_answer(column)
            (words.add if is_answer else labels.append)(column)
        elif may_be_id(column):
            ids.append(column)
        elif takes_all and column.cells.nunique() > MANY_LEVELS and not has_few_levels(column):
            measured.append(column)
        else:
            variables.add(column)
    ordered = [c for c in (chosen if only else sheet.columns) if c in variables or c in words]
    _check(sheet, ordered, ids, measured)
    return Roles(sheet, ordered, {*categorical, *(ordered if takes_all else words)}, labels, empty, key)


def known_roles(sheet: Sheet, known: Mapping[str, Question], row_names: str | None) -> Roles:
    """The variables are known by name. Every other column is left out, whatever it holds."""
    if absent := [name for name in known if name not in sheet.names]:
        fault = f"the model needs columns that the file lacks: {listing(absent)}"
        advice = "if those are not its names, see --header-row and --separator"
        raise TableError(f"{fault}; it has {listing(sheet.names)} ({advice})", "header_row", "separator")
    variables = list(map(sheet.named, known))
    keys = [c for c in sheet.columns if c.name == (row_names or "") and c.name not in known][:1]
    categorical = {column for column in variables if column.question.levels is not None}
    return Roles(sheet, variables, categorical, keys, [], keys[0] if keys else None)


def _check(sheet: Sheet, variables: list[Column], ids: list[Column], measured: list[Column]) -> None:
    if names := ",".join(column.name for column in ids):
        doubts = listing(f"column {c.name!r} may hold ids ({', '.join(c.text[:3])}, ...)" for c in ids)
        raise ValueError(f"{doubts}: give --row-names or --exclude {names!r} if so, or --include {names!r}")
    if names := ",".join(column.name for column in measured):
        counts = listing(f"column {c.name!r} has {c.cells.nunique():,} different values" for c in measured)
        advice = f"give --exclude {names!r}, or --categorical {names!r}"
        raise ValueError(f"{counts}, and this method takes only categories: {advice}")
    if unnamed := [sheet.columns.index(column) + 1 for column in variables if not column.name]:
        raise ValueError(f"column {unnamed[0]} has no name: name it, or choose with --columns")
    check_distinct([column.name for column in variables])
    if len(variables) < 2:
        raise ValueError(
            f"two or more columns of numbers are needed, but there are {len(variables)} among "
            f"{listing(name[:60] for name in sheet.names)}: "
            "see --separator, --header-row and --include, or for words --categorical and --method clusca"
        )
