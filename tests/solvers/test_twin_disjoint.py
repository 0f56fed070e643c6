"""Clustering and disjoint PCA as Vichi & Saporta (2009) state it, with R's steps and the search's."""

import numpy as np
import pytest

from pyclustrd.rbase.hartigan_wong import hartigan_wong
from pyclustrd.solvers.disjoint import climb_from, new_state
from pyclustrd.solvers.matrix import as_matrix
from pyclustrd.solvers.search.disjoint_round import fit_groups, run_round
from pyclustrd.solvers.search.shaking import new_stream


def component(means, members, start=1.0, steps=99, tolerance=1e-6):
    """The first principal axis of a group's weighted cluster means, as loadings on all variables."""
    products, vector = means.T @ means * np.outer(members, members), start * members
    vector = vector / (np.linalg.norm(vector) or 1)
    for _ in range(steps if members.any() else 0):
        previous, vector = vector, products @ vector / np.linalg.norm(products @ vector)
        if np.linalg.norm(vector - previous) <= tolerance:
            break
    return vector


def naive(x, labels, groups, tolerance, max_iter):
    """Maximise F = |U Xbar A|^2, where Xbar holds the cluster means, and A one loading for each variable."""
    clusters, components = range(labels.max() + 1), range(groups.max() + 1)

    def means():
        return np.array([x[labels == cluster].mean(axis=0) for cluster in clusters])

    def f(loadings):
        return ((means()[labels] @ loadings) ** 2).sum()

    loadings = np.column_stack([component(means()[labels], groups == group) for group in components])
    reached = record = f(loadings)
    step, previous = 0, -np.inf
    while step < max_iter and reached - previous > tolerance:
        labels = (((x[:, None] - means()) @ loadings) ** 2).sum(axis=2).argmin(axis=1)
        for variable in range(len(groups)):
            for group in components:
                moved, trial = groups.copy(), loadings.copy()
                moved[variable] = group
                for changed in (group, groups[variable]) if group != groups[variable] else ():
                    trial[:, changed] = component(means()[labels], moved == changed)
                if f(trial) > record:
                    groups, loadings, record = moved, trial, f(trial)
        step, previous, reached = step + 1, reached, f(loadings)
    return labels, groups, loadings, reached, step


def naive_exact(x, labels, groups, tolerance):
    """The search's steps: k-means, exact components, and a short power method to judge moves."""
    clusters, components = range(labels.max() + 1), range(groups.max() + 1)

    def means():
        return np.array([x[labels == cluster].mean(axis=0) for cluster in clusters])

    def f(loadings):
        return ((means()[labels] @ loadings) ** 2).sum()

    def exact():
        return np.column_stack(
            [np.linalg.svd(means()[labels] * (groups == group), False)[2][0] for group in components]
        )

    loadings = exact()
    reached, previous = f(loadings), -np.inf
    while reached - previous > tolerance:
        labels = hartigan_wong(x @ loadings, means() @ loadings)[0]  # which has a twin of its own
        loadings = exact()
        for variable in range(len(groups)):
            for group in components:
                if group == groups[variable] or (groups == groups[variable]).sum() == 1:
                    continue
                moved, trial, rows = groups.copy(), loadings.copy(), means()[labels]
                moved[variable] = group
                for changed in (group, groups[variable]):
                    start = rows.T @ rows @ loadings[:, changed]
                    trial[:, changed] = component(rows, moved == changed, start, 4, 1e-2)
                if f(trial) > f(loadings):
                    groups, loadings = moved, trial
        previous, reached = reached, f(loadings)
    return labels, groups, loadings, reached


def drawn(seed):
    random = np.random.default_rng(seed)
    n_rows, n_variables, n_clusters, n_axes = random.integers([60, 5, 3, 2], [150, 10, 6, 4])
    x = random.normal(size=(n_rows, 3)) @ random.normal(size=(3, n_variables))
    x += random.normal(size=x.shape)
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    # Slices of a variable leave no cluster empty. R's way of refilling one is held to R itself.
    labels = x[:, 0].argsort().argsort() * n_clusters // n_rows
    return x, labels, random.permutation(n_variables) % n_axes, int(random.choice([1, 3, 100]))


@pytest.mark.parametrize("seed", range(30))
def test_the_same_descent(seed):
    x, labels, groups, max_iter = drawn(seed)
    n_clusters, n_axes = labels.max() + 1, groups.max() + 1

    state = new_state(as_matrix(x), n_clusters, n_axes, exact=False)
    value, steps = climb_from(as_matrix(x), state, labels, groups, 1e-5, max_iter)

    labels, groups, loadings, wanted, wanted_steps = naive(x, labels, groups, 1e-5, max_iter)
    np.testing.assert_array_equal(state.partition.labels, labels)
    np.testing.assert_array_equal(state.parts.groups, groups)
    np.testing.assert_allclose(state.loadings.T, loadings, atol=1e-9)
    assert (value, steps) == (pytest.approx(wanted, rel=1e-11), wanted_steps)


@pytest.mark.parametrize("seed", range(30))
def test_the_same_descent_in_the_search(seed):
    x, labels, groups, _ = drawn(seed)
    state = new_state(as_matrix(x), labels.max() + 1, groups.max() + 1)
    state.partition.labels[:], state.parts.groups[:] = labels, groups
    best = np.empty_like(labels), np.empty_like(state.loadings), np.empty_like(groups)
    value, _ = run_round(as_matrix(x), state, new_stream(0), 0, 1, *best)  # one descent, and no shake

    labels, groups, loadings, wanted = naive_exact(x, labels, groups, 1e-13 * x.size)
    np.testing.assert_array_equal(best[0], labels)
    np.testing.assert_array_equal(best[2], groups)
    np.testing.assert_allclose(best[1].T @ best[1], loadings @ loadings.T, atol=1e-9)
    assert value == pytest.approx(wanted, rel=1e-11)


@pytest.mark.parametrize(("scales", "share"), [([1, 4, 4], 16), ([0, 0, 0], 0)], ids=["a tie", "no means"])
def test_an_exact_component_where_its_direction_is_not_determined(scales, share):
    state = new_state(as_matrix(np.empty((0, 3))), 3, 1)
    state.partition.sums[:], state.partition.sizes[:] = np.diag(scales), 1
    assert fit_groups(state) == pytest.approx(share)
    assert (state.loadings**2).sum() == pytest.approx(1)
    assert ((state.loadings * scales) ** 2).sum() == pytest.approx(share)
