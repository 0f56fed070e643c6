"""R's `varimax` and `promax`."""

import numpy as np

from pyclustrd.core.arrays import Floats


def varimax(loadings: Floats) -> Floats:
    """The rotated loadings, with R's default settings. So too for `promax`."""
    return loadings @ varimax_rotation(loadings)


def promax(loadings: Floats) -> Floats:
    simple = varimax(loadings)
    transform, lengths = promax_transform(simple)
    return simple @ transform * lengths


def varimax_rotation(loadings: Floats, normalize: bool = True, least_gain: float = 1e-5) -> Floats:
    """The rotation that maximises the variance of the squared loadings (Kaiser 1958).

    `normalize` first gives every row the same length.
    """
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    if not normalize:
        lengths = lengths.max(keepdims=True)
    unit_rows = loadings / np.where(lengths > 0, lengths, 1)
    rotation, reached = np.eye(loadings.shape[1]), 0.0
    for _ in range(1000):
        rotated = unit_rows @ rotation
        mean_squares = (rotated * rotated).sum(axis=0) / len(rotated)
        left, values, right = np.linalg.svd(unit_rows.T @ (rotated**3 - rotated * mean_squares))
        previous, reached = reached, values.sum()
        if reached <= 1e-10:  # no turn gains, as for axes at 45 degrees, and rounding must not pick one
            break
        rotation = left @ right
        if reached <= previous * (1 + least_gain):
            break
    return rotation


def promax_transform(simple: Floats, power: float = 4) -> tuple[Floats, Floats]:
    """The oblique fit to a power of varimax loadings (Hendrickson & White 1964), and its axes' lengths."""
    target = simple * np.abs(simple) ** (power - 1)
    transform = np.asarray(np.linalg.lstsq(simple, target, rcond=None)[0], np.float64)
    return transform, np.linalg.norm(np.linalg.inv(transform), axis=1)
