"""What `cluspca` and the estimators share: the alpha of each method, and the solution with its rotation."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.fitting.categories import category_table
from pyclustrd.fitting.encoder import Encoded
from pyclustrd.fitting.model import Rule
from pyclustrd.fitting.solution import Solution
from pyclustrd.rbase.clusters import cluster_means
from pyclustrd.rbase.rotation import promax, varimax
from pyclustrd.solvers.canonical import fix_signs, without_noise
from pyclustrd.solvers.levels import level_means
from pyclustrd.solvers.subspace import PERFECT, REDUCED

ALPHAS = {"RKM": REDUCED, "FKM": 0.0}
_TITLES = {ALPHAS["RKM"]: "Reduced k-means", ALPHAS["FKM"]: "Factorial k-means"}
_ROTATE = {"varimax": varimax, "promax": promax}
ROTATIONS = ("none", *_ROTATE)


def subspace_solution(
    encoded: Encoded,
    labels: Ints,
    axes: Floats,
    scores: Floats,
    criterion: float,
    alpha: float,
    rotation: str = "none",
    **more: Any,
) -> Solution:
    """`axes` are the fitted, orthonormal loadings, and `scores` the rows' places on them.

    A rotation only describes the same subspace anew. Promax is oblique and bends distances, so the rule
    undoes it, and new rows get the clusters that they would have got without it.
    """
    rotated = rotation != "none" and axes.shape[1] > 1
    loadings = fix_signs(_ROTATE[rotation](axes) if rotated else axes)
    turn: Any = axes.T @ loadings if rotated else np.diag(np.sign((axes * loadings).sum(axis=0)))
    scores = (turn.T @ scores.T).T
    if alpha == 0 and criterion < PERFECT * len(labels) * scores.var(axis=0).min():
        # The clusters hold only noise, which must not decide a silhouette or a new row's cluster.
        centroids = cluster_means(scores, labels, labels.max() + 1)
        scores, criterion = without_noise(centroids, np.sqrt(PERFECT) * scores.std(axis=0))[labels], 0.0
        if encoded.data.factors:
            _warn_of_empty_fit(encoded, axes)
    if encoded.data.factors:
        places = {"category_coordinates": _category_coordinates(encoded, labels, scores, alpha)}
        more["details"] = more.get("details", {}) | places
    return Solution.of(
        encoded,
        labels,
        loadings,
        scores,
        method=_TITLES.get(alpha, f"Subspace k-means (alpha = {alpha:g})"),
        objective=criterion,
        objective_name="criterion",
        rule=Rule(np.linalg.inv(turn) if rotated and rotation == "promax" else None),
        **more,
    )


def _warn_of_empty_fit(encoded: Encoded, axes: Floats) -> None:
    encoder: Any = encoded.encoder
    used = np.abs(axes[len(encoder.center) :]).max(axis=1) > 1e-6
    names = " and ".join(map(encoded.data.column_name, np.unique(encoder.level_variables[used]).tolist()))
    warnings.warn(
        f"the clusters merely repeat the levels of {names or 'a column'}, which factorial k-means takes for "
        "a perfect fit: use reduced k-means, an alpha above 0, or fewer clusters for each dimension",
        stacklevel=5,
    )


def _category_coordinates(encoded: Encoded, labels: Ints, scores: Floats, alpha: float) -> pd.DataFrame:
    """R's `attcatcoord`, in a form that holds for rotated axes too.

    It is the mean centroid of a category's rows, plus (2 - 1 / alpha) times their mean residual. Factorial
    k-means, where that factor is infinite, gets the first part alone. One cluster gets the mean score.
    """
    centroids = cluster_means(scores, labels, labels.max() + 1)[labels]
    weight = 1.0 if labels.max() == 0 else 2 - 1 / alpha if alpha else 0.0
    places = centroids + weight * (scores - centroids) - scores.mean(axis=0)
    return category_table(encoded, level_means(encoded.matrix, places))
