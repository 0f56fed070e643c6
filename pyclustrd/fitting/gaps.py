"""How a saved model reads the gaps in new rows, if it was fitted to a file that had a rule for them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.fitting.storage import Stored


@dataclass(frozen=True, eq=False, repr=False)
class Gaps(Stored, kind="gaps"):
    """For each variable, the values that mean "no answer", and what fills a gap: None if nothing does."""

    codes: list[list[float | str]]
    fills: list[float | str | None]

    def treated(self, table: Any) -> Any:
        """The fitted variables of new rows, with their codes as gaps and their gaps filled."""
        if np.ndim(table) != 2 or table.shape[1] != len(self.fills):
            return table  # the encoder says what is wrong
        frame = pd.DataFrame(table).copy(deep=False)
        for at, (codes, fill) in enumerate(zip(self.codes, self.fills, strict=True)):
            cells = frame.iloc[:, at]
            if (gaps := cells.isna() | _among(cells, codes)).any():
                values = cells.to_numpy(dtype=object, copy=True)
                values[gaps] = np.nan if fill is None else fill
                frame.isetitem(at, _numbers_if_possible(values))
        return frame if isinstance(table, pd.DataFrame) else frame.to_numpy()


def _among(cells: pd.Series[Any], codes: list[float | str]) -> Any:
    if cells.dtype.kind in "biuf":
        return cells.isin([code for code in codes if not isinstance(code, str)])
    words = [code.casefold() if isinstance(code, str) else f"{code:.15g}" for code in codes]
    return cells.astype(str).str.strip().str.removesuffix(".0").str.casefold().isin(words)


def _numbers_if_possible(values: Any) -> Any:
    """A code such as "refused" may have made text of the numbers beside it."""
    try:
        return pd.to_numeric(values)
    except (ValueError, TypeError):
        return values
