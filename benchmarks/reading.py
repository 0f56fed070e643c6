"""The reader against pandas, on clean files."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.measure import duration
from pyclustrd.tables import read_table
from pyclustrd.tables.cells import EXACT_PARSER

ROWS, COLUMNS, ROUNDS = 100_000, 50, 5


def _tables() -> dict[str, pd.DataFrame]:
    random, names = np.random.default_rng(1), [f"v{number}" for number in range(COLUMNS)]
    normal = pd.DataFrame(random.normal(size=(ROWS, COLUMNS)), columns=names)
    ratings = pd.DataFrame(random.integers(1, 6, (ROWS, COLUMNS)), columns=names)
    ids = pd.DataFrame({"id": [f"R{row}" for row in range(ROWS)]})
    return {
        "17 digits": normal,
        "4 decimals": normal.round(4),
        "4 decimals, named rows": ids.join(normal.round(4)),
        "ratings of 1 to 5": ratings,
        "ratings, named rows": ids.join(ratings),
    }


def _in_turns(*calls: Callable[[], Any]) -> list[float]:
    """The median seconds of each call. They take turns, so that a busy moment slows them alike."""
    seconds: list[list[float]] = [[] for _ in calls]
    for _ in range(ROUNDS):
        for times, call in zip(seconds, calls, strict=True):
            began = time.perf_counter()
            call()
            times.append(time.perf_counter() - began)
    return list(map(statistics.median, seconds))


def reading() -> Iterator[dict[str, Any]]:
    """Reading a CSV file of 100,000 x 50, against `pandas.read_csv` with exact parsing"""
    with tempfile.TemporaryDirectory() as folder:
        for name, table in _tables().items():
            table.to_csv(path := Path(folder, "table.csv"), index=False)
            ours, theirs = _in_turns(partial(read_table, path), partial(pd.read_csv, path, **EXACT_PARSER))
            is_exact = np.array_equal(read_table(path).data, table.select_dtypes("number"))
            yield {
                "numbers": name,
                "pandas": duration(theirs),
                "pyclustrd": duration(ours),
                "ratio": round(ours / theirs, 2),
                "every value exact": "yes" if is_exact else "no",
            }
