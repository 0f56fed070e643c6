"""The register's entries for CDpca, and the evidence that each is at work."""

import numpy as np

from pyclustrd.parity.pairing import matrix
from pyclustrd.parity.register.dispute import Dispute
from pyclustrd.parity.register.entry import Difference

_CDPCA = "maxit = 100, r = 1, cdpcaplot = FALSE"


def _empty_component(dispute: Dispute) -> bool:
    if not dispute.agree_in("partition") or matrix(dispute.theirs["A"]).any(axis=0).all():
        return False
    ours, theirs = dispute.ours.F, dispute.theirs["F"]
    return bool(ours > theirs or dispute.near(ours, theirs))


def _one_component(dispute: Dispute) -> bool:
    return dispute.argument("Q") == 1 and dispute.both_fit and np.size(dispute.theirs["A"]) == 0


def _cancelling_columns(dispute: Dispute) -> bool:
    if not dispute.only_r_fails("missing value where TRUE/FALSE needed"):
        return False
    if dispute.outcome.live:
        return dispute.seen_in_r("cancelling-columns")
    return bool(np.corrcoef(dispute.scaled.T).min() < -1 + 1e-12)


def _one_cluster(dispute: Dispute) -> bool:
    return dispute.argument("P") == 1 and dispute.only_r_fails("")


def _as_many_sets_as_items(dispute: Dispute) -> bool:
    return dispute.only_r_fails("subscript out of bounds", "must lie between 1 and nrow(x)") and (
        dispute.argument("P") == dispute.n_rows or dispute.argument("Q") == dispute.scaled.shape[1]
    )


def _text_class(dispute: Dispute) -> bool:
    text = np.asarray(dispute.argument("class_", 0)).dtype.kind not in "biuf"
    return text and dispute.only_r_fails("numeric-alike variables")


def _short_class(dispute: Dispute) -> bool:
    return (
        dispute.only_port_refuses("class_ must give")
        and np.size(dispute.argument("class_")) != dispute.n_rows
    )


def _spectral_start_fails(dispute: Dispute) -> bool:
    return dispute.argument("SDPinitial", False) and dispute.only_r_fails(
        "empty cluster: try a better set", "initial centers are not distinct", "cannot take a sample larger"
    )


ENTRIES = (
    Difference(
        "empty-component",
        "CDpca",
        "R can return a component to which no variable belongs.",
        "The port runs R's search unchanged. If the winner has an empty component, it moves the worst "
        "explained variable there and refits the loadings.",
        "empty <- function(seed) {\n"
        "  set.seed(seed)\n"
        f"  any(colSums(CDpca(eco, P = 2, Q = 4, {_CDPCA})$V) == 0)\n"
        "}\n"
        "any(sapply(1:20, empty))",
        _empty_component,
        "R's fit has an empty component. The port has the same partition of the rows, and no lower F.",
    ),
    Difference(
        "one-component",
        "CDpca",
        "With `Q = 1` R never updates the loadings, and returns empty matrices for `A`, `V`, `Y` and `Ybar`.",
        "The port gives the one-component fit, which is RKM's in one dimension.",
        f"length(CDpca(eco, P = 3, Q = 1, {_CDPCA})$A) == 0",
        _one_component,
        "One component was asked for, and R's loadings are empty.",
    ),
    Difference(
        "cancelling-columns",
        "CDpca",
        "R's power method starts from all ones. It divides by zero when the cluster means of a group of "
        "variables cancel, as they do for mirrored columns (x and 100 - x).",
        "The port then starts the power method from another vector.",
        'x <- cbind(eco[c("crime", "cost_of_living", "rent")], safety = 100 - eco$crime)\n'
        "set.seed(1)\n"
        "fails(CDpca(x, P = 3, Q = 2, maxit = 100, r = 30, cdpcaplot = FALSE))",
        _cancelling_columns,
        "Live R stops inside the power method. In a recording, it met a NaN and two columns are mirrored.",
    ),
    Difference(
        "one-cluster-of-rows",
        "CDpca",
        "R fails with `P = 1`.",
        "The port returns the one cluster, for which F is zero.",
        f"fails(CDpca(eco, P = 1, Q = 2, {_CDPCA}))",
        _one_cluster,
        "One cluster was asked for, and R stops.",
    ),
    Difference(
        "as-many-sets-as-items",
        "CDpca",
        "R fails when `Q` is the number of variables or `P` the number of rows.",
        "The port fits.",
        f"fails(CDpca(eco[1:3], P = 3, Q = 3, {_CDPCA})) &&\n"
        f"  fails(CDpca(eco[1:6, ], P = 6, Q = 2, {_CDPCA}))",
        _as_many_sets_as_items,
        "`P` or `Q` is at its limit, and R stops while it draws a start.",
    ),
    Difference(
        "too-few-distinct-objects",
        "CDpca",
        "Asked for more clusters than there are distinct rows, R puts equal rows in different clusters.",
        "The port raises an error.",
        f"all(colSums(CDpca(eco[rep(1:3, 4), 1:4], P = 4, Q = 2, {_CDPCA})$U) > 0)",
        Dispute.too_few_distinct_rows,
        "The distinct rows are counted anew.",
    ),
    Difference(
        "text-class",
        "CDpca",
        "R fails, after the whole search, when `class` is text or a factor.",
        "The port tabulates any labels.",
        f"fails(CDpca(eco, rep(letters[1:7], 11), P = 3, Q = 2, {_CDPCA}))",
        _text_class,
        "The classes are not numbers, and R stops for that reason.",
    ),
    Difference(
        "short-class",
        "CDpca",
        "R silently recycles a `class` whose length divides the number of rows.",
        "The port raises an error.",
        f"nrow(CDpca(eco, 1:7, P = 3, Q = 2, {_CDPCA})$tableclass) == 77",
        _short_class,
        "There is not one class for each row, and the port refuses that.",
    ),
    Difference(
        "spectral-start-fails",
        "CDpca",
        "With `SDPinitial = TRUE`, R stops when the k-means that makes a start meets an empty cluster or "
        "equal centres.",
        "The port refills the cluster and goes on.",
        "set.seed(1)\n"
        "x <- eco[c(1:6, 1:6), 1:5]\n"
        "fails(CDpca(x, P = 5, Q = 2, SDPinitial = TRUE, maxit = 100, r = 30, cdpcaplot = FALSE))",
        _spectral_start_fails,
        "The start is spectral, and R's error is one of that k-means.",
    ),
)
