"""A small call for each function, for each passing verdict, and for each entry of the register."""

import numpy as np
import pandas as pd

from pyclustrd import RRandom, agnes, daisy, datasets, dist, hclust, kmeans, pam
from pyclustrd.parity import Case

ECO = datasets.economies()
SMALL = ECO.iloc[:30, :5]
FEW = SMALL.iloc[:8, :3]
ONE_START = {"nclus": 3, "ndim": 2, "nstart": 1}
RAW_FKM = {"method": "FKM", "center": False, "scale": False}
BRIEF = {"nboot": 2, "nstart": 1}
# Whole numbers, so that every platform has the same bits.
FOUR_APART = 60 * np.eye(4)[np.arange(40) % 4] + np.arange(160).reshape(40, 4) ** 2 % 11
_ROWS = np.arange(700)
TALL = pd.DataFrame(
    {"a": 40 * (_ROWS % 3) + _ROWS**2 % 7, "b": _ROWS**3 % 101, "c": 40 * (_ROWS % 3 == 1) + _ROWS % 5}
)
MIRRORED = ECO[["crime", "cost_of_living", "rent"]].round().assign(safety=lambda data: 100 - data.crime)
THREE_ROWS = ECO.iloc[[0, 1, 2] * 4, :4].reset_index(drop=True)
THREE_LEVELS = np.column_stack([np.repeat([-4.0, 0, 4], 4), [-1, 1] * 6])
RARE = SMALL.assign(**{f"rare{row}": np.arange(30) == row for row in range(3)})
UNSCALED = {"scale": False, **BRIEF}
ALL_THIRDS, THIRDS = (
    table.rank(method="first").apply(pd.cut, bins=3, labels=["low", "middle", "high"])
    for table in (ECO, SMALL)
)
MIXED = THIRDS.iloc[:, :2].join(ECO.iloc[:, 5:8])


def call(function, data, seed=1, **arguments):
    return Case("example", function, data, arguments, seed)


