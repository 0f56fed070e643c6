"""Names for what the user has not named, and counts in words."""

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
