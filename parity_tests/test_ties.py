"""A tie passes only if R gives the port's answer on nudged data, or on a proof. The port is not asked."""

from dataclasses import replace

import numpy as np
import pytest

from pyclustrd import CDpca, datasets, prcomp, scale
from pyclustrd.parity import Case, Verdict
from pyclustrd.parity.engine.judging import judge
from pyclustrd.parity.r.session import RTimeout

from .examples import TIES, UNDECIDED

ECO = datasets.economies()


def with_port(case, port):
    return replace(case, function=replace(case.definition, port=port))


def test_with_two_clusters_rounding_groups_the_variables(parity):
    """Every grouping then has the same F, so R and the port seldom end on the same one."""
    case = Case("two", "CDpca", ECO.iloc[:30, :5], {"P": 2, "Q": 2, "r": 1})
    outcomes = parity.check_seeds(case, range(2, 5), allow_undecided=True)
    ties = [outcome for outcome in outcomes if outcome.verdict is Verdict.TIE]
    assert ties
    for outcome in ties:
        assert outcome.reason == "R gives the port's answer when the data move by a rounding error"
        assert outcome.comparison.advantage == pytest.approx(0, abs=1e-9)
        assert judge(outcome.case, outcome.theirs, live=False).verdict is Verdict.TIE


def test_the_port_is_run_on_the_users_data_alone(parity):
    case, seen = TIES["cdpca"], []

    def port(data, **arguments):
        seen.append(data)
        return CDpca(data, **arguments)

    right = parity.check(case)
    assert judge(with_port(case, port), right.theirs, live=right.live).verdict is Verdict.TIE
    assert all(data is case.data for data in seen)


def test_an_undecided_call_fails_and_says_what_would_settle_it(parity):
    allowed = parity.check(UNDECIDED["cdpca"], allow_undecided=True)
    outcome = judge(allowed.case, allowed.theirs)
    assert (outcome.verdict.value, outcome.passed) == ("undecided", False)
    for words in ("R's own answer changes in partition of the var", "more clusters", "allow_undecided=True"):
        assert words in outcome.explain()
    assert not replace(allowed, strict=True).passed


def test_a_difference_in_which_r_is_steady_is_not_undecided(parity):
    """R's groups of variables hang on rounding here, and its clusters of rows do not."""
    right = parity.check(UNDECIDED["cdpca"], allow_undecided=True)
    wrong = with_port(right.case, lambda data, **arguments: CDpca(data, **arguments, maxit=1))
    outcome = judge(wrong, right.theirs, live=right.live, allow_undecided=True)
    assert outcome.comparison.rand < 1
    assert not outcome.passed


@pytest.mark.parametrize("evidence", [None, {}], ids=["format 1", "format 2"])
def test_a_recorded_tie_without_rs_word_fails_with_the_upgrade_step(parity, evidence):
    tie = parity.check(TIES["cdpca"])
    outcome = judge(tie.case, replace(tie.theirs, evidence=evidence))
    assert not outcome.passed
    assert "pytest --record-r" in outcome.explain()


@pytest.mark.parametrize(("field", "change"), [("F", 1e-3), ("Enorm", 1e-3), ("iter", 1), ("loop", 1)])
def test_a_misreported_field_is_no_tie(parity, field, change):
    outcome = parity.check(CDpca, ECO, P=5, Q=3, r=2, seed=1)

    def misreport(data, **arguments):
        fit = CDpca(data, **arguments)
        return replace(fit, **{field: getattr(fit, field) + change})

    assert judge(with_port(outcome.case, misreport), outcome.theirs).verdict is Verdict.MISMATCH


def test_equal_eigenvalues_free_their_own_axes_and_no_other(parity):
    """Two columns of a design vary alike, so any turn of their two axes is as right."""
    design = np.array([[a, b, 5 * c] for a in (-1.0, 1) for b in (-1, 1) for c in (-1, 1)])
    right = parity.check(prcomp, design)

    def turning(first, second):
        turn = np.eye(3)
        turn[np.ix_([first, second], [first, second])] = [[0.6, -0.8], [0.8, 0.6]]
        fit = replace(right.ours, rotation=right.ours.rotation @ turn, x=right.ours.x @ turn)
        return judge(with_port(right.case, lambda data: fit), right.theirs)

    assert (turning(1, 2).verdict, turning(0, 1).verdict) == (Verdict.TIE, Verdict.MISMATCH)
    assert "equal eigenvalues" in turning(1, 2).reason


def test_the_means_of_centred_columns_are_compared_by_the_size_of_the_column(parity):
    right = parity.check(prcomp, scale(ECO.iloc[:, :2]) * [1, 1000])
    assert right.verdict is Verdict.IDENTICAL
    shifted = replace(right.ours, center=right.ours.center + np.array([1e-10, 0]))
    assert not right.case.compare(shifted, right.theirs).passed


def test_an_r_that_hangs_on_nudged_data_gives_no_evidence_and_no_error(live_r, monkeypatch):
    case = Case("other", "cluspca", ECO, {"nclus": 7, "ndim": 4, "nstart": 1}, 1)
    theirs, run_r = replace(case, seed=3).run_r(), Case.run_r

    def hanging(self, timeout=None, mended=False):
        if timeout is not None:
            raise RTimeout("stopped")
        return run_r(self, timeout, mended)

    monkeypatch.setattr(Case, "run_r", hanging)
    assert judge(case, theirs, live=True).verdict is Verdict.OPTIMUM
