"""Evidence that rounding, and not the port, chose between two answers."""

from __future__ import annotations

import copy
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from pyclustrd.parity import scoring
from pyclustrd.parity.cases import Case
from pyclustrd.parity.checks import Check
from pyclustrd.parity.pairing import matrix
from pyclustrd.parity.verdicts import Outcome
from pyclustrd.rbase.random import as_stream

TRIES = 40
R_SECONDS = 60  # a slow call is tried in R only as often as fits in this, and at least twice
MOST_ULPS = 16  # a nudge is at most 3.6e-15 of a value
# Rounding can change which fit is found. It cannot change these, nor make a fit misreport itself.
_BOOKKEEPING = ("center", "scale", "nstart", "odata", "Xscale", "names of", "the stream's")
_EXACT = 1e-13  # relative
_WHEN = "when the data move by a rounding error"
_COUNTS = ("partition", "partition of the variables", "loop", "iter")


def shown_tie(outcome: Outcome) -> str | None:
    """A sentence of evidence that the disagreement is a tie which rounding breaks, or None."""
    if outcome.comparison is None or outcome.case.seed is None:
        return None
    failures = outcome.comparison.failures
    if any(check.name.startswith(_BOOKKEEPING) or "first fit, reported" in check.name for check in failures):
        return None
    return _tied_runs(outcome) or _tied_axes(outcome, failures) or _moves_with_rounding(outcome, failures[0])


def _tied_runs(outcome: Outcome) -> str | None:
    """CDpca reports which run won, and often several reach the same F."""
    case, theirs = outcome.case, outcome.theirs.value
    if case.function_name != "CDpca" or "loop" not in theirs or theirs["loop"] == outcome.ours.loop:
        return None
    ours, loop = outcome.ours, int(theirs["loop"])
    run = _single_run(case, loop)
    tied = abs(run.F - ours.F) <= _EXACT * ours.F and case.compare(run, theirs, outcome.tolerances).passed
    if tied and case.compare(_single_run(case, ours.loop), ours).passed:
        return f"the port's run {loop} is R's fit, and ties on F with its run {ours.loop}"
    return None


def _single_run(case: Case, number: int) -> Any:
    stream = as_stream(copy.deepcopy(case.seed))
    if number > 1:
        replace(case, arguments={**case.arguments, "r": number - 1}).run_port(stream)
    return replace(replace(case, arguments={**case.arguments, "r": 1}).run_port(stream), loop=number)


def _tied_axes(outcome: Outcome, failures: list[Check]) -> str | None:
    """Equal eigenvalues leave axes free. RKM's free axes are allowed for by the comparison itself."""
    fit = outcome.ours
    if outcome.case.function_name != "cluspca" or fit.alpha == 0.5:
        return None
    if not {check.name for check in failures} <= {"subspace", "attcoord", "obscoord", "centroid"}:
        return None
    scaled = scoring.standardise(matrix(outcome.case.r_data), fit.center, fit.scale)
    within = scaled - scoring.fitted(scaled, fit.solution.labels)
    axes = scoring.basis(np.hstack([fit.solution.loadings, matrix(outcome.theirs.value["attcoord"])]))
    values = np.linalg.eigvalsh(
        axes.T @ (fit.alpha * scaled.T @ scaled - (1 - fit.alpha) * within.T @ within) @ axes
    )
    if (np.diff(values) <= _EXACT * ((scaled @ axes) ** 2).sum(axis=0).min()).any():
        return "the partitions and objectives agree, and equal eigenvalues leave the axes free"
    return None


def _moves_with_rounding(outcome: Outcome, disputed: Check) -> str | None:
    """Run both sides again on nudged data. The port's own unsteadiness counts only if R cannot be asked."""
    case, ours, theirs = outcome.case, outcome.ours, outcome.theirs.value

    def checks(a: Any, b: Any) -> dict[str, Check]:
        found = case.compare(a, b, outcome.tolerances).checks
        return {check.name: check for check in found if check.name != "odata"}

    def moves(before: Any, after: Any) -> bool:
        """A wobble is evidence only for a difference of about its own size."""
        moved = checks(before, after).get(disputed.name)
        if moved is None:
            return False
        return not moved.passed if disputed.name in _COUNTS else 10 * moved.error >= disputed.error

    r_tries = max(2, R_SECONDS / (outcome.theirs.seconds or 1))
    for tried, nudged in enumerate(_nudged(case)):
        again = _run_port(nudged)
        if all(check.passed for check in checks(again, theirs).values()):
            return f"the port gives R's answer {_WHEN}"
        if not outcome.live:
            if moves(ours, again):
                return f"the port's own {disputed.name} changes {_WHEN}"
        elif tried < r_tries:
            result = nudged.run_r()
            if result.error is not None:
                return f"R stops ({result.error}) {_WHEN}"
            if moves(theirs, result.value):
                return f"R's own {disputed.name} changes {_WHEN}"
    return None


def _nudged(case: Case) -> Iterator[Case]:
    """The case with each column scaled by nearly 1. Equal values stay equal, so no new tie-break is made."""
    data, steps = case.r_data, np.random.default_rng(0)
    for _ in range(TRIES):
        ulps = steps.integers(-MOST_ULPS, MOST_ULPS + 1, data.shape[1])
        yield replace(case, data=data * (1 + ulps * np.finfo(float).eps))


def _run_port(case: Case) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        return case.run_port()
