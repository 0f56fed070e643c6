"""CDPCA's disjoint components: one for each group of variables, fitted to the cluster means.

Let m_j hold variable j's k cluster means, each times the root of its cluster's size. A group's component is
the leading eigenvector u of the k x k matrix C = sum of m_j m_j' over the group; its loadings are m_j'u, and
it adds that eigenvalue to F. A trial move thus costs the same however wide the data are.
"""

import math
from typing import NamedTuple

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import any_int, kernel
from pyclustrd.solvers.linalg import EigenSpace, copy_matrix, dot, eigen_space, leading_eigenpairs
from pyclustrd.solvers.partition import Partition

# matlib's power method, which CDpca uses: from all ones, to this change in the vector, in this many steps.
_R_TOLERANCE, _R_STEPS = 1e-6, 99
# The search starts from the present component, and needs only a lower bound on the eigenvalue.
_WARM_TOLERANCE, _WARM_STEPS = 1e-2, 5
_FROM, _TO = 0, 1  # the rows of `trial`: the group that a variable leaves, and the one that it joins


class Components(NamedTuple):
    groups: Ints  # p: each variable's group
    counts: Ints  # q: each group's number of variables
    means: Floats  # p x k: the m_j
    grams: Floats  # q x k x k: each group's C
    totals: Floats  # q x k: each group's sum of m_j, which is where a start from all ones leads
    directions: Floats  # q x k: each group's u, scaled to give loadings of unit length
    values: Floats  # q: each group's share of F
    refitted: Ints  # q: whether `directions` is newer than the loadings
    trial: Floats  # 2 x k: the directions that a move would give
    vector: Floats  # k: the power method's iterate,
    image: Floats  # k: C times it,
    last_image: Floats  # k: and the same a step before
    eigen: EigenSpace | None  # for an exact fit; with None, the code for one is not compiled


def empty_components(n_variables: int, n_clusters: int, n_axes: int, exact: bool) -> Components:
    return Components(
        np.zeros(n_variables, np.int64),
        np.zeros(n_axes, np.int64),
        np.empty((n_variables, n_clusters)),
        np.empty((n_axes, n_clusters, n_clusters)),
        np.empty((n_axes, n_clusters)),
        np.zeros((n_axes, n_clusters)),
        np.zeros(n_axes),
        np.zeros(n_axes, np.int64),
        np.empty((2, n_clusters)),
        np.empty(n_clusters),
        np.empty(n_clusters),
        np.empty(n_clusters),
        eigen_space(n_clusters, 1) if exact else None,
    )


@kernel
def _tally(parts: Components, variable: int, group: int, sign: float) -> None:
    means, grams = parts.means, parts.grams
    parts.counts[group] += 1 if sign > 0 else -1
    for a in range(means.shape[1]):
        weight = sign * means[variable, a]
        parts.totals[group, a] += weight
        for b in range(means.shape[1]):
            grams[group, a, b] += weight * means[variable, b]


@kernel
def gather(parts: Components, partition: Partition) -> None:
    """Take up a new partition: the means and each group's sums change, the loadings do not."""
    n_variables, n_clusters = parts.means.shape
    for a in range(n_clusters):
        shrink = 1 / math.sqrt(partition.sizes[a])
        for variable in range(n_variables):
            parts.means[variable, a] = partition.sums[a, variable] * shrink
    for group in range(len(parts.counts)):
        parts.counts[group] = 0
        for a in range(n_clusters):
            parts.totals[group, a] = 0.0
            for b in range(n_clusters):
                parts.grams[group, a, b] = 0.0
    for variable in range(n_variables):
        _tally(parts, variable, parts.groups[variable], 1.0)


@kernel
def _power_method(parts: Components, group: int, variable: int, sign: float, slot: int, warm: bool) -> float:
    """The share of F of `group` with `variable` added (sign 1), taken out (-1) or neither (0).

    The direction goes to `trial[slot]`. The iterates are those of the power method on the loadings.
    """
    mean, gram, found = parts.means[variable], parts.grams[group], parts.trial[slot]
    vector, image, last_image = parts.vector, parts.image, parts.last_image
    resumed, n_clusters = warm and parts.values[group] > 0, len(mean)
    size, most, strongest = 0.0, 0.0, 0
    for a in range(n_clusters):
        strength = gram[a, a] + sign * mean[a] * mean[a]
        size += strength
        if strength > most:
            most, strongest = strength, a
        found[a] = last_image[a] = 0.0
        vector[a] = parts.directions[group, a] if resumed else parts.totals[group, a] + sign * mean[a]
    if parts.counts[group] + sign == 0 or size < 1e-20:
        return 0.0
    tolerance = _WARM_TOLERANCE if warm else _R_TOLERANCE
    value = 0.0
    for turn in range(_WARM_STEPS if warm else _R_STEPS):
        overlap = square = length = 0.0
        for a in range(n_clusters):
            overlap += sign * mean[a] * vector[a]
        for a in range(n_clusters):
            entry, own = overlap * mean[a], vector[a]
            for b in range(n_clusters):
                entry += gram[a, b] * vector[b]
            image[a], square, length = entry, square + entry * own, length + own * own
        if square <= 1e-12 * size * length or (length <= 1e-24 * size and not warm):
            # Mirrored variables cancel and leave nothing of the start: begin from the strongest cluster.
            for a in range(n_clusters):
                vector[a] = math.sqrt(size) if a == strongest else 0.0
            continue
        shrink = 1 / math.sqrt(square)
        change = value = 0.0
        for a in range(n_clusters):
            direction, mapped = vector[a] * shrink, image[a] * shrink
            change += (direction - found[a]) * (mapped - last_image[a])
            value += mapped * mapped
            found[a] = direction
            vector[a] = last_image[a] = mapped
        if turn > 0 and change <= tolerance * tolerance:
            break
    return value


