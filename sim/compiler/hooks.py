"""A hook is a function whose work is done by the handlers that other modules add to it.

Compiled, a call is just the calls of its handlers, each behind a test of its switch. In code for
the base game it is a constant 0, and no handler is compiled.
"""

from collections.abc import Callable, Iterator
from enum import Enum
from functools import reduce, wraps
from typing import Any

from numba.core import cgutils, types

from sim.compiler.functions import Function, generators, inlined, primitive, return_types
from sim.compiler.lowering import WORD, get_attribute
from sim.compiler.types import value_type


class Combine(Enum):
    """A hook combines the results of its handlers in one of these ways."""

    NOTHING = "calls them all, and returns nothing"
    FIRST = "calls them until one returns anything but 0, and returns that"
    UNION = "returns the bitwise OR of their results"
    SUM = "returns the sum of their results"


def hook(
    combine: Combine, switches: str, last_first: bool = False
) -> Callable[[Function], Function]:
    """Turn a function with no body into a hook.

    `switches` is the dotted path from its first argument to the record that says which handlers
    are on. Handlers run in the order in which they were added, or with `last_first` in reverse.
    """

    def decorate(declared: Any) -> Any:
        handlers: list[tuple[Any, tuple[str, ...]]] = []
        result = types.boolean if declared.__annotations__["return"] is bool else types.int64

        def in_order() -> Iterator[tuple[Any, tuple[str, ...]]]:
            return reversed(handlers) if last_first else iter(handlers)

        @wraps(declared)
        def run(*arguments: Any) -> int:
            record, total = reduce(getattr, switches.split("."), arguments[0]), 0
            for handler, names in in_order():
                if any(getattr(record, name) for name in names):
                    value = handler(*arguments) or 0
                    total = total + value if combine is Combine.SUM else total | value
                    if total and combine is Combine.FIRST:
                        break
            return total

        def generate(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
            total = cgutils.alloca_once_value(builder, WORD(0))
            for handler, names in in_order() if call.args[0].expanded else ():
                paths = [f"{switches}.{name}" for name in names]
                is_due = _is_any_on(context, builder, call.args[0], arguments[0], paths)
                if combine is Combine.FIRST:
                    is_due = builder.and_(is_due, cgutils.is_null(builder, builder.load(total)))
                with builder.if_then(is_due):
                    kind = return_types[handler](*call.args)
                    value = generators[handler](context, builder, kind(*call.args), arguments)
                    if combine is not Combine.NOTHING:
                        join = builder.add if combine is Combine.SUM else builder.or_
                        word = context.cast(builder, value, kind, types.int64)
                        builder.store(join(builder.load(total), word), total)
            return context.cast(builder, builder.load(total), types.int64, result)

        vars(run)["handlers"] = handlers
        return primitive(lambda *arguments: result, generate)(run)

    return decorate


def handles(its_hook: Callable[..., Any], *switches: str) -> Callable[[Function], Function]:
    """Add a function to a hook, to run while any given switch is on. By default, inline it."""

    def decorate(handler: Function) -> Function:
        vars(its_hook)["handlers"].append((handler, switches))
        return handler if handler in return_types else inlined(handler)

    return decorate


def _is_any_on(context: Any, builder: Any, first: Any, pointer: Any, paths: list[str]) -> Any:
    """Emit a test of whether any of some fields, given by their dotted paths, is not 0."""
    tests = []
    for path in paths:
        kind, value = first, pointer
        for name in path.split("."):
            value = get_attribute(context, builder, kind, value, name)
            kind = value_type(kind.field(name), kind.expanded)
        tests.append(cgutils.is_not_null(builder, value))
    return reduce(builder.or_, tests)
