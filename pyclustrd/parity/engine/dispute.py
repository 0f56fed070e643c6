"""A disagreement between the port and R, and the further questions that it raises."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import Check, Comparison, Tolerances
from pyclustrd.parity.r.session import Answer, RResult, RTimeout
from pyclustrd.parity.r.values import Fields, fields_of


@dataclass(frozen=True, eq=False)
class Dispute:
    """The port's answer, which has passed its audit, against R's."""

    case: Case
    port: Answer
    r: RResult
    comparison: Comparison | None  # None unless both sides gave a result
    tolerances: Tolerances
    live: bool
    answers: dict[str, RResult] | None  # R's further answers so far; None if it was never there to be asked
    cited: dict[str, RResult] = field(default_factory=dict)  # those that a recording must keep
    mended: bool = False  # questions go to the mended original

    @property
    def ours(self) -> Fields:
        return fields_of(self.port.value)

    @property
    def theirs(self) -> Any:
        return self.r.value

    @property
    def failures(self) -> list[Check]:
        return self.comparison.failures if self.comparison else []

    def against(self, r: RResult, mended: bool) -> Dispute:
        """The dispute with another answer of R's."""
        comparison = None if r.error is not None else self.case.compare(self.port, r, self.tolerances)
        return replace(self, r=r, comparison=comparison, mended=mended)

    def ask(self, question: str, case: Case, mended: bool, limit: float | None = None) -> RResult | None:
        """R's answer to a variant of the call: from live R, or else from the recording if that holds it.

        To run past a `limit` in seconds counts as an error of R's, and does not end the check.
        """
        if self.answers is None:
            return None
        if self.live and question not in self.answers:
            try:
                self.answers[question] = case.run_r(limit, mended)
            except RTimeout as stopped:
                if limit is None:
                    raise
                self.answers[question] = RResult(error=str(stopped))
        return self.answers.get(question)

    def cite(self, *questions: str) -> None:
        self.cited.update({question: (self.answers or {})[question] for question in questions})

    def is_excused_by(self, names: Collection[str]) -> bool:
        return all(check.family in names for check in self.failures)

    def agree_in(self, *names: str) -> bool:
        """Whether these checks were made, and passed."""
        made = {check.family for check in self.comparison.checks} if self.comparison else set()
        return set(names) <= made - {check.family for check in self.failures}

    def only_r_fails(self, *messages: str) -> bool:
        """R's errors have no types, so its words must do."""
        error = self.r.error
        return self.port.error is None and error is not None and any(words in error for words in messages)

    @property
    def only_port_refuses(self) -> bool:
        """What the port says of it is no evidence."""
        return self.r.error is None and self.port.error is not None
