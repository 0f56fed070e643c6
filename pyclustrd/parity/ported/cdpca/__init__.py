"""biplotbootGUI's CDpca."""

import numpy as np

from pyclustrd.parity.engine.declaration import Function, Ties, declare
from pyclustrd.parity.engine.dispute import Dispute
from pyclustrd.parity.ported.cdpca.audit import audit_cdpca
from pyclustrd.parity.ported.cdpca.comparer import compare_cdpca
from pyclustrd.parity.ported.cdpca.register import ENTRIES
from pyclustrd.parity.ported.reading import matrix, port_named

_REMEDY = (
    "With two clusters every grouping of the variables has the same F, and only more clusters settle that. "
    "Otherwise another seed usually gives an answer that rounding does not decide."
)


def _rounded_half(dispute: Dispute) -> str | None:
    """Both sides' `dorder` are as near as can be to the shares that R's own scores give."""
    if not dispute.is_excused_by(("dorder",)):
        return None
    theirs = dispute.theirs
    shares = 100 * matrix(theirs["Y"]).var(axis=0, ddof=1) / len(theirs["A"])
    if all(
        (np.abs(np.ravel(side["dorder"]) - shares) < 0.005 + 1e-9).all() for side in (dispute.ours, theirs)
    ):
        return "a share of the variance lies exactly between two roundings"
    return None


CDPCA = declare(
    Function(
        "CDpca",
        port_named("CDpca"),
        lambda case, a, b, tolerances: compare_cdpca(a, b, case.r_data, tolerances),
        audit_cdpca,
        Ties(_rounded_half, remedy=_REMEDY),
        ENTRIES,
        essentials=("tableclass", "A", "F", "loop", "iter"),
        packages=("biplotbootGUI", "matlib"),
    )
)
