"""The fits that tuneclus and the bootstraps make, as cases of their own."""

from dataclasses import replace
from typing import Any

from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.ported.cluspca import CLUSPCA

FITTERS = (CLUSPCA,)
_PASSED_ON = ("method", "alpha", "center", "scale", "rotation", "nstart", "smartStart")


def fit_case(case: Case, nclus: int, ndim: int | None, **changes: Any) -> Case:
    """The call that fits one cell or one resample. `changes` are its data and seed, where they differ."""
    arguments = {name: case.arguments[name] for name in _PASSED_ON if name in case.arguments}
    return replace(case, function=CLUSPCA, arguments={**arguments, "nclus": nclus, "ndim": ndim}, **changes)
