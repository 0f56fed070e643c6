"""Recomputing a result of CDpca from the data, the call, the two partitions and the loadings."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import Check, Tolerances, close, equal, holds
from pyclustrd.parity.ported import reading, scoring
from pyclustrd.parity.ported.cdpca.comparer import as_text, classes
from pyclustrd.parity.ported.pairing import NEGLIGIBLE
from pyclustrd.parity.r.values import Fields


def audit_cdpca(case: Case, fit: Fields, tolerances: Tolerances) -> Iterator[Check]:
    scaled = scoring.standardise(reading.matrix(case.r_data), ddof=0)
    (n_rows, n_variables), n_clusters, n_axes = scaled.shape, case.argument("P"), case.argument("Q")
    labels = reading.partition(classes(fit["tableclass"]), n_rows, n_clusters)
    yield equal("U", fit["U"], np.eye(n_clusters, dtype=int)[labels])
    members = reading.finite(fit["V"], (n_variables, n_axes))
    yield equal("V", members, np.eye(n_axes)[members.argmax(axis=1)])
    loadings = reading.finite(fit["A"], members.shape)
    yield holds("A is disjoint", not loadings[members == 0].any(), "a variable loads outside its group in V")
    yield reading.orthonormality("A", loadings, tolerances)

    scores = scaled @ loadings
    centroids = scoring.means(scores, labels)
    between, floor = float((centroids[labels] ** 2).sum()), NEGLIGIBLE * scaled.size
    yield close("F", fit["F"], between, tolerances.objective, floor)
    yield close("Ybar", fit["Ybar"], centroids, tolerances.field, 1e-6)
    recomputed = {
        "Xscale": scaled,
        "Y": scores,
        "bcdevTotal": 100 * between / scaled.size,
        "bcdev": 100 * between / (scores**2).sum(),
        "Enorm": np.linalg.norm(scaled - centroids[labels] @ loadings.T) / n_rows,
    }
    yield from (close(name, fit[name], value, tolerances.field, 1e-6) for name, value in recomputed.items())
    yield _percentages(
        reading.finite(fit["dorder"], (n_axes,)), 100 * scores.var(axis=0, ddof=1) / n_variables
    )
    yield from _class_checks(case, fit, labels, n_clusters)
    yield from reading.data_names(case, fit, rows="tableclass U Y Xscale", columns="A V")

    reading.counted(fit["loop"], (), case.argument("r", 30))
    reading.counted(fit["iter"], (), case.argument("maxit", 100))
    for name in ("timeallloops", "timebestloop"):
        yield holds(name, reading.finite(fit[name], ()) >= 0, "is negative")
    yield reading.seed_check(case, fit)
    yield from reading.solution_checks(fit, labels, scores, loadings, fit["F"], tolerances)


def _percentages(reported: Floats, exact: Floats) -> Check:
    """Rounded to two decimals, and an exact half may go either way."""
    either_way = [np.round(exact + nudge, 2) for nudge in (-1e-9, 1e-9)]
    return close("dorder", reported, np.where(reported > exact, *either_way[::-1]), 1e-12)


def _class_checks(case: Case, fit: Fields, labels: Ints, n_clusters: int) -> Iterator[Check]:
    given, table = case.argument("class_"), pd.DataFrame(fit["tableclass"])
    yield equal("columns of tableclass", table.columns, ["Real Class", "CDPCA Class"][given is None :])
    if given is None:
        yield holds("pseudocm", fit["pseudocm"] is None, "there are no classes to tabulate")
        return
    yield equal("tableclass", table.iloc[:, 0].map(as_text), [as_text(each) for each in np.ravel(given)])
    known = pd.notna(np.ravel(given))
    kinds, rows = np.unique(np.ravel(given)[known], return_inverse=True)
    counts = np.bincount(rows * n_clusters + labels[known], minlength=len(kinds) * n_clusters)
    yield equal("pseudocm", fit["pseudocm"], counts.reshape(-1, n_clusters))
