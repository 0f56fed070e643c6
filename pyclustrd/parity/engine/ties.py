"""Evidence that rounding, and not the port, chose between two answers.

A nudge moves the data by a rounding error, which shows whether an answer hangs on one. A jitter moves them
far enough to part equal values, which shows whether the two sides agree once there are no such ties.
Categories cannot move. Their nudge is another order of columns and levels, which changes only the order of
sums, and their jitter gives one row in each column another level.

A long sum of equal values rounds alike whatever their last digits. So a nudge also gives a mended R another
unit for such sums, on which its choices depend only through rounding.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from pyclustrd.core.arrays import Floats
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import MALFORMED, Check, Comparison
from pyclustrd.parity.engine.declaration import Ties
from pyclustrd.parity.engine.dispute import Dispute, Evidence
from pyclustrd.parity.r.session import Answer, RResult

NUDGES, JITTERS = 40, 8
MOST_ULPS = 16  # a nudge is at most 3.6e-15 of a value
UNIT = 1e-9  # and its unit is within this of 1
JITTER = 1e-4  # of a column's standard deviation
R_SECONDS = 60  # a slow call is tried in R only as often as fits in this, and at least twice
_WHEN = "when the data move by a rounding error"


@dataclass(frozen=True)
class CategoryTies(Ties):
    """Those of a function that can take every column for categories."""

    all_categories: Callable[[Case], bool] = lambda case: True


def shown_tie(dispute: Dispute) -> Evidence | None:
    """Evidence of a tie that excuses every failed check, or None."""
    ties = dispute.case.definition.ties
    if dispute.comparison is None or not dispute.is_excused_by(ties.chosen + ties.derived):
        return None
    for rule in ties.rules:
        with suppress(*MALFORMED):  # a port that cannot take the rule's calls has shown nothing
            if (evidence := rule(dispute)) and dispute.is_excused_by(evidence.excuses):
                return evidence
    trial = _Nudging(dispute)
    finding = trial.with_r() if dispute.answers is not None else trial.without_r()
    return Evidence(finding, {check.family for check in dispute.failures}) if finding else None


@dataclass(frozen=True)
class _Nudging:
    dispute: Dispute
    _answers: list[Answer] = field(default_factory=list)  # the port's, on the first nudged tables

    def with_r(self) -> str | None:
        dispute, reaches_r = self.dispute, self._port_reaches(self.dispute.r)
        if reaches_r and self._port_reaches(dispute.port):
            return f"the port gives both its own answer and R's {_WHEN}"
        unmoved, moved_in = self._needing_evidence, []
        for question, _, again in self._r_answers("nudge"):
            if self._agree(dispute.port, again):
                dispute.cite(question)
                return f"R gives the port's answer {_WHEN}"
            change = self._compare(dispute.r, again)
            if any(_moves(check, change) for check in unmoved):
                unmoved = [check for check in unmoved if not _moves(check, change)]
                moved_in.append(question)
                if reaches_r:
                    dispute.cite(question)
                    return f"the port gives R's answer, and R's own changes, {_WHEN}"
                if not unmoved and self._search_alike():
                    dispute.cite(*moved_in)
                    return f"R's own answer changes as much, in {_named(self._needing_evidence)}, {_WHEN}"
        return None

    def without_r(self) -> str | None:
        """All that can be shown where R's further answers were never recorded."""
        if self._port_reaches(self.dispute.r):
            return f"the port gives R's answer {_WHEN}"
        first = self.dispute.failures[0]
        if any(_moves(first, self._compare(self.dispute.port, again)) for again in self._port_answers()):
            return f"the port's own {first.name} changes {_WHEN}"
        return None

    @cached_property
    def _needing_evidence(self) -> list[Check]:
        chosen, failures = self.dispute.case.definition.ties.chosen, self.dispute.failures
        return [check for check in failures if check.family in chosen] or failures

    def _search_alike(self) -> bool:
        """The control: where R is unsteady any sound fit looks like R's, so agree on some table nearby."""
        dispute = self.dispute
        apart = {
            check.name for check in dispute.failures if check.family in dispute.case.definition.ties.path
        }
        if not apart:
            return True
        for kind in ("jitter", "nudge"):
            for question, case, theirs in self._r_answers(kind):
                checks = case.compare(case.port_answer(), theirs, dispute.tolerances).checks
                if alike := apart & {check.name for check in checks if check.passed}:
                    dispute.cite(question)
                    if not (apart := apart - alike):
                        return True
        return False

    def _r_answers(self, kind: str) -> Iterator[tuple[str, Case, RResult]]:
        dispute = self.dispute
        cases = (_nudged if kind == "nudge" else _jittered)(dispute.case)
        tries = max(2, int(R_SECONDS / (dispute.r.seconds or 1))) if dispute.live else None
        limit = max(30.0, 20 * (dispute.r.seconds or 0))  # R can loop for ever on a nudged table
        for number, case in enumerate(islice(cases, tries), start=1):
            answer = dispute.ask(question := f"{kind} {number}", case, dispute.mended, limit)
            if answer is not None and answer.error is None:
                yield question, case, answer

    def _port_reaches(self, answer: Answer) -> bool:
        return any(self._agree(again, answer) for again in self._port_answers())

    def _port_answers(self) -> Iterator[Answer]:
        for number, case in enumerate(_nudged(self.dispute.case)):
            if number == len(self._answers):
                self._answers.append(case.port_answer())
            yield self._answers[number]

    def _agree(self, a: Answer, b: Answer) -> bool:
        echoes = self.dispute.case.definition.ties.echoes
        return all(check.family in echoes for check in self._compare(a, b).failures)

    def _compare(self, a: Answer, b: Answer) -> Comparison:
        return self.dispute.case.compare(a, b, self.dispute.tolerances)


