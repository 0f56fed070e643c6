"""One column of a sheet: its numbers, and whether it is a variable or labels the rows."""

import re
from collections import Counter
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats
from pyclustrd.tables import numbers

_LOGICAL = {"true": 1.0, "false": 0.0}
_MISSING = re.compile(r"|n\.?/?a\.?|nan|null|none|[-+]?inf|[-.?\u2013\u2014]+|#\D.*", re.IGNORECASE)
_QUANTITY = re.compile(r"\D{0,4}\d+[.,]\d+\D{0,8}|[<>~]?-?\d+ ?[^\d\s]{1,5}|[A-Z]{3} \d+")
ID_NAME = re.compile(
    r"(?i:#|unnamed: \d+|\.\.\.\d+|level_0|row[ _.]?(names?|id|num|number)|zip|fips|(zip|post)code"
    r"|(.*[ _.-])?(id|code|date|timestamp)|id[ _.-].*)|.*[a-z]I[dD]"
)
# These name measurements too: NO is a gas, Sn a metal, and an index may be one of prices.
_POSSIBLE_ID_NAME = re.compile(
    r"x|index|row|obs|case|key|s/?n|record|subject|participant|respondent|(.*[ _.-])?(n[or]\.?|num|number)",
    re.IGNORECASE,
)
_SHORTEST_RUN = 5  # fewer whole numbers may fall in order by chance
_SAMPLE = 1000


class Column:
    def __init__(self, name: str, cells: "pd.Series[Any]", mark: str) -> None:
        self.name, self.cells, self.mark = name, cells, mark

    @cached_property
    def text(self) -> list[str]:
        return [
            str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()
            for cell in self.cells.to_numpy(dtype=object, na_value="").tolist()
        ]

    @cached_property
    def _plain(self) -> Floats | None:
        """The values, if no cell needs more than `float` to read it."""
        if self.cells.dtype.kind in "biuf":
            return self.cells.to_numpy(dtype=float)
        joined = "\n".join(self.text)
        if re.search(rf"[^-+0-9eE{self.mark}\n]", joined) or joined.count("\n") >= len(self.cells):
            return None
        try:
            return np.array(joined.replace(self.mark, ".").split("\n"), dtype=float)
        except ValueError:
            return None

    @cached_property
    def values(self) -> Floats:
        """NaN where a cell is no number."""
        if self._plain is not None:
            return self._plain
        codes, distinct = pd.factorize(self.cells)
        return np.array([*map(self._value, distinct.tolist()), None], dtype=float)[codes]

    def _value(self, cell: Any) -> float | None:
        if not isinstance(cell, str):
            return float(cell)
        value = numbers.parse(cell, self.mark)
        return _LOGICAL.get(cell.strip().lower()) if value is None else value

    def is_label(self, is_first: bool) -> bool:
        """Whether this holds names or ids. One that is partly numbers is a variable with a fault."""
        if isinstance(self.cells.dtype, pd.CategoricalDtype):
            return True
        if len(self.cells) > _SAMPLE:  # spares parsing each of a great many names
            top = Column(self.name, self.cells.iloc[:_SAMPLE], self.mark)
            if np.isnan(top.values).all() and top.is_label(is_first):
                return True
        is_number = np.isfinite(self.values)
        if is_number.all():
            return self._is_id(is_first)
        if ID_NAME.fullmatch(self.name) or (is_first and not self.name):
            return True
        others = [word for word, number in zip(self.text, is_number.tolist(), strict=True) if not number]
        words = [word for word in others if not _MISSING.fullmatch(word)]
        if is_first:  # a few names may be numbers, as a film's or a firm's are
            measured = sum(numbers.is_number(word.rpartition(" ")[0] or word) for word in words)
            return len(words) > is_number.sum() and 2 * measured < len(words)
        measured = sum(bool(_QUANTITY.fullmatch(word)) or numbers.is_number(word) for word in words)
        return not is_number.any() and 2 * measured < len(words)

    def _is_id(self, is_first: bool) -> bool:
        values = self.values
        if (values != np.floor(values)).any():
            return False
        if is_first and not self.name:
            return True
        is_text = self.cells.dtype.kind == "O"
        if ID_NAME.fullmatch(self.name) or (is_text and re.search(r"(?m)^0\d+$", "\n".join(self.text))):
            return True
        if len(values) < _SHORTEST_RUN or len(pd.unique(values)) < len(values):
            return False
        steps = np.diff(values)
        if (steps == 1).all():
            return True
        same_length = values.min() >= 1000 and len(f"{values.min():.0f}") == len(f"{values.max():.0f}")
        is_shuffled_run = np.ptp(values) == len(values) - 1
        if (
            is_shuffled_run
            or _POSSIBLE_ID_NAME.fullmatch(self.name)
            or (is_first and (same_length or (steps > 0).all()))
        ):
            raise ValueError(
                f"column {self.name!r} may hold ids ({', '.join(self.text[:3])}, ...): give --row-names or "
                f"--exclude {self.name!r} if it does, or --include {self.name!r} to cluster it"
            )
        return False

    def checked(self, row_names: "Column | None", mark_is_given: bool) -> Floats:
        """The values of a variable, or an error that names the first cell in doubt."""
        advice = f"correct it, or give --exclude {self.name!r}"
        if not (finite := np.isfinite(self.values)).all():
            if not any(self.text):
                raise ValueError(f"column {self.name!r} has no values: {advice}")
            at = int(finite.argmin())
            cell = self.text[at]
            fault = f"holds {cell[:40]!r}, which is not a number" if cell else "is empty"
            if numbers.is_number(cell) and np.isnan(self.values[at]):
                fault += f" where the decimal mark is {self.mark!r} (see --decimal)"
            elif at == 0 and cell and not _MISSING.fullmatch(cell):
                advice += ", or --header-row if this row is the header"
            raise ValueError(f"{self._place(at, row_names)} {fault}: {advice}")
        if self._plain is None:
            typed = {cell: at for at, cell in enumerate(self.cells.tolist()) if isinstance(cell, str)}
            self._check_units(typed, row_names)
            if not mark_is_given:
                self._check_marks(typed, row_names)
        return self.values

    def _check_units(self, typed: dict[str, int], row_names: "Column | None") -> None:
        units = {cell: numbers.unit(cell) for cell, at in typed.items() if self.values[at]}
        if len(counts := Counter(units.values())) > 1:
            example = {unit: cell for cell, unit in units.items()}
            usual, rare = (example[unit] for unit, _ in counts.most_common(2))
            raise ValueError(
                f"{self._place(typed[rare], row_names)} holds {rare!r}, in another unit than {usual!r}"
            )

    def _check_marks(self, typed: dict[str, int], row_names: "Column | None") -> None:
        """Among 12,5 and 13,25 a lone 1.234 may be a slip of the mark as well as a thousand."""
        if any(self.mark in cell for cell in typed):
            for cell, at in typed.items():
                if self.mark not in cell and numbers.is_ambiguous(cell):
                    raise numbers.ambiguity(cell, self._place(at, row_names))

    def _place(self, at: int, row_names: "Column | None") -> str:
        name = f" ({row_names.text[at][:40]})" if row_names and row_names.text[at] else ""
        return f"row {self.cells.index[at]}{name}, column {self.name!r}"
