"""This module packs a stage's strategies for workers that cannot see the user's files."""

import inspect
import io
import marshal
import pickle
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle  # type: ignore[import-untyped]

from sim.compiler.origins import is_users_file
from sim.errors import InputError
from sim.plugins.definition import annotations_of
from sim.plugins.strategy import Strategy
from sim.runner.chunk import Cell
from sim.runner.player import Player
from sim.runner.wiring import Interpret


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """This is cloudpickle's pickler, except that functions keep their files' names."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle drops the file's name, which errors need
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, FunctionType):
            _settle_annotations(value)
        return super().reducer_override(value)


def _settle_annotations(function: FunctionType) -> None:
    """Put text for any annotation that is not defined, which cloudpickle on 3.14 would evaluate."""
    try:
        inspect.get_annotations(function)
    except Exception:  # an annotation is any expression
        function.__annotations__ = annotations_of(function)


def pack(cells: Sequence[Cell], interpret: Interpret) -> bytes:
    """Pack the policies themselves, with the helpers, arrays and weights that they use."""
    homes = {home for cell in cells for home in _homes(cell.strategy)}
    modules = [module for name, module in list(sys.modules.items()) if _travels(name, homes)]
    payload = io.BytesIO()
    try:
        with _by_value(modules):
            _Pickler(payload).dump((list(cells), interpret))
    except Exception as error:  # each object has its own way to refuse
        raise InputError(
            f"a policy or a card uses something that cannot be sent to a cluster ({error}); "
            "take it out, or play on this machine"
        ) from None
    return payload.getvalue()


def unpack(payload: bytes) -> list[Player]:
    """Return a player for each cell that `pack` was given, compiled on this machine."""
    cells, interpret = pickle.loads(payload)
    return [Player(cell.strategy, cell.rules, interpret) for cell in cells]


def _homes(strategy: Strategy) -> Iterator[str]:
    """Return the packages that a strategy's policies come from."""
    yield from (_package(bound.policy.function.__module__) for bound in strategy.policies.values())
    for roll_out in strategy.roll_outs():
        yield from _homes(roll_out)


def _package(module: str | None) -> str:
    """Return the top-level package of a module's name."""
    return (module or "").partition(".")[0]


def _travels(name: str, homes: set[str]) -> bool:
    """Return whether a module is sent whole, since a worker may lack it or hold an older copy."""
    module = sys.modules.get(name)
    if type(module) is not ModuleType or module.__name__ != name:
        return False
    file = vars(module).get("__file__")
    return name in homes or bool(file and is_users_file(file))


@contextmanager
def _by_value(modules: list[ModuleType]) -> Iterator[None]:
    """cloudpickle would send only the name of a module that is imported here."""
    already = cloudpickle.list_registry_pickle_by_value()
    added = [module for module in modules if module.__name__ not in already]
    try:
        for module in added:
            cloudpickle.register_pickle_by_value(module)
        yield
    finally:
        for module in added:
            cloudpickle.unregister_pickle_by_value(module)
