"""Iterated local search, for either model.

A round begins from a start, then repeatedly shakes its best fit and descends again, until that has failed
many times running. Rounds run in waves of a fixed size, each with its own seed, so the number of workers
cannot change the result.
"""

from collections.abc import Iterator

from numpy.random import Generator

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Ints
from pyclustrd.solvers.search.landscape import Effort, Landscape, Optimum, Round, ranked
from pyclustrd.solvers.search.shaking import PATIENCE

_WAVE = 8  # rounds
_LEAST_DESCENTS = 21
_SHORTEST_ROUND = 3  # descents
_SAME = 1e-10  # values this close, relatively, are one optimum
_WORK_FOR_THREADS = 1e7  # a smaller wave is over before threads have started


def automatic_budget(work: float, sampled: bool) -> int:
    """Some thousands of descents on small data, and fewer on larger, but never very few.

    On a sample the rounds need only find the right kind of fit, which later stages will finish.
    """
    millions = work / 1e6
    most = 1000 / millions if sampled else 3700 / max(millions**0.5, millions**1.2)
    return int(max(_LEAST_DESCENTS, most))


def _rounds_wanted(n_best: int, n_rounds: int) -> int:
    """How many more rounds must agree. Those that disagree are a sign of optima not yet seen."""
    return max(min(10 + (n_rounds - n_best) // 4, 14) - n_best, 0)


def run_rounds(
    landscape: Landscape,
    starts: Iterator[Ints | None],
    budget: int,
    stop_early: bool,
    random: Generator,
    n_jobs: int | None,
) -> tuple[list[Optimum], Effort]:
    """Spend `budget` descents or, with `stop_early`, stop when the rounds agree. The best fit comes first."""
    values: list[float] = []  # of the independent rounds
    fits: list[Optimum] = []
    spent = n_best = 0
    while spent < budget and (not stop_early or _rounds_wanted(n_best, len(values))):
        left = budget - spent
        # The first wave leaves room for later ones, in which some rounds take up the best fit so far.
        n_fresh, n_resumed = min(_WAVE, 1 + left // _SHORTEST_ROUND, left), 0
        if fits:
            n_fresh = _WAVE - 2 if left > max(4 * _WAVE * PATIENCE, budget / 2) else 0
            n_resumed = min(2, left)
            if stop_early and 2 * n_best > len(values):  # it only remains to confirm the best
                n_fresh, n_resumed = min(_WAVE, _rounds_wanted(n_best, len(values)), left), 0
        size = n_fresh + n_resumed
        share = max(1, left // size // (1 if fits else 2))
        plans = [
            Round(len(values) + place, int(seed), share, next(starts) if place < n_fresh else fits[0])
            for place, seed in enumerate(random.integers(2**31, size=size))
        ]
        if share < PATIENCE and size * share * landscape.work < _WORK_FOR_THREADS:
            results = list(map(landscape.explore, plans))
        else:
            results = parallel.run(landscape.explore, plans, n_jobs, "Search")
        fits = ranked(fits + [optimum for optimum, _ in results])[: 3 * _WAVE]
        spent += sum(used for _, used in results)
        values += [optimum.value for optimum, _ in results[:n_fresh]]
        n_best = sum(value - fits[0].value <= _SAME * abs(fits[0].value) for value in values)
    return fits, Effort(len(values), max(n_best, 1), spent)
