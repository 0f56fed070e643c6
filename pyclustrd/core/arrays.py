"""The kinds of array that pass between modules."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Words: TypeAlias = NDArray[np.uint32]
# A pandas object when the input was one, otherwise a NumPy array.
Labelled: TypeAlias = Any


def row_blocks(n_rows: int, width: int) -> Iterator[slice]:
    """The rows in pieces that fit the processor's cache, for work that would otherwise copy them all."""
    step = max(64, 65_536 // max(width, 1))
    return (slice(first, first + step) for first in range(0, n_rows, step))


def count_distinct(rows: Floats, enough: int) -> int:
    """The number of distinct rows, counted no further than `enough`."""
    seen = set()
    for row in rows:
        seen.add(_key(row))
        if len(seen) == enough:
            break
    return len(seen)


def first_copies(rows: Floats) -> list[int]:
    """For each row, the number of the first that equals it."""
    firsts: dict[bytes, int] = {}
    return [firsts.setdefault(_key(row), number) for number, row in enumerate(rows)]


def _key(row: Floats) -> bytes:
    return (row + 0.0).tobytes()  # adding zero makes -0.0 and 0.0 alike
