"""What the results of `cluspca`, `cluspcamix` and `clusmca` have in common."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pyclustrd.core.arrays import Ints, Labelled
from pyclustrd.core.inputs import Data
from pyclustrd.core.r_arguments import match_arg
from pyclustrd.fitting.solution import ClusteringResult, Solution


@dataclass(frozen=True, eq=False, repr=False)
class ClustrdResult(ClusteringResult):
    """The fields of R's results, then three that R does not keep."""

    obscoord: Labelled
    attcoord: Labelled
    centroid: Labelled
    cluster: Labelled
    criterion: float
    size: Ints
    odata: Labelled
    nstart: int
    method: str
    seed: int | None  # None if a stream was continued
    solution: Solution

    _usual_plot = "clustrd"

    def fitted(self, mth: str = "centers") -> Labelled:
        """Each row's centroid ("centers") or cluster ("classes")."""
        if match_arg("mth", mth, ("centers", "classes")) == "classes":
            return self.cluster.copy()
        centres = self.obscoord.copy()
        centres[:] = np.asarray(self.centroid)[self.solution.labels]
        return centres

    def _starts(self) -> str:
        return f"nstart {self.nstart}" if self.seed is None else f"nstart {self.nstart}, seed {self.seed}"


def shared_fields(table: Data, fit: Solution) -> dict[str, Any]:
    """The fields that follow from the solution in the same way for every method."""
    return {
        "obscoord": table.labelled(fit.scores, table.rows, fit.axis_names),
        "centroid": table.labelled(fit.centroids, fit.cluster_names, fit.axis_names),
        "cluster": table.labelled(fit.labels + 1, table.rows, "cluster", copy=False),
        "criterion": fit.objective,
        "size": fit.sizes.copy(),
        "odata": table.table(),
        "solution": fit,
    }
