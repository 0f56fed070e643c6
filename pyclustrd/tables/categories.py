"""A column read as categories, whose names do not depend on the form of the file."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.tables import numbers
from pyclustrd.tables.columns import Column, spelt

UNTICKED = "(not ticked)"


def as_categories(column: Column) -> tuple[Any, list[str]]:
    """The known levels, then the file's in its own or the natural order; and the merged spellings."""
    places, distinct = pd.factorize(column.cells.mask(column.coded), sort=column.is_factor)
    texts = names = order = list(map(spelt, distinct))
    known = column.question.levels or []
    if not column.is_factor:
        names = _in_one_case(_levels(column, texts, known), np.bincount(places[places >= 0]), known)
        order = [names[at] for at in sorted(range(len(texts)), key=lambda at: _natural(texts[at]))]
    levels = pd.Index(list(dict.fromkeys([*known, *filter(None, order)])))
    spellings: dict[str, set[str]] = defaultdict(set)
    for text, name in zip(texts, names, strict=True):
        spellings[name] |= {text, name} if name in known and name.casefold() == text.casefold() else {text}
    merged = [sorted(map(repr, same)) for name, same in spellings.items() if name and len(same) > 1]
    codes = np.append(levels.get_indexer(pd.Index(names)), -1)[places]
    return pd.Categorical.from_codes(codes, levels), [f"{column.name} {' = '.join(same)}" for same in merged]


def with_ticks(column: Column, answers: Any) -> Any:
    """A tick box holds one mark or nothing, and nothing is an answer. A later file does as the first did."""
    gaps, is_words = pd.isna(answers), isinstance(answers, pd.Categorical)
    may_be_box = gaps.any() and not column.is_known and not column.coded.any()
    if may_be_box and len(marks := pd.unique(answers[~gaps])) == 1:
        choices = column.cells.cat.categories if column.is_factor else column.question.value_labels
        is_mark = numbers.parse(spelt(marks[0])) in (None, *range(1, 55))
        if is_mark and len(set(choices) - {"0", *column.question.codes}) <= 1:
            column.question = replace(column.question, unticked=UNTICKED if is_words else 0.0)
    if (unticked := column.question.unticked) is None:
        return answers
    if is_words and unticked not in answers.categories:
        answers = answers.add_categories([unticked])
    return pd.Series(answers).mask(gaps & ~column.coded, unticked).values


def _levels(column: Column, texts: list[str], known: list[str]) -> list[str]:
    """The name of each text's category, or "" for a gap. 2, 2.0 and 02 are one, but 3.1 and 3.10 are two."""
    usual = {text: text.upper() for text in texts if text.lower() in ("true", "false")}
    fractions = defaultdict(set)
    for text in texts:
        if re.fullmatch(r"-?\d{1,15}([.,]\d+)?", text) and set(text) & {".", ","} <= {column.mark}:
            usual[text] = spelt(float(text.replace(",", ".")))
            fractions[usual[text]].add(re.sub(r"^-?\d+.?", "", text))

    def name(text: str) -> str:
        plain, pointed = usual.get(text, text), text.replace(",", ".")
        if not plain.lstrip("-").isdigit() and (pointed in known or len(fractions[plain]) > 1):
            return pointed
        label = plain if plain in known and labels.get(plain) not in known else labels.get(plain, plain)
        is_gap = label == text and numbers.is_gap(text) and text.lower() != "none"
        return "" if is_gap and not column.keeps_words else label

    labels = column.question.value_labels
    return list(map(name, texts))


def _in_one_case(names: list[str], counts: Any, known: list[str]) -> list[str]:
    """Yes and yes are one answer, under its known or commonest spelling. Aa and AA may be two."""
    spellings: dict[str, list[str]] = defaultdict(list)
    for name in dict.fromkeys([*known, *(names[at] for at in np.argsort(-counts, kind="stable"))]):
        spellings[name.casefold()].append(name)
    clashes = [name for name, same in spellings.items() if len(same) > 1]
    is_sloppy = any(len(name) > 2 or name in ("no", "x") for name in clashes)
    return [spellings[name.casefold()][0] for name in names] if is_sloppy else names


def _natural(text: str) -> tuple[bool, float, list[str]]:
    """Numbers by value, then words with "Q2" before "Q10"."""
    value, parts = numbers.parse(text), re.split(r"(\d+)", text.casefold())
    return value is None, value or 0, [part.zfill(20) if part.isdigit() else part for part in parts]
