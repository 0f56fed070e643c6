"""The largest eigenvalue of a small matrix of cross-products, and its vector, by repeated squaring.

After m squarings, the other eigenvalues have shrunk as they would in 2^m steps of the power method. That is
quicker than the general eigensolver, and compiles in a fraction of the time.
"""

import math

from pyclustrd.core.arrays import Floats
from pyclustrd.core.jit import step
from pyclustrd.rbase.lanes import WIDTH, load, spread, store

_MOST_SQUARINGS = 50  # eigenvalues that these cannot part are equal to rounding, and any mixture will do


@step
def dominant_eigenpair(matrices: Floats, which: int, powers: Floats | None, found: Floats) -> float:
    """The largest eigenvalue of `matrices[which]` (k x k). `powers` (2 x k x k) is scratch.

    Its vector, divided by the root of the eigenvalue, goes to `found`. Both are zero for a null matrix.
    """
    if powers is None:
        return 0.0
    size, trace, old = matrices.shape[1], 0.0, 0
    for a in range(size):
        trace += matrices[which, a, a]
        found[a] = 0.0
        for b in range(size):
            powers[0, a, b] = matrices[which, a, b]
    if trace < 1e-20:
        return 0.0
    for _ in range(_MOST_SQUARINGS):
        shrink, trace = 1 / (trace * trace), 0.0
        for a in range(size):
            for first in range(0, size, WIDTH):
                row = spread(0.0)
                for b in range(size):
                    row = row + load(powers, (old, b, first)) * powers[old, a, b]
                store(powers, (1 - old, a, first), row * shrink)
            trace += powers[1 - old, a, a]
        old = 1 - old
        if trace > 1 - 1e-8:  # the others had that small a share before this squaring, and have none now
            break
    value, most, strongest = 0.0, 0.0, 0
    for a in range(size):
        square = 0.0
        for b in range(size):
            value += powers[old, a, b] * matrices[which, a, b] / trace
            square += powers[old, a, b] * powers[old, a, b]
        if square > most:
            most, strongest = square, a
    for a in range(size):
        found[a] = powers[old, strongest, a] / math.sqrt(most * value)
    return value
