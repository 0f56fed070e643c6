"""Two families of tables with known clusters: one that the search was tuned on, and one held out.

Both put the clusters in a few columns among noise, and vary the same traits, but they draw each trait from
different distributions.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from pyclustrd.core.arrays import Floats, Ints

TRAITS = ("unequal sizes", "heavy tails", "correlated noise", "ratings", "rotated")
# The first tables of a family have these rows, columns and clusters, so that it reaches every extreme.
_EXTREMES = (
    (1_000_000, 10, 6),
    (6000, 500, 8),
    (20_000, 20, 50),
    (200, 5, 2),
    (300_000, 30, 20),
    (25_000, 250, 5),
    (4000, 8, 50),
    (12_000, 500, 25),
)


@dataclass(frozen=True)
class Planted:
    data: Floats
    labels: Ints
    n_clusters: int
    n_axes: int
    traits: tuple[str, ...]

    def __str__(self) -> str:
        size = f"{len(self.data):,} x {self.data.shape[1]}, {self.n_clusters} clusters in {self.n_axes}"
        return ", ".join([size, *self.traits])


@dataclass(frozen=True)
class Family:
    seed: int
    centres: Callable[[Generator, tuple[int, int]], Floats]  # of variance 1
    shares: Callable[[Generator, int], Floats]
    heavy_noise: Callable[[Generator, tuple[int, int]], Floats]
    correlate: Callable[[Generator, Floats], Floats]
    n_levels: int  # of a rating

    def table(self, number: int) -> Planted:
        random = np.random.default_rng([self.seed, number])
        traits = [trait for trait in TRAITS if random.random() < 0.3]
        n_columns, n_clusters = _log_uniform(random, 5, 120), _log_uniform(random, 2, 40)
        n_rows = _log_uniform(random, max(200, 10 * n_columns + 1, 20 * n_clusters), 40_000)
        if number < len(_EXTREMES):
            n_rows, n_columns, n_clusters = _EXTREMES[number]
        if "rotated" in traits and 3 * n_rows <= n_columns**2:
            traits.remove("rotated")  # with so few rows, no quick method is known
        if "ratings" in traits and n_clusters > 3 * self.n_levels:
            traits.remove("ratings")  # too coarse to tell so many clusters apart
        most_axes = min(n_clusters - 1, n_columns - 1, 6)
        n_axes = int(random.integers(min(2, most_axes), most_axes + 1))

        shares = self.shares(random, n_clusters) if "unequal sizes" in traits else np.ones(n_clusters)
        labels = random.choice(n_clusters, n_rows, p=shares / shares.sum())
        labels[random.choice(n_rows, 2 * n_clusters, replace=False)] = np.arange(2 * n_clusters) // 2
        shape = n_rows, n_columns
        data = self.heavy_noise(random, shape) if "heavy tails" in traits else random.standard_normal(shape)
        if "correlated noise" in traits:
            data[:, n_axes:] = self.correlate(random, data[:, n_axes:])
        data[:, :n_axes] += random.uniform(3, 7) * self.centres(random, (n_clusters, n_axes))[labels]
        data = (data - data.mean(axis=0)) / data.std(axis=0)
        if "ratings" in traits:
            data = np.digitize(data, np.linspace(-1.5, 1.5, self.n_levels - 1)).astype(float)
        if "rotated" in traits:  # after scaling, so that the variances do not give the clusters away
            data = data / data.std(axis=0) @ np.linalg.qr(random.standard_normal((n_columns, n_columns)))[0]
        return Planted(data[:, random.permutation(n_columns)], labels, n_clusters, n_axes, tuple(traits))


def _log_uniform(random: Generator, low: int, high: int) -> int:
    return int(np.exp(random.uniform(np.log(low), np.log(high + 1))))


def _common_factors(random: Generator, noise: Floats) -> Floats:
    return noise + random.standard_normal((len(noise), 3)) @ random.normal(0, 0.5, (3, noise.shape[1]))


def _autoregressive(random: Generator, noise: Floats) -> Floats:
    carry = random.uniform(0.2, 0.7)
    for column in range(1, noise.shape[1]):
        noise[:, column] = carry * noise[:, column - 1] + np.sqrt(1 - carry**2) * noise[:, column]
    return noise


def _wild_rows(random: Generator, shape: tuple[int, int]) -> Floats:
    """Multivariate t with 4 degrees of freedom: all columns of a row are wide together."""
    return random.standard_normal(shape) / np.sqrt(random.chisquare(4, (shape[0], 1)) / 2)


TUNING = Family(
    seed=1,
    centres=lambda random, shape: random.standard_normal(shape),
    shares=lambda random, count: random.dirichlet(np.ones(count)),
    heavy_noise=lambda random, shape: random.standard_t(5, shape) * np.sqrt(3 / 5),
    correlate=_common_factors,
    n_levels=5,
)
HELD_OUT = Family(
    seed=3,
    centres=lambda random, shape: random.triangular(-(6**0.5), 0, 6**0.5, shape),
    shares=lambda random, count: np.geomspace(1, 30, count),
    heavy_noise=_wild_rows,
    correlate=_autoregressive,
    n_levels=7,
)
