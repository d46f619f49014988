"""Decorators that make a plain Python function callable from compiled code as well.

numba's `register_jitable` does the same, but compiles a function again for each set of flags
among its callers, and `njit` again for each literal argument. These compile it once.
"""

import hashlib
import inspect
from collections.abc import Callable
from types import FunctionType, MethodType
from typing import Any, TypeVar

from numba import njit, typeof
from numba.core import types
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin

from sim.compiler.fragments import AS_FRAGMENT, EngineCompiler

Function = TypeVar("Function", bound=Callable[..., Any])


IN_THE_ENGINE = {"error_model": "numpy", "pipeline_class": EngineCompiler}

# For each registered function: argument types -> return type, or None if they do not fit.
return_types: dict[Any, Callable[..., Any]] = {}
# For each registered function: (context, builder, signature, arguments) -> LLVM value.
generators: dict[Any, Callable[..., Any]] = {}


def compiled(function: Function) -> Function:
    """Let compiled code call this function."""
    return register(function, **IN_THE_ENGINE)


def inlined(function: Function) -> Function:
    """Let compiled code call this function, and inline it into its callers."""
    return register(function, **IN_THE_ENGINE, forceinline=True)


def cold(function: Function) -> Function:
    """Let compiled code call this function, and keep it out of the way of games that never do."""
    function.__dict__["is_cold"] = True
    return compiled(function)


def expansion(function: Function) -> Function:
    """Inline this function in games with an expansion, and leave it out of the others.

    In a base game the call gives 0 at once and the body is never compiled, so it must return
    0 or False whenever no expansion is in play. The first argument is the game or the view.
    """
    function.__dict__["is_expansion"] = True
    return inlined(function)


def register(function: Function, **options: Any) -> Function:
    """Let compiled code call this function, compiled with numba's `options`."""
    dispatcher = njit(**AS_FRAGMENT | options)(function)

    def is_skipped(arguments: Any) -> bool:
        return hasattr(function, "is_expansion") and not arguments[0].expanded

    def build(arguments: Any) -> Any:
        dispatcher.compile(tuple(arguments))
        return dispatcher.overloads[tuple(arguments)]

    def return_type(*arguments: Any) -> Any:
        return types.int64 if is_skipped(arguments) else build(arguments).signature.return_type

    def generate(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        if is_skipped(call.args):
            return context.get_constant(types.int64, 0)
        result = build(call.args)
        context.add_linking_libs([result.library])
        return context.call_internal(builder, result.fndesc, result.signature, arguments)

    function.__dict__["has_source"] = True
    return primitive(return_type, generate)(function)


def is_primitive(function: Any) -> bool:
    """Return whether compiled code has a twin of this function that is not made from its source."""
    return isinstance(function, FunctionType) and (
        function in generators and not hasattr(function, "has_source")
    )


def compiles_as(twin: Callable[..., Any]) -> Callable[[Function], Function]:
    """Have compiled code call `twin` in place of the decorated function."""
    return primitive(return_types[twin], generators[twin])


def text_hash(text: str) -> int:
    """Return the number that stands for a text in compiled code."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:7])


def compiles_with_hashes(twin: Callable[..., Any]) -> Callable[[Function], Function]:
    """Have compiled code call `twin` in place of a method that takes any number of texts.

    It is given the record and a tuple of the texts' hashes, so each text must be a constant.
    """

    def return_type(record: Any, *texts: Any) -> Any:
        if not texts or not all(isinstance(text, types.StringLiteral) for text in texts):
            return None
        return return_types[twin](record, types.UniTuple(types.int64, len(texts)))

    def generate(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        record, *texts = call.args
        kind = types.UniTuple(types.int64, len(texts))
        hashes = [context.get_constant(types.int64, text_hash(one.literal_value)) for one in texts]
        values = [arguments[0], context.make_tuple(builder, kind, hashes)]
        return generators[twin](context, builder, call.return_type(record, kind), values)

    return primitive(return_type, generate)


def primitive(
    return_type: Callable[..., Any], generate: Callable[..., Any]
) -> Callable[[Function], Function]:
    """Give a Python function a twin in compiled code, as LLVM instructions."""

    def decorate(function: Function) -> Function:
        return_types[function], generators[function] = return_type, generate
        infer_global(function, types.Function(template(function)))
        lower_builtin(function, types.VarArg(types.Any))(generate)
        return function

    return decorate


def template(function: Any, receiver: Any = None) -> Any:
    """Return what numba asks for the type of a call, which with a `receiver` is a method's."""

    def generic(_: Any, arguments: Any, keywords: Any) -> Any:
        leading, python_form = [receiver] if receiver else [], None
        if hasattr(function, "has_source") and (keywords or function.__defaults__):
            python_form = inspect.signature(MethodType(function, object) if receiver else function)
            try:
                bound = python_form.bind(*arguments, **keywords).arguments
            except TypeError:
                return None
            parameters = python_form.parameters.items()
            arguments = [
                bound[name] if name in bound else typeof(one.default) for name, one in parameters
            ]
        elif keywords:
            return None
        plain = [
            one if isinstance(one, types.StringLiteral) else types.unliteral(one)
            for one in arguments
        ]
        result = return_types[function](*leading, *plain)
        if result is None:
            return None
        return signature(result, *plain, recvr=receiver).replace(pysig=python_form)

    members = {"key": function, "generic": generic, "prefer_literal": True}
    return type(function.__name__, (AbstractTemplate,), members)
