"""R's scale, dist, hclust and cutree. The port rounds as R does, so no tie excuses a difference."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import pyclustrd
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import Check, Comparison, Tolerances, close, equal, holds, unlisted
from pyclustrd.parity.engine.declaration import Function, declare
from pyclustrd.parity.ported import reading
from pyclustrd.parity.ported.common_entries import LETTER_CASE, MISORDERED_VECTOR, PAST_THE_LIMITS
from pyclustrd.parity.ported.reading import matrix, port_named
from pyclustrd.parity.r.values import Fields

_METRICS = ("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")
# The weights of d(a, k), d(b, k), d(a, b) and |d(a, k) - d(b, k)| in the distance of k to the union of a and
# b, given the sizes of the three (Lance & Williams 1967).
_UPDATES: dict[str, Callable[[Any, Any, Any], tuple[Any, ...]]] = {
    "complete": lambda a, b, k: (0.5, 0.5, 0, 0.5),
    "single": lambda a, b, k: (0.5, 0.5, 0, -0.5),
    "average": lambda a, b, k: (a / (a + b), b / (a + b), 0, 0),
    "mcquitty": lambda a, b, k: (0.5, 0.5, 0, 0),
    "median": lambda a, b, k: (0.5, 0.5, -0.25, 0),
    "centroid": lambda a, b, k: (a / (a + b), b / (a + b), -a * b / (a + b) ** 2, 0),
    **dict.fromkeys(
        ("ward.D", "ward.D2"),
        lambda a, b, k: ((a + k) / (a + b + k), (b + k) / (a + b + k), -k / (a + b + k), 0),
    ),
}


def _comparer(exact: str, rounded: str = "", names: str = "") -> Callable[..., Comparison]:
    """Compares the fields that are listed, and fails any other."""

    def compare(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
        checks = [equal(name, a[name], b[name]) for name in exact.split()]
        checks += [close(name, a[name], b[name], tolerances.objective) for name in rounded.split()]
        for name in names.split():
            checks += reading.same_names(name, _texts(a[name]), _texts(b[name]))
        for name in (*exact.split(), *rounded.split()):
            checks += reading.same_names(name, reading.names_of(a[name]), reading.names_of(b[name]))
        return Comparison(checks + unlisted(a, b, f"{exact} {rounded} {names}".split()))

    return compare


def _texts(names: Any) -> list[str] | None:
    return None if names is None else [str(name) for name in np.ravel(names)]


def _named(field: str, found: Any, expected: Any) -> Check:
    return holds(field, _texts(found) == _texts(expected), "these are not the names of the rows")


def _row_names(table: Any) -> Any:
    return table.axes[0] if hasattr(table, "axes") else None


def _numbers(table: Any) -> Floats:
    return matrix(table.astype(float) if hasattr(table, "axes") else table)


def audit_scale(case: Case, result: Fields, tolerances: Tolerances) -> Iterator[Check]:
    values, center, scale = _numbers(case.r_data), case.argument("center", True), case.argument("scale", True)
    if center is True:  # from a value of the column, so that a constant one becomes exactly zero
        values = values - np.fmax.reduce(values)
        center = np.nansum(values, axis=0) / np.isfinite(values).sum(axis=0)
    values = values - np.asarray(center)
    if scale is True:
        scale = np.sqrt(np.nansum(values**2, axis=0) / (np.isfinite(values).sum(axis=0) - 1))
    yield close("x", result["x"], values if scale is False else values / np.asarray(scale), tolerances.field)
    yield from reading.data_names(case, result, rows="x")


def audit_dist(case: Case, d: Fields, tolerances: Tolerances) -> Iterator[Check]:
    misspelt = str(case.argument("method")).startswith("euclidi")
    metric = "euclidean" if misspelt else reading.choice(case, "method", _METRICS)
    p = case.argument("p", 2) if metric == "minkowski" else None
    found = d["values"]
    # R's way with text is no formula to recompute: there the comparison with R is the whole check.
    if all(dtype.kind in "biuf" for dtype in pd.DataFrame(case.r_data).infer_objects().dtypes):
        points = _numbers(case.r_data)
        rows = [_distances(point, points[row + 1 :], metric, p) for row, point in enumerate(points)]
        yield close("values", found, np.concatenate(rows), tolerances.objective)
    given = {"Diag": case.argument("diag", False), "Upper": case.argument("upper", False)}
    for name, value in {"Size": len(case.r_data), **given, "method": metric, "p": p}.items():
        yield equal(name, d[name], value)
    yield _named("Labels", d["Labels"], _row_names(case.r_data))


def _distances(point: Floats, others: Floats, metric: str, p: Any) -> Floats:
    gaps = np.abs(others - point)
    seen = np.isfinite(gaps)
    if metric == "binary":
        either, both = (seen & join(point != 0, others != 0) for join in (np.logical_or, np.logical_and))
        found = (either & ~both).sum(axis=1) / np.maximum(either.sum(axis=1), 1)
    elif metric == "maximum":
        found = gaps.max(axis=1, initial=0, where=seen)
    else:
        power = p or (2 if metric == "euclidean" else 1)
        terms = gaps / (np.abs(others) + np.abs(point)) if metric == "canberra" else gaps**power
        found = (len(point) * np.nansum(terms, axis=1) / np.isfinite(terms).sum(axis=1)) ** (1 / power)
    return np.where(seen.any(axis=1), found, np.nan)


def audit_hclust(case: Case, tree: Fields, tolerances: Tolerances) -> Iterator[Check]:
    condensed, method = np.asarray(case.data, dtype=np.float64), reading.choice(case, "method", (*_UPDATES,))
    n_rows, power = int(np.sqrt(2 * len(condensed))) + 1, 2 if method == "ward.D2" else 1
    merge = reading.finite(tree["merge"], (n_rows - 1, 2))
    yield equal("merge", np.sort(merge, axis=None), [*range(-n_rows, 0), *range(1, n_rows - 1)])
    square = np.zeros((n_rows, n_rows))
    square[~np.tri(n_rows, dtype=bool)] = condensed**power
    sizes = np.array(case.argument("members", np.ones(n_rows)), dtype=np.float64)
    heights, overshoot, order = _replayed(square + square.T, merge.astype(np.int64), method, sizes)
    closest = overshoot <= tolerances.objective * np.abs(heights).max()
    yield holds("merge", closest, "two clusters were merged while two others were closer")
    yield close("height", tree["height"], heights ** (1 / power), tolerances.field)
    yield equal("order", tree["order"], order)
    yield equal("method", tree["method"], method)
    yield equal("dist_method", tree["dist_method"], getattr(case.data, "method", None))
    yield _named("labels", tree["labels"], getattr(case.data, "Labels", None))


def _replayed(square: Floats, merge: Ints, method: str, sizes: Floats) -> tuple[Floats, float, list[int]]:
    """The heights of these merges, the most by which one passed over a closer pair, and the leaf order."""
    leaves = {-row - 1: [row] for row in range(len(square))}  # a cluster's first leaf holds its distances
    alive, highest = np.ones(len(square), bool), np.full(len(square), -np.inf)  # merge since each was formed
    heights, overshoot = np.empty(len(merge)), 0.0
    for step, pair in enumerate(merge.tolist()):
        left, right = (leaves.pop(node) for node in pair)
        a, b, leaves[step + 1] = left[0], right[0], left + right
        heights[step] = height = square[a, b]
        np.maximum(highest, height, out=highest)
        for ending in (a, b):
            alive[ending] = False
            passed_over = np.minimum(highest, highest[ending]) - square[ending]
            overshoot = passed_over.max(where=alive, initial=overshoot)
        weights = _UPDATES[method](sizes[a], sizes[b], sizes)
        terms = square[a], square[b], height, np.abs(square[a] - square[b])
        square[a] = square[:, a] = sum(weight * term for weight, term in zip(weights, terms, strict=True))
        alive[a], highest[a], sizes[a] = True, -np.inf, sizes[a] + sizes[b]
    return heights, overshoot, [leaf + 1 for leaf in leaves[len(merge)]]


def audit_cutree(case: Case, result: Fields, tolerances: Tolerances) -> Iterator[Check]:
    tree, n_rows = case.data, len(case.data.merge) + 1
    if (counts := case.argument("k")) is None:
        counts = [n_rows - (tree.height <= height).sum() for height in np.ravel(case.argument("h"))]
    cuts = []
    for count in np.ravel(counts).astype(np.int64):
        groups = -np.arange(1, n_rows + 1)
        for step, (left, right) in enumerate(tree.merge[: n_rows - count], start=1):
            groups[(groups == left) | (groups == right)] = step
        numbers = {group: number for number, group in enumerate(dict.fromkeys(groups.tolist()), start=1)}
        cuts.append([numbers[group] for group in groups.tolist()])
    yield equal("cluster", result["cluster"], cuts[0] if len(cuts) == 1 else np.transpose(cuts))
    yield _named("cluster", _row_names(result["cluster"]), tree.labels)


def _in_field(field: str, name: str) -> Callable[..., Fields]:
    """A function whose result is a single table, with that table as its one field."""
    return lambda data, **arguments: {field: getattr(pyclustrd, name)(data, **arguments)}


_of_base_r = partial(Function, packages=())
_compare_dist = _comparer("Size Diag Upper method p", "values", "Labels")
_compare_hclust = _comparer("merge order method dist_method", "height", "labels")

declare(
    _of_base_r(
        "scale",
        _in_field("x", "scale"),
        _comparer("", "x"),
        audit_scale,
        differences=(MISORDERED_VECTOR, PAST_THE_LIMITS),
    )
)
declare(
    _of_base_r(
        "dist", port_named("dist"), _compare_dist, audit_dist, differences=(LETTER_CASE, PAST_THE_LIMITS)
    )
)
declare(
    _of_base_r(
        "hclust",
        port_named("hclust"),
        _compare_hclust,
        audit_hclust,
        differences=(LETTER_CASE,),
        data_class="pyclustrd.methods.dist.Dist",
    )
)
declare(
    _of_base_r(
        "cutree",
        _in_field("cluster", "cutree"),
        _comparer("cluster"),
        audit_cutree,
        data_class="pyclustrd.methods.hclust.HclustResult",
    )
)
