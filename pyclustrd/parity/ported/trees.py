"""R's scale, dist, hclust and cutree. The port rounds as R does, so no tie excuses a difference."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import Check, Comparison, Tolerances, close, equal, holds, unlisted
from pyclustrd.parity.engine.declaration import Function, declare
from pyclustrd.parity.engine.plain import declare_plain
from pyclustrd.parity.ported import reading
from pyclustrd.parity.ported.cluster_entries import CUT_BY_BANNER
from pyclustrd.parity.ported.common_entries import LETTER_CASE, MISORDERED_VECTOR, PAST_THE_LIMITS
from pyclustrd.parity.ported.reading import port_named
from pyclustrd.parity.r.values import Fields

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


def compare_hclust(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
    exact = ("merge", "order", "method", "dist_method")
    checks = [equal(name, a[name], b[name]) for name in exact]
    checks.append(close("height", a["height"], b["height"], tolerances.objective))
    checks += reading.same_names("labels", _texts(a["labels"]), _texts(b["labels"]))
    return Comparison(checks + unlisted(a, b, (*exact, "height", "labels")))


def _texts(names: Any) -> list[str] | None:
    return None if names is None else [str(name) for name in np.ravel(names)]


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
    named = _texts(tree["labels"]) == _texts(getattr(case.data, "Labels", None))
    yield holds("labels", named, "these are not the names of the rows")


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


declare_plain("base::scale", field="x", differences=(MISORDERED_VECTOR, PAST_THE_LIMITS))
declare_plain("stats::dist", differences=(LETTER_CASE, PAST_THE_LIMITS))
declare_plain("stats::cutree", field="cluster", differences=(CUT_BY_BANNER,))
declare(
    Function(
        "hclust", port_named("hclust"), compare_hclust, audit_hclust, differences=(LETTER_CASE,), packages=()
    )
)
