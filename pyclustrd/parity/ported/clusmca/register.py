"""The register's entries for clusmca."""

from pyclustrd.parity.engine.declaration import Difference
from pyclustrd.parity.engine.dispute import Dispute
from pyclustrd.parity.ported.clusmca.call import Asked
from pyclustrd.parity.ported.cluspca import CLUSPCA
from pyclustrd.parity.ported.common_entries import NEITHER
from pyclustrd.parity.ported.factor_entries import FACTORS, MISSING_CATEGORY, USELESS_FACTOR

_SHARED = ("lost-cluster", "letter-case", "out-of-range", "too-few-distinct-rows", "rounding")


def _no_weight(dispute: Dispute) -> bool:
    asked = Asked(dispute.case)
    return dispute.only_port_refuses and asked.method == "MCAk" and not 0 < asked.alphak <= 1


def _beyond_the_span(dispute: Dispute) -> bool:
    if not dispute.only_port_refuses:
        return False
    variances = (asked := Asked(dispute.case)).components[0]
    return bool((variances > 1e-12 * variances[0]).sum() < asked.ndim)


ENTRIES = (
    Difference(
        "mcak-singular-inverse",
        "Rounding noise can enter MCAk's `attcoord` and its criterion, which picks the best start. R inverts "
        "each variable's singular cross-products with a tolerance that can keep the null direction.",
        "The port gives each category its rows' mean score, less the plain mean of those of its variable, "
        "as R does when it drops that direction.",
        FACTORS + 'fit <- clusmca(x, 3, 2, "MCAk", nstart = 1, seed = 1)\n'
        "max(abs(rowsum(fit$attcoord, rep(1:5, each = 3)))) > 1e-3  # each variable's should sum to zero",
        mended=True,
    ),
    Difference(
        "mcak-flipped-axis",
        "R can end a start of MCAk early, when an axis changes its sign. It takes the signs from each new "
        "SVD and keeps the old centroids, which inflates the criterion and puts them on the wrong side.",
        "The port gives each axis the sign that agrees with the centroids.",
        FACTORS.replace("eco[1:5]", "eco")
        + "flipped <- function(fit) any(colSums(fit$obscoord * fit$centroid[fit$cluster, ]) < 0)\n"
        'any(sapply(1:4, function(seed) flipped(clusmca(x, 3, 3, "MCAk", nstart = 1, seed = seed))))',
        mended=True,
    ),
    Difference(
        "mca-as-it-comes",
        "With `nclus = 1`, and for MCAk with `alphak = 1`, R reports a criterion of 1. The first ignores "
        "`ndim`. The second makes one start whatever `nstart` is, and fails for one axis, for more than "
        "`mjca` keeps, or at an empty cluster.",
        "The port gives the axes that were asked for, and MCAk's criterion for `alphak = 1`. It ranks the "
        "starts by their within-cluster sum of squares.",
        FACTORS + 'clusmca(x, 3, 2, "MCAk", alphak = 1, seed = 1)$criterion == 1 &&\n'
        "  ncol(clusmca(x, 1, 1)$attcoord) > 1",
        mended=True,
    ),
    Difference(
        "alphak-without-weight",
        "R takes an `alphak` outside 0 to 1. It also takes 0, where every partition fits perfectly, and "
        "rounding picks the start and the axes.",
        "The port raises an error.",
        FACTORS + '!fails(clusmca(x, 3, 2, "MCAk", alphak = 0, nstart = 1, seed = 1))',
        use=NEITHER,
        shown_by=_no_weight,
        evidence="`alphak` is such a number.",
    ),
    Difference(
        "unused-level",
        "A level without rows stops iFCB and MCAk. clusCA puts it at the origin, and counts it in `gamma`.",
        "The port drops the level.",
        FACTORS + 'levels(x[[1]])[4] <- "never"\nfails(clusmca(x, 3, 2, "iFCB", nstart = 1, seed = 1))',
        mended=True,
    ),
    Difference(
        "start-without-a-cluster",
        "If the first partition leaves a cluster empty, as it can with few rows, R returns fewer clusters "
        "than were asked for, or fails.",
        "The port starts that cluster at the origin, as `cluspca` does.",
        FACTORS + "length(clusmca(x, 4, 2, smartStart = rep(1:3, length = 77), nstart = 1)$size) == 3",
        mended=True,
    ),
    Difference(
        "axis-of-noise",
        "With `ndim = nclus`, the last axis of clusCA and iFCB belongs to a singular value of zero. Rounding "
        "picks it, and k-means then follows it.",
        "The port clusters on the other axes. clusCA's last is the principal axis of what those leave, and "
        "on iFCB's all points are at zero.",
        FACTORS + "last <- function(x) abs(clusmca(x, 2, 2, nstart = 1, seed = 1)$obscoord[[2]])\n"
        "max(abs(last(x) - last(rev(x)))) > 0.01  # the order of the columns should change nothing",
        mended=True,
    ),
    Difference(
        "more-axes-than-variables",
        "R refuses more dimensions than variables, though a factor spans one less than its levels.",
        "The port allows as many as the levels span.",
        FACTORS + "fails(clusmca(x[1:2], 4, 3, nstart = 1, seed = 1))",
        mended=True,
    ),
    Difference(
        "axes-beyond-the-span",
        "Where factors repeat each other, MCAk takes axes on which the data do not vary.",
        "The port raises an error.",
        FACTORS + "x <- data.frame(a = x[[1]], b = x[[1]], c = x[[1]])\n"
        '!fails(clusmca(x, 3, 3, "MCAk", nstart = 1, seed = 1))',
        use=NEITHER,
        shown_by=_beyond_the_span,
        evidence="The rank is computed anew, and is below `ndim`.",
    ),
    MISSING_CATEGORY,
    USELESS_FACTOR,
    *(entry for entry in CLUSPCA.differences if entry.name in _SHARED),
)
