"""Fixed rules for what the models leave free: the order of the clusters and the sign of each axis."""

import numpy as np

from pyclustrd.core.arrays import Floats, Ints


def by_size(labels: Ints, keep_ties: bool = False) -> Ints:
    """Renumber clusters by falling size. Equal sizes go by their first row, or keep their order as in R."""
    sizes = np.bincount(labels)
    ties = np.arange(len(sizes))
    if not keep_ties:
        ties[labels[::-1]] = np.arange(len(labels))[::-1]
    return np.argsort(np.lexsort((ties, -sizes)))[labels]


def signs(loadings: Floats) -> Floats:
    """For each axis (column), the sign that makes its largest loading positive; the first wins a near tie."""
    sizes = np.abs(loadings)
    leading = (sizes >= sizes.max(axis=0) * (1 - 1e-9)).argmax(axis=0)
    return np.where(loadings[leading, np.arange(loadings.shape[1])] < 0, -1.0, 1.0)


def fix_signs(loadings: Floats) -> Floats:
    return loadings * signs(loadings) + 0.0  # adding zero turns -0.0 into 0.0
