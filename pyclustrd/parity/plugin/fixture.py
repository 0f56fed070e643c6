"""What the `parity` fixture gives a test."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import pytest

from pyclustrd.parity import INPUTS, SCRIPT_CALLS
from pyclustrd.parity.engine import baselines, judging, recordings
from pyclustrd.parity.engine.checks import STRICT, Tolerances
from pyclustrd.parity.engine.code import Code, evaluate
from pyclustrd.parity.engine.judging import Mode
from pyclustrd.parity.engine.script import r_script
from pyclustrd.parity.engine.verdicts import Outcome, Verdict
from pyclustrd.parity.file_names import stems
from pyclustrd.parity.migration.inputs import Inputs
from pyclustrd.parity.migration.script_call import ScriptCall
from pyclustrd.parity.plugin import events, locations
from pyclustrd.parity.plugin.callers import Caller, Callers
from pyclustrd.parity.ported import Case
from pyclustrd.parity.ported.estimators import estimator_case
from pyclustrd.parity.r.locate import RFailure
from pyclustrd.parity.r.session import shared_session
from pyclustrd.parity.r.values import Fields
from pyclustrd.parity.same.walk import assert_same

_MOST_EXPLAINED, _MOST_DIFFERENCES = 3, 10
_REFUSAL = "refusal of a wrong answer"


class Parity:
    """Each method fails the test, with an explanation, unless the verdict passes."""

    def __init__(self, config: pytest.Config, callers: Callers, scratch: pytest.TempPathFactory) -> None:
        self._config, self._options, self._callers, self._scratch = config, config.option, callers, scratch

    @property
    def _caller(self) -> Caller:
        return self._callers.current

    @property
    def _folder(self) -> Path:
        return locations.folder_of(self._caller.module, self._config)

    @property
    def mode(self) -> Mode:
        if self._options.record_r:
            return Mode.RECORD
        if self._options.no_r:
            return Mode.RECORDED
        return Mode.LIVE if self._options.require_r else Mode.AUTO

    def check(
        self,
        function: Callable[..., Any] | Case,
        /,
        *arguments: Any,
        tolerances: Tolerances = STRICT,
        recording: Path | None = None,
        allow_undecided: bool = False,
        **keywords: Any,
    ) -> Outcome:
        """Check `function(*arguments, **keywords)`, or a declared case, against R."""
        __tracebackhide__ = True
        case = self._case(function, arguments, keywords)
        return self.check_seeds(
            case, [case.seed], tolerances=tolerances, recording=recording, allow_undecided=allow_undecided
        )[0]

    def check_seeds(
        self,
        case: Case,
        seeds: Iterable[Any],
        *,
        tolerances: Tolerances = STRICT,
        recording: Path | None = None,
        allow_undecided: bool = False,
    ) -> list[Outcome]:
        """Check a case for each seed, with one compact recording."""
        __tracebackhide__ = True
        seeds = list(seeds)
        with _plain_failures():
            cases = [replace(case, seed=seed) for seed in seeds]
            if name := self._caller.script_call:
                path = self._folder / SCRIPT_CALLS / f"{name}.json"
                self._note(events.USED_FILE, str(path))
                outcomes = [self._as_in_script(each, path, tolerances, allow_undecided) for each in cases]
            else:
                change = partial(recordings.change_from, cases=cases)
                path = recording or self._claim("", change, self._options.record_r)[0]
                self._note(events.USED_FILE, str(path.absolute()))
                outcomes = judging.check_seeds(
                    case, seeds, path, mode=self.mode, tolerances=tolerances, allow_undecided=allow_undecided
                )
        outcomes = [replace(outcome, strict=self._options.parity_strict) for outcome in outcomes]
        for outcome in outcomes:
            source = events.LIVE if outcome.live else events.RECORDED
            refuses = outcome.verdict is Verdict.KNOWN and outcome.our_error is not None
            self._note(
                source,
                _REFUSAL if refuses else outcome.verdict.value,
                *(entry.name for entry in outcome.differences),
            )
            if outcome.could_check_more:
                self._note(events.OLD_FORMAT)
        if self.mode is Mode.AUTO and not outcomes[0].live:
            self._note(events.LACKING, *shared_session().lacking(case.definition.packages))
        if not path.exists():
            self._note(events.UNRECORDED)
        if failed := [outcome for outcome in outcomes if not outcome.passed]:
            head = [f"{len(failed)} of {len(outcomes)} seeds fail"] if len(outcomes) > 1 else []
            message = "\n\n".join([*head, *map(self._explain, failed[:_MOST_EXPLAINED])])
            undecided = all(each.verdict is Verdict.UNDECIDED and not each.strict for each in failed)
            raise (events.Undecided if undecided else pytest.fail.Exception)(message)
        return outcomes

    def r(self, code: str | Path, /, *, seed: Any = None, **inputs: Any) -> Any:
        """The value of R code, or of a script, in which each of `inputs` is a variable.

        R's error is raised as RError, and its warnings are given as RWarning.
        """
        __tracebackhide__ = True
        source = Code.of(code, inputs, seed)
        with _plain_failures():
            path, stored = self._claim("~r", source.change_from, self._options.record_r)
            self._note(events.USED_FILE, str(path))
            evaluation = evaluate(source, path, self.mode, stored)
        self._note(events.LIVE if evaluation.live else events.RECORDED, "value(s) of R code")
        if evaluation.could_check_more:
            self._note(events.OLD_FORMAT)
        if evaluation.lacking:
            self._note(events.LACKING, *evaluation.lacking)
        if not path.exists():
            self._note(events.UNRECORDED)
        return evaluation.result.unwrap(stacklevel=3)

    assert_same = staticmethod(assert_same)

    def baseline(
        self, function: Any, /, *arguments: Any, tolerances: Tolerances = STRICT, **keywords: Any
    ) -> Outcome:
        """Check a call, a case, or an estimator and its data, against the port's own stored result."""
        __tracebackhide__ = True
        if hasattr(function, "get_params"):
            case = estimator_case(self._caller.name, function, *arguments, **keywords)
        else:
            case = self._case(function, arguments, keywords)
        with _plain_failures():
            change = partial(recordings.change_from, cases=[case])
            path, _ = self._claim("~baseline", change, self._options.parity_update)
            self._note(events.USED_FILE, str(path))
            outcome = baselines.check_baseline(case, path, self._options.parity_update, tolerances)
        self._note(events.BASELINE, outcome.verdict.value)
        if not outcome.passed:
            pytest.fail(f"{outcome.explain()}\nIf the change is intended, run {baselines.UPDATE}")
        return outcome

    def stored(self, name: str, generate: Callable[[], Any] | None = None) -> Any:
        """Generated data, kept with the recordings so that every platform checks the same bits."""
        __tracebackhide__ = True
        folder = self._folder / INPUTS
        path = next(iter(locations.files_of(folder, name, "")), folder / f"{stems(name)[0]}.json")
        writing = self._options.record_r or self._options.parity_update
        remedy = "To store it, run pytest --record-r or --parity-update (after deleting a damaged file)"
        with _plain_failures():
            return recordings.stored_input(path, generate if writing else None, remedy)

    def _as_in_script(self, case: Case, path: Path, tolerances: Tolerances, allow_undecided: bool) -> Outcome:
        """The script's own call is the one that is run, since even rounding can lead to other clusters."""
        __tracebackhide__ = True
        call = ScriptCall.read(path, Inputs(self._folder / INPUTS))
        if differences := call.differences_from(case):
            head = f"This is not the call that the script made in line {call.line}, whatever is recorded:"
            pytest.fail("\n  ".join([head, *differences[:_MOST_DIFFERENCES]]))
        return call.check(path, self.mode, tolerances, allow_undecided)

    def _case(self, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Case:
        __tracebackhide__ = True
        if isinstance(function, Case):
            if arguments or keywords:
                raise TypeError("a Case holds its own arguments, and takes no more")
            return function
        return Case.of_call(self._caller.name, function, arguments, keywords)

    def _claim(
        self, kind: str, change_from: Callable[[Fields], str | None], writing: bool
    ) -> tuple[Path, Fields | None]:
        """The test's file that holds these calls, and its content. No branch or subtest can shift another's.

        Without one, a reader gets the next file, to be told what has changed. A writer gets a new or a
        damaged file, since the others may serve calls that this run did not make.
        """
        own = locations.files_of(self._folder, self._caller.name, kind)
        others: list[Path] = []
        damaged: list[Path] = []
        for path in (path for path in own if path not in self._caller.claimed):
            try:
                if change_from(stored := recordings.load(path, "")) is None:
                    self._caller.claimed.add(path)
                    return path, stored
                others.append(path)
            except recordings.RecordingError as fault:
                (damaged if isinstance(fault, recordings.DamagedRecording) else others).append(path)
        stem = stems(self._caller.name)[0] + kind
        numbered = (self._folder / (f"{stem}~{n}.json" if n > 1 else f"{stem}.json") for n in count(1))
        new = next(path for path in numbered if path not in own and path not in self._caller.claimed)
        path = [*damaged, *([] if writing else others), new][0]
        if path not in others:
            self._caller.claimed.add(path)
        return path, None

    def _note(self, event: str, *details: str) -> None:
        events.note(self._callers.item, event, *details)

    def _explain(self, outcome: Outcome) -> str:
        script = self._scratch.mktemp("parity") / "reproduce.R"
        script.write_text(r_script(outcome.case), encoding="utf-8")
        source = "R's side is what the script got.\n" if self._caller.script_call else ""
        return f"{outcome.explain()}\n{source}To reproduce R's side: Rscript {script}"


@contextmanager
def _plain_failures() -> Iterator[None]:
    """The message says all there is to say, so it comes without a traceback."""
    try:
        yield
    except (RFailure, recordings.RecordingError) as failure:
        raise pytest.fail.Exception(str(failure), pytrace=False) from None
