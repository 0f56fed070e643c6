import numpy as np
import pytest

from pyclustrd import datasets
from pyclustrd.parity import Case, Verdict
from pyclustrd.parity.engine.checks import ROUNDING


@pytest.fixture(params=["economies", "simulated", "as-printed"])
def thesis_table(request):
    """Each data set of the thesis, with the numbers of clusters and dimensions that it is analysed with."""
    if request.param == "economies":
        return datasets.economies(), 7, 4
    return datasets.simulated(as_printed=request.param == "as-printed"), 3, 2


@pytest.fixture
def remembering_r(monkeypatch):
    """Every wrong port of a call puts the same questions to R. A nudge is known by its unit."""
    answers, run_r = {}, Case.run_r

    def remembered(case, timeout=None, mended=False):
        if (case.unit, mended) not in answers:
            answers[case.unit, mended] = run_r(case, timeout, mended)
        return answers[case.unit, mended]

    monkeypatch.setattr(Case, "run_r", remembered)
    return answers


@pytest.fixture
def assert_identical():
    """The port owes R more than the same solution: the same cluster numbers and the same order of axes."""

    def check(*outcomes):
        for outcome in outcomes:
            if outcome.verdict is Verdict.SAME and outcome.case.function_name == "cluspca":
                assert_only_equal_clusters_are_renumbered(outcome)
            else:
                assert outcome.verdict is Verdict.IDENTICAL, outcome.explain()

    return check


def assert_only_equal_clusters_are_renumbered(outcome):
    """Clusters of one size keep their start's order, and rounding picks among starts that end alike."""
    ours, theirs = outcome.ours, outcome.theirs.value
    assert ours.nstart > 1, outcome.explain()
    assert max(check.error for check in outcome.comparison.checks) <= ROUNDING
    np.testing.assert_array_equal(ours.size, theirs["size"])
    signs = np.sign((np.asarray(ours.attcoord) * np.asarray(theirs["attcoord"])).sum(axis=0))
    np.testing.assert_allclose(np.asarray(ours.attcoord) * signs, theirs["attcoord"], atol=ROUNDING)
