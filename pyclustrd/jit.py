"""The one way that loops are compiled: by Numba, on first use, cached, without the GIL or fastmath."""

import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent
# Numba checks only a kernel's own file, and so misses an edit to a kernel that it calls. Those all
# live in these folders: their checksum goes into the name, and with it the cache file, of every kernel.
_SOURCES = [Path(__file__), *sorted(_PACKAGE.glob("rbase/*.py")), *sorted(_PACKAGE.glob("solvers/*.py"))]
_CHECKSUM = zlib.crc32(b"".join(path.read_bytes() for path in _SOURCES))


def _compiled(function: Function, **options: bool) -> Function:
    function.__qualname__ += f"_{_CHECKSUM:08x}"
    compiled = numba.njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    if not numba.config.DISABLE_JIT and not options.get("no_cpython_wrapper"):
        with suppress(RuntimeError):  # no writable folder: compile in every process
            compiled.enable_caching()
    return compiled


def kernel(function: Function) -> Function:
    """Compile a function that Python and other kernels may call."""
    return _compiled(function)


def step(function: Function) -> Function:
    """Compile a function that allocates nothing and that **only kernels** may call.

    It has no Python entry and counts no references, which saves time both in compiling and in hot loops.
    """
    return _compiled(function, no_cpython_wrapper=True, _nrt=False)


class _FirstRunNotice(event.Listener):
    shown = False

    def on_start(self, compiling: Any) -> None:
        ours = compiling.data["dispatcher"].py_func.__module__.startswith("pyclustrd.")
        if ours and not self.shown and sys.stderr is not None and sys.stderr.isatty():
            self.shown = True
            print("pyclustrd: compiling for this machine (a few seconds, first use only)", file=sys.stderr)

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _FirstRunNotice())
