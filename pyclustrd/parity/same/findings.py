"""What differs between two leaves that have been aligned, and how that is put into words."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pyclustrd.parity.same.causes import usual_cause
from pyclustrd.parity.same.leaves import Leaf, Pair, Route, Tolerance
from pyclustrd.parity.same.names import side_by_side, times_of

_FIRST_YEAR = 1000  # smaller times only count periods, as when ts() is given no start
_SAME_TIME = 1e-5  # R's ts.eps


@dataclass(frozen=True)
class Difference:
    route: Route
    finding: str
    cause: str | None = None

    def __str__(self) -> str:
        path = "".join(f"[{step!r}]" for step in self.route)
        return f"value{path}: {self.finding}" + (f"\n  Likely cause: {self.cause}." if self.cause else "")


def of_names(route: Route, what: str, ours: pd.Index | None, theirs: pd.Index | None) -> Iterator[Difference]:
    if (sides := side_by_side(ours, theirs)) is None:
        return
    at = next((at for at, (own, other) in enumerate(zip(*sides, strict=False)) if own != other), 0)
    lead, start = ("... ", at) if at > 2 else ("", 0)
    own, other = (f"{lead}{names[start : start + 6]!r:.200}" for names in sides)
    cause = f"the {what} are the same, in another order" if sorted(sides[0]) == sorted(sides[1]) else None
    yield Difference(route, f"the {what} of ours are named {own}, and of theirs {other}", cause)


def of_shapes(route: Route, ours: Leaf, theirs: Leaf, tolerance: Tolerance) -> Difference:
    finding = f"ours is {ours.description}, theirs {theirs.description}"
    return Difference(route, finding, usual_cause(Pair(route, ours, theirs), tolerance))


def of_pair(pair: Pair, tolerance: Tolerance) -> Iterator[Difference]:
    route = pair.route
    ours, theirs = _as_text(pair.turned, pair.theirs), pair.theirs
    theirs = _as_text(theirs, ours) if theirs.kind != "text" else theirs
    if ours.kind != theirs.kind and not (ours.gaps.all() and theirs.na.all()):
        yield Difference(route, f"ours is {pair.ours.description}, theirs {theirs.description}")
        return
    axes = ["rows", "columns", *(f"axis {axis}" for axis in range(2, len(ours.shape)))]
    for axis, own, other in zip(axes, ours.names, theirs.names, strict=False):
        yield from of_names(route, axis, own, other)
    if ours.levels is not None and theirs.levels is not None:
        yield from of_names(route, "levels", ours.levels.rename("levels"), theirs.levels)
        if ours.ordered != theirs.ordered:
            yield Difference(route, f"only {'ours' if ours.ordered else 'theirs'} has ordered levels")
    if theirs.tsp and (finding := _of_times(ours, theirs)):
        yield Difference(route, finding)

    excess = (Tolerance(0) if pair.relabelled else tolerance).excess(ours, theirs)
    if count := np.count_nonzero(excess > 1):
        worst = tuple(map(int, np.unravel_index(excess.argmax(), excess.shape)))
        if pair.relabelled:
            finding = f"the partitions differ: {_entries(pair.ours, theirs, worst)}"
        else:
            best = f"with the best {' and '.join(pair.applied)}, " if pair.applied else ""
            finding = best + _entries(ours, theirs, worst) + _relative_error(ours, theirs, worst)
        share = f" ({count} of {excess.size} entries differ)" if excess.size > 1 else ""
        yield Difference(route, finding + share, usual_cause(pair, tolerance))


def _as_text(leaf: Leaf, other: Leaf) -> Leaf:
    """R holds the levels of a factor as text, whatever they were made of."""
    is_level = leaf.levels is not None or (other.levels is not None and leaf.kind in ("numbers", "flags"))
    return leaf.as_levels(other) if is_level and other.kind == "text" else leaf


def _of_times(ours: Leaf, theirs: Leaf) -> str | None:
    start, _, frequency = theirs.tsp
    expected = f"theirs starts at {start:.7g} with frequency {frequency:.7g}"
    if ours.tsp:
        same = np.allclose(ours.tsp, theirs.tsp, rtol=0, atol=_SAME_TIME)
        return (
            None
            if same
            else f"ours starts at {ours.tsp[0]:.7g} with frequency {ours.tsp[2]:.7g}, and {expected}"
        )
    index = ours.names[0]
    if index is None or (times := times_of(index, frequency)) is None or min(times[0], start) < _FIRST_YEAR:
        return None
    same = np.allclose(times, start + np.arange(len(times)) / frequency, rtol=0, atol=_SAME_TIME)
    return None if same else f"ours runs from {index[0]} to {index[-1]}, and {expected}"


def _entries(ours: Leaf, theirs: Leaf, at: tuple[int, ...]) -> str:
    steps = [
        str(index) if names is None else f"{index} ({str(names[index])!r})"
        for index, names in zip(at, theirs.names, strict=True)
    ]
    is_placed = ours.values.size > 1 or theirs.names[0] is not None
    place = f"at [{', '.join(steps)}], " if is_placed else ""
    return f"{place}ours is {ours.entry(at)} and theirs is {theirs.entry(at)}"


def _relative_error(ours: Leaf, theirs: Leaf, at: tuple[int, ...]) -> str:
    if not (ours.is_real and theirs.is_real and theirs.values[at]) or ours.na[at]:
        return ""
    error = abs(float(ours.values[at]) / float(theirs.values[at]) - 1)
    return f", a relative error of {error:.2g}" if math.isfinite(error) else ""
