"""Tandem analysis: prcomp, and then kmeans on its first scores."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from pyclustrd.parity.engine.audits import audit
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import Check, Comparison, Tolerances
from pyclustrd.parity.engine.declaration import Function, Ties, declare
from pyclustrd.parity.ported import reading
from pyclustrd.parity.ported.kmeans import KMEANS, compare_kmeans
from pyclustrd.parity.ported.prcomp import PRCOMP, axis_signs, compare_prcomp
from pyclustrd.parity.ported.reading import matrix
from pyclustrd.parity.r.values import Fields, fields_of


def _tandem(data: Any, **arguments: Any) -> Any:
    from pyclustrd.methods.tandem.function import tandem

    return tandem(data, **arguments)


def compare_tandem(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
    pcas, (ours, theirs) = ([fields_of(side[step]) for side in (a, b)] for step in ("pca", "kmeans"))
    reduction = compare_prcomp(case, pcas[0], pcas[1], tolerances)
    if not reduction.passed:
        return reduction
    centres = matrix(theirs["centers"])
    theirs["centers"] = centres * axis_signs(*pcas)[: centres.shape[1]]
    clustering = compare_kmeans(case, ours, theirs, tolerances)
    return replace(clustering, checks=[*clustering.checks, *reduction.checks])


def audit_tandem(case: Case, fit: Fields, tolerances: Tolerances) -> Iterator[Check]:
    scaling = {name: case.argument(name, True) for name in ("center", "scale")}
    yield from audit(replace(case, function=PRCOMP, arguments=scaling), fit["pca"], tolerances, inside="pca")
    pca, ndim = fields_of(fit["pca"]), case.argument("ndim", 0.8)
    shares = np.cumsum(pca["sdev"] ** 2) / np.sum(pca["sdev"] ** 2)
    count = int(ndim if ndim >= 1 else np.argmax(shares >= ndim * (1 - 1e-12)) + 1)
    scores, loadings = (matrix(pca[name])[:, :count] for name in ("x", "rotation"))
    arguments = {"centers": case.argument("nclus"), "iter_max": case.argument("iter_max", 1000)}
    step = replace(case, function=KMEANS, data=scores, arguments=arguments)
    yield from audit(step, fit["kmeans"], tolerances, inside="kmeans")
    clusters = fields_of(fit["kmeans"])
    labels = np.asarray(clusters["cluster"]) - 1
    yield reading.seed_check(case, fit)
    yield from reading.solution_checks(fit, labels, scores, loadings, clusters["tot_withinss"], tolerances)


declare(Function("tandem", _tandem, compare_tandem, audit_tandem, Ties(), packages=()))
