"""Reduced and factorial k-means."""

from pyclustrd.fitting.declaration import CENTER, SCALE, SMART_START, Method, Option
from pyclustrd.methods import declare

ALPHA = Option("alpha", float, "From 0 (fkm) through 0.5 (rkm) to 1 (tandem).")
ROTATION = Option("rotation", str, "Rotate the fitted axes by varimax or promax.")

RKM = declare(
    Method(
        "RKM",
        spec=f"{__name__}.spec:ReducedSpec",
        estimator=f"{__name__}.estimator:ReducedKMeans",
        options=(CENTER, SCALE, ALPHA, ROTATION),
        function=f"{__name__}.function:cluspca",
        spelling={"smart_start": "smartStart"},
        r_options=(SMART_START,),
        package="clustrd",
        alpha=0.5,
        arguments={"method": "RKM"},
    )
)
FKM = declare(
    Method(
        "FKM",
        spec=f"{__name__}.spec:FactorialSpec",
        estimator=f"{__name__}.estimator:FactorialKMeans",
        options=(CENTER, SCALE, ROTATION),
        function=f"{__name__}.function:cluspca",
        spelling={"smart_start": "smartStart"},
        r_options=(SMART_START,),
        package="clustrd",
        alpha=0.0,
        arguments={"method": "FKM"},
    )
)
