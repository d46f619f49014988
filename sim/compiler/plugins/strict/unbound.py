"""Raises on reading a variable that is not set yet, where numba would read 0."""

from typing import Any

from numba.core import analysis, ir, ir_utils

from sim.compiler.functions import inlined
from sim.compiler.plugins.strict.passes import compiler_pass, variables_read


@inlined
def require_set(is_set: bool) -> None:
    """Fail as Python does on reading a variable that has no value yet."""
    if not is_set:
        raise UnboundLocalError


def _guard_unbound(state: Any) -> None:
    """Give a flag to each variable that some path reads before it sets it."""
    blocks = state.func_ir.blocks
    entry, doubtful = blocks[min(blocks)], _read_before_set(blocks)
    flags = {name: entry.scope.redefine(f"$is_set_{name}", entry.loc) for name in sorted(doubtful)}

    for block in blocks.values():
        body = [_set(flag, False, entry.loc) for flag in flags.values()] if block is entry else []
        for statement in block.body:
            for variable in variables_read(statement):
                if variable.name in flags:
                    body += _check(flags[variable.name], block.scope, statement.loc)
            body.append(statement)
            if isinstance(statement, ir.Assign) and statement.target.name in flags:
                body.append(_set(flags[statement.target.name], True, statement.loc))
        block.body = body
    state.func_ir._definitions = ir_utils.build_definitions(blocks)


def _read_before_set(blocks: dict[int, Any]) -> set[str]:
    """numba's own liveness leaves out just the paths that matter here."""
    uses = analysis.compute_use_defs(blocks)
    live, is_settled = dict(uses.usemap), False
    while not is_settled:
        before = dict(live)
        for label, block in reversed(blocks.items()):
            for later in block.terminator.get_targets():
                live[label] = live[label] | (live[later] - uses.defmap[label])
        is_settled = live == before
    return {name for name in live[min(blocks)] if not name.startswith("$")}  # not numba's own


def _set(flag: Any, value: bool, loc: Any) -> Any:
    """The statement that gives a flag a value."""
    return ir.Assign(ir.Const(value, loc), flag, loc)


def _check(flag: Any, scope: Any, loc: Any) -> list[Any]:
    """The statements that raise unless a flag is set."""
    function, result = scope.make_temp(loc), scope.make_temp(loc)
    return [
        ir.Assign(ir.Global("require_set", require_set, loc), function, loc),
        ir.Assign(ir.Expr.call(function, [flag], (), loc), result, loc),
    ]


GuardUnbound = compiler_pass("guard_unbound")(_guard_unbound)
