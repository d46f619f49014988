"""List comprehensions as Python 3.12 and later compile them.

There a comprehension runs inside its function, which saves the loop variable before it and restores
it after. That variable is seldom set beforehand, so what is saved has no value and no type. Unless
the function reads the variable again, both steps can go. So can the handler that restores it after
an error, which numba may take for a `try`.
"""

import dis
from collections.abc import Collection, Iterator
from types import CodeType, FunctionType
from typing import Any

from numba.core import ir

from sim.compiler.plugins.operations import names_read


def without_handlers(function: FunctionType) -> FunctionType:
    """Return a copy of a function whose comprehensions let an error pass straight out."""
    code = _without_handlers(function.__code__)
    copy = FunctionType(
        code, function.__globals__, None, function.__defaults__, function.__closure__
    )
    copy.__qualname__ = function.__qualname__
    vars(copy).update(vars(function))
    return copy


def _without_handlers(code: CodeType) -> CodeType:
    """Drop the handlers of some code and of the functions inside it, unless it has a real `try`."""
    constants = (
        _without_handlers(one) if isinstance(one, CodeType) else one for one in code.co_consts
    )
    has_try = any(step.opname == "PUSH_EXC_INFO" for step in dis.get_instructions(code))
    handlers = code.co_exceptiontable if has_try else b""
    return code.replace(co_consts=tuple(constants), co_exceptiontable=handlers)


def drop_needless_saves(function_ir: Any, maybe_unset: Collection[str]) -> None:
    """Remove the copies between variables whose values nothing but other such copies reads.

    This is backward liveness analysis, repeated until nothing changes. A copy whose target is dead
    does not make its source live, so a whole chain of saves and restores dies together.
    """
    lines = set(_comprehension_lines(function_ir.func_id.code))
    if not lines:
        return
    live_at_start: dict[int, set[str]] = {label: set() for label in function_ir.blocks}

    def may_go(statement: Any) -> bool:
        if not isinstance(statement, ir.Assign):
            return False
        value = statement.value
        if isinstance(value, ir.Var):  # reading an unset one must raise, unless it is to save it
            return value.name not in maybe_unset or statement.loc.line in lines
        return isinstance(value, ir.Expr) and value.op == "undef"

    def needed(block: Any) -> tuple[list[Any], set[str]]:
        """Return the statements that a block needs, and the variables that are live before it."""
        live = {name for later in block.terminator.get_targets() for name in live_at_start[later]}
        kept = []
        for statement in reversed(block.body):
            if may_go(statement) and statement.target.name not in live:
                continue
            if isinstance(statement, ir.Assign):
                live.discard(statement.target.name)
            live.update(names_read(statement))
            kept.append(statement)
        return kept[::-1], live

    before = None
    while live_at_start != before:
        before = dict(live_at_start)
        for label, block in reversed(function_ir.blocks.items()):
            _, live_at_start[label] = needed(block)
    for block in function_ir.blocks.values():
        block.body, _ = needed(block)


def _comprehension_lines(code: CodeType) -> Iterator[int | None]:
    """Yield each line on which a function, or one inside it, saves a loop variable."""
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_FAST_AND_CLEAR" and step.positions:
            yield step.positions.lineno
        elif isinstance(step.argval, CodeType):
            yield from _comprehension_lines(step.argval)
