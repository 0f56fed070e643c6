"""The one way that loops are compiled: by Numba, on first use, cached, without the GIL or fastmath.

docs/kernels.md says what a kernel may hold.
"""

import os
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
from llvmlite import binding
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

TESTED_NUMBA = (0, 59), (0, 68)  # the first and the last version on which core/compiler/ was tested
PLAIN_NUMBA = (
    not TESTED_NUMBA[0] <= numba.version_info.short <= TESTED_NUMBA[1]
    or os.environ.get("PYCLUSTRD_PLAIN_NUMBA") == "1"
)
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
_IMPORT = re.compile(rb"^from (pyclustrd\.(?:rbase\.|solvers\.|core\.jit)[\w.]*) import", re.M)

# An unsigned index spares a hot loop the test for a negative one, which can double its speed.
index: Callable[[int], int] = cast(Any, np.uint64)
# Numba compiles a callee afresh for each literal that it is given; these make a literal an ordinary value.
any_int: Callable[[float], int] = cast(Any, np.int64)
any_bool: Callable[[bool], bool] = cast(Any, np.bool_)


def kernel(function: Function) -> Function:
    """Compile a function that makes no arrays. Python and other kernels can call it."""
    if numba.config.DISABLE_JIT:
        return function
    # Numba names a cache file after its function. It would miss an edit to a callee in another file, and
    # two kinds of processor that compile at once would write to the same file.
    function.__qualname__ += f"_{_source_checksum(function.__module__):08x}_{_target_checksum():08x}"
    if PLAIN_NUMBA:
        with suppress(RuntimeError):  # no writable folder: compile in every process
            return numba.njit(function, cache=True, **_OPTIONS)
        return numba.njit(function, **_OPTIONS)
    from pyclustrd.core.compiler.dispatch import Kernel

    return cast(Function, Kernel(function, **_OPTIONS))


def inlined_kernel(function: Function) -> Function:
    """A kernel that is merged into each kernel that calls it, as one that takes a kernel must be."""
    return numba.njit(function, inline="always", **_OPTIONS)


@cache
def _source_checksum(module: str) -> int:
    """Of a module's source, and of the compiled modules that it imports from, directly or not."""
    source = Path(str(sys.modules[module].__file__)).read_bytes()
    names = [name.decode() for name in _IMPORT.findall(source)]
    return zlib.crc32(source + repr([_source_checksum(name) for name in names]).encode())


@cache
def _target_checksum() -> int:
    """Of all else that decides the machine code: the compiler, its settings and the processor."""
    config, hooks = numba.config, sorted(Path(__file__).parent.glob("compiler/*.py"))
    compiler = numba.__version__, config.BOUNDSCHECK, PLAIN_NUMBA or [path.read_bytes() for path in hooks]
    processor = [binding.get_process_triple(), binding.get_host_cpu_name()]
    processor += [config.CPU_NAME, config.CPU_FEATURES, bool(config.ENABLE_AVX)]
    with suppress(RuntimeError):  # LLVM cannot list the features of every processor
        processor.append(sorted(binding.get_host_cpu_features().items()))
    return zlib.crc32(repr((compiler, processor)).encode())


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
