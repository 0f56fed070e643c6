"""Hartigan's rule for moving one row at a time, for a search that need not make the very moves that R makes.

R's k-means would serve as well, but takes several times as long to compile.
"""

from pyclustrd.core.arrays import Floats
from pyclustrd.core.jit import index, step
from pyclustrd.rbase.clusters import two_nearest
from pyclustrd.rbase.hartigan_wong import SIZE, Workspace
from pyclustrd.solvers.linalg import copy_vector
from pyclustrd.solvers.partition import Partition

_LAPS = 50
_BORDERLINE = 1.5  # a row whose move would cost this many times what it saves is left out of later laps


@step
def assign_by_transfers(partition: Partition, loadings: Floats, space: Workspace) -> None:
    """Offer each row its nearest other cluster, lap after lap. The partition must be up to date.

    A row moves from a cluster of a rows to one of b rows if b / (b + 1) times its squared distance to the new
    centroid is less than a / (a - 1) times that to its own. No cluster is left empty.
    """
    labels, counted, _, _, scores, centroids = partition
    if len(centroids) == 1:
        return
    rivals, sizes, listed = space.seconds, space.counts[SIZE], space.safe_until
    copy_vector(partition.sizes, sizes)
    two_nearest(scores, centroids, labels, rivals, space.distances)
    n_listed = len(labels)
    for row in range(n_listed):  # undo the moves to the nearest centroid, which could empty a cluster
        if labels[row] != counted[row]:
            labels[row], rivals[row] = counted[row], labels[row]
        listed[row] = row
    for _ in range(_LAPS):
        n_kept, moved = 0, False
        for slot in range(n_listed):
            row = index(listed[slot])
            own, rival = index(labels[row]), index(rivals[row])
            left, joined, near, far = sizes[own] - 1.0, sizes[rival] + 1.0, 0.0, 0.0
            for axis in range(len(scores)):
                score = scores[axis, row]
                gap, rival_gap = score - centroids[own, axis], score - centroids[rival, axis]
                near, far = near + gap * gap, far + rival_gap * rival_gap
            saving, cost = near * (left + 1) * joined, far * (joined - 1) * left
            listed[n_kept] = row
            n_kept += cost < _BORDERLINE * saving
            if cost < saving * (1 - 1e-12) and left:
                moved, labels[row], rivals[row] = True, rival, own
                sizes[own] -= 1
                sizes[rival] += 1
                for axis in range(len(scores)):
                    centroids[own, axis] += (centroids[own, axis] - scores[axis, row]) / left
                    centroids[rival, axis] += (scores[axis, row] - centroids[rival, axis]) / joined
        if not moved:
            break
        n_listed = n_kept
