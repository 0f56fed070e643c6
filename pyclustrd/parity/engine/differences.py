"""Showing that entries of the register are the whole cause of a disagreement."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from pyclustrd.parity.engine.checks import MALFORMED
from pyclustrd.parity.engine.declaration import Difference
from pyclustrd.parity.engine.dispute import Dispute

MENDED = "mended"


def shown_difference(dispute: Dispute) -> Difference | None:
    """An entry that the call and R's result show to be at work, and that excuses every failed check."""
    can_mend = dispute.answers is not None and dispute.port.error is None
    for each in (dispute, *_refused_inside(dispute)):
        for entry in each.case.definition.differences:
            if entry.shown_by is None or (entry.mended and can_mend):
                continue
            with suppress(*MALFORMED):  # a call that an entry cannot read is not one of its kind
                if each.is_excused_by(entry.excuses) and entry.shown_by(each):
                    return entry
    return None


def _refused_inside(dispute: Dispute) -> Iterator[Dispute]:
    """A refusal may be that of a call which the function makes."""
    inner_cases = dispute.case.definition.inner_cases
    if dispute.port.error is not None and inner_cases is not None:
        yield from (replace(dispute, case=case) for case in inner_cases(dispute.case, dispute.theirs))


def with_mended_r(dispute: Dispute) -> Dispute:
    """The dispute with the mended original, if that can stand for R in this call."""
    if not any(entry.mended for entry in dispute.case.definition.register):
        return dispute
    answer = dispute.ask(MENDED, dispute.case, mended=True)
    if answer is None or answer.error is not None:
        return dispute
    dispute.cite(MENDED)
    if dispute.r.error is None and dispute.case.compare(answer, dispute.r, dispute.tolerances).passed:
        return replace(dispute, mended=True)  # whatever was put right made no difference
    return dispute.against(answer, mended=True) if answer.faults else dispute


def mended_differences(dispute: Dispute) -> tuple[Difference, ...]:
    """The entries for the faults that the mended original put right."""
    entries = {entry.name: entry for entry in dispute.case.definition.register}
    return tuple(entries[name] for name in dispute.r.faults if entries[name].is_fault)
