"""R's numbers beside the port's, for a call in which they differ."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from pyclustrd.parity.engine.checks import MALFORMED, some
from pyclustrd.parity.engine.verdicts import Outcome
from pyclustrd.parity.r.values import Fields, fields_of

# The fields that users report: the objectives, the choice of tuneclus, and the indices of the bootstraps.
_REPORTED = ("criterion", "F", "tot_withinss", "nclusbest", "ndimbest", "critbest")
_AVERAGED = ("rand", "moc", "Jaccard")
_MOST_OTHERS = 4

Row = tuple[str, str, str]
OTHERS = "Where other fields differ most, with pyclustrd's value before R's:"
_HEADINGS: Row = ("", "R", "pyclustrd")


def rows(outcome: Outcome) -> list[Row]:
    """A name, R's number and the port's. There are none where the two agree, or where one gave no result."""
    if outcome.verdict.agreed or outcome.comparison is None:
        return []
    theirs, ours = (_reported(side) for side in (outcome.theirs.value, outcome.ours))
    return [(name, theirs[name], ours[name]) for name in ours if name in theirs]


def others(outcome: Outcome) -> list[str]:
    """The worst entry of each other field that differs, once clusters and axes are aligned."""
    if outcome.comparison is None or outcome.verdict.agreed:
        return []
    fields = {*fields_of(outcome.ours), "partition"} - {*_REPORTED, *_AVERAGED, "size"}
    failures = [check for check in outcome.comparison.failures if check.detail]
    off = [check for check in failures if check.name in fields]
    if not off and all(in_r == in_port for _, in_r, in_port in rows(outcome)):
        off = failures  # such as the labels of one resample
    lines = [f"{check.name}: {check.detail}" for check in off[:_MOST_OTHERS]]
    if rest := off[_MOST_OTHERS:]:
        lines.append(f"and {some(check.name for check in rest)}")
    return lines


def as_text(outcome: Outcome) -> list[str]:
    table = [_HEADINGS, *found] if (found := rows(outcome)) else []
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = [f"{name:<{widths[0]}}  {r:>{widths[1]}}  {port:>{widths[2]}}" for name, r, port in table]
    if rest := others(outcome):
        lines += [OTHERS, *(f"  {line}" for line in rest)]
    return lines


def _reported(result: Any) -> dict[str, str]:
    found: dict[str, str] = {}
    with suppress(*MALFORMED):  # a script's own method can return anything
        found.update(_numbers(result))
    return found


def _numbers(result: Any) -> Iterator[tuple[str, str]]:
    fields: Fields = {name.replace(".", "_"): value for name, value in fields_of(result).items()}
    yield from ((name, _digits(fields[name])) for name in _REPORTED if name in fields)
    if "size" in fields:
        yield "size", some(np.ravel(fields["size"]).astype(int), 12)
    for name in filter(fields.__contains__, _AVERAGED):
        means = np.atleast_2d(np.asarray(fields[name], dtype=float).T).mean(axis=1)
        if "nclusrange" in fields:
            labels = [f"{count:g} clusters" for count in np.ravel(fields["nclusrange"])]
        else:
            labels = [f"cluster {number + 1}" for number in range(len(means))]
        for label, mean in zip(labels, means, strict=True):
            yield f"mean {name}, {label}", _digits(mean)
    if "clusobjbest" in fields:
        yield from ((f"{name} of the best fit", value) for name, value in _numbers(fields["clusobjbest"]))


def _digits(number: Any) -> str:
    return f"{np.ravel(number)[0]:.6g}"
