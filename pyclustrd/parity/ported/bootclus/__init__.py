"""clustrd's global_bootclus and local_bootclus."""

from collections.abc import Iterator

import numpy as np

from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.declaration import Function, Ties, declare
from pyclustrd.parity.ported.bootclus.audit import audit_global, audit_local, cluster_counts
from pyclustrd.parity.ported.bootclus.comparer import by_fit, compare_global, compare_local
from pyclustrd.parity.ported.bootclus.register import GLOBAL_ENTRIES, LOCAL_ENTRIES
from pyclustrd.parity.ported.inner_fits import FITTERS, fit_case, fits_categories, has_only_categories
from pyclustrd.parity.ported.reading import port_named
from pyclustrd.parity.r.values import Fields


def _resample_fits(case: Case, theirs: Fields) -> Iterator[Case]:
    ndim = np.ravel(case.argument("ndim"))[0]
    for rows in np.vstack([by_fit(theirs, "index1"), by_fit(theirs, "index2")]):
        yield from (
            fit_case(case, k, ndim, data=case.r_data.take(rows, axis=0)) for k in cluster_counts(case)
        )


for _name, _compare, _audit, _entries in (
    ("global_bootclus", compare_global, audit_global, GLOBAL_ENTRIES),
    ("local_bootclus", compare_local, audit_local, LOCAL_ENTRIES),
):
    declare(
        Function(
            _name,
            port_named(_name),
            _compare,
            _audit,
            Ties(all_categories=has_only_categories),
            _entries,
            FITTERS,
            _resample_fits,
            takes_categories=fits_categories,
        )
    )
