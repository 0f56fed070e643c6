"""R's `sample` with `prob`."""

import numpy as np

from pyclustrd.core.arrays import Floats, Ints, Words
from pyclustrd.rbase.twister import STATE_SIZE, fill_indices, fill_uniforms

_ALIAS_FROM = 200  # with more likely items than this, R uses the alias method


def weighted_choice(state: Words, weights: Floats, size: int, replace: bool) -> Ints:
    """The positions drawn, from 0."""
    chances = weights / np.cumsum(weights)[-1]  # summed in order, as R does
    if replace and (len(chances) * chances > 0.1).sum() > _ALIAS_FROM:
        return _by_alias(state, chances, size)
    fill_uniforms(state, uniforms := np.empty(size))
    order = _heapsort_falling(chances.tolist())
    if replace:
        return order[np.searchsorted(np.cumsum(chances[order])[:-1], uniforms)]
    drawn, mass = np.empty(size, np.int64), 1.0
    for draw, uniform in enumerate(uniforms):
        place = np.searchsorted(np.cumsum(chances[order])[:-1], mass * uniform)
        drawn[draw], mass, order = order[place], mass - chances[order[place]], np.delete(order, place)
    return drawn


def _heapsort_falling(keys: list[float]) -> Ints:
    """R sorts the chances by heapsort, whose order for equal ones decides the draws."""
    heap = list(range(len(keys)))

    def sift(place: int, end: int) -> None:
        while (child := 2 * place + 1) < end:
            child += child + 1 < end and keys[heap[child]] > keys[heap[child + 1]]
            if keys[heap[place]] <= keys[heap[child]]:
                return
            heap[place], heap[child], place = heap[child], heap[place], child

    for root in reversed(range(len(heap) // 2)):
        sift(root, len(heap))
    for end in reversed(range(1, len(heap))):
        heap[0], heap[end] = heap[end], heap[0]
        sift(0, end)
    return np.array(heap, dtype=np.int64)


def _by_alias(state: Words, chances: Floats, size: int) -> Ints:
    """Walker's method: each item has a slot of equal width, and lends what it cannot fill to one other."""
    count = len(chances)
    filled, alias = chances * count, np.arange(count, dtype=np.int64)
    small = np.flatnonzero(filled < 1)
    queue, donor = np.concatenate([small, np.flatnonzero(filled >= 1)[::-1]]), len(small)
    for item in queue[:-1] if len(small) else ():
        if donor == count:
            break
        alias[item] = queue[donor]
        filled[queue[donor]] += filled[item] - 1
        donor += filled[queue[donor]] < 1
    slots, uniforms = np.empty(size, np.int64), np.empty(size)
    if len(state) > STATE_SIZE:  # by rounding, one uniform gives both the slot and the place within it
        fill_uniforms(state, uniforms)
        slots = (uniforms * count).astype(np.int64)
        return np.where(uniforms * count < filled[slots] + slots, slots, alias[slots])
    for draw in range(size):
        fill_indices(state, count, 0, slots[draw : draw + 1])
        fill_uniforms(state, uniforms[draw : draw + 1])
    return np.where(uniforms < filled[slots], slots, alias[slots])
