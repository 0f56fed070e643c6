"""The calls in which drawn data once told the port from R, cut down to small tables and recorded."""

from dataclasses import replace

import numpy as np
import pytest

from pyclustrd.parity import Verdict

from .calls import Call, Table
from .category_calls import Survey

CYCLE = [1 + row % 7 for row in range(24)]
FOUND = {
    # clustrd's rounding puts a pair of equal rows just off its centroid, so another row refills the cluster.
    "refill-among-equal-rows": Call(
        "cluspca",
        Table("duplicated", 24, 4, 2**31),
        {"nclus": 7, "ndim": 2, "center": False, "scale": False, "nstart": 1, "smartStart": CYCLE},
        1,
    ),
    # The same rounding decides which of a cluster's two rows is the nearer.
    "refill-from-two-rows": Call(
        "cluspca",
        Table("planted", 10, 2, 2401),
        {"nclus": 7, "ndim": 1, "method": "FKM", "center": False, "scale": False, "nstart": 1},
        1,
    ),
    # With alpha = 1 and all dimensions the criterion is zero, and must not end the descent.
    "zero-criterion": Call(
        "cluspca", Table("planted", 33, 2, 33), {"nclus": 7, "ndim": 2, "alpha": 1, "nstart": 1}, 7485
    ),
    # Five answers in five clusters: the sum of squares that ends a loop is rounding noise.
    "nothing-left-to-explain": Call(
        "cluspca", Table("likert", 78, 2, 276), {"nclus": 5, "ndim": 1, "method": "FKM", "nstart": 2}, -98682
    ),
    # The principal axes of two scaled columns lie at 45 degrees, where varimax has no slope and R stays.
    "varimax-without-a-slope": Call(
        "cluspca",
        Table("duplicated", 10, 2, 161697728),
        {"nclus": 5, "ndim": 2, "alpha": 1, "nstart": 1, "rotation": "varimax"},
        5018,
    ),
    # Two clusters of one row have equal centres, which R's SVD parts by rounding.
    "equal-centres-from-an-svd": Call(
        "clusmca", Survey("structureless", 36, 3, 0, 606261982), {"nclus": 5, "ndim": 1, "nstart": 1}, -345
    ),
    # Two pairs of equal rows are both on their centroids, and the start's basis decides which rounds nearer.
    "refill-from-two-pairs": Call(
        "cluspca", Table("duplicated", 13, 6, 0), {"nclus": 6, "ndim": 2, "nstart": 1}, -4473
    ),
    # Two clusters of equal rows must have exactly equal centroids. The first of two equal runs wins.
    "equal-centroids": Call("CDpca", Table("duplicated", 10, 8, 0), {"P": 4, "Q": 2, "r": 2}, 10),
    # R's spectral start samples from all rows, duplicates too.
    "spectral-start-with-duplicates": Call(
        "CDpca", Table("duplicated", 59, 3, 4096), {"P": 5, "Q": 2, "SDPinitial": True, "r": 1}, 2
    ),
}
# These pass on the evidence of a tie.
TIES = {
    # Rows vary within clusters in one direction only, so the other two axes are as good as each other.
    "free-axes": Call(
        "cluspca",
        Table("duplicated", 10, 3, 0),
        {"nclus": 5, "ndim": 3, "method": "FKM", "nstart": 2, "rotation": "varimax"},
        -983206548,
    ),
    # A component of one variable explains 34.375%, which is rounded to two decimals.
    "rounded-half": Call(
        "CDpca", Table("badly scaled", 33, 3, 298), {"P": 4, "Q": 2, "maxit": 2, "r": 1}, -2648938
    ),
    # Two runs reach one F, and R's rounding puts the later one ahead.
    "later-of-two-equal-runs": Call(
        "CDpca",
        Table("wide", 10, 14, 1245103748),
        {"P": 5, "Q": 3, "SDPinitial": True, "maxit": 2, "r": 3},
        139268503,
    ),
    # With two clusters any grouping has the same F. The first of two like runs must still win, as in R.
    "like-runs-with-two-clusters": Call(
        "CDpca", Table("likert", 10, 7, 11335822), {"P": 2, "Q": 3, "SDPinitial": True, "r": 2}, 10101
    ),
    # R's BLAS rounds the last row otherwise than its copy, and so parts the two clusters that hold them.
    "equal-rows-with-unequal-scores": Call(
        "cluspca", Table("duplicated", 25, 7, 3083410), {"nclus": 6, "ndim": 1, "nstart": 1}, 2
    ),
    # Two clusters hold 1 and 76 copies of a row. Only another unit makes R round the long sum otherwise.
    "long-sum-of-copies": Call(
        "clusmca",
        Survey("binary", 722, 3, 0, 457036),
        {"nclus": 5, "ndim": 2, "nstart": 1, "smartStart": [1 + row % 5 for row in range(722)]},
        1,
    ),
    # Two clusters of a start hold the same rows, and R's pseudoinverse parts their centroids.
    "start-parted-by-an-svd": Call(
        "cluspca",
        Table("duplicated", 10, 4, 348146335),
        {"nclus": 6, "ndim": 1, "alpha": 0.75, "nstart": 1},
        846053134,
    ),
    # In a group of more variables than rows, centring cancels the start of R's power method.
    "power-method-from-noise": Call("CDpca", Table("wide", 10, 19, 2), {"P": 6, "Q": 2, "r": 1}, 19),
}
KNOWN = {
    # Only rounding keeps the two centres apart.
    "spectral-start-from-equal-rows": Call(
        "CDpca", Table("duplicated", 10, 3, 403606), {"P": 5, "Q": 2, "SDPinitial": True, "r": 1}, 96277
    ),
    "spectral-start-split-by-rounding": Call(
        "CDpca", Table("duplicated", 63, 3, 2369), {"P": 6, "Q": 2, "SDPinitial": True, "r": 1}, 2369
    ),
    # Two clusters of a resample hold copies of one row, so their centroids coincide.
    "labels-by-equal-centroids": Call(
        "global_bootclus", Table("planted", 10, 2, 131845), {"nclusrange": 4, "nboot": 1, "nstart": 1}, 2
    ),
    # A wide table is turned into its span, which must not part the copies of a row in a resample.
    "copies-in-a-wide-resample": Call(
        "global_bootclus",
        Table("wide", 10, 22, 1365522),
        {"nclusrange": [4, 5], "ndim": 1, "nboot": 2, "nstart": 2},
        81780,
    ),
    # clustrd's rounding ranks two clusters that hold copies of one row, whatever the row's own last digits.
    "descent-from-equal-centroids": Call(
        "global_bootclus",
        Table("duplicated", 11, 9, 1535311353),
        {"nclusrange": [4, 5], "ndim": 1, "nboot": 2, "nstart": 2},
        2135443585,
    ),
    # It does not rank them in the partition that it starts from.
    "start-from-equal-centroids": Call(
        "local_bootclus",
        Table("integer", 11, 2, 606996621),
        {"nclus": 5, "ndim": 1, "nboot": 2, "nstart": 1},
        1211838465,
    ),
    # A column that is constant in a resample is left out only if it cannot be scaled, and not to save FKM.
    "unscaled-constant-in-a-resample": Call(
        "global_bootclus",
        Table("likert", 17, 2, 775365019),
        {
            "nclusrange": 2,
            "ndim": 1,
            "method": "FKM",
            "center": False,
            "scale": False,
            "nboot": 1,
            "nstart": 3,
        },
        2146879770,
    ),
    # With more levels than rows, the free axis is found in the span of the rows.
    "free-axis-among-many-levels": Call(
        "clusmca", Survey("planted", 20, 5, 0, 0), {"nclus": 2, "ndim": 2, "nstart": 1}, 0
    ),
    # From hundreds of rows, only another unit makes R's F round otherwise among such groupings.
    "long-sum-with-two-clusters": Call(
        "CDpca", Table("planted", 806, 5, 78381), {"P": 2, "Q": 3, "SDPinitial": True, "r": 1}, 0
    ),
    # With alpha = 1 and all dimensions, every cell's criterion is zero but for rounding.
    "cells-of-nothing": Call(
        "tuneclus",
        Table("planted", 10, 3, 0),
        {"nclusrange": [5, 4], "ndimrange": 3, "criterion": "crit", "alpha": 1, "nstart": 1},
        0,
    ),
    # One level against the rest is a perfect axis, along which only noise could move the other rows.
    "perfect-fit-of-a-level": Call(
        "cluspcamix",
        Survey("planted", 82, 1, 1, 1),
        {"nclus": 3, "ndim": 1, "method": "mixedFKM", "nstart": 1, "scale": False},
        0,
    ),
    "perfect-fit-from-700-rows": Call(
        "cluspcamix",
        Survey("planted", 700, 1, 1, 0),
        {"nclus": 2, "ndim": 1, "method": "mixedFKM", "nstart": 1},
        0,
    ),
    "perfect-cells": Call(
        "tuneclus",
        Survey("ratings", 80, 1, 1, 670025485),
        {"nclusrange": 4, "ndimrange": [1, 2], "method": "mixedFKM", "criterion": "crit", "nstart": 2},
        2073531868,
    ),
    "silhouettes-of-equal-scores": Call(
        "tuneclus",
        Survey("ratings", 54, 2, 1, 1437279088),
        {"nclusrange": 5, "ndimrange": 1, "method": "mixedFKM", "dst": "low", "nstart": 1},
        1767156946,
    ),
    # The best cell has more perfect axes than it was asked for.
    "free-axes-of-the-best-cell": Call(
        "tuneclus",
        Survey("planted", 66, 2, 1, 555056811),
        {"nclusrange": 6, "ndimrange": [1, 2], "method": "mixedFKM", "nstart": 2},
        2059035417,
    ),
}
# R's own answer changes under rounding here, and never becomes the port's.
UNDECIDED = {
    # Centring cancels the start of R's power method, which settles on noise with a negative eigenvalue.
    "power-method-without-a-root": Call("CDpca", Table("wide", 10, 20, 21), {"P": 2, "Q": 2, "r": 1}, 0),
}
EXPECTED = {Verdict.IDENTICAL: FOUND, Verdict.TIE: TIES, Verdict.KNOWN: KNOWN, Verdict.UNDECIDED: UNDECIDED}


