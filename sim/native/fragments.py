"""Compiles a function only as far as LLVM's IR, to be optimised once, inside an entry point.

Left to itself numba optimises every function together with all that it calls, and makes machine
code of that, so the work grows with the square of the depth of the calls.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.types import Dispatcher

TINY_FUNCTION = 120  # bytes of bytecode


class Fragment(JITCodeLibrary):
    stays_apart = False

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions if self.stays_apart else ():
            if not function.is_declaration:
                function.attributes.discard("alwaysinline")
                function.attributes.add("optsize")
        super().add_ir_module(module)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class FragmentCompiler(Compiler):
    def stays_apart(self, function: Any) -> bool:
        return False

    def compile_extra(self, function: Any) -> Any:
        state = self.state
        state.flags.no_compile = True
        state.library = Fragment(state.targetctx.codegen(), function.__qualname__)
        state.library.stays_apart = self.stays_apart(function)
        # numba files each result under a distinct built-in function, which nothing here calls.
        result = super().compile_extra(function)._replace(entry_point=[function].copy)
        state.targetctx.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


class EngineCompiler(FragmentCompiler):
    def stays_apart(self, function: Any) -> bool:
        """Inlined as eagerly as the base game's, the expansions' rules take minutes to compile."""
        arguments = self.state.args
        if any(isinstance(argument, Dispatcher) for argument in arguments):
            return False  # a function passed as a value can be cached only once it is inlined
        is_expanded = any(getattr(argument, "expanded", False) for argument in arguments)
        return is_expanded and len(function.__code__.co_code) >= TINY_FUNCTION


AS_FRAGMENT = {
    "pipeline_class": FragmentCompiler,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
