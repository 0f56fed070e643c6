"""Each entry: R's fault, the harness naming it, and the port's answer against something independent."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

from pyclustrd import CDpca, cluspca
from pyclustrd.parity import Case, Verdict, assert_parity
from pyclustrd.parity.engine.judging import judge
from pyclustrd.parity.ported import entries
from pyclustrd.parity.report.register import differences_page

from .examples import BRIEF, ECO, RAW_FKM, SMALL, TALL, call

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ENTRIES = entries()
SCALED = ((ECO - ECO.mean()) / ECO.std()).to_numpy()


@pytest.fixture
def known(parity):
    """Checks a call, requires the named verdict, and gives the port's fit."""

    def check(name, function, data, seed=1, **arguments):
        outcome = parity.check(Case(name, function, data, arguments, seed))
        assert outcome.verdict is Verdict.KNOWN, outcome.explain()
        assert name in [entry.name for entry in outcome.differences], outcome.explain()
        return outcome.ours

    return check


@pytest.fixture
def planted(parity):
    def generate():
        noise = np.random.default_rng(1).normal(size=(700, 4)) * [0.2, 0.2, 1, 1]
        return (noise + 3 * np.eye(4)[np.arange(700) % 3] * [1, 1, 0, 0]).round(3)

    return parity.stored("planted", generate)


def within_ss(points, labels):
    frame = pd.DataFrame(np.asarray(points))
    return ((frame - frame.groupby(np.asarray(labels)).transform("mean")) ** 2).to_numpy().sum()


def best_f(data, labels, groups):
    """The most that disjoint components on these groups can explain of this partition."""
    scaled = pd.DataFrame(((data - data.mean()) / data.std(ddof=0)).to_numpy())
    means = scaled.groupby(np.asarray(labels)).transform("mean").to_numpy()
    return sum(np.linalg.norm(means[:, groups == group], 2) ** 2 for group in set(groups))


def assert_best_for_its_groups(fit, data, rel):
    groups = np.asarray(fit.V).argmax(axis=1)
    assert len(set(groups)) == fit.V.shape[1]
    assert pytest.approx(best_f(data, fit.solution.labels, groups), rel=rel) == fit.F


@pytest.mark.parametrize("name", ENTRIES)
def test_the_reproducer_shows_the_fault_in_live_r(name, live_r):
    arguments = {"code": ENTRIES[name].reproducer, "data": ECO}
    result = live_r.call(Path(__file__).with_name("reproduce.R"), arguments, seed=1)
    assert result.value is True, result.error


def test_the_page_is_current():
    page = Path(__file__).parents[1] / "docs" / "differences.md"
    assert page.read_text(encoding="utf-8") == differences_page(), "run the command at the top of the page"


def test_eigenvalues_by_magnitude(known, planted):
    fit = known("eigenvalues-by-magnitude", "cluspca", planted, nclus=3, ndim=2, method="FKM", nstart=2)
    assert adjusted_rand_score(fit.cluster, np.arange(700) % 3) == 1


def test_asymmetric_eigenproblem(known):
    fit = known("asymmetric-eigenproblem", "cluspca", ECO + 1000, nclus=3, ndim=2, nstart=3, **RAW_FKM)
    assert fit.criterion == pytest.approx(cluspca(ECO, 3, 2, nstart=3, seed=1, **RAW_FKM).criterion)


def test_null_space(known):
    data = ECO.assign(total=ECO.rent + ECO.groceries)
    fit = known("null-space", "cluspca", data, nclus=3, ndim=1, method="FKM", nstart=3)
    components = PCA(12).fit_transform((data - data.mean()) / data.std())
    residuals = components - pd.DataFrame(components).groupby(fit.solution.labels).transform("mean")
    assert fit.criterion == pytest.approx(np.linalg.svd(residuals)[1][-1] ** 2)
    assert fit.criterion > 0.01


def test_null_space_of_wide_data_is_refused(known):
    assert known("null-space", "cluspca", ECO[:10], nclus=3, ndim=2, method="FKM", nstart=1) is None


def test_tandem_starts_tie(known):
    fit = known("tandem-starts-tie", "cluspca", ECO, nclus=7, ndim=4, alpha=1, nstart=20)
    best = KMeans(7, n_init=100, random_state=0).fit(PCA(4).fit_transform(SCALED)).inertia_
    assert within_ss(fit.obscoord, fit.cluster) == pytest.approx(best, rel=0.01)


