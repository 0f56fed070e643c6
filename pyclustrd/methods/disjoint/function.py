"""biplotbootGUI's `CDpca`: clustering and disjoint principal component analysis."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyclustrd.core import parallel, solution
from pyclustrd.core.arrays import Floats, Ints, Labelled
from pyclustrd.core.inputs import (
    MAX_STARTS,
    Data,
    check_cluster_count,
    check_count,
    check_data,
    check_flag,
    check_number,
)
from pyclustrd.core.solution import Solution
from pyclustrd.core.summary import Summarised, Summary, summarise
from pyclustrd.rbase.random import RRandom, as_stream
from pyclustrd.solvers.canonical import fix_signs
from pyclustrd.solvers.disjoint import between_ss
from pyclustrd.solvers.disjoint_starts import best_of_runs

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class CDpcaResult(Summarised):
    """The fields of R's result, then the seed."""

    timeallloops: float
    timebestloop: float
    loop: int
    iter: int
    bcdevTotal: float
    bcdev: float
    V: Labelled
    U: Labelled
    A: Labelled
    F: float
    Enorm: float
    tableclass: pd.DataFrame
    pseudocm: pd.DataFrame | None
    Y: Labelled
    Ybar: Labelled
    dorder: Labelled
    Xscale: Labelled
    seed: int | None  # None if a stream was continued
    solution: Solution

    def summary(self) -> Summary:
        """What R's `CDpcaSummary` prints, with the clusters and the loadings."""
        shared = summarise(
            self.solution,
            f"best run {self.loop}, after {self.iter} iterations; error {self.Enorm:.5f}"
            + f"; seed {self.seed}" * (self.seed is not None),
            "variance explained by the components: " + ", ".join(f"{share:.2f}%" for share in self.dorder),
        )
        if self.pseudocm is None:
            return shared
        return replace(shared, tables={**shared.tables, "Pseudo confusion matrix": self.pseudocm})

    def plot(self, ax: Axes | None = None, **options: Any) -> Axes:
        """The map of rows and centroids."""
        from pyclustrd import plots

        return plots.rows(self, ax=ax, **options)


def CDpca(
    data: Any,
    class_: Any = None,
    P: int | None = None,
    Q: int | None = None,
    SDPinitial: bool = False,
    tol: float = 1e-5,
    maxit: int = 100,
    r: int = 30,
    cdpcaplot: bool = False,
    seed: int | RRandom | None = None,
) -> CDpcaResult:
    """Cluster the rows, and split the variables into groups with one component each: R's answer for R's seed.

    Maximises F = |U Ybar|^2, the between-cluster sum of squares of the scores of the data standardised
    with divisor n (Vichi & Saporta 2009).

    Args:
        data: a DataFrame or array, one row an object.
        class_: a known class for each row, to tabulate against the clusters. It does not affect the fit.
        P: the number of clusters of rows.
        Q: the number of components.
        SDPinitial: start from spectral k-means, not at random.
        tol: a run ends when a step gains no more than this in F.
        maxit: the most steps in a run.
        r: the number of runs.
        cdpcaplot: also draw the map of rows.
        seed: a number, as for `set.seed`; an `RRandom` to continue; or None for a fresh seed.
    """
    if P is None or Q is None:
        raise TypeError("CDpca needs P (clusters) and Q (components) by name, as in CDpca(data, P=3, Q=2)")
    table = check_data(data)
    n_rows, n_variables = table.values.shape
    classes = None if class_ is None else _check_classes(class_, table)
    P = check_cluster_count("P", P, table.values)
    Q = check_count("Q", Q, high=n_variables, of="variables")
    settings = (
        check_flag("SDPinitial", SDPinitial),
        check_number("tol", tol, 0),
        check_count("maxit", maxit),
        check_count("r", r, high=MAX_STARTS),
    )
    cdpcaplot, stream, began = check_flag("cdpcaplot", cdpcaplot), as_stream(seed), time.perf_counter()

    with parallel.single_blas_thread():
        scaled, scaling = table.scaled(center=True, scale=True, ddof=0)
        best = best_of_runs(scaled, P, Q, *settings, stream)
        seconds = time.perf_counter() - began
        shares = np.round((scaled @ best.loadings).var(axis=0, ddof=1) * 100 / n_variables, 2)
        order = np.argsort(-shares, kind="stable")
        labels, loadings = best.labels, fix_signs(best.loadings[:, order])
        F = between_ss(scaled, labels, loadings)
        fit = solution.build(
            "CDPCA", table, scaled, scaling, labels, loadings, F, "F", first_label=1, disjoint=True
        )
        error = _residual_norm(scaled, fit) / n_rows

    columns = (
        {"CDPCA Class": labels + 1} if classes is None else {"Real Class": classes, "CDPCA Class": labels + 1}
    )
    tableclass = pd.DataFrame(columns, index=table.rows)
    result = CDpcaResult(
        timeallloops=seconds,
        timebestloop=best.seconds,
        loop=best.number + 1,
        iter=best.iterations,
        bcdevTotal=100 * F / scaled.size,
        bcdev=100 * F / float((fit.scores**2).sum()),
        V=table.labelled(_indicator(best.groups, Q)[:, order], table.columns, fit.axis_names),
        U=table.labelled(_indicator(labels, P), table.rows, fit.cluster_names),
        A=table.labelled(loadings, table.columns, fit.axis_names),
        F=F,
        Enorm=error,
        tableclass=tableclass,
        pseudocm=None
        if classes is None
        else tableclass.groupby(list(columns), observed=True).size().unstack(fill_value=0),
        Y=table.labelled(fit.scores, table.rows, fit.axis_names),
        Ybar=table.labelled(fit.centroids, fit.cluster_names, fit.axis_names),
        dorder=table.labelled(shares[order], fit.axis_names),
        Xscale=table.labelled(scaled, table.rows, table.columns),
        seed=None if stream is seed else stream.seed,
        solution=fit,
    )
    if cdpcaplot:
        result.plot()
    return result


def _check_classes(class_: Any, table: Data) -> Any:
    if np.ndim(class_) == 0:
        raise ValueError(f"class_ must give a class for each row, not {class_!r}: give P and Q by name")
    classes = np.asarray(class_).ravel()
    if len(classes) != len(table.values):
        raise ValueError(
            f"class_ must give a class for each of the {len(table.values)} rows, but has {len(classes)}"
        )
    if (missing := pd.isna(classes)).any():
        raise ValueError(f"class_ is missing in {table.row_name(int(missing.argmax()))}")
    return classes


def _indicator(labels: Ints, count: int) -> Ints:
    return (labels[:, None] == np.arange(count)).astype(np.int64)


def _residual_norm(scaled: Floats, fit: Solution) -> float:
    """|X - U Ybar A'|."""
    residuals = (fit.loadings @ fit.centroids.T)[:, fit.labels]
    residuals -= scaled.T
    return float(np.linalg.norm(residuals))
