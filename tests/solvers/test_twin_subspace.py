"""Reduced and factorial k-means as Markos, Iodice D'Enza & van de Velden (2019) state them."""

import numpy as np
import pytest

from pyclustrd.rbase.hartigan_wong import hartigan_wong
from pyclustrd.solvers.partition import forget
from pyclustrd.solvers.subspace import descend, new_state
from pyclustrd.solvers.subspace_problem import build_problem


def naive(x, labels, loadings, alpha, tolerance, max_iter):
    """Minimise alpha |X - X A A'|^2 + (1 - alpha) |X A - P X A|^2, where P projects on the cluster means."""

    def centroids():
        return np.linalg.pinv(np.eye(labels.max() + 1)[labels]) @ x @ loadings

    def criterion():
        outside, within = x - x @ loadings @ loadings.T, x @ loadings - centroids()[labels]
        return alpha * (outside**2).sum() + (1 - alpha) * (within**2).sum()

    value = criterion()
    for step in range(max_iter):
        labels = hartigan_wong(x @ loadings, centroids())[0]  # which has a twin of its own
        members = np.eye(labels.max() + 1)[labels]
        projector = members @ np.linalg.pinv(members)
        vectors = np.linalg.eigh(x.T @ ((1 - alpha) * projector - (1 - 2 * alpha) * np.eye(len(x))) @ x)[1]
        loadings = vectors[:, ::-1][:, : loadings.shape[1]]
        previous, value = value, criterion()
        if previous - value <= tolerance * value and (alpha < 1 or step > 0):
            break
    return labels, loadings, value


@pytest.mark.parametrize("alpha", [0, 0.25, 0.5, 0.8, 1])
@pytest.mark.parametrize("seed", range(12))
def test_the_same_descent(seed, alpha):
    random = np.random.default_rng(seed)
    n_rows, n_variables, n_clusters = random.integers([80, 3, 3], [160, 9, 6])
    n_axes, max_iter = int(random.integers(1, min(n_variables, n_clusters))), int(random.choice([1, 3, 100]))
    x = random.normal(size=(n_rows, n_variables)) * random.uniform(0.7, 1.5, n_variables)
    x -= x.mean(axis=0) if seed % 3 else 0.5
    loadings = np.linalg.qr(random.normal(size=(n_variables, n_axes)))[0]
    # Slices of the first axis leave no cluster empty. R's ways of refilling one are held to R itself.
    labels = (x @ loadings[:, 0]).argsort().argsort() * n_clusters // n_rows

    problem = build_problem(x, int(n_clusters), n_axes, alpha, str)
    state = new_state(problem.model, n_clusters, n_axes)
    state.partition.labels[:], state.loadings[:] = labels, loadings.T
    forget(state.partition)
    value = descend(problem.model, state, 1e-6, max_iter)

    labels, loadings, wanted = naive(x, labels, loadings, alpha, 1e-6, max_iter)
    np.testing.assert_array_equal(state.partition.labels, labels)
    np.testing.assert_allclose(state.loadings.T @ state.loadings, loadings @ loadings.T, atol=1e-9)
    assert problem.criterion(labels, loadings) == pytest.approx(wanted, rel=1e-11)
    assert alpha == 1 or value == pytest.approx(wanted, rel=1e-11)
