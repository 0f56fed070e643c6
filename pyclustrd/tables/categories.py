"""A column read as categories, whose names do not depend on the form of the file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.tables import numbers
from pyclustrd.tables.columns import Column, spelt

UNTICKED = "(not ticked)"


def as_categories(column: Column, known: Sequence[str] = ()) -> tuple[pd.Categorical, list[str]]:
    """The levels are the `known` ones, then the file's in its own order, or else in the natural order.

    Also returns the spellings that have become one level.
    """
    places, distinct = pd.factorize(column.cells.mask(column.coded), sort=column.is_factor)
    texts = names = list(map(spelt, distinct))
    order = list(range(len(texts)))
    if not column.is_factor:
        names = _in_one_case(_levels(column, texts, known), np.bincount(places[places >= 0]).tolist(), known)
        order.sort(key=lambda at: _natural(texts[at], column.mark))
    levels = pd.Index(list(dict.fromkeys([*known, *filter(None, (names[at] for at in order))])))
    spellings = defaultdict(
        set, {name: {name} for name in known if name.casefold() in map(str.casefold, texts)}
    )
    for text, name in zip(texts, names, strict=True):
        spellings[name].add(text)
    merged = [
        " = ".join(map(repr, sorted(same))) for name, same in spellings.items() if name and len(same) > 1
    ]
    return pd.Categorical.from_codes(
        np.append(levels.get_indexer(pd.Index(names)), -1)[places], levels
    ), merged


def unticked(column: Column, answers: Any) -> float | str | None:
    """What an empty cell means in a tick box, which holds one mark or nothing. None for any other column."""
    gaps = pd.isna(answers)
    if not (gaps & ~column.coded).any() or len(marks := pd.unique(answers[~gaps])) != 1:
        return None
    choices = column.cells.cat.categories if column.is_factor else column.declared.value_labels
    if len(set(choices) - column.codes.words) > 2 or numbers.parse(spelt(marks[0])) not in (
        None,
        *range(1, 55),
    ):
        return None
    return UNTICKED if isinstance(answers, pd.Categorical) else 0.0


def with_unticked(column: Column, answers: Any, meaning: float | str | None) -> Any:
    if meaning is None:
        return answers
    if isinstance(answers, pd.Categorical) and meaning not in answers.categories:
        answers = answers.add_categories([meaning])
    return pd.Series(answers).mask(pd.isna(answers) & ~column.coded, meaning).array


def _levels(column: Column, texts: list[str], known: Sequence[str]) -> list[str]:
    """The name of each text's category, or "" for a gap."""
    plain, spellings = {}, defaultdict(set)
    for text in texts:  # 2, 2.0 and 02 are one category, since a file may spell it either way
        if re.fullmatch(r"-?\d{1,15}([.,]\d+)?", text) and set(text) & {".", ","} <= {column.mark}:
            plain[text] = spelt(float(text.replace(",", ".")))
            spellings[plain[text]].add(text.partition(column.mark or ".")[2])

    def name(text: str) -> str:
        usual = plain.get(text, text.upper() if text.lower() in ("true", "false") else text)
        pointed = text.replace(",", ".")
        if "." in usual and len(spellings[usual]) > 1:  # 3.1 and 3.10 are two
            return pointed
        choices = [column.declared.value_labels.get(usual, usual), usual]
        if found := [choice for choice in (choices[0], pointed, usual) if choice in known]:
            return pointed if "." in usual and pointed in known else found[0]
        is_gap = numbers.is_gap(text) and text.lower() != "none" and not column.codes.keep_words
        return "" if is_gap else choices[0]

    return list(map(name, texts))


def _in_one_case(names: list[str], counts: list[int], known: Sequence[str]) -> list[str]:
    """Yes and yes are one answer, under its known or commonest spelling. Aa and AA may be two."""
    spellings: dict[str, list[str]] = defaultdict(list)
    for name in dict.fromkeys(
        [*known, *(names[at] for at in np.argsort(np.negative(counts), kind="stable"))]
    ):
        spellings[name.casefold()].append(name)
    clashes = [group for group in spellings.values() if len(group) > 1]
    is_sloppy = any(len(group[0]) > 2 or group[0].casefold() == "no" for group in clashes)
    is_sloppy |= spellings.keys() - {"", UNTICKED} == {"x"}
    return [spellings[name.casefold()][0] for name in names] if is_sloppy else names


def _natural(text: str, mark: str | None) -> tuple[bool, float, list[str]]:
    """Numbers by value, then words with "Q2" before "Q10"."""
    value = numbers.parse(text, "." if "." in text else mark)
    parts = re.split(r"(\d+)", text.casefold())
    return value is None, value or 0, [part.zfill(20) if part.isdigit() else part for part in parts]
