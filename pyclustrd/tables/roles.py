"""Which columns of a sheet are clustered, which name the rows, and which are left out."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from pyclustrd.tables.categories import MANY_LEVELS, has_few_levels
from pyclustrd.tables.columns import ID_NAME, Codes, Column, listing
from pyclustrd.tables.gaps import NO_OTHER_CODES


@dataclass(frozen=True)
class Roles:
    variables: list[Column]
    categorical: set[Column]  # the variables, and the columns left out, that are read as categories
    labels: list[Column]
    left_out: list[Column]
    empty: list[Column]
    key: Column | None  # the label that names the rows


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
    takes_words = all_categorical or words_categorical
    variables, labels, left_out, empty = set(), [], [], []
    for column in every:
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
        elif column.is_label(is_first=column is every[0]) and not (takes_words and _is_answer(column)):
            labels.append(column)
        elif all_categorical and column.cells.nunique() > MANY_LEVELS and not has_few_levels(column):
            raise ValueError(
                f"column {column.name!r} has {column.cells.nunique():,} different values, and this method "
                f"takes only categories: give --exclude {column.name!r}, or --categorical {column.name!r}"
            )
        else:
            variables.add(column)
    ordered = [column for column in (chosen if columns else every) if column in variables]
    _check_names(ordered, labels, every)
    as_categories = set(_select(every, categorical)) | (variables if all_categorical else set())
    if words_categorical:
        guessed = variables - as_categories - set(_select(every, include))
        as_categories |= {column for column in guessed if column.is_label(is_first=column is every[0])}
    return Roles(ordered, as_categories, labels, left_out, empty, key or _best_row_names(labels))


def known_roles(
    every: list[Column], levels: Mapping[str, Sequence[str] | None], row_names: str | None
) -> Roles:
    """The variables are known by name. Every other column is left out, whatever it holds."""
    if absent := [name for name in levels if all(column.name != name for column in every)]:
        present = [column.name for column in every]
        raise ValueError(
            f"the model needs columns that the file lacks: {listing(absent)}; it has {listing(present)}"
            " (if those are not its names, see --header-row and --separator)"
        )
    variables = [_named(every, name) for name in levels]
    others = [column for column in every if column.name not in levels]
    key = next((column for column in others if column.name == (row_names or "")), None)
    categorical = {column for column in variables if levels[column.name] is not None}
    return Roles(variables, categorical, [key] if key else [], [c for c in others if c is not key], [], key)


def assign_codes(every: list[Column], requests: Sequence[str], may_be_absent: bool) -> list[str]:
    """Each request is a list of codes for all columns, or "a,c:f=codes", which overrules that for some.

    Returns the same requests without ranges, for a file whose columns stand in another order.
    """
    general: set[str] = set()
    own: dict[Column, set[str]] = {}
    for request in requests:
        names, _, codes = request.rpartition("=")
        words = {word.strip() for word in codes.split(",")} - {""}
        for column in _select(every, [names], may_be_absent) if names else ():
            own.setdefault(column, set()).update(words)
        general |= set() if names else words
    for column in every:
        words = own.get(column, general)
        are_all = NO_OTHER_CODES in words
        column.codes = Codes(frozenset(words - {NO_OTHER_CODES}), are_all, are_all and column in own)
    by_name = [f"{column.name}={','.join(sorted(words))}" for column, words in own.items() if column.name]
    return [",".join(sorted(general))] * bool(general) + by_name


def _is_answer(label: Column) -> bool:
    return bool(label.name) and not ID_NAME.fullmatch(label.name) and has_few_levels(label)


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


def _select(every: list[Column], requests: Sequence[str], may_be_absent: bool = False) -> list[Column]:
    """Each request is a name or, failing that, a list of names and ranges such as "a,c:f"."""
    names, selected = {column.name for column in every}, []
    for request in requests:
        for part in [request] if request in names else request.split(","):
            if part not in names and ":" in part:
                first, last = sorted(every.index(_named(every, end)) for end in part.split(":", 1))
                selected += every[first : last + 1]
            elif part.strip() in names or not may_be_absent:
                selected.append(_named(every, part))
    return selected


def _check_names(variables: list[Column], labels: list[Column], every: list[Column]) -> None:
    for column in variables:
        if not column.name:
            raise ValueError(
                f"column {every.index(column) + 1} has no name: name it, or choose with --columns"
            )
    for name, count in Counter(column.name for column in variables + labels).items():
        if name and count > 1:
            raise ValueError(f"{count} columns are named {name!r}: rename all but one")
    if len(variables) < 2:
        raise ValueError(
            f"two or more columns of numbers are needed, but there are {len(variables)} among "
            f"{listing([column.name[:60] for column in every])}: "
            "see --separator, --header-row and --include, or for words --categorical and --method clusca"
        )


def _best_row_names(labels: list[Column]) -> Column | None:
    """The first label that tells all rows apart, with names before numbers."""
    distinct = [column for column in labels if len(set(column.text) - {""}) == len(column.cells)]
    return min(distinct, key=lambda column: all(map(str.isdigit, column.text)), default=None)
