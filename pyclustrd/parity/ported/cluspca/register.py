"""The register's entries for cluspca."""

from pyclustrd.parity.engine.declaration import Difference
from pyclustrd.parity.ported.cluspca import causes
from pyclustrd.parity.ported.cluspca.comparer import FIT
from pyclustrd.parity.ported.common_entries import (
    LETTER_CASE,
    MISORDERED_VECTOR,
    NEITHER,
    OUT_OF_RANGE,
    PAST_THE_LIMITS,
    ROUNDING,
)

_BY_MAGNITUDE = (
    "R's loadings are the eigenvectors of largest magnitude, which are not the best for its partition."
)

ENTRIES = (
    Difference(
        "eigenvalues-by-magnitude",
        "From 700 rows R picks eigenvalues by magnitude. FKM's are all negative, so it silently gets the "
        "worst subspace, and so can any `alpha` below 0.5.",
        "The port takes the algebraically largest at every size.",
        "set.seed(1)\n"
        "truth <- rep(1:3, length = 700)\n"
        "x <- cbind(3 * diag(3)[truth, 1:2] + rnorm(1400, sd = 0.2), matrix(rnorm(2100), 700))\n"
        'fkm <- function(x) cluspca(x, 3, 2, method = "FKM", nstart = 3, seed = 1)$criterion\n'
        "fkm(x) > 10 * fkm(x[-700, ])",
        mended=True,
        excuses=FIT,
        shown_by=causes.eigenvalues_by_magnitude,
        evidence=_BY_MAGNITUDE,
    ),
    Difference(
        "asymmetric-eigenproblem",
        "Below 700 rows R picks eigenvalues by magnitude when rounding fails the symmetry test of `eigen`, "
        "as it can for uncentred data far from zero. FKM then gets the worst subspace.",
        "The port uses a symmetric solver.",
        "fkm <- function(x) cluspca(x, 3, 2, 0, center = FALSE, scale = FALSE, nstart = 20, seed = 1)\n"
        "fkm(eco + 1000)$criterion > 10 * fkm(eco)$criterion  # a shift should change nothing",
        mended=True,
        excuses=FIT,
        shown_by=causes.asymmetric_eigenproblem,
        evidence=_BY_MAGNITUDE,
    ),
    Difference(
        "null-space",
        "On collinear or wide data, FKM (or a small `alpha`) takes axes on which the data do not vary, and "
        "clusters the rounding noise there.",
        "The port fits inside the span of the data and names the dependent columns in a warning. Where any "
        "partition would score zero (rank above n - nclus, or at least ndim + distinct rows - nclus), it "
        "refuses and points to RKM.",
        "x <- cbind(eco, total = eco$rent + eco$groceries)\n"
        'cluspca(x, 3, 1, method = "FKM", nstart = 3, seed = 1)$criterion < 1e-20',
        mended=True,
        excuses=FIT,
        shown_by=causes.null_space,
        evidence="R's loadings lie outside the span of the data, "
        "or the port refuses and the rank is computed anew.",
    ),
    Difference(
        "tandem-starts-tie",
        "With `alpha = 1` the criterion ignores the partition, so all starts tie and `nstart` does nothing. "
        "If `ndim` is also the number of variables, the criterion is zero and rounding ends each start.",
        "The port ranks the starts by their within-cluster sum of squares, and ends none early.",
        "fit <- cluspca(eco, 7, 4, alpha = 1, nstart = 20, seed = 1)\n"
        "sum((fit$obscoord - fit$centroid[fit$cluster, ])^2) > 160  # 148.02 can be reached",
        mended=True,
        excuses=("partition", "centroid", "size"),
        hides_in=lambda case: case.argument("alpha") == 1,
        shown_by=causes.tandem_starts_tie,
        evidence="Both have the same subspace, and the port's partition is the tighter in it.",
    ),
    Difference(
        "one-cluster",
        "With `nclus = 1` R ignores `center` and `scale` and reports a criterion of 1. It fails for "
        "`ndim = 1` and on wide data. `cluspcamix` then abbreviates the names in `attcoord`.",
        "The port gives the principal components of the data as scaled, and their real criterion.",
        "cluspca(eco, 1, 2)$criterion == 1",
        excuses=(*FIT, "shape", "odata", "names of obscoord", "names of attcoord"),
        shown_by=causes.one_cluster,
        evidence="One cluster was asked for, and R reports a criterion of 1 or stops in that branch.",
    ),
    Difference(
        "criterion-cap",
        "R keeps no start whose criterion is 1e12 or more, and then stops with \"object 'uu' not found\".",
        "The port fits.",
        "fails(cluspca(eco * 1e4, 3, 2, scale = FALSE, nstart = 2, seed = 1))",
        mended=True,
        shown_by=causes.criterion_cap,
        evidence="R stops with that error, and the port's criterion is 1e12 or more.",
    ),
    Difference(
        "lost-cluster",
        "When several clusters are empty at once, R's fallback k-means can run out of rows to refill them "
        'with, and stops with "subscript out of bounds".',
        "The port refills them all.",
        "fails(cluspca(eco[1:6, 1:3], 6, 2, nstart = 20, seed = 1))",
        mended=True,
        excuses=(*FIT, "shape"),
        shown_by=causes.lost_cluster,
        evidence="R stops with that error or returns too few clusters.",
    ),
    Difference(
        "rotation-of-one-axis",
        "R fails when it rotates a fit of one dimension.",
        "The port leaves the axis as it is.",
        'fails(cluspca(eco, 3, 1, rotation = "varimax", nstart = 1, seed = 1))',
        mended=True,
        shown_by=causes.rotation_of_one_axis,
        evidence='One axis was to be rotated, and R stops with "argument is of length zero".',
    ),
    Difference(
        "unknown-rotation",
        "R silently ignores a `rotation` that it does not know.",
        "The port raises an error.",
        "fit <- function(rotation) cluspca(eco, 3, 2, rotation = rotation, nstart = 1, seed = 1)\n"
        'identical(fit("oblimin"), fit("none"))',
        use=NEITHER,
        shown_by=causes.unknown_rotation,
        evidence="The rotation is none of R's three.",
    ),
    Difference(
        "column-named-group",
        "From 700 rows, a column named `group` or `trueOrd` breaks R's fit.",
        "Names do not affect the port's fit.",
        "set.seed(1)\n"
        "fails(cluspca(data.frame(a = rnorm(700), b = rnorm(700), group = rnorm(700)), 3, 2, nstart = 1))",
        mended=True,
        shown_by=causes.column_named_group,
        evidence="The data have such a column and 700 rows or more, and R's error names it.",
    ),
    Difference(
        "more-axes-than-clusters",
        "R refuses `ndim > nclus` below 700 rows, and allows it from there.",
        "The port allows it at every size, with a warning.",
        "fails(cluspca(eco, 2, 3, nstart = 1, seed = 1))",
        mended=True,
        shown_by=causes.more_axes_than_clusters,
        evidence="`ndim` is more than `nclus`, and R refuses it for that reason.",
    ),
    Difference(
        "default-ndim",
        "With `ndim` left out R takes `nclus - 1`, and then stops if there are fewer variables than that.",
        "The port takes the number of variables.",
        "fails(cluspca(eco[1:2], 5, nstart = 1, seed = 1))",
        mended=True,
    ),
    LETTER_CASE,
    MISORDERED_VECTOR,
    OUT_OF_RANGE,
    PAST_THE_LIMITS,
    ROUNDING,
    Difference(
        "too-few-distinct-rows",
        "Asked for more clusters than there are distinct rows, R puts equal rows in different clusters.",
        "The port raises an error.",
        "length(cluspca(eco[rep(1:3, 4), 1:4], 4, 2, nstart = 1, seed = 1)$size) == 4",
        use=NEITHER,
        shown_by=causes.too_few_distinct_rows,
        evidence="The distinct rows are counted anew.",
    ),
    Difference(
        "unusable-columns",
        "Missing, infinite, constant or text columns end in obscure errors, in CDpca as well.",
        "The port's error names the column and the row.",
        'eco[3, "rent"] <- NA\nfails(cluspca(eco, 3, 2, nstart = 1))',
    ),
    Difference(
        "fitted-is-null",
        "`fitted()` of a fit returns NULL.",
        "`fit.fitted()` gives each row's centroid or cluster.",
        "is.null(fitted(cluspca(eco, 3, 2, nstart = 1, seed = 1)))",
    ),
    Difference(
        "plot-drops-clusters",
        "`plot()` drops the points of a seventh cluster and of any after it.",
        "`fit.plot()` draws every row.",
        "pdf(NULL)\n"
        "map <- plot(cluspca(eco, 7, 2, nstart = 1, seed = 1))$map\n"
        "dev.off()\n"
        "anyNA(ggplot2::layer_data(map)$shape)",
    ),
)
