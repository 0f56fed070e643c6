"""How the results of prcomp, kmeans and hclust are compared."""

from dataclasses import replace
from typing import Any

import numpy as np

import pyclustrd
from pyclustrd.core.arrays import Floats
from pyclustrd.parity import alignment
from pyclustrd.parity.cases import Case
from pyclustrd.parity.checks import Comparison, Tolerances, close, equal, unlisted
from pyclustrd.parity.pairing import matrix
from pyclustrd.parity.values import Fields, fields_of


def compare_prcomp(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
    checks = [close(name, a[name], b[name], tolerances.field) for name in ("sdev", "center", "scale")]
    checks.append(equal("shape of rotation", matrix(a["rotation"]).shape, matrix(b["rotation"]).shape))
    checks.append(equal("whether x is kept", a.get("x") is None, b.get("x") is None))
    if all(check.passed for check in checks[-2:]):
        signs = _signs(a, b)
        for name in ("rotation", "x")[: 1 + (a.get("x") is not None)]:
            ours, theirs = matrix(a[name]) * np.abs(signs), matrix(b[name]) * signs
            checks.append(close(name, ours, theirs, tolerances.field))
    return Comparison(checks + unlisted(a, b, ("sdev", "center", "scale", "rotation", "x", "scaling")))


def _signs(a: Fields, b: Fields) -> Floats:
    """What turns each axis of `b` towards that of `a`. An axis without variance is arbitrary, and gets 0."""
    agreement = (matrix(a["rotation"]) * matrix(b["rotation"])).sum(axis=0)
    deviations = np.atleast_1d(b["sdev"])[: len(agreement)]
    return np.where(agreement < 0, -1.0, 1.0) * (deviations > 1e-10 * deviations[0])


def compare_kmeans(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
    """The starts are the same rows, so the clusters must have the same numbers too."""
    a, b = ({name.replace(".", "_"): value for name, value in side.items()} for side in (a, b))
    ours, theirs = (np.asarray(side["cluster"], dtype=np.int64).ravel() - 1 for side in (a, b))
    total = tolerances.objective, 1e-6 * b["totss"]  # a sum of squares that is zero has only rounding in it
    checks = [
        alignment.partition_check("partition", ours, theirs),
        *(equal(name, a[name], b[name]) for name in ("cluster", "size", "iter")),
        equal("ifault", a["ifault"] or 0, b.get("ifault") or 0),
        close(
            "centers", matrix(a["centers"]), matrix(b["centers"]), tolerances.field, 1e-6 * b["totss"] ** 0.5
        ),
        *(close(name, a[name], b[name], *total) for name in ("totss", "withinss", "tot_withinss")),
        close("betweenss", a["betweenss"], b["betweenss"], tolerances.objective, b["totss"]),
    ]
    checks += unlisted(a, b, [*(check.name for check in checks), "seed", "data"])
    return Comparison(
        checks, alignment.adjusted_rand(ours, theirs), objectives=(a["tot_withinss"], b["tot_withinss"])
    )


def compare_tandem(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
    pcas, (ours, theirs) = ([fields_of(side[step]) for side in (a, b)] for step in ("pca", "kmeans"))
    reduction = compare_prcomp(case, pcas[0], pcas[1], tolerances)
    if not reduction.passed:
        return reduction
    centres = matrix(theirs["centers"])
    theirs["centers"] = centres * _signs(*pcas)[: centres.shape[1]]
    clustering = compare_kmeans(case, ours, theirs, tolerances)
    return replace(clustering, checks=[*clustering.checks, *reduction.checks])


def hclust(data: Any, **parameters: Any) -> Fields:
    """A fit of TandemHierarchical in the form of R's `hclust` and `cutree`."""
    model = pyclustrd.TandemHierarchical(**{"n_clusters": None, "n_components": None, **parameters}).fit(data)
    nodes, n_rows = model.linkage_matrix_[:, :2].astype(np.int64), len(model.labels_)
    return {
        "merge": np.where(nodes < n_rows, -nodes - 1, nodes - n_rows + 1),  # R's rows are negative
        "height": model.merges_["distance"].to_numpy(),
        "similarity": model.merges_["similarity"].to_numpy(),
        "cluster": model.labels_ + 1,
    }


def compare_hclust(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
    ours, theirs = a["cluster"] - 1, b["cluster"] - 1
    checks = [
        alignment.partition_check("partition", ours, theirs),
        equal("merge", np.sort(a["merge"]), np.sort(b["merge"])),
        *(close(name, a[name], b[name], tolerances.field) for name in ("height", "similarity")),
    ]
    return Comparison(checks, alignment.adjusted_rand(ours, theirs))
