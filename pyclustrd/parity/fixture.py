"""What the `parity` fixture gives a test."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pytest

from pyclustrd.parity import baselines, judging, recordings, shelves
from pyclustrd.parity.cases import Case
from pyclustrd.parity.checks import STRICT, Tolerances
from pyclustrd.parity.judging import Mode
from pyclustrd.parity.plugin import BASELINE, LIVE, RECORDED, UNRECORDED
from pyclustrd.parity.script import r_script
from pyclustrd.parity.session import RFailure
from pyclustrd.parity.verdicts import Outcome

_MOST_EXPLAINED = 3


class Parity:
    """Each method fails the test, with an explanation, unless the verdict passes."""

    def __init__(self, request: pytest.FixtureRequest) -> None:
        self._request, self._options = request, request.config.option
        self._shelf = shelves.shelf_of(request.path, request.config)
        self._stem = shelves.stem_of(request.node)
        self._claimed: set[Path] = set()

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
        **keywords: Any,
    ) -> Outcome:
        """Check `function(*arguments, **keywords)`, or a declared case, against R."""
        __tracebackhide__ = True
        case = self._case(function, arguments, keywords)
        return self.check_seeds(case, [case.seed], tolerances=tolerances, recording=recording)[0]

    def check_seeds(
        self,
        case: Case,
        seeds: Iterable[Any],
        *,
        tolerances: Tolerances = STRICT,
        recording: Path | None = None,
    ) -> list[Outcome]:
        """Check a case for each seed, with one compact recording."""
        __tracebackhide__ = True
        path = recording or self._claim("")
        with _plain_failures():
            outcomes = judging.check_seeds(case, seeds, path, mode=self.mode, tolerances=tolerances)
        for outcome in outcomes:
            self._count(LIVE if outcome.live else RECORDED, outcome.verdict.value)
        if not path.exists():
            self._count(UNRECORDED)
        if failed := [outcome for outcome in outcomes if not outcome.passed]:
            head = [f"{len(failed)} of {len(outcomes)} seeds fail"] if len(outcomes) > 1 else []
            pytest.fail("\n\n".join([*head, *map(self._explain, failed[:_MOST_EXPLAINED])]))
        return outcomes

    def baseline(
        self, function: Any, /, *arguments: Any, tolerances: Tolerances = STRICT, **keywords: Any
    ) -> Outcome:
        """Check a call, a case, or an estimator and its data, against the port's own stored result."""
        __tracebackhide__ = True
        if hasattr(function, "get_params"):
            case = baselines.estimator_case(self._stem, function, *arguments, **keywords)
        else:
            case = self._case(function, arguments, keywords)
        with _plain_failures():
            path = self._claim("~baseline")
            outcome = baselines.check_baseline(case, path, self._options.update_baselines, tolerances)
        self._count(BASELINE, outcome.verdict.value)
        if not outcome.passed:
            pytest.fail(f"{outcome.explain()}\nIf the change is intended, run pytest --update-baselines")
        return outcome

    def stored(self, name: str, generate: Callable[[], Any]) -> Any:
        """Generated data, kept with the recordings so that every platform checks the same bits."""
        __tracebackhide__ = True
        path = self._shelf / "inputs" / f"{shelves.file_stem(name)}.json"
        writing = self._options.record_r or self._options.update_baselines
        remedy = "To store it, run pytest --record-r or --update-baselines (after deleting a damaged file)"
        with _plain_failures():
            return recordings.stored_input(path, generate if writing else None, remedy)

    def finish(self) -> None:
        """After a test that passed, no recording of its own may be left unused."""
        own = [
            *shelves.recordings_in(self._shelf, self._stem),
            *shelves.recordings_in(self._shelf, f"{self._stem}~*"),
        ]
        for path in sorted(set(own) - self._claimed):
            if not (self._options.record_r or self._options.update_baselines):
                pytest.fail(
                    f"{path} is orphaned: its test no longer uses it. Delete it, or run pytest --record-r",
                    False,
                )
            path.unlink()

    def _case(self, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Case:
        __tracebackhide__ = True
        if isinstance(function, Case):
            if arguments or keywords:
                raise TypeError("a Case holds its own arguments, and takes no more")
            return function
        if not (inspect.isfunction(function) and function.__module__.startswith("pyclustrd.")):
            raise TypeError(f"expected a function such as pyclustrd.cluspca, or a Case, not {function!r:.80}")
        signature = inspect.signature(function)
        given = signature.bind(*arguments, **keywords).arguments
        for name, parameter in signature.parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                given.update(given.pop(name, {}))
        data, seed = given.pop(next(iter(signature.parameters))), given.pop("seed", None)
        if seed is None and "seed" in signature.parameters:
            raise ValueError(f"pass seed= to {function.__name__}: without one, no two runs start alike")
        return Case(self._stem, function.__name__, data, given, seed)

    def _claim(self, kind: str) -> Path:
        path, number = self._shelf / f"{self._stem}{kind}.json", 1
        while path in self._claimed:
            number += 1
            path = self._shelf / f"{self._stem}{kind}~{number}.json"
        self._claimed.add(path)
        return path

    def _count(self, source: str, verdict: str = "") -> None:
        self._request.node.user_properties.append(("pyclustrd", (source, verdict)))

    def _explain(self, outcome: Outcome) -> str:
        script = self._request.getfixturevalue("tmp_path_factory").mktemp("parity") / "reproduce.R"
        script.write_text(r_script(outcome.case), encoding="utf-8")
        return f"{outcome.explain()}\nTo reproduce R's side: Rscript {script}"


@contextmanager
def _plain_failures() -> Iterator[None]:
    """The message says all there is to say, so it comes without a traceback."""
    try:
        yield
    except (RFailure, recordings.RecordingError) as failure:
        raise pytest.fail.Exception(str(failure), pytrace=False) from None
