"""The parity harness: verdicts on the port against R, live or recorded."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyclustrd.parity.cases import Case as Case
    from pyclustrd.parity.checks import Comparison as Comparison
    from pyclustrd.parity.checks import Tolerances as Tolerances
    from pyclustrd.parity.comparison import assert_parity as assert_parity
    from pyclustrd.parity.comparison import compare as compare
    from pyclustrd.parity.judging import Mode as Mode
    from pyclustrd.parity.judging import check as check
    from pyclustrd.parity.script import r_script as r_script
    from pyclustrd.parity.verdicts import Outcome as Outcome
    from pyclustrd.parity.verdicts import Verdict as Verdict

# Names load on first use: pytest imports this package in every project, for the plugin.
_HOMES = {
    "Case": "cases",
    "Comparison": "checks",
    "Mode": "judging",
    "Outcome": "verdicts",
    "Tolerances": "checks",
    "Verdict": "verdicts",
    "assert_parity": "comparison",
    "check": "judging",
    "compare": "comparison",
    "r_script": "script",
}


def __dir__() -> list[str]:
    return sorted(_HOMES)


if not TYPE_CHECKING:
    __all__ = __dir__()

    def __getattr__(name: str) -> Any:
        if name in _HOMES:
            return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
