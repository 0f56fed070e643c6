"""The register's entries for CDpca, and the evidence that each is at work."""

import numpy as np

from pyclustrd.parity.engine.declaration import Difference
from pyclustrd.parity.engine.dispute import Dispute
from pyclustrd.parity.ported.cdpca.comparer import COMPONENTS
from pyclustrd.parity.ported.common_entries import NEITHER, OUT_OF_RANGE, PAST_THE_LIMITS
from pyclustrd.parity.ported.reading import has_too_few_distinct_rows, matrix

_CDPCA = "maxit = 100, r = 1, cdpcaplot = FALSE"


def _empty_component(dispute: Dispute) -> bool:
    if not dispute.agree_in("partition") or matrix(dispute.theirs["A"]).any(axis=0).all():
        return False
    return bool(dispute.ours["F"] >= dispute.theirs["F"] * (1 - 1e-9))


def _one_component(dispute: Dispute) -> bool:
    return (
        dispute.case.argument("Q") == 1
        and dispute.comparison is not None
        and np.size(dispute.theirs["A"]) == 0
    )


def _cancelling_columns(dispute: Dispute) -> bool:
    stopped = dispute.only_r_fails("missing value where TRUE/FALSE needed")
    return stopped and bool(np.corrcoef(matrix(dispute.case.r_data).T).min() < -1 + 1e-12)


def _too_few_distinct_rows(dispute: Dispute) -> bool:
    case = dispute.case
    return dispute.only_port_refuses and has_too_few_distinct_rows(case, case.argument("P"))


def _one_cluster(dispute: Dispute) -> bool:
    return dispute.case.argument("P") == 1 and dispute.only_r_fails("")


def _as_many_sets_as_items(dispute: Dispute) -> bool:
    return dispute.only_r_fails("subscript out of bounds", "must lie between 1 and nrow(x)") and (
        dispute.case.argument("P") == len(dispute.case.data)
        or dispute.case.argument("Q") == np.shape(dispute.case.data)[1]
    )


def _text_class(dispute: Dispute) -> bool:
    text = np.asarray(dispute.case.argument("class_", 0)).dtype.kind not in "biuf"
    return text and dispute.only_r_fails("numeric-alike variables")


def _short_class(dispute: Dispute) -> bool:
    return dispute.only_port_refuses and np.size(dispute.case.argument("class_")) != len(dispute.case.data)


def _spectral_start_fails(dispute: Dispute) -> bool:
    return dispute.case.argument("SDPinitial", False) and dispute.only_r_fails(
        "empty cluster: try a better set", "initial centers are not distinct", "cannot take a sample larger"
    )


