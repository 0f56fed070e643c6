"""A call that a script made, with the answer that it got: what a migrated test is checked against.

Only `migrate` writes that answer. R is run again only for evidence, and only while it gives the same answer.
"""

from __future__ import annotations

import inspect
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyclustrd
from pyclustrd.parity.engine import recordings
from pyclustrd.parity.engine.checks import STRICT, Tolerances
from pyclustrd.parity.engine.judging import Mode, judge
from pyclustrd.parity.engine.objects import as_fields, from_fields
from pyclustrd.parity.engine.verdicts import Outcome, Verdict
from pyclustrd.parity.migration import rounding
from pyclustrd.parity.migration.inputs import MIGRATE_AGAIN, Inputs
from pyclustrd.parity.migration.translation import PythonCall, Written
from pyclustrd.parity.ported import Case
from pyclustrd.parity.r.session import RResult, shared_session
from pyclustrd.parity.r.values import Fields, decode, encode

_NOT_REPEATED = (
    "R gives another answer when it is handed the same data outside the script, so no further run of it can "
    "explain a difference. The script may have methods or options of its own, or text in place of factors"
)


@dataclass(frozen=True, eq=False)
class ScriptCall:
    line: int
    case: Case
    got: RResult
    repeatable: bool  # R gave the same answer again, when it was handed the case

    def differences_from(self, case: Case) -> list[str]:
        """How a test's call differs from the script's by more than rounding."""
        if case.function_name != self.case.function_name:
            return [f"the function is {case.function_name}, and the script's was {self.case.function_name}"]
        ours, scripts = _in_full(case), _in_full(self.case)
        return [
            difference
            for name in {**scripts, **ours}
            for difference in rounding.differences(name, ours.get(name), scripts.get(name))
        ]

    def verdict(
        self, replay: RResult | None, tolerances: Tolerances = STRICT, allow_undecided: bool = False
    ) -> Outcome:
        """The port against what the script got. `replay` is R's answer to the case, if R is there."""

        def against(theirs: RResult, live: bool) -> Outcome:
            return judge(self.case, theirs, live=live, tolerances=tolerances, allow_undecided=allow_undecided)

        if not self.repeatable:
            return _without_excuses(self.case, self.got, tolerances)
        if replay is not None and is_repeated(self.case, self.got, replay):
            return against(replace(self.got, evidence={}, seconds=replay.seconds), live=True)
        outcome = against(self.got, live=False)
        # Another processor may break a tie the other way, so R may move if both its answers are explained.
        if (
            replay is not None
            and outcome.verdict.explained
            and not against(replay, live=True).verdict.explained
        ):
            reason = f"R has changed: it no longer gives what the script got. {MIGRATE_AGAIN}"
            return replace(outcome, verdict=Verdict.MISMATCH, differences=(), reason=reason)
        return outcome

    def check(self, path: Path, mode: Mode, tolerances: Tolerances, allow_undecided: bool) -> Outcome:
        """The verdict in that mode. To record is to renew the evidence in `path`, and nothing else."""
        without_r = mode is Mode.RECORDED or (
            mode is Mode.AUTO and shared_session().problem(self.case.definition.packages)
        )
        outcome = self.verdict(None if without_r else self.case.run_r(), tolerances, allow_undecided)
        if mode is Mode.RECORD and outcome.live and outcome.verdict.explained:
            stored = recordings.load(path, MIGRATE_AGAIN)
            del stored["format"]
            recordings.save(path, {**stored, "evidence": _evidence(outcome)})
        return replace(outcome, live=not without_r)

    def write(self, path: Path, python: PythonCall, outcome: Outcome, inputs: Inputs) -> None:
        """`inputs` hold the values that the test does not spell out."""

        def stored(value: Any) -> Fields:
            if isinstance(value, Written):
                return {"value": encode(as_fields(value.value))}
            return inputs.reference(value)

        content = {
            "line": self.line,
            "function": python.name,
            "data": stored(python.data),
            "left_out": list(python.left_out),
            "keywords": {name: stored(value) for name, value in python.keywords.items()},
            "versions": self.got.versions,
            "repeatable": self.repeatable,
            "got": recordings.stored_run(self.got, self.case),
            "evidence": _evidence(outcome),
        }
        recordings.save(path, content)

    @classmethod
    def read(cls, path: Path, inputs: Inputs) -> ScriptCall:
        """Raises RecordingError."""

        def value(stored: Fields) -> Any:
            return from_fields(decode(stored["value"]) if "value" in stored else inputs.read(stored))

        stored = recordings.load(path, MIGRATE_AGAIN)
        data = value(stored["data"])
        keywords = {name: value(each) for name, each in stored["keywords"].items()}
        case = PythonCall(stored["function"], data, keywords, tuple(stored["left_out"])).case
        got = recordings.read_run({**stored["got"], "evidence": stored["evidence"]}, case, stored)
        return cls(stored["line"], replace(case, name=path.stem), got, stored["repeatable"])


def is_repeated(case: Case, got: RResult, replay: RResult) -> bool:
    """Whether R's answer to the case is the one that the script got."""
    if got.error is not None or replay.error is not None:
        return got.error == replay.error
    if case.compare(replay, got).passed:
        return True
    # A comparison also fails a fit that is unsound, even against itself.
    same_draw = got.next_draw in (None, replay.next_draw)
    return same_draw and not any(
        rounding.differences("", *(recordings.untimed(each.value) for each in (replay, got)))
    )


def _without_excuses(case: Case, got: RResult, tolerances: Tolerances) -> Outcome:
    """The register and the ties describe R's own functions, so they say nothing of any other answer."""
    bare = replace(case.definition, ties=None, differences=(), calls=(), inner_cases=None)
    outcome = judge(replace(case, function=bare), got, tolerances=tolerances)
    if outcome.passed or outcome.verdict is Verdict.REFUSED:
        return outcome
    return replace(outcome, reason=f"{outcome.reason}. {_NOT_REPEATED}")


def _in_full(case: Case) -> Fields:
    """The data and all the arguments that bear on the result, as R is given them."""
    _, *parameters = inspect.signature(getattr(pyclustrd, case.function_name)).parameters.values()
    defaults = {
        each.name: each.default
        for each in parameters
        if each.name not in ("n_jobs", "data") and each.kind is not each.VAR_KEYWORD
    }
    return {"data": None, **defaults, **case.r_arguments, "seed": case.seed}


def _evidence(outcome: Outcome) -> Fields:
    answers = outcome.theirs.evidence or {}
    return {question: recordings.stored_run(answer, outcome.case) for question, answer in answers.items()}
