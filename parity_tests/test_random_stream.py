"""RRandom against R's generator, draw for draw."""

from dataclasses import replace

import numpy as np
import pytest

from pyclustrd import CDpca, RRandom, datasets, global_bootclus, kmeans, local_bootclus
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


def recycled_draws(data, n, seed):
    stream = as_stream(seed)
    return {
        "uniform": stream.runif(n, [0, 3, -1], [3, 4]),
        "normal": stream.rnorm(n, [0, 10], [1, 0, 2]),
        "then": stream.sample(100, 3),
    }


@pytest.mark.parametrize("n", [0, 2, 13, [5, 5, 5]], ids=["0", "2", "13", "vector"])
def test_vectors_are_recycled_and_a_constant_takes_no_draw(parity, n):
    case = Case("recycled", Function("recycled_draws", recycled_draws, compare_draws), None, {"n": n}, 1)
    assert parity.check(case).verdict is Verdict.IDENTICAL


def before_3_6(seed=1):
    return RRandom(seed, sample_kind="Rounding")


@pytest.mark.parametrize("size", [1, 77, 10**7 + 1, 2**31 - 1, 2**31, 2**40])
def test_sampling_by_rounding(parity, size):
    case = Case("rounding", DRAWS, None, {"n": 20, "size": size}, before_3_6())
    assert parity.check(case).verdict is Verdict.IDENTICAL


@pytest.mark.parametrize(("size", "n"), [(31, 20), (300, 20), (300, 1)])
def test_weighted_samples_of_both_kinds(parity, size, n):
    function = Function("weighted_draws", weighted_draws, compare_draws)
    case = Case("weighted", function, None, {"prob": np.arange(1.0, size + 1) % 5, "n": n})
    outcomes = parity.check_seeds(case, [before_3_6(), RRandom(1)])
    assert {outcome.verdict for outcome in outcomes} == {Verdict.IDENTICAL}


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (kmeans, {"centers": 5, "nstart": 2}),
        (CDpca, {"P": 4, "Q": 2, "r": 1}),
        (CDpca, {"P": 8, "Q": 2, "r": 1, "SDPinitial": True}),
        (global_bootclus, {"nclusrange": 3, "nboot": 2, "nstart": 1, "scale": False}),
        (local_bootclus, {"nclus": 3, "nboot": 2, "nstart": 1, "scale": False}),
    ],
    ids=["kmeans", "CDpca", "spectral", "global", "local"],
)
def test_functions_that_sample_follow_the_kind(parity, function, arguments):
    outcome = parity.check(function, datasets.economies().iloc[:30, :5], **arguments, seed=before_3_6())
    assert outcome.verdict is Verdict.IDENTICAL, outcome.explain()
    assert not outcome.case.compare(
        replace(outcome.case, seed=RRandom(1)).port_answer(), outcome.theirs
    ).passed


def test_the_kind_outlasts_a_copy_and_a_new_seed():
    stream = before_3_6(5).copy()
    stream.set_seed(1)
    assert stream.sample(10).tolist() == [3, 4, 5, 7, 2, 8, 9, 6, 10, 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda stream: stream.runif(3, [0, 2], 1), "min <= max"),
        (lambda stream: stream.rnorm(3, 0, [1, -1]), "sd >= 0"),
        (lambda stream: stream.rnorm(3, []), "mean must be one or more finite numbers"),
        (lambda stream: RRandom(1, "R"), "could mean 'Rejection' or 'Rounding'"),
    ],
)
def test_bad_parameters(call, message):
    with pytest.raises(ValueError, match=message):
        call(RRandom(1))
