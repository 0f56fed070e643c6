"""How the results of the two bootstraps are compared."""

from typing import Any

import numpy as np

from pyclustrd.core.arrays import Ints
from pyclustrd.parity import alignment
from pyclustrd.parity.cases import Case
from pyclustrd.parity.checks import Check, Comparison, Tolerances, close, equal, unlisted
from pyclustrd.parity.values import Fields, fields_of

_NOT_COMPARED = ("fits", "seed")  # R's fits of the resamples, which the register reads; the port's own seed


def compare_global(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
    checks = [
        equal("nclusrange", a["nclusrange"], b["nclusrange"]),
        *_resample_checks(a, b),
        *(close(name, a[name], b[name], tolerances.objective, 1) for name in ("rand", "moc")),
    ]
    return Comparison(checks + unlisted(a, b, [*(check.name for check in checks), *_NOT_COMPARED]))


def compare_local(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
    ours, theirs = reference_labels(a), reference_labels(b)
    checks = [
        equal("nclus", a["nclus"], b["nclus"]),
        alignment.partition_check("reference", ours, theirs),
        *_resample_checks(a, b),
    ]
    jaccard = np.asarray(b["Jaccard"])
    if checks[1].passed:
        jaccard = jaccard[:, np.argsort(alignment.match_labels(ours, theirs))]
    checks.append(close("Jaccard", a["Jaccard"], jaccard, tolerances.objective, 1))
    return Comparison(checks + unlisted(a, b, [*(check.name for check in checks), *_NOT_COMPARED]))


def _resample_checks(a: Fields, b: Fields) -> list[Check]:
    return [
        *(equal(name, by_fit(a, name), by_fit(b, name)) for name in ("index1", "index2")),
        *(same_partitions(name, by_fit(a, name), by_fit(b, name)) for name in ("clust1", "clust2")),
    ]


def by_fit(result: Fields, name: str) -> Ints:
    """A field of labels or row numbers from 0, one line a fit: replicates outside, cluster counts inside."""
    values = np.asarray(result[name], dtype=np.int64) - 1
    return values.T.reshape(-1, len(values)) if "nclusrange" in result else values.reshape(len(values), -1)


def reference_labels(result: Fields) -> Ints:
    return np.asarray(fields_of(result["reference"])["cluster"], dtype=np.int64).ravel() - 1


def same_partitions(name: str, a: Any, b: Any) -> Check:
    """Clusters of equal size may be numbered either way, so each pair of lines is matched first."""
    if np.shape(a) == np.shape(b):
        b = [alignment.match_labels(ours, theirs)[theirs] for ours, theirs in zip(a, b, strict=True)]
    return equal(name, a, b)
