"""The parity harness: verdicts on the port against R, live or recorded."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyclustrd.parity.engine.checks import Comparison as Comparison
    from pyclustrd.parity.engine.checks import Tolerances as Tolerances
    from pyclustrd.parity.engine.judging import Mode as Mode
    from pyclustrd.parity.engine.judging import check as check
    from pyclustrd.parity.engine.script import r_script as r_script
    from pyclustrd.parity.engine.verdicts import Outcome as Outcome
    from pyclustrd.parity.engine.verdicts import Verdict as Verdict
    from pyclustrd.parity.ported import Case as Case
    from pyclustrd.parity.ported.comparison import assert_parity as assert_parity
    from pyclustrd.parity.ported.comparison import compare as compare

# Names load on first use: pytest imports this package in every project, for the plugin.
_HOMES = {
    "Case": "ported",
    "Comparison": "engine.checks",
    "Mode": "engine.judging",
    "Outcome": "engine.verdicts",
    "Tolerances": "engine.checks",
    "Verdict": "engine.verdicts",
    "assert_parity": "ported.comparison",
    "check": "engine.judging",
    "compare": "ported.comparison",
    "r_script": "engine.script",
}


def __dir__() -> list[str]:
    return sorted(_HOMES)


if not TYPE_CHECKING:
    __all__ = __dir__()

    def __getattr__(name: str) -> Any:
        if name in _HOMES:
            return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
