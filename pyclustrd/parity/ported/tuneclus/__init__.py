"""clustrd's tuneclus."""

from collections.abc import Iterator

from pyclustrd.parity.engine.cases import STREAM, Case
from pyclustrd.parity.engine.declaration import Function, declare
from pyclustrd.parity.engine.ties import CategoryTies
from pyclustrd.parity.ported.cluspca import CLUSPCA
from pyclustrd.parity.ported.inner_fits import FITTERS, fit_case, fits_categories, has_only_categories
from pyclustrd.parity.ported.reading import port_named
from pyclustrd.parity.ported.tuneclus.audit import audit_tuneclus, ranges
from pyclustrd.parity.ported.tuneclus.comparer import compare_tuneclus
from pyclustrd.parity.ported.tuneclus.register import ENTRIES
from pyclustrd.parity.r.values import Fields


def _cells(case: Case, theirs: Fields) -> Iterator[Case]:
    clusters, dimensions = ranges(case)
    return (fit_case(case, nclus, ndim) for nclus in clusters for ndim in dimensions if nclus > ndim)


TUNECLUS = declare(
    Function(
        "tuneclus",
        port_named("tuneclus"),
        compare_tuneclus,
        audit_tuneclus,
        CategoryTies(
            chosen=("grid", "nclusbest", "ndimbest", *CLUSPCA.ties.chosen),
            derived=("critgrid", "critbest", "cluasw", STREAM, *CLUSPCA.ties.derived),
            path=("grid", *CLUSPCA.ties.path),
            echoes=CLUSPCA.ties.echoes,
            all_categories=has_only_categories,
        ),
        ENTRIES,
        calls=FITTERS,
        inner_cases=_cells,
        takes_categories=fits_categories,
    )
)
