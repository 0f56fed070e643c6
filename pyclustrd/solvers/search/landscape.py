"""What the search needs to know of a model, and what it finds."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol, Self

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.solvers.matrix import DataMatrix
from pyclustrd.solvers.partition import Partition

MAX_STEPS = 1000  # of one descent


class Effort(NamedTuple):
    """What a search took."""

    n_rounds: int = 1
    n_best: int = 1  # independent rounds that ended at the best value
    n_descents: int = 1
    by_consensus: bool = False  # those rounds then agree on the clusters, and not on the value


class Optimum(NamedTuple):
    """A fit in plain arrays, as the search passes it around."""

    value: float  # lower is better
    labels: Ints
    loadings: Floats  # d x p
    groups: Ints = np.empty(0, np.int64)  # CDPCA's partition of the variables
    effort: Effort = Effort()  # of the search that returned it
    scores: Floats = np.empty((0, 0))  # n x d, once it is settled


def ranked(fits: Iterable[Optimum]) -> list[Optimum]:
    """The best first."""
    return sorted(fits, key=lambda optimum: optimum.value)


class Round(NamedTuple):
    number: int  # chooses the kind of fresh start
    seed: int
    descents: int  # the most that it may use
    start: Ints | Optimum | None  # a partition or a fit, or None for a fresh start


class Landscape(Protocol):
    """A model on some data."""

    @property
    def matrix(self) -> DataMatrix: ...

    @property
    def n_clusters(self) -> int: ...

    @property
    def n_axes(self) -> int: ...

    @property
    def work(self) -> float:
        """A rough count of the multiply-adds in one descent."""

    @property
    def n_pursued(self) -> int:
        """How many of the leading columns are worth a projection pursuit in a short search."""

    def on(self, matrix: DataMatrix) -> Self:
        """The same model on other data."""

    def natural_axes(self) -> list[Floats]:
        """The loadings (d x p) that the variances alone suggest, those of tandem analysis first."""

    def narrowed(self, leads: list[Floats], sampled: bool) -> Floats | None:
        """A few orthonormal directions (r x p), the `leads` among them, for the rounds; None for all."""

    def explore(self, plan: Round) -> tuple[Optimum, int]:
        """Run one round; return its best fit and the descents used."""

    def fit_axes(self, optimum: Optimum, partition: Partition) -> Optimum:
        """The fit with the best loadings for the partition's sums and sizes, and its value."""
