"""The comparison ignores what a model leaves free, and nothing else."""

import copy

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ortho_group
from sklearn.metrics import adjusted_rand_score

from pyclustrd import CDPCA, CDpca, FactorialKMeans, ReducedKMeans, cluspca, datasets
from pyclustrd.parity import Case, Tolerances, Verdict, assert_parity, compare
from pyclustrd.parity.engine.alignment import adjusted_rand
from pyclustrd.parity.engine.checks import close
from pyclustrd.parity.engine.verdicts import by_comparison
from pyclustrd.parity.ported import scoring
from pyclustrd.parity.r.values import stored_fields

ECONOMIES = datasets.economies()
FLIP_AND_SWAP = np.array([[0, 0, 1], [-1, 0, 0], [0, 1, 0.0]])
ROTATION = ortho_group.rvs(3, random_state=0)
RENUMBER = np.array([2, 0, 4, 1, 3])


def subspace_fit(**options):
    return cluspca(ECONOMIES, 5, 3, **{"nstart": 3, "seed": 1, **options})


def disjoint_fit(seed=1):
    return CDpca(ECONOMIES, np.arange(77) % 2 + 1, P=5, Q=3, r=1, seed=seed)


def plain(fit):
    """A fit's fields as arrays that a test may change."""
    fields = copy.deepcopy(stored_fields(fit))
    return {
        name: np.array(value)
        if isinstance(value, pd.Series | pd.DataFrame) and name != "tableclass"
        else value
        for name, value in fields.items()
    }


def disguised(fit, turn):
    """The same fit, with other cluster numbers and its axes turned."""
    other, order = plain(fit), np.argsort(RENUMBER)
    for name in {"attcoord", "obscoord", "centroid", "A", "Y", "Ybar"} & set(other):
        other[name] = other[name] @ turn
    for name in {"centroid", "size", "Ybar"} & set(other):
        other[name] = other[name][order]
    if "cluster" in other:
        other["cluster"] = RENUMBER[other["cluster"] - 1] + 1
        return other
    other["tableclass"]["CDPCA Class"] = RENUMBER[other["U"].argmax(axis=1)] + 1
    other.update({name: other[name][:, order] for name in ("U", "pseudocm")})
    other.update({name: other[name] @ np.abs(turn) for name in ("V", "dorder")})
    return other


def failed(comparison):
    return {check.name for check in comparison.failures}


@pytest.mark.parametrize("rotation", ["none", "varimax", "promax"])
@pytest.mark.parametrize("method", ["RKM", "FKM"])
def test_permuted_labels_and_flipped_axes_pass(method, rotation):
    fit = subspace_fit(method=method, rotation=rotation)
    comparison = assert_parity(fit, disguised(fit, FLIP_AND_SWAP))
    assert by_comparison(comparison)[0] is Verdict.SAME
    assert comparison.rand == 1
    assert comparison.objectives == pytest.approx((fit.criterion, fit.criterion), rel=1e-12)
    np.testing.assert_allclose(comparison.views[0].scores, comparison.views[1].scores, atol=1e-12)
    np.testing.assert_array_equal(comparison.views[0].labels, comparison.views[1].labels)


def test_cdpca_with_permuted_labels_and_flipped_axes_passes():
    fit = disjoint_fit()
    comparison = assert_parity(fit, disguised(fit, FLIP_AND_SWAP))
    assert (comparison.rand, comparison.variable_rand) == (1, 1)
    assert not comparison.identical


def test_a_mirrored_axis_is_still_identical():
    fit = subspace_fit()
    other = plain(fit)
    for name in ("attcoord", "obscoord", "centroid"):
        other[name][:, 1] *= -1
    assert compare(fit, other).identical


def test_rotation_passes_only_where_the_model_leaves_it_free():
    assert compare(subspace_fit(), disguised(subspace_fit(), ROTATION)).passed
    assert "A" in failed(compare(disjoint_fit(), disguised(disjoint_fit(), ROTATION)))


