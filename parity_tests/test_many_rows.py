"""From 700 rows, R's cluspca runs other code."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from pyclustrd import cluspca
from pyclustrd.parity import Case, Verdict

CLASSES = np.arange(2000) % 3


def draw_planted():
    """Three tight clusters in the first two of five columns."""
    values = np.random.default_rng(700).normal(size=(2000, 5))
    values[:, :2] += np.array([[0, 0], [12, 0], [6, 10]])[CLASSES]
    return values.round(2)


@pytest.fixture
def planted(parity):
    return parity.stored("planted", draw_planted)


@pytest.mark.parametrize("rows", [699, 700, 2000])
def test_rkm(parity, assert_identical, planted, rows):
    # With more clusters than were planted, each start ends somewhere else.
    case = Case("rkm", "cluspca", planted[:rows], {"nclus": 5, "ndim": 3, "nstart": 1})
    outcomes = parity.check_seeds(case, [1, 2, 3])
    assert_identical(*outcomes)
    assert len({outcome.ours.criterion for outcome in outcomes}) > 1


def test_rotation_from_700_rows(parity, assert_identical, planted):
    assert_identical(parity.check(cluspca, planted[:700], 4, 2, rotation="varimax", nstart=2, seed=1))


@pytest.mark.parametrize("rows", [699, 700, 2000])
def test_fkm_finds_planted_clusters_where_r_stops_finding_them(parity, planted, rows):
    case = Case("fkm", "cluspca", planted[:rows], {"nclus": 3, "ndim": 2, "method": "FKM", "nstart": 5})
    for outcome in parity.check_seeds(case, [1, 2]):
        assert adjusted_rand_score(CLASSES[:rows], outcome.ours.cluster) == 1
        in_r = adjusted_rand_score(CLASSES[:rows], outcome.theirs.value["cluster"])
        if rows < 700:
            assert in_r == 1
            assert outcome.verdict.agreed
        else:
            assert in_r < 0.75
            assert outcome.verdict is Verdict.KNOWN
            assert outcome.comparison.advantage > 0.5
