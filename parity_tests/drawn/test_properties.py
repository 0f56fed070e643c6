"""What must hold of every fit, with no R to ask."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import assume, given

from pyclustrd.core.jit import kernel
from pyclustrd.parity.ported import scoring
from pyclustrd.solvers import disjoint, subspace
from pyclustrd.solvers.assignment import assign_by_kmeans
from pyclustrd.solvers.linalg import copy_vector
from pyclustrd.solvers.matrix import as_matrix
from pyclustrd.solvers.partition import forget
from pyclustrd.solvers.subspace_problem import build_problem

from .calls import cdpca_calls, cluspca_calls, drawing

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
STEPS = range(7)


def fittable(call):
    """The table, unless the port refuses it: for too few distinct rows, or for FKM's want of rows."""
    values, arguments = call.table.values(), call.arguments
    n_clusters = arguments.get("nclus", arguments.get("P"))
    spare_rows = len(np.unique(values, axis=0)) - n_clusters
    assume(spare_rows >= (values.shape[1] if arguments.get("method") == "FKM" else 0))
    return values


def alpha_of(call):
    return call.arguments.get("alpha", 0.0 if call.arguments.get("method") == "FKM" else 0.5)


def random_labels(n_items, n_sets, random):
    return random.permutation(np.arange(n_items) % n_sets).astype(np.int64)


@drawing(150, 2500)
@given(cluspca_calls())
def test_cluspca_has_orthonormal_loadings_and_the_criterion_that_it_reports(call):
    scaled = scoring.standardise(fittable(call), call.arguments["center"], call.arguments["scale"])
    fit = call.case().run_port()
    if fit.rotation != "promax":
        np.testing.assert_allclose(fit.attcoord.T @ fit.attcoord, np.eye(fit.attcoord.shape[1]), atol=1e-10)
    recomputed = scoring.criterion(scaled, fit.cluster, fit.attcoord, alpha_of(call))
    assert fit.criterion == pytest.approx(recomputed, rel=1e-9, abs=1e-20 * (scaled**2).sum())
    np.testing.assert_allclose(fit.obscoord, scaled @ fit.attcoord, atol=1e-10 * np.abs(fit.obscoord).max())
    assert list(fit.size) == sorted(np.bincount(fit.cluster)[1:], reverse=True)
    assert fit.size.all()


@drawing(150, 2500)
@given(cdpca_calls())
def test_cdpca_has_disjoint_loadings_and_the_f_that_it_reports(call):
    scaled, fit = scoring.standardise(fittable(call), ddof=0), call.case().run_port()
    assert (fit.V.sum(axis=1) == 1).all()
    assert not fit.A[fit.V == 0].any()
    np.testing.assert_allclose(fit.A.T @ fit.A, np.eye(fit.A.shape[1]), atol=1e-10)
    assert fit.U.any(axis=0).all()
    assert pytest.approx(scoring.between_ss(scaled, fit.U.argmax(axis=1), fit.A), rel=1e-9) == fit.F


@drawing(100, 2500)
@given(cluspca_calls())
def test_no_step_raises_the_criterion(call):
    scaled = scoring.standardise(fittable(call), call.arguments["center"], call.arguments["scale"])
    n_clusters, n_axes, alpha = call.arguments["nclus"], call.arguments["ndim"], alpha_of(call)
    problem = build_problem(scaled, n_clusters, n_axes, alpha, str)
    random = np.random.default_rng(call.table.seed)
    labels = random_labels(len(scaled), n_clusters, random)
    loadings = np.linalg.qr(random.normal(size=(problem.model.matrix.shape[1], n_axes)))[0].T

    def after(n_steps):
        state = subspace.new_state(problem.model, n_clusters, n_axes)
        state.partition.labels[:], state.loadings[:] = labels, loadings
        state.partition.counted[:], state.partition.sums[:], state.partition.sizes[:] = -1, 0, 0
        subspace.descend(problem.model, state, 0.0, n_steps)
        return scoring.criterion(scaled, state.partition.labels, problem.loadings(state.loadings), alpha)

    for earlier, later in pairwise(map(after, STEPS)):
        assert later <= earlier + 1e-12 * (scaled**2).sum()


@kernel
def climb_exactly(matrix, state, labels, groups, tolerance, max_iter):
    copy_vector(labels, state.partition.labels)
    copy_vector(groups, state.parts.groups)
    forget(state.partition)
    disjoint.descend(matrix, state, assign_by_kmeans, True, tolerance, max_iter)


@pytest.mark.parametrize(
    "climb", [disjoint.climb_from, climb_exactly], ids=["R's steps", "the search's steps"]
)
@drawing(100, 2500)
@given(call=cdpca_calls())
def test_no_step_lowers_f(climb, call):
    scaled = scoring.standardise(fittable(call), ddof=0)
    matrix, n_clusters, n_axes = as_matrix(scaled), call.arguments["P"], call.arguments["Q"]
    random = np.random.default_rng(call.table.seed)
    start = random_labels(len(scaled), n_clusters, random), random_labels(scaled.shape[1], n_axes, random)

    def after(n_steps):
        state = disjoint.new_state(matrix, n_clusters, n_axes)
        climb(matrix, state, *start, 0.0, n_steps)
        return scoring.between_ss(scaled, state.partition.labels, state.loadings.T)

    for earlier, later in pairwise(map(after, STEPS)):
        assert later >= earlier - 1e-12 * scaled.size
