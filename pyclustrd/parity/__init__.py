"""The parity harness: verdicts on the port against R, live or recorded."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyclustrd.parity.engine.checks import Comparison as Comparison
    from pyclustrd.parity.engine.checks import Tolerances as Tolerances
    from pyclustrd.parity.engine.judging import Mode as Mode
    from pyclustrd.parity.engine.judging import check as check
    from pyclustrd.parity.engine.objects import from_fields as from_fields
    from pyclustrd.parity.engine.script import r_script as r_script
    from pyclustrd.parity.engine.verdicts import Outcome as Outcome
    from pyclustrd.parity.engine.verdicts import Verdict as Verdict
    from pyclustrd.parity.ported import Case as Case
    from pyclustrd.parity.ported.comparison import assert_parity as assert_parity
    from pyclustrd.parity.ported.comparison import compare as compare
    from pyclustrd.parity.r.conversion import NamedArray as NamedArray
    from pyclustrd.parity.r.conversion import Unconverted as Unconverted
    from pyclustrd.parity.r.session import RError as RError
    from pyclustrd.parity.r.session import RWarning as RWarning
    from pyclustrd.parity.same.walk import assert_same as assert_same

RECORDINGS = "parity_recordings"  # the folder beside a test file, and the ini option that moves it
INPUTS, SCRIPT_CALLS = "inputs", "script_calls"  # the folders within a module's recordings
SCRIPT_CALL = "script_call"  # the mark that ties a test to a call that a script made

# Names load on first use: pytest imports this package in every project, for the plugin.
_HOMES = {
    "Case": "ported",
    "Comparison": "engine.checks",
    "Mode": "engine.judging",
    "NamedArray": "r.conversion",
    "Outcome": "engine.verdicts",
    "RError": "r.session",
    "RWarning": "r.session",
    "Tolerances": "engine.checks",
    "Unconverted": "r.conversion",
    "Verdict": "engine.verdicts",
    "assert_parity": "ported.comparison",
    "assert_same": "same.walk",
    "check": "engine.judging",
    "compare": "ported.comparison",
    "from_fields": "engine.objects",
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
