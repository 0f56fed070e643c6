"""Evidence that one of cluspca's faults is at work in a given disagreement."""

import numpy as np
from scipy.linalg import subspace_angles

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.parity import scoring
from pyclustrd.parity.pairing import matrix
from pyclustrd.parity.register.dispute import Dispute

LARGE = 700  # rows, from which clustrd runs another implementation


def _picked_by_magnitude(dispute: Dispute) -> bool:
    """R's loadings are the eigenvectors of largest magnitude for its partition, and not the best."""
    labels, loadings = dispute.their_fit
    scaled, alpha, n_axes = dispute.scaled, dispute.alpha, loadings.shape[1]
    within = scaled - scoring.fitted(scaled, labels)
    values, vectors = np.linalg.eigh(alpha * scaled.T @ scaled - (1 - alpha) * within.T @ within)
    picked = np.argsort(-np.abs(values))[:n_axes]
    if dispute.near(values[picked].sum(), values[-n_axes:].sum()):
        return False
    return bool(subspace_angles(loadings, vectors[:, picked]).max() < 1e-6)


def _wrong_eigenvalues(dispute: Dispute, name: str, by_lanczos: bool) -> bool:
    if not dispute.both_fit or dispute.alpha >= 0.5:
        return False
    if by_lanczos != (dispute.n_rows >= LARGE and dispute.scaled.shape[1] > 2):
        return False
    return dispute.mending_settles(name) if dispute.outcome.live else _picked_by_magnitude(dispute)


def eigenvalues_by_magnitude(dispute: Dispute) -> bool:
    return _wrong_eigenvalues(dispute, "eigenvalues-by-magnitude", by_lanczos=True)


def asymmetric_eigenproblem(dispute: Dispute) -> bool:
    return _wrong_eigenvalues(dispute, "asymmetric-eigenproblem", by_lanczos=False)


def null_space(dispute: Dispute) -> bool:
    if dispute.only_port_refuses("any partition has an axis that scores zero"):
        n_clusters, n_distinct = dispute.argument("nclus"), len(np.unique(dispute.scaled, axis=0))
        rank, n_axes = _rank(dispute), matrix(dispute.theirs["attcoord"]).shape[1]
        too_high = rank > dispute.n_rows - n_clusters or rank - n_axes >= n_distinct - n_clusters
        return dispute.alpha == 0 and too_high
    if dispute.only_port_refuses("but the columns span only"):
        return bool(_rank(dispute) < matrix(dispute.theirs["attcoord"]).shape[1])
    if not dispute.both_fit or dispute.alpha >= 0.5 or _rank(dispute) == dispute.scaled.shape[1]:
        return False
    if dispute.outcome.live:
        return dispute.mending_settles("null-space")
    return bool(subspace_angles(dispute.their_fit[1], dispute.scaled.T).max() > 1e-3)


def _rank(dispute: Dispute) -> int:
    return int(np.linalg.matrix_rank(dispute.scaled, tol=1e-10 * np.linalg.norm(dispute.scaled, 2)))


def tandem_starts_tie(dispute: Dispute) -> bool:
    if dispute.alpha != 1 or not dispute.agree_in("subspace"):
        return False
    if dispute.argument("nstart", 100) == 1 and not dispute.near(dispute.ours.criterion, 0):
        return False

    def within_ss(labels: Ints, loadings: Floats) -> float:
        return scoring.criterion(dispute.scaled, labels, loadings, alpha=0)

    fit = dispute.ours.solution
    ours, theirs = within_ss(fit.labels, fit.loadings), within_ss(*dispute.their_fit)
    return ours < theirs and not dispute.near(ours, theirs)


def one_cluster(dispute: Dispute) -> bool:
    if dispute.argument("nclus") != 1:
        return False
    if dispute.both_fit:
        return bool(dispute.theirs["criterion"] == 1)
    return dispute.only_r_fails("object with no dimensions", "more units than variables", '"ndim" is missing')


def criterion_cap(dispute: Dispute) -> bool:
    return dispute.only_r_fails("object 'uu' not found") and dispute.ours.criterion >= 1e12


def lost_cluster(dispute: Dispute) -> bool:
    if dispute.both_fit:
        lost = len(np.unique(dispute.their_fit[0])) < dispute.argument("nclus")
    else:
        lost = dispute.only_r_fails("subscript out of bounds")
    return lost and (not dispute.outcome.live or dispute.seen_in_r("lost-cluster"))


def rotation_of_one_axis(dispute: Dispute) -> bool:
    return (
        dispute.only_r_fails("argument is of length zero")
        and dispute.ours.rotation != "none"
        and dispute.ours.solution.loadings.shape[1] == 1
    )


def unknown_rotation(dispute: Dispute) -> bool:
    known = dispute.argument("rotation", "none") in ("none", "varimax", "promax")
    return not known and dispute.only_port_refuses("rotation must be one of")


def column_named_group(dispute: Dispute) -> bool:
    named = "group" in getattr(dispute.case.data, "columns", ())
    return named and dispute.n_rows >= LARGE and dispute.only_r_fails("Column `group` is not found")


def more_axes_than_clusters(dispute: Dispute) -> bool:
    return dispute.only_r_fails(
        "number of clusters should be more than the number of dimensions"
    ) and dispute.argument("ndim", 0) > dispute.argument("nclus")
