"""clustrd's `clusmca`: three ways to cluster rows of categories and map them at once."""

from __future__ import annotations

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Labelled
from pyclustrd.core.inputs import (
    MAX_STARTS,
    check_axis_count,
    check_categorical,
    check_cluster_count,
    check_count,
    check_flag,
    check_number,
    check_partition,
)
from pyclustrd.core.names import counted
from pyclustrd.core.r_arguments import Choice, match_arg
from pyclustrd.core.summary import Summary
from pyclustrd.fitting.categories import encode_mixed
from pyclustrd.fitting.model import OwnCluster
from pyclustrd.methods.categorical import maps
from pyclustrd.methods.clustrd_result import ClustrdResult, shared_fields
from pyclustrd.rbase.random import RRandom, as_stream


@dataclass(frozen=True, eq=False, repr=False)
class ClusMCAResult(ClustrdResult):
    """`attcoord` has a row for each category. R does not keep these two settings."""

    alphak: float
    gamma: bool

    def predict(self, rows: Any) -> Labelled:
        """The cluster of each row, from 1. Named columns are matched by name, and further ones ignored."""
        fit = self.solution
        if not isinstance(fit.rule, OwnCluster):
            return super().predict(rows)
        labels = fit.predict(data := fit.encoder.read(rows))
        if len(labels) == len(fit.labels) and np.array_equal(
            data.values, fit.encoder.read(self.odata).values
        ):
            for line in self._settling():
                warnings.warn(line, stacklevel=2)
        return labels

    def summary(self) -> Summary:
        weight = f"alphak {self.alphak:g}; " if self.method == "MCAk" else ""
        summary = self.solution.summary(weight + self._starts(), *self._settling(), *self._departing())
        tables = {caption: table for caption, table in summary.tables.items() if caption != "Loadings"}
        return replace(summary, tables=tables | {"Categories": self.solution.details["category_coordinates"]})

    def _settling(self) -> list[str]:
        fit = self.solution
        if not isinstance(fit.rule, OwnCluster):
            return super()._settling()
        count = int(np.count_nonzero(np.asarray(fit.predict(self.odata)) != fit.labels + 1))
        line = "a fitted row's score depends on its own cluster, which a new row does not have"
        return [f"{line}: predict gives {counted(count, 'fitted row')} another cluster"] if count else []


def clusmca(
    data: Any,
    nclus: int,
    ndim: int | None = None,
    method: Choice = "clusCA",
    alphak: float = 0.5,
    nstart: int = 100,
    smartStart: Any = None,
    gamma: bool = True,
    seed: int | RRandom | None = None,
) -> ClusMCAResult:
    """Cluster rows of categories and map them at once, with R's answer for R's seed.

    Args:
        data: a DataFrame or array. Every column is categorical, also one of numbers.
        nclus: the number of clusters. One cluster gives multiple correspondence analysis.
        ndim: the number of dimensions; nclus - 1 if left out.
        method: "clusCA", whose criterion rises with the fit, or "iFCB" or "MCAk", whose criteria fall.
        alphak: MCAk's weight of the variables against the clusters. 1 is tandem analysis.
        nstart: the number of random starts.
        smartStart: a cluster (from 1) for each row, to start from.
        gamma: give the centroids and the categories a like spread on the map. It changes no cluster.
        seed: a number, as for `set.seed`; an `RRandom` to continue; or None for a fresh seed.
    """
    table = check_categorical(data)
    nclus = check_cluster_count("nclus", nclus, table.values)
    method = match_arg("method", method, ("clusCA", "iFCB", "MCAk"), several_ok=True)
    alphak = check_alphak(alphak) if method == "MCAk" else alphak
    gamma, nstart = check_flag("gamma", gamma), check_count("nstart", nstart, high=MAX_STARTS)
    n_rows, stream = table.shape[0], as_stream(seed)
    given = None if smartStart is None else check_partition("smartStart", smartStart, n_rows, nclus, first=1)
    with parallel.single_blas_thread():
        encoded, starts = encode_mixed(table), (nstart, stream, given)
        n_axes = check_map_axes("ndim", ndim, nclus, table.most_axes)
        if nclus == 1:
            found = maps.mca(encoded, None if ndim is None else n_axes)
        elif method == "MCAk":
            found = maps.mcak(encoded, nclus, n_axes, starts, alphak)
        else:
            found = (maps.clusca if method == "clusCA" else maps.ifcb)(encoded, nclus, n_axes, starts)
        found = found.tidied(gamma)
        fit = found.solution(encoded, first_label=1)
    del encoded  # to make room for `odata`
    centroid = table.labelled(found.centroids, fit.cluster_names, fit.axis_names)  # MCAk's can lag a step
    result = ClusMCAResult(
        **shared_fields(table, fit) | {"centroid": centroid},
        attcoord=table.labelled(found.categories, fit.column_names, fit.axis_names),
        nstart=1 if nclus == 1 else nstart,
        method=method,
        seed=None if stream is seed else stream.seed,
        alphak=alphak,
        gamma=gamma,
    )
    is_mca = nclus == 1 or (method == "MCAk" and alphak == 1)
    return result._departed(
        {
            "mca-as-it-comes": is_mca,
            "mcak-singular-inverse": method == "MCAk" and not is_mca,
            "mcak-flipped-axis": method == "MCAk" and not is_mca,
            "axis-of-noise": method != "MCAk" and n_axes == nclus > 1,
            "more-axes-than-variables": nclus > 1 and n_axes > table.shape[1],
            "unused-level": not all(counts.all() for counts in table.level_counts.values()),
        }
    )


def check_alphak(alphak: Any) -> float:
    if check_number("alphak", alphak, 0, 1) == 0:
        raise ValueError("alphak must be above 0: with no weight on the variables, any partition scores zero")
    return float(alphak)


def check_map_axes(name: str, value: Any, n_clusters: int, most: tuple[int, str]) -> int:
    count = check_axis_count(name, value, n_clusters, *most)
    return count if n_clusters == 1 else check_count(name, count, high=n_clusters, of="clusters")
