"""Choosing the numbers of clusters and dimensions over a grid, for any method."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

import pyclustrd
from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.inputs import Data, check_count, check_counts
from pyclustrd.core.names import counted
from pyclustrd.core.r_arguments import Choice, match_arg
from pyclustrd.core.summary import Summarised, Summary
from pyclustrd.fitting.fitter import Study, study_of
from pyclustrd.fitting.solution import Solution, solution_of
from pyclustrd.rbase.dissimilarities import Gower
from pyclustrd.rbase.random import RRandom
from pyclustrd.solvers.validity import calinski_harabasz_each, silhouettes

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

    @property
    def best_score(self) -> float:
        """`critbest` before rounding."""
        return float((np.nanmax if self.higher_is_better else np.nanmin)(self.grid.to_numpy()))

    def summary(self) -> Summary:
        spaces = {"full": " in the full space", "low": " in the reduced space"}
        space = "" if self.crit == "crit" else spaces[self.dst]
        tables = {"Clusters (rows) by dimensions (columns)": self.grid}
        tables["Clusters of the best fit"] = pd.DataFrame(
            {"size": self.solution.sizes}
            | ({} if self.cluasw is None else {"silhouette": self.cluasw.values}),
            self.solution.cluster_names,
        )
        return Summary(
            f"{self.solution.method}: the best fit has {self.nclusbest} clusters "
            f"in {counted(self.ndimbest, 'dimension')}",
            [
                f"{self.criterion_name}{space} = {self.best_score:.4f} "
                f"({'higher' if self.higher_is_better else 'lower'} is better)",
                *self._departing(),
            ],
            tables,
        )

    def plot(self, ax: Axes | None = None) -> Axes:
        """The grid. `clusobjbest.plot()` draws the best fit."""
        return pyclustrd.plots.tuning(self, ax=ax)


def tune(
    estimator: Any,
    data: Any,
    nclusrange: Any,
    ndimrange: Any = None,
    criterion: Choice = "asw",
    dst: Choice = "full",
    seed: int | RRandom | None = None,
    n_jobs: int | None = None,
) -> TuneClusResult:
    """Fit and score each cell with more clusters than dimensions, and keep the best.

    `estimator` is one of the package's estimators, or a pipeline that ends in one. `criterion` and `dst` are
    those of `tuneclus`. Every cell gets the same `seed`, by default the estimator's `random_state`;
    a stream runs through the cells in turn, clusters outside.
    Ties go to the fewest clusters, then the fewest dimensions.

    Left out, `ndimrange` is 2 and 3, and 1 too if 2 clusters are to be tried.
    """
    study, n_jobs = study_of(estimator, data, seed), parallel.check_jobs(n_jobs)
    clusters = check_counts("nclusrange", nclusrange, 1, *most_clusters(study.data))
    if ndimrange is None:
        most = min(3, study.data.most_axes[0])
        ndimrange = range(min(2 if min(clusters) > 2 else 1, most), most + 1)
    dimensions = check_counts("ndimrange", ndimrange, 1, *study.data.most_axes)
    return search_grid(study, clusters, dimensions, criterion, dst, seed, n_jobs)


def search_grid(
    study: Study,
    clusters: list[int],
    dimensions: list[int],
    criterion: Choice,
    dst: Choice,
    seed: int | RRandom | None,
    n_jobs: int | None = None,
    preferred: Callable[[Ints], tuple[int, int]] | None = None,
) -> TuneClusResult:
    """`preferred` is given the rows and columns of the cells that tie. Its cell wins if it is one of them."""
    table, stream = study.data, study.stream
    criterion = match_arg("criterion", criterion, ("asw", "ch", "crit"), several_ok=True)
    dst = match_arg("dst", dst, ("full", "low"), several_ok=True)
    places = np.argwhere(np.greater.outer(clusters, dimensions))
    cells = [(clusters[row], dimensions[column]) for row, column in places]
    if not cells:
        raise ValueError("nclusrange must hold a number of clusters larger than a number in ndimrange")
    check_count("ndimrange", max(d for _, d in cells), 1, *table.most_axes)

    chained = isinstance(seed, RRandom)
    fit_cell = partial(_fit_cell, study, stream if chained else stream.seed)
    fits = list(map(fit_cell, cells)) if chained else parallel.run(fit_cell, cells, n_jobs, progress="Tuning")
    solutions = [solution_of(fit) for fit in fits]
    scores, widths = _score(solutions, table, criterion, dst, n_jobs)

    top = scores.max() if _higher_is_better(criterion, solutions[0]) else scores.min()
    tied = np.flatnonzero(np.isclose(scores, top, rtol=_TIE, atol=0))
    wanted = preferred and preferred(places[tied])
    best = min(tied, key=lambda cell: (tuple(places[cell]) != wanted, cells[cell]))
    grid = np.full((len(clusters), len(dimensions)), np.nan)
    grid[np.greater.outer(clusters, dimensions)] = scores
    names = pd.Index(clusters, name="nclus"), pd.Index(dimensions, name="ndim")
    winner, cluster_widths = solutions[best], None
    if widths is not None:
        means = np.bincount(winner.labels, widths[best]) / winner.sizes
        cluster_widths = pd.Series(means, winner.cluster_names, name="silhouette")
    return TuneClusResult(
        clusobjbest=study.for_user(fits[best]),
        nclusbest=cells[best][0],
        ndimbest=cells[best][1],
        critbest=float(scores[best].round(3)),
        critgrid=pd.DataFrame(grid.round(3), *names),
        crit=criterion,
        cluasw=cluster_widths,
        grid=pd.DataFrame(grid, *names),
        dst=dst,
        seed=None if chained else stream.seed,
    )._departed({name: True for fit in fits for name in getattr(fit, "_departures", ())})


def silhouette_scorer(estimator: Any, X: Any, y: Any = None) -> float:
    """For `GridSearchCV(..., scoring=silhouette_scorer)`: the average silhouette width of the rows of `X`.

    The rows get their clusters from `predict`, and are measured among all the scaled variables, so that fits
    with other numbers of clusters or dimensions can be compared. Its time grows with the square of the rows.
    """
    points, labels = _placed(estimator, X)
    return float(silhouettes(points, [labels]).mean())


def calinski_harabasz_scorer(estimator: Any, X: Any, y: Any = None) -> float:
    """As `silhouette_scorer`, with the Calinski-Harabasz index, whose time is linear in the rows."""
    points, labels = _placed(estimator, X)
    return float(calinski_harabasz_each(points, [labels])[0]) if 0 < labels.max() < len(labels) - 1 else 0.0


def _placed(estimator: Any, rows: Any) -> tuple[Floats | Gower, Ints]:
    """The rows in the full space, and their clusters, numbered with no gaps."""
    if len(getattr(estimator, "steps", ())) > 1:
        rows, estimator = estimator[:-1].transform(rows), estimator[-1]
    encoder, labels = solution_of(estimator).encoder, estimator.predict(rows)
    return encoder.full_space(encoder.check(rows)), np.unique(labels, return_inverse=True)[1]


def most_clusters(table: Data) -> tuple[int, str]:
    """With a cluster for every row, neither index is defined."""
    return len(table.values) - 1, "that these rows allow"


def _fit_cell(study: Study, seed: Any, cell: tuple[int, int]) -> Any:
    return study.fitter.fit(study.data, *cell, seed)


def _higher_is_better(criterion: str, solution: Solution) -> bool:
    return criterion != "crit" or solution.higher_is_better


def _score(
    solutions: list[Solution], data: Data, criterion: str, dst: str, n_jobs: int | None
) -> tuple[Floats, Floats | None]:
    """Each fit's score and, for "asw", the silhouette widths of its rows."""
    if criterion == "crit":
        return np.array([fit.objective for fit in solutions]), None
    if dst == "full":
        spaces = [(solutions[0].encoder.full_space(data), [fit.labels for fit in solutions])]
    else:
        spaces = [(fit.scores, [fit.labels]) for fit in solutions]
    if criterion == "ch":
        return np.hstack([calinski_harabasz_each(points, labels, n_jobs) for points, labels in spaces]), None
    widths = np.vstack([silhouettes(points, labels, n_jobs) for points, labels in spaces])
    return widths.mean(axis=1), widths
