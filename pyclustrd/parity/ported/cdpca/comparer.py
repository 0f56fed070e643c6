"""How two results of CDpca are compared, field by field."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.parity.engine import alignment
from pyclustrd.parity.engine.checks import Check, Comparison, Tolerances, equal
from pyclustrd.parity.ported import scoring
from pyclustrd.parity.ported.pairing import (
    PORT_ONLY,
    FitArrays,
    Malformed,
    Objective,
    Pairing,
    incomparable,
    name_checks,
    orthonormal,
)
from pyclustrd.parity.ported.reading import matrix, names_of
from pyclustrd.parity.r.values import Fields

# The checks that depend on how the variables are grouped and weighted.
COMPONENTS = (
    *(
        "partition of the variables",
        "subspace",
        "objective",
        "F",
        "F of the second fit, reported and recomputed",
    ),
    *("V", "A", "Y", "Ybar", "dorder", "bcdev", "bcdevTotal", "Enorm"),
)


def compare_cdpca(a: Fields, b: Fields, data: Any, tolerances: Tolerances) -> Comparison:
    scaled = scoring.standardise(matrix(data), ddof=0)

    def one_more_step(fit: FitArrays) -> float:
        return scoring.between_ss(scaled, scoring.reassigned(scaled, fit.labels, fit.loadings), fit.loadings)

    model = Objective(
        "F",
        lambda labels, loadings: scoring.between_ss(scaled, labels, loadings),
        one_more_step,
        sound=lambda loadings: orthonormal(loadings) and bool(((loadings != 0).sum(axis=1) <= 1).all()),
        higher_is_better=True,
    )
    try:
        ours, theirs = (
            FitArrays.of(f, classes(f["tableclass"]), f["A"], f["F"], scaled.shape) for f in (a, b)
        )
        pair = Pairing(ours, theirs, model, tolerances)
    except Malformed as fault:
        return incomparable(fault)
    axis_order = np.abs(pair.turn)

    def class_table(name: str, ours: Any, theirs: Any) -> Check:
        ours, theirs = pd.DataFrame(ours), pd.DataFrame(theirs)
        given = [np.append(table.columns, table.iloc[:, :-1].map(as_text)) for table in (ours, theirs)]
        return equal(name, *given)  # the last column is the partition

    def confusion(name: str, ours: Any, theirs: Any) -> Check:
        if ours is None or theirs is None:
            return equal(name, ours is None, theirs is None)
        return equal(name, ours, matrix(theirs)[:, pair.order])

    rules = {
        "tableclass": class_table,
        "U": lambda name, ours, theirs: equal(name, ours, matrix(theirs)[:, pair.order]),
        "V": lambda name, ours, theirs: equal(name, ours, matrix(theirs) @ axis_order),
        "A": pair.on_axes,
        "Y": pair.on_axes,
        "Ybar": pair.centroids,
        "dorder": lambda name, ours, theirs: pair.numbers(name, ours, matrix(theirs)[:, 0] @ axis_order),
        "pseudocm": confusion,
        **dict.fromkeys(["bcdev", "bcdevTotal", "Enorm", "Xscale"], pair.numbers),
        **dict.fromkeys(["loop", "iter"], equal),
        **dict.fromkeys(["timeallloops", "timebestloop"]),
        **PORT_ONLY,
    }
    groups = [np.abs(matrix(fit.fields.get("V", fit.loadings))).argmax(axis=1) for fit in (ours, theirs)]
    columns = names_of(data, axis=1)
    variables = alignment.partition_check(
        "partition of the variables", groups[0], groups[1], columns, "variable"
    )
    more = (variables, *name_checks(a, b, "Xscale"))
    return pair.compare(scaled, data, rules, more, variable_rand=alignment.adjusted_rand(*groups))


def classes(table: Any) -> Any:
    return pd.DataFrame(table).iloc[:, -1]


def as_text(cell: Any) -> str:
    return cell if isinstance(cell, str) else "NA" if pd.isna(cell) else repr(float(cell))
