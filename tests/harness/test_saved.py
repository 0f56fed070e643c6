"""Results that R saved (see fixtures/saved/make.R), read and judged without R."""

import pytest

from pyclustrd import cluspca, datasets
from pyclustrd.core.resources import FIXTURES
from pyclustrd.parity import Verdict, assert_parity
from pyclustrd.parity.saved import check_saved, read_saved

RKM, WORKSPACE = FIXTURES / "saved" / "rkm.rds", FIXTURES / "saved" / "workspace.rda"
AGREED = (Verdict.IDENTICAL, Verdict.SAME)


def test_a_saved_fit_keeps_its_names_and_can_be_compared():
    fields, data = read_saved(RKM), datasets.economies()
    assert list(fields["obscoord"].index) == list(data.index)
    assert list(fields["attcoord"].index) == list(data.columns)
    assert_parity(cluspca(data, 3, 2, rotation="varimax", seed=27), fields)


@pytest.mark.parametrize(
    ("name", "recovered"),
    [
        ("weak", {"nclus": 7, "ndim": 4, "alpha": 0, "rotation": "none", "nstart": 1}),
        ("others$line", {"ndim": 1, "alpha": 0.3, "scale": False}),
        ("others$oblique", {"alpha": 0.5, "rotation": "promax"}),
    ],
)
def test_the_call_is_recovered_from_the_result(name, recovered):
    outcome = check_saved(read_saved(WORKSPACE, name), seed=27)
    assert recovered.items() <= outcome.case.arguments.items()
    assert outcome.verdict in AGREED, outcome.explain()


def test_cdpca_is_refitted_from_its_scaled_data_or_the_originals():
    for data in (None, datasets.economies()):
        outcome = check_saved(read_saved(WORKSPACE, "disjoint"), data=data, seed=27, r=5)
        assert outcome.verdict is Verdict.IDENTICAL, outcome.explain()


def test_without_the_seed_the_same_optimum_passes():
    outcome = check_saved(read_saved(RKM))
    assert outcome.case.arguments["rotation"] == "varimax"
    assert outcome.verdict in AGREED, outcome.explain()


def test_without_the_seed_another_optimum_says_which_is_better():
    outcome = check_saved(read_saved(WORKSPACE, "weak"))
    assert outcome.verdict is Verdict.OPTIMUM
    assert "the port is better by" in outcome.reason
    assert "seed was not given" in outcome.reason


def test_a_fault_of_r_is_named_in_an_old_result():
    assert check_saved(read_saved(WORKSPACE, "others$faulty")).difference == "asymmetric-eigenproblem"


def test_other_data_than_the_saved_ones_fail():
    data = datasets.economies()
    data.loc["ARG", "rent"] += 0.01
    outcome = check_saved(read_saved(RKM), data=data, seed=27)
    assert not outcome.passed
    assert "odata" in outcome.explain()


@pytest.mark.parametrize(
    ("file", "name", "message"),
    [
        ("workspace.rda", None, r"weak, disjoint, others\$line"),
        ("workspace.rda", "twice", "name one of the results"),
        ("no-fit.rds", None, "no result of cluspca or CDpca"),
        ("make.R", None, "not a file of R data"),
    ],
)
def test_a_file_that_gives_no_one_fit_is_refused(file, name, message):
    with pytest.raises(ValueError, match=message):
        read_saved(FIXTURES / "saved" / file, name)


def test_a_truncated_file_is_refused(tmp_path):
    (path := tmp_path / "cut.rds").write_bytes(RKM.read_bytes()[:500])
    with pytest.raises(ValueError, match="cannot be read"):
        read_saved(path)
