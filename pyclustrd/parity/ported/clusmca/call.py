"""The model that a call of clusmca asks for. It is never read from a result, which could be wrong."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.ported import coding
from pyclustrd.parity.ported.reading import choice

METHODS = ("clusCA", "iFCB", "MCAk")


@dataclass(frozen=True)
class Asked:
    case: Case

    @property
    def nclus(self) -> int:
        return int(self.case.argument("nclus"))

    @property
    def ndim(self) -> int:
        usual = min(self.nclus - 1, self.marks.shape[1] - self.n_variables) or self.strong_axes
        return int(self.case.argument("ndim", usual))

    @property
    def method(self) -> str:
        return choice(self.case, "method", METHODS)

    @property
    def alphak(self) -> float:
        return float(self.case.argument("alphak", 0.5))

    @property
    def gamma(self) -> bool:
        return bool(self.case.argument("gamma", True))

    @property
    def determined(self) -> int:
        """The axes of clusCA and iFCB span the centroids, and any further one is free."""
        return self.ndim - (self.ndim == self.nclus > 1 and self.method != "MCAk")

    @property
    def n_variables(self) -> int:
        return np.shape(self.case.data)[1]

    @cached_property
    def marks(self) -> pd.DataFrame:
        return coding.indicators(coding.as_frame(self.case.r_data))

    @cached_property
    def shares(self) -> Floats:
        return self.marks.to_numpy().mean(axis=0)

    @cached_property
    def coded(self) -> Floats:
        return coding.weighted(self.marks)

    @cached_property
    def components(self) -> tuple[Floats, Floats]:
        """The variances of the coded columns' principal components, and their axes."""
        _, singular, axes = np.linalg.svd(self.coded, full_matrices=False)
        return singular**2 / len(self.coded), axes.T

    @property
    def strong_axes(self) -> int:
        """Those that hold more than one variable's share of the inertia."""
        return max(int((self.components[0] > 1 - 1e-11).sum()), 1)