@pytest.mark.parametrize("ndim", [1, 2])
def test_one_cluster(known, ndim):
    fit, pca = known("one-cluster", "cluspca", ECO, nclus=1, ndim=ndim), PCA(ndim).fit(SCALED)
    np.testing.assert_allclose(np.abs(pca.components_ @ fit.attcoord.to_numpy()), np.eye(ndim), atol=1e-9)
    assert fit.criterion == pytest.approx((SCALED**2).sum() / 2)


def test_criterion_cap(known):
    fit = known("criterion-cap", "cluspca", ECO * 1e4, nclus=3, ndim=2, scale=False, nstart=2)
    assert fit.criterion == pytest.approx(1e8 * cluspca(ECO, 3, 2, scale=False, nstart=2, seed=1).criterion)


def test_lost_cluster(known):
    fit = known("lost-cluster", "cluspca", ECO.iloc[:6, :3], nclus=6, ndim=2, nstart=20)
    assert sorted(fit.cluster) == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("rotation", ["varimax", "promax"])
def test_rotation_of_one_axis(known, parity, rotation):
    fit = known("rotation-of-one-axis", "cluspca", ECO, nclus=3, ndim=1, rotation=rotation, nstart=1)
    assert_parity(fit, parity.check(cluspca, ECO, 3, 1, nstart=1, seed=1).theirs)


def test_unknown_rotation(known):
    assert known("unknown-rotation", "cluspca", ECO, nclus=3, ndim=2, rotation="oblimin", nstart=1) is None


def test_column_named_group(known, planted):
    data = pd.DataFrame(planted, columns=["a", "b", "group", "d"])
    fit = known("column-named-group", "cluspca", data, nclus=3, ndim=2, nstart=5)
    assert adjusted_rand_score(fit.cluster, np.arange(700) % 3) == 1


def test_more_axes_than_clusters(known):
    fit = known("more-axes-than-clusters", "cluspca", ECO, nclus=2, ndim=3, nstart=10)
    assert 2 * fit.criterion == pytest.approx(KMeans(2, n_init=20, random_state=0).fit(SCALED).inertia_)


@pytest.mark.parametrize(("function", "shape"), [("cluspca", "nclus ndim"), ("CDpca", "P Q")])
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_unusable_columns(function, shape, value, live_r):
    data = ECO.assign(rent=ECO.rent.mask(ECO.index == "AUS", value))
    case = Case("unusable", function, data, dict(zip(shape.split(), (3, 2), strict=True)), 1)
    outcome = judge(case, case.run_r())
    assert outcome.verdict is Verdict.REFUSED
    assert "'rent'" in outcome.our_error
    assert "'AUS'" in outcome.our_error
    assert "rent" not in outcome.theirs.error


def test_more_clusters_than_distinct_rows(known):
    data = ECO.iloc[[0, 1, 2] * 4, :4].reset_index(drop=True)
    assert known("too-few-distinct-rows", "cluspca", data, nclus=4, ndim=2, nstart=1) is None
    assert known("too-few-distinct-objects", "CDpca", data, P=4, Q=2, r=1) is None


def test_fitted_is_null():
    fit = cluspca(ECO, 3, 2, nstart=1, seed=1)
    np.testing.assert_allclose(fit.fitted(), fit.obscoord.groupby(fit.cluster).transform("mean"))


def test_plot_drops_clusters():
    fit = cluspca(ECO, 7, 2, nstart=1, seed=1)
    drawn = {tuple(point) for line in fit.plot(Figure().subplots()).lines for point in line.get_xydata()}
    assert drawn >= set(map(tuple, fit.obscoord.to_numpy()))


def test_empty_component(known):
    fit = known("empty-component", "CDpca", SMALL.iloc[:, :4], 3, P=2, Q=3, r=1)
    assert_best_for_its_groups(fit, SMALL.iloc[:, :4], rel=1e-12)


def test_one_component(known):
    fit = known("one-component", "CDpca", ECO, P=3, Q=1, r=10)
    reduced = cluspca(ECO, 3, 1, seed=1)
    assert pytest.approx(((SCALED**2).sum() - 2 * reduced.criterion) * 77 / 76) == fit.F


