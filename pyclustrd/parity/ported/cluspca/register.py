"""The register's entries for cluspca, and the evidence that each is at work."""

import numpy as np
from scipy.linalg import subspace_angles

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.parity.engine.declaration import Difference
from pyclustrd.parity.engine.dispute import Dispute
from pyclustrd.parity.ported import scoring
from pyclustrd.parity.ported.cluspca.call import Asked
from pyclustrd.parity.ported.cluspca.comparer import FIT
from pyclustrd.parity.ported.common_entries import (
    LETTER_CASE,
    MISORDERED_VECTOR,
    NEITHER,
    OUT_OF_RANGE,
    PAST_THE_LIMITS,
    ROUNDING,
)
from pyclustrd.parity.ported.reading import has_too_few_distinct_rows
from pyclustrd.parity.r.values import Fields

LARGE = 700  # rows, from which clustrd runs another implementation


def _fit(asked: Asked, fields: Fields) -> tuple[Ints, Floats]:
    """The labels and orthonormal loadings."""
    return np.asarray(fields["cluster"], dtype=np.int64).ravel(), scoring.basis(asked.loadings(fields))


def _near(one: float, other: float, scaled: Floats) -> bool:
    """Whether two sums of squares of these data differ by no more than rounding."""
    return bool(abs(one - other) <= 1e-9 * abs(other) + 1e-14 * (scaled**2).sum())


def _picked_by_magnitude(dispute: Dispute, by_lanczos: bool) -> bool:
    """R's loadings are the eigenvectors of largest magnitude for its partition, and not the best."""
    asked = Asked(dispute.case)
    if dispute.comparison is None or asked.alpha >= 0.5:
        return False
    (n_rows, n_variables), (labels, loadings) = asked.scaled.shape, _fit(asked, dispute.theirs)
    if by_lanczos != (n_rows >= LARGE and n_variables > 2):
        return False
    gains, axes = scoring.ranked_axes(asked.scaled, labels, asked.alpha, np.eye(n_variables))
    picked = np.argsort(-np.abs(gains))[: asked.ndim]
    if _near(gains[picked].sum(), gains[: asked.ndim].sum(), asked.scaled):
        return False
    return bool(subspace_angles(loadings, axes[:, picked]).max() < 1e-6)


def _eigenvalues_by_magnitude(dispute: Dispute) -> bool:
    return _picked_by_magnitude(dispute, by_lanczos=True)


def _asymmetric_eigenproblem(dispute: Dispute) -> bool:
    return _picked_by_magnitude(dispute, by_lanczos=False)


def _null_space(dispute: Dispute) -> bool:
    asked = Asked(dispute.case)
    if dispute.only_port_refuses and asked.alpha < 0.5:
        rank, n_distinct = scoring.span(asked.scaled).shape[1], len(np.unique(asked.scaled, axis=0))
        too_high = rank > len(asked.scaled) - asked.nclus or rank - asked.ndim >= n_distinct - asked.nclus
        return rank < asked.ndim or (asked.alpha == 0 and too_high)
    if dispute.comparison is None or asked.alpha >= 0.5:
        return False
    return bool(subspace_angles(_fit(asked, dispute.theirs)[1], scoring.span(asked.scaled)).max() > 1e-3)


def _tandem_starts_tie(dispute: Dispute) -> bool:
    if dispute.case.argument("alpha") != 1 or dispute.comparison is None:
        return False
    scaled = Asked(dispute.case).scaled
    if dispute.case.argument("nstart", 100) == 1 and not _near(dispute.ours["criterion"], 0, scaled):
        return False
    ours, theirs = (
        scoring.criterion(scaled, *_fit(Asked(dispute.case), side), alpha=0)
        for side in (dispute.ours, dispute.theirs)
    )
    return ours < theirs and not _near(ours, theirs, scaled)


def _one_cluster(dispute: Dispute) -> bool:
    if dispute.case.argument("nclus") != 1:
        return False
    if dispute.comparison is not None:
        return bool(dispute.theirs["criterion"] == 1)
    return dispute.only_r_fails("object with no dimensions", "more units than variables", '"ndim" is missing')


def _criterion_cap(dispute: Dispute) -> bool:
    return dispute.only_r_fails("object 'uu' not found") and dispute.ours["criterion"] >= 1e12


def _lost_cluster(dispute: Dispute) -> bool:
    if dispute.comparison is None:
        return dispute.only_r_fails("subscript out of bounds")
    return len(np.unique(dispute.theirs["cluster"])) < Asked(dispute.case).nclus


def _rotation_of_one_axis(dispute: Dispute) -> bool:
    asked = Asked(dispute.case)
    return dispute.only_r_fails("argument is of length zero") and asked.rotation != "none" and asked.ndim == 1


