"""Tandem analysis: principal components first, then a clustering of their scores."""

from pyclustrd.fitting.declaration import CENTER, SCALE, Method, Option
from pyclustrd.methods import declare

LINKAGE = Option("linkage", str, "One of average (the default), single, complete, centroid and ward.")
METRIC = Option("metric", str, "Either euclidean (the default) or mahalanobis.")

declare(
    Method(
        "tandem",
        spec=f"{__name__}.spec:KMeansSpec",
        estimator=f"{__name__}.estimator:TandemKMeans",
        options=(CENTER, SCALE),
        function=f"{__name__}.function:tandem",
        starts=1,
        plots=("scree",),
    )
)
declare(
    Method(
        "hierarchical",
        spec=f"{__name__}.hierarchical:TreeSpec",
        estimator=f"{__name__}.estimator:TandemHierarchical",
        options=(CENTER, SCALE, LINKAGE, METRIC),
        plots=("scree", "dendrogram"),
        tables=("merges",),
    )
)
