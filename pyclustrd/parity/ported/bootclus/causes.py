"""Evidence that a fault of R's bootstraps is at work, from the fits in a recording of format 1."""

from __future__ import annotations

import numpy as np
from scipy.spatial.distance import cdist

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.parity.engine import alignment
from pyclustrd.parity.engine.checks import ROUNDING, close
from pyclustrd.parity.engine.dispute import Dispute
from pyclustrd.parity.ported import scoring
from pyclustrd.parity.ported.bootclus.audit import cluster_counts, concordance
from pyclustrd.parity.ported.bootclus.comparer import by_fit, label_pairs
from pyclustrd.parity.ported.reading import matrix
from pyclustrd.parity.r.values import Fields


def raw_distance(dispute: Dispute) -> bool:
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


def yates_correction(dispute: Dispute) -> bool:
    if dispute.comparison is None:
        return False
    corrected = [concordance(*pair, correction=0.5) for pair in label_pairs(dispute.theirs)]
    return close("moc", np.ravel(dispute.theirs["moc"]), corrected, ROUNDING, 1).passed


def constant_in_resample(dispute: Dispute) -> bool:
    stopped = dispute.only_r_fails("infinite or missing values", "missing value where")
    if not (stopped and np.all(dispute.case.argument("scale", True))):
        return False
    values, resamples = matrix(dispute.case.r_data), [by_fit(dispute.ours, f"index{side}") for side in "12"]
    return any((np.ptp(values[rows], axis=0) == 0).any() for rows in np.vstack(resamples))


def many_dimensions(dispute: Dispute) -> bool:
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
