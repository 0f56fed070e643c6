"""A method's specification: the parameters of an estimator and the work of its fit, without scikit-learn.

The command line solves a specification directly, and so does not wait for scikit-learn to load.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.inputs import (
    MAX_STARTS,
    Data,
    check_axis_count,
    check_choice,
    check_cluster_count,
    check_count,
    check_typed,
)
from pyclustrd.core.parallel import check_jobs
from pyclustrd.fitting.encoder import Encoded
from pyclustrd.fitting.solution import Solution
from pyclustrd.solvers.matrix import as_matrix
from pyclustrd.solvers.search import kmeans_labels, subspace_optimum
from pyclustrd.solvers.search.landscape import Optimum
from pyclustrd.solvers.subspace import REDUCED
from pyclustrd.solvers.subspace_problem import build_problem


@dataclass(eq=False, repr=False)
class Spec:
    """A subclass adds its parameters as fields, and provides `solve`."""

    n_clusters: Any = 3
    n_components: Any = None

    @staticmethod
    def _read(data: Any) -> Data:
        """Checks a user's table, and so says which kinds of column the method takes."""
        return check_typed(data)

    def solve(self, data: Data) -> Solution:
        raise NotImplementedError

    def _losses(self, fit: Solution, data: Data, scores: Floats, within: Floats) -> Floats:
        """Each row's part of the objective, lower being better. `within` is its squared error."""
        return within

    def _counts(self, data: Data) -> tuple[int, int]:
        """The numbers of clusters and dimensions."""
        n_clusters = check_cluster_count("n_clusters", self.n_clusters, data.values)
        return n_clusters, check_axis_count("n_components", self.n_components, n_clusters, *data.most_axes)


@dataclass(eq=False, repr=False)
class RandomSpec(Spec):
    """For a method that draws random starts."""

    _: KW_ONLY
    n_init: int | str = "auto"
    random_state: Any = None
    n_jobs: int | None = None

    def _workers(self) -> int | None:
        return check_jobs(self.n_jobs)

    def _budget(self) -> int | None:
        return None if self.n_init == "auto" else check_count("n_init", self.n_init, high=MAX_STARTS)

    def _draw_seed(self) -> int:
        """`random_state` means what it does in scikit-learn, where None is NumPy's global generator."""
        state = np.random if self.random_state is None else self.random_state
        if not hasattr(state, "randint"):
            state = np.random.RandomState(check_count("random_state", state, 0, 2**32 - 1))
        return int(state.randint(2**31 - 1))


@dataclass(eq=False, repr=False, kw_only=True)
class JointSpec(RandomSpec):
    """For a method that searches for a partition and a subspace together, and can take a warm start."""

    init: Any = "search"

    def _run(
        self, optimum: Callable[..., Optimum], encoded: Encoded, n_clusters: int, n_axes: int
    ) -> Optimum:
        budget, seed = self._budget(), self._draw_seed()
        return optimum(budget, seed, self._start(encoded, n_clusters, n_axes, seed), self._workers())

    def _start(self, encoded: Encoded, n_clusters: int, n_axes: int, seed: int) -> Ints | None:
        n_rows = encoded.matrix.shape[0]
        if not isinstance(self.init, str):
            labels, names = pd.factorize(np.asarray(self.init).ravel())
            if len(labels) != n_rows or len(names) != n_clusters or labels.min() < 0:
                raise ValueError(
                    f"init must put each of the {n_rows} rows in one of {n_clusters} clusters, "
                    f"but has {(labels >= 0).sum()} labels of {len(names)} kinds"
                )
            return labels.astype(np.int64)
        kind = check_choice("init", self.init, ("search", "k-means", "tandem"))
        if kind == "search":
            return None
        matrix = encoded.matrix
        if kind == "tandem":
            matrix = as_matrix(matrix @ encoded.principal_axes()[1][:, :n_axes])
        if matrix.categories is None:
            return kmeans_labels(matrix.numeric.T, n_clusters, None, seed, self._workers())
        # k-means is reduced k-means with room for all the centroids.
        n_axes = check_axis_count("n_components", None, n_clusters, *encoded.data.most_axes)
        problem = build_problem(matrix, n_clusters, n_axes, REDUCED, str)
        return subspace_optimum(problem, None, seed, None, self._workers()).labels


def effort_spent(best: Optimum, **details: Any) -> dict[str, Any]:
    """The `notes` and `details` of a solution that say how the search went."""
    n_rounds, n_best, n_descents, by_consensus = best.effort
    outcome = "same clusters, but for borderline rows, found" if by_consensus else "best value reached"
    return {
        "notes": (f"{outcome} in {n_best} of {n_rounds} rounds ({n_descents:,} descents)",),
        "details": {"n_rounds": n_rounds, "n_best": n_best, "n_descents": n_descents} | details,
    }
