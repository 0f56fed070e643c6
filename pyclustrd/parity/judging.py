"""Running a case three ways: against live R, against its recording, or to write the recording."""

from __future__ import annotations

import copy
import warnings
from collections.abc import Iterable
from dataclasses import replace
from enum import Enum
from pathlib import Path

from pyclustrd.parity import recordings
from pyclustrd.parity.cases import Case
from pyclustrd.parity.checks import STRICT, Tolerances, equal
from pyclustrd.parity.session import RResult, RUnavailable, shared_session
from pyclustrd.parity.verdicts import Outcome, Verdict, by_comparison

RECORD_AGAIN = "To record it, run pytest --record-r where R is installed"


class Mode(Enum):
    AUTO = "auto"  # live if there is an R, and otherwise recorded
    LIVE = "live"
    RECORDED = "recorded"
    RECORD = "record"


def check(
    case: Case, recording: Path | None = None, *, mode: Mode = Mode.AUTO, tolerances: Tolerances = STRICT
) -> Outcome:
    """The verdict on a case. Raises RFailure or RecordingError if there is nothing to compare with."""
    return check_seeds(case, [case.seed], recording, mode=mode, tolerances=tolerances)[0]


def check_seeds(
    case: Case,
    seeds: Iterable[object],
    recording: Path | None = None,
    *,
    mode: Mode = Mode.AUTO,
    tolerances: Tolerances = STRICT,
) -> list[Outcome]:
    """`check` for each seed, with one recording for them all."""
    cases = [replace(case, seed=seed) for seed in seeds]
    if not cases:
        raise ValueError("there are no seeds to check")
    if recording is None and mode in (Mode.RECORDED, Mode.RECORD):
        raise ValueError(f"mode {mode.value!r} needs the path of a recording")

    problem = shared_session().problem() if mode is Mode.AUTO else None
    if recording is not None and (mode is Mode.RECORDED or problem):
        if problem and not recording.exists():
            raise RUnavailable(f"{problem}, and there is no recording at {recording}. {RECORD_AGAIN}")
        stored = recordings.read(recording, cases, RECORD_AGAIN)
        return [judge(*pair, live=False, tolerances=tolerances) for pair in zip(cases, stored, strict=True)]

    stored = []
    if recording is not None and mode is not Mode.RECORD and recording.exists():
        stored = recordings.read(recording, cases, RECORD_AGAIN)
    results = [each.run_r() for each in cases]
    if recording is not None and mode is Mode.RECORD:
        recordings.write(recording, cases, results)
    outcomes = [judge(*pair, live=True, tolerances=tolerances) for pair in zip(cases, results, strict=True)]
    return [_with_recording(*pair) for pair in zip(outcomes, stored, strict=True)] if stored else outcomes


def judge(case: Case, theirs: RResult, *, live: bool = False, tolerances: Tolerances = STRICT) -> Outcome:
    """Run the port, and give the verdict on its result against R's."""
    stream = copy.deepcopy(case.seed) if case.continues_stream else None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # advice on the call, and no part of its result
            ours, our_error = case.run_port(stream), None
    except ValueError as refusal:
        ours, our_error = None, str(refusal)
    outcome = Outcome(case, ours, our_error, theirs, None, live, tolerances)

    if our_error is not None and theirs.error is not None:
        return replace(outcome, verdict=Verdict.REFUSED, reason=f"the port: {our_error}; R: {theirs.error}")
    if our_error is not None:
        return _explained(replace(outcome, reason=f"only the port refuses the call: {our_error}"))
    if theirs.error is not None:
        return _explained(replace(outcome, reason=f"only R fails: {theirs.error}"))

    comparison = case.compare(ours, theirs, tolerances)
    if stream is not None and theirs.next_draw is not None:
        left = equal("the stream's next draw", stream.runif(1), theirs.next_draw)
        comparison = replace(comparison, checks=[*comparison.checks, left])
    verdict, reason = by_comparison(comparison)
    outcome = replace(outcome, comparison=comparison, verdict=verdict, reason=reason)
    return outcome if outcome.passed else _explained(outcome)


def _explained(outcome: Outcome) -> Outcome:
    """A disagreement passes only if its cause can be shown in this very case."""
    from pyclustrd.parity import register, ties

    if known := register.known_difference(outcome):
        return replace(outcome, verdict=Verdict.KNOWN, difference=known[0], reason=known[1])
    if evidence := ties.shown_tie(outcome):
        return replace(outcome, verdict=Verdict.TIE, reason=evidence)
    return outcome


def _with_recording(outcome: Outcome, recorded: RResult) -> Outcome:
    """Set live R against its recording too, which tells a change in R from a change in the port."""
    case, live = outcome.case, outcome.theirs
    if live.error is None and recorded.error is None:
        unchanged = case.compare(live, recorded, outcome.tolerances).passed
    else:
        unchanged = (live.error is None) == (recorded.error is None)
    if unchanged:
        blame = "R still gives its recorded result, so the difference is on the port's side"
        return outcome if outcome.passed else replace(outcome, reason=f"{outcome.reason}. {blame}")

    # Another processor may break an exact tie the other way. That passes on the same evidence as any tie.
    before = judge(case, recorded, tolerances=outcome.tolerances)
    if outcome.passed and before.passed and not _cause_gone(before, outcome):
        return outcome
    versions = ", ".join(f"{name} {version}" for name, version in recorded.versions.items())
    port = "still matches the recording" if before.passed else "does not match the recording either"
    reason = f"R has changed: it no longer gives the result recorded with {versions}. The port {port}"
    return replace(outcome, verdict=Verdict.MISMATCH, difference=None, reason=f"{reason}. {RECORD_AGAIN}")


def _cause_gone(before: Outcome, now: Outcome) -> bool:
    return before.difference != now.difference and Verdict.TIE not in (before.verdict, now.verdict)
