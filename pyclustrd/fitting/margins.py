"""The clusters' means in the user's terms, which a solution can give without holding the data."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from pyclustrd.core.arrays import Floats
from pyclustrd.core.inputs import column_keys
from pyclustrd.fitting.categories import MixedEncoder
from pyclustrd.fitting.encoder import Encoder
from pyclustrd.solvers.matrix import DataMatrix


@dataclass(frozen=True, eq=False)
class Margins:
    """An entry for each numeric variable and for each category. The mean of a category is its share."""

    variables: list[str]
    categories: list[str]  # "" for a numeric variable
    means: Floats  # clusters x entries
    deviations: Floats  # of the numeric variables over all rows, with the divisor n

    @classmethod
    def of(cls, encoder: Encoder, profiles: Floats, variances: Floats) -> Margins:
        """From the clusters' means and the overall variances of the coded columns."""
        names = column_keys(encoder.variable_names)
        levels = encoder.levels if isinstance(encoder, MixedEncoder) else [[]] * len(names)
        pairs = [(name, "") for name, own in zip(names, levels, strict=True) if not own]
        pairs += [(name, level or '""') for name, own in zip(names, levels, strict=True) for level in own]
        variables, categories = map(list, zip(*pairs, strict=True))
        origin, one_deviation = encoder.decode(np.array([np.zeros_like(variances), np.sqrt(variances)]))
        return cls(variables, categories, encoder.decode(profiles), one_deviation - origin)

    def without(self, variables: Collection[str]) -> Margins:
        kept = [at for at, name in enumerate(self.variables) if name not in variables]
        names = [self.variables[at] for at in kept], [self.categories[at] for at in kept]
        return Margins(*names, self.means[:, kept], self.deviations[kept])


def column_variances(matrix: DataMatrix, means: Floats) -> Floats:
    """The variance of each column, with the divisor n, given its mean."""
    numeric, n_numeric = matrix.numeric, len(matrix.numeric)
    squared = means[:n_numeric] ** 2
    variances = np.einsum("ij,ij->i", numeric, numeric) / numeric.shape[1] - squared
    for column in (squared > variances).nonzero()[0]:  # far from zero, that formula loses digits
        variances[column] = (numeric[column] - numeric[column, 0]).var()
    if matrix.categories is None:
        return variances
    above_floor = means[n_numeric:] + matrix.categories.offsets
    return np.append(variances, np.abs(above_floor * (matrix.categories.heights - above_floor)))
