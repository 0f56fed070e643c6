"""Every argument of cluspca and CDpca, with every field of the result."""

import numpy as np
import pandas as pd
import pytest

from pyclustrd import CDpca, RRandom, cluspca, datasets
from pyclustrd.parity import Verdict

MODELS = {"RKM": {"method": "RKM"}, "FKM": {"method": "FKM"}, "alpha=0.25": {"alpha": 0.25}}
OPTIONS = {
    "uncentred": {"center": False},
    "unscaled": {"scale": False},
    "raw": {"center": False, "scale": False},
    "varimax": {"rotation": "varimax"},
    "promax": {"rotation": "promax"},
}


@pytest.fixture
def economies():
    return datasets.economies()


@pytest.mark.parametrize("option", OPTIONS)
@pytest.mark.parametrize("model", MODELS)
def test_cluspca(parity, assert_identical, thesis_table, model, option):
    assert_identical(
        parity.check(cluspca, *thesis_table, **MODELS[model], **OPTIONS[option], nstart=2, seed=3)
    )


@pytest.mark.parametrize("alpha", [0.25, 0.75])
def test_alpha_overrides_method(parity, assert_identical, thesis_table, alpha):
    assert_identical(parity.check(cluspca, *thesis_table, alpha=alpha, method="FKM", nstart=3, seed=4))


@pytest.mark.parametrize("method", ["RKM", "FKM"])
def test_smart_start(parity, assert_identical, thesis_table, method):
    data, nclus, ndim = thesis_table
    start = np.arange(len(data)) * nclus // len(data) + 1
    outcome = parity.check(
        cluspca, data, nclus, ndim, method=method, smartStart=start, nstart=3, seed=RRandom(5)
    )
    assert_identical(outcome)


@pytest.mark.parametrize("method", ["RKM", "FKM"])
def test_one_dimension(parity, assert_identical, economies, method):
    assert_identical(parity.check(cluspca, economies, 4, 1, method=method, nstart=2, seed=6))


def test_ndim_left_out(parity, assert_identical, economies):
    outcome = parity.check(cluspca, economies, 4, nstart=2, seed=7)
    assert_identical(outcome)
    assert outcome.ours.attcoord.shape == (12, 3)
    assert "ndim was set to nclus - 1" in outcome.theirs.warnings[0]


def test_rkm_with_an_arbitrary_axis(parity, economies):
    outcome = parity.check(cluspca, economies, 3, 3, nstart=30, seed=8)
    assert outcome.verdict is Verdict.IDENTICAL
    assert len(outcome.comparison.angles) == 2


def test_negative_seed_and_plain_array(parity, assert_identical, economies):
    assert_identical(parity.check(cluspca, economies.to_numpy(), 5, 3, nstart=2, seed=-2147483647))


def test_names_and_column_types_survive(parity, assert_identical, economies):
    data = pd.DataFrame(
        {
            'say "hi"); stop("': economies["crime"].round().astype("Int64"),
            "größe \\ 大": economies["rent"],
            "2 words": economies["traffic"] > economies["traffic"].median(),
            "NA": economies["pollution"].astype("float32"),
        }
    ).rename(index=lambda code: f"é {code}")
    outcome = parity.check(cluspca, data, 3, 2, nstart=2, seed=9)
    assert_identical(outcome)
    assert list(outcome.theirs.value["attcoord"].index) == list(data.columns)
    assert list(outcome.theirs.value["cluster"].index) == list(data.index)


@pytest.mark.parametrize("sdp", [False, True], ids=["random", "SDP"])
def test_cdpca_starts_share_a_stream(parity, assert_identical, thesis_table, sdp):
    data, clusters, components = thesis_table
    assert_identical(
        parity.check(CDpca, data, P=clusters, Q=components, SDPinitial=sdp, r=3, seed=RRandom(10))
    )


@pytest.mark.parametrize(
    "stop", [{"maxit": 1}, {"maxit": 3}, {"tol": 5.0}], ids=["maxit=1", "maxit=3", "tol=5"]
)
def test_cdpca_stops_early(parity, assert_identical, economies, stop):
    assert_identical(parity.check(CDpca, economies, P=5, Q=3, **stop, r=2, seed=11))


def test_cdpca_with_classes(parity, assert_identical, economies):
    classes = np.where(economies["rent"] > 25, 5, 2)
    outcome = parity.check(CDpca, economies.to_numpy(), classes, P=4, Q=2, r=2, seed=12)
    assert_identical(outcome)
    assert np.shape(outcome.theirs.value["pseudocm"]) == (2, 4)


def test_cdpca_with_more_variables_in_a_component_than_rows(parity, economies):
    """R's power method then starts from rounding noise, so its loadings hold only to its own 1e-6."""
    wide = economies.T.iloc[:8, :30]
    outcome = parity.check(CDpca, wide, P=3, Q=2, r=1, seed=13)
    assert outcome.verdict is Verdict.SAME
    assert (outcome.comparison.rand, outcome.comparison.variable_rand) == (1, 1)
    assert np.asarray(outcome.ours.V).sum(axis=0).max() > len(wide)


def test_cdpca_with_two_clusters(parity, economies):
    """With two clusters F does not depend on the partition of the variables, so all their moves tie."""
    outcome = parity.check(CDpca, economies, P=2, Q=2, r=1, seed=14)
    assert outcome.verdict is Verdict.TIE
