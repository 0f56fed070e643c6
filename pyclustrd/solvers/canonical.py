"""Fixed rules for what the models leave free: the order of the clusters, signs, and the last digits."""

import numpy as np

from pyclustrd.core.arrays import Floats, Ints


def by_size(labels: Ints, keep_ties: bool = False) -> Ints:
    """Renumber clusters by falling size. Equal sizes go by their first row, or keep their order as in R."""
    sizes = np.bincount(labels)
    ties = np.arange(len(sizes))
    if not keep_ties:
        ties[labels[::-1]] = np.arange(len(labels))[::-1]
    return np.argsort(np.lexsort((ties, -sizes)))[labels]


def without_noise(centroids: Floats, noise: Floats | float) -> Floats:
    """Values of an axis within `noise` of each other made equal, so that their clusters tie exactly."""
    places = np.argsort(centroids, axis=0), np.arange(centroids.shape[1])
    ranked = centroids[places]
    close = ranked[1:] - ranked[:-1] <= np.broadcast_to(noise, centroids.shape)[places][1:]
    for rank, axis in np.argwhere(close):
        ranked[rank + 1, axis] = ranked[rank, axis]
    equalled = np.empty_like(centroids)
    equalled[places] = ranked
    return equalled


def signs(loadings: Floats) -> Floats:
    """For each axis (column), the sign that makes its largest loading positive; the first wins a near tie."""
    sizes = np.abs(loadings)
    leading = (sizes >= sizes.max(axis=0) * (1 - 1e-9)).argmax(axis=0)
    return np.where(loadings[leading, np.arange(loadings.shape[1])] < 0, -1.0, 1.0)


def fix_signs(loadings: Floats) -> Floats:
    return loadings * signs(loadings) + 0.0  # adding zero turns -0.0 into 0.0
