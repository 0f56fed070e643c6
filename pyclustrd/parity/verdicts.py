"""The verdict on a case, with all that led to it."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from pyclustrd.parity.cases import Case
from pyclustrd.parity.checks import STRICT, Comparison, Tolerances
from pyclustrd.parity.session import RResult, unproved


class Verdict(Enum):
    IDENTICAL = "identical"  # up to rounding and the signs of whole axes
    SAME = "same solution"  # within the tolerances, once labels and axes are aligned
    TIE = "exact tie"  # shown to be one that rounding breaks
    KNOWN = "known difference"  # an entry of the register, shown to be at work
    OPTIMUM = "different local optimum"
    REFUSED = "refused by both"
    MISMATCH = "mismatch"

    @property
    def passed(self) -> bool:
        return self in (Verdict.IDENTICAL, Verdict.SAME, Verdict.TIE, Verdict.KNOWN)


@dataclass(frozen=True, eq=False)
class Outcome:
    case: Case
    ours: Any = field(repr=False)  # the port's result, or None if it refused the call
    our_error: str | None
    theirs: RResult = field(repr=False)
    comparison: Comparison | None = field(repr=False)  # None unless both sides gave a result
    live: bool  # R ran just now, and may be asked again
    tolerances: Tolerances = field(default=STRICT, repr=False)
    verdict: Verdict = Verdict.MISMATCH
    reason: str = ""
    difference: str | None = None  # the name of the register's entry

    @property
    def passed(self) -> bool:
        return self.verdict.passed

    def explain(self) -> str:
        versions = ", ".join(f"{name} {version}" for name, version in self.theirs.versions.items())
        source = ("live R" if self.live else "a stored result") + (f" ({versions})" if versions else "")
        lines = [
            f"{self.verdict.value}{f' ({self.difference})' if self.difference else ''}: {self.case.call}",
            f"first fit: the port; second fit: {source}",
            self.reason,
            *unproved(self.theirs.versions),
            *(f"R warned: {warning}" for warning in self.theirs.warnings),
            self.comparison.explain() if self.comparison else "",
        ]
        return "\n".join(filter(None, lines))


def by_comparison(comparison: Comparison, other: str = "R") -> tuple[Verdict, str]:
    """The verdict and reason that a comparison alone supports, the port's fit being the first."""
    if comparison.passed:
        return (Verdict.IDENTICAL if comparison.identical else Verdict.SAME), "; ".join(comparison.notes)
    gain = comparison.advantage
    if comparison.local_optima and gain is not None:
        better = "the port" if gain > 0 else other
        return (
            Verdict.OPTIMUM,
            f"{better} is better by {100 * abs(gain):.3g}%" if gain else "neither is better",
        )
    return Verdict.MISMATCH, "they differ in " + ", ".join(check.name for check in comparison.failures[:4])
