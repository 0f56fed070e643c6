"""Eight numbers at a time, for kernels whose loops the compiler cannot turn into vector instructions itself.

In compiled code, lanes are one of LLVM's vectors, which it maps to the instructions that the processor has.
Arithmetic and comparisons work lane by lane, and round as they do on single numbers. Without compilation,
lanes are a NumPy array, and the functions here run as they are written.

Lanes stand on the left of an operator. As elsewhere in a kernel, no position is checked.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

Lanes: TypeAlias = Any
Function = TypeVar("Function", bound=Callable[..., Any])

WIDTH = 8
_INT32 = ir.IntType(32)


class _Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"lanes of {dtype}")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Lanes) -> None:
        super().__init__(manager, kind, ir.VectorType(manager[kind.dtype].get_value_type(), WIDTH))


_FLOATS, _INTS, _FLAGS = map(_Lanes, (types.float64, types.int64, types.boolean))


def _compiled_as(typer: Callable[..., Any], emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """`typer` gives the result's type from those of the arguments, and `emit` writes the instructions."""

    def register(function: Function) -> Function:
        type_callable(function)(lambda _: typer)
        lower_builtin(function, types.VarArg(types.Any))(emit)
        return function

    return register


def _spread(context: Any, builder: Any, value: Any, kind: Any, wanted: _Lanes) -> Any:
    """Lanes as they are, or a single number in every lane."""
    if isinstance(kind, _Lanes):
        return value
    empty = context.get_value_type(wanted)(ir.Undefined)
    first = builder.insert_element(empty, context.cast(builder, value, kind, wanted.dtype), _INT32(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(_INT32, WIDTH)(None))


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _define(operation: Any, emitters: dict[_Lanes, Callable[..., Any]], result: _Lanes | None = None) -> None:
    """An operator between lanes on the left, and lanes or a single number on the right."""

    def typer(left: Any, right: Any) -> Any:
        fits = left in emitters and (right == left or right in types.number_domain)
        return (result or left) if fits else None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        left, right = signature.args
        return emitters[left](builder, values[0], _spread(context, builder, values[1], right, left))

    type_callable(operation)(lambda _: typer)
    lower_builtin(operation, _Lanes, types.Any)(emit)


def _comparisons(sign: str) -> dict[_Lanes, Callable[..., Any]]:
    return {
        _FLOATS: lambda builder, left, right: builder.fcmp_ordered(sign, left, right),
        _INTS: lambda builder, left, right: builder.icmp_signed(sign, left, right),
    }


_define(operator.add, {_FLOATS: ir.IRBuilder.fadd, _INTS: ir.IRBuilder.add})
_define(operator.sub, {_FLOATS: ir.IRBuilder.fsub})
_define(operator.mul, {_FLOATS: ir.IRBuilder.fmul})
_define(operator.truediv, {_FLOATS: ir.IRBuilder.fdiv})
_define(operator.and_, {_FLAGS: ir.IRBuilder.and_})
_define(operator.or_, {_FLAGS: ir.IRBuilder.or_})
_define(operator.lt, _comparisons("<"), _FLAGS)
_define(operator.gt, _comparisons(">"), _FLAGS)
_define(operator.eq, _comparisons("=="), _FLAGS)
_define(operator.ne, _comparisons("!="), _FLAGS)


def _emit_access(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """A load or, given lanes, a store. Only the end of a row is masked: some processors are slow at that."""
    kind, storing = signature.args[0], len(values) > 2
    array = context.make_array(kind)(context, builder, values[0])
    position = cgutils.unpack_tuple(builder, values[1]) if kind.ndim > 1 else [values[1]]
    vector, own = context.get_value_type(_Lanes(kind.dtype)), f"v{WIDTH}{kind.dtype.name[0]}64.p0"
    item = cgutils.get_item_pointer(context, builder, kind, array, position)
    start = builder.bitcast(item, vector.as_pointer())
    n_left = builder.sub(builder.extract_value(array.shape, kind.ndim - 1), position[-1])
    result = cgutils.alloca_once(builder, vector)
    with builder.if_else(builder.icmp_signed(">=", n_left, n_left.type(WIDTH)), likely=True) as (
        whole,
        part,
    ):
        with whole:
            if storing:
                builder.store(values[2], start, align=8)
            else:
                builder.store(builder.load(start, align=8), result)
        with part:
            lefts = _spread(context, builder, n_left, types.int64, _INTS)
            place = start, _INT32(8), builder.icmp_signed("<", _emit_numbers(context), lefts)
            if storing:
                _call(builder, f"llvm.masked.store.{own}", ir.VoidType(), values[2], *place)
            else:
                builder.store(_call(builder, f"llvm.masked.load.{own}", vector, *place, vector(None)), result)
    return context.get_dummy_value() if storing else builder.load(result)


def _stretch(array: Any, position: Any) -> Any:
    row, first = (array[position[:-1]], position[-1]) if array.ndim > 1 else (array, position)
    return row[first : first + WIDTH]


def _lanes_of(array: Any) -> _Lanes | None:
    return _Lanes(array.dtype) if array.layout == "C" and _Lanes(array.dtype) in (_FLOATS, _INTS) else None


@_compiled_as(lambda array, position: _lanes_of(array), _emit_access)
def load(array: Any, position: Any) -> Lanes:
    """The numbers along a row from `position` on. Past the row's end they are zero."""
    found = _stretch(array, position)
    return np.concatenate([found, np.zeros(WIDTH - len(found), array.dtype)])


@_compiled_as(lambda array, position, lanes: types.none if lanes == _lanes_of(array) else None, _emit_access)
def store(array: Any, position: Any, lanes: Lanes) -> None:
    """The reverse of `load`. Lanes past the row's end are dropped."""
    target = _stretch(array, position)
    target[:] = lanes[: len(target)]


def _emit_numbers(context: Any, *_: Any) -> Any:
    return context.get_value_type(_INTS)(list(range(WIDTH)))


@_compiled_as(lambda: _INTS, _emit_numbers)
def numbers() -> Lanes:
    """0, 1, 2 and so on."""
    return np.arange(WIDTH)


def _emit_spread(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _spread(context, builder, values[0], signature.args[0], signature.return_type)


@_compiled_as(lambda number: _Lanes(number), _emit_spread)
def spread(number: float) -> Lanes:
    """The number in every lane."""
    return np.full(WIDTH, number)


def _emit_choice(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    chosen = _spread(context, builder, values[1], signature.args[1], signature.return_type)
    return builder.select(values[0], chosen, values[2])


@_compiled_as(lambda flags, chosen, other: other, _emit_choice)
def choose(flags: Lanes, chosen: Lanes | float, other: Lanes) -> Lanes:
    return np.where(flags, chosen, other)


def _emit_first(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    bits = builder.zext(builder.bitcast(values[0], ir.IntType(WIDTH)), ir.IntType(64))
    return builder.cttz(builder.or_(bits, bits.type(1 << WIDTH)), cgutils.true_bit)


@_compiled_as(lambda flags: types.int64, _emit_first)
def first_set(flags: Lanes) -> int:
    """The first lane whose flag is set, or WIDTH."""
    return int(np.append(flags, True).argmax())


def _emit_root(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _call(builder, f"llvm.sqrt.v{WIDTH}f64", values[0].type, values[0])


@_compiled_as(lambda lanes: _FLOATS, _emit_root)
def root(lanes: Lanes) -> Lanes:
    return np.sqrt(lanes)


def _emit_total(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    sums, half = values[0], WIDTH
    while half := half // 2:
        places = ir.VectorType(_INT32, WIDTH)([lane ^ half for lane in range(WIDTH)])
        sums = builder.fadd(sums, builder.shuffle_vector(sums, sums, places))
    return builder.extract_element(sums, _INT32(0))


@_compiled_as(lambda lanes: types.float64, _emit_total)
def total(lanes: Lanes) -> float:
    """The sum of the lanes, half added to half, on any processor."""
    while half := len(lanes) // 2:
        lanes = lanes[:half] + lanes[half:]
    return float(lanes[0])
