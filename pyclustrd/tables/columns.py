"""One column of a sheet: its numbers, and whether it is a variable or labels the rows."""

import re
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.arrays import Floats
from pyclustrd.tables import numbers

_LOGICAL = {"true": 1.0, "false": 0.0}
_MISSING = re.compile(r"|n\.?/?a\.?|nan|null|none|[-+]?inf|[-.?\u2013\u2014]+|#.+", re.IGNORECASE)
_QUANTITY = re.compile(r"\D{0,4}\d+[.,]\d+\D{0,8}|[<>~]?-?\d+ ?[^\d\s]{1,5}|[A-Z]{3} \d+")
_ID_NAME = re.compile(
    r"(?i:|#|unnamed: \d+|\.\.\.\d+|index|level_0|row|obs|case|key|n[or]\.?|s/?n|zip|fips|postcode"
    r"|(row|case|obs|record|serial)[ _.]?(names?|num|number|no\.?)"
    r"|(.*[ _.-])?(id|code)|id[ _.-].*)|.*[a-z]I[dD]"
)
_SHORTEST_RUN = 5  # fewer whole numbers may fall in order by chance


class Column:
    def __init__(self, name: str, cells: "pd.Series[Any]", mark: str) -> None:
        self.name, self.cells, self.mark = name, cells, mark
        self.is_parsed = cells.dtype.kind in "biuf"

    @cached_property
    def text(self) -> list[str]:
        cells = self.cells.astype(object).where(self.cells.notna(), "")
        return [
            str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip() for cell in cells
        ]

    @cached_property
    def values(self) -> Floats:
        """NaN where a cell is no number."""
        if self.is_parsed:
            return self.cells.to_numpy(dtype=float)
        codes, distinct = pd.factorize(self.cells)
        return np.array([*map(self._value, distinct), None], dtype=float)[codes]

    def _value(self, cell: Any) -> float | None:
        if not isinstance(cell, str):
            return float(cell)
        value = numbers.parse(cell, self.mark)
        return _LOGICAL.get(cell.strip().lower()) if value is None else value

    def is_label(self, is_first: bool) -> bool:
        """Whether this holds names or ids. One that is partly numbers is a variable with a fault."""
        if isinstance(self.cells.dtype, pd.CategoricalDtype) or (is_first and not self.name):
            return True
        is_number = np.isfinite(self.values)
        if is_number.all():
            return self._is_id(is_first)
        if _ID_NAME.fullmatch(self.name) and self.name:
            return True
        words = [word for word, number in zip(self.text, is_number, strict=True) if not number]
        words = [word for word in words if not _MISSING.fullmatch(word)]
        if is_first:
            return len(words) > is_number.sum() and not all(map(self._is_measured, words))
        quantities = sum(bool(_QUANTITY.fullmatch(word)) or numbers.is_number(word) for word in words)
        return not is_number.any() and 2 * quantities < len(words)

    @staticmethod
    def _is_measured(word: str) -> bool:
        return numbers.is_number(word.rpartition(" ")[0] or word)

    def _is_id(self, is_first: bool) -> bool:
        values = self.values
        if (values != np.floor(values)).any():
            return False
        if _ID_NAME.fullmatch(self.name) and (self.name or (np.diff(values) == 1).all()):
            return True
        if not self.is_parsed and any(re.fullmatch(r"0\d+", cell) for cell in self.text):
            return True
        if len(values) < _SHORTEST_RUN or len(pd.unique(values)) < len(values):
            return False
        steps = np.diff(values)
        if (steps == 1).all():
            return True
        same_length = values.min() >= 1000 and len(f"{values.min():.0f}") == len(f"{values.max():.0f}")
        like_ids = (steps > 0).all() or same_length or self.name == "X"
        if np.ptp(values) == len(values) - 1 or (is_first and like_ids):
            raise ValueError(
                f"column {self.name!r} may hold ids ({', '.join(self.text[:3])}, ...): give "
                f"--row-names {self.name!r} if it does, or --include {self.name!r} to cluster it"
            )
        return False

    def checked(self, row_names: "Column | None", mark_is_given: bool) -> Floats:
        """The values of a variable, or an error that names the first cell in doubt."""

        def place(at: int) -> str:
            name = f" ({row_names.text[at][:40]})" if row_names and row_names.text[at] else ""
            return f"row {self.cells.index[at]}{name}, column {self.name!r}"

        if not (finite := np.isfinite(self.values)).all():
            at = int(finite.argmin())
            cell = self.text[at]
            fault = f"holds {cell[:40]!r}, which is not a number" if cell else "is empty"
            if numbers.is_number(cell) and np.isnan(self.values[at]):
                fault += f" where the decimal mark is {self.mark!r} (see --decimal)"
            raise ValueError(f"{place(at)} {fault}: correct it, or give --exclude {self.name!r}")
        if not self.is_parsed:
            self._check_spelling(place, mark_is_given)
        return self.values

    def _check_spelling(self, place: Any, mark_is_given: bool) -> None:
        typed = {cell: at for at, cell in enumerate(self.cells) if isinstance(cell, str)}
        if len({numbers.unit(cell) for cell in typed if self.values[typed[cell]]}) > 1:
            units = {numbers.unit(cell): cell for cell in typed}
            rare, usual = sorted(units, key=[numbers.unit(cell) for cell in self.text].count)[:2]
            raise ValueError(
                f"{place(typed[units[rare]])} holds {units[rare]!r}, in another unit than {units[usual]!r}"
            )
        # Among 12,5 and 13,25 a lone 1.234 is more likely a slip of the mark than a thousand.
        if not mark_is_given and any(self.mark in cell for cell in typed):
            for cell, at in typed.items():
                if self.mark not in cell and numbers.is_ambiguous(cell):
                    raise numbers.ambiguity(cell, place(at))
