"""The published tables, and how near a recomputed one comes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pyclustrd.core.resources import FIXTURES

# Table 7b came from this clustrd, which drew its starts differently, and had this criterion there.
OLD_CLUSTRD, OLD_CRITERION = "1.3.7-2", 4.07983


def read(name: str) -> pd.DataFrame:
    return pd.read_csv(FIXTURES / "thesis" / "published" / f"{name}.csv", index_col=0)


@dataclass(frozen=True)
class TableCheck:
    published: pd.DataFrame
    recomputed: pd.DataFrame  # with the axes in `flipped` already turned round
    flipped: list[str]
    decimals: int

    @property
    def largest_difference(self) -> float:
        return float(np.abs((self.recomputed - self.published).to_numpy()).max())

    @property
    def tolerance(self) -> float:
        """Half a unit of the last printed digit: all that rounding can explain."""
        return 0.5 * 10.0**-self.decimals

    @property
    def matches(self) -> bool:
        return self.largest_difference <= self.tolerance


def check_table(number: str, recomputed: pd.DataFrame) -> TableCheck:
    """Set a table beside the published one. An axis of loadings may change its sign, but only as a whole."""
    published = read(f"table_{number}")
    recomputed = recomputed.loc[published.index, published.columns]
    are_loadings = published.index.name == "variable"
    flip = ((recomputed * published).sum() < 0) & are_loadings
    decimals = next(count for count in range(16) if np.allclose(published.round(count), published, 0, 1e-12))
    return TableCheck(published, recomputed * np.where(flip, -1, 1), list(published.columns[flip]), decimals)
