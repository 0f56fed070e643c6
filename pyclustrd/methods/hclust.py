"""R's `hclust`, `as.hclust` and `cutree`."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

import pyclustrd
from pyclustrd.core.arrays import Floats, Ints, Labelled
from pyclustrd.core.inputs import check_count, check_number
from pyclustrd.core.r_arguments import as_integer, match_arg
from pyclustrd.core.summary import Summarised, Summary
from pyclustrd.methods.dissimilarity import LARGEST, refuse_distances
from pyclustrd.methods.dist import Dist, as_dist
from pyclustrd.rbase.agglomeration import METHODS, agglomerate
from pyclustrd.solvers import hierarchy

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Merges(Summarised):
    """What the trees of `hclust`, `agnes` and `diana` share.

    In `merge`, -j is row j and j is the cluster of step j, from 1.
    """

    merge: Ints
    height: Floats
    order: Ints

    @property
    def merge_heights(self) -> Floats:
        """The height of each step of `merge`."""
        return self.height

    @property
    def linkage_matrix(self) -> Floats:
        """The same tree in the form that `scipy.cluster.hierarchy` takes."""
        pairs = nodes(self.merge)
        return np.column_stack([pairs, self.merge_heights, hierarchy.merged_sizes(pairs)])

    def as_hclust(self) -> HclustResult:
        raise NotImplementedError

    def plot(self, *arguments: Any, **options: Any) -> Axes:
        """The dendrogram, with the arguments of `pyclustrd.plots.tree`."""
        return pyclustrd.plots.tree(self, *arguments, **options)


@dataclass(frozen=True, eq=False, repr=False)
class HclustResult(Merges):
    """The fields of R's `hclust` object."""

    labels: pd.Index | None
    method: str | None
    dist_method: str | None

    def as_hclust(self) -> HclustResult:
        return self

    def summary(self) -> Summary:
        facts = {"Cluster method": self.method, "Distance": self.dist_method}
        lines = [f"{name}: {fact}" for name, fact in facts.items() if fact]
        return Summary(f"Hierarchical clustering of {len(self.order):,} rows", lines, {})


def hclust(d: Any, method: str = "complete", members: Any = None) -> HclustResult:
    """Agglomerative clustering, as R's `hclust`, with R's choice among equal distances.

    `d` comes from `dist` or `as_dist`. `method` is "ward.D", "ward.D2", "single", "complete", "average",
    "mcquitty", "median" or "centroid"; the last two are meant for squared distances. `members` gives the
    size of each cluster, if `d` holds the distances between clusters.
    """
    if isinstance(method, str) and method.lower() == "ward":
        warnings.warn('as in R, "ward" means "ward.D"; SciPy\'s "ward" is "ward.D2"', stacklevel=2)
        method = "ward.D"
    method = match_arg("method", method, METHODS)
    d = _checked_distances(d)
    if members is not None:
        members = np.asarray(members, dtype=np.float64)
        if members.shape != (d.Size,) or not ((members > 0) & (members < 1e18)).all():
            raise ValueError(f"members must hold a size above 0 for each of the {d.Size:,} rows")
    pairs, heights = agglomerate(np.ascontiguousarray(d.values, np.float64), d.Size, method, members)
    merge, order = hierarchy.as_in_r(pairs)
    return HclustResult(merge, heights, order, d.Labels, method, d.method)


def as_hclust(x: Merges) -> HclustResult:
    """R's `as.hclust`: a tree of `agnes` or `diana` with the fields of `hclust`, and the rows' labels."""
    return _checked_tree(x).as_hclust()


def cutree(tree: Merges, k: Any = None, h: Any = None) -> Labelled:
    """Each row's cluster, from 1, when the tree is cut into `k` clusters or at height `h`, as R's `cutree`.

    Several values give a table with a column for each. If both are given, `k` counts. As in R, the rows of
    a tree of `agnes` or `diana` get their labels only from `cutree(as_hclust(tree), ...)`.
    """
    asked, n_rows = np.ravel(h if k is None else k).tolist(), len(_checked_tree(tree).order)
    if asked in ([], [None]):
        raise ValueError("give k, the number of clusters, or h, the height of the cut")
    if k is not None:
        counts = asked = [check_count("k", as_integer("k", count), high=n_rows, of="rows") for count in asked]
    elif (np.diff(tree.merge_heights) < 0).any():
        raise ValueError("a merge of this tree is lower than the one before it, so cut it by k and not by h")
    else:
        heights = [check_number("h", height, -np.inf) for height in asked]
        counts = (n_rows - np.searchsorted(tree.merge_heights, heights, side="right")).tolist()
    pairs = nodes(tree.merge)
    cuts = np.column_stack([hierarchy.cut(pairs, count) + 1 for count in counts])
    if not isinstance(tree, HclustResult) or tree.labels is None:
        return cuts[:, 0] if len(counts) == 1 else cuts
    return pd.Series(cuts[:, 0], tree.labels) if len(counts) == 1 else pd.DataFrame(cuts, tree.labels, asked)


def nodes(merge: Ints) -> Ints:
    """R's `merge` in SciPy's numbers: the rows from 0, and then the merges."""
    return np.where(merge < 0, -merge - 1, merge + len(merge)).astype(np.int64)


def _checked_tree(tree: Any) -> Merges:
    if not isinstance(tree, Merges):
        raise TypeError(f"tree must be a result of hclust, agnes or diana, not {type(tree).__name__}")
    return tree


def _checked_distances(d: Any) -> Dist:
    if not isinstance(d, Dist):
        if np.ndim(d) != 1:
            raise ValueError(
                "d must be distances: pass dist(data), or as_dist(table) for a square table of them"
            )
        d = as_dist(d)
    if d.Size < 2 or len(d) != d.Size * (d.Size - 1) // 2:
        raise ValueError(f"a tree needs the distances of 2 or more rows, and d has {len(d):,} of {d.Size:,}")
    refuse_distances(d, least=-LARGEST)
    return d
