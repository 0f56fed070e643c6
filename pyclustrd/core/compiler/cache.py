"""A cache of compiled code that finds its own damage, and then compiles afresh."""

import pickle
import zlib
from contextlib import suppress
from typing import Any

from numba.core import caching, serialize


class _Checked(caching.CompileResultCacheImpl):
    """Damaged machine code would load, and crash or miscount. zlib's checksum finds it first."""

    def reduce(self, result: Any) -> bytes:
        return zlib.compress(serialize.dumps(super().reduce(result)), level=0)

    def rebuild(self, context: Any, payload: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(payload)))


class MendingCache(caching.FunctionCache):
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
