"""R's default generator, the Mersenne Twister (Matsumoto & Nishimura 1998), as kernels.

A state is 625 unsigned 32-bit words, laid out as in R's `.Random.seed`: the position, then the table.
One more word marks a stream that samples by rounding, as R did before 3.6. The kind thus goes wherever the
state goes, and outlasts a new seed, as in R.
"""

import numpy as np

from pyclustrd.core.arrays import Floats, Ints, Words
from pyclustrd.core.jit import any_int, kernel

STATE_SIZE = 625


@kernel
def seed_state(state: Words, seed: int) -> None:
    """`set.seed`: a congruential generator warms up for 50 steps, then fills the state."""
    for position in range(-50, STATE_SIZE):
        seed = (69069 * seed + 1) & 0xFFFFFFFF
        if position > 0:
            state[position] = seed
    state[0] = 624


@kernel
def _twist(state: Words) -> None:
    for word in range(624):
        following = word + 1 if word < 623 else 0
        distant = word + 397 if word < 227 else word - 227
        mixed = (np.int64(state[1 + word]) & 0x80000000) | (np.int64(state[1 + following]) & 0x7FFFFFFF)
        state[1 + word] = np.int64(state[1 + distant]) ^ (mixed >> 1) ^ ((mixed & 1) * 0x9908B0DF)
    state[0] = 0


@kernel
def uniform(state: Words) -> float:
    """One draw from the open interval (0, 1)."""
    if state[0] >= 624:
        _twist(state)
    state[0] += 1
    word = np.int64(state[state[0]])
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    word ^= word >> 18
    return float(word) / 4294967296.0 if word else 0.5 / 4294967295.0


@kernel
def index_below(state: Words, count: int) -> int:
    """One of 0 .. count - 1, as `sample` draws it: 16 bits a uniform, rejecting values past the end."""
    if len(state) > STATE_SIZE:
        share = uniform(state)
        if count >= 2**31:  # one uniform has too few digits
            share = (int(share * 2**25) + uniform(state)) / 2**25
        return int(count * share)
    bits = 0
    while 1 << bits < count:
        bits += 1
    while True:
        value = 0
        for _ in range(bits // 16 + 1):
            value = ((value << 16) + any_int(uniform(state) * 65536)) & ((1 << bits) - 1)
        if value < count:
            return value


@kernel
def fill_uniforms(state: Words, out: Floats) -> None:
    for position in range(len(out)):
        out[position] = uniform(state)


@kernel
def fill_indices(state: Words, count: int, shrink: int, out: Ints) -> None:
    """Draw indices below `count`, which falls by `shrink` after each draw."""
    for position in range(len(out)):
        out[position] = index_below(state, count - shrink * position)
