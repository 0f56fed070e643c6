"""The register's entries for the two bootstraps, and the evidence that each is at work."""

from __future__ import annotations

import numpy as np
from scipy.spatial.distance import cdist

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.parity.engine import alignment
from pyclustrd.parity.engine.checks import ROUNDING, close
from pyclustrd.parity.engine.declaration import Difference
from pyclustrd.parity.engine.dispute import Dispute
from pyclustrd.parity.ported import scoring
from pyclustrd.parity.ported.bootclus.audit import cluster_counts, concordance
from pyclustrd.parity.ported.bootclus.comparer import by_fit, label_pairs
from pyclustrd.parity.ported.factor_entries import DROPPED_ARGUMENTS, MIXED
from pyclustrd.parity.ported.reading import matrix
from pyclustrd.parity.r.values import Fields


def _raw_distance(dispute: Dispute) -> bool:
    if dispute.comparison is None or dispute.agree_in("clust1", "clust2"):
        return False
    values, case = matrix(dispute.case.r_data), dispute.case
    by_raw_distance: list[Ints] = []
    by_the_fit: list[Ints] = []
    for rows, labels, loadings in _r_fits(dispute.theirs):
        centred = values - scoring.centres(values[rows], case.argument("center", True))
        scores = centred / scoring.divisors(centred[rows], case.argument("scale", True)) @ loadings
        for points, found in ((values, by_raw_distance), (scores, by_the_fit)):
            found.append(cdist(points, scoring.means(points[rows], labels)).argmin(axis=1))
    return _are_labels_of(dispute.theirs, by_raw_distance) and _are_labels_of(dispute.ours, by_the_fit)


def _yates_correction(dispute: Dispute) -> bool:
    if dispute.comparison is None:
        return False
    corrected = [concordance(*pair, correction=0.5) for pair in label_pairs(dispute.theirs)]
    return close("moc", np.ravel(dispute.theirs["moc"]), corrected, ROUNDING, 1).passed


def _constant_in_resample(dispute: Dispute) -> bool:
    stopped = dispute.only_r_fails("infinite or missing values", "missing value where")
    if not (stopped and np.all(dispute.case.argument("scale", True))):
        return False
    values, resamples = matrix(dispute.case.r_data), [by_fit(dispute.ours, f"index{side}") for side in "12"]
    return any((np.ptp(values[rows], axis=0) == 0).any() for rows in np.vstack(resamples))


def _many_dimensions(dispute: Dispute) -> bool:
    refused = dispute.only_r_fails("cannot be larger than the number of clusters")
    return refused and np.min(dispute.case.argument("ndim", 0)) > min(cluster_counts(dispute.case))


