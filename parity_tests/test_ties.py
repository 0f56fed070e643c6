"""A tie passes only on evidence, live or from R's result alone."""

from dataclasses import replace

import pytest

from pyclustrd import CDpca, datasets
from pyclustrd.parity import Case, Verdict
from pyclustrd.parity.engine.judging import judge
from pyclustrd.parity.r.session import RTimeout

ECO = datasets.economies()


def test_with_two_clusters_rounding_groups_the_variables(parity):
    """Every grouping then has the same F, so R and the port seldom end on the same one."""
    case = Case("two", "CDpca", ECO, {"P": 2, "Q": 2, "r": 1})
    ties = [outcome for outcome in parity.check_seeds(case, range(6)) if outcome.verdict is Verdict.TIE]
    assert ties
    for outcome in ties:
        assert "rounding error" in outcome.reason
        assert outcome.comparison.advantage == pytest.approx(0, abs=1e-9)
        assert judge(outcome.case, outcome.theirs, live=False).verdict is Verdict.TIE


@pytest.mark.parametrize(("field", "change"), [("F", 1e-3), ("Enorm", 1e-3), ("iter", 1), ("loop", 1)])
def test_a_misreported_field_is_no_tie(parity, field, change):
    outcome = parity.check(CDpca, ECO, P=5, Q=3, r=2, seed=1)

    def misreport(data, **arguments):
        fit = CDpca(data, **arguments)
        return replace(fit, **{field: getattr(fit, field) + change})

    case = replace(outcome.case, function=replace(outcome.case.definition, port=misreport))
    assert judge(case, outcome.theirs).verdict is Verdict.MISMATCH


def test_an_r_that_hangs_on_nudged_data_gives_no_evidence_and_no_error(live_r, monkeypatch):
    case = Case("other", "cluspca", ECO, {"nclus": 7, "ndim": 4, "nstart": 1}, 1)
    theirs, run_r = replace(case, seed=3).run_r(), Case.run_r

    def hanging(self, timeout=None, mended=False):
        if timeout is not None:
            raise RTimeout("stopped")
        return run_r(self, timeout, mended)

    monkeypatch.setattr(Case, "run_r", hanging)
    assert judge(case, theirs, live=True).verdict is Verdict.OPTIMUM
