"""What a comparison of two results is made of: checks, each an error against its tolerance."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.inputs import check_number
from pyclustrd.parity.r.values import Fields

# Results that agree this closely differ only in the order of their floating-point operations.
ROUNDING = 1e-9
# What reading a result raises when a field is missing, or is not the kind of value that it should be.
MALFORMED = (AttributeError, LookupError, TypeError, ValueError)


@dataclass(frozen=True)
class Tolerances:
    angle: float = 1e-6  # the largest principal angle between the loading subspaces, in radians
    objective: float = 1e-9  # relative
    field: float = 1e-6  # the largest error in any other field, relative to its largest entry

    def __post_init__(self) -> None:
        for each in fields(self):
            check_number(f"the {each.name} tolerance", getattr(self, each.name), 0, 1)


STRICT = Tolerances()


@dataclass(frozen=True)
class Check:
    name: str
    error: float
    tolerance: float
    detail: str = ""  # where the error is, for people

    @property
    def family(self) -> str:
        """The name without the part that it is about: "grid" for "grid[3, 2]"."""
        return self.name.partition("[")[0]

    @property
    def passed(self) -> bool:
        return bool(self.error <= self.tolerance)  # false for NaN

    def __str__(self) -> str:
        size = f"error {self.error:.3g}, tolerance {self.tolerance:g}" if math.isfinite(self.error) else ""
        return f"{self.name}: " + "; ".join(filter(None, [size if self.tolerance else "", self.detail]))


@dataclass(frozen=True, eq=False)
class View:
    """A fit as it is plotted beside another."""

    labels: Ints
    scores: Floats
    loadings: Floats
    row_names: pd.Index


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Two results side by side. The measures after `checks` are None where a function has no such thing."""

    checks: Sequence[Check]
    rand: float | None = None  # adjusted Rand index of the rows
    variable_rand: float | None = None
    angles: Floats | None = None  # principal angles in radians, largest first
    objectives: tuple[float, float] | None = None  # recomputed from the data
    higher_is_better: bool = False
    local_optima: bool = False  # each fit is sound and settled on its own
    realigned: bool = False  # clusters had to be renumbered, or axes reordered or rotated
    views: tuple[View, View] | None = None  # the second is aligned to the first
    notes: Sequence[str] = field(default=())

    @property
    def angle(self) -> float | None:
        return None if self.angles is None else float(self.angles.max(initial=0))

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if not check.passed]

    @property
    def passed(self) -> bool:
        return bool(self.checks) and not self.failures

    @property
    def identical(self) -> bool:
        """Equal up to rounding and the signs of whole axes."""
        return self.passed and not self.realigned and all(check.error <= ROUNDING for check in self.checks)

    @property
    def advantage(self) -> float | None:
        """How much better the first objective is than the second, as a share of the larger."""
        if self.objectives is None:
            return None
        first, second = self.objectives
        gain = (first - second) / (max(abs(first), abs(second)) or 1)
        return gain if self.higher_is_better else -gain

    def explain(self) -> str:
        measures = {
            "adjusted Rand": self.rand,
            "of the variables": self.variable_rand,
            "largest angle": self.angle,
        }
        facts = [f"{name} {value:.6g}" for name, value in measures.items() if value is not None]
        if self.objectives is not None:
            facts.append("objectives {:.12g} and {:.12g}".format(*self.objectives))
        head = f"{len(self.checks) - len(self.failures)} of {len(self.checks)} checks pass"
        lines = [*self.notes, *map(str, self.failures)]
        return "\n  ".join([f"{head}: {', '.join(facts)}" if facts else head, *lines])

    __repr__ = explain


def close(name: str, a: Any, b: Any, tolerance: float, floor: float = 0.0) -> Check:
    """The largest difference, relative to the largest entry or to `floor` if that is more."""
    first, second = (np.atleast_1d(np.asarray(side, dtype=np.float64)) for side in (a, b))
    if first.shape != second.shape:
        return Check(name, math.inf, tolerance, f"shapes {first.shape} and {second.shape}")
    same = (first == second) | (np.isnan(first) & np.isnan(second))
    if same.all():
        return Check(name, 0.0, tolerance)
    with np.errstate(invalid="ignore"):
        errors = np.where(same, 0, np.nan_to_num(np.abs(first - second), nan=np.inf, posinf=np.inf))
    worst = np.unravel_index(errors.argmax(), errors.shape)
    size = max(floor, *(np.abs(side[np.isfinite(side)]).max(initial=0) for side in (first, second)))
    place = f" at {[int(index) + 1 for index in worst]}" if first.size > 1 else ""
    detail = f"{first[worst]:.12g} against {second[worst]:.12g}{place}"
    return Check(name, float(errors[worst] / (size or 1)), tolerance, detail)


def equal(name: str, a: Any, b: Any) -> Check:
    """Counts the entries that differ."""
    first, second = np.atleast_1d(np.asarray(a)), np.atleast_1d(np.asarray(b))
    if first.shape != second.shape:
        return Check(name, math.inf, 0, f"shapes {first.shape} and {second.shape}")
    differ = first != second
    if not differ.any():
        return Check(name, 0.0, 0)
    return Check(name, float(differ.sum()), 0, f"{some(first[differ])} against {some(second[differ])}")


def holds(name: str, condition: Any, otherwise: str) -> Check:
    return Check(name, 0.0, 0) if condition else failed(name, otherwise)


def failed(name: str, why: str) -> Check:
    return Check(name, math.inf, 0, why)


def unlisted(a: Fields, b: Fields, known: Collection[str]) -> list[Check]:
    """A failure for each field that is neither compared nor listed as left out."""
    others = [name for name in {**a, **b} if name not in known]
    return [failed(name, "this field is neither compared nor listed as left out") for name in others]


def some(items: Iterable[Any], most: int = 10) -> str:
    words = [str(item) for item in items]
    return ", ".join(words[:most]) + (f" and {len(words) - most} more" if len(words) > most else "")
