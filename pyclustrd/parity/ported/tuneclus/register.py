"""The register's entries for tuneclus, and the evidence that each is at work."""

from pyclustrd.parity.engine import alignment
from pyclustrd.parity.engine.cases import STREAM
from pyclustrd.parity.engine.declaration import Difference
from pyclustrd.parity.engine.dispute import Dispute
from pyclustrd.parity.ported.cluspca.comparer import FIT
from pyclustrd.parity.ported.factor_entries import DROPPED_ARGUMENTS
from pyclustrd.parity.ported.tuneclus.audit import best_cells, ranges
from pyclustrd.parity.ported.tuneclus.comparer import best_labels

_BEST_FIT = (*FIT, "cluasw")


def _tied_cells(dispute: Dispute) -> bool:
    if dispute.port.error is not None or not _has_first_of_tied(dispute):
        return False
    if dispute.only_r_fails("missing value where TRUE/FALSE needed", "subscript out of bounds"):
        return True  # R took a row number of the grid for a column number
    if not _keeps_scored_fit(dispute):
        return False
    theirs = dispute.theirs
    return (theirs["nclusbest"], theirs["ndimbest"]) not in best_cells(dispute.case, theirs["grid"])


def _has_first_of_tied(dispute: Dispute) -> bool:
    ours = dispute.ours
    cells = best_cells(dispute.case, ours["grid"])
    return len(cells) > 1 and (ours["nclusbest"], ours["ndimbest"]) == min(cells)


def _refit_not_scored(dispute: Dispute) -> bool:
    return _keeps_scored_fit(dispute) and not dispute.agree_in("partition")


def _keeps_scored_fit(dispute: Dispute) -> bool:
    """The port's best fit has the partition that R scored in that cell, as a recording of format 1 holds."""
    if not dispute.agree_in("grid"):
        return False
    ours = dispute.ours
    scored = dispute.theirs["scored"][f"{ours['nclusbest']} x {ours['ndimbest']}"] - 1
    return alignment.adjusted_rand(best_labels(ours), scored) == 1


def _first_cell_skipped(dispute: Dispute) -> bool:
    clusters, dimensions = ranges(dispute.case)
    return (
        dispute.only_r_fails("must be smaller than the number of clusters") and clusters[0] <= dimensions[0]
    )


ENTRIES = (
    Difference(
        "tied-cells",
        "When cells tie for the best score, R reads a row number of the grid as a column number, and so "
        "can return a worse cell, or fail. Ties are common: cells that find one partition score alike.",
        "The port takes R's cell if that is one of the best. Otherwise it takes the best cell with the "
        "fewest clusters, then the fewest dimensions.",
        "set.seed(1)\n"
        "x <- 20 * diag(4)[rep(1:4, 10), ] + rnorm(160)\n"
        "best <- function(nclus, ndim) tuneclus(x, nclus, ndim, nstart = 10, seed = 1)$critbest\n"
        "best(4:5, 1:3) < best(4, 3)",
        mended=True,
        excuses=(*_BEST_FIT, "nclusbest", "ndimbest", "critbest", STREAM),
        shown_by=_tied_cells,
        evidence="Several cells tie and the port has the first. R fails, or returns a worse cell of "
        "the same grid, and scored the port's partition in the port's cell.",
    ),
    Difference(
        "refit-not-scored",
        "Without a `seed`, R fits the best cell again from other starts and returns that fit, which need not "
        "be the one that earned the score.",
        "The port returns the fit that was scored, and leaves a continued stream where R does.",
        "set.seed(1)\n"
        'tuned <- tuneclus(eco, 6:7, 2:3, criterion = "crit", nstart = 1)\n'
        "abs(tuned$clusobjbest$criterion - tuned$critbest) > 0.01",
        mended=True,
        excuses=_BEST_FIT,
        shown_by=_refit_not_scored,
        evidence="The grids and the best cell agree, and the port has the partition that R scored there.",
    ),
    Difference(
        "first-cell-skipped",
        "R skips cells without more clusters than dimensions, but refuses the whole grid if its first cell "
        "is one.",
        "The port skips that cell too, and refuses only a grid with no cell left.",
        "fails(tuneclus(eco, 2:3, 2, nstart = 1, seed = 1))",
        mended=True,
        shown_by=_first_cell_skipped,
        evidence="R gives that refusal, and the port's first cell is empty.",
    ),
    Difference(
        "zero-score-dropped",
        "R takes a score of zero for a skipped cell. So it passes over a perfect fit of FKM, whose "
        "criterion is zero, or fails if there is no other cell.",
        "The port keeps the score, and can choose that cell.",
        "x <- cbind(rep(c(-4, 0, 4), each = 4), c(-1, 1))\n"
        'fit <- cluspca(x, 3, 1, method = "FKM", scale = FALSE, nstart = 1, seed = 4)\n'
        'fit$criterion == 0 && fails(tuneclus(x, 3, 1, "FKM", "crit", scale = FALSE, nstart = 1, seed = 4))',
        mended=True,
    ),
    DROPPED_ARGUMENTS,
    Difference(
        "grid-as-text",
        "R's `critgrid` holds text as factors, so `as.numeric` gives level numbers in place of scores.",
        "The port's holds numbers, with NaN in skipped cells. `grid` has them before rounding.",
        "is.factor(tuneclus(eco, 3:4, 2, nstart = 1, seed = 1)$critgrid[[1]])",
    ),
)
