"""RRandom against R's generator, draw for draw."""

import numpy as np
import pytest

from pyclustrd import RRandom
from pyclustrd.parity import Case, Comparison, Verdict
from pyclustrd.parity.engine.checks import close, equal
from pyclustrd.parity.engine.declaration import Function
from pyclustrd.rbase.random import as_stream


def draws(data, n, size, seed):
    stream = as_stream(seed)
    return {
        "uniform": stream.runif(n, -2, 5),
        "normal": stream.rnorm(n, 1, 6),
        "with_replacement": stream.sample(size, n, replace=True),
        "without_replacement": stream.sample(size, min(n, size)),
        "permutation": stream.sample(n),
        "seeds": stream.draw_seeds(n),
    }


def compare_draws(case, a, b, tolerances):
    # A compiler may fuse the multiplication and addition of a real draw. Whole draws are exact.
    real = ("uniform", "normal")
    return Comparison([close(k, a[k], b[k], 1e-15) if k in real else equal(k, a[k], b[k]) for k in b])


DRAWS = Function("draws", draws, compare_draws)


def test_seeds(parity):
    case = Case("seeds", DRAWS, None, {"n": 10, "size": 42})
    outcomes = parity.check_seeds(case, [0, 1, -1, 27, 2101, 2**31 - 1, -(2**31) + 1])
    assert {outcome.verdict for outcome in outcomes} == {Verdict.IDENTICAL}


# Rejection sampling changes course at powers of two, and R hashes above ten million.
@pytest.mark.parametrize("size", [1, 2, 3, 2**15, 2**16, 2**16 + 1, 10**7 + 1, 2**31 + 5])
def test_population_sizes(parity, size):
    assert parity.check(Case("sizes", DRAWS, None, {"n": 20, "size": size}, 1)).verdict is Verdict.IDENTICAL


def test_a_stream_under_way_is_continued_and_left_where_r_leaves_it(parity):
    stream = RRandom(27)
    stream.runif(1000)
    outcome = parity.check(Case("continued", DRAWS, None, {"n": 700, "size": 77}, stream))
    assert outcome.verdict is Verdict.IDENTICAL
    assert outcome.comparison.checks[-1].name == "the stream's next draw"


def weighted_draws(data, prob, n, seed):
    stream = as_stream(seed)
    return {
        "with_replacement": stream.sample(len(prob), 50, replace=True, prob=prob),
        "without_replacement": stream.sample(len(prob), n, prob=prob),
    }


# Many weights are equal and some are zero. Past 200 likely items, as at 252, R changes method.
@pytest.mark.parametrize("size", [2, 3, 31, 250, 252])
def test_weighted_samples(parity, size):
    arguments = {"prob": np.arange(1.0, size + 1) % 5, "n": min(size, 20)}
    case = Case("weighted", Function("weighted_draws", weighted_draws, compare_draws), None, arguments, 1)
    assert parity.check(case).verdict is Verdict.IDENTICAL
