"""The trees of TandemHierarchical, against R's hclust and cutree."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import pyclustrd
from pyclustrd.parity.engine import alignment
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import Check, Comparison, Tolerances, close, equal
from pyclustrd.parity.engine.declaration import Function, declare
from pyclustrd.parity.ported import reading
from pyclustrd.parity.r.values import Fields


def tandem_tree(data: Any, **parameters: Any) -> Fields:
    """A fit of TandemHierarchical in the form of R's `hclust` and `cutree`."""
    model = pyclustrd.TandemHierarchical(**{"n_clusters": None, "n_components": None, **parameters}).fit(data)
    nodes, n_rows = model.linkage_matrix_[:, :2].astype(np.int64), len(model.labels_)
    return {
        "merge": np.where(nodes < n_rows, -nodes - 1, nodes - n_rows + 1),  # R's rows are negative
        "height": model.merges_["distance"].to_numpy(),
        "similarity": model.merges_["similarity"].to_numpy(),
        "cluster": model.labels_ + 1,
    }


def compare_tree(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
    ours, theirs = a["cluster"] - 1, b["cluster"] - 1
    checks = [
        alignment.partition_check("partition", ours, theirs),
        equal("merge", np.sort(a["merge"]), np.sort(b["merge"])),
        *(close(name, a[name], b[name], tolerances.field) for name in ("height", "similarity")),
    ]
    return Comparison(checks, alignment.adjusted_rand(ours, theirs))


def audit_tree(case: Case, tree: Fields, tolerances: Tolerances) -> Iterator[Check]:
    n_rows = len(case.data)
    merge = reading.finite(tree["merge"], (n_rows - 1, 2))
    yield equal("merge", np.sort(merge, axis=None), [*range(-n_rows, 0), *range(1, n_rows - 1)])
    reading.finite(tree["height"], (n_rows - 1,))
    reading.finite(tree["similarity"], (n_rows - 1,))
    labels = reading.counted(tree["cluster"], (n_rows,), n_rows)
    groups = -np.arange(1, n_rows + 1)
    for step, pair in enumerate(merge[: n_rows - 1 - labels.max()], start=1):
        groups[np.isin(groups, pair)] = step
    yield alignment.partition_check("cluster", labels, np.unique(groups, return_inverse=True)[1])


declare(Function("tandem_tree", tandem_tree, compare_tree, audit_tree, packages=()))
