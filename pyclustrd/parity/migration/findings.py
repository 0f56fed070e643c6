"""What a user must know of a call beyond its verdict. The terminal, the report and the test all show it."""

from __future__ import annotations

import textwrap
from enum import Enum

from pyclustrd.parity.engine.verdicts import Outcome, Verdict
from pyclustrd.parity.migration import side_by_side
from pyclustrd.parity.migration.steps import Step


class Standing(Enum):
    """How a call is counted."""

    PASSED = "passed"
    REFUSED = "refused, since R's answer is wrong"
    UNDECIDED = "undecided"
    FAILED = "failed"


def standing(outcome: Outcome) -> Standing:
    if outcome.verdict is Verdict.UNDECIDED:
        return Standing.UNDECIDED
    if not outcome.passed:
        return Standing.FAILED
    return Standing.PASSED if outcome.our_error is None else Standing.REFUSED


def sentences(step: Step) -> list[str]:
    outcome, found = step.outcome, list(step.remarks)
    if outcome is None or outcome.verdict.agreed:
        return found
    if standing(outcome) is Standing.REFUSED:
        found.append(f"pyclustrd raises an error here: {outcome.our_error}")
    elif outcome.passed and outcome.theirs.error is not None:
        found.append(f"The script got an error here: {outcome.theirs.error}")
    found += [f"{entry.name}: {entry.in_r} {entry.in_port} {entry.use}" for entry in outcome.differences]
    return (
        found if outcome.verdict is Verdict.KNOWN else [*found, f"{outcome.verdict.value}: {outcome.reason}"]
    )


def as_text(step: Step, width: int) -> list[str]:
    lines = [line for sentence in sentences(step) for line in textwrap.wrap(sentence, width)]
    return lines + side_by_side.as_text(step.outcome) if step.outcome else lines
