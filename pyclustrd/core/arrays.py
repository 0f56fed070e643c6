"""The kinds of array that pass between modules."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Words: TypeAlias = NDArray[np.uint32]
# A pandas object when the input was one, otherwise a NumPy array.
Labelled: TypeAlias = Any


def count_distinct(rows: Floats, enough: int) -> int:
    """The number of distinct rows, counted no further than `enough`."""
    seen = set()
    for row in rows:
        seen.add((row + 0.0).tobytes())  # adding zero makes -0.0 and 0.0 alike
        if len(seen) == enough:
            break
    return len(seen)
