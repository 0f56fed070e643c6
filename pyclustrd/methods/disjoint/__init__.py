"""Clustering and disjoint principal component analysis."""

from pyclustrd.fitting.declaration import Method
from pyclustrd.methods import declare

declare(
    Method(
        "CDPCA",
        search=f"{__name__}.search:DisjointSearch",
        estimator=f"{__name__}.estimator:CDPCA",
        function=f"{__name__}.function:cdpca_by_position",
        starts=30,
    )
)
