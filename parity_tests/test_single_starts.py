"""Start for start. The best of 100 starts would hide a wrong one."""

import pytest

from pyclustrd import datasets
from pyclustrd.parity import Case

SEEDS = range(1, 101)


@pytest.fixture
def check_starts(parity, assert_identical):
    def check(function, data, seeds, **arguments):
        assert_identical(*parity.check_seeds(Case("single start", function, data, arguments), seeds))

    return check


@pytest.mark.parametrize("method", ["RKM", "FKM"])
def test_cluspca(check_starts, thesis_table, method):
    data, nclus, ndim = thesis_table
    check_starts("cluspca", data, SEEDS, nclus=nclus, ndim=ndim, method=method, nstart=1)


def test_cdpca(check_starts, thesis_table):
    data, clusters, components = thesis_table
    check_starts("CDpca", data, SEEDS, P=clusters, Q=components, r=1)


def test_cdpca_from_sdp_starts(check_starts, thesis_table):
    data, clusters, components = thesis_table
    check_starts("CDpca", data, SEEDS[:20], P=clusters, Q=components, SDPinitial=True, r=1)


@pytest.mark.parametrize("method", ["RKM", "FKM"])
def test_starts_that_mostly_empty_a_cluster(check_starts, method):
    check_starts("cluspca", datasets.economies(), SEEDS[:50], nclus=7, ndim=2, method=method, nstart=1)
