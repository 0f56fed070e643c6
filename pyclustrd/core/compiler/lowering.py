"""Short LLVM code for what steps do most: an array's items and sizes, and loops over a range.

Numba writes some 50 instructions for an item and 100 for a loop, nearly all of which LLVM then removes.
The forms here mean the same, but do not check that a range's step is not zero. Whatever they do not fit is
left to Numba.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, lowering, typed_passes
from numba.core.compiler_machinery import register_pass

from pyclustrd.core.compiler.references import Reference

_INT = ir.IntType(64)


class _Lower(lowering.Lower):
    def extract_function_arguments(self) -> Any:
        """Nothing writes to a tuple. Told so, LLVM reads a field once, and not in each turn of a loop."""
        arguments = super().extract_function_arguments()
        for kind, argument in zip(self.fndesc.argtypes, arguments, strict=True):
            if isinstance(kind, Reference):
                argument.add_attribute("noalias")
                argument.attributes.dereferenceable = self.context.get_abi_sizeof(argument.type.pointee)
        return arguments

    def alloca_lltype(self, name: str, kind: Any, datamodel: Any = None) -> Any:
        """Numba would have LLVM measure each variable, for a debugger."""
        return cgutils.alloca_once(self.builder, kind, name=name)

    def lower_getitem(self, wanted: Any, expression: Any, array: Any, index: Any, signature: Any) -> Any:
        if (item := self._item(array, index)) is None:
            return super().lower_getitem(wanted, expression, array, index, signature)
        return self.context.cast(self.builder, self.builder.load(item), signature.return_type, wanted)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        if (item := self._item(array, index)) is None:
            return super().lower_setitem(array, index, value, signature)
        return self.builder.store(self._cast_var(value, self.typeof(array.name).dtype), item)

    def lower_expr(self, wanted: Any, expression: Any) -> Any:
        operation = expression.op
        if operation == "call":
            function = getattr(self.typeof(expression.func.name), "typing_key", None)
            if function is len and self._is_array(expression.args[0]):
                return self.builder.extract_value(self._part(expression.args[0], "shape"), 0)
            if function is range and wanted == types.range_state64_type:
                return self._range(expression.args)
        elif operation == "getattr" and expression.attr == "shape" and self._is_array(expression.value):
            return self._part(expression.value, "shape")
        elif operation == "getiter" and self.typeof(expression.value.name) == types.range_state64_type:
            return self._iterator(expression.value)
        elif operation == "iternext" and self.typeof(expression.value.name) == types.range_iter64_type:
            return self._next(expression.value)
        elif operation in ("pair_first", "pair_second"):
            return self._part(expression.value, operation.removeprefix("pair_"))
        return super().lower_expr(wanted, expression)

    def _range(self, arguments: list[Any]) -> Any:
        given = [self._cast_var(argument, types.int64) for argument in arguments]
        bounds = [_INT(0), *given] if len(given) == 1 else given
        return cgutils.pack_struct(self.builder, [*bounds, _INT(1)][:3])

    def _iterator(self, range_: Any) -> Any:
        """Numba's, less its count of the turns that are left."""
        start, stop, stride = (self._part(range_, name) for name in ("start", "stop", "step"))
        counter = cgutils.alloca_once_value(self.builder, start)
        return cgutils.pack_struct(self.builder, [counter, stop, stride, counter.type(None)])

    def _next(self, iterator: Any) -> Any:
        """The pair of the next value, and whether it is still in the range."""
        builder = self.builder
        counter, stop, stride = (self._part(iterator, name) for name in ("iter", "stop", "step"))
        value = builder.load(counter)
        builder.store(builder.add(value, stride, flags=["nsw"]), counter)
        below, above = (builder.icmp_signed(sign, value, stop) for sign in "<>")
        inside = builder.select(builder.icmp_signed(">", stride, _INT(0)), below, above)
        return cgutils.pack_struct(builder, [value, inside])

    def _is_array(self, variable: Any) -> bool:
        return isinstance(self.typeof(variable.name), types.Array)

    def _part(self, variable: Any, name: str) -> Any:
        model = self.context.data_model_manager[self.typeof(variable.name)]
        return model.get(self.builder, self.loadvar(variable.name), name)

    def _item(self, array: Any, index: Any) -> Any:
        """The address of one number in an array that is stored by rows, or None for any other indexing."""
        builder, kind, index_kind = self.builder, self.typeof(array.name), self.typeof(index.name)
        is_tuple = isinstance(index_kind, types.BaseTuple)
        integers = [types.unliteral(one) for one in (index_kind if is_tuple else [index_kind])]
        if self.context.enable_boundscheck or not self._is_array(array):
            return None
        if kind.layout != "C" or kind.dtype not in types.number_domain:
            return None
        if len(integers) != kind.ndim or not set(integers) <= {types.int64, types.uint64}:
            return None
        value, shape, offset = self.loadvar(index.name), self._part(array, "shape"), _INT(0)
        for axis, integer in enumerate(integers):
            position = builder.extract_value(value, axis) if is_tuple else value
            length = builder.extract_value(shape, axis)
            if integer.signed:
                from_end = builder.icmp_signed("<", position, _INT(0))
                position = builder.select(from_end, builder.add(position, length), position)
            offset = builder.add(builder.mul(offset, length), position) if axis else position
        return builder.gep(self._part(array, "data"), [offset])


@register_pass(mutates_CFG=True, analysis_only=False)
class ShortLowering(typed_passes.NativeLowering):
    _name = "pyclustrd_lowering"
    lowering_class = _Lower
