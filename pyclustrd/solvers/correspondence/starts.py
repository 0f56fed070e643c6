"""What the descents of `clusmca` share: its random starts, drawn as clustrd draws them."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints, Words
from pyclustrd.core.jit import routine, step
from pyclustrd.rbase.random import RRandom
from pyclustrd.rbase.twister import STATE_SIZE, seed_state, uniform
from pyclustrd.solvers.partition import Partition, forget, recount


def best_start(
    run: Callable[..., None], new_state: Callable[[], Any], n_starts: int, stream: RRandom, given: Ints | None
) -> tuple[Any, float]:
    """The state in which the first best start ends, and its loss. `stream` ends where R's would.

    `run` is a descent's own `run_starts`. Its state has a `matrix` and a `partition`.
    """
    seeds, state = stream.draw_seeds(n_starts), new_state()
    n_rows, (n_clusters, n_axes) = len(state.partition.labels), state.partition.centroids.shape
    work = 10.0 * n_rows * n_axes * (state.matrix.n_variables + 10 * n_clusters)
    losses = partial(_losses, run, work, np.empty(0, np.int64) if given is None else given)
    best = 0  # from a given partition, all starts are the same
    if given is None:
        seed_state(stream.state, int(seeds[-1]))
        stream.runif(n_rows)
        if n_starts > 1:
            batches = [seeds[piece] for piece in parallel.batches(n_starts, work)]
            found = parallel.run(lambda batch: losses(new_state(), batch), batches, progress="Starts")
            best = int(np.concatenate(found).argmin())
    # Running the best start again is cheaper than copying each that leads for a while.
    return state, float(losses(state, seeds[best : best + 1])[0])


def _losses(run: Callable[..., None], work: float, given: Ints, state: Any, seeds: Ints) -> Floats:
    losses, stream = np.empty(len(seeds)), np.empty(STATE_SIZE, np.uint32)
    parallel.interruptible(work * len(seeds), run, state, seeds, given, stream, losses)
    return losses


@routine
def run_starts(
    descend: Callable[[Any], float], state: Any, seeds: Ints, given: Ints, stream: Words, losses: Floats
) -> None:
    for start in range(len(seeds)):
        _draw_partition(state.partition, seeds[start], given, stream)
        recount(state.matrix, state.partition)
        losses[start] = descend(state)


@step
def _draw_partition(partition: Partition, seed: int, given: Ints, stream: Words) -> None:
    labels, n_clusters = partition.labels, len(partition.sizes)
    seed_state(stream, seed)
    for row in range(len(labels)):
        labels[row] = given[row] if len(given) else math.ceil(uniform(stream) * n_clusters) - 1
    forget(partition)
