"""`pam` of R's `cluster` package."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

import pyclustrd
from pyclustrd.core.arrays import Floats, Ints, Labelled
from pyclustrd.core.inputs import MAX_STARTS, check_count, check_data, check_flag
from pyclustrd.core.names import cluster_numbers, counted
from pyclustrd.core.r_arguments import Choice, as_integer, match_arg
from pyclustrd.core.summary import Summarised, Summary
from pyclustrd.fitting.encoder import standardise
from pyclustrd.fitting.medoids import MedoidModel, StandardiserOfGaps
from pyclustrd.fitting.solution import Solution
from pyclustrd.methods.dissimilarity import Dissimilarity, Objects, objects_of
from pyclustrd.methods.silhouette import Silhouette, sorted_silhouette
from pyclustrd.rbase.medoids import VARIANTS, Medoids, extremes, find_medoids
from pyclustrd.rbase.random import RRandom, as_stream
from pyclustrd.solvers.validity import neighbours

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyclustrd.fitting.description import Description

_MOST_ROWS = 46_000  # the square table of their distances is as large as the triangle of R's 65,536
_TITLE = "Partitioning around medoids"
_PHASES = pd.Index(["build", "swap"])
_CLUSINFO = pd.Index(["size", "max_diss", "av_diss", "diameter", "separation"])
_ISOLATION = pd.CategoricalDtype(["no", "L", "L*"])


@dataclass(frozen=True, eq=False, repr=False)
class Silinfo(Summarised):
    """The silhouettes of a fit: the rows' widths, and their means by cluster and in all."""

    widths: Silhouette
    clus_avg_widths: Floats
    avg_width: float

    def summary(self) -> Summary:
        return Silhouette(self.widths).summary().summary()


@dataclass(frozen=True, eq=False, repr=False)
class PamResult(Summarised):
    """The fields of R's `pam` object. `id_med` has the medoids' rows, from 1."""

    medoids: Labelled
    id_med: Ints
    clustering: Labelled
    objective: pd.Series[float]
    isolation: pd.Series[Any]
    clusinfo: pd.DataFrame
    silinfo: Silinfo | None
    diss: Dissimilarity | None
    data: Labelled | None

    @property
    def cluster(self) -> Labelled:
        """The `clustering`, which R's `fit$cluster` finds by the beginning of its name."""
        return self.clustering

    def predict(self, rows: Any) -> Labelled:
        """The cluster of each row's nearest medoid, by the fit's metric. Columns are matched by name."""
        return self._model.predict(rows)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write what `predict` needs as JSON, for `pyclustrd.load`."""
        self._model.save(path)

    def describe(self, passive: Any = None) -> Description:
        """What sets each cluster apart. `passive` is a table of variables that were not fitted."""
        return self.solution.describe(passive)

    def plot(self, ax: Axes | None = None, **options: Any) -> Axes:
        """The silhouette plot, with the arguments of `pyclustrd.plots.silhouette`."""
        return pyclustrd.plots.silhouette(self, ax, **options)

    def summary(self) -> Summary:
        names = cluster_numbers(1, len(self.id_med))
        clusters = self.clusinfo.set_axis(names).astype({"size": int}).assign(isolation=self.isolation)
        clusters.insert(0, "medoid", self.id_med if self.medoids.ndim == 2 else list(self.medoids))
        lines = [f"mean distance to the medoid = {self.objective['swap']:.7g} (lower is better)"]
        if self.silinfo is not None:
            clusters["silhouette"] = self.silinfo.clus_avg_widths
            lines.append(f"average silhouette width = {self.silinfo.avg_width:.4f} (higher is better)")
        lines += self._departing()
        tables = {"Clusters": clusters}
        if self.medoids.ndim == 2:
            tables["Medoids"] = pd.DataFrame(self.medoids).set_axis(names).T
        return Summary(
            f"{_TITLE}: {len(self.clustering):,} rows in {counted(len(names), 'cluster')}", lines, tables
        )

    @cached_property
    def solution(self) -> Solution:
        """For descriptions and maps, which show the clusters' means among the measured variables."""
        if self.data is None:
            raise ValueError("this needs a fit of pam that kept its data, and so was not given distances")
        encoded = standardise(check_data(self.data), center=False, scale=False)
        labels, axes = np.asarray(self.clustering) - 1, np.eye(encoded.data.shape[1])
        return Solution.of(encoded, labels, axes, encoded.points, **self._headline)

    @property
    def _headline(self) -> dict[str, Any]:
        objective = float(self.objective["swap"])
        return {"method": _TITLE, "objective": objective, "objective_name": "mean distance", "first_label": 1}

    @cached_property
    def _model(self) -> MedoidModel:
        data, scaling, metric = vars(self)["_measured"]
        if data is None:
            raise ValueError("pam was given distances, and so cannot measure new rows: fit it to the data")
        if data.factors:
            name = data.column_name(min(data.factors))
            raise ValueError(f"pam took the categories of {name} for numbers, and so cannot measure new rows")
        count = data.shape[1]
        encoder = StandardiserOfGaps(data.columns, count, *(scaling or (np.zeros(count), np.ones(count))))
        return MedoidModel(
            encoder=encoder,
            loadings=np.eye(count),
            centroids=encoder.encode(data.values),
            sizes=self.clusinfo["size"].to_numpy(np.int64),
            manhattan=metric == "manhattan",
            precedence=np.argsort(self.id_med),
            **self._headline,
        )


