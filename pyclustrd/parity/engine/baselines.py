"""Baselines: the port against its own stored results, for regression checks that never involve R."""

from __future__ import annotations

import warnings
from pathlib import Path

from pyclustrd import __version__
from pyclustrd.parity.engine import recordings
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import STRICT, Tolerances
from pyclustrd.parity.engine.verdicts import Outcome, by_comparison
from pyclustrd.parity.r.session import RResult
from pyclustrd.parity.r.values import stored_fields

UPDATE = "pytest --parity-update"


def check_baseline(case: Case, path: Path, update: bool = False, tolerances: Tolerances = STRICT) -> Outcome:
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        ours = case.run_port()
    if update:
        fields = {name: value for name, value in stored_fields(ours).items() if name != "seed"}
        recordings.write(path, [case], [RResult(fields, versions={"pyclustrd": __version__})])
    [stored] = recordings.read(path, [case], f"To store it, run {UPDATE}")
    comparison = case.compare(ours, stored, tolerances)
    verdict, reason = by_comparison(comparison, other="the baseline")
    if (
        not verdict.passed
        and comparison.objectives
        and abs(gain := comparison.advantage or 0) > tolerances.objective
    ):
        reason = "the new fit is {} than the baseline: its objective is {:.12g}, against {:.12g}".format(
            "better" if gain > 0 else "worse", *comparison.objectives
        )
    return Outcome(case, ours, None, stored, comparison, False, tolerances, verdict, reason)
