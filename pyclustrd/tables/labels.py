"""Telling the columns that label the rows, such as names and ids, from those that hold answers."""

import re

import numpy as np
import pandas as pd

from pyclustrd.tables import numbers
from pyclustrd.tables.codes import FAR_CODES
from pyclustrd.tables.columns import Column, spelt

_QUANTITY = re.compile(r"\D{0,4}\d+[.,]\d+\D{0,8}|[<>~]?-?\d+ ?[^\d\s]{1,5}|[A-Z]{3} \d+")
_ID_NAME = re.compile(
    r"#|unnamed: \d+|\.\.\.\d+|level_0|row[ _.]?(names?|id|num|number)|id|zip|fips"
    r"|(.*[ _.-])?(case|resp(ondent|onse)?|subj(ect)?|participant|person|patient|student|user|customer|record"
    r"|household|hh|family|zip|post(al)?)[ _.-]?(id|code)|(.*[ _.-])?(date|timestamp)",
    re.IGNORECASE,
)
_ID_OR_ANSWER_NAME = re.compile(r"(?i:(.*[ _.-])?(id|code)|id[ _.-].*)|.*[a-z]I[dD]")  # as partyId is
# These name measurements too: NO is a gas, Sn a metal, and an index may be one of prices.
_POSSIBLE_ID_NAME = re.compile(
    r"x|index|row|obs|case|key|s/?n|record|subject|participant|respondent|(.*[ _.-])?(n[or]\.?|num|number)",
    re.IGNORECASE,
)
_SHORTEST_RUN = 5  # fewer whole numbers may fall in order by chance
_LONGEST_SCALE = 12
MANY_LEVELS = 20


def is_label(column: Column) -> bool:
    """Whether this holds names or ids. One that is partly numbers is a variable with a fault."""
    if column.is_factor or (column.declared.is_nominal and column.is_labelled):
        return True
    if names_no_answer(column) if column.name else column.is_first and not _has_fractions(column):
        return True
    is_number = np.isfinite(column.values)
    if is_number.all():
        counts_up = len(is_number) >= _SHORTEST_RUN and (np.diff(column.values) == 1).all()
        is_code = _is_padded(column) and (column.is_first or len(set(map(len, column.text))) == 1)
        return bool(counts_up or is_code) and not _has_fractions(column)
    words = list(map(spelt, column.cells[~is_number & ~column.gaps]))
    if column.is_first:  # a few names may be numbers, as a film's or a firm's are
        measured = sum(numbers.is_number(word.rpartition(" ")[0] or word) for word in words)
    else:
        measured = sum(bool(_QUANTITY.fullmatch(word)) or numbers.is_number(word) for word in words)
    is_free_text = len(words) > is_number.sum() and (column.is_first or len(set(words)) > 2)
    return (is_free_text or not is_number.any()) and 2 * measured < len(words)


def may_be_id(column: Column) -> bool:
    """Whether a column that is not plainly a label may still be one."""
    values = column.values
    if len(values) < _SHORTEST_RUN or not np.isfinite(values).all() or _has_fractions(column):
        return False
    if len(pd.unique(values)) < len(values):
        return _is_padded(column)
    same_length = values.min() >= 1000 and len(f"{values.min():.0f}") == len(f"{values.max():.0f}")
    is_shuffled_run = np.ptp(values) == len(values) - 1
    looks_so = column.is_first and (same_length or (np.diff(values) > 0).all())
    return bool(is_shuffled_run or looks_so or _POSSIBLE_ID_NAME.fullmatch(column.name) or _is_padded(column))


def names_no_answer(column: Column) -> bool:
    """Whether this holds dates, or has an id's name and is neither a measurement nor a short scale."""
    is_id, may_be = _ID_NAME.fullmatch(column.name), _ID_OR_ANSWER_NAME.fullmatch(column.name)
    is_id = is_id or (None if may_be and _repeats_on_short_scale(column) else may_be)
    is_measured = is_id and np.isfinite(column.top.values).all() and _has_fractions(column)
    return column.declared.is_date or bool(is_id and not is_measured)


def has_few_levels(column: Column) -> bool:
    """Whether the cells repeat as categories do, and unlike names, free text and measurements."""
    levels, count = column.cells.nunique(), column.cells.count()
    return levels < count and (levels <= MANY_LEVELS or 2 * levels <= count)


def _repeats_on_short_scale(column: Column) -> bool:
    answers = ~column.gaps & ~np.isin(column.values, FAR_CODES)
    is_short = 2 <= column.cells[answers].nunique() <= min(_LONGEST_SCALE, answers.sum() / 2)
    return is_short and (column.is_labelled or not (np.abs(column.values[answers]) > MANY_LEVELS).any())


def _has_fractions(column: Column) -> bool:
    return bool((column.values > np.floor(column.values)).any())


def _is_padded(column: Column) -> bool:
    """Whether it has leading zeros, as a postcode has. Ratings written 01 to 10 do not count."""
    has_zeros = any(cell[:1] == "0" and cell[1:].isdigit() for _, cell in column.typed())
    return has_zeros and not _repeats_on_short_scale(column)
