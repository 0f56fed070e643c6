"""The cells under the header of delimited text, through the C parsers of pandas and NumPy."""

import io
import re
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.tables import numbers

# From 3.1, pandas has one parser of floats, which is exact, and deprecates the choice.
_HAS_CHOICE = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
EXACT_PARSER: dict[str, Any] = {"float_precision": "round_trip"} if _HAS_CHOICE else {}
_USUAL_GAPS = ["", "NA", "NaN", "N/A", ".", "..", ":", "-"]


@dataclass(frozen=True, repr=False)
class Body:
    """`width` columns, whose cells are indexed by row number in a file that has `skip` rows above `text`."""

    text: bytes
    separator: str
    width: int
    skip: int

    def parsed(self, mark: str, as_text: set[int]) -> pd.DataFrame:
        """Numbers where a column has nothing else but gaps, and otherwise text."""
        # The first column keeps its NA, which tells a row of them from an empty one.
        gaps = {at: _USUAL_GAPS if at else [""] for at in range(self.width)}
        text = dict.fromkeys(as_text, object)
        try:
            cells = self._read(decimal=mark, dtype=text, na_values=gaps, **EXACT_PARSER)
        except pd.errors.ParserError as error:
            if long := re.search(r"in line (\d+), saw (\d+)", str(error)):
                fault = f"has {long[2]} cells, but the table has {self.width} columns"
                raise ValueError(f"row {int(long[1]) + self.skip} {fault}") from None
            if quote := re.search(r"string starting at row (\d+)", str(error)):
                raise ValueError(f"a quote in row {int(quote[1]) + self.skip + 1} is never closed") from None
            raise
        cells.index += self.skip + 1
        if b'"' in self.text and len(cells) < self.text.count(b"\n"):
            _refuse_swallowed_rows(cells, self.separator)
        return cells

    def whole_numbers(self, words: set[int]) -> pd.DataFrame | None:
        """NumPy parses ratings twice as fast. None unless all rows are full, and only `words` hold others."""
        fields = [(str(at), object if at in words else np.int32) for at in range(self.width)]
        try:
            with warnings.catch_warnings(action="error"):  # older versions only warn as they cut 2.5 to 2
                options: Any = {
                    "delimiter": self.separator,
                    "quotechar": '"',
                    "encoding": "utf-8",
                    "ndmin": 1,
                }
                rows = np.loadtxt(io.BytesIO(self.text), fields, comments=None, **options)
        except (ValueError, Warning):
            return None
        # NumPy passes over empty rows, and keeps empty cells and leading spaces as they are.
        n_lines = self.text.count(b"\n") + (not self.text.endswith(b"\n"))
        if len(rows) != n_lines or any(min(rows[str(at)])[:1] <= " " for at in words):
            return None
        return pd.DataFrame(
            dict(enumerate(rows[name] for name, _ in fields)), np.arange(n_lines) + self.skip + 1
        )

    def written(self, columns: list[Any]) -> pd.DataFrame:
        full_row = self.separator.join("0" * self.width).encode() + b"\n"  # or all rows may be too short
        cells = self._read(full_row, usecols=columns, dtype=object, na_values=[""])
        return cells.set_axis(cells.index + self.skip).iloc[1:]

    def _read(self, above: bytes = b"", **options: Any) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO(above + self.text),
            sep=r"\s+" if self.separator == " " else self.separator,
            header=None,
            names=range(self.width),
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,  # in its own pieces, pandas cuts short a long row that begins one
            **options,
        )


def _refuse_swallowed_rows(cells: pd.DataFrame, separator: str) -> None:
    """Two stray quotes make one cell of all the rows between them."""
    for _, column in cells.select_dtypes(exclude="number").items():
        for row, cell in column.items():
            *lines, _ = str(cell).split("\n")
            if any(sum(map(numbers.is_number, line.split(separator))) >= 2 for line in lines):
                raise ValueError(f"a quote in row {row} is never closed, and takes in the rows below it")
