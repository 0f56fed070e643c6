"""What the search needs to know of a model, and the fits that it passes around."""

from typing import NamedTuple, Protocol, Self

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.solvers.matrix import DataMatrix

_NO_GROUPS = np.empty(0, np.int64)


class Found(NamedTuple):
    value: float  # lower is better
    labels: Ints
    loadings: Floats  # d x p
    groups: Ints = _NO_GROUPS  # CDPCA's partition of the variables


class Round(NamedTuple):
    number: int  # chooses the kind of fresh start
    seed: int
    descents: int  # the most that it may use
    start: Ints | Found | None  # a partition or a fit, or None for a fresh start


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

    def explore(self, plan: Round) -> tuple[Found, int]:
        """Run one round; return its best fit and the descents used."""

    def fit_axes(self, found: Found, sums: Floats, sizes: Ints) -> Found:
        """The fit with the best loadings for the partition that has these cluster sums, and its value."""
