"""Machine code built as one program for each entry point, and not one for each function.

Left to itself, numba optimises every function together with all that it calls, so the work grows
with the square of the depth of the calls. Here a function is compiled only as far as LLVM's IR, as
a fragment. The entry point links the fragments and hides them, so that LLVM may reshape them.
"""

from functools import partial
from typing import Any

from llvmlite import ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.typed_passes import NoPythonSupportedFeatureValidation
from numba.core.types import Dispatcher

from sim.compiler.arrays import constant_array

TINY_FUNCTION = 120  # bytes of bytecode


class Fragment(JITCodeLibrary):
    """One function's IR, which gets no machine code of its own."""

    attributes: tuple[str, ...] = ()  # LLVM's; a function that has any is not forced inline

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions if self.attributes else ():
            if not function.is_declaration:
                function.attributes.discard("alwaysinline")
                for attribute in self.attributes:
                    function.attributes.add(attribute)
        super().add_ir_module(module)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def remove_pass(pipeline: Any, unwanted: Any) -> None:
    """Take one of numba's passes out of a pipeline."""
    pipeline.passes = [step for step in pipeline.passes if step[0] is not unwanted]
    pipeline.finalize()


class FragmentCompiler(Compiler):
    """numba's compiler, stopped short of machine code."""

    def attributes(self, function: Any) -> tuple[str, ...]:
        """Return LLVM's attributes for a function, which by default has none."""
        return ()

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        # This takes any attribute called `view` for numpy's. All else that it finds fails anyway.
        remove_pass(pipeline, NoPythonSupportedFeatureValidation)
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        state = self.state
        state.flags.no_compile = True
        state.targetctx.make_constant_array = partial(constant_array, state.targetctx)
        state.library = Fragment(state.targetctx.codegen(), function.__qualname__)
        state.library.attributes = self.attributes(function)
        # numba files each result under a distinct built-in function, which nothing here calls.
        result = super().compile_extra(function)._replace(entry_point=[function].copy)
        state.targetctx.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


class EngineCompiler(FragmentCompiler):
    """The compiler for our own functions, which decides how eagerly each is optimised."""

    def attributes(self, function: Any) -> tuple[str, ...]:
        """Cold functions are optimised for size; the expansions' larger ones are not forced in."""
        if hasattr(function, "is_cold"):
            return "cold", "noinline", "optsize"
        arguments = self.state.args
        if any(isinstance(argument, Dispatcher) for argument in arguments):
            return ()  # a function passed as a value can be cached only once it is inlined
        # Forced inline as the base game's are, the expansions' rules take minutes to compile.
        is_expanded = any(getattr(argument, "expanded", False) for argument in arguments)
        is_tiny = len(function.__code__.co_code) < TINY_FUNCTION
        if is_tiny or not is_expanded:
            return ()
        return ("inlinehint",) if self.state.flags.forceinline else ("noinline",)


AS_FRAGMENT = {
    "pipeline_class": FragmentCompiler,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}


class Program(JITCodeLibrary):
    """An entry point's machine code, with all else hidden from the linker."""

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
    """Return whether an LLVM function is the one that numba makes for callers from C."""
    return bool(function.name.startswith("cfunc."))


AS_PROGRAM = {"pipeline_class": ProgramCompiler, "forceinline": True}
