"""Numba's compiler, less the work that a step does not need."""

from collections.abc import Callable
from typing import Any

from numba.core import codegen, compiler

# These look for array expressions and closures, which a step cannot hold, or serve `inspect_types`.
_IDLE_PASSES = {"NopythonRewrites", "InlineClosureLikes", "AnnotateTypes"}


class _Library(codegen.JITCodeLibrary):
    """The code of one function, which carries an attribute for LLVM."""

    attribute: str

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration:
                function.attributes.add(self.attribute)
        super().add_ir_module(module)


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
            state.library = (_CalleeLibrary if callee else _Library)(
                state.targetctx.codegen(), state.func_id.func_qualname
            )
            state.library.attribute = attribute
            state.library.enable_object_caching()
            pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(state)
            pipeline.passes = [entry for entry in pipeline.passes if entry[0].__name__ not in _IDLE_PASSES]
            pipeline.finalize()
            return [pipeline]

    # Without `_nrt=False`, Numba counts references to each array at each call.
    return {"pipeline_class": Pipeline, "_nrt": False, "no_cpython_wrapper": callee}