def test_cancelling_columns(known):
    data = ECO[["crime", "cost_of_living", "rent"]].round().assign(safety=lambda data: 100 - data.crime)
    fit = known("cancelling-columns", "CDpca", data, P=3, Q=2, r=10)
    splits = [np.array(groups) for groups in product([0, 1], repeat=4) if len(set(groups)) == 2]
    assert (
        pytest.approx(max(best_f(data, fit.solution.labels, groups) for groups in splits), rel=1e-4) == fit.F
    )


def test_one_cluster_of_rows(known):
    fit = known("one-cluster-of-rows", "CDpca", ECO, P=1, Q=2, r=1)
    assert (fit.U == 1).all(axis=None)
    assert pytest.approx(0, abs=1e-20) == fit.F


def test_a_component_for_each_variable_is_kmeans(known):
    data = ECO.iloc[:, :3]
    fit = known("as-many-sets-as-items", "CDpca", data, P=3, Q=3, r=30)
    inertia = KMeans(3, n_init=30, random_state=0).fit((data - data.mean()) / data.std(ddof=0)).inertia_
    assert pytest.approx(data.size - inertia) == fit.F


def test_a_cluster_for_each_row(known):
    fit = known("as-many-sets-as-items", "CDpca", ECO[:6], P=6, Q=2, r=1)
    assert sorted(fit.solution.labels) == list(range(6))
    assert_best_for_its_groups(fit, ECO[:6], rel=1e-9)


def test_the_summary_gives_true_shares_where_dorder_mixes_divisors():
    fit = CDpca(ECO, P=3, Q=12, r=1, seed=1)
    assert fit.dorder.sum() == pytest.approx(101.28)
    assert ", ".join(["8.33%"] * 12) in repr(fit.summary())


def test_one_component_from_a_spectral_start(known):
    fit = known("one-component", "CDpca", SMALL, P=3, Q=1, SDPinitial=True, r=1)
    assert_best_for_its_groups(fit, SMALL, rel=1e-9)


def test_text_class(known):
    classes = list("abcdefg") * 11
    fit = known("text-class", "CDpca", ECO, class_=classes, P=3, Q=2, r=1)
    np.testing.assert_array_equal(fit.pseudocm, pd.crosstab(np.array(classes), fit.solution.labels))


def test_short_class(known):
    assert known("short-class", "CDpca", ECO, class_=list(range(1, 8)), P=3, Q=2, r=1) is None


def test_spectral_start_fails(known):
    data = ECO.iloc[[*range(6)] * 2, :5].reset_index(drop=True)
    fit = known("spectral-start-fails", "CDpca", data, P=5, Q=2, SDPinitial=True, r=30)
    assert fit.U.any().all()
    assert_best_for_its_groups(fit, data, rel=0.01)


def test_meeting_an_entrys_conditions_is_not_enough(parity, planted):
    """Here R runs its code for 700 rows with alpha below 0.5, and happens to pick the right eigenvalues."""
    assert parity.check(cluspca, planted, 3, 1, alpha=0.49, nstart=1, seed=1).verdict is Verdict.IDENTICAL


INHERITED = {
    "eigenvalues-by-magnitude": (TALL, {"method": "FKM"}),
    "letter-case": (SMALL, {"method": "Fkm"}),
    "criterion-cap": (SMALL * 1e5, {"scale": False}),
    "null-space": (SMALL[:7], {"method": "FKM"}),
    "out-of-range": (SMALL, {"alpha": 2}),
}
OUTER = {
    "tuneclus": {"nclusrange": 3, "ndimrange": 2, "nstart": 1},
    "global_bootclus": {"nclusrange": 3, "ndim": 2, **BRIEF, "nboot": 1},
    "local_bootclus": {"nclus": 3, "ndim": 2, **BRIEF, "nboot": 1},
}


@pytest.mark.parametrize("entry", INHERITED)
@pytest.mark.parametrize("function", OUTER)
def test_a_difference_of_cluspca_is_inherited(parity, function, entry):
    data, arguments = INHERITED[entry]
    outcome = parity.check(call(function, data, **OUTER[function], **arguments))
    assert entry in [each.name for each in outcome.differences], outcome.explain()
