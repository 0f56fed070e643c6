"""The centres and divisors of R's `scale`, to the last bit, which can decide a tree's ties."""

import numpy as np

from pyclustrd.core.arrays import Floats


def column_means(values: Floats) -> Floats:
    """NaN is left out, here and below."""
    return (_column_sums(values) / np.maximum(_counts(values), 1)).astype(np.float64)


def root_mean_squares(values: Floats) -> Floats:
    """With the divisor n - 1, so that those of centred columns are their standard deviations."""
    return np.sqrt(_column_sums(values * values).astype(np.float64) / np.maximum(_counts(values) - 1, 1))


def _counts(values: Floats) -> Floats:
    return (~np.isnan(values)).sum(axis=0)


def _column_sums(values: Floats) -> Floats:
    """R adds row after row in C's long double, where NumPy's `sum` would add in pairs."""
    return np.array([np.nancumsum(column, dtype=np.longdouble)[-1] for column in values.T])