def test_a_wrong_varimax_fails_and_names_the_axis():
    fit, (cos, sin) = subspace_fit(rotation="varimax"), (np.cos(1e-4), np.sin(1e-4))
    comparison = compare(fit, disguised(fit, np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]])))
    assert failed(comparison) == {"attcoord", "obscoord", "centroid"}
    assert "axis 2 turned by 0.00573 degrees" in comparison.explain()
    assert "axis 1" not in comparison.explain()
    assert not compare(subspace_fit(), fit).passed


def test_one_moved_row_fails_and_is_named():
    fit = subspace_fit()
    other = plain(fit)
    other["cluster"][10] = other["cluster"][10] % 5 + 1
    with pytest.raises(AssertionError, match=rf"1 row moved: {ECONOMIES.index[10]} \("):
        assert_parity(fit, other)
    assert by_comparison(compare(fit, other))[0] is Verdict.MISMATCH


def test_a_moved_row_is_no_local_optimum_even_with_a_true_criterion():
    fit = subspace_fit()
    other = plain(fit)
    other["cluster"][10] = other["cluster"][10] % 5 + 1
    scaled = scoring.standardise(ECONOMIES.to_numpy())
    other["criterion"] = scoring.criterion(scaled, other["cluster"], other["attcoord"], 0.5)
    assert by_comparison(compare(fit, other))[0] is Verdict.MISMATCH


@pytest.mark.parametrize(("make", "name"), [(subspace_fit, "attcoord"), (disjoint_fit, "A")])
def test_one_flipped_loading_fails(make, name):
    other = plain(make())
    other[name][np.abs(other[name][:, 0]).argmax(), 0] *= -1
    comparison = compare(make(), other)
    assert {"subspace", name} <= failed(comparison)
    assert "turned by" in comparison.explain()


def test_n_in_place_of_n_minus_1_fails():
    fit = subspace_fit()
    other = plain(fit)
    other.update({name: other[name] * (77 / 76) ** 0.5 for name in ("obscoord", "centroid")})
    other["criterion"] *= 77 / 76
    assert {"criterion", "obscoord", "centroid"} <= failed(compare(fit, other))
    assert not compare(other, other).passed  # the recomputed criterion needs no second fit


def test_n_minus_1_in_place_of_n_fails_for_cdpca():
    other = plain(disjoint_fit())
    other.update(
        {name: other[name] * (76 / 77) ** 0.5 for name in ("Xscale", "Y", "Ybar")}, F=other["F"] * 76 / 77
    )
    assert not compare(other, other).passed


SUBSPACE_FIELDS = ["obscoord", "attcoord", "centroid", "criterion", "size", "odata", "nstart"]
DISJOINT_FIELDS = "loop iter bcdevTotal bcdev V U A F Enorm pseudocm Y Ybar dorder Xscale".split()  # noqa: SIM905


@pytest.mark.parametrize("fault", [1, np.nan])
@pytest.mark.parametrize("name", SUBSPACE_FIELDS + DISJOINT_FIELDS)
def test_one_wrong_entry_in_any_field_fails(name, fault):
    fit = subspace_fit() if name in SUBSPACE_FIELDS else disjoint_fit()
    other = plain(fit)
    other[name] = np.array(other[name], dtype=float)
    other[name].flat[-1] += fault
    assert failed(compare(fit, other)) & {name, "shape"}


def test_a_field_that_is_neither_compared_nor_left_out_fails():
    fit = subspace_fit()
    assert failed(compare(fit, {**stored_fields(fit), "silhouette": 0.3})) == {"silhouette"}


def test_wrong_row_names_fail():
    fit = subspace_fit()
    other = {**stored_fields(fit), "cluster": fit.cluster.set_axis(ECONOMIES.index[::-1])}
    assert failed(compare(fit, other)) == {"names of cluster"}


def test_tolerances_turn_a_near_miss_into_the_same_solution():
    fit = subspace_fit()
    other = plain(fit)
    other["obscoord"] = other["obscoord"].round(3)
    assert failed(compare(fit, other)) == {"obscoord"}
    assert by_comparison(compare(fit, other, tolerances=Tolerances(field=1e-3)))[0] is Verdict.SAME
    with pytest.raises(ValueError, match="angle tolerance"):
        Tolerances(angle=float("nan"))


