"""R's random stream: `set.seed`, `runif`, `rnorm` and `sample`, draw for draw."""

from __future__ import annotations

import copy
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real
from statistics import NormalDist
from typing import Any

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.r_arguments import match_arg
from pyclustrd.rbase import twister
from pyclustrd.rbase.weighted import weighted_choice

_LARGEST_SEED = 2**31 - 1
_HASHING_FROM = 10_000_000  # above this population R's `sample` switches algorithm
_surrounding: ContextVar[RRandom | None] = ContextVar("stream", default=None)


class RRandom:
    """A stream in the state that R's `set.seed(seed)` leaves. Without a seed it takes a fresh one.

    `sample_kind="Rounding"` samples as R did before 3.6, and as `RNGkind(sample.kind = "Rounding")` does.
    """

    def __init__(self, seed: int | None = None, sample_kind: str = "Rejection") -> None:
        rounding = match_arg("sample_kind", sample_kind, ("Rejection", "Rounding")) == "Rounding"
        self.state = np.zeros(twister.STATE_SIZE + rounding, dtype=np.uint32)
        self.set_seed(secrets.randbelow(_LARGEST_SEED) if seed is None else seed)

    def __repr__(self) -> str:
        kind = ", sampling by rounding" if self.sample_kind == "Rounding" else ""
        return f"<RRandom stream begun with seed {self.seed}{kind}>"

    @property
    def sample_kind(self) -> str:
        return "Rounding" if len(self.state) > twister.STATE_SIZE else "Rejection"

    def set_seed(self, seed: int) -> None:
        self.seed = _whole("seed", seed, -_LARGEST_SEED, _LARGEST_SEED)
        twister.seed_state(self.state, self.seed)

    def copy(self) -> RRandom:
        """An independent stream that continues from the same place."""
        twin = copy.copy(self)
        twin.state = self.state.copy()
        return twin

    def runif(self, n: Any, min: Any = 0.0, max: Any = 1.0) -> Floats:
        """`n` uniform draws between `min` and `max`. As in R, vectors of limits are recycled."""
        count, low, high = _recycled(n, min=min, max=max)
        if (low > high).any():
            raise ValueError(f"runif needs min <= max, not {min} and {max}")
        return low + (high - low) * _where(low < high, count, self._uniforms)

    def rnorm(self, n: Any, mean: Any = 0.0, sd: Any = 1.0) -> Floats:
        """`n` normal draws. As in R, vectors of means and standard deviations are recycled."""
        count, means, spreads = _recycled(n, mean=mean, sd=sd)
        if (spreads < 0).any():
            raise ValueError(f"rnorm needs sd >= 0, not {sd}")
        return means + spreads * _where(spreads > 0, count, self._normals)

    def sample(self, x: Any, size: int | None = None, replace: bool = False, prob: Any = None) -> Any:
        """`size` draws from the items of `x`, or from 1 .. x for a number; by default all of them."""
        items = None if isinstance(x, Real) else np.asarray(x)
        count = _whole("x", x, 1) if items is None else len(items)
        size = count if size is None else _whole("size", size)
        if size > count and not (replace and count):
            raise ValueError(f"cannot take a sample of {size} from {count} items without replacement")
        if prob is not None:
            weights = _weights(prob, count, 1 if replace else size)
            chosen = weighted_choice(self.state, weights, size, replace)
        else:
            chosen = self._indices(count, size, shrink=0) if replace else self._distinct(count, size)
        return chosen + 1 if items is None else items[chosen]

    def draw_seeds(self, n: int) -> Ints:
        """`round(2^31 * runif(n, -1, 1))`: how clustrd gives each start or replicate a seed."""
        return np.rint(2.0**31 * (2 * self._uniforms(n) - 1)).astype(np.int64)

    def _uniforms(self, count: int) -> Floats:
        twister.fill_uniforms(self.state, draws := np.empty(count))
        return draws

    def _normals(self, count: int) -> Floats:
        """By inversion. Each draw joins two uniforms, as one has too few digits."""
        coarse, fine = self._uniforms(2 * count).reshape(-1, 2).T
        levels = (np.floor(coarse * 2**27) + fine) / 2**27
        # The standard library's quantile function is Wichura's AS 241, as R's is.
        return np.fromiter(map(NormalDist().inv_cdf, levels.tolist()), float, count)

    def _indices(self, count: int, size: int, shrink: int) -> Ints:
        indices = np.empty(size, dtype=np.int64)
        twister.fill_indices(self.state, count, shrink, indices)
        return indices

    def _distinct(self, count: int, size: int) -> Ints:
        if count > _HASHING_FROM and size <= count / 2:
            seen: dict[int, None] = {}
            while len(seen) < size:
                seen.update(dict.fromkeys(self._indices(count, size - len(seen), shrink=0).tolist()))
            return np.array(list(seen), dtype=np.int64)
        # The last item of the shrinking pool takes the place of each one drawn.
        chosen = self._indices(count, size, shrink=1)
        replaced: dict[int, int] = {}
        for draw, slot in enumerate(chosen.tolist()):
            last = count - 1 - draw
            chosen[draw], replaced[slot] = replaced.get(slot, slot), replaced.get(last, last)
        return chosen


def as_stream(seed: int | RRandom | None) -> RRandom:
    """The caller's own stream, to be continued, or a new one."""
    if seed is None:
        return _surrounding.get() or RRandom()
    return seed if isinstance(seed, RRandom) else RRandom(seed)


@contextmanager
def drawing_from(stream: RRandom) -> Iterator[None]:
    """Calls without a seed continue `stream` meanwhile, so that a user's function draws as it does in R."""
    token = _surrounding.set(stream)
    try:
        yield
    finally:
        _surrounding.reset(token)


def _recycled(n: Any, **parameters: Any) -> tuple[Any, ...]:
    """The number of draws, which for a vector `n` is its length, and each parameter for one or every draw."""
    count, vectors = np.size(n) if np.size(n) != 1 else _whole("n", np.ravel(n).tolist()[0]), []
    for name, value in parameters.items():
        vector = np.ravel(value, order="F")
        if vector.dtype.kind not in "biuf" or not vector.size or not np.isfinite(vector).all():
            raise ValueError(f"{name} must be one or more finite numbers, not {value!r:.80}")
        vectors.append((vector if vector.size == 1 else np.resize(vector, count)).astype(np.float64))
    return count, *vectors


def _where(varies: Any, count: int, draw: Callable[[int], Floats]) -> Floats:
    """Draws, but zero where the result is a constant, for which R draws nothing."""
    if varies.all():
        return draw(count)
    draws, varies = np.zeros(count), np.broadcast_to(varies, count)
    draws[varies] = draw(int(varies.sum()))
    return draws


def _weights(prob: Any, count: int, least_positive: int) -> Floats:
    weights = np.asarray(prob, dtype=float)
    if weights.shape != (count,) or not np.isfinite(weights).all() or (weights < 0).any():
        raise ValueError(f"prob must hold a finite weight of zero or more for each of the {count} items")
    if np.count_nonzero(weights) < max(least_positive, 1):
        raise ValueError("prob has too few positive weights for a sample of this size")
    return weights


def _whole(name: str, value: Any, low: int = 0, high: int = 2**46) -> int:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high or value % 1:
        raise ValueError(f"{name} must be a whole number from {low} to {high}, not {value!r}")
    return int(float(value))
