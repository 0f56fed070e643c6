"""R's random stream: `set.seed`, `runif`, `rnorm` and `sample`, draw for draw."""

from __future__ import annotations

import copy
import math
import secrets
from numbers import Real
from statistics import NormalDist
from typing import Any

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.rbase import twister
from pyclustrd.rbase.weighted import weighted_choice

_LARGEST_SEED = 2**31 - 1
_HASHING_FROM = 10_000_000  # above this population R's `sample` switches algorithm


class RRandom:
    """A stream in the state that R's `set.seed(seed)` leaves. Without a seed it takes a fresh one."""

    def __init__(self, seed: int | None = None) -> None:
        self.state = np.empty(twister.STATE_SIZE, dtype=np.uint32)
        self.set_seed(secrets.randbelow(_LARGEST_SEED) if seed is None else seed)

    def __repr__(self) -> str:
        return f"<RRandom stream begun with seed {self.seed}>"

    def set_seed(self, seed: int) -> None:
        self.seed = _whole("seed", seed, -_LARGEST_SEED, _LARGEST_SEED)
        twister.seed_state(self.state, self.seed)

    def copy(self) -> RRandom:
        """An independent stream that continues from the same place."""
        twin = copy.copy(self)
        twin.state = self.state.copy()
        return twin

    def runif(self, n: int, min: float = 0.0, max: float = 1.0) -> Floats:
        """`n` uniform draws between `min` and `max`."""
        if not -math.inf < min <= max < math.inf:
            raise ValueError(f"runif needs finite limits with min <= max, not {min} and {max}")
        draws = np.zeros(_whole("n", n))
        if min < max:  # R draws nothing for a constant
            twister.fill_uniforms(self.state, draws)
        return min + (max - min) * draws

    def rnorm(self, n: int, mean: float = 0.0, sd: float = 1.0) -> Floats:
        """`n` normal draws by inversion; each joins two uniforms, as one has too few digits."""
        if not (math.isfinite(mean) and 0 <= sd < math.inf):
            raise ValueError(f"rnorm needs a finite mean and sd >= 0, not {mean} and {sd}")
        if sd == 0:
            return np.full(_whole("n", n), float(mean))
        coarse, fine = self.runif(2 * _whole("n", n)).reshape(-1, 2).T
        levels = (np.floor(coarse * 2**27) + fine) / 2**27
        # The standard library's quantile function is Wichura's AS 241, as R's is.
        return mean + sd * np.fromiter(map(NormalDist().inv_cdf, levels.tolist()), float, len(levels))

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
        return np.rint(2.0**31 * self.runif(n, -1, 1)).astype(np.int64)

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
    return seed if isinstance(seed, RRandom) else RRandom(seed)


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
