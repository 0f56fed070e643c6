"""clustrd's tuneclus."""

from collections.abc import Iterator

from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.declaration import Function, Ties, declare
from pyclustrd.parity.engine.dispute import Dispute
from pyclustrd.parity.ported.cluspca import free_axes
from pyclustrd.parity.ported.inner_fits import FITTERS, fit_case, fits_categories, has_only_categories
from pyclustrd.parity.ported.reading import port_named
from pyclustrd.parity.ported.tuneclus.audit import audit_tuneclus, ranges
from pyclustrd.parity.ported.tuneclus.comparer import compare_tuneclus
from pyclustrd.parity.ported.tuneclus.register import ENTRIES
from pyclustrd.parity.r.values import Fields, fields_of


def _cells(case: Case, theirs: Fields) -> Iterator[Case]:
    clusters, dimensions = ranges(case)
    return (fit_case(case, nclus, ndim) for nclus in clusters for ndim in dimensions if nclus > ndim)


def _free_axes_of_best(dispute: Dispute) -> str | None:
    ours = dispute.ours
    best = fit_case(dispute.case, ours["nclusbest"], ours["ndimbest"])
    fits = (fields_of(side["clusobjbest"]) for side in (ours, dispute.theirs))
    return None if has_only_categories(dispute.case) else free_axes(dispute, best, *fits)


TUNECLUS = declare(
    Function(
        "tuneclus",
        port_named("tuneclus"),
        compare_tuneclus,
        audit_tuneclus,
        Ties(_free_axes_of_best, ("odata",), has_only_categories),
        ENTRIES,
        calls=FITTERS,
        inner_cases=_cells,
        takes_categories=fits_categories,
    )
)
