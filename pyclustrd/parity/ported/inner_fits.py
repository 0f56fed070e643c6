"""The fits that tuneclus and the bootstraps make, as cases of their own."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.declaration import Function
from pyclustrd.parity.ported.clusmca import CLUSMCA
from pyclustrd.parity.ported.cluspca import CLUSPCA
from pyclustrd.parity.ported.cluspcamix import CLUSPCAMIX
from pyclustrd.parity.ported.reading import choice

FITTERS = (CLUSPCA, CLUSPCAMIX, CLUSMCA)
_BY_METHOD = {
    **dict.fromkeys(["RKM", "FKM"], CLUSPCA),
    **dict.fromkeys(["mixedRKM", "mixedFKM"], CLUSPCAMIX),
    **dict.fromkeys(["clusCA", "iFCB", "MCAk"], CLUSMCA),
}
_COMMON, _OF_SUBSPACE = ("method", "nstart", "smartStart"), ("alpha", "center", "scale", "rotation")


def method_of(case: Case) -> str:
    if str(given := case.argument("method")).lower() in ("cdpca", "tandem"):
        # Not a ValueError, which would pass for a fault of the result.
        raise NotImplementedError(
            f"{case.function_name}(method={given!r}) has no R side to be checked against"
        )
    return choice(case, "method", tuple(_BY_METHOD))


def fitter_of(case: Case) -> Function:
    return _BY_METHOD[method_of(case)]


def has_only_categories(case: Case) -> bool:
    return fitter_of(case) is CLUSMCA


def fit_case(case: Case, nclus: int, ndim: int | None, **changes: Any) -> Case:
    """The call that fits one cell or one resample. `changes` are its data and seed, where they differ."""
    own = ("alphak",) if method_of(case) == "MCAk" else () if has_only_categories(case) else _OF_SUBSPACE
    arguments = {name: case.arguments[name] for name in (*_COMMON, *own) if name in case.arguments}
    return replace(
        case, function=fitter_of(case), arguments={**arguments, "nclus": nclus, "ndim": ndim}, **changes
    )


def fits_categories(case: Case) -> bool:
    """Whether the method takes categories. One that R lacks takes none."""
    with suppress(ValueError, NotImplementedError):
        return fitter_of(case) is not CLUSPCA
    return False
