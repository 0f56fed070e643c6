"""What the kinds of tandem analysis share."""

from typing import Any

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.fitting.encoder import Encoded
from pyclustrd.fitting.solution import Solution
from pyclustrd.methods.tandem.importance import describe_kept, importance
from pyclustrd.rbase.clusters import cluster_means
from pyclustrd.solvers.validity import within_squares


def tandem_solution(
    encoded: Encoded,
    labels: Ints,
    axes: Floats,
    scores: Floats,
    deviations: Floats,
    method: str = "Tandem analysis",
    details: dict[str, Any] | None = None,
    **more: Any,
) -> Solution:
    """`axes` are the principal components that were kept, and `deviations` are of all the components."""
    kept = axes.shape[1]
    return Solution.of(
        encoded,
        labels,
        axes,
        scores,
        method=method,
        objective=float(
            within_squares(scores, labels, cluster_means(scores, labels, labels.max() + 1)).sum()
        ),
        objective_name="within-cluster SS",
        notes=(describe_kept(deviations, kept),),
        details={"importance": importance(deviations), "n_components": kept, **(details or {})},
        **more,
    )
