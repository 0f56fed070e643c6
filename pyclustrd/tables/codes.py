"""The codes that stand for "no answer": those that are named, and those that the reader asks about."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats
from pyclustrd.fitting.questions import Question
from pyclustrd.tables import numbers
from pyclustrd.tables.columns import Codes, Column, spelt
from pyclustrd.tables.messages import listing

NO_OTHERS, LABELLED = "none", "labelled"
# How a label, or a part after a slash, begins: "(VOL.) Don't know", but not "Baptist, don't know which".
_NO_ANSWER = re.compile(
    r"(^|/)([\W\d]|[(\[].*?[)\]])*((do(es)?(n.?t|.not).(know|apply)|refus(ed|al)|no.(answer|response)|inap"
    r"|not.(asked|applicable|answered|stated|ascertained)|(prefer|rather).not|can.?t.(choose|say)|skipped"
    r"|wei(ß|ss) nicht|keine angabe|ne sait pas|no (sabe|contesta))|(dk|ref|iap|n/?a|missing)\W*($|[/(]))",
    re.IGNORECASE,
)
_SHORT_SCALE = np.arange(-20, 21)
_HIGH_CODES = [
    *(10**digits - below for digits in range(2, 7) for below in range(1, 5)),  # 99, 98, ..., 999, 998, ...
    *(int(digit * length) for digit in "5678" for length in range(2, 5)),  # 55, 555, ..., 8888
]
FAR_CODES = np.array([*_HIGH_CODES, *(-code for code in _HIGH_CODES)])


def assign(column: Column, asked: Sequence[str], are_its_own: bool, known: Question) -> None:
    """The codes that were `asked` for, those that the file declares, and those that an earlier file had."""
    labels, folded = column.declared.value_labels, {word.casefold() for word in asked}
    words = {word if (value := numbers.parse(word, ".")) is None else spelt(value) for word in asked}
    words |= {code for code, label in labels.items() if label.casefold() in folded - {NO_OTHERS}}
    if LABELLED in asked:
        words |= {code for code, label in labels.items() if _NO_ANSWER.search(label)}
    words = words - {NO_OTHERS, LABELLED} | column.declared.missing | set(known.codes)
    request = (f"{column.name}=" if are_its_own else "") + "".join(f"{word}," for word in asked)
    are_all = NO_OTHERS in asked
    column.codes = Codes(frozenset(words), are_all or known.codes_are_all, are_all and are_its_own, request)


def labelled_codes(column: Column) -> dict[str, str]:
    """The values that are taken as real, though their labels say that they are no answer."""
    labels = {code: label for code, label in column.declared.value_labels.items() if _NO_ANSWER.search(label)}
    if column.codes.are_all or not labels:
        return {}
    present = set(map(spelt, column.cells[~column.coded].unique()))
    return {code: label for code, label in labels.items() if code in present}


def likely_codes(column: Column, seen: Sequence[float] = ()) -> list[int]:
    """Values such as 99 in a column that otherwise holds a short scale of whole numbers.

    `seen` are values that the column had in an earlier file, which show its scale when this one cannot.
    """
    values = column.real_values
    if column.codes.are_all or (values[:20] > np.floor(values[:20])).any():
        return []
    if not ((values < 0) | (values >= 55)).any():
        return []
    distinct: Floats = np.union1d(pd.unique(values[~np.isnan(values)]), seen)
    is_code = np.isin(distinct, FAR_CODES)
    scale, low = distinct[~is_code & (distinct >= 0)], distinct[~is_code & (distinct < 0)]
    # -9 is far from any scale that has no negative values, and -1 from one that starts at 1.
    if len(scale) > 2 and len(low) and (low.max() <= -7 or (scale.min() > 0 and -low.min() < scale.max())):
        is_code |= np.isin(distinct, range(-9, 0))
    is_code &= ~np.isin(distinct, seen)
    scale = distinct[~is_code]
    return list(map(int, distinct[is_code])) if len(scale) and np.isin(scale, _SHORT_SCALE).all() else []


def refuse_doubtful(variables: Sequence[Column], known: Mapping[str, Question]) -> None:
    """One question for all the columns."""
    labelled = {column: found for column in variables if (found := labelled_codes(column))}
    far = {}
    for column in variables:
        likely = likely_codes(column, known.get(column.name, Question()).bounds)
        if likely := [code for code in likely if str(code) not in labelled.get(column, ())]:
            far[column] = likely
    faults, words = (
        [],
        list(map(str, sorted({code for codes in far.values() for code in codes}, reverse=True))),
    )
    if far:
        counts = [f"{column.name!r} {np.isin(column.values, codes).sum():,}" for column, codes in far.items()]
        faults.append(
            f"{', '.join(words)} may mean 'no answer', far off a short scale of whole numbers "
            f"(cells by column: {listing(counts, 20)})"
        )
    if labelled:
        pairs = {f"{code} {label!r}": None for found in labelled.values() for code, label in found.items()}
        names = listing((column.name for column in labelled), 20)
        faults.append(f"the file labels some codes as no answer ({listing(pairs, 10)}; in {names})")
        words.append(LABELLED)
    if requests := dict.fromkeys(column.codes.request for column in [*far, *labelled]):
        as_gaps, as_real = (
            " ".join(f"--missing-codes {request}{more}" for request in requests)
            for more in (",".join(words), NO_OTHERS)
        )
        raise ValueError(
            f"{', and '.join(faults)}: give {as_gaps} if so, with --missing drop or --missing impute, "
            f"or {as_real} if the values are real"
        )


def refuse_changed_labels(variables: Sequence[Column], known: Mapping[str, Question]) -> None:
    """Categories are matched by their labels, so among those only a missing code can mislead."""
    changes = []
    for column in variables:
        question = known[column.name]
        then = {code: _gist(label) for code, label in question.value_labels.items()}
        for code, label in column.declared.value_labels.items():
            is_gap = code in column.declared.missing or (
                code in column.codes.words and _NO_ANSWER.search(label)
            )
            is_changed = then[code] != _gist(label) if code in then else _gist(label) in then.values()
            if is_changed and not is_gap and (question.levels is None or code in question.codes):
                was = f"was {question.value_labels[code]!r}" if code in then else "had another code"
                changes.append(f"in {column.name!r}, {code} is {label!r} and {was}")
                break
    if changes:
        raise ValueError(
            f"the value labels are not those of the fit ({listing(changes, 10)}): "
            "recode these columns as they were, or give them their old labels if only the words have changed"
        )


def _gist(label: str) -> str:
    return "".join(filter(str.isalnum, label.casefold())) or label
