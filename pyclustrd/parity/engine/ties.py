"""Whether rounding chose between two answers. Only R, or a proof, can vouch for that: the port is not asked.

A nudge scales each column by nearly 1, so equal values stay equal and no new tie-break is made. Categories
cannot move: their nudge is another order of columns and levels, which changes only the order of sums. A long
sum of equal values rounds alike whatever their last digits, so a mended R also gets another unit for those.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator

from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import some
from pyclustrd.parity.engine.declaration import Ties
from pyclustrd.parity.engine.dispute import Dispute
from pyclustrd.parity.engine.verdicts import Verdict
from pyclustrd.parity.r.session import RResult

NUDGES = 40
MOST_ULPS = 16  # a nudge is at most 3.6e-15 of a value
UNIT = 1e-9  # and its unit is within this of 1
R_SECONDS = 60  # a slow call is tried in R only as often as fits in this, and at least twice
_WHEN = "when the data move by a rounding error"


class Finding(NamedTuple):
    verdict: Verdict  # a tie, or undecided
    reason: str
    excuses: Collection[str]  # the checks that differ


def rounding_at_work(dispute: Dispute) -> Finding | None:
    """A tie if R can give the port's result. Undecided if R only changes too, in each check that fails."""
    ties, disputed = dispute.case.definition.ties, {check.family: None for check in dispute.failures}
    if ties is None:
        return None
    if proof := ties.proof(dispute):
        return Finding(Verdict.TIE, proof, disputed)
    steady, changes = {check.name for check in dispute.failures}, []
    for question, answer in _nudged_answers(dispute, ties):
        nudged = dispute.against(answer, dispute.mended)
        if nudged.is_excused_by(ties.echoes) or ties.proof(nudged):
            dispute.cite(question)
            return Finding(Verdict.TIE, f"R gives the port's answer {_WHEN}", disputed)
        change = dispute.case.compare(dispute.r, answer, dispute.tolerances)
        if moved := steady & {check.name for check in change.failures}:
            steady -= moved
            changes.append(question)
    if steady:
        return None
    dispute.cite(*changes)
    reason = (
        f"R's own answer changes in {some(disputed, 4)} {_WHEN}, and never became the port's. "
        f"So the port's may be as right as R's, but nothing shows it. {ties.remedy}"
    )
    return Finding(Verdict.UNDECIDED, reason, disputed)


def _nudged_answers(dispute: Dispute, ties: Ties) -> Iterator[tuple[str, RResult]]:
    tries = max(2, int(R_SECONDS / (dispute.r.seconds or 1))) if dispute.live else None
    limit = max(30.0, 20 * (dispute.r.seconds or 0))  # R can loop for ever on a nudged table
    for number, case in enumerate(islice(_nudged(dispute.case, ties), tries), start=1):
        answer = dispute.ask(question := f"nudge {number}", case, dispute.mended, limit)
        if answer is not None and answer.error is None:
            yield question, answer


def _nudged(case: Case, ties: Ties) -> Iterator[Case]:
    random = np.random.default_rng(0)
    nudge = _reordered if ties.all_categories(case) else _scaled
    for unit in 1 + UNIT * np.random.default_rng(0).random(NUDGES):
        yield replace(case, data=nudge(case.r_data, random), unit=float(unit))


def _scaled(data: Any, random: Generator) -> Any:
    if isinstance(data, pd.DataFrame):
        table, numeric = data.copy(), data.select_dtypes("number").columns
        table[numeric] = _scaled(data[numeric].to_numpy(np.float64), random)
        return table
    ulps = random.integers(-MOST_ULPS, MOST_ULPS + 1, np.shape(data)[1:])
    return np.asarray(data, dtype=np.float64) * (1 + ulps * np.finfo(float).eps)


def _reordered(data: Any, random: Generator) -> pd.DataFrame:
    """An order of levels that means something is at most reversed."""
    table = pd.DataFrame(data).rename(columns=str).iloc[:, random.permutation(np.shape(data)[1])].copy()
    for name, column in table.select_dtypes("category").items():
        levels = column.cat.categories
        order = (
            levels[:: random.choice([1, -1])]
            if column.cat.ordered
            else levels[random.permutation(len(levels))]
        )
        table[name] = column.cat.reorder_categories(order)
    return table
