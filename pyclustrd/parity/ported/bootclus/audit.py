"""Recomputing the bootstraps' indices from their labels."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

import pyclustrd
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.parity.engine import alignment
from pyclustrd.parity.engine.audits import audit
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import Check, Tolerances, close, equal
from pyclustrd.parity.ported import reading
from pyclustrd.parity.ported.bootclus.comparer import label_pairs, reference_labels
from pyclustrd.parity.ported.inner_fits import fit_case, method_of
from pyclustrd.parity.r.values import Fields


def cluster_counts(case: Case) -> list[int]:
    return np.ravel(case.argument("nclus", case.argument("nclusrange", (3, 4)))).tolist()


def audit_global(case: Case, result: Fields, tolerances: Tolerances) -> Iterator[Check]:
    method_of(case)  # says so if R has no such method
    counts, n_rows, n_replicates = cluster_counts(case), len(case.data), case.argument("nboot", 10)
    yield equal("nclusrange", result["nclusrange"], counts)
    for side in "12":
        reading.counted(result[f"index{side}"], (n_rows, n_replicates), n_rows)
        reading.counted(result[f"clust{side}"], (n_rows, len(counts), n_replicates), np.c_[counts])
    pairs = label_pairs(result)
    for name, index in (("rand", alignment.adjusted_rand), ("moc", concordance)):
        recomputed = np.reshape([index(*pair) for pair in pairs], (n_replicates, -1))
        yield close(name, result[name], recomputed, tolerances.objective, 1)
        yield equal(f"names of {name}", getattr(result[name], "columns", counts), counts)
    yield reading.seed_check(case, result)


def audit_local(case: Case, result: Fields, tolerances: Tolerances) -> Iterator[Check]:
    nclus, shape = case.argument("nclus"), (case.argument("nboot", 10), len(case.data))
    yield equal("nclus", result["nclus"], nclus)
    for side in "12":
        reading.counted(result[f"index{side}"], shape, len(case.data))
        reading.counted(result[f"clust{side}"], shape, nclus)
    # Every fit is seeded with the first number that the call draws.
    seed = (
        int(pyclustrd.RRandom(int(case.seed)).draw_seeds(1)[0])
        if isinstance(case.seed, int | np.integer)
        else case.seed
    )
    whole = fit_case(case, nclus, case.argument("ndim"), seed=seed)
    yield from audit(whole, result["reference"], tolerances, inside="reference")
    reference = reference_labels(result)
    recomputed = [(_jaccard(reference, a) + _jaccard(reference, b)) / 2 for a, b in label_pairs(result)]
    yield close("Jaccard", result["Jaccard"], recomputed, tolerances.objective, 1)
    yield reading.seed_check(case, result)


def _jaccard(reference: Ints, labels: Ints) -> Floats:
    """For each cluster of the reference, the largest intersection over union with a cluster of `labels`."""
    first, second = (side == np.unique(side)[:, None] for side in (reference, labels))
    return ((first[:, None] & second).sum(axis=2) / (first[:, None] | second).sum(axis=2)).max(axis=1)


def concordance(a: Ints, b: Ints, correction: float = 0.0) -> float:
    """Chi-squared / (n (sqrt(I J) - 1)) for the I x J table of labels. Yates's `correction` is 0.5."""
    observed = alignment.overlaps(a, b)[np.unique(a)][:, np.unique(b)]
    if observed.size == 1:
        return 1.0
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / len(a)
    gaps = np.maximum(np.abs(observed - expected) - correction * (observed.shape == (2, 2)), 0)
    return float((gaps**2 / expected).sum() / (len(a) * (np.sqrt(observed.size) - 1)))
