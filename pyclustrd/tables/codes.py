"""The codes that stand for "no answer": those that are named, and those that the reader asks about."""

import re
import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from pyclustrd.core.names import listing
from pyclustrd.fitting.questions import Question
from pyclustrd.tables import numbers
from pyclustrd.tables.columns import Column, spelt
from pyclustrd.tables.sheet import Sheet

NO_OTHERS, LABELLED = "none", "labelled"
# How a label, or a part after a slash, begins: "(VOL.) Don't know", but not "Baptist, don't know which".
_NO_ANSWER = re.compile(
    r"(?i)(^|/)( *[(\[].*?[)\]])?[\W\d]*((do(es)?(n.?t|.not).(know|apply)|refus(ed|al)|no.(answer|response)"
    r"|inap\b|inapplic|not.(asked|applicable|answered|stated)|(prefer|rather).not|can.?t.(choose|say)|skipped"
    r"|wei(ß|ss) nicht|keine angabe|ne sait pas|no (sabe|contesta))|(dk|ref|iap|n/?a|missing)\W*($|[/(]))"
)
_HIGH_CODES = [
    *(10**digits - below for digits in range(2, 7) for below in range(1, 5)),  # 99, 98, ..., 999, 998, ...
    *(int(digit * length) for digit in "5678" for length in range(2, 5)),  # 55, 555, ..., 8888
]
FAR_CODES = np.array([*_HIGH_CODES, *(-code for code in _HIGH_CODES)])


def assign(sheet: Sheet, requests: Sequence[str | float], known: Mapping[str, Question]) -> None:
    """Each request is a list of codes for all columns, or "a,c:f=codes", which overrules that for some.

    They add to the codes that the file declares, and to those of an earlier file, whose labels carry over.
    """
    asked: dict[Column | None, list[str]] = defaultdict(list)
    for names, _, listed in (str(request).rpartition("=") for request in requests):
        for owner in sheet.select([names]) if names else [None]:
            asked[owner] += filter(None, map(str.strip, listed.split(",")))
    changes = []
    for column in sheet.columns:
        old, column.is_known = known.get(column.name, Question()), column.name in known
        column.asked, column.has_own_codes = asked.get(column, asked[None]), column in asked
        words = {word if (n := numbers.parse(word, ".")) is None else spelt(n) for word in column.asked}
        labels, folded = column.declared.value_labels, {word.casefold() for word in words - {NO_OTHERS}}
        no_answers = {code for code, label in labels.items() if _NO_ANSWER.search(label)}
        codes = {*words, *old.codes, *column.declared.missing, *(no_answers if LABELLED in words else ())}
        codes |= {code for code, label in labels.items() if label.casefold() in folded}
        if change := old.changed_label(labels, gaps=column.declared.missing | (codes & no_answers)):
            changes.append(f"in {column.name!r}, {change}")
        codes, labels = codes - {NO_OTHERS, LABELLED}, labels or old.value_labels
        are_all = old.codes_are_all or NO_OTHERS in words
        column.question = replace(old, codes=sorted(codes), codes_are_all=are_all, value_labels=labels)
    if changes:
        advice = "recode these columns as they were, or give them their old labels if only the words differ"
        raise ValueError(f"the value labels are not those of the fit ({listing(changes, 10)}): {advice}")


def doubtful(column: Column) -> dict[str, str]:
    """The values that are taken as real but may be no answer, each with the label that says so, or ""."""
    if column.question.codes_are_all:
        return {}
    labels = {code: label for code, label in column.question.value_labels.items() if _NO_ANSWER.search(label)}
    present = set(map(spelt, column.cells[~column.coded].unique())) if labels else set()
    return dict.fromkeys(_far_off(column), "") | {code: labels[code] for code in labels if code in present}


def _far_off(column: Column) -> list[str]:
    """Values such as 99 beside a short scale of whole numbers, which an earlier file's bounds may show."""
    values, seen = column.real_values, column.question.bounds
    distinct = np.union1d(pd.unique(values[~np.isnan(values)]), seen)
    is_code = np.isin(distinct, FAR_CODES)
    scale, low = distinct[~is_code & (distinct >= 0)], distinct[~is_code & (distinct < 0)]
    # -9 is far from any scale that has no negative values, and -1 from one that starts at 1.
    if len(scale) > 1 and len(low) and (low.max() <= -7 or (scale.min() > 0 and -low.min() < scale.max())):
        is_code |= np.isin(distinct, range(-9, 0))
    is_code &= ~np.isin(distinct, seen)
    is_short = not is_code.all() and np.isin(distinct[~is_code], range(-20, 21)).all()
    return list(map(spelt, distinct[is_code][::-1])) if is_short else []


def refuse_doubtful(variables: list[Column]) -> None:
    """One question for all the columns. Its advice names them if a code is also a real value elsewhere."""
    if not (doubts := {column: own for column in variables if (own := doubtful(column))}):
        return
    found = dict.fromkeys(pair for own in doubts.values() for pair in own.items())
    far = {float(code) for code, label in found if not label}
    is_real = any(
        np.isin(c.real_values, [code for code in far if spelt(code) not in doubts.get(c, ())]).any()
        for c in variables
    )
    groups = defaultdict(list)  # of the columns that get one option
    for column, own in doubts.items():
        is_own = is_real or column.has_own_codes
        words = (LABELLED if label else code for code, label in (own.items() if is_own else found))
        groups[is_own, tuple(column.asked), tuple(dict.fromkeys(words))].append(column.name)
    as_gaps, as_real = [], []
    for (is_own, asked, more), names in groups.items():
        start = f"{','.join(names)}=" if is_own else ""
        as_gaps += ["--missing-codes", start + ",".join([*asked, *more])]
        as_real += ["--missing-codes", start + ",".join([*asked, NO_OTHERS])]
    counts = [f"{c.name!r} {sum(map(own.__contains__, c.text)):,}" for c, own in doubts.items()]
    raise ValueError(
        f"{listing((f'{code} {label!r}' if label else code for code, label in found), 10)} may mean "
        f"'no answer', by its label or by lying off a short scale (cells by column: {listing(counts, 20)}): "
        f"give {shlex.join(as_gaps)} if so, with --missing drop or --missing impute, "
        f"or {shlex.join(as_real)} if the values are real"
    )
