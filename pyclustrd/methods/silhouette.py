"""`silhouette` of R's `cluster` package."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

import pyclustrd
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.names import counted
from pyclustrd.core.summary import Summarised, Summary
from pyclustrd.methods.daisy import measure_of
from pyclustrd.methods.dissimilarity import as_distances, refuse_distances
from pyclustrd.methods.dist import Dist
from pyclustrd.rbase.dissimilarities import Condensed, Measure
from pyclustrd.solvers.validity import Neighbours, neighbours

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_ROWS = 2_000_000  # their pairs take about an hour
_COLUMNS = pd.Index(["cluster", "neighbor", "sil_width"])


class Silhouette(pd.DataFrame):
    """A table with each row's `cluster`, the nearest other cluster as its `neighbor`, and its `sil_width`."""

    def summary(self) -> SilhouetteSummary:
        by_cluster = self.groupby("cluster")["sil_width"]
        return SilhouetteSummary(by_cluster.mean(), by_cluster.size(), float(self["sil_width"].mean()))

    def plot(self, ax: Axes | None = None, **options: Any) -> Axes:  # type: ignore[override]
        """The silhouette plot, with the arguments of `pyclustrd.plots.silhouette`."""
        return pyclustrd.plots.silhouette(self, ax, **options)


@dataclass(frozen=True, eq=False, repr=False)
class SilhouetteSummary(Summarised):
    """The fields of R's `summary` of a silhouette that scripts use."""

    clus_avg_widths: pd.Series[float]
    clus_sizes: pd.Series[int]
    avg_width: float

    def summary(self) -> Summary:
        return Summary(
            f"Silhouette of {self.clus_sizes.sum():,} rows in {counted(len(self.clus_sizes), 'cluster')}",
            [f"average width = {self.avg_width:.4f} (higher is better)"],
            {"Clusters": pd.DataFrame({"size": self.clus_sizes, "average width": self.clus_avg_widths})},
        )


def silhouette(x: Any, dist: Any = None, dmatrix: Any = None, *, data: Any = None) -> Silhouette:
    """Each row's silhouette width, as R's `silhouette`.

    `x` holds a whole number for each row's cluster, or is a result that does. The distances are given as
    `dist`, as the square table `dmatrix`, or by the `data`, which are measured as `daisy` would, with no
    table of distances. A result of `pam` needs none of them, and its rows come sorted as in its plot.
    """
    sources = [source for source in (dist, dmatrix, data) if source is not None]
    of_pam = hasattr(x, "silinfo")
    if of_pam and not sources and x.silinfo is not None:
        return Silhouette(x.silinfo.widths.copy())
    given = clusters_of(x, "x")
    codes, labels = np.unique(given, return_inverse=True)
    if not 1 < len(codes) < len(labels):
        raise ValueError(
            "a silhouette needs 2 or more clusters, and fewer clusters than rows, "
            f"but x has {counted(len(codes), 'cluster')} of {counted(len(labels), 'row')}"
        )
    if len(sources) != 1:
        raise ValueError("give the distances in one way: as dist, as dmatrix, or by the data")
    measure, rows = _measure(data) if data is not None else stored_measure(sources[0])
    if measure.n_rows != len(labels):
        raise ValueError(
            f"x has the clusters of {len(labels):,} rows, but the distances are of {measure.n_rows:,}"
        )
    own_rows = given.index if isinstance(given, pd.Series) else None
    if own_rows is not None and rows is not None and not rows.equals(own_rows) and set(rows) == set(own_rows):
        raise ValueError(
            "x has the rows in another order than the distances: put it in theirs, or pass its values"
        )
    rows = own_rows if rows is None else rows
    found = checked_neighbours(measure, [labels], rows)
    if of_pam:
        table, widths = sorted_silhouette(labels, found, rows)
        if not np.allclose(widths, x.silinfo.widths["sil_width"]):
            warnings.warn("these are not the fit's own distances, and R would ignore them", stacklevel=2)
        return table
    return _table(codes[labels], codes[found.cluster[0]], found.widths[0], rows)


def sorted_silhouette(labels: Ints, found: Neighbours, rows: pd.Index | None) -> tuple[Silhouette, Floats]:
    """The table of `pam`, by cluster and falling width, and those widths, which it rounds its own way."""
    inside, outside = found.inside[0], found.outside[0]
    with np.errstate(divide="ignore", invalid="ignore"):
        widths = np.where(inside < outside, 1 - inside / outside, 0.0)
        widths = np.where(inside > outside, outside / inside - 1, widths)
    order = np.lexsort((-widths, labels))
    names = order + 1 if rows is None else rows[order]
    return _table(labels[order] + 1, found.cluster[0][order] + 1, widths[order], names), widths[order]


def _table(cluster: Ints, neighbor: Ints, widths: Floats, rows: Any) -> Silhouette:
    table = Silhouette({0: cluster, 1: neighbor, 2: widths}, rows, copy=False)
    table.columns = _COLUMNS.view()  # quicker than new names
    return table


def clusters_of(result: Any, name: str) -> Any:
    """The whole numbers in a vector, or in a result's `clustering` or `cluster`. A Series stays one."""
    labels = result
    for field in ("clustering", "cluster"):
        if isinstance(result, dict) and field in result:
            labels = result[field]
        elif not isinstance(result, pd.Series) and hasattr(result, field):
            labels = getattr(result, field)
    numbers = np.asarray(labels)
    if numbers.dtype.kind == "O" and numbers.ndim == 1:
        numbers = pd.to_numeric(numbers, errors="coerce")
    whole = numbers.dtype.kind in "biu" or (
        numbers.dtype.kind == "f" and ((np.abs(numbers) < 2**53) & (numbers == np.rint(numbers))).all()
    )
    if numbers.ndim != 1 or not whole:
        raise ValueError(
            f"{name} must hold a whole number for each row's cluster, with no gap, or be a result that has "
            f"those as `cluster` or `clustering`, but it is {result!r:.80}"
        )
    numbers = numbers.astype(np.int64)
    return pd.Series(numbers, labels.index, copy=False) if isinstance(labels, pd.Series) else numbers


def stored_measure(distances: Any) -> tuple[Measure, pd.Index | None]:
    """Checked distances, and the labels of their rows."""
    refuse_distances(d := as_distances(distances))
    return Condensed(d.values, d.Size), d.Labels


def checked_neighbours(measure: Measure, partitions: list[Ints], rows: pd.Index | None) -> Neighbours:
    """Distances that are computed on the way can prove to be missing or too large."""
    if measure.n_rows > MOST_ROWS:
        raise ValueError(
            f"a silhouette measures all pairs of rows, and so takes at most {MOST_ROWS:,} rows, "
            f"not {measure.n_rows:,}: use a sample of them"
        )
    found = neighbours(measure, partitions)
    alone = np.array([np.bincount(labels)[labels] == 1 for labels in partitions])
    sums: Floats = found.outside + np.where(alone, 0, found.inside)
    if not (usable := np.isfinite(sums).all(axis=0)).all():
        row = Dist(np.empty(0), measure.n_rows, rows).row_names().tolist()[usable.argmin()]
        raise ValueError(
            f"row {row!r} has no variable in common with some other, or values too large to square"
        )
    return found


def _measure(data: Any) -> tuple[Measure, pd.Index | None]:
    measure, table, _, _ = measure_of(data)
    return measure, table.rows
