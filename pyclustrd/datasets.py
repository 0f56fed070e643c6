"""The data of J. C. Borges Soares, *Perfecting the Use of Clustering and Dimension Reduction* (2020)."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pyclustrd.core.resources import FIXTURES

if TYPE_CHECKING:
    from pyclustrd.rbase.random import RRandom


def _read(name: str) -> pd.DataFrame:
    return pd.read_csv(FIXTURES / "thesis" / name, keep_default_na=False, float_precision="round_trip")


def economies(index: str = "code") -> pd.DataFrame:
    """Twelve indicators (Numbeo, June 2020) of 77 economies, with rows named by "code" or "country"."""
    if index not in ("code", "country"):
        raise ValueError(f"index must be 'code' or 'country', not {index!r}")
    return _read("economies.csv").set_index(index).select_dtypes("number")


def simulated(as_printed: bool = False) -> pd.DataFrame:
    """42 rows in three classes, which V1 and V2 separate; V3 to V6 are noise.

    The thesis prints other noise than it analysed. What it analysed, the default here, is four draws of
    `rnorm(42, 0, 6)` after `set.seed(27)`, stored so that it has the same bits on every machine.
    """
    table = _read("simulated_as_printed.csv" if as_printed else "simulated_as_analysed.csv")
    table.index += 1
    return table


def simulated_classes() -> pd.Series:
    """The true class, 1 to 3, of each simulated row."""
    table = simulated(as_printed=True)
    return pd.Series(np.select([table["V2"] > 3, table["V1"] > 3], [2, 3], 1), table.index, name="class")


def simulated_stream() -> "RRandom":
    """The random stream as drawing the noise left it. The thesis's analyses of these data start from it."""
    from pyclustrd.rbase.random import RRandom  # loads Numba, which the other data do not need

    stream = RRandom(27)
    stream.rnorm(4 * 42, 0, 6)
    return stream


BUNDLED: dict[str, Callable[[], pd.DataFrame]] = {
    "economies": economies,
    "simulated": simulated,
    "simulated-as-printed": partial(simulated, as_printed=True),
}