def _r_fits(result: Fields) -> list[tuple[Ints, Ints, Floats]]:
    """The rows, labels and loadings of R's fits, in the order made: replicate, cluster count, resample."""
    fits, resamples = result["fits"], [by_fit(result, f"index{side}") for side in "12"]
    each = len(fits) // len(resamples[0])
    return [
        (resamples[number % 2][number // each], np.ravel(fit["cluster"]), matrix(fit["attcoord"]))
        for number, fit in enumerate(fits)
    ]


def _are_labels_of(result: Fields, expected: list[Ints]) -> bool:
    found = [labels for pair in label_pairs(result) for labels in pair]
    return all(alignment.adjusted_rand(*pair) == 1 for pair in zip(found, expected, strict=True))


LABELS, INDICES = ("clust1", "clust2"), ("rand", "moc", "Jaccard")

_COLUMN_NAMED_CLU = Difference(
    "column-named-clu",
    "Both of R's bootstraps overwrite a column named `clu` with their labels, and then measure distances "
    "between the wrong columns.",
    "Names do not affect the port's result.",
    "rand <- function(x) global_bootclus(x, 3, 2, scale = FALSE, nboot = 2, nstart = 1, seed = 1)$rand\n"
    '!identical(rand(eco), rand(setNames(eco, c("clu", names(eco)[-1]))))',
    mended=True,
)

_YATES = Difference(
    "yates-correction",
    "With two clusters R's `moc` gets Yates's continuity correction, so equal partitions score below 1.",
    "The port makes no correction.",
    "x <- cbind(rep(c(0, 50), 10), 1:20, (1:20)^2 %% 7)\n"
    "boot <- global_bootclus(x, 2, 1, scale = FALSE, nboot = 1, nstart = 5, seed = 1)\n"
    "boot$rand[1] == 1 && boot$moc[1] < 0.9",
    mended=True,
    shown_by=_yates_correction,
    excuses=("moc",),
    evidence="The labels agree, and R's `moc` is their corrected value.",
)

_MANY_DIMENSIONS = Difference(
    "global-many-dimensions",
    "R refuses an `ndim` above the smallest number of clusters.",
    "The port fits it with a warning, as its `cluspca` does.",
    "fails(global_bootclus(eco, 2:4, 3, nboot = 1, nstart = 1, seed = 1))",
    mended=True,
    shown_by=_many_dimensions,
    evidence="R gives that refusal.",
)


def _of_bootstrap(kind: str, field: str) -> tuple[Difference, Difference]:
    function = f"{kind}_bootclus"
    return (
        Difference(
            f"{kind}-raw-distance",
            "R labels the rows by their raw, unscaled distance in the full space to the cluster means of a "
            "resample, whatever was fitted. A change of one column's unit then changes the result.",
            "The port uses the fit's own scaling, subspace and centroids. The two agree for centred, "
            "unscaled RKM with `ndim = nclus - 1`.",
            f"agreement <- function(x) mean({function}(x, 3, 2, nboot = 2, nstart = 3, seed = 1)${field})\n"
            "abs(agreement(eco) - agreement(transform(eco, traffic = 1000 * traffic))) > 0.05",
            mended=True,
            hides_in=lambda case: True,
            shown_by=_raw_distance,
            excuses=(*LABELS, *INDICES),
            evidence="The resamples agree. R's own fits give R's labels by raw distance, and the "
            "port's labels by their scaling and subspace.",
        ),
        Difference(
            f"{kind}-constant-in-resample",
            "R fails when a resample misses the few rows in which a column varies, as it cannot scale it.",
            "The port leaves that column out of that resample's fit.",
            "x <- cbind(eco, rare = seq_len(nrow(eco)) == 1) + 0\n"
            f"fails({function}(x, 3, 2, nboot = 3, nstart = 1, seed = 1))",
            mended=True,
            shown_by=_constant_in_resample,
            evidence="R fails on missing values, and a column is constant in one of the resamples.",
        ),
    )


_ONE_COLUMN = Difference(
    "local-one-column",
    "R fails on a table of one column.",
    "The port fits it.",
    "fails(local_bootclus(eco[1], 2, nboot = 1, nstart = 1, seed = 1))",
    mended=True,
)

_RECODED = Difference(
    "resamples-recoded",
    "R's bootstraps turn each factor into indicators, and then fit those as if they were the user's columns. "
    "That weights them otherwise than the fit that is being judged does, and a resample that lacks a level "
    "can stop them.",
    "The port fits the resampled factors themselves. In a row whose level the resample lacks, that variable "
    "counts as its average.",
    MIXED + "x$rare <- factor(c(3, rep(1:2, 38)))\n"
    'fails(local_bootclus(x, 3, 2, "mixedRKM", nboot = 3, nstart = 1, seed = 1))',
    mended=True,
)

GLOBAL_ENTRIES = (
    *_of_bootstrap("global", "rand"),
    _YATES,
    _MANY_DIMENSIONS,
    _COLUMN_NAMED_CLU,
    _RECODED,
    DROPPED_ARGUMENTS,
)
LOCAL_ENTRIES = (
    *_of_bootstrap("local", "Jaccard"),
    _ONE_COLUMN,
    _COLUMN_NAMED_CLU,
    _RECODED,
    DROPPED_ARGUMENTS,
)
