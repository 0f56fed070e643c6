"""A column as a factor: its levels, their order, and the names by which they are matched."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class Factor:
    """The levels of a categorical column, of which some may have no rows."""

    levels: pd.Index
    dtype: Any  # the column's own, which says whether it held categories, text, numbers or booleans

    @cached_property
    def names(self) -> list[str]:
        return [level_name(level) for level in self.levels.tolist()]

    def cells(self, codes: Any) -> Any:
        """The column that has these codes, as the user held it."""
        if isinstance(self.dtype, pd.CategoricalDtype):
            return pd.Categorical.from_codes(codes, dtype=self.dtype, validate=False)
        if self.dtype.kind in "biuf" and isinstance(self.dtype, np.dtype):
            return self.levels.to_numpy(self.dtype)[codes]
        return self.levels.take(codes).astype(self.dtype)


def as_factor(column: pd.Series[Any]) -> tuple[Any, Factor]:
    """R's `as.factor`: each row's code, from 0 and with -1 for a gap, and the levels."""
    if isinstance(dtype := column.dtype, pd.CategoricalDtype):
        return column.array.codes, Factor(dtype.categories, dtype)
    is_text = dtype.kind in "OU" and holds_text(column)
    codes, levels = pd.factorize(column, sort=not is_text)
    if is_text:
        keys = [_dictionary_key(level_name(level)) for level in levels.tolist()]
        order = sorted(range(len(keys)), key=keys.__getitem__)
        codes, levels = np.append(np.argsort(order), -1)[codes], levels[order]
    return codes, Factor(levels, dtype)


def holds_text(column: pd.Series[Any]) -> bool:
    return pd.api.types.infer_dtype(column) in ("string", "bytes", "mixed", "mixed-integer")


def level_name(level: Any) -> str:
    """As R writes a value, so that 2, 2.0 and "2" are one level, whichever of them new rows hold."""
    if isinstance(level, bool | np.bool_):
        return str(level).upper()
    if isinstance(level, float | np.floating):
        return str(int(level)) if float(level).is_integer() and abs(float(level)) < 1e18 else f"{level:.15g}"
    return str(level)


def _dictionary_key(text: str) -> tuple[list[tuple[bool, bool, str]], str, str]:
    """Signs, then digits, then letters. Accents only break ties, and after them small letters come first."""
    accented = unicodedata.normalize("NFD", text.casefold())
    plain = [(sign.isalpha(), sign.isdigit(), sign) for sign in accented if not unicodedata.combining(sign)]
    return plain, accented, text.swapcase()
