"""A column read as categories, whose names do not depend on the form of the file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.tables import numbers
from pyclustrd.tables.columns import Column, spelt

MANY_LEVELS = 20


def as_categories(column: Column, known: Sequence[str] = ()) -> pd.Categorical:
    """The levels are the `known` ones, then the file's in its own order, or else in the natural order."""
    places, distinct = pd.factorize(column.cells.mask(column.coded), sort=column.is_factor)
    cells = list(distinct)
    names = [_level(column, cell) for cell in cells]
    if not column.is_factor:
        names = _in_one_case(names, np.bincount(places[places >= 0]).tolist(), known)
    order = list(range(len(cells)))
    if not column.is_factor:
        order.sort(key=lambda at: _natural(spelt(cells[at]), column.mark))
    levels = pd.Index(list(dict.fromkeys([*known, *filter(None, (names[at] for at in order))])))
    return pd.Categorical.from_codes(np.append(levels.get_indexer(pd.Index(names)), -1)[places], levels)


def has_few_levels(column: Column) -> bool:
    """Whether the cells repeat as categories do, and unlike names, free text and measurements."""
    levels, count = column.cells.nunique(), column.cells.count()
    return levels < count and (levels <= MANY_LEVELS or 2 * levels <= count)


def _level(column: Column, cell: Any) -> str:
    """The name of a cell's category, or "" for a gap."""
    text = spelt(cell)
    if column.is_factor or cell in column.declared.value_labels:
        return column.declared.value_labels.get(cell, text)
    if numbers.is_gap(text) and text.lower() != "none" and not column.codes.keep_words:
        return ""
    # 2, 2.0 and 02 are one category, as are True and TRUE, since a file may spell them either way.
    if re.fullmatch(rf"-?\d{{1,15}}([{column.mark}]\d+)?", text):
        return spelt(float(text.replace(",", ".")))
    return text.upper() if text.lower() in ("true", "false") else text


def _in_one_case(names: list[str], counts: list[int], known: Sequence[str]) -> list[str]:
    """Yes and yes are one answer, under its known or commonest spelling. Aa and AA may be two."""
    spellings: dict[str, list[str]] = defaultdict(list)
    for name in dict.fromkeys(
        [*known, *(names[at] for at in np.argsort(np.negative(counts), kind="stable"))]
    ):
        spellings[name.casefold()].append(name)
    clashes = [group for group in spellings.values() if len(group) > 1]
    is_sloppy = any(len(group[0]) > 2 or group[0].casefold() == "no" for group in clashes)
    return [spellings[name.casefold()][0] for name in names] if is_sloppy else names


def _natural(text: str, mark: str) -> tuple[bool, float, list[str]]:
    """Numbers by value, then words with "Q2" before "Q10"."""
    value = numbers.parse(text, mark) if "." not in text else numbers.parse(text, ".")
    return (
        value is None,
        value or 0,
        [part.zfill(20 * part.isdigit()) for part in re.split(r"(\d+)", text.casefold())],
    )
