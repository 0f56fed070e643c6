"""How the results of cluspca and of CDpca are compared, field by field."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import pyclustrd
from pyclustrd.core.arrays import Floats
from pyclustrd.parity import alignment, scoring
from pyclustrd.parity.cases import Case, Function
from pyclustrd.parity.checks import Check, Comparison, Tolerances, close, equal
from pyclustrd.parity.pairing import Fit, Malformed, Model, Pairing, matrix, names_of, orthonormal
from pyclustrd.parity.values import Fields

# What the port keeps of its call, which R's results lack.
_PORT_ONLY = dict.fromkeys(["method", "alpha", "rotation", "seed"])


def compare_cluspca(
    a: Fields,
    b: Fields,
    data: Any,
    tolerances: Tolerances,
    *,
    alpha: float,
    center: bool,
    scale: bool,
    rotation: str,
) -> Comparison:
    scaled = scoring.standardise(matrix(data), center, scale)

    def one_more_step(fit: Fit) -> float:
        labels = scoring.reassigned(scaled, fit.labels, fit.loadings)
        loadings = scoring.best_loadings(scaled, labels, fit.loadings.shape[1], alpha)
        return scoring.criterion(scaled, labels, loadings, alpha)

    model = Model(
        "criterion",
        lambda labels, loadings: scoring.criterion(scaled, labels, loadings, alpha),
        one_more_step,
        sound=lambda loadings: rotation == "promax" or orthonormal(loadings),
        free_rotation=rotation == "none",
    )
    try:
        ours, theirs = (Fit.of(f, f["cluster"], f["attcoord"], f["criterion"], scaled.shape) for f in (a, b))
        # RKM's axes span the centroids. Any further ones are arbitrary, even from one run of R to the next.
        determined = int(ours.labels.max()) + 1 - center
        frames = None
        if alpha == 0.5 and 0 < determined < min(ours.loadings.shape[1], theirs.loadings.shape[1]):
            frames = _leading_axes(scaled, ours, determined), _leading_axes(scaled, theirs, determined)
        pair = Pairing(ours, theirs, model, tolerances, frames)
    except Malformed as fault:
        return _incomparable(fault)

    rules = {
        "cluster": None,  # the partition
        "attcoord": pair.on_axes,
        "obscoord": pair.on_axes,
        "centroid": pair.centroids,
        "size": pair.by_cluster,
        "odata": lambda name, ours, theirs: close(name, ours, theirs, 0),
        **dict.fromkeys(["center", "scale", "nstart"], equal),
        **_PORT_ONLY,
    }
    comparison = pair.compare(scaled, data, rules, _name_checks(a, b, "cluster", "obscoord", "attcoord"))
    if frames:
        return replace(comparison, notes=[f"only {determined} of the axes are determined, and were compared"])
    return comparison


def _leading_axes(scaled: Floats, fit: Fit, count: int) -> Floats:
    """The W for which loadings @ W are the `count` directions in which the centroids vary."""
    axes = scoring.basis(fit.loadings)
    directions = np.linalg.svd(scoring.fitted(scaled @ axes, fit.labels), full_matrices=False)[2][:count]
    return np.linalg.pinv(fit.loadings) @ axes @ directions.T


def compare_cdpca(a: Fields, b: Fields, data: Any, tolerances: Tolerances) -> Comparison:
    scaled = scoring.standardise(matrix(data), ddof=0)

    def one_more_step(fit: Fit) -> float:
        return scoring.between_ss(scaled, scoring.reassigned(scaled, fit.labels, fit.loadings), fit.loadings)

    model = Model(
        "F",
        lambda labels, loadings: scoring.between_ss(scaled, labels, loadings),
        one_more_step,
        sound=lambda loadings: orthonormal(loadings) and bool(((loadings != 0).sum(axis=1) <= 1).all()),
        higher_is_better=True,
    )
    try:
        ours, theirs = (Fit.of(f, _classes(f["tableclass"]), f["A"], f["F"], scaled.shape) for f in (a, b))
        pair = Pairing(ours, theirs, model, tolerances)
    except Malformed as fault:
        return _incomparable(fault)
    axis_order = np.abs(pair.turn)

    def class_table(name: str, ours: Any, theirs: Any) -> Check:
        ours, theirs = pd.DataFrame(ours), pd.DataFrame(theirs)
        given = [np.append(table.columns, table.iloc[:, :-1].map(_text)) for table in (ours, theirs)]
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
        **_PORT_ONLY,
    }
    groups = [np.abs(matrix(fit.fields.get("V", fit.loadings))).argmax(axis=1) for fit in (ours, theirs)]
    columns = names_of(data, axis=1)
    variables = alignment.partition_check(
        "partition of the variables", groups[0], groups[1], columns, "variable"
    )
    more = (variables, *_name_checks(a, b, "Xscale"))
    return pair.compare(scaled, data, rules, more, variable_rand=alignment.adjusted_rand(*groups))


def _classes(table: Any) -> Any:
    return pd.DataFrame(table).iloc[:, -1]


def _text(cell: Any) -> str:
    return cell if isinstance(cell, str) else repr(float(cell))


def _name_checks(a: Fields, b: Fields, *fields: str) -> tuple[Check, ...]:
    """Row names, where both sides have some."""
    names = {field: (names_of(a.get(field)), names_of(b.get(field))) for field in fields}
    return tuple(equal(f"names of {field}", *pair) for field, pair in names.items() if all(pair))


def _incomparable(fault: Malformed) -> Comparison:
    return Comparison([Check("shape", np.inf, 0, str(fault))])


def _cluspca_case(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
    # The model is read from the call and not from a result, which could be wrong about it.
    given = {"method": "RKM", "center": True, "scale": True, "rotation": "none", **case.arguments}
    alpha = given.get("alpha")
    return compare_cluspca(
        a,
        b,
        case.data,
        tolerances,
        alpha=(0.0 if given["method"].upper() == "FKM" else 0.5) if alpha is None else alpha,
        center=bool(given["center"]),
        scale=bool(given["scale"]),
        rotation=given["rotation"].lower(),
    )


FUNCTIONS = {
    "cluspca": Function(
        "cluspca",
        lambda data, **arguments: pyclustrd.cluspca(data, **arguments),
        _cluspca_case,
        essentials=("cluster", "attcoord", "criterion"),
    ),
    "CDpca": Function(
        "CDpca",
        lambda data, **arguments: pyclustrd.CDpca(data, **arguments),
        lambda case, a, b, tolerances: compare_cdpca(a, b, case.data, tolerances),
        essentials=("tableclass", "A", "F", "loop", "iter"),
    ),
}