def _nudged(case: Case) -> Iterator[Case]:
    """Each column of numbers scaled by nearly 1. Equal values stay equal, so no new tie-break is made."""

    def scaled(numbers: Floats, random: Generator) -> Floats:
        ulps = random.integers(-MOST_ULPS, MOST_ULPS + 1, numbers.shape[1:])
        return numbers * (1 + ulps * np.finfo(float).eps)

    units = 1 + UNIT * np.random.default_rng(0).random(NUDGES)
    cases = _variants(case, NUDGES, scaled, _reordered)
    return (replace(nudged, unit=float(unit)) for nudged, unit in zip(cases, units, strict=True))


def _jittered(case: Case) -> Iterator[Case]:
    def shaken(numbers: Floats, random: Generator) -> Floats:
        return numbers + JITTER * numbers.std(axis=0) * random.uniform(-1, 1, numbers.shape)

    return _variants(case, JITTERS, shaken, _relabelled)


def _variants(
    case: Case,
    count: int,
    of_numbers: Callable[[Floats, Generator], Floats],
    of_categories: Callable[[pd.DataFrame, Generator], pd.DataFrame],
) -> Iterator[Case]:
    data, ties, random = case.r_data, case.definition.ties, np.random.default_rng(0)
    for _ in range(count):
        if isinstance(ties, CategoryTies) and ties.all_categories(case):
            changed: Any = of_categories(pd.DataFrame(data).rename(columns=str), random)
        elif isinstance(data, pd.DataFrame):
            changed, numeric = data.copy(), data.select_dtypes("number").columns
            changed[numeric] = of_numbers(data[numeric].to_numpy(np.float64), random)
        else:
            changed = of_numbers(np.asarray(data, dtype=np.float64), random)
        yield replace(case, data=changed)


def _reordered(table: pd.DataFrame, random: Generator) -> pd.DataFrame:
    """An order of levels that means something is at most reversed."""
    table = table.iloc[:, random.permutation(table.shape[1])].copy()
    for name, column in table.select_dtypes("category").items():
        levels = column.cat.categories
        order = (
            levels[:: random.choice([1, -1])]
            if column.cat.ordered
            else levels[random.permutation(len(levels))]
        )
        table[name] = column.cat.reorder_categories(order)
    return table


def _relabelled(table: pd.DataFrame, random: Generator) -> pd.DataFrame:
    table = table.copy()
    for column in range(table.shape[1]):
        row, other = random.integers(len(table), size=2)
        table.iat[row, column] = table.iat[other, column]
    return table


def _moves(disputed: Check, change: Comparison) -> bool:
    """A wobble is evidence only for a measured error of about its own size."""
    moved = next((check for check in change.checks if check.name == disputed.name), None)
    if moved is None:
        return False
    counted = disputed.tolerance == 0 and disputed.error.is_integer()
    return not moved.passed if counted else 10 * moved.error >= disputed.error


def _named(checks: list[Check]) -> str:
    return " and ".join(dict.fromkeys(check.family for check in checks))
