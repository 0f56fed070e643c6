"""Tells scores without clusters, on which a further search would only trade one arbitrary fit for another.

As in the gap statistic (Tibshirani, Walther & Hastie 2001), the yardstick is k-means on normal scores.
"""

import numpy as np

from pyclustrd.core.arrays import Floats
from pyclustrd.solvers.search.lloyd import Clustering

ROWS_TO_JUDGE = 30_000  # on fewer, chance alone would use up the tolerance
_TOLERANCE = 0.015  # of the within- or between-cluster sum of squares, whichever is less
_PASSES = 10
_FAR, _RARE = 10, 0.005  # rows with that many times the mean error matter if they add this share to it


def clusterless(scores: Floats, centres: Floats) -> bool:
    """Whether the centres serve the scores (d x n) only as well as they would normal ones."""
    judged = scores[:, :: scores.shape[1] // ROWS_TO_JUDGE]
    mean = judged.mean(axis=1)
    judged = np.ascontiguousarray(judged - mean[:, None])
    # Normal scores with exactly the same cross-products.
    white = np.linalg.qr(np.random.default_rng(0).standard_normal(judged.T.shape))[0]
    _, lengths, axes = np.linalg.svd(np.linalg.qr(judged.T, mode="r"))
    normal = (axes.T * lengths) @ white.T
    found, usual = (
        Clustering(points, centres - mean).descend(_PASSES).measure().errors for points in (judged, normal)
    )
    if abs(found.sum() - usual.sum()) >= _TOLERANCE * min(usual.sum(), lengths @ lengths - usual.sum()):
        return False
    # A rare cluster may lie among the rows not judged.
    return _far_share(Clustering(scores, centres).errors) < _far_share(usual) + _RARE


def _far_share(errors: Floats) -> float:
    return float(errors[errors > _FAR * errors.mean()].sum() / errors.sum())
