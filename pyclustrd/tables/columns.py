"""One column of a sheet: its text, its numbers and its gaps."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from pyclustrd.core.arrays import Floats
from pyclustrd.core.errors import TableError
from pyclustrd.fitting.questions import Question
from pyclustrd.tables import numbers


def spelt(cell: Any) -> str:
    is_whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e21
    return str(int(cell) if is_whole else cell).strip()


@dataclass(frozen=True)
class Declared:
    """What a file says of a column. Codes are kept as they are `spelt`."""

    description: str = ""
    value_labels: dict[str, str] = field(default_factory=dict)
    missing: frozenset[str] = frozenset()
    is_nominal: bool = False
    is_date: bool = False


@dataclass(eq=False)
class Column:
    name: str
    cells: "pd.Series[Any]"  # named by the column's position
    declared: Declared = Declared()
    is_first: bool = False
    question: Question = field(default_factory=Question)  # by this file, the options and any earlier file
    is_known: bool = False  # from an earlier file
    asked: Sequence[str] = ()  # the missing codes that the user gave, for all columns or for this one
    has_own_codes: bool = False
    mark: str | None = None  # until the variables have settled it, either mark will do

    def __post_init__(self) -> None:
        self._parsed = self.cells.to_numpy(dtype=float) if self.cells.dtype.kind in "biuf" else None

    def revise(self, **fields: Any) -> None:
        """Change some fields, and forget what followed from them. Parsed numbers outlast their cells."""
        vars(self).update(fields)
        for name in ("text", "values", "coded", "gaps"):
            vars(self).pop(name, None)

    @property
    def keeps_words(self) -> bool:
        """Whether a word such as NA, for North America, is an answer here."""
        return self.has_own_codes and "none" in self.asked

    @property
    def is_factor(self) -> bool:
        return isinstance(self.cells.dtype, pd.CategoricalDtype)

    @property
    def is_labelled(self) -> bool:
        """Whether the file gives a label to each of the values."""
        labels = self.question.value_labels
        return bool(labels) and all(spelt(cell) in labels for cell in self.cells[~self.gaps].unique())

    @cached_property
    def text(self) -> list[str]:
        return list(map(spelt, self.cells.to_numpy(dtype=object, na_value="").tolist()))

    @property
    def shown(self) -> list[str]:
        """The text, with the file's labels in the place of their codes."""
        labels = self.question.value_labels
        return [labels.get(text, text) for text in self.text] if self.is_labelled else self.text

    def typed(self) -> Iterator[tuple[int, str]]:
        """The answers that are text, with their positions."""
        cells = enumerate(self.cells.tolist() if self._parsed is None else ())
        return ((at, cell.strip()) for at, cell in cells if isinstance(cell, str) and not self.gaps[at])

    @cached_property
    def values(self) -> Floats:
        """NaN where a cell is no number. A value's label stands for the value."""
        if self._parsed is not None:
            return self._parsed
        labels = {code: label.casefold() for code, label in self.question.value_labels.items()}
        uses = Counter(labels.values())
        words = {"true": "1", "false": "0"} | {word: code for code, word in labels.items() if uses[word] == 1}

        def value(cell: Any) -> float | None:
            if not isinstance(cell, str):
                return float(cell)
            number = numbers.parse(cell, self.mark)
            return numbers.parse(words.get(cell.strip().casefold(), ""), ".") if number is None else number

        return _by_distinct(self.cells, value, None, float)

    @cached_property
    def coded(self) -> npt.NDArray[np.bool_]:
        """Where a cell is one of the missing codes."""
        if not (words := {word.casefold() for word in self.question.codes}):
            return np.zeros(len(self.cells), dtype=bool)
        found = np.isin(self.values, np.array([numbers.parse(word, ".") for word in words], dtype=float))
        if self._parsed is None:
            found |= _by_distinct(self.cells, lambda cell: spelt(cell).casefold() in words, False, bool)
        return found

    @cached_property
    def gaps(self) -> npt.NDArray[np.bool_]:
        """Where a column of numbers has no value."""
        gaps = np.isnan(self.values)
        if self._parsed is None:
            gaps[gaps] = _by_distinct(self.cells[gaps], lambda cell: numbers.is_gap(spelt(cell)), True, bool)
        return gaps | self.coded

    @property
    def is_sound(self) -> npt.NDArray[np.bool_]:
        return np.isfinite(self.values) | self.gaps

    @property
    def is_empty(self) -> bool:
        return bool(self.top.gaps.all() and self.gaps.all())

    @property
    def top(self) -> "Column":
        """The first rows, which spare parsing a great many names."""
        return replace(self, cells=self.cells.iloc[:1000]) if self._parsed is None else self

    @property
    def real_values(self) -> Floats:
        return np.where(self.coded, np.nan, self.values) if self.question.codes else self.values

    def checked(self, key: "Column | None") -> Floats:
        """The values of a variable, NaN at its gaps, or an error that names the first cell in doubt."""
        if not self.is_sound[at := int(self.is_sound.argmin())]:
            fault = f"{self.place(at, key)} holds {self.text[at][:40]!r}, which is not a number"
            advice = f"correct it, or give --exclude {self.name!r}, --categorical {self.name!r}"
            advice += ", or --missing-codes if it stands for no answer"
            if numbers.is_number(self.text[at]) and np.isnan(self.values[at]):
                fault += f" where the decimal mark is {self.mark!r} (see --decimal)"
                raise TableError(f"{fault}: {advice}", "decimal")
            more = "" if at else "; if this row is not data, see --header-row and --data-row"
            raise TableError(f"{fault}: {advice}{more}", *(() if at else ("header_row", "data_row")))
        typed = {cell: at for at, cell in self.typed() if self.values[at]}
        if len(units := Counter(map(numbers.unit, typed))) > 1:
            example = {numbers.unit(cell): cell for cell in typed}
            usual, rare = (example[unit] for unit, _ in units.most_common(2))
            raise ValueError(f"{self.place(typed[rare], key)} holds {rare!r}, in another unit than {usual!r}")
        return self.real_values

    def place(self, at: int, key: "Column | None" = None) -> str:
        name = f" ({key.text[at][:40]})" if key and key.text[at] else ""
        return f"row {self.cells.index[at]}{name}, column {self.name!r}"


def _by_distinct(cells: "pd.Series[Any]", read: Callable[[Any], Any], if_empty: Any, dtype: type) -> Any:
    places, distinct = pd.factorize(cells)
    return np.array([*map(read, distinct.tolist()), if_empty], dtype=dtype)[places]
