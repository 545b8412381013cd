"""Short integer vectors for numba kernels, in portable LLVM IR.

LLVM turns them into whatever the processor has: AVX-512, AVX2, SSE or NEON. They support
`+ * & | ^ << >>` with each other. Indices are flat and unchecked, and arrays must be contiguous.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable


class Vector(types.Type):
    """The numba type of `lanes` integers side by side."""

    def __init__(self, dtype: types.Integer, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        self.llvm = ir.VectorType(ir.IntType(dtype.bitwidth), lanes)
        super().__init__(f"Vector({dtype}, {lanes})")


@register_model(Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


def _address(context: Any, builder: Any, signature: Any, args: Any, vector: Vector) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), vector.llvm.as_pointer())


@intrinsic(prefer_literal=True)
def load(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """`array.flat[index : index + lanes]`, for a constant `lanes`."""
    vector = Vector(array.dtype, lanes.literal_value)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args, vector), align=1)

    return vector(array, types.intp, lanes), build


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """Write `vector` at `array.flat[index]`, cutting or extending lanes to fit the array."""
    stored = Vector(array.dtype, vector.lanes)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        value = _resize(builder, args[2], vector, stored)
        builder.store(value, _address(context, builder, signature, args, stored), align=1)

    return types.none(array, types.intp, vector), build


@intrinsic
def like(_: Any, model: Any, value: Any) -> Any:
    """A vector of `model`'s type: `value` in every lane or, if it is a vector, resized."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if isinstance(value, Vector):
            return _resize(builder, args[1], value, model)
        lane = context.cast(builder, args[1], value, model.dtype)
        first = builder.insert_element(model.llvm(None), lane, cgutils.int32_t(0))
        everywhere = ir.VectorType(cgutils.int32_t, model.lanes)(None)
        return builder.shuffle_vector(first, first, everywhere)

    return model(model, value), build


@intrinsic
def above(_: Any, left: Any, right: Any) -> Any:
    """A number whose bit i says whether lane i of `left` is greater than that of `right`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.icmp_signed(">", *args), ir.IntType(left.lanes))
        return builder.zext(bits, cgutils.intp_t)

    return types.intp(left, right), build


@intrinsic
def clipped(_: Any, vector: Any, low: Any, high: Any) -> Any:
    """`vector`, with each lane brought between those of `low` and `high`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        raised = builder.select(builder.icmp_signed("<", args[0], args[1]), args[1], args[0])
        return builder.select(builder.icmp_signed(">", raised, args[2]), args[2], raised)

    return vector(vector, low, high), build


@intrinsic
def count_ones(_: Any, word: Any) -> Any:
    """How many bits of a 64-bit word are set."""
    return types.int64(types.uint64), lambda _, builder, __, args: builder.ctpop(args[0])


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask for `array.flat[index]` to be brought into the cache. Any index is harmless."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, signature, args, Vector(array.dtype, 1))
        arguments = [builder.bitcast(address, cgutils.voidptr_t), *map(cgutils.int32_t, (0, 3, 1))]
        kind = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
        function = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        builder.call(function, arguments)

    return types.none(array, types.intp), build


def _resize(builder: Any, value: Any, had: Vector, wanted: Vector) -> Any:
    if had.dtype.bitwidth >= wanted.dtype.bitwidth:
        return value if had.llvm == wanted.llvm else builder.trunc(value, wanted.llvm)
    return (builder.sext if had.dtype.signed else builder.zext)(value, wanted.llvm)


def _teach(operation: Callable[..., Any], instruction: str) -> None:
    @type_callable(operation)
    def typing(_: Any) -> Any:
        return lambda left, right: left if isinstance(left, Vector) and left == right else None

    @lower_builtin(operation, Vector, Vector)
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(*args)


_teach(operator.add, "add")
_teach(operator.mul, "mul")
_teach(operator.and_, "and_")
_teach(operator.or_, "or_")
_teach(operator.xor, "xor")
_teach(operator.lshift, "shl")
_teach(operator.rshift, "lshr")
