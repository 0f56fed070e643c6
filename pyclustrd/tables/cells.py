"""The cells under the header of delimited text, through the C parsers of pandas and NumPy."""

import io
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import row_blocks
from pyclustrd.tables import numbers

PIECE_BYTES = 1_000_000
_WIDEST_IN_PIECES = 500  # each piece costs some time for each column
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789E", b"000000000e")


def parse_cells(
    body: bytes, separator: str, mark: str, width: int, as_text: set[int], skip: int
) -> pd.DataFrame:
    """`width` columns, indexed by row number in a file that has `skip` rows above `body`."""

    def parse(piece: bytes, floats: Sequence[int] = ()) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO(piece),
            sep=r"\s+" if separator == " " else separator,
            decimal=mark,
            header=None,
            names=range(width),
            dtype={at: object if at in as_text else float for at in {*floats, *as_text}},
            keep_default_na=False,  # NA is Namibia
            na_values=[""],
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,  # in its own pieces, pandas cuts short a long row that begins one
            float_precision="round_trip" if _needs_exact_parser(piece, mark) else "high",
        )

    try:
        is_long = len(body) > PIECE_BYTES and width <= _WIDEST_IN_PIECES
        if not is_long or (cells := _quickly(parse, body, separator)) is None:
            cells = parse(body)
    except pd.errors.ParserError as error:
        if long_row := re.search(r"in line (\d+), saw (\d+)", str(error)):
            raise ValueError(
                f"row {int(long_row[1]) + skip} has {long_row[2]} cells, but the table has {width} columns"
            ) from None
        if unclosed := re.search(r"string starting at row (\d+)", str(error)):
            raise ValueError(f"a quote in row {int(unclosed[1]) + skip + 1} is never closed") from None
        raise
    cells.index += skip + 1
    if b'"' in body and len(cells) < body.count(b"\n"):
        _refuse_swallowed_rows(cells, separator)
    return cells


def _quickly(parse: Callable[..., pd.DataFrame], body: bytes, separator: str) -> pd.DataFrame | None:
    """Pieces that fit the cache are quicker to parse than the whole. None if they may not add up to it."""
    try:
        top = parse(next(_pieces(body, PIECE_BYTES // 100)))
        if (cells := _whole_numbers(top, body, separator)) is not None:
            return cells
        numeric = top.select_dtypes("number")
        # Parsing as floats spares a conversion. Long whole numbers may be ids, which must keep every digit.
        floats = numeric.columns[numeric.abs().max() < 1e9].tolist()
        pieces = [parse(piece, floats) for piece in _pieces(body, PIECE_BYTES)]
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
    columns = {at: np.empty(len(rows)) for at in range(len(kinds)) if at not in words}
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
