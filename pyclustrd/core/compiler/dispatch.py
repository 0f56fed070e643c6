"""Kernels that count no references to arrays, and become machine code only where Python calls them."""

from collections.abc import Callable
from contextlib import suppress
from functools import update_wrapper
from typing import Any

import numba
from numba.core import codegen, compiler
from numba.extending import typeof_impl

from pyclustrd.core.compiler.cache import MendingCache


class Kernel:
    """One function, compiled in full if Python calls it, and only in part if another kernel does."""

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        update_wrapper(self, function)
        # With its runtime, Numba counts references to each array at each call. Without, it can make none.
        self.entry = numba.njit(function, _nrt=False, **options)
        self.callee = numba.njit(function, _nrt=False, **options, **_AS_CALLEE)
        with suppress(RuntimeError):  # no writable folder: compile in every process
            self.entry._cache = MendingCache(function)

    def __call__(self, *arguments: Any) -> Any:
        return self.entry(*arguments)


typeof_impl.register(Kernel, lambda kernel, _: numba.typeof(kernel.callee))


class _CalleeCompiler(compiler.Compiler):
    def define_pipelines(self) -> list[Any]:
        state = self.state
        state.library = _CalleeLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        return super().define_pipelines()


class _CalleeLibrary(codegen.JITCodeLibrary):
    """Numba optimises a function and makes machine code of it, and then again within each of its callers.

    This keeps the function for its callers to link, and leaves Numba only the variables that it must set.
    """

    _final_module: Any

    def _optimize_final_module(self) -> None:
        self._shared_module = module = self._final_module
        for function in module.functions:
            if not function.is_declaration:
                function.linkage = "linkonce_odr"
        names = [variable.name for variable in module.global_variables if "NumbaEnv" in variable.name]
        self._final_module = codegen.ll.parse_assembly(
            "\n".join(f'@"{name}" = common global i64 0' for name in names)
        )


_AS_CALLEE = {"pipeline_class": _CalleeCompiler, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
