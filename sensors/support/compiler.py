"""numba's compiler, spared the work that a first run would wait for and never use.

Left to itself, it makes finished machine code of every function that a kernel calls, once more for
each constant passed to it, and of `min`, `max` and `int` for each mix of types. It then optimises
them all again inside the kernel. Here only the kernel is optimised, and only once.
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

from numba import types
from numba.core import cgutils, ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.registry import CPUDispatcher
from numba.core.untyped_passes import IRProcessing
from numba.extending import intrinsic

_NEEDLESS = {"with_lifting", "inline_closure_likes", "nopython_rewrites", "inline_overloads"}
"""Passes for what no kernel has: `with` blocks, closures, and arithmetic on whole arrays."""


def _extreme(beats: Callable[[Any, Any], bool]) -> Any:
    @intrinsic
    def extreme(typing: Any, *numbers: Any) -> Any:
        kind = typing.unify_types(*map(types.unliteral, numbers))

        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            compare = context.get_function(beats, types.boolean(kind, kind))
            given = zip(cgutils.unpack_tuple(builder, args[0]), signature.args[0], strict=True)
            return reduce(
                lambda best, other: builder.select(compare(builder, (other, best)), other, best),
                [context.cast(builder, value, had, kind) for value, had in given],
            )

        return kind(types.StarArgTuple.from_types(numbers)), build

    return extreme


STAND_INS: dict[Any, Any] = {
    min: _extreme(operator.lt),
    max: _extreme(operator.gt),
    int: types.int64,
}
"""What compiled code calls in place of a function."""


@register_pass(mutates_CFG=False, analysis_only=False)
class _UseStandIns(FunctionPass):
    _name = "use_stand_ins"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for assignment in block.find_insts(ir.Assign):
                name = assignment.value
                if isinstance(name, ir.Global | ir.FreeVar) and callable(name.value):
                    name.value = STAND_INS.get(name.value, name.value)
        return True


class _KernelCode(JITCodeLibrary):
    """Goes through LLVM's optimiser once, where numba's own goes three times."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _PartCode(_KernelCode):
    """Keeps its functions for kernels to take in, and makes no machine code of them."""

    def _optimize_final_module(self) -> None:
        self._shared_module = self._final_module.clone()
        for module, linkage in (
            (self._shared_module, "linkonce_odr"),
            (self._final_module, "available_externally"),
        ):
            for function in module.functions:
                if not function.is_declaration:
                    function.linkage = linkage


class Compiler(CompilerBase):
    """numba's usual passes. A function that Python cannot call is only a part of kernels."""

    def define_pipelines(self) -> list[Any]:
        state = self.state
        code = _PartCode if state.flags.no_cpython_wrapper else _KernelCode
        state.library = code(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        passes = DefaultPassBuilder.define_nopython_pipeline(state)
        passes.passes = [step for step in passes.passes if step[0].name() not in _NEEDLESS]
        passes.add_pass_after(_UseStandIns, IRProcessing)
        passes.finalize()
        return [passes]


class Part(CPUDispatcher):
    """A function that only kernels call. A constant passed to it is a number like any other."""

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        return super().get_call_template([*map(types.unliteral, args)], keywords)
