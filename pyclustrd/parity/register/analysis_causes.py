"""Evidence that a fault of R's tuneclus or bootstraps is the cause of a given disagreement."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.parity import alignment, scoring
from pyclustrd.parity.analyses.bootstraps import by_fit, reference_labels, same_partitions
from pyclustrd.parity.analyses.tuning import best_labels
from pyclustrd.parity.checks import ROUNDING, close
from pyclustrd.parity.pairing import matrix
from pyclustrd.parity.register.dispute import Dispute
from pyclustrd.parity.values import fields_of

_SIDES = "1", "2"


def tied_cells(dispute: Dispute) -> bool:
    if dispute.ours is None:
        return False
    tied = _best_cells(dispute)
    if len(tied) < 2 or (dispute.ours.nclusbest, dispute.ours.ndimbest) != tied[0]:
        return False
    if dispute.only_r_fails("missing value where TRUE/FALSE needed", "subscript out of bounds"):
        return True  # R took a row number of the grid for a column number
    return _keeps_scored_fit(dispute) and not dispute.agree_in("nclusbest", "ndimbest")


def refit_not_scored(dispute: Dispute) -> bool:
    chosen = dispute.agree_in("critbest", "nclusbest", "ndimbest", "the stream's next draw")
    return chosen and _keeps_scored_fit(dispute) and not dispute.agree_in("partition")


def first_cell_skipped(dispute: Dispute) -> bool:
    return dispute.only_r_fails("must be smaller than the number of clusters") and bool(
        np.isnan(dispute.ours.grid.iloc[0, 0])
    )


def _best_cells(dispute: Dispute) -> list[tuple[int, int]]:
    scores = dispute.ours.grid.stack().dropna()
    top = scores.min() if dispute.argument("criterion", "asw").lower() == "crit" else scores.max()
    return sorted(scores.index[np.isclose(scores, top, rtol=1e-12, atol=0)])


def _keeps_scored_fit(dispute: Dispute) -> bool:
    """The grids agree, and the port's best fit has the partition that R scored in that cell."""
    if not dispute.agree_in("grid", "critgrid", "crit"):
        return False
    scored = dispute.theirs["scored"][f"{dispute.ours.nclusbest} x {dispute.ours.ndimbest}"] - 1
    return alignment.adjusted_rand(best_labels(fields_of(dispute.ours)), scored) == 1


def raw_distance(dispute: Dispute) -> bool:
    if not _port_follows_r_fits(dispute) or dispute.agree_in("clust1", "clust2"):
        return False
    values, by_raw_distance = matrix(dispute.case.r_data), []
    for rows, labels, _ in _r_fits(dispute):
        by_raw_distance.append(cdist(values, scoring.means(values[rows], labels)).argmin(axis=1))
    return _are_labels_of(dispute.theirs, by_raw_distance)


def yates_correction(dispute: Dispute) -> bool:
    if not (_port_follows_r_fits(dispute) and dispute.agree_in("clust1", "clust2", "rand")):
        return False
    corrected = [_concordance(*pair, correction=True) for pair in _pairs(dispute.theirs)]
    return not dispute.agree_in("moc") and _near(dispute.theirs["moc"], corrected)


def constant_in_resample(dispute: Dispute) -> bool:
    if not (
        dispute.only_r_fails("infinite or missing values", "missing value where")
        and dispute.argument("scale", True)
    ):
        return False
    ours, values = fields_of(dispute.ours), matrix(dispute.case.r_data)
    resamples = np.vstack([by_fit(ours, f"index{side}") for side in _SIDES])
    return any((np.ptp(values[rows], axis=0) == 0).any() for rows in resamples) and _scores_its_labels(ours)


def many_dimensions(dispute: Dispute) -> bool:
    refused = dispute.only_r_fails("cannot be larger than the number of clusters")
    return refused and _scores_its_labels(fields_of(dispute.ours))


def _r_fits(dispute: Dispute) -> list[tuple[Ints, Ints, Floats]]:
    """The rows, labels and loadings of R's fits, in the order made: replicate, cluster count, resample."""
    fits, resamples = dispute.theirs["fits"], [by_fit(dispute.theirs, f"index{side}") for side in _SIDES]
    each = len(fits) // len(resamples[0])
    return [
        (resamples[number % 2][number // each], np.ravel(fit["cluster"]), matrix(fit["attcoord"]))
        for number, fit in enumerate(fits)
    ]


def _port_follows_r_fits(dispute: Dispute) -> bool:
    """The port has R's resamples, and the labels that R's own fits give by their scaling and subspace."""
    comparison, disputable = dispute.outcome.comparison, {"clust1", "clust2", "rand", "moc", "Jaccard"}
    if comparison is None or any(check.name not in disputable for check in comparison.failures):
        return False
    values, expected = matrix(dispute.case.r_data), []
    for rows, labels, loadings in _r_fits(dispute):
        centred = values - values[rows].mean(axis=0) * dispute.argument("center", True)
        scale = np.linalg.norm(centred[rows], axis=0) if dispute.argument("scale", True) else 1
        scores = centred / scale @ loadings
        expected.append(cdist(scores, scoring.means(scores[rows], labels)).argmin(axis=1))
    ours = fields_of(dispute.ours)
    return _are_labels_of(ours, expected) and _scores_its_labels(ours)


def _pairs(result: Any) -> list[tuple[Ints, Ints]]:
    return list(zip(by_fit(result, "clust1"), by_fit(result, "clust2"), strict=True))


def _are_labels_of(result: Any, expected: list[Ints]) -> bool:
    return same_partitions("labels", [labels for pair in _pairs(result) for labels in pair], expected).passed


def _scores_its_labels(result: Any) -> bool:
    """The port's indices are those of its own labels."""
    pairs = _pairs(result)
    if "Jaccard" in result:
        reference = reference_labels(result)
        return _near(
            result["Jaccard"], [(_jaccard(reference, a) + _jaccard(reference, b)) / 2 for a, b in pairs]
        )
    return _near(result["rand"], [alignment.adjusted_rand(*pair) for pair in pairs]) and _near(
        result["moc"], [_concordance(*pair, correction=False) for pair in pairs]
    )


def _jaccard(reference: Ints, labels: Ints) -> Floats:
    first, second = (side == np.unique(side)[:, None] for side in (reference, labels))
    return ((first[:, None] & second).sum(axis=2) / (first[:, None] | second).sum(axis=2)).max(axis=1)


def _concordance(a: Ints, b: Ints, correction: bool) -> float:
    from scipy.stats import chi2_contingency  # slow to import, and seldom needed

    table = pd.crosstab(a, b).to_numpy()
    return float(chi2_contingency(table, correction).statistic / (len(a) * (np.sqrt(table.size) - 1)))


def _near(reported: Any, recomputed: Any) -> bool:
    return close("", np.ravel(reported), np.ravel(recomputed), ROUNDING, 1).passed
