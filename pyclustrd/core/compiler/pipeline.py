"""Numba's compiler, less the work that a step does not need."""

import copy
import operator
from collections.abc import Callable
from functools import cache
from typing import Any

from numba.core import codegen, compiler, typed_passes

from pyclustrd.core.compiler.lowering import ShortLowering

_IDLE_PASSES = {
    "IRProcessing",  # which the rewrites that follow it do again
    "NopythonRewrites",  # for array expressions, which a step cannot hold
    "InlineClosureLikes",  # likewise for closures
    "IRLegalization",  # marks where references to arrays are given up, and a step counts none
    "AnnotateTypes",  # serves `inspect_types`
}
_OPERATORS = {getattr(operator, name) for name in operator.__all__}


class _Library(codegen.JITCodeLibrary):
    """The code of one function, which carries an attribute for LLVM."""

    attribute: str

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if function.is_declaration:
                continue
            is_wrapper = function.name.startswith("_ZN7cpython")  # it only fetches Python's arguments
            function.attributes.update(("noinline", "optnone") if is_wrapper else (self.attribute,))
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        """The same passes run again on the whole, once that is linked."""


class _CalleeLibrary(_Library):
    """Numba optimises a function and makes machine code of it, and then again within each of its callers.

    This keeps the function for its callers to link, and leaves Numba only the variables that it must set.
    """

    _final_module: Any

    def _optimize_final_module(self) -> None:
        if not {"_final_module", "_shared_module"} <= vars(self).keys():  # a later Numba: slower, but right
            super()._optimize_final_module()
            return
        self._shared_module = module = self._final_module
        for function in module.functions:
            if not function.is_declaration:
                function.linkage = "linkonce_odr"
        names = [variable.name for variable in module.global_variables if "NumbaEnv" in variable.name]
        self._final_module = codegen.ll.parse_assembly(
            "\n".join(f'@"{name}" = common global i64 0' for name in names)
        )


@cache
def _remembering(context: Any) -> Any:
    """A typing context that works out an operator's type once, where Numba would at each use.

    Functions such as `min` must be asked each time. That chooses their code, and the last to ask may have
    been the user's own function, with `fastmath`.
    """
    resolve = context.resolve_function_type
    remembered = cache(lambda function, arguments: resolve(function, arguments, {}))

    def resolve_once(function: Any, arguments: Any, keywords: Any) -> Any:
        if getattr(function, "typing_key", function) in _OPERATORS:
            return remembered(function, tuple(arguments))
        return resolve(function, arguments, keywords)

    own = copy.copy(context)
    own.resolve_function_type, own.resolve_setitem = resolve_once, cache(context.resolve_setitem)
    return own


def _with_room(function: Callable[[Any], Any], argument: Any) -> Any:
    """CPython keeps its frames in blocks of 16 kB, and maps and unmaps one whenever a call crosses an edge.

    Numba's deep calls can do so 100,000 times in a compilation, which then takes a third longer. This
    function's frame is made so large that it gets a block with room for all the calls below it.
    """
    return function(argument)


_with_room.__code__ = _with_room.__code__.replace(co_stacksize=2**16)


def lean_options(attribute: str, callee: bool) -> dict[str, Any]:
    """Numba's options for a function that allocates nothing. Python cannot call a `callee`."""

    class Pipeline(compiler.CompilerBase):
        def compile_extra(self, function: Any) -> Any:
            return _with_room(super().compile_extra, function)

        def define_pipelines(self) -> list[Any]:
            state = self.state
            state.typingctx = _remembering(state.typingctx)
            state.library = (_CalleeLibrary if callee else _Library)(
                state.targetctx.codegen(), state.func_id.func_qualname
            )
            state.library.attribute = attribute
            state.library.enable_object_caching()
            pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(state)
            pipeline.passes = [
                (ShortLowering if kind is typed_passes.NativeLowering else kind, description)
                for kind, description in pipeline.passes
                if kind.__name__ not in _IDLE_PASSES
            ]
            pipeline.finalize()
            return [pipeline]

    # Without `_nrt=False`, Numba counts references to each array at each call.
    return {"pipeline_class": Pipeline, "_nrt": False, "no_cpython_wrapper": callee}