def _unknown_rotation(dispute: Dispute) -> bool:
    known = str(dispute.case.argument("rotation", "none")).lower() in ("none", "varimax", "promax")
    return not known and dispute.only_port_refuses


def _column_named_group(dispute: Dispute) -> bool:
    data = dispute.case.data
    named = "group" in getattr(data, "columns", ())
    return named and len(data) >= LARGE and dispute.only_r_fails("Column `group` is not found")


def _more_axes_than_clusters(dispute: Dispute) -> bool:
    asked = Asked(dispute.case)
    return (
        dispute.only_r_fails("clusters should be more than the number of dimensions")
        and asked.ndim > asked.nclus
    )


def _too_few_distinct_rows(dispute: Dispute) -> bool:
    case = dispute.case
    return dispute.only_port_refuses and has_too_few_distinct_rows(case, case.argument("nclus"))


_BY_MAGNITUDE = (
    "R's loadings are the eigenvectors of largest magnitude, which are not the best for its partition."
)

ENTRIES = (
    Difference(
        "eigenvalues-by-magnitude",
        "From 700 rows R can silently take the worst subspace. It picks eigenvalues by magnitude, and those "
        "of FKM are all negative, as some are for any `alpha` below 0.5.",
        "The port takes the algebraically largest at every size.",
        "set.seed(1)\n"
        "truth <- rep(1:3, length = 700)\n"
        "x <- cbind(3 * diag(3)[truth, 1:2] + rnorm(1400, sd = 0.2), matrix(rnorm(2100), 700))\n"
        'fkm <- function(x) cluspca(x, 3, 2, method = "FKM", nstart = 3, seed = 1)$criterion\n'
        "fkm(x) > 10 * fkm(x[-700, ])",
        mended=True,
        excuses=FIT,
        shown_by=_eigenvalues_by_magnitude,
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
        shown_by=_asymmetric_eigenproblem,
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
        shown_by=_null_space,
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
        shown_by=_tandem_starts_tie,
        evidence="Both have the same subspace, and the port's partition is the tighter in it.",
    ),
    Difference(
        "one-cluster",
        "With `nclus = 1` R ignores `center` and `scale` and reports a criterion of 1. It fails for "
        "`ndim = 1` and on wide data. `cluspcamix` then abbreviates the names in `attcoord`.",
        "The port gives the principal components of the data as scaled, and their real criterion.",
        "cluspca(eco, 1, 2)$criterion == 1",
        excuses=(*FIT, "shape", "odata", "names of obscoord", "names of attcoord"),
        shown_by=_one_cluster,
        evidence="One cluster was asked for, and R reports a criterion of 1 or stops in that branch.",
    ),
    Difference(
        "criterion-cap",
        "R keeps no start whose criterion is 1e12 or more, and then stops with \"object 'uu' not found\".",
        "The port fits.",
        "fails(cluspca(eco * 1e4, 3, 2, scale = FALSE, nstart = 2, seed = 1))",
        mended=True,
        shown_by=_criterion_cap,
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
        shown_by=_lost_cluster,
        evidence="R stops with that error or returns too few clusters.",
    ),
    Difference(
        "rotation-of-one-axis",
        "R fails when it rotates a fit of one dimension.",
        "The port leaves the axis as it is.",
        'fails(cluspca(eco, 3, 1, rotation = "varimax", nstart = 1, seed = 1))',
        mended=True,
        shown_by=_rotation_of_one_axis,
        evidence='One axis was to be rotated, and R stops with "argument is of length zero".',
    ),
    Difference(
        "unknown-rotation",
        "R silently ignores a `rotation` that it does not know.",
        "The port raises an error.",
        "fit <- function(rotation) cluspca(eco, 3, 2, rotation = rotation, nstart = 1, seed = 1)\n"
        'identical(fit("oblimin"), fit("none"))',
        use=NEITHER,
        shown_by=_unknown_rotation,
        evidence="The rotation is none of R's three.",
    ),
    Difference(
        "column-named-group",
        "From 700 rows, a column named `group` or `trueOrd` breaks R's fit.",
        "Names do not affect the port's fit.",
        "set.seed(1)\n"
        "fails(cluspca(data.frame(a = rnorm(700), b = rnorm(700), group = rnorm(700)), 3, 2, nstart = 1))",
        mended=True,
        shown_by=_column_named_group,
        evidence="The data have such a column and 700 rows or more, and R's error names it.",
    ),
    Difference(
        "more-axes-than-clusters",
        "R refuses `ndim > nclus` below 700 rows, and allows it from there.",
        "The port allows it at every size, with a warning.",
        "fails(cluspca(eco, 2, 3, nstart = 1, seed = 1))",
        mended=True,
        shown_by=_more_axes_than_clusters,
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
        shown_by=_too_few_distinct_rows,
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
