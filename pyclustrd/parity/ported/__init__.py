"""The ported functions, as the harness sees them. Each module or folder here declares its own on import."""

import pkgutil
from importlib import import_module

from pyclustrd.parity.engine.cases import Case as Case
from pyclustrd.parity.engine.declaration import FUNCTIONS as FUNCTIONS
from pyclustrd.parity.engine.declaration import Difference

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")


def entries() -> dict[str, Difference]:
    """The whole register, by name."""
    return {entry.name: entry for function in FUNCTIONS.values() for entry in function.differences}
