"""The register of differences: each place where the port departs from R on purpose, by name."""

from pyclustrd.parity.register import analysis, disjoint, subspace
from pyclustrd.parity.register.dispute import Dispute
from pyclustrd.parity.register.entry import Difference
from pyclustrd.parity.verdicts import Outcome

ENTRIES: dict[str, Difference] = {
    entry.name: entry for module in (subspace, disjoint, analysis) for entry in module.ENTRIES
}


def known_difference(outcome: Outcome) -> tuple[str, str] | None:
    """The name of the entry whose cause is shown to be at work in this very case, and what it means."""
    dispute, function = Dispute(outcome), outcome.case.function_name
    if function in ("cluspca", "CDpca") and outcome.ours is not None and not dispute.port_is_sound:
        return None
    for entry in ENTRIES.values():
        if entry.function == function and entry.at_work is not None and entry.at_work(dispute):
            return entry.name, f"{entry.in_r} {entry.in_port}"
    return None
