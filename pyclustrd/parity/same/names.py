"""When an index, a level or a key of Python's names the same thing as R's text does."""

from __future__ import annotations

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from pyclustrd.core.factors import level_name

_FRACTION = re.compile(r"\d+(\.\d+(e[+-]\d+)?|e[+-]\d+)")


def is_default(index: pd.Index) -> bool:
    """Whether pandas made this index for want of names."""
    return isinstance(index, pd.RangeIndex) and index.name is None and index.equals(pd.RangeIndex(len(index)))


def spelt_like(ours: Collection[object], theirs: Collection[object]) -> list[str]:
    """Our names as text, in their spelling where they name the same thing. Two texts must be equal."""
    own, other = ([str(name) for name in side] for side in (ours, theirs))
    if own == other or all(isinstance(name, str) for side in (ours, theirs) for name in side):
        return own
    spellings, exact = {_meaning(name): name for name in other}, set(other)
    return [name if name in exact else spellings.get(_meaning(name), name) for name in own]


def _meaning(name: str) -> str:
    """The same for 4.0 and "4", 0.1 and "10%", True and "TRUE", midnight and its date, and two intervals."""
    if re.fullmatch(r"\d+(\.\d+)?%", name):
        return level_name(float(name[:-1]) / 100)
    plain = name.removesuffix(" 00:00:00").replace(", ", ",")
    plain = _FRACTION.sub(lambda number: level_name(float(number[0])), plain).upper()
    return "NA" if plain in ("NAN", "NAT", "NONE", "<NA>") else plain


def side_by_side(ours: pd.Index | None, theirs: pd.Index | None) -> tuple[list[str], list[str]] | None:
    """The names of an axis on both sides, if they disagree."""
    if ours is None or theirs is None or ours.equals(theirs):
        return None
    if ours.name is None and ours.dtype.kind in "iu":  # these may be positions
        numbers = pd.to_numeric(pd.Series([str(name) for name in theirs.tolist()]), errors="coerce")
        if np.array_equal(ours + 1, numbers) or (is_default(ours) and numbers.hasnans):
            return None
    own, other = spelt_like(ours.tolist(), theirs.tolist()), [str(name) for name in theirs.tolist()]
    return None if own == other else (own, other)


def times_of(index: pd.Index | None, frequency: float) -> pd.Index | None:
    """An index of dates, periods or years, as R's `time()` of a series with this frequency."""
    if isinstance(index, pd.DatetimeIndex | pd.PeriodIndex) and 12 % frequency == 0:
        return index.year + (index.month - 1) * frequency // 12 / frequency
    if index is not None and index.dtype.kind in ("fiu" if frequency == 1 else "f") and not is_default(index):
        return index
    return None
