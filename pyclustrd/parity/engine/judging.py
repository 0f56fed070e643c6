"""Running a case three ways: against live R, against its recording, or to write the recording."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from enum import Enum
from functools import partial
from pathlib import Path

from pyclustrd.parity.engine import recordings
from pyclustrd.parity.engine.audits import audit
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import STRICT, Tolerances, some
from pyclustrd.parity.engine.differences import mended_differences, shown_difference, with_mended_r
from pyclustrd.parity.engine.dispute import Dispute
from pyclustrd.parity.engine.ties import rounding_at_work
from pyclustrd.parity.engine.verdicts import Outcome, Verdict, by_comparison
from pyclustrd.parity.r.locate import RUnavailable
from pyclustrd.parity.r.session import RResult, shared_session

RECORD_AGAIN = "To record it, run pytest --record-r where R is installed"
_SEEN = "Evidence: R takes the faulty step in this call."


class Mode(Enum):
    AUTO = "auto"  # live if there is an R, and otherwise recorded
    LIVE = "live"
    RECORDED = "recorded"
    RECORD = "record"


def check(
    case: Case,
    recording: Path | None = None,
    *,
    mode: Mode = Mode.AUTO,
    tolerances: Tolerances = STRICT,
    allow_undecided: bool = False,
) -> Outcome:
    """The verdict on a case. Raises RFailure or RecordingError if there is nothing to compare with."""
    return check_seeds(
        case, [case.seed], recording, mode=mode, tolerances=tolerances, allow_undecided=allow_undecided
    )[0]


def check_seeds(
    case: Case,
    seeds: Iterable[object],
    recording: Path | None = None,
    *,
    mode: Mode = Mode.AUTO,
    tolerances: Tolerances = STRICT,
    allow_undecided: bool = False,
) -> list[Outcome]:
    """`check` for each seed, with one recording for them all."""
    cases = [replace(case, seed=seed) for seed in seeds]
    if not cases:
        raise ValueError("there are no seeds to check")
    if recording is None and mode in (Mode.RECORDED, Mode.RECORD):
        raise ValueError(f"mode {mode.value!r} needs the path of a recording")

    judged = partial(judge, tolerances=tolerances, allow_undecided=allow_undecided)
    problem = shared_session().problem(case.definition.packages) if mode is Mode.AUTO else None
    if recording is not None and (mode is Mode.RECORDED or problem):
        if problem and not recording.exists():
            raise RUnavailable(f"{problem}, and there is no recording at {recording}. {RECORD_AGAIN}")
        return list(map(judged, cases, recordings.read(recording, cases, RECORD_AGAIN)))

    stored = []
    if recording is not None and mode is not Mode.RECORD and recording.exists():
        stored = recordings.read(recording, cases, RECORD_AGAIN)
    outcomes = [judged(each, each.run_r(), live=True) for each in cases]
    if recording is not None and mode is Mode.RECORD:
        agreed = {at for at, outcome in enumerate(outcomes) if outcome.verdict.agreed and len(cases) > 1}
        recordings.write(recording, cases, [outcome.theirs for outcome in outcomes], brief=agreed)
    return [_with_recording(*pair) for pair in zip(outcomes, stored, strict=True)] if stored else outcomes


def judge(
    case: Case,
    theirs: RResult,
    *,
    live: bool = False,
    tolerances: Tolerances = STRICT,
    allow_undecided: bool = False,
) -> Outcome:
    """Run the port, and give the verdict on its result against R's."""
    _ = case.r_data  # copied now, in case the port writes to its input
    ours = case.port_answer()
    audited = [] if ours.error is not None else audit(case, ours.value, tolerances)
    both_fit = ours.error is None and theirs.error is None
    comparison = case.compare(ours, theirs, tolerances) if both_fit else None
    outcome = Outcome(case, ours.value, ours.error, theirs, comparison, live, tolerances, audit=audited)
    outcome = replace(outcome, allow_undecided=allow_undecided)

    if faults := [check.name for check in audited if not check.passed]:
        return replace(
            outcome, reason=f"the port's result fails its audit, in {some(dict.fromkeys(faults), 4)}"
        )
    if ours.error is not None and theirs.error is not None:
        return replace(outcome, verdict=Verdict.REFUSED, reason=f"the port: {ours.error}; R: {theirs.error}")
    if comparison is not None:
        verdict, reason = by_comparison(comparison)
        outcome = replace(outcome, verdict=verdict, reason=reason)
    elif ours.error is not None:
        outcome = replace(outcome, reason=f"only the port refuses the call: {ours.error}")
    else:
        outcome = replace(outcome, reason=f"only R fails: {theirs.error}")
    if outcome.passed and not any(entry.hides_in(case) for entry in case.definition.register):
        return outcome

    answers = None if theirs.evidence is None else dict(theirs.evidence)
    dispute = Dispute(case, ours, theirs, comparison, tolerances, live, answers)
    outcome = (_unless_copied if outcome.passed else _explained)(outcome, dispute)
    return replace(outcome, theirs=replace(theirs, evidence=dispute.cited)) if live else outcome


