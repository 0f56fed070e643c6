"""The numbers that R makes of a data frame with a column of text, as `dist` does.

`as.matrix` turns the whole frame into text, with numbers as they are printed, and that text is read again. So
numbers keep only the digits that were shown, and text that spells a number becomes one.
"""

import math
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats
from pyclustrd.rbase import long_double

_DIGITS = 7  # R's default for printing


def has_text(table: Any) -> bool:
    return isinstance(table, pd.DataFrame) and any(map(_is_text, (cells for _, cells in table.items())))


def through_text(table: pd.DataFrame) -> pd.DataFrame:
    """What cannot be read as a number becomes NaN."""
    columns = [_column(cells) for _, cells in table.items()]
    return pd.DataFrame(np.column_stack(columns), table.index, table.columns, copy=False)


def _is_text(cells: pd.Series) -> bool:
    kind = pd.api.types.infer_dtype(cells)
    return kind in ("string", "categorical", "date", "datetime64") and bool(cells.notna().any())


def _column(cells: pd.Series) -> Floats:
    codes, distinct = pd.factorize(cells)
    if cells.dtype.kind in "iu":
        numbers = list(distinct)
    else:
        is_fraction = pd.api.types.infer_dtype(cells) in ("floating", "mixed-integer-float")
        numbers = list(map(_read, _printed(list(distinct)) if is_fraction else map(str, distinct)))
    return np.array([*numbers, math.nan])[codes]  # the code of a gap is -1


def _printed(numbers: list[float]) -> list[str]:
    """R's `format`: all get as many digits as the neediest, in the narrower of the two notations."""
    parts = [f"{abs(number):.{_DIGITS - 1}e}".split("e") for number in numbers if math.isfinite(number)]
    digits = np.array([len(mantissa.rstrip("0")) - 1 for mantissa, _ in parts], int).clip(1)
    before = np.array([int(exponent) + 1 for _, exponent in parts], int)
    negative = np.array([number < 0 for number in numbers if math.isfinite(number)])
    decimals, mantissa = (digits - before).max(initial=0), digits.max(initial=1) - 1
    fixed = (negative + before.clip(1)).max(initial=1) + decimals + (decimals > 0)
    scientific = int(negative.any()) + (mantissa > 0) + mantissa + 5
    form = f".{decimals}f" if fixed <= scientific else f".{mantissa}e"
    return [format(number, form) for number in numbers]


def _read(text: str) -> float:
    try:
        nearest = math.nan if "_" in text else float(text)
    except ValueError:
        return math.nan
    return long_double.rounded(Fraction(text))[0] if math.isfinite(nearest) and nearest else nearest
