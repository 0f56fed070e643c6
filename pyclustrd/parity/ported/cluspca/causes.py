"""Evidence, from the call and R's result alone, that one of cluspca's faults is at work."""

import numpy as np
from scipy.linalg import subspace_angles

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.parity.engine.dispute import Dispute
from pyclustrd.parity.ported import scoring
from pyclustrd.parity.ported.cluspca.call import Asked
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


def eigenvalues_by_magnitude(dispute: Dispute) -> bool:
    return _picked_by_magnitude(dispute, by_lanczos=True)


def asymmetric_eigenproblem(dispute: Dispute) -> bool:
    return _picked_by_magnitude(dispute, by_lanczos=False)


def null_space(dispute: Dispute) -> bool:
    asked = Asked(dispute.case)
    if dispute.only_port_refuses and asked.alpha < 0.5:
        rank, n_distinct = scoring.span(asked.scaled).shape[1], len(np.unique(asked.scaled, axis=0))
        too_high = rank > len(asked.scaled) - asked.nclus or rank - asked.ndim >= n_distinct - asked.nclus
        return rank < asked.ndim or (asked.alpha == 0 and too_high)
    if dispute.comparison is None or asked.alpha >= 0.5:
        return False
    return bool(subspace_angles(_fit(asked, dispute.theirs)[1], scoring.span(asked.scaled)).max() > 1e-3)


def tandem_starts_tie(dispute: Dispute) -> bool:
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


def one_cluster(dispute: Dispute) -> bool:
    if dispute.case.argument("nclus") != 1:
        return False
    if dispute.comparison is not None:
        return bool(dispute.theirs["criterion"] == 1)
    return dispute.only_r_fails("object with no dimensions", "more units than variables", '"ndim" is missing')


def criterion_cap(dispute: Dispute) -> bool:
    return dispute.only_r_fails("object 'uu' not found") and dispute.ours["criterion"] >= 1e12


def lost_cluster(dispute: Dispute) -> bool:
    if dispute.comparison is None:
        return dispute.only_r_fails("subscript out of bounds")
    return len(np.unique(dispute.theirs["cluster"])) < Asked(dispute.case).nclus


def rotation_of_one_axis(dispute: Dispute) -> bool:
    asked = Asked(dispute.case)
    return dispute.only_r_fails("argument is of length zero") and asked.rotation != "none" and asked.ndim == 1


def unknown_rotation(dispute: Dispute) -> bool:
    known = str(dispute.case.argument("rotation", "none")).lower() in ("none", "varimax", "promax")
    return not known and dispute.only_port_refuses


def column_named_group(dispute: Dispute) -> bool:
    data = dispute.case.data
    named = "group" in getattr(data, "columns", ())
    return named and len(data) >= LARGE and dispute.only_r_fails("Column `group` is not found")


def more_axes_than_clusters(dispute: Dispute) -> bool:
    asked = Asked(dispute.case)
    return (
        dispute.only_r_fails("clusters should be more than the number of dimensions")
        and asked.ndim > asked.nclus
    )


def too_few_distinct_rows(dispute: Dispute) -> bool:
    case = dispute.case
    return dispute.only_port_refuses and has_too_few_distinct_rows(case, case.argument("nclus"))
