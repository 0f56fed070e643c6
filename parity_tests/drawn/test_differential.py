"""Drawn calls against live R. For the long run:

pytest parity_tests/drawn/test_differential.py --require-r --hypothesis-profile=long --hypothesis-seed=1
"""

import pytest
from hypothesis import given

from pyclustrd.parity import Mode, Verdict, check
from pyclustrd.parity.plugin import events

from . import calls, category_calls, tree_calls

SHORT, MIDDLING, TALL = (10, 80), (81, 699), (700, 900)
SURVEY = (20, 120)
# The rows, and the calls drawn in CI and in the long run. A fit costs R about 50 times as much at 700 rows,
# where clustrd changes its code, as at 40.
DRAWS = [
    *(
        (fit, *band)
        for fit in (calls.cluspca_calls, calls.cdpca_calls)
        for band in [(SHORT, 100, 2800), (MIDDLING, 4, 70), (TALL, 4, 40)]
    ),
    *(
        (outer, *band)
        for outer in (calls.tuneclus_calls, calls.global_calls, calls.local_calls)
        for band in [(SHORT, 10, 200), (TALL, 1, 4)]
    ),
    *(
        (draws, *band)
        for draws in (category_calls.clusmca_calls, category_calls.cluspcamix_calls)
        for band in [(SURVEY, 25, 350), (TALL, 1, 10)]
    ),
    (category_calls.category_tuneclus_calls, SURVEY, 8, 70),
    (category_calls.category_bootstrap_calls, SURVEY, 8, 70),
    (calls.kmeans_calls, SHORT, 40, 1000),
    (calls.kmeans_calls, TALL, 4, 100),
    (calls.prcomp_calls, SHORT, 40, 1000),
    (tree_calls.dist_calls, SHORT, 40, 600),
    (tree_calls.hclust_calls, SHORT, 80, 2000),
    (tree_calls.hclust_calls, MIDDLING, 2, 40),
    (tree_calls.cutree_calls, SHORT, 30, 400),
]
# The only grounds for a refusal that a drawn call can give.
GROUNDS = ("an axis that scores zero", "distinct rows", "the columns span only")


@pytest.mark.parametrize(
    ("draws", "rows", "quick", "long"), DRAWS, ids=[f"{d.__name__}-{r[0]}" for d, r, *_ in DRAWS]
)
def test_no_drawn_call_ends_in_an_unexplained_difference(draws, rows, quick, long, live_r, request, tmp_path):
    """Every call is counted, so a failing one neither ends the run nor is drawn again in a smaller form."""
    verdicts, failing = {}, []

    @calls.drawing(quick, long)
    @given(draws(rows))
    def run(call):
        if repr(call) in verdicts:
            return
        case = call.case()
        live, recorded = (
            check(case, tmp_path / "call.json", mode=mode, allow_undecided=True)
            for mode in (Mode.RECORD, Mode.RECORDED)
        )
        verdicts[repr(call)] = live.verdict
        events.note(request.node, events.LIVE, f"{call.function} {live.verdict.value}")
        refused = live.verdict is Verdict.REFUSED and any(words in live.our_error for words in GROUNDS)
        if not (live.passed or refused) or recorded.title != live.title:
            failing.append(f"{call}\nrecorded: {recorded.title}; live: {live.explain()}")

    run()
    assert not failing, "\n\n".join(failing)
    if len(verdicts) >= 50:  # rounding must stay the exception
        by_rounding = [verdict in (Verdict.TIE, Verdict.UNDECIDED) for verdict in verdicts.values()]
        assert sum(by_rounding) < 0.25 * len(verdicts)
