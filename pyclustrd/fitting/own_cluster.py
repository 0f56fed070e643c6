"""How iFCB and MCAk place a new row."""

from dataclasses import dataclass

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.fitting.model import Model, Rule


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class OwnCluster(Rule, kind="own cluster"):
    """A row's score depends on its cluster: it is the projection times a weight, plus a shift.

    A new row joins the cluster in which it would then lie nearest to the centroid.
    """

    weights: Floats  # k
    shifts: Floats  # k x d

    def labels(self, projected: Floats, model: Model) -> Ints:
        pairs = zip(self.weights, model.centroids - self.shifts, strict=True)
        return np.argmin([((weight * projected - aim) ** 2).sum(axis=1) for weight, aim in pairs], axis=0)

    def scores(self, projected: Floats, model: Model) -> Floats:
        labels = self.labels(projected, model)
        return self.weights[labels, None] * projected + self.shifts[labels]
