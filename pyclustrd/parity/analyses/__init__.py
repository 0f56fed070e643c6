"""The functions around the two fits, each with the comparison of its results."""

from typing import Any

import pyclustrd
from pyclustrd import datasets
from pyclustrd.methods.tandem.function import tandem as tandem_analysis
from pyclustrd.parity.analyses import bootstraps, tandem, tuning
from pyclustrd.parity.cases import Case, Function


def _ported(name: str, compare: Any) -> Function:
    return Function(name, lambda data, **arguments: getattr(pyclustrd, name)(data, **arguments), compare)


FUNCTIONS = {
    function.name: function
    for function in (
        _ported("prcomp", tandem.compare_prcomp),
        _ported("kmeans", tandem.compare_kmeans),
        Function("tandem", tandem_analysis, tandem.compare_tandem),
        Function("hclust", tandem.hclust, tandem.compare_hclust),
        _ported("tuneclus", tuning.compare_tuneclus),
        _ported("global_bootclus", bootstraps.compare_global),
        _ported("local_bootclus", bootstraps.compare_local),
    )
}


def thesis_cases() -> list[Case]:
    """The thesis's tandem analysis of the economies."""
    economies = datasets.economies()
    return [
        Case("economies-prcomp-table-6", "prcomp", economies, {"scale": True}),
        Case("economies-tandem-table-7a", "tandem", economies, {"nclus": 7, "ndim": 4}, 2101),
    ]
