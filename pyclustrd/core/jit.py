"""The one way that loops are compiled: by Numba, on first use, cached, without the GIL or fastmath."""

import gc
import re
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^from (pyclustrd\.(?:rbase\.|solvers\.|core\.jit)[\w.]*) import", re.MULTILINE)

# An unsigned index spares a hot loop the test for a negative one, which can double its speed.
index: Callable[[int], int] = cast(Any, np.uint64)
# Numba compiles a callee afresh for each literal that it is given; these make a literal an ordinary value.
any_int: Callable[[int], int] = cast(Any, np.int64)
any_bool: Callable[[bool], bool] = cast(Any, np.bool_)


@cache
def _checksum(module: str) -> int:
    """Of a module's source, and of all the kernels' modules that it imports from, directly or not."""
    path = _ROOT.joinpath(*module.split("."))
    source = (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_bytes()
    imported = [_checksum(name.decode()) for name in _IMPORT.findall(source)]
    return zlib.crc32(source + repr(imported).encode())


def _compiled(function: Function, **options: Any) -> Function:
    # Numba checks only a kernel's own file, and would miss an edit to one that it calls. So the checksum
    # goes into the kernel's name, and with it into that of its cache file.
    function.__qualname__ += f"_{_checksum(function.__module__):08x}"
    compiled = numba.njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    if not numba.config.DISABLE_JIT and not options.get("no_cpython_wrapper"):
        with suppress(RuntimeError):  # no writable folder: compile in every process
            compiled.enable_caching()
    return compiled


def kernel(function: Function) -> Function:
    """Compile a function for Python or other kernels to call."""
    return _compiled(function)


def routine(function: Function) -> Function:
    """As `kernel`, for a large function that allocates nothing.

    Two things keep the first run short. It counts no references, and it is merged into any kernel that
    calls it, because Numba optimises all callees over again at each level of calls.
    """
    return _compiled(function, inline="always", _nrt=False)


def step(function: Function) -> Function:
    """Compile a function that allocates nothing, and that **only kernels** may call, never Python."""
    return _compiled(function, no_cpython_wrapper=True, _nrt=False)


class _Compiling(event.Listener):
    """Tells a waiting user why, and pauses the garbage collector, which would add a tenth to the wait."""

    announced = collecting = False
    depth = 0

    def on_start(self, compiling: Any) -> None:
        if not _ours(compiling):
            return
        if not self.announced and sys.stderr is not None and sys.stderr.isatty():
            self.announced = True
            print("pyclustrd: compiling for this machine (some seconds, first use only)", file=sys.stderr)
        if self.depth == 0:
            self.collecting = gc.isenabled()
            gc.disable()
        self.depth += 1

    def on_end(self, compiling: Any) -> None:
        if _ours(compiling):
            self.depth -= 1
            if self.depth == 0 and self.collecting:
                gc.enable()


def _ours(compiling: Any) -> bool:
    return str(compiling.data["dispatcher"].py_func.__module__).startswith("pyclustrd.")


event.register("numba:compile", _Compiling())
