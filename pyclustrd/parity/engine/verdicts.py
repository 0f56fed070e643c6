"""The verdict on a case, with all that led to it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import STRICT, Check, Comparison, Tolerances, some
from pyclustrd.parity.engine.declaration import Difference
from pyclustrd.parity.r.session import RResult, unproved

_MOST_FAULTS = 10


class Verdict(Enum):
    IDENTICAL = "identical"  # up to rounding and the signs of whole axes
    SAME = "same solution"  # within the tolerances, once labels and axes are aligned
    TIE = "exact tie"  # shown to be one that rounding breaks
    KNOWN = "known difference"  # an entry of the register, shown to be at work
    UNDECIDED = "undecided"  # rounding changes R's own answer, though never into the port's
    OPTIMUM = "different local optimum"
    REFUSED = "refused by both"
    MISMATCH = "mismatch"

    @property
    def agreed(self) -> bool:
        """The port gave R's own answer."""
        return self in (Verdict.IDENTICAL, Verdict.SAME)

    @property
    def passed(self) -> bool:
        return self.agreed or self in (Verdict.TIE, Verdict.KNOWN)

    @property
    def explained(self) -> bool:
        """Nothing shows the port to be wrong."""
        return self.passed or self is Verdict.UNDECIDED


@dataclass(frozen=True, eq=False)
class Outcome:
    case: Case
    ours: Any = field(repr=False)  # the port's result, or None if it refused the call
    our_error: str | None
    theirs: RResult = field(repr=False)
    comparison: Comparison | None = field(repr=False)  # None unless both sides gave a result
    live: bool  # R ran just now
    tolerances: Tolerances = field(default=STRICT, repr=False)
    verdict: Verdict = Verdict.MISMATCH
    reason: str = ""
    audit: Sequence[Check] = field(default=(), repr=False)  # of the port's result on its own
    differences: tuple[Difference, ...] = field(default=(), repr=False)  # the register's entries at work
    with_mended_r: Comparison | None = field(default=None, repr=False)  # where it differs from R as it is
    excused: Collection[str] = field(default=(), repr=False)  # the checks that the evidence lets fail
    allow_undecided: bool = False
    strict: bool = False  # only R's own answer passes

    @property
    def passed(self) -> bool:
        if self.strict:
            return self.verdict.agreed
        return self.verdict.explained if self.allow_undecided else self.verdict.passed

    @property
    def difference(self) -> str | None:
        """The name of the first entry at work."""
        return self.differences[0].name if self.differences else None

    @property
    def deciding(self) -> Comparison | None:
        """The comparison that the verdict rests on."""
        return self.with_mended_r or self.comparison

    @property
    def could_check_more(self) -> bool:
        """The verdict rests on evidence for which R was never asked, as in a recording of format 1."""
        weaker = any(entry.mended for entry in self.differences)
        return weaker and self.theirs.evidence is None and self.our_error is None

    @property
    def title(self) -> str:
        names = ", ".join(entry.name for entry in self.differences)
        return self.verdict.value + (f" ({names})" if names else "")

    @property
    def _may_be_an_old_tie(self) -> bool:
        recorded = not self.live and "R" in self.theirs.versions and self.comparison is not None
        differs = self.verdict in (Verdict.MISMATCH, Verdict.OPTIMUM) and all(c.passed for c in self.audit)
        return recorded and differs and self.case.definition.ties is not None

    def explain(self) -> str:
        versions = ", ".join(f"{name} {version}" for name, version in self.theirs.versions.items())
        source = ("live R" if self.live else "a stored result") + (f" ({versions})" if versions else "")
        faults = [f"the audit of the port fails in {check}" for check in self.audit if not check.passed]
        lines = [
            f"{self.title}: {self.case.call}",
            *(f"What R did: {d.in_r}\nWhat the port does: {d.in_port}\n{d.use}" for d in self.differences),
            self.reason,
            *faults[:_MOST_FAULTS],
            *unproved(self.theirs.versions),
            *(f"R warned: {warning}" for warning in self.theirs.warnings),
        ]
        if not self.verdict.passed:
            lines.append(
                f"first fit: the port; second fit: {source}{', mended' if self.with_mended_r else ''}"
            )
            lines.append(self.deciding.explain() if self.deciding else "")
        if self._may_be_an_old_tie:
            lines.append("If this passed as a tie before, R must now vouch for it: run pytest --record-r.")
        if self.verdict is Verdict.UNDECIDED and not (self.allow_undecided or self.strict):
            lines.append(
                "To accept the port's audited result, give allow_undecided=True or --allow-undecided."
            )
        elif self.strict and not self.passed and (self.verdict.passed or self.allow_undecided):
            lines.append('This fails because the run is strict: only "identical" and "same solution" pass.')
        return "\n".join(filter(None, lines))


def tally(verdicts: Iterable[tuple[str, Iterable[str]]]) -> str:
    """Counts verdicts, each given with the names of its known differences, and names all of those."""
    counts: Counter[str] = Counter()
    names: defaultdict[str, set[str]] = defaultdict(set)
    for verdict, differences in verdicts:
        counts[verdict] += 1
        names[verdict].update(differences)
    return ", ".join(
        f"{count} {verdict}" + (f" ({', '.join(sorted(names[verdict]))})" if names[verdict] else "")
        for verdict, count in counts.most_common()
    )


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
    return Verdict.MISMATCH, "they differ in " + some((check.name for check in comparison.failures), 4)
