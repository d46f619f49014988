"""Packs a stage's strategies for workers that cannot see the user's files, and unpacks them."""

import io
import marshal
import pickle
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from types import CodeType, ModuleType
from typing import Any

import cloudpickle  # type: ignore[import-untyped]

from sim.errors import InputError
from sim.native.lanes import aligned_copy
from sim.native.origins import is_users_file
from sim.network.weights import Weights
from sim.runner.chunk import Cell
from sim.runner.player import Player


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle drops the file's name, which errors need
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)


def pack(cells: Sequence[Cell], interpret: bool) -> bytes:
    """The policies themselves, with the helpers, arrays and weights that they use."""
    seats = (seat for cell in cells for seat in cell.strategy.seats.values())
    homes = {_package(seat.policy.function.__module__) for seat in seats}
    modules = [module for name, module in list(sys.modules.items()) if _travels(name, homes)]
    parcel = io.BytesIO()
    try:
        with _by_value(modules):
            _Pickler(parcel).dump((list(cells), interpret))
    except Exception as error:  # each object has its own way to refuse
        raise InputError(
            f"a policy uses something that cannot be sent to a cluster ({error}); "
            "take it out, or play on this machine"
        ) from None
    return parcel.getvalue()


def unpack(parcel: bytes) -> list[Player]:
    cells, interpret = pickle.loads(parcel)
    aligned = cache(_aligned)  # cells share their weights
    players = []
    for cell in cells:
        seats = {
            slot: replace(seat, weights=aligned(seat.weights))
            for slot, seat in cell.strategy.seats.items()
            if seat.weights
        }
        players.append(Player(cell.strategy.with_seats(seats), cell.rules, interpret))
    return players


def _aligned(weights: Weights) -> Weights:
    return replace(weights, vectors=aligned_copy(weights.vectors))


def _package(module: str | None) -> str:
    return (module or "").partition(".")[0]


def _travels(name: str, homes: set[str]) -> bool:
    """A worker may lack a policy's package or a user's module, or hold an older copy."""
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
