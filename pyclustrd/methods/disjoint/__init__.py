"""Clustering and disjoint principal component analysis."""

from pyclustrd.fitting.declaration import Column, Method, Option
from pyclustrd.methods import declare

declare(
    Method(
        "CDPCA",
        spec=f"{__name__}.spec:DisjointSpec",
        estimator=f"{__name__}.estimator:CDPCA",
        function=f"{__name__}.function:CDpca",
        spelling={"nclus": "P", "ndim": "Q", "nstart": "r", "classes": "class_", "sdp": "SDPinitial"},
        r_options=(
            Option("classes", Column, "The column of known classes."),
            Option("sdp", bool, "Start as SDPinitial does."),
            Option("tol", float, "The least gain of a step."),
            Option("maxit", int, "The most steps in a run."),
        ),
        package="biplotbootGUI",
        starts=30,
    )
)
