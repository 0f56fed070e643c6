"""R's `varimax` and `promax`, with their default settings."""

import numpy as np

from pyclustrd.core.arrays import Floats


def varimax(loadings: Floats) -> Floats:
    """The rotation that maximises the variance of the squared, row-normalised loadings (Kaiser 1958)."""
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    unit_rows = loadings / np.where(lengths > 0, lengths, 1)
    rotation, reached = np.eye(loadings.shape[1]), 0.0
    for _ in range(1000):
        rotated = unit_rows @ rotation
        left, values, right = np.linalg.svd(
            unit_rows.T @ (rotated**3 - rotated * np.mean(rotated**2, axis=0))
        )
        if values.sum() <= 1e-10:  # no turn gains, as for axes at 45 degrees, and rounding must not pick one
            break
        rotation, previous, reached = left @ right, reached, values.sum()
        if reached <= previous * (1 + 1e-5):
            break
    return loadings @ rotation


def promax(loadings: Floats) -> Floats:
    """The oblique fit to the fourth power of the varimax loadings (Hendrickson & White 1964)."""
    simple = varimax(loadings)
    transform = np.linalg.lstsq(simple, simple * np.abs(simple) ** 3, rcond=None)[0]
    return simple @ transform * np.linalg.norm(np.linalg.inv(transform), axis=1)
