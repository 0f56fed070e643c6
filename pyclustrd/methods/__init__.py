"""The methods. Each folder here declares its own, in an `__init__.py` that loads no NumPy."""

from importlib import import_module
from pkgutil import iter_modules

from pyclustrd.fitting.declaration import Method

METHODS: dict[str, Method] = {}  # by name in lower case


def declare(method: Method) -> Method:
    """Make a method known to `tuneclus`, the bootstraps, the command line and the common checks."""
    METHODS[method.name.lower()] = method
    return method


for _module in iter_modules(__path__):
    if _module.ispkg:
        import_module(f"{__name__}.{_module.name}")
