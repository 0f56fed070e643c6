"""Names for what the user has not named, and counts in words."""

from collections.abc import Iterable
from functools import lru_cache

import pandas as pd


def numbered(prefix: str, count: int) -> pd.Index:
    """Names such as Dim.1, Dim.2."""
    return _numbered(prefix, count).view()


@lru_cache(maxsize=64)
def _numbered(prefix: str, count: int) -> pd.Index:
    return pd.Index([f"{prefix}{number + 1}" for number in range(count)])


def cluster_numbers(first: int, count: int) -> pd.Index:
    return pd.RangeIndex(first, first + count, name="cluster")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(entries: Iterable[object], most: int = 60) -> str:
    """The first few, and the number of the rest."""
    names = [str(entry) or "(unnamed)" for entry in entries]
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
