"""How the results of the two bootstraps are compared."""

import numpy as np

from pyclustrd.core.arrays import Ints
from pyclustrd.parity.engine import alignment
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import Check, Comparison, Tolerances, close, equal, unlisted
from pyclustrd.parity.r.values import Fields, fields_of

_OTHERS = ("fits", "seed")  # R's fits of the resamples in a recording of format 1; the port's own seed


def compare_global(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
    checks = [
        equal("nclusrange", a["nclusrange"], b["nclusrange"]),
        *_resample_checks(a, b),
        *(close(name, a[name], b[name], tolerances.objective, 1) for name in ("rand", "moc")),
    ]
    return Comparison(checks + unlisted(a, b, [*(check.family for check in checks), *_OTHERS]))


def compare_local(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
    ours, theirs = reference_labels(a), reference_labels(b)
    jaccard = np.asarray(b["Jaccard"])[:, np.argsort(alignment.match_labels(ours, theirs))]
    checks = [
        equal("nclus", a["nclus"], b["nclus"]),
        alignment.partition_check("reference", ours, theirs),
        *_resample_checks(a, b),
        close("Jaccard", a["Jaccard"], jaccard, tolerances.objective, 1),
    ]
    return Comparison(checks + unlisted(a, b, [*(check.family for check in checks), *_OTHERS]))


def _resample_checks(a: Fields, b: Fields) -> list[Check]:
    """One check for the labels of each fit, so that a tie in one excuses no other."""
    return [
        *(equal(name, by_fit(a, name), by_fit(b, name)) for name in ("index1", "index2")),
        *(
            alignment.partition_check(f"{name}[{number}]", *pair)
            for name in ("clust1", "clust2")
            for number, pair in enumerate(zip(by_fit(a, name), by_fit(b, name), strict=True), start=1)
        ),
    ]


def by_fit(result: Fields, name: str) -> Ints:
    """A field of labels or row numbers from 0, one line a fit: replicates outside, cluster counts inside."""
    values = np.asarray(result[name], dtype=np.int64) - 1
    return values.T.reshape(-1, len(values)) if "nclusrange" in result else values.reshape(len(values), -1)


def label_pairs(result: Fields) -> list[tuple[Ints, Ints]]:
    return list(zip(by_fit(result, "clust1"), by_fit(result, "clust2"), strict=True))


def reference_labels(result: Fields) -> Ints:
    return np.asarray(fields_of(result["reference"])["cluster"], dtype=np.int64).ravel() - 1
