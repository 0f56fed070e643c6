"""The cells under the header of delimited text, through the C parsers of pandas and NumPy."""

import io
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import row_blocks
from pyclustrd.tables import numbers

# From 3.1, pandas has one parser of floats, which is exact, and deprecates the choice.
_HAS_CHOICE = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
EXACT_PARSER: dict[str, Any] = {"float_precision": "round_trip"} if _HAS_CHOICE else {}
PIECE_BYTES = 1_000_000
_WIDEST_IN_PIECES = 500  # each piece costs some time for each column
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789E", b"000000000e")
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

        def parse(piece: bytes) -> pd.DataFrame:
            # The first column keeps its NA, which tells a row of them from an empty one.
            gaps = {at: _USUAL_GAPS if at else [""] for at in range(self.width)}
            exact = EXACT_PARSER if _HAS_CHOICE and _needs_exact_parser(piece, mark) else {}
            return self._read(
                piece, decimal=mark, dtype=dict.fromkeys(as_text, object), na_values=gaps, **exact
            )

        try:
            is_long = len(self.text) > PIECE_BYTES and self.width <= _WIDEST_IN_PIECES
            if not is_long or (cells := _quickly(parse, self.text, self.separator)) is None:
                cells = parse(self.text)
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

    def written(self, columns: list[Any]) -> pd.DataFrame:
        full_row = self.separator.join("0" * self.width).encode() + b"\n"  # or all rows may be too short
        cells = self._read(full_row + self.text, usecols=columns, dtype=object, na_values=[""])
        return cells.set_axis(cells.index + self.skip).iloc[1:]

    def _read(self, text: bytes, **options: Any) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO(text),
            sep=r"\s+" if self.separator == " " else self.separator,
            header=None,
            names=range(self.width),
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,  # in its own pieces, pandas cuts short a long row that begins one
            **options,
        )


def _quickly(parse: Callable[..., pd.DataFrame], body: bytes, separator: str) -> pd.DataFrame | None:
    """Pieces that fit the cache are quicker to parse than the whole. None if they may not add up to it."""
    try:
        top = parse(next(_pieces(body, PIECE_BYTES // 100)))
        if (cells := _whole_numbers(top, body, separator)) is not None:
            return cells
        pieces = list(map(parse, _pieces(body, PIECE_BYTES)))
    except ValueError:  # a word among numbers, a cut within quotes, or a fault that only the whole can place
        return None
    kinds = {tuple(dtype.kind.replace("i", "f") for dtype in piece.dtypes) for piece in pieces}
    # pandas makes an index of the surplus cells of a long first row.
    if len(kinds) > 1 or not all(piece.index.identical(pd.RangeIndex(len(piece))) for piece in pieces):
        return None
    return pd.concat(pieces, ignore_index=True)


def _whole_numbers(top: pd.DataFrame, body: bytes, separator: str) -> pd.DataFrame | None:
    """NumPy parses ratings twice as fast as pandas. None unless all rows are full, and like the `top`."""
    kinds = [dtype.kind for dtype in top.dtypes]
    n_words = kinds.count("O")
    if separator == " " or not set(kinds) <= {"i", "O"} or 2 * n_words > len(kinds):
        return None
    fields = [(str(at), object if kind == "O" else np.int32) for at, kind in enumerate(kinds)]
    options: Any = {
        "delimiter": separator,
        "comments": None,
        "quotechar": '"',
        "encoding": "utf-8",
        "ndmin": 1,
    }
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # older versions only warn as they cut 2.5 down to 2
            rows = np.loadtxt(io.BytesIO(body), fields, **options)
    except ValueError:
        return None
    words = {at: rows[str(at)] for at, kind in enumerate(kinds) if kind == "O"}
    # NumPy passes over empty rows, and keeps empty cells and leading spaces as they are.
    n_lines = np.count_nonzero(np.frombuffer(body, np.uint8) == ord("\n")) + (not body.endswith(b"\n"))
    if len(rows) != n_lines or any(min(cells.tolist())[:1] <= " " for cells in words.values()):
        return None
    columns = {at: np.empty(len(rows), np.int64) for at in range(len(kinds)) if at not in words}
    for block in row_blocks(len(rows), len(kinds) // 4):
        for at, values in columns.items():
            values[block] = rows[str(at)][block]
    texts = {at: pd.Series(cells, dtype=top.dtypes[at], copy=True) for at, cells in words.items()}
    return pd.DataFrame({at: columns.get(at, texts.get(at)) for at in range(len(kinds))}, copy=False)


def _pieces(body: bytes, size: int) -> Iterator[bytes]:
    start = 0
    while start < len(body):
        end = body.find(b"\n", start + size) + 1 or len(body)
        yield body[start:end]
        start = end


def _needs_exact_parser(body: bytes, mark: str) -> bool:
    """pandas' quick parser rounds correctly only up to 15 digits, and only without an exponent."""
    shapes = (part.translate(_DIGITS_AS_ZEROS, mark.encode()) for part in (body[:10_000], body))
    return any(
        b"0" * 16 in shape or (b"e" in shape and re.search(rb"e(?<=0e)[-+0]", shape)) for shape in shapes
    )


def _refuse_swallowed_rows(cells: pd.DataFrame, separator: str) -> None:
    """Two stray quotes make one cell of all the rows between them."""
    for _, column in cells.select_dtypes(exclude="number").items():
        for row, cell in column.items():
            *lines, _ = str(cell).split("\n")
            if any(sum(map(numbers.is_number, line.split(separator))) >= 2 for line in lines):
                raise ValueError(f"a quote in row {row} is never closed, and takes in the rows below it")
