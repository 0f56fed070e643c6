"""Verdicts as a terminal table and as JSON."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from typing import Any

from pyclustrd import __version__
from pyclustrd.parity.engine.checks import Check
from pyclustrd.parity.engine.verdicts import Outcome, tally
from pyclustrd.parity.r.session import unproved

FORMAT = 1
HEADINGS = ("case", "verdict", "adj. Rand", "angle", "objective: port", "objective: R")


def source(outcomes: Sequence[Outcome]) -> str:
    """What the port was compared with."""
    first = outcomes[0]
    versions = ", ".join(f"{name} {version}" for name, version in first.theirs.versions.items())
    if first.live:
        return ". ".join([f"Compared with live R ({versions})", *unproved(first.theirs.versions)]) + "."
    return "R was not run. Compared with " + (f"recordings ({versions})." if versions else "a saved result.")


def closing_line(outcomes: Sequence[Outcome]) -> str:
    verdicts = tally((o.verdict.value, [entry.name for entry in o.differences]) for o in outcomes)
    return f"{sum(outcome.passed for outcome in outcomes)} of {len(outcomes)} passed: {verdicts}."


def row(outcome: Outcome) -> list[str]:
    """The cells under HEADINGS."""
    found = outcome.comparison
    numbers = [found.rand, found.angle, *(found.objectives or (None, None))] if found else [None] * 4
    formats = (".4f", ".1e", ".12g", ".12g")
    cells = ["-" if value is None else format(value, f) for value, f in zip(numbers, formats, strict=True)]
    return [outcome.case.name, outcome.title, *cells]


def table(outcomes: Sequence[Outcome]) -> str:
    """One line a case, then all that is known of each case that is not a plain agreement."""
    rows = [list(HEADINGS), *map(row, outcomes)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(
            cell.ljust(widths[at]) if at < 2 else cell.rjust(widths[at]) for at, cell in enumerate(cells)
        )
        for cells in rows
    ]
    details = [
        f"{outcome.case.name}: {outcome.reason if outcome.verdict.agreed else outcome.explain()}"
        for outcome in outcomes
        if outcome.reason or not outcome.passed
    ]
    if count := sum(outcome.could_check_more for outcome in outcomes):
        details.append(
            f"{count} passed on a stored result alone. Running R, or recording again, would check more."
        )
    return "\n\n".join([source(outcomes), "\n".join(lines), *details, closing_line(outcomes)])


def as_json(outcomes: Sequence[Outcome]) -> str:
    """Strict JSON, in which an error that is not a finite number is null."""
    document = {
        "format": FORMAT,
        "pyclustrd": __version__,
        "passed": all(outcome.passed for outcome in outcomes),
        "cases": [_entry(outcome) for outcome in outcomes],
    }
    return json.dumps(document, indent=1, allow_nan=False)


def _entry(outcome: Outcome) -> dict[str, Any]:
    found = outcome.comparison
    ours, theirs = found.objectives if found and found.objectives else (None, None)
    return {
        "name": outcome.case.name,
        "call": outcome.case.call,
        "verdict": outcome.verdict.value,
        "passed": outcome.passed,
        "difference": outcome.difference,
        "differences": [entry.name for entry in outcome.differences],
        "reason": outcome.reason,
        "live": outcome.live,
        "versions": outcome.theirs.versions,
        "port": {"objective": _finite(ours), "error": outcome.our_error},
        "r": {
            "objective": _finite(theirs),
            "error": outcome.theirs.error,
            "warnings": outcome.theirs.warnings,
        },
        "adjusted_rand": _finite(found.rand if found else None),
        "largest_angle": _finite(found.angle if found else None),
        "checks": [_check(check, outcome) for check in (outcome.deciding.checks if outcome.deciding else ())],
        "audit": [_check(check) for check in outcome.audit],
    }


def _check(check: Check, outcome: Outcome | None = None) -> dict[str, Any]:
    return {
        "name": check.name,
        "error": _finite(check.error),
        "tolerance": check.tolerance,
        "passed": check.passed,
        "excused": not check.passed and outcome is not None and check.family in outcome.excused,
        "detail": check.detail,
    }


def _finite(number: float | None) -> float | None:
    return float(number) if number is not None and math.isfinite(number) else None
