"""Two fits of one model on one table, brought to the same cluster numbers and axes."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import subspace_angles

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.parity.engine import alignment
from pyclustrd.parity.engine.checks import (
    Check,
    Comparison,
    Tolerances,
    View,
    close,
    equal,
    failed,
    some,
    unlisted,
)
from pyclustrd.parity.ported.reading import matrix, names_of, same_names
from pyclustrd.parity.r.values import Fields

# A fit counts as a local optimum if one more step would gain less than this share of its objective.
SETTLED = 1e-4
# Objectives below this share of the total sum of squares are differences of rounded numbers.
NEGLIGIBLE = 1e-12
# What the port keeps of its call, which R's results lack. The audit checks these.
PORT_ONLY = dict.fromkeys(["method", "alpha", "rotation", "seed", "solution"])


class Malformed(ValueError):
    """A result that is no fit of the data at all."""


@dataclass(frozen=True)
class FitArrays:
    fields: Fields
    labels: Ints
    loadings: Floats
    reported: float

    @classmethod
    def of(
        cls, fields: Fields, labels: Any, loadings: Any, reported: Any, shape: tuple[int, ...]
    ) -> FitArrays:
        labels, loadings = np.asarray(labels, dtype=np.float64).ravel(), matrix(loadings)
        if (len(labels), len(loadings)) != shape or not loadings.size:
            raise Malformed(
                f"{len(labels)} labels and {loadings.shape} loadings are no fit of data of shape {shape}"
            )
        if not (np.isin(labels, np.arange(shape[0]) + 1).all() and np.isfinite(loadings).all()):
            raise Malformed("the labels are not whole numbers from 1, or the loadings are not finite")
        if not loadings.any():
            raise Malformed("all loadings are zero")
        return cls(fields, labels.astype(np.int64) - 1, loadings, float(np.asarray(reported).item()))


@dataclass(frozen=True)
class Objective:
    """What a comparison needs to know of a model: its objective and its constraints."""

    name: str
    value: Callable[[Ints, Floats], float]
    one_more_step: Callable[[FitArrays], float]  # the objective after it
    sound: Callable[[Floats], bool]  # whether loadings meet the model's constraints
    higher_is_better: bool = False
    free_rotation: bool = False


class Pairing:
    """One label matching and one axis alignment, which every field of `b` then goes through.

    `frames` cut each fit down to the axes that the model determines.
    """

    def __init__(
        self,
        a: FitArrays,
        b: FitArrays,
        model: Objective,
        tolerances: Tolerances,
        frames: tuple[Floats, Floats] | None = None,
    ) -> None:
        if a.loadings.shape != b.loadings.shape:
            raise Malformed(f"the fits have {a.loadings.shape[1]} and {b.loadings.shape[1]} dimensions")
        if a.labels.max() != b.labels.max():
            raise Malformed(f"the fits have {a.labels.max() + 1} and {b.labels.max() + 1} clusters")
        self.a, self.b, self.model, self.tolerances = a, b, model, tolerances
        self.renumber = alignment.match_labels(a.labels, b.labels)
        self.order = np.argsort(self.renumber)  # b's clusters, in a's order
        self.frame, other = frames or (np.eye(a.loadings.shape[1]),) * 2
        align = alignment.best_rotation if model.free_rotation or frames else alignment.signed_order
        turn = align(a.loadings @ self.frame, b.loadings @ other)
        self.turn = other @ turn
        self.realigned = bool(
            (self.order != np.arange(len(self.order))).any() or (np.abs(np.diag(turn)) < 1 - 1e-12).any()
        )

    def numbers(self, name: str, a: Any, b: Any) -> Check:
        return close(name, a, b, self.tolerances.field)

    def on_axes(self, name: str, a: Any, b: Any, floor: float = 0.0) -> Check:
        with np.errstate(invalid="ignore"):  # R's can be infinite
            return close(name, matrix(a) @ self.frame, matrix(b) @ self.turn, self.tolerances.field, floor)

    def centroids(self, name: str, a: Any, b: Any) -> Check:
        # The centroid of a single cluster of centred data is zero but for rounding.
        floor = float(len(self.order) == 1)
        ours, theirs = matrix(a) @ self.frame, matrix(b)[self.order] @ self.turn
        return close(name, ours, theirs, self.tolerances.field, floor)

    def by_cluster(self, name: str, a: Any, b: Any) -> Check:
        return equal(name, a, np.atleast_1d(np.asarray(b))[self.order])

    def compare(
        self,
        scaled: Floats,
        data: Any,
        rules: Mapping[str, Callable[[str, Any, Any], Check] | None],
        more: tuple[Check, ...] = (),
        **measures: Any,
    ) -> Comparison:
        """Check the partition, subspace and objective, then each field by its rule. None leaves one out."""
        a, b, model, tolerances = self.a, self.b, self.model, self.tolerances
        ours, theirs = a.loadings @ self.frame, b.loadings @ self.turn
        angles = subspace_angles(ours, theirs)
        turns = alignment.axis_turns(ours, theirs)
        turned = some(
            f"axis {axis + 1} turned by {math.degrees(turns[axis]):.3g} degrees"
            for axis in np.argsort(-turns)
            if turns[axis] > tolerances.angle
        )
        first, second = (model.value(fit.labels, fit.loadings) for fit in (a, b))
        floor = NEGLIGIBLE * float((scaled**2).sum())

        def objectives(name: str, one: float, other: float) -> Check:
            return close(name, one, other, tolerances.objective, floor)

        honest = [
            objectives(f"{model.name} of the first fit, reported and recomputed", a.reported, first),
            objectives(f"{model.name} of the second fit, reported and recomputed", b.reported, second),
        ]
        rows = names_of(data)
        partition = alignment.partition_check("partition", a.labels, b.labels, rows)
        subspace = Check("subspace", float(angles.max()), tolerances.angle, turned)
        checks = [partition, *more, subspace, objectives("objective", first, second), *honest]
        checks.append(objectives(model.name, a.reported, b.reported))
        for name, rule in rules.items():
            if rule is not None and name in a.fields and name in b.fields:
                checks.append(_apply(rule, name, a.fields[name], b.fields[name]))
        checks += unlisted(a.fields, b.fields, [*rules, model.name])

        local_optima = (
            not (partition.passed and subspace.passed)
            and all(check.passed for check in honest)
            and all(
                model.sound(fit.loadings) and abs(model.one_more_step(fit) - now) <= SETTLED * now + floor
                for fit, now in ((a, first), (b, second))
            )
        )
        index = pd.RangeIndex(1, len(scaled) + 1) if rows is None else pd.Index(rows)
        return Comparison(
            checks,
            rand=alignment.adjusted_rand(a.labels, b.labels),
            angles=angles,
            objectives=(first, second),
            higher_is_better=model.higher_is_better,
            local_optima=local_optima,
            realigned=self.realigned,
            views=(
                View(a.labels, scaled @ ours, ours, index),
                View(self.renumber[b.labels], scaled @ theirs, theirs, index),
            ),
            notes=[note for note in [turned] if note and subspace.passed],
            **measures,
        )


def _apply(rule: Callable[[str, Any, Any], Check], name: str, a: Any, b: Any) -> Check:
    try:
        return rule(name, a, b)
    except (ValueError, IndexError):
        return failed(name, f"shapes {np.shape(a)} and {np.shape(b)} do not suit the fits")


def orthonormal(loadings: Floats) -> bool:
    return bool(np.allclose(loadings.T @ loadings, np.eye(loadings.shape[1]), rtol=0, atol=1e-6))


def name_checks(a: Fields, b: Fields, *fields: str) -> tuple[Check, ...]:
    """Row names, where both sides have some."""
    return tuple(check for f in fields for check in same_names(f, names_of(a.get(f)), names_of(b.get(f))))


def incomparable(fault: Malformed) -> Comparison:
    return Comparison([failed("shape", str(fault))])
