"""One column of a sheet: its numbers, and whether it is a variable or labels the rows."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from pyclustrd.core.arrays import Floats
from pyclustrd.tables import numbers

_LOGICAL = {"true": 1.0, "false": 0.0}
_USUAL_GAPS = frozenset(["", "NA", "NaN", "N/A", ".", "..", ":", "-"])
_QUANTITY = re.compile(r"\D{0,4}\d+[.,]\d+\D{0,8}|[<>~]?-?\d+ ?[^\d\s]{1,5}|[A-Z]{3} \d+")
ID_NAME = re.compile(
    r"(?i:#|unnamed: \d+|\.\.\.\d+|level_0|row[ _.]?(names?|id|num|number)|zip|fips|(zip|post)code"
    r"|(case|resp(ondent|onse)?|subj(ect)?|participant|person|patient|student|user|record|household|hh)id"
    r"|(.*[ _.-])?(id|code|date|timestamp)|id[ _.-].*)|.*[a-z]I[dD]"
)
# These name measurements too: NO is a gas, Sn a metal, and an index may be one of prices.
_POSSIBLE_ID_NAME = re.compile(
    r"x|index|row|obs|case|key|s/?n|record|subject|participant|respondent|(.*[ _.-])?(n[or]\.?|num|number)",
    re.IGNORECASE,
)
_SHORTEST_RUN = 5  # fewer whole numbers may fall in order by chance
_SAMPLE = 1000
_QUICK_SPELLINGS: dict[str, Callable[[Any], str]] = {"string": str.strip, "integer": str}


def spelt(cell: Any) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()


def listing(names: Sequence[str], most: int = 60) -> str:
    rest = len(names) - most
    return ", ".join(name or "(unnamed)" for name in names[:most]) + f" and {rest:,} more" * (rest > 0)


@dataclass(frozen=True)
class Declared:
    """What a file says of a column."""

    description: str = ""
    value_labels: Mapping[Any, str] = field(default_factory=dict)
    is_nominal: bool = False


@dataclass(frozen=True)
class Codes:
    """The values that the user has said to mean "no answer" in a column."""

    words: frozenset[str] = frozenset()
    are_all: bool = False  # any other number is real, however much it looks like a code
    keep_words: bool = False  # and so is any other word, such as NA for North America

    @property
    def values(self) -> list[float | str]:
        """Those that are numbers, as numbers."""
        return [word if (value := numbers.parse(word, ".")) is None else value for word in sorted(self.words)]


@dataclass(eq=False)
class Column:
    name: str
    cells: "pd.Series[Any]"
    mark: str
    declared: Declared = Declared()
    codes: Codes = Codes()

    @property
    def is_factor(self) -> bool:
        return isinstance(self.cells.dtype, pd.CategoricalDtype)

    @property
    def is_labelled(self) -> bool:
        """Whether the file gives a label to each of the values."""
        labels = self.declared.value_labels
        return bool(labels) and set(self.cells[~self.gaps].unique()) <= set(labels)

    @cached_property
    def text(self) -> list[str]:
        cells = self.cells.to_numpy(dtype=object, na_value="")
        spell = _QUICK_SPELLINGS.get(pd.api.types.infer_dtype(cells), spelt)
        return list(map(spell, cells.tolist()))

    @property
    def shown(self) -> list[str]:
        """The text, with the file's labels in the place of their codes."""
        if not self.is_labelled:
            return self.text
        labels = self.declared.value_labels
        return [labels.get(cell, text) for cell, text in zip(self.cells.tolist(), self.text, strict=True)]

    @cached_property
    def _plain(self) -> Floats | None:
        """The values, if no cell needs more than `float` to read it."""
        if self.cells.dtype.kind in "biuf":
            return self.cells.to_numpy(dtype=float)
        joined = "\n".join(["" if cell in _USUAL_GAPS else cell for cell in self.text])
        if re.search(rf"[^-+0-9eE{self.mark}\n]", joined) or joined.count("\n") >= len(self.cells):
            return None
        try:
            return np.array(
                [cell or "nan" for cell in joined.replace(self.mark, ".").split("\n")], dtype=float
            )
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

    @cached_property
    def coded(self) -> npt.NDArray[np.bool_]:
        """Where a cell is one of the missing codes."""
        found = np.zeros(len(self.cells), dtype=bool)
        for code in self.codes.values:
            if not isinstance(code, str):
                found |= self.values == code
            elif self.cells.dtype.kind == "O":
                found |= [cell.casefold() == code.casefold() for cell in self.text]
        return found

    @cached_property
    def gaps(self) -> npt.NDArray[np.bool_]:
        """Where a column of numbers has no value."""
        gaps = np.isnan(self.values)
        if self._plain is None:
            places, distinct = pd.factorize(self.cells[gaps])
            gaps[gaps] = np.array([*(numbers.is_gap(spelt(cell)) for cell in distinct), True])[places]
        return gaps | self.coded

    @property
    def is_empty(self) -> bool:
        return bool(self._top.gaps.all() and self.gaps.all())

    @cached_property
    def _top(self) -> "Column":
        """The first rows of a long column, which spare a pass over it, or parsing a great many names."""
        return self if len(self.cells) <= _SAMPLE else replace(self, cells=self.cells.iloc[:_SAMPLE])

    def is_label(self, is_first: bool) -> bool:
        """Whether this holds names or ids. One that is partly numbers is a variable with a fault."""
        if self.is_factor or (self.declared.is_nominal and self.is_labelled):
            return True
        top = self._top if self.cells.dtype.kind == "O" else self
        if top is not self and np.isnan(top.values).all() and top.is_label(is_first):
            return True
        is_number = np.isfinite(self.values)
        if is_number.all():
            return self._is_id(is_first)
        if ID_NAME.fullmatch(self.name) or (is_first and not self.name):
            return True
        words = [] if self._plain is not None else list(map(spelt, self.cells[~is_number & ~self.gaps]))
        if is_first:  # a few names may be numbers, as a film's or a firm's are
            measured = sum(numbers.is_number(word.rpartition(" ")[0] or word) for word in words)
        else:
            measured = sum(bool(_QUANTITY.fullmatch(word)) or numbers.is_number(word) for word in words)
        is_free_text = len(words) > is_number.sum() and (is_first or len(set(words)) > 2)
        return (is_free_text or not is_number.any()) and 2 * measured < len(words)

    def _is_id(self, is_first: bool) -> bool:
        values = self.values
        if any((part != np.floor(part)).any() for part in (values[:_SHORTEST_RUN], values)):
            return False
        if is_first and not self.name:
            return True
        is_text = self.cells.dtype.kind == "O"
        if ID_NAME.fullmatch(self.name) or (is_text and re.search(r"(?m)^0\d+$", "\n".join(self.text))):
            return True
        repeats = (len(pd.unique(part)) < len(part) for part in (values[:_SAMPLE], values))
        if len(values) < _SHORTEST_RUN or any(repeats):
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
        """The values of a variable, NaN at its gaps, or an error that names the first cell in doubt."""
        finite = np.isfinite(self.values)
        if not finite.all() and not (sound := finite | self.gaps).all():
            at = int(sound.argmin())
            cell = self.text[at]
            fault = f"holds {cell[:40]!r}, which is not a number"
            advice = f"correct it, or give --exclude {self.name!r}, --categorical {self.name!r}"
            advice += ", or --missing-codes if it stands for no answer"
            if numbers.is_number(cell) and np.isnan(self.values[at]):
                fault += f" where the decimal mark is {self.mark!r} (see --decimal)"
            elif at == 0:
                advice += "; if this row is not data, see --header-row and --data-row"
            raise ValueError(f"{self.place(at, row_names)} {fault}: {advice}")
        if self._plain is None:
            cells = zip(self.cells.tolist(), self.gaps.tolist(), strict=True)
            typed = {cell: at for at, (cell, gap) in enumerate(cells) if isinstance(cell, str) and not gap}
            self._check_units(typed, row_names)
            if not mark_is_given:
                self._check_marks(typed, row_names)
        return self.real_values

    @property
    def real_values(self) -> Floats:
        return np.where(self.coded, np.nan, self.values) if self.codes.words else self.values

    @property
    def flags(self) -> int:
        """The number of cells that have a flag after their number."""
        return 0 if self._plain is not None else sum(map(numbers.is_flagged, self.text))

    def _check_units(self, typed: dict[str, int], row_names: "Column | None") -> None:
        units = {cell: numbers.unit(cell) for cell, at in typed.items() if self.values[at]}
        if len(counts := Counter(units.values())) > 1:
            example = {unit: cell for cell, unit in units.items()}
            usual, rare = (example[unit] for unit, _ in counts.most_common(2))
            raise ValueError(
                f"{self.place(typed[rare], row_names)} holds {rare!r}, in another unit than {usual!r}"
            )

    def _check_marks(self, typed: dict[str, int], row_names: "Column | None") -> None:
        """Among 12,5 and 13,25 a lone 1.234 may be a slip of the mark as well as a thousand."""
        if any(self.mark in cell for cell in typed):
            for cell, at in typed.items():
                if self.mark not in cell and numbers.is_ambiguous(cell):
                    raise numbers.ambiguity(cell, self.place(at, row_names))

    def place(self, at: int, row_names: "Column | None") -> str:
        name = f" ({row_names.text[at][:40]})" if row_names and row_names.text[at] else ""
        return f"row {self.cells.index[at]}{name}, column {self.name!r}"
