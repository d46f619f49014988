"""Compiles an entry point, with all that it calls, as one program.

Only the entry point is exported, so LLVM is free to inline and reshape the rest.
"""

from typing import Any

from llvmlite import ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class Program(JITCodeLibrary):
    """An entry point's machine code, with all else in it hidden from the linker."""

    def add_ir_module(self, module: Any) -> None:
        # numba keeps a function out of its C wrapper, at the cost of a second call each time.
        for wrapper in filter(_is_wrapper, module.functions):
            for step in wrapper.blocks[0].instructions:
                if isinstance(step, ir.CallInstr):
                    step.attributes.discard("noinline")
        super().add_ir_module(module)

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if not (function.is_declaration or _is_wrapper(function)):
                function.linkage = "internal"
        super()._optimize_final_module()


class ProgramCompiler(Compiler):
    """numba's compiler, made to build a `Program` that can be saved."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = Program(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


def _is_wrapper(function: Any) -> bool:
    """Whether an LLVM function is the one that numba makes for callers from C."""
    return bool(function.name.startswith("cfunc."))


AS_PROGRAM = {"pipeline_class": ProgramCompiler, "forceinline": True}
