"""clustrd's methods for mixed and categorical data, which the port does not have."""

from typing import Any, NoReturn

_METHODS = ("mixedRKM", "mixedFKM", "clusCA", "iFCB", "MCAk")


def cluspcamix(*args: Any, **kwargs: Any) -> NoReturn:
    """Not ported: raises NotImplementedError."""
    raise NotImplementedError(_explain("cluspcamix"))


def clusmca(*args: Any, **kwargs: Any) -> NoReturn:
    """Not ported: raises NotImplementedError."""
    raise NotImplementedError(_explain("clusmca"))


def refuse_unported(method: Any) -> None:
    """Raise ValueError if `method` names a method of `cluspcamix` or `clusmca`."""
    for name in _METHODS:
        if isinstance(method, str) and method.lower() == name.lower():
            raise ValueError(_explain(f"method {name!r}"))


def _explain(what: str) -> str:
    return (
        f"{what} is for mixed or categorical data and is not ported: pyclustrd takes numeric columns only. "
        "Use RKM, FKM or CDPCA on those, or clustrd in R"
    )
