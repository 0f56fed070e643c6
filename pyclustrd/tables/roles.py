"""Which columns of a sheet are clustered, which name the rows, and which are left out."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property

import numpy as np

from pyclustrd.fitting.questions import Question
from pyclustrd.tables import codes
from pyclustrd.tables.columns import Column
from pyclustrd.tables.labels import MANY_LEVELS, has_few_levels, is_label, may_be_id, names_no_answer
from pyclustrd.tables.messages import TableError, listing


@dataclass(frozen=True)
class Roles:
    variables: list[Column]
    categorical: set[Column]  # the variables, and the columns left out, that are read as categories
    labels: list[Column]
    left_out: list[Column]
    empty: list[Column]
    chosen_key: Column | None

    @property
    def numeric(self) -> list[Column]:
        return [column for column in self.variables if column not in self.categorical]

    @cached_property
    def key(self) -> Column | None:
        """What names the rows: unless chosen, the first label that tells them apart, with words first."""
        distinct = (column for column in self.labels if len(set(column.text) - {""}) == len(column.cells))
        return self.chosen_key or min(distinct, key=lambda c: all(map(str.isdigit, c.text)), default=None)

    def without(self, names: Sequence[str]) -> "Roles":
        gone = [column for column in self.variables if column.name in names]
        if len(variables := [column for column in self.variables if column not in gone]) < 2:
            raise ValueError(f"fewer than two variables are left without the constant ones, {listing(names)}")
        return replace(self, variables=variables, left_out=self.left_out + gone)


def guess_roles(
    every: list[Column],
    columns: Sequence[str],
    include: Sequence[str],
    exclude: Sequence[str],
    row_names: str | None,
    categorical: Sequence[str],
    all_categorical: bool,
    words_categorical: bool,
) -> Roles:
    key = _named(every, row_names) if row_names else None
    excluded = set(_select(every, exclude))
    chosen = dict.fromkeys(_select(every, [*columns, *include, *categorical]))  # an ordered set
    variables, labels, left_out, empty, ids, measured = set(), [], [], [], [], []
    for column in every:
        is_first = column is every[0]
        if column is key:
            labels.append(column)
        elif column in excluded:
            left_out.append(column)
        elif column.is_empty and not column.codes.keep_words:
            empty.append(column)
        elif column in chosen:
            variables.add(column)
        elif columns:
            is_text = not column.name or not np.isfinite(column.values).any()
            (labels if is_text else left_out).append(column)
        elif is_label(column, is_first):
            is_answer = (all_categorical or words_categorical) and column.name and has_few_levels(column)
            (variables.add if is_answer and not names_no_answer(column) else labels.append)(column)
        elif may_be_id(column, is_first):
            ids.append(column)
        elif all_categorical and column.cells.nunique() > MANY_LEVELS and not has_few_levels(column):
            measured.append(column)
        else:
            variables.add(column)
    _refuse_doubtful(ids, measured)
    ordered = [column for column in (chosen if columns else every) if column in variables]
    _check_names(ordered, every)
    as_categories = set(_select(every, categorical)) | (variables if all_categorical else set())
    if words_categorical:
        guessed = variables - as_categories - set(_select(every, include))
        as_categories |= {column for column in guessed if is_label(column, column is every[0])}
    return Roles(ordered, as_categories, labels, left_out, empty, key)


def known_roles(every: list[Column], known: Mapping[str, Question], row_names: str | None) -> Roles:
    """The variables are known by name. Every other column is left out, whatever it holds."""
    present = [column.name for column in every]
    if absent := sorted(known.keys() - present):
        raise TableError(
            f"the model needs columns that the file lacks: {listing(absent)}; it has {listing(present)}"
            " (if those are not its names, see --header-row and --separator)",
            "header_row",
            "separator",
        )
    variables = [_named(every, name) for name in known]
    codes.refuse_changed_labels(variables, known)
    others = [column for column in every if column.name not in known]
    key = next((column for column in others if column.name == (row_names or "")), None)
    categorical = {column for column in variables if known[column.name].levels is not None}
    return Roles(variables, categorical, [key] if key else [], [c for c in others if c is not key], [], key)


def assign_codes(every: list[Column], requests: Sequence[str], known: Mapping[str, Question]) -> None:
    """Each request is a list of codes for all columns, or "a,c:f=codes", which overrules that for some."""
    general: list[str] = []
    own: dict[Column, list[str]] = {}
    for request in requests:
        names, _, listed = request.rpartition("=")
        for words in [own.setdefault(c, []) for c in _select(every, [names])] if names else [general]:
            words += filter(None, map(str.strip, listed.split(",")))
    for column in every:
        question = known.get(column.name, Question())
        if not column.declared.value_labels:
            column.declared = replace(column.declared, value_labels=question.value_labels)
        codes.assign(column, own.get(column, general), column in own, question)


def _refuse_doubtful(ids: list[Column], measured: list[Column]) -> None:
    if ids:
        names = ",".join(column.name for column in ids)
        doubts = listing(f"column {c.name!r} may hold ids ({', '.join(c.text[:3])}, ...)" for c in ids)
        raise ValueError(
            f"{doubts}: give --row-names or --exclude {names!r} if so, or else --include {names!r}"
        )
    if measured:
        names = ",".join(column.name for column in measured)
        counts = listing(f"{c.name!r} has {c.cells.nunique():,} different values" for c in measured)
        raise ValueError(
            f"column {counts}, and this method takes only categories: "
            f"give --exclude {names!r}, or --categorical {names!r}"
        )


def _named(every: list[Column], name: str) -> Column:
    matches = [column for column in every if column.name == name.strip()]
    if len(matches) > 1:
        raise ValueError(f"{len(matches)} columns are named {name!r}: rename all but one")
    if not matches:
        names = [column.name for column in every]
        close = get_close_matches(name, names, n=1)
        hint = f"did you mean {close[0]!r}?" if close else f"the columns are {listing(names)}"
        raise ValueError(f"there is no column {name!r}: {hint}")
    return matches[0]


def _select(every: list[Column], requests: Sequence[str]) -> list[Column]:
    """Each request is a name or, failing that, a list of names and ranges such as "a,c:f"."""
    names, selected = {column.name for column in every}, []
    for request in requests:
        for part in [request] if request in names else request.split(","):
            if part.strip() in names:
                selected += [column for column in every if column.name == part.strip()]
            else:
                places = [every.index(_named(every, end)) for end in part.split(":", 1)]
                selected += every[min(places) : max(places) + 1]
    return selected


def _check_names(variables: list[Column], every: list[Column]) -> None:
    if unnamed := [every.index(column) + 1 for column in variables if not column.name]:
        raise ValueError(f"column {unnamed[0]} has no name: name it, or choose with --columns")
    for name, count in Counter(column.name for column in variables).items():
        if count > 1:
            raise ValueError(f"{count} columns are named {name!r}: rename all but one")
    if len(variables) < 2:
        raise ValueError(
            f"two or more columns of numbers are needed, but there are {len(variables)} among "
            f"{listing([column.name[:60] for column in every])}: "
            "see --separator, --header-row and --include, or for words --categorical and --method clusca"
        )