@pytest.mark.parametrize("method", ["RKM", "FKM", "CDpca"])
def test_two_local_optima_say_which_is_better(method):
    if method == "CDpca":
        worse, better = sorted((disjoint_fit(seed) for seed in (1, 2)), key=lambda fit: fit.F)
    else:
        fits = (subspace_fit(method=method, nstart=1, seed=seed) for seed in (1, 2))
        better, worse = sorted(fits, key=lambda fit: fit.criterion)
    verdict, reason = by_comparison(compare(better, worse))
    assert verdict is Verdict.OPTIMUM
    assert reason.startswith("the port is better by")
    assert by_comparison(compare(worse, better))[1].startswith("R is better by")


def test_only_the_determined_axes_of_rkm_are_compared():
    with pytest.warns(UserWarning):
        wider = cluspca(ECONOMIES, 3, 4, nstart=5, seed=1)
    other = plain(wider)
    others = np.linalg.svd(other["attcoord"])[0][:, 4:6]
    other["attcoord"][:, 2:] = others
    other["obscoord"][:, 2:] = scoring.standardise(ECONOMIES.to_numpy()) @ others
    assert len(assert_parity(wider, other).angles) == 2
    other["attcoord"][:, [1, 2]] = other["attcoord"][:, [2, 3]]
    assert "subspace" in failed(compare(wider, other))


def test_fits_of_other_sizes_fail_without_an_error():
    assert "3 and 2 dimensions" in compare(subspace_fit(), cluspca(ECONOMIES, 5, 2, seed=1)).explain()
    assert "5 and 4 clusters" in compare(subspace_fit(), cluspca(ECONOMIES, 4, 3, seed=1)).explain()
    assert not compare(subspace_fit(), cluspca(ECONOMIES[:50], 5, 3, seed=1)).passed


def test_what_cannot_be_compared_is_refused():
    without_alpha = {name: value for name, value in plain(subspace_fit()).items() if name != "alpha"}
    with pytest.raises(ValueError, match="pass alpha"):
        compare(without_alpha, without_alpha)
    assert compare(without_alpha, without_alpha, alpha=0.5).passed
    assert not compare(without_alpha, without_alpha, alpha=0).passed
    with pytest.raises(ValueError, match="cannot be compared"):
        compare(subspace_fit(), disjoint_fit())
    with pytest.raises(ValueError, match="no result of cluspca or CDpca"):
        compare(subspace_fit(), {"sdev": 1})
    with pytest.raises(ValueError, match="not fitted"):
        compare(subspace_fit(), ReducedKMeans())


def test_estimators_are_compared_too():
    data = datasets.simulated()
    model = FactorialKMeans(3, 2, center=False, scale=False, random_state=0).fit(data)
    assert_parity(model, cluspca(data, 3, 2, method="FKM", center=False, scale=False, seed=1))
    disjoint = CDPCA(3, 2, random_state=0).fit(data)
    assert compare(disjoint, CDpca(data, P=3, Q=2, seed=27)).objectives[0] == pytest.approx(
        disjoint.objective_
    )
    with pytest.raises(ValueError, match="pass data"):
        compare(model, model)


def test_adjusted_rand_is_scikit_learns():
    rng = np.random.default_rng(0)
    for size, groups in [(2, 2), (5, 1), (30, 3), (200_000, 2)]:
        a, b = rng.integers(groups, size=size), rng.integers(groups + 1, size=size)
        assert adjusted_rand(a, b) == pytest.approx(adjusted_rand_score(a, b), abs=1e-12)


@pytest.mark.parametrize("other", [[1.0, np.nan], [1.0, np.inf], [1.0], [[1.0, 2.0]]])
def test_close_is_not_fooled(other):
    assert not close("x", [1.0, 2.0], other, 1).passed


def test_a_perfect_cell_hides_no_error_in_another():
    case = Case("grid", "tuneclus", ECONOMIES, {"nclusrange": [3, 4], "ndimrange": 2, "criterion": "ch"}, 1)
    tuned = stored_fields(case.run_port())
    first, noisier, wrong = ({**tuned, "grid": grid} for grid in ([1e31, 20.0], [1e32, 20.0], [1e31, 20.1]))
    assert case.compare(first, noisier).passed
    assert failed(case.compare(first, wrong)) == {"grid[2, 1]"}
