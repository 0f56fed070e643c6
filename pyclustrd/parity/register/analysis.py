"""The register's entries for tuneclus and the bootstraps."""

from pyclustrd.parity.register import analysis_causes as causes
from pyclustrd.parity.register.entry import Difference

_TUNING = (
    Difference(
        "tied-cells",
        "tuneclus",
        "When cells tie for the best score, R reads a row number of the grid as a column number, and so "
        "returns another cell or fails. Ties are common: cells that find one partition score alike.",
        "The port takes the best cell with the fewest clusters, then the fewest dimensions.",
        "set.seed(1)\n"
        "x <- 20 * diag(4)[rep(1:4, 10), ] + rnorm(160)\n"
        "best <- function(nclus, ndim) tuneclus(x, nclus, ndim, nstart = 10, seed = 1)$critbest\n"
        "best(4:5, 1:3) < best(4, 3)",
        causes.tied_cells,
        "Several cells tie and the port has the first. R fails, or has the same grid and scored the port's "
        "partition in that cell.",
    ),
    Difference(
        "refit-not-scored",
        "tuneclus",
        "Without a `seed`, R fits the best cell again from other starts and returns that fit, which need not "
        "be the one that earned the score.",
        "The port returns the fit that was scored, and leaves a continued stream where R does.",
        "set.seed(1)\n"
        'tuned <- tuneclus(eco, 6:7, 2:3, criterion = "crit", nstart = 1)\n'
        "abs(tuned$clusobjbest$criterion - tuned$critbest) > 0.01",
        causes.refit_not_scored,
        "The grids and the best cell agree, and the port has the partition that R scored there.",
    ),
    Difference(
        "first-cell-skipped",
        "tuneclus",
        "R skips cells without more clusters than dimensions, but refuses the whole grid if its first cell "
        "is one.",
        "The port skips that cell too, and refuses only a grid with no cell left.",
        "fails(tuneclus(eco, 2:3, 2, nstart = 1, seed = 1))",
        causes.first_cell_skipped,
        "R gives that refusal, and the port's first cell is empty.",
    ),
    Difference(
        "grid-as-text",
        "tuneclus",
        "R's `critgrid` holds text as factors, so `as.numeric` gives level numbers in place of scores.",
        "The port's holds numbers, with NaN in skipped cells. `grid` has them before rounding.",
        "is.factor(tuneclus(eco, 3:4, 2, nstart = 1, seed = 1)$critgrid[[1]])",
    ),
)

_YATES = Difference(
    "yates-correction",
    "global_bootclus",
    "With two clusters R's `moc` gets Yates's continuity correction, so equal partitions score below 1.",
    "The port makes no correction.",
    "x <- cbind(rep(c(0, 50), 10), 1:20, (1:20)^2 %% 7)\n"
    "boot <- global_bootclus(x, 2, 1, scale = FALSE, nboot = 1, nstart = 5, seed = 1)\n"
    "boot$rand[1] == 1 && boot$moc[1] < 0.9",
    causes.yates_correction,
    "The labels agree; R's `moc` is their corrected value, and the port's the uncorrected one.",
)

_MANY_DIMENSIONS = Difference(
    "global-many-dimensions",
    "global_bootclus",
    "R refuses an `ndim` above the smallest number of clusters.",
    "The port fits it with a warning, as its `cluspca` does.",
    "fails(global_bootclus(eco, 2:4, 3, nboot = 1, nstart = 1, seed = 1))",
    causes.many_dimensions,
    "R gives that refusal. The port's indices are recomputed from its labels.",
)


def _of_bootstrap(kind: str, field: str) -> tuple[Difference, Difference]:
    function = f"{kind}_bootclus"
    return (
        Difference(
            f"{kind}-raw-distance",
            function,
            "R labels the rows by their raw, unscaled distance in the full space to the cluster means of a "
            "resample, whatever was fitted. A change of one column's unit then changes the result.",
            "The port uses the fit's own scaling, subspace and centroids. The two agree for centred, "
            "unscaled RKM with `ndim = nclus - 1`.",
            f"agreement <- function(x) mean({function}(x, 3, 2, nboot = 2, nstart = 3, seed = 1)${field})\n"
            "abs(agreement(eco) - agreement(transform(eco, traffic = 1000 * traffic))) > 0.05",
            causes.raw_distance,
            "The resamples agree. R's own fits give R's labels by raw distance, and the port's labels by "
            "their scaling and subspace. The port's indices are recomputed from its labels.",
        ),
        Difference(
            f"{kind}-constant-in-resample",
            function,
            "R fails when a resample misses the few rows in which a column varies, as it cannot scale it.",
            "The port leaves that column out of that resample's fit.",
            "x <- cbind(eco, rare = seq_len(nrow(eco)) == 1) + 0\n"
            f"fails({function}(x, 3, 2, nboot = 3, nstart = 1, seed = 1))",
            causes.constant_in_resample,
            "R fails on missing values, and a column is constant in one of the resamples.",
        ),
    )


ENTRIES = (
    *_TUNING,
    *_of_bootstrap("global", "rand"),
    _YATES,
    _MANY_DIMENSIONS,
    *_of_bootstrap("local", "Jaccard"),
)
