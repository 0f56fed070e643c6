"""A cache of compiled code that finds its own damage, and then compiles afresh."""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core import caching, serialize


class _Checked(caching.CompileResultCacheImpl):
    """Damaged machine code would load, and crash or miscount. zlib's checksum finds it first."""

    def reduce(self, result: Any) -> bytes:
        return zlib.compress(serialize.dumps(super().reduce(result)), level=0)

    def rebuild(self, context: Any, payload: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(payload)))


class _MendingCache(caching.FunctionCache):
    _impl_class = _Checked

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            result = super().load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None
        # Two processes that compile for different types at once can write to the same file.
        return result if result is not None and result.signature.args == tuple(signature) else None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError, EOFError, pickle.PickleError):  # a full or locked folder only costs time
            super().save_overload(signature, result)


def compiled(function: Callable[..., Any], **options: Any) -> Any:
    """Numba's dispatcher for `function`, cached if Python can call it."""
    dispatcher = numba.njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    if not options.get("no_cpython_wrapper"):
        with suppress(RuntimeError):  # no writable folder: compile in every process
            dispatcher._cache = _MendingCache(function)
    return dispatcher
