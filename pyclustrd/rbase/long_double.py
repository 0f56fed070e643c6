"""The sums and quotients that R makes in C's long double, as on x86-64, where it has 64 significant bits.

Their last bit can decide a tree's ties. The type is a plain double on Windows and Apple Silicon, and is wider
on other processors, so here a long double is a pair of doubles: its nearest double, and the rest.
"""

import math
from fractions import Fraction

import numpy as np

from pyclustrd.core.arrays import Floats
from pyclustrd.core.jit import kernel

_BITS = 64
_EXPONENT = 0x7FF << 52  # the bits of a double that hold it


def total(values: Floats) -> float:
    """R's `sum`. NaN is left out, here and below, as by `na.rm = TRUE`."""
    return float(column_sums(np.reshape(values, (-1, 1)))[0])


def column_sums(values: Floats) -> Floats:
    high, low = _paired_sums(values)
    return high + low


def column_means(values: Floats) -> Floats:
    """R's `colMeans`, which divides before it rounds to a double."""
    high, low = _quotients(_paired_sums(values), values)
    return high + low


def refined_means(values: Floats) -> Floats:
    """R's `mean` of each column, which adds the mean of what its first estimate leaves."""
    first = _quotients(_paired_sums(values), values)
    second = _quotients(_paired_sums(values, first), values)
    return np.array([sum(add(*pairs)) for pairs in np.vstack([first, second]).T.tolist()])


def rounded(exact: Fraction) -> tuple[float, float]:
    """The nearest long double. As a double it is rounded twice, and so not always the nearest one."""
    exponent = abs(exact.numerator).bit_length() - exact.denominator.bit_length()
    if abs(exact) >= Fraction(2) ** exponent:
        exponent += 1
    last_place = Fraction(2) ** (exponent - _BITS)
    nearest = round(exact / last_place) * last_place
    return float(nearest), float(nearest - Fraction(float(nearest)))


def _quotients(sums: Floats, values: Floats) -> Floats:
    counts = np.maximum((~np.isnan(values)).sum(axis=0), 1)
    pairs = [
        rounded((Fraction(high) + Fraction(low)) / count) if math.isfinite(high) else (high, 0.0)
        for high, low, count in zip(*sums.tolist(), counts.tolist(), strict=True)
    ]
    return np.array(pairs).T.copy()


def _paired_sums(values: Floats, origins: Floats | None = None) -> Floats:
    sums = np.zeros((2, values.shape[1]))
    _accumulate(np.require(values, np.float64, ["C", "W"]), origins, sums)
    return sums


@kernel
def _accumulate(values: Floats, origins: Floats | None, sums: Floats) -> None:
    for row in range(len(values)):
        for column in range(values.shape[1]):
            high, low = values[row, column], 0.0
            if math.isnan(high):
                continue
            if origins is not None:
                high, low = add(high, low, -origins[0, column], -origins[1, column])
            sums[0, column], sums[1, column] = add(sums[0, column], sums[1, column], high, low)


@kernel
def add(high: float, low: float, other_high: float, other_low: float) -> tuple[float, float]:
    """The sum of two long doubles."""
    rough, error = _two_sum(high, other_high)
    if not math.isfinite(rough):
        return rough, 0.0
    lows, lost_first = _two_sum(low, other_low)
    rest, lost_next = _two_sum(error, lows)
    rough, rest = _two_sum(rough, rest)
    rest, residue = _two_sum(rest, lost_first + lost_next)
    high, low = _two_sum(rough, rest)
    # Just below a power of two, the last place is half as large.
    size = high if (low < 0) == (high < 0) else high * (1 - 2.0**-53)
    last_place = np.int64(np.float64(size).view(np.int64) & _EXPONENT).view(np.float64) * 2.0 ** (1 - _BITS)
    shift = 1.5 * 2.0**52 * last_place  # adding it rounds to that place, halves to even
    kept = (low + shift) - shift
    if 2 * (low - kept) == math.copysign(last_place, residue) and residue != 0:  # more than a half after all
        kept += 2 * (low - kept)
    return high, kept


@kernel
def _two_sum(a: float, b: float) -> tuple[float, float]:
    """The rounded sum, and exactly what the rounding lost (Knuth)."""
    rough = a + b
    part = rough - a
    return rough, (a - (rough - part)) + (b - part)
