"""The model that a call of cluspca or cluspcamix asks for. A result could be wrong, and has no say in it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.ported import coding, scoring
from pyclustrd.parity.ported.reading import choice, matrix
from pyclustrd.parity.r.values import Fields

ALPHAS = {"RKM": 0.5, "FKM": 0.0}


@dataclass(frozen=True)
class Asked:
    case: Case

    @property
    def is_mixed(self) -> bool:
        """cluspcamix fits the same model to another matrix."""
        return self.case.function_name == "cluspcamix"

    @property
    def alphas(self) -> dict[str, float]:
        return {f"mixed{name}" if self.is_mixed else name: alpha for name, alpha in ALPHAS.items()}

    @cached_property
    def parts(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The numeric columns, and the indicators of the others."""
        return coding.split(coding.as_frame(self.case.r_data))

    @property
    def nclus(self) -> int:
        return int(self.case.argument("nclus"))

    @property
    def ndim(self) -> int:
        most = np.shape(self.case.data)[1]
        if self.is_mixed:
            most = self.scaled.shape[1] - (most - self.parts[0].shape[1])
        return int(self.case.argument("ndim", min(max(self.nclus - 1, 1), most)))

    @property
    def alpha(self) -> float:
        return float(self.case.argument("alpha", self.alphas[self.method]))

    @property
    def method(self) -> str:
        return choice(self.case, "method", tuple(self.alphas))

    @property
    def rotation(self) -> str:
        return choice(self.case, "rotation", ("none", "varimax", "promax"))

    @property
    def center(self) -> Any:
        return self.case.argument("center", True)

    @property
    def scale(self) -> Any:
        return self.case.argument("scale", True)

    @cached_property
    def scaled(self) -> Floats:
        if self.is_mixed:
            return coding.mixed(coding.as_frame(self.case.r_data), self.center, self.scale)
        return scoring.standardise(matrix(self.case.r_data), self.center, self.scale)

    def loadings(self, fit: Fields) -> Floats:
        """cluspcamix returns only the numeric variables' loadings. Its scores give them all."""
        if self.is_mixed:
            return matrix(np.linalg.lstsq(self.scaled, matrix(fit["obscoord"]), rcond=1e-10)[0])
        return matrix(fit["attcoord"])
