"""A tie passes only on evidence, live or from R's result alone."""

from dataclasses import replace

import pytest

from pyclustrd import CDpca, datasets
from pyclustrd.parity import Case, Verdict
from pyclustrd.parity.engine.judging import judge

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
