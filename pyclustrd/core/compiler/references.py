"""Named tuples that steps pass to each other as one pointer.

Numba would take a tuple apart at each call, into seven or more numbers an array. For the state of a descent
that is hundreds of arguments, and more code than the call's own work.
"""

from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils, errors
from numba.extending import (
    NativeValue,
    box,
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

Class = TypeVar("Class", bound=type)


class Reference(types.NamedTuple):
    name: str

    def __init__(self, fields: list[Any], cls: type) -> None:
        super().__init__(fields, cls)
        self.name = f"reference to {self.name}"  # Numba names compiled code after its types


def by_reference(cls: Class) -> Class:
    """For a named tuple that Python hands to steps. They can read its fields, but not return it."""
    typeof_impl.register(cls, lambda value, by: Reference([typeof_impl(field, by) for field in value], cls))
    return cls


@register_model(Reference)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Reference) -> None:
        fields = ir.LiteralStructType([manager[field].get_value_type() for field in kind])
        super().__init__(manager, kind, fields.as_pointer())


def _from_python(kind: Reference, value: Any, call: Any) -> Any:
    """The fields stand on the stack for as long as Python's call lasts."""
    if call.context.enable_nrt:  # it would count a reference to each array, and never give it back
        raise errors.TypingError(f"a @kernel cannot take {kind.instance_class.__name__}, which is for steps")
    builder, failed = call.builder, cgutils.false_bit
    pointer = cgutils.alloca_once(builder, call.context.get_value_type(kind).pointee)
    for position, field in enumerate(kind):
        native = call.unbox(field, call.pyapi.tuple_getitem(value, position))
        builder.store(native.value, cgutils.gep_inbounds(builder, pointer, 0, position))
        failed = builder.or_(failed, native.is_error)
    return NativeValue(pointer, failed)


def _to_python(kind: Reference, pointer: Any, call: Any) -> Any:
    raise errors.TypingError(f"a step cannot return {kind.instance_class.__name__} to Python")


def _by_position(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(cgutils.gep_inbounds(builder, values[0], 0, values[1] % len(signature.args[0])))


def _by_name(context: Any, builder: Any, kind: Reference, pointer: Any, name: str) -> Any:
    return builder.load(cgutils.gep_inbounds(builder, pointer, 0, kind.fields.index(name)))


unbox(Reference)(_from_python)
box(Reference)(_to_python)
lower_builtin("static_getitem", Reference, types.IntegerLiteral)(_by_position)
lower_getattr_generic(Reference)(_by_name)
