"""The cases that `pyclustrd parity` runs, and the tables that the thesis prints for them."""

import numpy as np
import pandas as pd
import pytest

from pyclustrd import datasets
from pyclustrd.core.resources import FIXTURES
from pyclustrd.parity.thesis_cases import RECORDINGS, recording_of, thesis_cases

CASES = {case.name: case for case in thesis_cases()}


@pytest.mark.parametrize("name", CASES)
def test_call(parity, assert_identical, name):
    outcome = parity.check(CASES[name], recording=recording_of(CASES[name]))
    assert_identical(outcome)


@pytest.mark.parametrize("name", ["simulated-fkm-table-2", "simulated-cdpca-table-3"])
def test_every_field_of_r_is_compared_or_a_timing(parity, name):
    outcome = parity.check(CASES[name], recording=recording_of(CASES[name]))
    compared = {check.name for check in outcome.comparison.checks} | {"cluster"}  # checked as "partition"
    assert set(outcome.theirs.value) - compared <= {"timeallloops", "timebestloop"}


def test_no_shipped_recording_is_orphaned():
    assert set(RECORDINGS.glob("*.json")) <= {recording_of(case) for case in CASES.values()}


def assert_printed(loadings, table, decimals):
    """Each axis rounds to the printed one, or to its mirror image."""
    printed = pd.read_csv(FIXTURES / "thesis" / "published" / f"{table}.csv", index_col=0).to_numpy()
    signs = np.sign((loadings.to_numpy() * printed).sum(axis=0))
    np.testing.assert_array_equal((loadings.to_numpy() * signs).round(decimals), printed)


def assert_true_classes(labels):
    assert len(set(zip(labels, datasets.simulated_classes(), strict=True))) == 3 == len(set(labels))


def test_table_2():
    fit = CASES["simulated-fkm-table-2"].run_port()
    assert_printed(fit.attcoord, "table_2", 3)
    assert round(fit.criterion, 5) == 65.79428
    assert_true_classes(fit.cluster)


def test_table_3():
    fit = CASES["simulated-cdpca-table-3"].run_port()
    assert_printed(fit.A, "table_3", 3)
    assert round(fit.F, 5) == 79.84732
    assert_true_classes(fit.tableclass["CDPCA Class"])


def test_table_7c():
    fit = CASES["economies-cdpca-table-7c"].run_port()
    assert_printed(fit.A, "table_7c", 4)
    assert round(fit.F, 7) == 625.9719247
