"""Choosing the numbers of clusters and dimensions over a grid, for any fitter."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats
from pyclustrd.core.inputs import Data, check_choice, check_data
from pyclustrd.core.solution import Solution
from pyclustrd.core.summary import Summarised, Summary
from pyclustrd.fitters import Fitter, check_range, solution_of
from pyclustrd.rbase.random import RRandom, as_stream
from pyclustrd.solvers.validity import calinski_harabasz, silhouettes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NAMES = {"asw": "average silhouette width", "ch": "Calinski-Harabasz index"}
_TIE = 1e-12  # one partition under two numberings can score differently in the last digits


@dataclass(frozen=True, eq=False, repr=False)
class TuneClusResult(Summarised):
    """The fields of R's `tuneclus` object. `grid` is `critgrid` before rounding; skipped cells are NaN."""

    clusobjbest: Any
    nclusbest: int
    ndimbest: int
    critbest: float
    critgrid: pd.DataFrame
    crit: str
    cluasw: pd.Series[float] | None
    grid: pd.DataFrame
    dst: str
    seed: int | None

    @property
    def solution(self) -> Solution:
        return solution_of(self.clusobjbest)

    @property
    def criterion_name(self) -> str:
        return _NAMES.get(self.crit, self.solution.objective_name)

    @property
    def higher_is_better(self) -> bool:
        return _higher_is_better(self.crit, self.solution)

    def summary(self) -> Summary:
        space = {"full": " in the full space", "low": " in the reduced space"}[self.dst] * (
            self.crit != "crit"
        )
        tables = {"Clusters (rows) by dimensions (columns)": self.grid}
        tables["Clusters of the best fit"] = pd.DataFrame(
            {"size": self.solution.sizes}
            | ({} if self.cluasw is None else {"silhouette": self.cluasw.values}),
            self.solution.cluster_names,
        )
        return Summary(
            f"{self.solution.method}: the best fit has {self.nclusbest} clusters "
            f"in {self.ndimbest} dimension{'s' * (self.ndimbest != 1)}",
            [
                f"{self.criterion_name}{space} = {self.grid[self.ndimbest][self.nclusbest]:.4f} "
                f"({'higher' if self.higher_is_better else 'lower'} is better)"
            ],
            tables,
        )

    def plot(self, ax: Axes | None = None) -> Axes:
        """The grid. `clusobjbest.plot()` draws the best fit."""
        from pyclustrd import plots

        return plots.tuning(self, ax=ax)


def tune(
    fitter: Fitter,
    data: Any,
    nclusrange: Any,
    ndimrange: Any,
    criterion: str = "asw",
    dst: str = "full",
    seed: int | RRandom | None = None,
    n_jobs: int | None = None,
) -> TuneClusResult:
    """Fit and score each cell with more clusters than dimensions, and keep the best.

    Every cell gets the same `seed`; a stream runs through the cells in turn, clusters outside.
    Ties go to the fewest clusters, then the fewest dimensions.
    """
    table = check_data(data)
    criterion = check_choice("criterion", criterion, ("asw", "ch", "crit"))
    dst = check_choice("dst", dst, ("full", "low"))
    # With a cluster for every row, neither index is defined.
    clusters = check_range("nclusrange", nclusrange, 1, len(table.values) - 1, "that these rows allow")
    dimensions = check_range("ndimrange", ndimrange, 1, table.values.shape[1], "variables")
    cells = [(k, d) for k in clusters for d in dimensions if k > d]
    if not cells:
        raise ValueError("nclusrange must hold a number of clusters larger than a number in ndimrange")

    stream = as_stream(seed)
    chained = isinstance(seed, RRandom)
    fit_cell = partial(_fit_cell, fitter, table, stream if chained else stream.seed)
    fits = list(map(fit_cell, cells)) if chained else parallel.run(fit_cell, cells, n_jobs, progress="Tuning")
    solutions = [solution_of(fit) for fit in fits]
    scores, widths = _score(solutions, table, criterion, dst, n_jobs)

    top = scores.max() if _higher_is_better(criterion, solutions[0]) else scores.min()
    best = min(np.flatnonzero(np.isclose(scores, top, rtol=_TIE, atol=0)), key=lambda cell: cells[cell])
    grid = np.full((len(clusters), len(dimensions)), np.nan)
    grid[np.greater.outer(clusters, dimensions)] = scores
    names = pd.Index(clusters, name="nclus"), pd.Index(dimensions, name="ndim")
    winner, cluster_widths = solutions[best], None
    if widths is not None:
        means = np.bincount(winner.labels, widths[best]) / winner.sizes
        cluster_widths = pd.Series(means, winner.cluster_names, name="silhouette")
    return TuneClusResult(
        clusobjbest=fits[best],
        nclusbest=cells[best][0],
        ndimbest=cells[best][1],
        critbest=float(scores[best].round(3)),
        critgrid=pd.DataFrame(grid.round(3), *names),
        crit=criterion,
        cluasw=cluster_widths,
        grid=pd.DataFrame(grid, *names),
        dst=dst,
        seed=None if chained else stream.seed,
    )


def _fit_cell(fitter: Fitter, data: Data, seed: Any, cell: tuple[int, int]) -> Any:
    return fitter(data, *cell, seed)


def _higher_is_better(criterion: str, solution: Solution) -> bool:
    return criterion != "crit" or solution.disjoint


def _score(
    solutions: list[Solution], data: Data, criterion: str, dst: str, n_jobs: int | None
) -> tuple[Floats, Floats | None]:
    """Each fit's score and, for "asw", the silhouette widths of its rows."""
    if criterion == "crit":
        return np.array([fit.objective for fit in solutions]), None
    if dst == "full":
        spaces = [(solutions[0].scaling.apply(data.values), [fit.labels for fit in solutions])]
    else:
        spaces = [(fit.scores, [fit.labels]) for fit in solutions]
    if criterion == "ch":
        return np.array([calinski_harabasz(points, one) for points, labels in spaces for one in labels]), None
    widths = np.vstack([silhouettes(points, labels, n_jobs) for points, labels in spaces])
    return widths.mean(axis=1), widths
