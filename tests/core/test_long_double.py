"""R's sums in long double, against exact arithmetic that is rounded to 64 bits after each step."""

from fractions import Fraction

import numpy as np
import pytest

from pyclustrd.rbase import long_double


def to_64_bits(exact):
    place = Fraction(1)
    while exact and abs(exact) / place >= 2**64:
        place *= 2
    while exact and abs(exact) / place < 2**63:
        place /= 2
    return round(exact / place) * place


def naive_sum(values):
    total = Fraction(0)
    for value in values:
        total = to_64_bits(total + Fraction(value))
    return total


def drawn(kind, random, shape=(12, 60)):
    signs = random.choice([-1.0, 1.0], shape)
    if kind == "ratings":
        return (random.integers(1, 6, shape) - random.uniform(2, 4, shape[1])) ** 2
    if kind == "any size":
        return random.normal(size=shape) * 10.0 ** random.integers(-12, 12, shape)
    # Sums that fall on or beside a half of the last place, and just below a power of two.
    values = signs * 2.0 ** random.choice([-53, -63, -64, -65, -66], shape)
    values *= 1 + random.choice([0, 2.0**-52, -(2.0**-53)], shape)
    values[0] = signs[0]
    return values


@pytest.mark.parametrize("kind", ["ratings", "any size", "halves"])
def test_each_step_rounds_to_64_bits(kind):
    values = drawn(kind, np.random.default_rng(1))
    for column in values.T:
        high = low = 0.0
        for term in column:
            high, low = long_double.add(high, low, term, 0.0)
        assert Fraction(high) + Fraction(low) == naive_sum(column)
    exact = [naive_sum(column) for column in values.T]
    assert long_double.column_sums(values).tolist() == [float(each) for each in exact]
    assert long_double.column_means(values).tolist() == [float(to_64_bits(each / 12)) for each in exact]


@pytest.mark.parametrize("kind", ["ratings", "any size", "halves"])
def test_a_mean_is_refined(kind):
    values = drawn(kind, np.random.default_rng(2))
    for column, found in zip(values.T, long_double.refined_means(values), strict=True):
        first = to_64_bits(naive_sum(column) / 12)
        left = naive_sum(to_64_bits(Fraction(value) - first) for value in column)
        assert found == float(to_64_bits(first + to_64_bits(left / 12)))


def test_a_result_is_rounded_twice():
    just_above_a_half = 1 + Fraction(1, 2**53) + Fraction(1, 2**70)
    assert (long_double.rounded(just_above_a_half)[0], float(just_above_a_half)) == (1, 1 + 2.0**-52)


def test_gaps_are_left_out_and_an_overflow_is_infinite():
    assert long_double.total(np.array([1.0, np.nan, 2.0])) == 3
    assert long_double.total(np.array([1e308, 1e308, 1.0])) == np.inf
