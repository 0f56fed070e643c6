"""What a migration found, for the terminal and as a page."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

import pyclustrd
from pyclustrd import pages
from pyclustrd.parity.engine.verdicts import Outcome, tally
from pyclustrd.parity.migration import findings, side_by_side
from pyclustrd.parity.migration.capture import Run, ported_names
from pyclustrd.parity.migration.findings import Standing, standing
from pyclustrd.parity.migration.project import module_of
from pyclustrd.parity.migration.steps import Step

_WIDTH, _INDENT = 100, " " * 10


def line(step: Step) -> str:
    head = f"line {step.line:<5}{step.function:<17}"
    if step.outcome is None:
        return f"{head}no test: {step.obstacle}"
    head += "{} (R {}, the port {})".format(title(step.outcome), *map(duration, step.seconds))
    if standing(step.outcome) is Standing.FAILED:
        return "\n".join([head, *step.remarks, step.outcome.explain()])
    return "\n".join([head, *(_INDENT + line for line in findings.as_text(step, _WIDTH - len(_INDENT)))])


def title(outcome: Outcome) -> str:
    return f"refused: {outcome.title}" if standing(outcome) is Standing.REFUSED else outcome.title


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def outcomes_of(steps: list[Step]) -> list[Outcome]:
    return [step.outcome for step in steps if step.outcome]


def closing_lines(run: Run, steps: list[Step]) -> list[str]:
    outcomes = outcomes_of(steps)
    lines = _counts(outcomes) if outcomes else ["The script made no call that could be checked."]
    if untested := len(steps) - len(outcomes):
        lines.append(f"{untested} call(s) have no test.")
    return lines + [
        f"{count:,} more call(s) of {name} in line {at} were only counted. --max-calls keeps more."
        for (name, at), count in run.beyond.items()
    ]


def _counts(outcomes: list[Outcome]) -> list[str]:
    """The passes, and then each kind of call that is counted apart from them."""
    lines = []
    for kind in Standing:
        alike = [outcome for outcome in outcomes if standing(outcome) is kind]
        verdicts = tally((each.verdict.value, [entry.name for entry in each.differences]) for each in alike)
        head = f"{len(alike)} of {len(outcomes)} {kind.value}"
        if alike and kind is Standing.UNDECIDED:
            lines.append(f"{head}, and written as expected to fail.")
        elif alike or kind is Standing.PASSED:
            lines.append(f"{head}: {verdicts}." if alike else f"{head}.")
    return lines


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
        findings=findings,
        side_by_side=side_by_side,
        closing=closing_lines(run, steps),
        versions=", ".join(f"{name} {version}" for name, version in versions.items()),
        stop=run.stop,
        stop_line=stop_line(run),
        unreached=sorted(named - {step.function for step in steps}),
        offered=offered,
        to_port=to_port,
    )
