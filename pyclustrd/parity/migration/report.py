"""What a migration found, for the terminal and as a page."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

import pyclustrd
from pyclustrd import pages
from pyclustrd.parity.engine.verdicts import Outcome
from pyclustrd.parity.migration.capture import Run, ported_names
from pyclustrd.parity.migration.project import Step, module_of
from pyclustrd.parity.report import text


def line(step: Step) -> str:
    head = f"line {step.line:<5}{step.function:<17}"
    if step.outcome is None:
        return f"{head}no test: {step.obstacle}"
    times = f"R {duration(step.outcome.theirs.seconds)}, the port {duration(step.seconds)}"
    head += f"{step.outcome.title} ({times})"
    return head if step.outcome.passed else f"{head}\n{step.outcome.explain()}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def outcomes_of(steps: list[Step]) -> list[Outcome]:
    return [step.outcome for step in steps if step.outcome]


def closing_lines(run: Run, steps: list[Step]) -> list[str]:
    outcomes = outcomes_of(steps)
    lines = [text.closing_line(outcomes) if outcomes else "The script made no call that could be checked."]
    if untested := len(steps) - len(outcomes):
        lines.append(f"{untested} call(s) have no test.")
    return lines + [
        f"{count:,} more call(s) of {name} in line {at} were only counted. --max-calls keeps more."
        for (name, at), count in run.beyond.items()
    ]


def stop_line(run: Run) -> str | None:
    if run.stop is None:
        return None
    place = (
        f"in the statement that begins in line {run.stop.line}" if run.stop.line else "before its first line"
    )
    return f"The script stopped {place}, so any later calls are missing."


def as_html(script: Path, run: Run, steps: list[Step]) -> str:
    offered, to_port = [], defaultdict(list)
    for package, name in run.functions:
        spelt = name.replace(".", "_")
        if spelt in dir(pyclustrd) and callable(getattr(pyclustrd, spelt)) and name != "load":
            if name not in ported_names():
                offered.append((name, f"pyclustrd.{spelt}"))
        elif (
            not spelt.startswith("_") and name != "copy" and callable(getattr(pyclustrd.RRandom, spelt, None))
        ):
            offered.append((name, f"RRandom.{spelt}"))
        else:
            to_port[package].append(name)
    named = {name for _, name in run.functions} & set(ported_names())
    outcomes = outcomes_of(steps)
    versions = {name: version for outcome in outcomes for name, version in outcome.theirs.versions.items()}
    return pages.render(
        Path(__file__).with_name("report.html"),
        script=script.name,
        module=module_of(script),
        steps=steps,
        duration=duration,
        closing=closing_lines(run, steps),
        versions=", ".join(f"{name} {version}" for name, version in versions.items()),
        stop=run.stop,
        stop_line=stop_line(run),
        unreached=sorted(named - {step.function for step in steps}),
        offered=offered,
        to_port=to_port,
    )
