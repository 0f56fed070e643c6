"""What the descents of `clusmca` share: its random starts, drawn as clustrd draws them."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints, Words
from pyclustrd.core.jit import inlined_kernel, kernel
from pyclustrd.rbase.random import RRandom
from pyclustrd.rbase.twister import STATE_SIZE, seed_state, uniform
from pyclustrd.solvers.partition import Partition, forget, recount


def best_start(
    run: Callable[..., None], new_state: Callable[[], Any], n_starts: int, stream: RRandom, given: Ints | None
) -> tuple[Any, float]:
    """The state in which the first best start ends, and its loss. `stream` ends where R's would.

    `run` is a descent's own `run_starts`. Its state has a `matrix` and a `partition`.
    """
    seeds, best = stream.draw_seeds(n_starts), 0  # from a given partition, all starts are the same
    state = new_state()
    n_rows, (n_clusters, n_axes) = state.matrix.shape[0], state.partition.centroids.shape
    work = 10.0 * n_rows * n_axes * (state.matrix.n_variables + 10 * n_clusters)
    leader = [(math.inf, -1, state)]  # the loss, number and state of the best start that ends a batch
    del state  # so that its memory is freed once another leads
    losses = partial(_losses, run, work, np.empty(0, np.int64) if given is None else given)

    def run_batch(piece: slice) -> Floats:
        found = losses(own := new_state(), seeds[piece])
        leader[0] = min(leader[0], (found[-1], piece.stop - 1, own))  # a lost race only costs time
        return found

    if given is None:
        seed_state(stream.state, int(seeds[-1]))
        stream.runif(n_rows)
        if n_starts > 1:
            found = parallel.run(run_batch, parallel.batches(n_starts, work), progress="Starts")
            best = int(np.concatenate(found).argmin())
    loss, number, state = leader[0]
    # Running any other start again is cheaper than copying each that leads for a while.
    return state, float(loss if number == best else losses(state, seeds[best : best + 1])[0])


def _losses(run: Callable[..., None], work: float, given: Ints, state: Any, seeds: Ints) -> Floats:
    losses, stream = np.empty(len(seeds)), np.empty(STATE_SIZE, np.uint32)
    parallel.interruptible(work * len(seeds), run, state, seeds, given, stream, losses)
    return losses


@inlined_kernel
def run_starts(
    descend: Callable[[Any], float], state: Any, seeds: Ints, given: Ints, stream: Words, losses: Floats
) -> None:
    for start in range(len(seeds)):
        _draw_partition(state.partition, seeds[start], given, stream)
        recount(state.matrix, state.partition)
        losses[start] = descend(state)


@kernel
def _draw_partition(partition: Partition, seed: int, given: Ints, stream: Words) -> None:
    labels, n_clusters = partition.labels, len(partition.sizes)
    seed_state(stream, seed)
    for row in range(len(labels)):
        labels[row] = given[row] if len(given) else math.ceil(uniform(stream) * n_clusters) - 1
    forget(partition)