@kernel
def _exact_share(gram: Floats, eigen: EigenSpace | None, direction: Floats) -> float:
    """A group's share of F, and its direction. Both are zero if its cluster means are."""
    if eigen is None:
        return 0.0
    copy_matrix(gram, eigen.matrix)
    leading_eigenpairs(eigen)
    value = eigen.values[0] if eigen.values[0] > 1e-20 else 0.0
    for a in range(len(direction)):
        direction[a] = eigen.vectors[0, a] / math.sqrt(value) if value else 0.0
    return value


@kernel
def _ceiling(grams: Floats, group: int, means: Floats, variable: int) -> float:
    """A bound on the share of F of `group` with `variable` added: no eigenvalue is above C's norm."""
    total = 0.0
    for a in range(means.shape[1]):
        row = 0.0
        for b in range(means.shape[1]):
            entry = grams[group, a, b] + means[variable, a] * means[variable, b]
            row += entry * entry
        total += row
    return math.sqrt(total)


@kernel
def _adopt(parts: Components, group: int, slot: int, value: float) -> None:
    parts.values[group], parts.refitted[group] = value, 1
    for a in range(parts.means.shape[1]):
        parts.directions[group, a] = parts.trial[slot, a]


@kernel
def refit(parts: Components, exact: bool) -> None:
    """Fit every component afresh: exactly, or as R does."""
    slot = any_int(_FROM)
    for group in range(len(parts.counts)):
        if exact:
            value = _exact_share(parts.grams[group], parts.eigen, parts.trial[_FROM])
        else:
            value = _power_method(parts, group, slot, 0.0, slot, exact)
        _adopt(parts, group, slot, value)


@kernel
def move_variables(parts: Components, record: float, exact: bool) -> float:
    """Try each variable in each group, keeping a move that lifts F above `record`; returns the new record.

    As in R, the record may date from an earlier partition, and only the two groups concerned are refitted.
    The exact search never empties a group.
    """
    groups, values = parts.groups, parts.values
    leave, join, source, target = -1.0, 1.0, any_int(_FROM), any_int(_TO)
    for variable in range(len(groups)):
        without = -1.0  # the share of the variable's group without it, once known
        for group in range(len(values)):
            home = groups[variable]
            with_it = reached = 0.0
            if group != home:
                if exact and parts.counts[home] == 1:
                    continue
                if without < 0:
                    without = _power_method(parts, home, variable, leave, source, exact)
                loss = values[home] - without
                if exact and loss > dot(parts.means, variable, parts.means, variable) + 1e-9 * values[home]:
                    break  # no group can gain more than the variable's own sum of squares
                most = _ceiling(parts.grams, group, parts.means, variable) - values[group] - loss
                for other in range(len(values)):
                    most += values[other]
                if most < record * (1 - 1e-9):
                    continue
                with_it = _power_method(parts, group, variable, join, target, exact)
            for other in range(len(values)):
                moved = (other == home) != (other == group)
                reached += (without if other == home else with_it) if moved else values[other]
            if reached <= record:
                continue
            record = reached
            if group != home:
                _adopt(parts, home, source, without)
                _adopt(parts, group, target, with_it)
                _tally(parts, variable, home, leave)
                _tally(parts, variable, group, join)
                groups[variable], without = group, -1.0
    return record


@kernel
def write_loadings(parts: Components, loadings: Floats) -> None:
    """Bring the loadings (q x p) of the refitted groups up to date."""
    for group in range(len(loadings)):
        if not parts.refitted[group]:
            continue
        parts.refitted[group] = 0
        for variable in range(len(parts.groups)):
            if parts.groups[variable] != group:
                loadings[group, variable] = 0.0
            elif parts.counts[group] == 1 or parts.values[group] == 0:  # alone, or all loadings are as good
                loadings[group, variable] = 1 / math.sqrt(parts.counts[group])
            else:
                loadings[group, variable] = dot(parts.means, variable, parts.directions, group)