def pam(
    x: Any,
    k: int,
    diss: bool | None = None,
    metric: Choice = "euclidean",
    medoids: Any = None,
    nstart: int | None = None,
    stand: bool = False,
    cluster_only: bool = False,
    do_swap: bool = True,
    keep_diss: bool | None = None,
    keep_data: bool | None = None,
    variant: Choice | None = None,
    pamonce: int | None = None,
    trace_lev: int = 0,
    seed: int | RRandom | None = None,
) -> Any:
    """Partitioning around `k` medoids, as R's `pam` after `set.seed(seed)`. Returns a `PamResult`.

    `x` holds data or, with `diss` or as a result of `dist` or `daisy`, dissimilarities. The search starts
    from a greedy build, from the rows `medoids` (counted from 1), or from `nstart` random draws, of which
    `variant="faster"` makes one by default. The other variants are "original", "o_1", "o_2", "f_3", "f_4" and
    "f_5", and `pamonce` numbers all seven from 0. `cluster_only` returns just the clustering. `trace_lev` is
    accepted, and prints nothing.
    """
    cluster_only, do_swap = check_flag("cluster_only", cluster_only), check_flag("do_swap", do_swap)
    number, _ = _variant_number(variant, pamonce), check_count("trace_lev", trace_lev, low=0)
    objects = objects_of("pam", x, diss, metric, stand, _MOST_ROWS)
    n_rows = objects.measure.n_rows
    if (k := check_count("k", as_integer("k", k))) >= n_rows:
        raise ValueError(f"k={k} must be less than the {n_rows} rows")
    if nstart is None and variant is not None and VARIANTS[number] == "faster":
        nstart = 1
    starts = _starts(medoids, nstart, n_rows, k, seed)
    largest = objects.checked(square := objects.measure.square())
    fits = (find_medoids(square, largest, k, start, number if do_swap else None) for start in starts)
    best = min(fits, key=attrgetter("swapped"))

    nearest = square[best.rows].argmin(axis=0)
    nearest[best.rows] = np.arange(k)  # even if two medoids are equal
    by_appearance = np.argsort(np.unique(nearest, return_index=True)[1])
    labels = np.argsort(by_appearance)[nearest]
    if cluster_only:
        return objects.by_row(labels + 1, "cluster")
    best = best._replace(rows=best.rows[by_appearance])
    result = _result(objects, square, best, labels, keep_diss, keep_data)
    return result._departed({"random-medoids": isinstance(medoids, str) and nstart is None})


