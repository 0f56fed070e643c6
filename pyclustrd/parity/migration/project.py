"""The pytest project: a test for each call, with its data and its recording."""

from __future__ import annotations

import re
import textwrap
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.summary import Summarised
from pyclustrd.parity import RECORDINGS
from pyclustrd.parity.engine import recordings
from pyclustrd.parity.engine.judging import Mode, check
from pyclustrd.parity.engine.verdicts import Outcome, Verdict
from pyclustrd.parity.file_names import stems
from pyclustrd.parity.migration.capture import RCall, Run, read_call
from pyclustrd.parity.migration.translation import PythonCall, Untranslatable, Written, translate
from pyclustrd.parity.r.locate import RFailure
from pyclustrd.parity.r.values import digest, encode, stored_fields

MOST_NUMBERS = 20_000_000  # in the data and result of one call: 400 MB of JSON
_MOST_QUOTED, _WIDTH = 8, 100  # the lines of R in a comment, and the columns of Python


@dataclass(frozen=True)
class Step:
    """A call of the script, and what became of it."""

    function: str
    line: int
    in_r: list[str]
    test: str = ""
    in_python: str = ""
    outcome: Outcome | None = None
    seconds: float | None = None  # the port's, once it is compiled
    obstacle: str | None = None  # why it has no test


def module_of(script: Path) -> str:
    return f"test_{_identifier(script.stem) or 'script'}"


def recordings_of(script: Path) -> Path:
    """Where the `parity` fixture looks for the module's recordings."""
    return Path(RECORDINGS, module_of(script))


class Project:
    """Checks calls against R one by one, and writes what their tests will need."""

    def __init__(self, folder: Path, inputs: Path) -> None:
        self._folder, self._inputs = folder, inputs
        self._stored: dict[str, str] = {}  # the name of each input, by its digest
        self._imports: set[tuple[str, str]] = set()
        self.steps: list[Step] = []
        self.r_failed = False  # in the check of a call

    def add_all(self, run: Run, report: Callable[[Step], None]) -> None:
        width = len(str(len(run.saved)))
        for number, path in enumerate(run.saved, 1):
            call = read_call(path)
            quoted = run.source[call.lines[0] - 1 : call.lines[1]]
            step = Step(call.name, int(call.lines[0]), _quoted(quoted))
            try:
                step = self._checked(step, call, f"test_{number:0{width}}_{call.name.lower()}")
            except Untranslatable as obstacle:
                step = replace(step, obstacle=str(obstacle))
            except RFailure as failure:
                step, self.r_failed = replace(step, obstacle=str(failure)), True
            self.steps.append(step)
            report(step)

    def _checked(self, step: Step, call: RCall, test: str) -> Step:
        recording = self._folder / f"{test}.json"
        try:
            python = translate(call)
            case = replace(python.case, name=test)
            if (size := _size(case.data) + _size(case.port_answer().value)) > MOST_NUMBERS:
                raise Untranslatable(f"it has {size:,} numbers to store, and the limit is {MOST_NUMBERS:,}")
            outcome = check(case, recording, mode=Mode.RECORD)
        except (TypeError, ValueError, NotImplementedError) as refusal:
            raise Untranslatable(f"the port does not take this call: {refusal}") from None
        if outcome.verdict is Verdict.REFUSED:
            recording.unlink()
            raise Untranslatable(f"it fails on both sides ({outcome.reason})")
        began = time.perf_counter()
        case.port_answer()
        seconds = time.perf_counter() - began
        return replace(
            step, test=test, in_python=self._source(python, call), outcome=outcome, seconds=seconds
        )

    def _source(self, python: PythonCall, call: RCall) -> str:
        self._imports.add(("pyclustrd", python.name))
        data = f"data = {self._spelt(python.data, call.data_name or f'for_{python.name}')}"
        keywords = [f"{name}={self._spelt(value, name)}" for name, value in python.keywords.items()]
        words = [python.name, "data", *keywords]
        if len(line := f"parity.check({', '.join(words)})") > _WIDTH - 4:
            line = "\n".join(["parity.check(", *(f"    {word}," for word in words), ")"])
        return f"{data}\n{line}"

    def _spelt(self, value: Any, name: str) -> str:
        if isinstance(value, Written):
            if hasattr(value.value, "state"):
                self._imports.add(("pyclustrd", "RRandom"))
            return value.source
        key = digest(encode(value))
        if key not in self._stored:
            stem = "stream" if name == "seed" else _identifier(name) or "data"
            taken = Counter(each.partition("-")[0] for each in self._stored.values())[stem]
            self._stored[key] = f"{stem}-{taken + 1}" if taken else stem
            recordings.stored_input(self._inputs / f"{stems(self._stored[key])[0]}.json", lambda: value, "")
        stored = f'parity.stored("{self._stored[key]}")'
        if not isinstance(value, Summarised):
            return stored
        self._imports.add((type(value).__module__, type(value).__name__))
        return f"{type(value).__name__}(**{stored})"

    def module(self, script: Path) -> str:
        """The text of the test file."""
        homes = groupby(sorted(self._imports), key=lambda pair: pair[0])
        imports = [f"from {home} import {', '.join(name for _, name in names)}" for home, names in homes]
        head = [
            '"""Each call of a ported function in an R script, checked against R."""',
            "",
            f"# Written by `pyclustrd migrate` from {_printable(script.name)}",
            *([""] if imports else []),
            *imports,
        ]
        tests = [
            "\n".join(
                [
                    f"# line {step.line}: {step.in_r[0]}",
                    *(f"#   {line}".rstrip() for line in step.in_r[1:]),
                    f"def {step.test}(parity):",
                    textwrap.indent(step.in_python, "    "),
                ]
            )
            for step in self.steps
            if step.test
        ]
        return "\n\n\n".join(["\n".join(head), *tests]) + "\n"


def _size(value: Any) -> int:
    if isinstance(value, dict) or is_dataclass(value):
        return sum(map(_size, stored_fields(value).values()))
    return int(value.size) if isinstance(value, np.ndarray | pd.Series | pd.DataFrame) else 1


def _quoted(lines: list[str]) -> list[str]:
    shown = textwrap.dedent("\n".join(lines[:_MOST_QUOTED]).expandtabs(2)).strip().split("\n")
    return [*map(_printable, shown), *(["..."] if len(lines) > _MOST_QUOTED else [])]


def _printable(text: str) -> str:
    """No character that could end a comment, or hide what follows it."""
    return "".join(c if c.isprintable() else " " for c in text[:300]).rstrip()


def _identifier(name: str) -> str:
    """Also the name of a file, on any platform."""
    return re.sub(r"[^a-z0-9]+", "_", name.lower())[:60].strip("_")