IDENTICAL = {
    "cluspca": call("cluspca", SMALL, **ONE_START),
    "cluspca-promax": call("cluspca", SMALL, RRandom(1), **ONE_START, method="FKM", rotation="promax"),
    "cluspcamix": call("cluspcamix", MIXED, **ONE_START),
    "clusca": call("clusmca", THIRDS, **ONE_START),
    "ifcb": call("clusmca", THIRDS, **ONE_START, method="iFCB"),
    "tuneclus-gower": call("tuneclus", MIXED, nclusrange=3, ndimrange=2, method="mixedRKM", nstart=1),
    "cdpca": call("CDpca", SMALL, class_=np.arange(30) % 2, P=3, Q=2, r=1),
    "prcomp": call("prcomp", SMALL, None, scale=True),
    "kmeans": call("kmeans", SMALL, centers=3),
    "tandem": call("tandem", SMALL, nclus=3),
    "scale": call("scale", SMALL, None),
    "dist": call("dist", SMALL[:12], None, method="minkowski", p=1, diag=True),
    "hclust": call("hclust", dist(SMALL), None, method="average"),
    "cutree": call("cutree", hclust(dist(SMALL)), None, k=3),
    "cutree-of-agnes": call("cutree", agnes(FEW), None, k=2.5),
    "daisy": call("daisy", MIXED[:8], None, weights=[1, 2, 1, 1, 3]),
    "pam": call("pam", FEW, k=3, variant="faster"),
    "agnes": call("agnes", FEW, None, method="ward"),
    "diana": call("diana", daisy(MIXED[:8]), None),
    "silhouette": call("silhouette", np.arange(8) % 3, None, dist=dist(FEW)),
    "clusGap": call("clusGap", SMALL, RRandom(1), FUNcluster=kmeans, K_max=3, B=2, iter_max=20),
    "maxSE": call("maxSE", [1, 3, 4, 2], None, SE_f=[1, 1, 1, 1]),
    "fviz_nbclust": call("fviz_nbclust", SMALL, RRandom(1), FUNcluster=kmeans, k_max=4),
    "cmdscale": call("cmdscale", dist(FEW, "manhattan"), None, eig=True, add=True, x_ret=True),
    "princomp": call("princomp", FEW, None, cor=True),
    "varimax": call("varimax", FEW, None),
    "promax": call("promax", FEW, None),
    "tandem-tree": call("tandem_tree", SMALL, None, linkage="average", n_clusters=3),
    "tuneclus": call("tuneclus", SMALL, nclusrange=[3, 4], ndimrange=[2, 3], nstart=1),
    "global": call("global_bootclus", SMALL, nclusrange=[3, 4], **UNSCALED),
    "local": call("local_bootclus", SMALL, nclus=3, **UNSCALED),
    # R's rules for input are lax, and its answer is sound.
    "text-in-dist": call("dist", (SMALL[:6] / 7).assign(name=list("abcdef")), None),
    "constant-in-scale": call("scale", SMALL[:6].assign(same=0.1), None),
    "fractional-counts": call("kmeans", SMALL, centers=3.87, iter_max=10.5, nstart=2.5),
    "fractional-rank": call("prcomp", SMALL, None, rank=2.5),
    "kmeans-of-dist": call("kmeans", dist(SMALL[:12]), centers=3),
    "numbers-in-a-factor": call("kmeans", (FEW / 7).assign(gears=pd.Categorical([4, 6] * 4)), centers=3),
    "missing-class": call("CDpca", SMALL, class_=[1, np.nan] * 15, P=3, Q=2, r=1),
    "repeated-count": call("global_bootclus", SMALL, nclusrange=[3, 3], **UNSCALED),
    "skipped-cells": call("tuneclus", SMALL, nclusrange=3, ndimrange=[2, 20], nstart=1),
}
SAME = {"cluspca": call("cluspca", FOUR_APART, nclus=4, ndim=3, nstart=10)}
TIES = {
    "cdpca": call("CDpca", SMALL, 7, P=2, Q=2, r=1),
    "global": call("global_bootclus", SMALL, 57, nclusrange=6, scale=False, nboot=1, nstart=1),
}
UNDECIDED = {"cdpca": call("CDpca", SMALL, 0, P=2, Q=2, r=1)}
KNOWN = {
    "eigenvalues-by-magnitude": call("cluspca", TALL, **ONE_START, method="FKM"),
    "asymmetric-eigenproblem": call("cluspca", ECO + 1000, **ONE_START, **RAW_FKM),
    "null-space": call(
        "cluspca", SMALL.round().assign(sum=SMALL.round().sum(axis=1)), **ONE_START, method="FKM"
    ),
    "tandem-starts-tie": call("cluspca", ECO, nclus=7, ndim=4, alpha=1, nstart=10),
    "one-cluster": call("cluspca", SMALL, nclus=1, ndim=2),
    "criterion-cap": call("cluspca", SMALL * 1e5, **ONE_START, scale=False),
    "lost-cluster": call("cluspca", ECO.iloc[:6, :3], nclus=6, ndim=2, nstart=20),
    "rotation-of-one-axis": call("cluspca", ECO, nclus=3, ndim=1, rotation="varimax", nstart=1),
    "unknown-rotation": call("cluspca", SMALL, **ONE_START, rotation="oblimin"),
    "column-named-group": call("cluspca", TALL.rename(columns={"b": "trueOrd"}), **ONE_START),
    "more-axes-than-clusters": call("cluspca", SMALL, nclus=2, ndim=3, nstart=20),
    "default-ndim": call("cluspca", SMALL.iloc[:, :2], nclus=5, nstart=1),
    "letter-case": call("cluspca", SMALL, **ONE_START, rotation="Varimax"),
    "misordered-vector": call("prcomp", SMALL, None, center=SMALL.max()[::-1]),
    "out-of-range": call("cluspca", SMALL, **ONE_START, alpha=2),
    "too-few-distinct-rows": call("cluspca", THREE_ROWS, nclus=4, ndim=2, nstart=1),
    "indicator-null-space": call("cluspcamix", MIXED, **ONE_START, method="mixedFKM"),
    "mixed-rotation": call("cluspcamix", MIXED, **ONE_START, rotation="promax"),
    "logical-column": call(
        "tuneclus", MIXED.assign(dear=SMALL.rent > 20), nclusrange=3, ndimrange=2, method="mixedRKM", nstart=1
    ),
    "no-numeric-column": call("cluspcamix", THIRDS, **ONE_START),
    "missing-category": call("clusmca", THIRDS.mask(SMALL.max() == SMALL), **ONE_START),
    "useless-factor": call("clusmca", THIRDS.assign(name=THIRDS.index), **ONE_START),
    "mcak-singular-inverse": call("clusmca", ALL_THIRDS.iloc[:, :5], **ONE_START, method="MCAk"),
    "mcak-flipped-axis": call("clusmca", ALL_THIRDS, 2, nclus=3, ndim=3, nstart=1, method="MCAk"),
    "mca-as-it-comes": call("clusmca", THIRDS, nclus=3, ndim=2, method="MCAk", alphak=1, nstart=5),
    "alphak-without-weight": call("clusmca", THIRDS, **ONE_START, method="MCAk", alphak=0),
    "unused-level": call(
        "clusmca", THIRDS.apply(lambda column: column.cat.add_categories("none")), **ONE_START
    ),
    "start-without-a-cluster": call("clusmca", THIRDS, nclus=3, ndim=1, nstart=1, smartStart=[1, 2] * 15),
    "axis-of-noise": call("clusmca", THIRDS, nclus=2, ndim=2, nstart=1),
    "more-axes-than-variables": call("clusmca", THIRDS.iloc[:, 2:4], nclus=4, ndim=3, nstart=1),
    "axes-beyond-the-span": call(
        "clusmca",
        THIRDS.iloc[:, [0, 0, 0]].set_axis(list("abc"), axis=1),
        nclus=3,
        ndim=3,
        method="MCAk",
        nstart=1,
    ),
    "dropped-arguments": call(
        "tuneclus", MIXED, nclusrange=3, ndimrange=2, method="mixedRKM", criterion="ch", scale=False, nstart=1
    ),
    "resamples-recoded": call("local_bootclus", THIRDS, nclus=3, method="iFCB", **BRIEF),
    "empty-component": call("CDpca", SMALL.iloc[:, :4], 3, P=2, Q=3, r=1),
    "one-component": call("CDpca", SMALL, P=3, Q=1, r=1),
    "cancelling-columns": call("CDpca", MIRRORED, P=3, Q=2, r=10),
    "one-cluster-of-rows": call("CDpca", SMALL, P=1, Q=2, r=1),
    "as-many-sets-as-items": call("CDpca", SMALL, P=3, Q=5, r=1),
    "too-few-distinct-objects": call("CDpca", THREE_ROWS, P=4, Q=2, r=1),
    "text-class": call("CDpca", SMALL, class_=list("abc") * 10, P=3, Q=2, r=1),
    "short-class": call("CDpca", SMALL, class_=[1, 2], P=3, Q=2, r=1),
    "spectral-start-fails": call(
        "CDpca", ECO.iloc[[*range(6)] * 2, :5].reset_index(drop=True), P=5, Q=2, SDPinitial=True, r=3
    ),
    "spectral-start-pool": call("CDpca", ECO.iloc[:, :4].rank() // 26, 2, P=4, Q=2, SDPinitial=True, r=1),
    "zero-tolerance": call("CDpca", SMALL, P=3, Q=2, tol=0, r=1),
    "past-the-limits": call("kmeans", SMALL * 1e160, centers=1),
    "local-one-column": call("local_bootclus", SMALL.iloc[:, :1], nclus=2, **BRIEF),
    "as-many-centres-as-rows": call("kmeans", SMALL[:5], centers=5),
    "daisy-types": call("daisy", FEW, None, type={"factor": 1, "ordratio": [2, 3]}),
    "ignored-metric": call("agnes", FEW, None, metric="manh"),
    "cut-by-banner": call("cutree", agnes(FEW), None, h=25),
    "random-medoids": call("pam", FEW, k=3, medoids="random"),
    "ignored-distances": call("silhouette", pam(FEW, 3), None, dist=dist(FEW, "canberra")),
    "no-silhouette": call("silhouette", np.ones(8), None, dist=dist(FEW)),
    "improper-distances": call("pam", -dist(FEW), None, k=3),
    "tied-cells": call("tuneclus", FOUR_APART, nclusrange=[4, 5], ndimrange=[1, 2, 3], nstart=10),
    "refit-not-scored": call(
        "tuneclus", ECO, RRandom(1), nclusrange=[6, 7], ndimrange=[2, 3], criterion="crit", nstart=1
    ),
    "first-cell-skipped": call("tuneclus", ECO, nclusrange=[2, 3], ndimrange=2, nstart=1),
    "zero-score-dropped": call(
        "tuneclus", THREE_LEVELS, 4, nclusrange=3, ndimrange=1, criterion="crit", nstart=1, **RAW_FKM
    ),
    "global-raw-distance": call("global_bootclus", SMALL, nclusrange=3, **BRIEF),
    "local-raw-distance": call("local_bootclus", SMALL, nclus=3, **BRIEF),
    "global-constant-in-resample": call("global_bootclus", RARE, nclusrange=3, **BRIEF),
    "local-constant-in-resample": call("local_bootclus", RARE, nclus=3, **BRIEF),
    "yates-correction": call("global_bootclus", SMALL, nclusrange=2, **UNSCALED),
    "global-many-dimensions": call("global_bootclus", SMALL, nclusrange=[2, 4], ndim=3, **BRIEF),
    "column-named-clu": call(
        "global_bootclus", SMALL.rename(columns={SMALL.columns[0]: "clu"}), nclusrange=3, **UNSCALED
    ),
}