def _variant_number(variant: Any, pamonce: Any) -> int:
    if variant is None:
        given = int(pamonce) if isinstance(pamonce, bool | np.bool_) else 0 if pamonce is None else pamonce
        return check_count("pamonce", given, low=0, high=len(VARIANTS) - 1)
    if pamonce is not None:
        raise ValueError("give variant or pamonce, but not both")
    return VARIANTS.index(match_arg("variant", variant, VARIANTS))


def _starts(medoids: Any, nstart: Any, n_rows: int, count: int, seed: Any) -> Any:
    """The rows from which each search begins. None stands for the greedy build."""
    n_starts = 1 if nstart is None else check_count("nstart", nstart, high=MAX_STARTS)
    if medoids is None and nstart is None:
        return [None]
    if medoids is None or (isinstance(medoids, str) and medoids == "random"):
        stream = as_stream(seed)
        return (stream.sample(n_rows, count) - 1 for _ in range(n_starts))
    rows = np.ravel(medoids)
    usable = rows.dtype.kind in "iuf" and ((rows >= 1) & (rows <= n_rows) & (rows == np.rint(rows))).all()
    if not usable or not len(rows) == len(set(rows.tolist())) == count:
        raise ValueError(
            f'medoids must be "random", or {count} different row numbers from 1 to {n_rows}, '
            f"not {medoids!r:.80}"
        )
    return [rows.astype(np.int64) - 1]


def _result(
    objects: Objects, square: Floats, best: Medoids, labels: Ints, keep_diss: Any, keep_data: Any
) -> PamResult:
    rows, sizes, data = best.rows, np.bincount(labels), objects.data
    clusinfo, isolation = _cluster_table(square, rows, labels)
    silinfo = None
    if len(rows) > 1:
        table, widths = sorted_silhouette(labels, neighbours(objects.measure, [labels]), objects.labels)
        sums = np.add.reduceat(widths, sizes.cumsum() - sizes)
        silinfo = Silinfo(table, sums / sizes, float(sums.sum() / len(labels)))
    if data is None:
        medoids = rows + 1 if (names := objects.names) is None else names[rows]
    else:
        data = replace(data, values=data.values[rows], rows=None if data.rows is None else data.rows[rows])
        medoids = data.labelled(data.values, data.rows, data.columns)
    result = PamResult(
        medoids=medoids,
        id_med=rows + 1,
        clustering=objects.by_row(labels + 1, "cluster"),
        objective=pd.Series(np.array([best.built, best.swapped]), _PHASES.view(), copy=False),
        isolation=pd.Series(
            pd.Categorical.from_codes(isolation, dtype=_ISOLATION, validate=False),
            cluster_numbers(1, len(rows)),
            copy=False,
        ),
        clusinfo=pd.DataFrame(clusinfo, columns=_CLUSINFO.view(), copy=False),
        silinfo=silinfo,
        diss=objects.kept_diss(keep_diss, by_default=data is not None),
        data=objects.kept_data(keep_data),
    )
    # What `predict` needs is no field of the result, whose fields are R's.
    vars(result)["_measured"] = data, objects.scaling, objects.metric
    return result


def _cluster_table(square: Floats, medoids: Ints, labels: Ints) -> tuple[Floats, Ints]:
    """R's `clusinfo`, and each cluster's isolation.

    A cluster is L if each of its rows is nearer to all the others than to any outside, and L* if its
    diameter is even below its separation.
    """
    inside, outside = np.zeros(len(labels)), np.full(len(labels), np.inf if len(medoids) > 1 else 0.0)
    extremes(square, labels, inside, outside)
    order, sizes = np.argsort(labels, kind="stable"), np.bincount(labels)
    firsts, to_medoid = sizes.cumsum() - sizes, square[medoids[labels], np.arange(len(labels))]
    radii, diameters = (np.maximum.reduceat(values[order], firsts) for values in (to_medoid, inside))
    separations = np.minimum.reduceat(outside[order], firsts)
    isolated = np.logical_and.reduceat((inside < outside)[order], firsts) & (sizes > 1)
    table = np.column_stack([sizes, radii, np.bincount(labels, to_medoid) / sizes, diameters, separations])
    return table, np.where(isolated, 1 + (diameters < separations), 0)