def _unless_copied(outcome: Outcome, dispute: Dispute) -> Outcome:
    """To agree with R is wrong where R is."""
    mended = with_mended_r(dispute)
    if not mended.failures or not mended_differences(mended):
        return outcome
    if (found := rounding_at_work(mended)) and found.verdict is Verdict.TIE:
        return outcome
    names = ", ".join(entry.name for entry in mended_differences(mended))
    reason = f"the port repeats a fault of R ({names})"
    return replace(outcome, verdict=Verdict.MISMATCH, reason=reason, with_mended_r=mended.comparison)


def _explained(outcome: Outcome, dispute: Dispute) -> Outcome:
    """A disagreement passes only if its whole cause can be shown in this very case."""
    if not _repeats(dispute):
        reason = "the port does not repeat its own answer on the same data and seed"
        return replace(outcome, verdict=Verdict.MISMATCH, reason=reason)
    if entry := shown_difference(dispute):
        reason = f"Evidence: {entry.evidence}"
        return replace(
            outcome, verdict=Verdict.KNOWN, reason=reason, differences=(entry,), excused=entry.excuses
        )
    if dispute.port.error is not None:
        return outcome

    dispute = with_mended_r(dispute)
    if dispute.comparison is None:
        return outcome
    entries = mended_differences(dispute)
    if entries:
        names = ", ".join(entry.name for entry in entries)
        verdict, reason = by_comparison(dispute.comparison)
        reason = f"with R's faults put right ({names}), {reason}"
        outcome = replace(outcome, verdict=verdict, reason=reason, with_mended_r=dispute.comparison)
    if dispute.comparison.passed and entries:
        reason = f"{_SEEN} With that put right, it gives the port's answer."
        return replace(outcome, verdict=Verdict.KNOWN, reason=reason, differences=entries)
    if dispute.comparison.passed:
        reason = "R gives the port's answer once rounding is kept from parting equal scores"
        excused = {check.family for check in outcome.comparison.failures} if outcome.comparison else ()
        return replace(outcome, verdict=Verdict.TIE, reason=reason, excused=excused)
    if found := rounding_at_work(dispute):
        verdict = Verdict.KNOWN if entries and found.verdict is Verdict.TIE else found.verdict
        reason = f"{_SEEN} With that put right, {found.reason}" if entries else found.reason
        return replace(outcome, verdict=verdict, reason=reason, differences=entries, excused=found.excuses)
    return outcome


def _repeats(dispute: Dispute) -> bool:
    """The control of all evidence. Two more runs, since a port that ignores its seed may repeat by chance."""
    case, first = dispute.case, dispute.port
    return all(
        again.error == first.error and (first.error is not None or case.compare(first, again).passed)
        for again in (case.port_answer() for _ in range(2))
    )


def _with_recording(outcome: Outcome, recorded: RResult) -> Outcome:
    """Set live R against its recording too, which tells a change in R from a change in the port."""
    case, live = outcome.case, outcome.theirs
    if live.error is None and recorded.error is None:
        unchanged = case.compare(live, recorded, outcome.tolerances).passed
    else:
        unchanged = (live.error is None) == (recorded.error is None)
    if unchanged:
        blame = "R still gives its recorded result, so the difference is on the port's side"
        return outcome if outcome.verdict.explained else replace(outcome, reason=f"{outcome.reason}. {blame}")

    # Another processor may break an exact tie the other way. That passes on the same evidence as any tie.
    before = judge(case, recorded, tolerances=outcome.tolerances)
    if outcome.verdict.explained and before.verdict.explained and not _cause_gone(before, outcome):
        return outcome
    versions = ", ".join(f"{name} {version}" for name, version in recorded.versions.items())
    port = "still matches the recording" if before.passed else "does not match the recording either"
    reason = f"R has changed: it no longer gives the result recorded with {versions}. The port {port}"
    return replace(outcome, verdict=Verdict.MISMATCH, differences=(), reason=f"{reason}. {RECORD_AGAIN}")


def _cause_gone(before: Outcome, now: Outcome) -> bool:
    met, still = ({entry.name for entry in outcome.differences} for outcome in (before, now))
    by_rounding = {Verdict.TIE, Verdict.UNDECIDED} & {before.verdict, now.verdict}
    return not met & still and bool(met | still) and not by_rounding
