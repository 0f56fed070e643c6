"""biplotbootGUI's CDpca."""

import copy
from dataclasses import replace

import pyclustrd
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.declaration import Function, Ties, declare
from pyclustrd.parity.engine.dispute import Dispute, Evidence
from pyclustrd.parity.ported.cdpca.audit import audit_cdpca
from pyclustrd.parity.ported.cdpca.comparer import COMPONENTS, compare_cdpca
from pyclustrd.parity.ported.cdpca.register import ENTRIES
from pyclustrd.parity.ported.reading import port_named
from pyclustrd.parity.r.values import Fields, fields_of

_CHOSEN = ("partition", "partition of the variables", "subspace", "objective", "loop", "iter")
_DERIVED = (*COMPONENTS, "U", "pseudocm")


def _tied_runs(dispute: Dispute) -> Evidence | None:
    """CDpca reports which run won, and often several reach the same F."""
    case, ours, theirs = dispute.case, dispute.ours, dispute.theirs
    if theirs["loop"] == ours["loop"]:
        return None
    run = _single_run(case, int(theirs["loop"]))
    tied = (
        abs(run["F"] - ours["F"]) <= 1e-13 * ours["F"]
        and case.compare(run, theirs, dispute.tolerances).passed
    )
    if tied and case.compare(_single_run(case, ours["loop"]), ours).passed:
        finding = f"the port's run {run['loop']} is R's fit, and ties on F with its run {ours['loop']}"
        return Evidence(finding, _CHOSEN + _DERIVED)
    return None


def _single_run(case: Case, number: int) -> Fields:
    stream = copy.deepcopy(case.seed) if case.continues_stream else pyclustrd.RRandom(case.seed)
    if number > 1:
        replace(case, arguments={**case.arguments, "r": number - 1}).run_port(stream)
    return {**fields_of(replace(case, arguments={**case.arguments, "r": 1}).run_port(stream)), "loop": number}


CDPCA = declare(
    Function(
        "CDpca",
        port_named("CDpca"),
        lambda case, a, b, tolerances: compare_cdpca(a, b, case.r_data, tolerances),
        audit_cdpca,
        Ties(_CHOSEN, _DERIVED, path=("partition",), rules=(_tied_runs,)),
        ENTRIES,
        essentials=("tableclass", "A", "F", "loop", "iter"),
        packages=("biplotbootGUI", "matlib"),
    )
)
