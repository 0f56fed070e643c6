import numpy as np
import pytest

from pyclustrd.solvers.correspondence.arrowhead import new_arrowhead, solve_arrowhead


@pytest.mark.parametrize("kind", ["plain", "weak corner", "equal poles", "no border"])
def test_the_eigenpairs_are_those_of_the_whole_matrix(kind):
    random = np.random.default_rng(0)
    for _ in range(100):
        n_poles, n_corner = random.integers(4, 30), random.integers(2, 6)
        poles = np.sort(random.random(n_poles) + 0.1)[::-1].copy()
        poles = poles.round(0) + 0.5 if kind == "equal poles" else poles
        problem = new_arrowhead(poles, n_corner, n_wanted := random.integers(1, 5))
        weight = 0.01 if kind == "weak corner" else 1
        problem.border[:] = 0.2 * weight * (kind != "no border") * random.normal(size=problem.border.shape)
        problem.corner[:] = weight * np.cov(random.normal(size=(n_corner, 9)))
        whole = np.block([[np.diag(poles), problem.border.T], [problem.border, problem.corner]])
        solve_arrowhead(problem)
        np.testing.assert_allclose(problem.values, np.linalg.eigvalsh(whole)[::-1][:n_wanted], rtol=1e-11)
        np.testing.assert_allclose(
            problem.vectors @ whole, problem.values[:, None] * problem.vectors, atol=1e-9
        )
