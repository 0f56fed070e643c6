"""A whole method in one file. Its objective rises, and it has its own option and rule for new rows."""

from dataclasses import dataclass, replace

import numpy as np

from pyclustrd.core.inputs import check_number
from pyclustrd.fitting.declaration import SCALE, Method, Option
from pyclustrd.fitting.encoder import standardise
from pyclustrd.fitting.estimator import Clusterer
from pyclustrd.fitting.model import Rule
from pyclustrd.fitting.solution import ClusteringResult, Solution
from pyclustrd.fitting.spec import Spec
from pyclustrd.solvers.principal import principal_axes


@dataclass(frozen=True, eq=False, kw_only=True)
class BetweenCuts(Rule, kind="between cuts"):
    cuts: np.ndarray

    def labels(self, projected, model):
        return np.searchsorted(self.cuts, projected[:, 0])


@dataclass(eq=False, repr=False, kw_only=True)
class SliceSpec(Spec):
    """Cuts the first principal component at its quantiles, each raised to the power `skew`."""

    scale: bool = True
    skew: float = 1.0

    def solve(self, data):
        n_clusters, n_axes = self._counts(data)
        encoded = standardise(data, scale=self.scale)
        loadings = principal_axes(encoded.points)[1][:, :n_axes]
        scores = encoded.matrix @ loadings
        shares = (np.arange(1, n_clusters) / n_clusters) ** check_number("skew", self.skew, 0.5, 2)
        cuts = np.quantile(scores[:, 0], shares, method="midpoint")
        return Solution.of(
            encoded,
            np.searchsorted(cuts, scores[:, 0]),
            loadings,
            method="Slices",
            objective=float(np.ptp(cuts)),
            objective_name="spread of the cuts",
            higher_is_better=True,
            rule=BetweenCuts(cuts=cuts),
        )


class Slices(SliceSpec, Clusterer):
    pass


@dataclass(frozen=True, eq=False, repr=False)
class SlicesResult(ClusteringResult):
    solution: Solution


def slices(data, nclus, ndim, nstart, seed, scale=True, skew=1.0):
    return SlicesResult(replace(SliceSpec(nclus, ndim, scale=scale, skew=skew).solve(data), first_label=1))


SKEW = Option("skew", float, "Above 1 makes the first slices smaller.")
SLICES = Method("slices", SliceSpec, Slices, options=(SCALE, SKEW), function=slices)
