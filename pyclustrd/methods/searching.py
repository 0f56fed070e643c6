"""What the estimators that search share: their effort, seed and warm start."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.inputs import (
    MAX_STARTS,
    Data,
    check_choice,
    check_cluster_count,
    check_count,
    default_axes,
)
from pyclustrd.methods.estimator import SubspaceClusterer
from pyclustrd.solvers.search import Optimum, kmeans_labels
from pyclustrd.solvers.subspace import REDUCED
from pyclustrd.solvers.subspace_problem import build_problem


class SearchingClusterer(SubspaceClusterer):
    """An estimator fitted by iterated local search.

    Attributes:
        n_descents_: the descents that the search made.
        n_rounds_: its independent rounds.
        n_best_: how many of those ended at the best value. One in many suggests a larger `n_init`.
    """

    def __init__(
        self,
        n_clusters: int = 3,
        n_components: int | None = None,
        *,
        init: Any = "search",
        n_init: int | str = "auto",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters, self.n_components = n_clusters, n_components
        self.init, self.n_init = init, n_init
        self.random_state, self.n_jobs = random_state, n_jobs

    def _sizes(self, data: Data) -> tuple[int, int]:
        n_clusters = check_cluster_count("n_clusters", self.n_clusters, data.values)
        n_variables = data.values.shape[1]
        if self.n_components is None:
            return n_clusters, default_axes(n_clusters, n_variables)
        return n_clusters, check_count("n_components", self.n_components, high=n_variables, of="variables")

    def _search(
        self, optimum: Callable[..., Optimum], scaled: Floats, n_clusters: int, n_axes: int
    ) -> Optimum:
        effort, seed = check_effort(self.n_init), draw_seed(self.random_state)
        best = optimum(effort, seed, self._start(scaled, n_clusters, n_axes, seed), self.n_jobs)
        self.n_rounds_, self.n_best_, self.n_descents_ = best.n_rounds, best.n_hits, best.n_descents
        return best

    def _start(self, scaled: Floats, n_clusters: int, n_axes: int, seed: int) -> Ints | None:
        if not isinstance(self.init, str):
            labels, names = pd.factorize(np.asarray(self.init).ravel())
            if len(labels) != len(scaled) or len(names) != n_clusters or labels.min() < 0:
                raise ValueError(
                    f"init must put each of the {len(scaled)} rows in one of {n_clusters} clusters, "
                    f"but has {(labels >= 0).sum()} labels of {len(names)} kinds"
                )
            return labels.astype(np.int64)
        kind = check_choice("init", self.init, ("search", "k-means", "tandem"))
        if kind == "search":
            return None
        if kind == "tandem":
            scaled = scaled @ build_problem(scaled, 1, n_axes, REDUCED, str).principal_axes()
        return kmeans_labels(scaled, n_clusters, None, seed, self.n_jobs)

    def _summary_lines(self) -> list[str]:
        return [
            f"best value reached in {self.n_best_} of {self.n_rounds_} rounds ({self.n_descents_:,} descents)"
        ]


def check_effort(n_init: int | str) -> int | None:
    return None if n_init == "auto" else check_count("n_init", n_init, high=MAX_STARTS)


def draw_seed(random_state: Any) -> int:
    return int(check_random_state(random_state).randint(2**31 - 1))