ENTRIES = (
    Difference(
        "empty-component",
        "R can return a component to which no variable belongs.",
        "The port runs R's search unchanged. If the winner has an empty component, it moves the worst "
        "explained variable there and refits the loadings.",
        "empty <- function(seed) {\n"
        "  set.seed(seed)\n"
        f"  any(colSums(CDpca(eco, P = 2, Q = 4, {_CDPCA})$V) == 0)\n"
        "}\n"
        "any(sapply(1:20, empty))",
        mended=True,
        excuses=(*COMPONENTS, "loop", "iter"),
        shown_by=_empty_component,
        evidence="R's fit has an empty component. The port has the same clusters of rows, and no lower F.",
    ),
    Difference(
        "one-component",
        "With `Q = 1` R never updates the loadings, and returns empty matrices for `A`, `V`, `Y` and `Ybar`.",
        "The port gives the one-component fit, which is RKM's in one dimension.",
        f"length(CDpca(eco, P = 3, Q = 1, {_CDPCA})$A) == 0",
        mended=True,
        excuses=("shape",),
        shown_by=_one_component,
        evidence="One component was asked for, and R's loadings are empty.",
    ),
    Difference(
        "cancelling-columns",
        "R's power method starts from all ones. It divides by zero when the cluster means of a group of "
        "variables cancel, as they do for mirrored columns (x and 100 - x). In a group of more variables "
        "than there are rows, centring always cancels the start, and R fails unless rounding leaves enough.",
        "The port then starts the power method from another vector.",
        'x <- cbind(eco[c("crime", "cost_of_living", "rent")], safety = 100 - eco$crime)\n'
        "set.seed(1)\n"
        "fails(CDpca(x, P = 3, Q = 2, maxit = 100, r = 30, cdpcaplot = FALSE))",
        mended=True,
        shown_by=_cancelling_columns,
        evidence="R met a NaN, and two columns are mirrored.",
    ),
    Difference(
        "one-cluster-of-rows",
        "R fails with `P = 1`.",
        "The port returns the one cluster, for which F is zero.",
        f"fails(CDpca(eco, P = 1, Q = 2, {_CDPCA}))",
        shown_by=_one_cluster,
        evidence="One cluster was asked for, and R stops.",
    ),
    Difference(
        "as-many-sets-as-items",
        "R fails when `Q` is the number of variables or `P` the number of rows.",
        "The port fits.",
        f"fails(CDpca(eco[1:3], P = 3, Q = 3, {_CDPCA})) &&\n"
        f"  fails(CDpca(eco[1:6, ], P = 6, Q = 2, {_CDPCA}))",
        mended=True,
        shown_by=_as_many_sets_as_items,
        evidence="`P` or `Q` is at its limit, and R stops while it draws a start.",
    ),
    Difference(
        "too-few-distinct-objects",
        "Asked for more clusters than there are distinct rows, R puts equal rows in different clusters.",
        "The port raises an error.",
        f"all(colSums(CDpca(eco[rep(1:3, 4), 1:4], P = 4, Q = 2, {_CDPCA})$U) > 0)",
        use=NEITHER,
        shown_by=_too_few_distinct_rows,
        evidence="The distinct rows are counted anew.",
    ),
    Difference(
        "text-class",
        "R fails, after the whole search, when `class` is text or a factor.",
        "The port tabulates any labels.",
        f"fails(CDpca(eco, rep(letters[1:7], 11), P = 3, Q = 2, {_CDPCA}))",
        mended=True,
        shown_by=_text_class,
        evidence="The classes are not numbers, and R stops for that reason.",
    ),
    Difference(
        "short-class",
        "R silently recycles a `class` whose length divides the number of rows, and tabulates classes that "
        "no one gave.",
        "The port raises an error.",
        f"nrow(CDpca(eco, 1:7, P = 3, Q = 2, {_CDPCA})$tableclass) == 77",
        use=NEITHER,
        shown_by=_short_class,
        evidence="There is not one class for each row.",
    ),
    Difference(
        "spectral-start-fails",
        "With `SDPinitial = TRUE`, R stops when the k-means that makes a start meets an empty cluster or "
        "equal centres. Where rounding keeps those apart, it lets rounding split their rows.",
        "The port refills the cluster and goes on.",
        "set.seed(1)\n"
        "x <- eco[c(1:6, 1:6), 1:5]\n"
        "fails(CDpca(x, P = 5, Q = 2, SDPinitial = TRUE, maxit = 100, r = 30, cdpcaplot = FALSE))",
        mended=True,
        shown_by=_spectral_start_fails,
        evidence="The start is spectral, and R's error is one of that k-means.",
    ),
    Difference(
        "spectral-start-pool",
        "With `SDPinitial = TRUE`, R drops repeated rows before it draws the centres of a start. It does so "
        "after projecting them, so rounding decides how many it drops, and with that which rows it draws.",
        "The port draws from all rows, as R does when rounding keeps them all apart.",
        "counting <- function(x) stop(nrow(unique(x)) < nrow(x))\n"
        "environment(CDpca) <- list2env(list(unique = counting), parent = environment(CDpca))\n"
        f"run <- try(CDpca(round(scale(eco[1:3])), P = 2, Q = 2, SDPinitial = TRUE, {_CDPCA}), TRUE)\n"
        'grepl("TRUE$", conditionMessage(attr(run, "condition")))',
        use="Both are sound fits from different starts. Use the one with the higher F, or raise `r`.",
        mended=True,
    ),
    Difference(
        "zero-tolerance",
        "With `tol = 0` R makes no step, and then fails.",
        "The port goes on for as long as a step gains anything.",
        f"fails(CDpca(eco, P = 3, Q = 2, tol = 0, {_CDPCA}))",
        mended=True,
    ),
    OUT_OF_RANGE,
    PAST_THE_LIMITS,
)
