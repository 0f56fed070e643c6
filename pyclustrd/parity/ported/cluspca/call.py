"""The model that a call of cluspca asks for. It is never read from a result, which could be wrong."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyclustrd.core.arrays import Floats
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.ported import scoring
from pyclustrd.parity.ported.reading import choice, matrix

ALPHAS = {"RKM": 0.5, "FKM": 0.0}


@dataclass(frozen=True)
class Asked:
    case: Case

    @property
    def nclus(self) -> int:
        return int(self.case.argument("nclus"))

    @property
    def ndim(self) -> int:
        return int(self.case.argument("ndim", min(max(self.nclus - 1, 1), np.shape(self.case.data)[1])))

    @property
    def alpha(self) -> float:
        return float(self.case.argument("alpha", ALPHAS[self.method]))

    @property
    def method(self) -> str:
        return choice(self.case, "method", tuple(ALPHAS))

    @property
    def rotation(self) -> str:
        return choice(self.case, "rotation", ("none", "varimax", "promax"))

    @property
    def center(self) -> bool:
        return bool(self.case.argument("center", True))

    @property
    def scale(self) -> bool:
        return bool(self.case.argument("scale", True))

    @cached_property
    def scaled(self) -> Floats:
        return scoring.standardise(matrix(self.case.r_data), self.center, self.scale)
