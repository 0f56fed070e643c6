"""Drawn calls against live R. For the long run:

pytest parity_tests/drawn/test_differential.py --require-r --hypothesis-profile=long --hypothesis-seed=1
"""

import pytest
from hypothesis import given

from pyclustrd.parity import Mode, Verdict, check
from pyclustrd.parity.plugin import LIVE

from .calls import cdpca_calls, cluspca_calls, drawing

# A call costs R about 50 times as much at 700 rows, where clustrd changes its code, as at 40.
BANDS = [((10, 80), 100, 2800), ((81, 699), 4, 70), ((700, 900), 4, 40)]


@pytest.mark.parametrize(("rows", "quick", "long"), BANDS, ids=["short", "middling", "tall"])
@pytest.mark.parametrize("calls", [cluspca_calls, cdpca_calls])
def test_no_drawn_call_ends_in_an_unexplained_difference(calls, rows, quick, long, live_r, request):
    verdicts = {}

    @drawing(quick, long)
    @given(calls(rows))
    def run(call):
        outcome = check(call.case(), mode=Mode.LIVE)
        if outcome.verdict is Verdict.REFUSED:  # the only grounds that a drawn call can give
            assert "an axis that scores zero" in outcome.our_error or "distinct rows" in outcome.our_error
        else:
            assert outcome.passed, outcome.explain()
        named = f" ({outcome.difference})" if outcome.difference else ""
        verdicts[repr(call)] = f"{call.function} {outcome.verdict.value}{named}"

    run()
    request.node.user_properties += [("pyclustrd", (LIVE, verdict)) for verdict in verdicts.values()]
    if len(verdicts) >= 100:  # ties and known differences must stay the exception, or they excuse anything
        agreed = [verdict.endswith(("identical", "same solution")) for verdict in verdicts.values()]
        assert sum(agreed) > 0.6 * len(agreed)