@pytest.mark.parametrize("name", [name for calls in EXPECTED.values() for name in calls])
def test_a_call_that_once_differed(name, parity):
    [(expected, call)] = [(verdict, calls[name]) for verdict, calls in EXPECTED.items() if name in calls]
    case = replace(call.case(), data=parity.stored(name, call.table.values))
    outcome = parity.check(case, allow_undecided=name in UNDECIDED)
    assert outcome.verdict is expected, outcome.explain()
    assert name != "like-runs-with-two-clusters" or outcome.ours.loop == 1


def test_a_resample_with_two_clusters_of_one_row_is_undecided(parity):
    """Its four means span two axes, so rounding picks R's third, and the next step follows that."""
    rows = [9, 4, 5, 5, 8, 1, 5, 3, 8, 9]
    arguments = {"nclus": 4, "ndim": 3, "scale": False, "nstart": 1}
    call = Call("cluspca", Table("wide", 10, 22, 889785), arguments, 138439981)
    resample = parity.stored("two-clusters-of-one-row", lambda: call.table.values()[rows])
    outcome = parity.check(replace(call.case(), data=resample), allow_undecided=True)
    assert outcome.verdict is Verdict.UNDECIDED, outcome.explain()
    assert np.linalg.matrix_rank(outcome.ours.centroid, tol=1e-9) == 2
