"""clustrd's cluspca."""

import numpy as np

from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import Comparison, Tolerances
from pyclustrd.parity.engine.declaration import Function, Ties, declare
from pyclustrd.parity.engine.dispute import Dispute
from pyclustrd.parity.ported import scoring
from pyclustrd.parity.ported.cluspca.audit import audit_cluspca
from pyclustrd.parity.ported.cluspca.call import Asked
from pyclustrd.parity.ported.cluspca.comparer import AXES, compare_subspace
from pyclustrd.parity.ported.cluspca.register import ENTRIES
from pyclustrd.parity.ported.reading import port_named
from pyclustrd.parity.r.values import Fields

_ECHOES = ("odata",)


def _compare(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
    asked = Asked(case)
    model = asked.alpha, asked.rotation
    return compare_subspace(a, b, case.r_data, asked.scaled, asked.loadings, tolerances, *model)


def free_axes(dispute: Dispute, case: Case, ours: Fields, theirs: Fields) -> str | None:
    """Equal eigenvalues leave axes free. Those of unrotated RKM are allowed for by the comparison itself."""
    asked = Asked(case)
    if asked.alpha == 0.5 or not dispute.is_excused_by((*AXES, *_ECHOES)):
        return None
    both = scoring.basis(np.hstack([asked.loadings(ours), asked.loadings(theirs)]))
    gains, axes = scoring.ranked_axes(asked.scaled, np.asarray(theirs["cluster"]), asked.alpha, both)
    least = ((asked.scaled @ axes) ** 2).sum(axis=0).min()
    if (-np.diff(gains[: asked.ndim + 1]) <= 1e-13 * least).any():
        return "the partitions and objectives agree, and equal eigenvalues leave the axes free"
    return None


CLUSPCA = declare(
    Function(
        "cluspca",
        port_named("cluspca"),
        _compare,
        audit_cluspca,
        Ties(lambda dispute: free_axes(dispute, dispute.case, dispute.ours, dispute.theirs), _ECHOES),
        ENTRIES,
        essentials=("cluster", "attcoord", "criterion"),
    )
)
