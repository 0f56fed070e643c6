"""The pytest project: a test for each call, with its data and what the script got."""

from __future__ import annotations

import textwrap
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from pyclustrd.core.summary import Summarised
from pyclustrd.parity import RECORDINGS, SCRIPT_CALL
from pyclustrd.parity.engine.verdicts import Verdict
from pyclustrd.parity.migration import findings
from pyclustrd.parity.migration.capture import RCall, Run, read_call
from pyclustrd.parity.migration.inputs import Inputs, identifier
from pyclustrd.parity.migration.steps import Step, checked
from pyclustrd.parity.migration.translation import PythonCall, Untranslatable, Written, literal
from pyclustrd.parity.r.locate import RFailure
from pyclustrd.parity.r.values import fields_of

_MOST_QUOTED, _WIDTH = 8, 100  # the lines of R in a comment, and the columns of Python
_EXPECTED_FAILURE = (
    '@pytest.mark.xfail(raises=Undecided, strict=False, reason="R\'s answer hangs on rounding")'
)


def module_of(script: Path) -> str:
    return f"test_{identifier(script.stem) or 'script'}"


def recordings_of(script: Path) -> Path:
    """Where the `parity` fixture looks for the module's files."""
    return Path(RECORDINGS, module_of(script))


class Project:
    """Checks calls one by one, and writes what their tests will need into these two folders."""

    def __init__(self, calls: Path, inputs: Path) -> None:
        self._calls, self._inputs = calls, Inputs(inputs)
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
                step = self._with_test(step, call, f"test_{number:0{width}}_{call.name.lower()}")
            except Untranslatable as obstacle:
                step = replace(step, obstacle=str(obstacle))
            except RFailure as failure:
                step, self.r_failed = replace(step, obstacle=str(failure)), True
            self.steps.append(step)
            report(step)

    def _with_test(self, step: Step, call: RCall, test: str) -> Step:
        step, python, script_call = checked(step, call)
        step = replace(step, test=test, in_python=self._source(python, call))
        assert step.outcome is not None
        script_call.write(self._calls / f"{_call_name(step)}.json", python, step.outcome, self._inputs)
        return step

    def _source(self, python: PythonCall, call: RCall) -> str:
        self._imports.add(("pyclustrd", python.name))
        lines = [f"data = {self._spelt(python.data, call.data_name or f'for_{python.name}')}"]
        if python.left_out:
            lines.append(f"data = data.drop(columns=[{', '.join(map(literal, python.left_out))}])")
        keywords = [f"{name}={self._spelt(value, name)}" for name, value in python.keywords.items()]
        words = [python.name, "data", *keywords]
        if len(check := f"parity.check({', '.join(words)})") > _WIDTH - 4:
            check = f"parity.check{_one_a_line(words)}"
        return "\n".join([*lines, check])

    def _spelt(self, value: Any, name: str) -> str:
        if isinstance(value, Written):
            if hasattr(value.value, "state"):
                self._imports.add(("pyclustrd", "RRandom"))
            if callable(value.value):
                self._imports.add(("pyclustrd", value.source))
            return value.source
        stored = f'parity.stored("{self._inputs.store(value, "stream" if name == "seed" else name)}")'
        if not isinstance(value, Summarised):
            return stored
        if any(isinstance(field, Summarised) for field in fields_of(value).values()):
            self._imports.add(("pyclustrd.parity", "from_fields"))
            return f"from_fields({stored})"
        self._imports.add((type(value).__module__, type(value).__name__))
        return f"{type(value).__name__}(**{stored})"

    def module(self, script: Path) -> str:
        """The text of the test file."""
        tested = [step for step in self.steps if step.test]
        needed = set(self._imports)
        if any(map(_is_undecided, tested)):
            needed.add(("pyclustrd.parity.plugin", "Undecided"))
        homes = groupby(sorted(needed), key=lambda pair: pair[0])
        imports = [_import(home, [name for _, name in names]) for home, names in homes]
        head = [
            '"""Each call of a ported function in an R script, checked against what the script got."""',
            "",
            f"# Written by `pyclustrd migrate` from {_printable(script.name)}",
            *(["", "import pytest", "", *imports] if tested else []),
        ]
        return (
            "\n\n\n".join(
                ["\n".join(head), *(_test(step) if step.test else _no_test(step) for step in self.steps)]
            )
            + "\n"
        )


def _import(home: str, names: list[str]) -> str:
    line = f"from {home} import {', '.join(names)}"
    return line if len(line) <= _WIDTH else f"from {home} import {_one_a_line(names)}"


def _one_a_line(words: list[str]) -> str:
    return "\n".join(["(", *(f"    {word}," for word in words), ")"])


def _test(step: Step) -> str:
    found = findings.as_text(step, _WIDTH - 2)
    lines = [
        f"# line {step.line}: {step.in_r[0]}",
        *(f"#   {line}".rstrip() for line in step.in_r[1:]),
        *map(_comment, ["", *found] if found else []),
        *([_EXPECTED_FAILURE] if _is_undecided(step) else []),
        f'@pytest.mark.{SCRIPT_CALL}("{_call_name(step)}")',
        f"def {step.test}(parity):",
        textwrap.indent(step.in_python, "    "),
    ]
    return "\n".join(lines)


def _no_test(step: Step) -> str:
    reason = f"No test for {step.function} in line {step.line}: {step.obstacle}"
    return "\n".join(map(_comment, textwrap.wrap(reason, _WIDTH - 2, max_lines=_MOST_QUOTED)))


def _comment(line: str) -> str:
    return f"# {_printable(line)}".rstrip()


def _call_name(step: Step) -> str:
    return step.test.removeprefix("test_")


def _is_undecided(step: Step) -> bool:
    return step.outcome is not None and step.outcome.verdict is Verdict.UNDECIDED


def _quoted(lines: list[str]) -> list[str]:
    shown = textwrap.dedent("\n".join(lines[:_MOST_QUOTED]).expandtabs(2)).strip().split("\n")
    return [*map(_printable, shown), *(["..."] if len(lines) > _MOST_QUOTED else [])]


def _printable(text: str) -> str:
    """No character that could end a comment, or hide what follows it."""
    return "".join(c if c.isprintable() else " " for c in text[:300]).rstrip()
