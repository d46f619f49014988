"""Packing a stage's strategies for workers that cannot see the user's files."""

import pickle
from collections.abc import Iterator, Sequence

from sim.errors import InputError
from sim.plugins.freezing import pickled
from sim.plugins.strategy import Strategy
from sim.runner.chunk import Cell
from sim.runner.player import Player
from sim.runner.wiring import Interpret


def pack(cells: Sequence[Cell], interpret: Interpret) -> bytes:
    """Pack the policies themselves, with the helpers, arrays and weights that they use."""
    # A worker may lack an installed strategy's package, or hold an older copy.
    homes = frozenset(home for cell in cells for home in _homes(cell.strategy))
    try:
        return pickled((list(cells), interpret), homes)
    except Exception as error:  # each object has its own way to refuse
        raise InputError(
            f"a policy uses something that cannot be sent to a cluster ({error}); "
            "take it out, or play on this machine"
        ) from None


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
