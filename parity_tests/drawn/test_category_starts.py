"""Start for start, on clustrd's own tables. They may not be stored, so this needs live R.

The long run takes 100 seeds for each method and table.
"""

from pathlib import Path

import pytest

from pyclustrd import clusmca, cluspcamix
from pyclustrd.parity import Case, Mode, Verdict
from pyclustrd.parity.engine.judging import check_seeds

from .calls import is_long

RECODED = """transform(cmc,
  W_AGE = ordered(cut(W_AGE, c(16, 26, 39, 49), include.lowest = TRUE)),
  NCHILD = ordered(cut(NCHILD, c(0, 1, 4, 17), right = FALSE))
)"""
CATEGORICAL = {
    "factors": f"{RECODED}[seq(1, 1473, 4), ]",
    "ratings": "hsq[1:200, 1:12]",
    "few rows": "bribery",
}
MIXED = {
    "prices": "diamond",
    "survey": "cmc[seq(1, 1473, 6), ]",
    "ratings": "cbind(hsq[1:150, 1:4], lapply(hsq[1:150, 5:7], ordered))",
}
# The faults of R that a single start of each method may meet.
FAULTS = {"MCAk": {"mcak-singular-inverse", "mcak-flipped-axis"}, "mixedFKM": {"indicator-null-space"}}
QUICK_SEEDS = (1, 2, 3, 12)  # with 12, R's flipped axis swaps the numbers of two clusters of `bribery`


@pytest.fixture
def table(live_r):
    def fetch(code):
        script = Path(__file__).parents[1] / "reproduce.R"
        loading = 'data(bribery, cmc, diamond, hsq, mybond, package = "clustrd", envir = environment())\n'
        return live_r.call(script, {"code": loading + code, "data": 0}, seed=1).unwrap()

    return fetch


def renumbered_by_a_flip(outcome):
    """R's SVD turns an axis over, and k-means from the old centres finds the clusters under other numbers."""
    mended = outcome.case.run_r(mended=True)
    return "mcak-flipped-axis" in mended.faults and outcome.case.compare(outcome.ours, mended).identical


@pytest.mark.parametrize(
    ("function", "method", "code"),
    [
        pytest.param(function, method, code, id=f"{method}-{kind}")
        for function, methods, tables in [
            ("clusmca", ("clusCA", "iFCB", "MCAk"), CATEGORICAL),
            ("cluspcamix", ("mixedRKM", "mixedFKM"), MIXED),
        ]
        for method in methods
        for kind, code in tables.items()
    ],
)
def test_single_starts(function, method, code, table):
    case = Case("single start", function, table(code), {"nclus": 3, "ndim": 2, "method": method, "nstart": 1})
    for outcome in check_seeds(case, range(1, 101) if is_long() else QUICK_SEEDS, mode=Mode.LIVE):
        met = {entry.name for entry in outcome.differences}
        assert met <= FAULTS.get(method, set()), outcome.explain()
        assert outcome.verdict is not Verdict.SAME or renumbered_by_a_flip(outcome), outcome.explain()
        assert outcome.passed and outcome.verdict is not Verdict.TIE and not outcome.excused, (
            outcome.explain()
        )


def test_the_criteria_that_r_gives_on_its_help_pages(table):
    women, diamonds = table(RECODED), cluspcamix(table("diamond"), 3, 2, nstart=10, seed=1234)
    assert clusmca(women, 3, 2, nstart=10, seed=1234).criterion == pytest.approx(3.310747591, abs=1e-9)
    assert clusmca(women, 3, 2, "iFCB", nstart=10, seed=1234).criterion == pytest.approx(
        479.8645653, abs=1e-7
    )
    assert (diamonds.criterion, *diamonds.size) == pytest.approx((1647.327729, 141, 96, 71), abs=1e-6)
