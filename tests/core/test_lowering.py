"""Steps against the same functions run as Python, in all that has short code of its own."""

from itertools import product
from typing import NamedTuple

import numba
import numpy as np
import pytest

from pyclustrd.core.compiler import cache
from pyclustrd.core.jit import by_reference, index, kernel, step

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")


@pytest.fixture(autouse=True)
def _nothing_cached(monkeypatch):
    """These tests are of compiling, and one of them changes a setting that the cache does not know."""
    monkeypatch.setattr(cache._MendingCache, "load_overload", lambda *_: None)
    monkeypatch.setattr(cache._MendingCache, "save_overload", lambda *_: None)


@step
def items(cube, line, i, j, k):
    cube[i, j, k] += cube[-1, 0, -2] + cube[index(1), j, index(3)] + cube[i][j, k] + cube[i, j][k]
    line[k] = cube[i, j, k] / 4  # which an array of integers must truncate
    line[-1] = line[index(1)] + line[np.int32(k)]
    return len(cube) + 10 * cube.shape[1] + 100 * cube.shape[-1] + 1000 * len(line[1:])


@pytest.mark.parametrize(
    "arrange",
    [np.array, np.asfortranarray, lambda cube: np.repeat(cube, 2, axis=2)[..., ::2], np.float32, np.int32],
    ids=["by rows", "by columns", "with gaps", "float32", "int32"],
)
def test_items_and_sizes(arrange):
    for place in np.ndindex(4, 6, 8):
        results = []
        for function in (items, items.__wrapped__):
            cube, line = arrange(np.arange(24.0).reshape(2, 3, 4) ** 2), np.arange(5)
            sizes = function(cube, line, *(np.array(place) - cube.shape))  # from the end, then from the start
            results.append((sizes, cube.tolist(), line.tolist()))
        assert results[0] == results[1]


@step
def loops(start, stop, stride, seen):
    count = 0
    for outer in range(3):
        for value in range(start + outer, stop, stride):
            if value == 5:
                continue
            if value == -7:
                break
            seen[count], count = value, count + 1
            value += 100  # which the next turn must ignore
    for value in range(stop):
        seen[count], count = value, count + 1
    kept = range(start, stop)
    for _ in range(2):
        for value in kept:
            seen[count], count = value, count + 1
    for value in range(np.int32(start), np.int32(stop)):
        seen[count], count = value, count + 1
    for place, value in enumerate(range(stop, start, stride)):
        seen[count], count = place * value, count + 1
    return count + 1000 * len(kept)


@pytest.mark.parametrize("stride", [-9, -2, -1, 1, 3, 8])
def test_loops_over_a_range(stride):
    for start, stop in product(range(-9, 10), repeat=2):
        ours, pythons = np.zeros((2, 200), np.int64)
        assert loops(start, stop, stride, ours) == loops.__wrapped__(start, stop, stride, pythons)
        assert ours.tolist() == pythons.tolist()


def test_numba_can_still_check_each_position(monkeypatch):
    monkeypatch.setattr(numba.config, "BOUNDSCHECK", 1)
    with pytest.raises(IndexError):
        step(lambda values, place: values[place])(np.ones(9)[:3], 3)


@by_reference
class Inner(NamedTuple):
    first: np.ndarray
    second: np.ndarray


@by_reference
class Outer(NamedTuple):
    flag: bool
    inner: Inner
    nothing: None
    weight: float


@step
def spread_on(inner, weight):
    first, second = inner
    for place in range(len(first) - 1):
        inner.second[place + 1] += weight * first[place]
    return second[-1]


@step
def fields(outer):
    return spread_on(outer.inner, outer[-1]) + spread_on(outer[1], outer.weight + outer.flag)


@pytest.mark.parametrize(("shared", "expected"), [(False, [1, 6, 6]), (True, [1, 6, 25])])
def test_a_tuple_by_reference_has_its_fields_and_they_may_share_memory(shared, expected):
    first = np.ones(3)
    second = first if shared else np.ones(3)
    assert fields(Outer(True, Inner(first, second), None, 2.0)) == expected[-1] + (7 if shared else 3)
    assert second.tolist() == expected


def test_a_tuple_by_reference_cannot_leave_the_steps():
    inner = Inner(np.ones(3), np.ones(3))
    with pytest.raises(numba.TypingError, match="a @kernel cannot take Inner"):
        kernel(lambda inner: inner.first[0])(inner)
    with pytest.raises(numba.TypingError, match="cannot return Inner"):
        step(lambda inner: inner)(inner)
