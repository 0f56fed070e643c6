"""Reduced and factorial k-means of numeric and categorical variables together."""

from dataclasses import replace

from pyclustrd.methods import declare
from pyclustrd.methods.subspace import FKM, RKM

for _method in (RKM, FKM):
    declare(
        replace(
            _method,
            name=f"mixed{_method.name}",
            function=f"{__name__}.function:cluspcamix",
            arguments={"method": f"mixed{_method.name}"},
            reader="pyclustrd.core.inputs:check_mixed",
        )
    )
