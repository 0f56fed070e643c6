"""R's `scale`."""

from dataclasses import dataclass

import numpy as np

from pyclustrd.core.arrays import Floats


@dataclass(frozen=True)
class Scaling:
    """The map x -> (x - center) / scale, column by column."""

    center: Floats
    scale: Floats

    def apply(self, values: Floats) -> Floats:
        scaled = values - self.center
        scaled /= self.scale
        return scaled

    def undo(self, scaled: Floats) -> Floats:
        return scaled * self.scale + self.center


def scale_columns(values: Floats, center: bool, scale: bool, ddof: int = 1) -> tuple[Floats, Scaling]:
    """A scaled copy of `values`, and the scaling used.

    The divisor is sqrt(sum(x^2) / (n - ddof)) after centring, so without centring it is a root mean square.
    """
    n_rows, n_columns = values.shape
    scaled = np.empty((n_rows, n_columns), order="F")  # by column, as the kernels read it
    stretch = (
        n_rows if values.flags.f_contiguous else 256
    )  # transposing is faster in pieces that fit the cache
    for first in range(0, n_rows, stretch):
        scaled[first : first + stretch] = values[first : first + stretch]
    means = np.zeros(n_columns)
    if center:
        means = scaled.mean(axis=0)
        scaled -= means
    divisors = np.ones(n_columns)
    if scale:
        divisors = np.sqrt(np.einsum("ij,ij->j", scaled, scaled) / (n_rows - ddof))
        scaled /= divisors
    return scaled, Scaling(means, divisors)
