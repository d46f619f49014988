"""The compiler for users' functions: numba's, with some passes added."""

import inspect
from collections.abc import Iterable
from typing import Any

from numba.core import analysis, config, inline_closurecall, ir, ir_utils, types
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NativeLowering, NopythonRewrites, NopythonTypeInference
from numba.core.untyped_passes import (
    InlineClosureLikes,
    LiteralPropagationSubPipelinePass,
    WithLifting,
)

from sim.compiler.fragments import FragmentCompiler, remove_pass
from sim.compiler.functions import compiled, inlined, primitive
from sim.compiler.plugins.comprehensions import drop_needless_saves, without_handlers
from sim.compiler.plugins.guards import EXACT_LIMIT, GuardedLowering
from sim.compiler.plugins.inference import StrictTypeInference
from sim.compiler.plugins.operations import plain
from sim.compiler.plugins.subset import Cause, Unsupported

GENERATOR = "it uses a generator expression; write a `for` loop"
ASKS_FOR_TYPE = "it asks for a type, and compiled code mixes int with float"


class StrictCompiler(FragmentCompiler):
    """A compiler that refuses what is outside the subset, and guards the rest."""

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.add_pass_after(RefuseGenerators, WithLifting)
        pipeline.add_pass_after(Rewrite, InlineClosureLikes)
        pipeline.add_pass_after(StrictTypeInference, NopythonTypeInference)
        pipeline.add_pass_after(GuardedLowering, NativeLowering)
        remove_pass(pipeline, NopythonTypeInference)
        remove_pass(pipeline, NativeLowering)
        remove_pass(pipeline, NopythonRewrites)  # they would hide what is done to arrays
        remove_pass(pipeline, LiteralPropagationSubPipelinePass)  # it serves only `isinstance`
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        """Compile without two of numba's global settings, which its lock lets us change.

        NUMBA_BOUNDSCHECK=0 would drop the checks on indices, and the short cut for an array made
        from a comprehension gets its length wrong.
        """
        saved = config.BOUNDSCHECK, inline_closurecall.enable_inline_arraycall
        config.BOUNDSCHECK, inline_closurecall.enable_inline_arraycall = saved[0] or None, False
        try:
            return super().compile_extra(without_handlers(function))
        finally:
            config.BOUNDSCHECK, inline_closurecall.enable_inline_arraycall = saved


def _conversion(function: Any, target: Any) -> Any:
    """Return a form of `int` or `float` that widens a narrow number, as numba's do not."""

    def return_type(kind: Any) -> Any:
        return target if isinstance(plain(kind), types.Number | types.Boolean) else None

    def generate(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        return context.cast(builder, arguments[0], call.args[0], target)

    return primitive(return_type, generate)(lambda number: function(number))


@compiled
def _sum(items: Iterable[Any]) -> Any:
    """Return the sum, or give up if it is so large that it might wrap around or be rounded."""
    total, size = 0, 0.0
    for item in items:
        total, size = total + item, size + abs(1.0 * item)
    if size >= EXACT_LIMIT:
        raise OverflowError
    return total


@inlined
def _require_set(is_set: bool) -> None:
    if not is_set:
        raise UnboundLocalError


EXACT_FORMS: dict[Any, Any] = {sum: _sum, int: _conversion(int, types.int64)}
EXACT_FORMS[float] = _conversion(float, types.float64)
for built_in, exact_form in EXACT_FORMS.items():
    exact_form.stands_for = built_in
vars(_require_set)["stands_for"] = bool  # to `subset`, it only tests its argument


def _rewrite(function_ir: Any) -> None:
    """Call the exact forms of built-ins, and raise on reading a variable that is not set yet."""
    drop_needless_saves(function_ir, _read_before_set(function_ir.blocks))
    entry = function_ir.blocks[min(function_ir.blocks)]
    doubtful = sorted(_read_before_set(function_ir.blocks))
    flags = {name: entry.scope.redefine(f"$is_set_{name}", entry.loc) for name in doubtful}
    body: list[Any] = []

    def emit(value: Any, target: Any = None) -> Any:
        body.append(ir.Assign(value, target or entry.scope.make_temp(value.loc), value.loc))
        return body[-1].target

    for block in function_ir.blocks.values():
        for flag in flags.values() if block is entry else ():
            emit(ir.Const(False, entry.loc), flag)
        for statement in block.body:
            loc, is_assignment = statement.loc, isinstance(statement, ir.Assign)
            read = statement.value if is_assignment else statement
            for variable in read.list_vars() if isinstance(read, ir.Inst) else [read]:
                if isinstance(variable, ir.Var) and variable.name in flags:
                    check = emit(ir.Global("require_set", _require_set, loc))
                    emit(ir.Expr.call(check, [flags[variable.name]], (), loc))
            if exact := _exact_form(function_ir, read):
                read.func = emit(ir.Global("exact_form", exact, loc))
            body.append(statement)
            if is_assignment and statement.target.name in flags:
                emit(ir.Const(True, loc), flags[statement.target.name])
        block.body, body = body, []
    function_ir._definitions = ir_utils.build_definitions(function_ir.blocks)


def _exact_form(function_ir: Any, call: Any) -> Any:
    """Return the function that a call should run instead of its own, if there is one."""
    if not (isinstance(call, ir.Expr) and call.op == "call" and call.args):
        return None
    sources = (
        ir_utils.guard(ir_utils.get_definition, function_ir, one)
        for one in (call.func, call.args[0])
    )
    function, first = (
        one.value if isinstance(one, ir.Const | ir.Global | ir.FreeVar) else None for one in sources
    )
    if any(function is one for one in (isinstance, type, hasattr)):  # typing would fold these
        return _refusal(ASKS_FOR_TYPE)
    is_replaced = any(function is one for one in EXACT_FORMS)
    return EXACT_FORMS[function] if is_replaced and not isinstance(first, str) else None


def _refusal(reason: str) -> Unsupported:
    """Return a value that has no type, so that inference reports this reason with all others."""
    return Unsupported([Cause(reason)])


def _read_before_set(blocks: dict[int, Any]) -> set[str]:
    """Return the variables that some path reads unset. numba's liveness skips those paths."""
    uses = analysis.compute_use_defs(blocks)
    live, before = dict(uses.usemap), None
    while live != before:
        before = dict(live)
        for label, block in reversed(blocks.items()):
            for later in block.terminator.get_targets():
                live[label] = live[label] | (live[later] - uses.defmap[label])
    return {name for name in live[min(blocks)] if not name.startswith("$")}  # not numba's own


@register_pass(mutates_CFG=False, analysis_only=False)
class RefuseGenerators(FunctionPass):
    """The removal of generator expressions, at the first of which numba would stop."""

    _name = "refuse_generators"

    def __init__(self) -> None:  # numba declares it abstract
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for statement in block.find_insts(ir.Assign):
                made = statement.value
                is_function = isinstance(made, ir.Expr) and made.op == "make_function"
                if is_function and made.code.co_flags & inspect.CO_GENERATOR:
                    statement.value = ir.Global("generator", _refusal(GENERATOR), made.loc)
        state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        return True


@register_pass(mutates_CFG=False, analysis_only=False)
class Rewrite(FunctionPass):
    """The pass that runs `_rewrite` before the types are inferred."""

    _name = "strict_rewrite"

    def __init__(self) -> None:  # numba declares it abstract
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        _rewrite(state.func_ir)
        return True
