"""biplotbootGUI's `CDpca`: clustering and disjoint principal component analysis."""

from __future__ import annotations

import math
import time
import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints, Labelled, row_blocks
from pyclustrd.core.inputs import (
    MAX_STARTS,
    Data,
    check_cluster_count,
    check_count,
    check_data,
    check_flag,
    check_number,
)
from pyclustrd.core.summary import Summary
from pyclustrd.fitting.encoder import standardise
from pyclustrd.fitting.solution import ClusteringResult, Solution
from pyclustrd.methods.disjoint.solution import disjoint_solution
from pyclustrd.rbase.random import RRandom, as_stream
from pyclustrd.solvers.disjoint_starts import best_of_runs

_CLASS_COLUMN = pd.Index(["CDPCA Class"])  # made once, as pandas is slow to make an index of text


@dataclass(frozen=True, eq=False, repr=False)
class CDpcaResult(ClusteringResult):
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
        # Not `dorder`, which divides by n - 1 where the data are scaled by n.
        shares = 100 * self.solution.scores.var(axis=0) / len(self.solution.loadings)
        shared = self.solution.summary(
            f"best run {self.loop}, after {self.iter} iterations; error {self.Enorm:.5f}"
            + ("" if self.seed is None else f"; seed {self.seed}"),
            "variance explained by the components: " + ", ".join(f"{share:.2f}%" for share in shares),
            *self._settling(),
            *self._departing(),
        )
        if self.pseudocm is None:
            return shared
        return replace(shared, tables={**shared.tables, "Pseudo confusion matrix": self.pseudocm})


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
    n_rows, n_variables = table.shape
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
        encoded = standardise(table, ddof=0)
        scaled = encoded.points
        best = best_of_runs(scaled, P, Q, *settings, stream)
        seconds = time.perf_counter() - began
        labels, scores = best.labels, encoded.matrix @ best.loadings
        shares = np.round(scores.var(axis=0, ddof=1) * 100 / n_variables, 2)
        order = np.argsort(-shares, kind="stable")
        fit = disjoint_solution(encoded, labels, best.loadings, scores, order, first_label=1)
        error = _residual_norm(scaled, fit) / n_rows

    F = fit.objective
    tableclass = pd.DataFrame(labels[:, None] + 1, table.rows, _CLASS_COLUMN.view(), copy=False)
    if classes is not None:
        tableclass.insert(0, "Real Class", classes)
    result = CDpcaResult(
        timeallloops=seconds,
        timebestloop=best.seconds,
        loop=best.number + 1,
        iter=best.iterations,
        bcdevTotal=100 * F / scaled.size,
        bcdev=100 * F / float((fit.scores**2).sum()),
        V=table.labelled(_indicator(best.groups, Q)[:, order], table.columns, fit.axis_names),
        U=table.labelled(_indicator(labels, P), table.rows, fit.cluster_names, copy=False),
        A=table.labelled(fit.loadings, table.columns, fit.axis_names),
        F=F,
        Enorm=error,
        tableclass=tableclass,
        pseudocm=None if classes is None else _confusion(tableclass, P),
        Y=table.labelled(fit.scores, table.rows, fit.axis_names),
        Ybar=table.labelled(fit.centroids, fit.cluster_names, fit.axis_names),
        dorder=table.labelled(shares[order], fit.axis_names),
        Xscale=table.labelled(scaled, table.rows, table.columns, copy=False),
        seed=None if stream is seed else stream.seed,
        solution=fit,
    )
    if cdpcaplot:
        result.plot()
    return result._departed(
        {
            "empty-component": best.repaired,
            "one-component": Q == 1,
            "one-cluster-of-rows": P == 1,
            "as-many-sets-as-items": n_variables == Q or n_rows == P,
            "zero-tolerance": tol == 0,
        }
    )


def _check_classes(class_: Any, table: Data) -> Any:
    if np.ndim(class_) == 0:
        raise ValueError(f"class_ must give a class for each row, not {class_!r}: give P and Q by name")
    classes = np.asarray(class_).ravel()
    if len(classes) != len(table.values):
        raise ValueError(
            f"class_ must give a class for each of the {len(table.values)} rows, but has {len(classes)}"
        )
    if (missing := pd.isna(classes)).any():
        row = table.row_name(int(missing.argmax()))
        warnings.warn(f"class_ is missing in {row}: as in R, pseudocm leaves such rows out", stacklevel=3)
    return classes


def _confusion(tableclass: pd.DataFrame, n_clusters: int) -> pd.DataFrame:
    """A cluster has its column even if none of its rows has a class."""
    counts = tableclass.groupby(list(tableclass), observed=True).size().unstack(fill_value=0)
    return counts.reindex(columns=pd.Index(np.arange(n_clusters) + 1, name=_CLASS_COLUMN[0]), fill_value=0)


def _indicator(labels: Ints, count: int) -> Ints:
    return (labels[:, None] == np.arange(count)).astype(np.int64)


def _residual_norm(scaled: Floats, fit: Solution) -> float:
    """|X - U Ybar A'|."""
    centres = fit.loadings @ fit.centroids.T
    blocks = (scaled[rows].T - centres[:, fit.labels[rows]] for rows in row_blocks(*scaled.shape))
    return math.sqrt(sum(np.einsum("ij,ij", residuals, residuals) for residuals in blocks))
