"""The one way that loops are compiled: by Numba, on first use, cached, without the GIL or fastmath.

docs/kernels.md says which decorator to use, and what compiled code may hold.
"""

import re
import sys
import zlib
from collections.abc import Callable
from functools import cache, update_wrapper
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import typeof_impl

from pyclustrd.core.compiler.cache import compiled
from pyclustrd.core.compiler.pipeline import lean_options
from pyclustrd.core.compiler.references import by_reference as by_reference

Function = TypeVar("Function", bound=Callable[..., Any])

_IMPORT = re.compile(rb"^from (pyclustrd\.(?:rbase\.|solvers\.|core\.jit|core\.compiler)[\w.]*) import", re.M)

# An unsigned index spares a hot loop the test for a negative one, which can double its speed.
index: Callable[[int], int] = cast(Any, np.uint64)
# Numba compiles a callee afresh for each literal that it is given; these make a literal an ordinary value.
any_int: Callable[[float], int] = cast(Any, np.int64)
any_bool: Callable[[bool], bool] = cast(Any, np.bool_)


def step(function: Function) -> Function:
    """Compile a function that allocates nothing into compact code, which suits short loops and branches."""
    return _compile(function, lambda: _Step(function, "optsize"))


def vectorised(function: Function) -> Function:
    """As `step`, for long plain loops that should use vector instructions. Such code is slower to compile."""
    return _compile(function, lambda: _Step(function, "noinline"))


def routine(function: Function) -> Function:
    """As `step`, but merged into its caller, as a function that takes a step for an argument must be."""
    return _compile(function, lambda: compiled(function, inline="always", **lean_options("optsize", False)))


def kernel(function: Function) -> Function:
    """Compile a function in Numba's ordinary way. It may allocate arrays."""
    return _compile(function, lambda: compiled(function))


class _Step:
    """One function, compiled in full if Python calls it, and only in part if compiled code does."""

    def __init__(self, function: Callable[..., Any], attribute: str) -> None:
        update_wrapper(self, function)
        self.entry = compiled(function, **lean_options(attribute, callee=False))
        self.callee = compiled(function, **lean_options(attribute, callee=True))

    def __call__(self, *arguments: Any) -> Any:
        return self.entry(*arguments)


typeof_impl.register(_Step, lambda function, _: numba.typeof(function.callee))


def _compile(function: Function, build: Callable[[], Any]) -> Function:
    if numba.config.DISABLE_JIT:
        return function
    # Numba checks only a function's own file, and would miss an edit to one that it calls. So the checksum
    # goes into the function's name, and with it into that of its cache file.
    function.__qualname__ += f"_{_checksum(function.__module__):08x}"
    return cast(Function, build())


@cache
def _checksum(module: str) -> int:
    """Of a module's source, and of the compiled modules that it imports from, directly or not."""
    source = Path(str(sys.modules[module].__file__)).read_bytes()
    names = [name.decode() for name in _IMPORT.findall(source)]
    return zlib.crc32(source + repr([_checksum(name) for name in names]).encode())


class _Notice(event.Listener):
    """Tells a waiting user why, once."""

    given = False

    def on_start(self, compiling: Any) -> None:
        ours = str(compiling.data["dispatcher"].py_func.__module__).startswith("pyclustrd.")
        if ours and not self.given and sys.stderr is not None and sys.stderr.isatty():
            self.given = True
            print("pyclustrd: compiling for this machine (some seconds, first use only)", file=sys.stderr)

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Notice())
