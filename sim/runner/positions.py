"""Where games begin, and the engine's positions as immutable Python values."""

import ctypes
import threading
from dataclasses import dataclass, replace
from functools import lru_cache

from sim.compiler import address_of, call
from sim.game import setup
from sim.game.batch import Batch, advance
from sim.game.cards import NO_CARD
from sim.game.events import EventLog
from sim.game.position import REDEAL, Position
from sim.game.rng import Rng
from sim.game.rules import Rules
from sim.game.state import State
from sim.runner.wiring import Connections, new_batch

_thread = threading.local()


@dataclass(frozen=True)
class Start:
    """A state, and the answers to follow from it before any policy chooses."""

    state: State
    script: bytes = b""
    redeal_at: int | None = None  # a seed's place in the script, which each game fills anew
    is_shadowed: bool = False  # the policies see the script's decisions too

    @classmethod
    def at(cls, position: Position) -> "Start":
        """The start that leads to a position."""
        answers = position.answers
        return cls(position.start, ctypes.string_at(address_of(answers.items), len(answers)))

    def then(self, script: bytes) -> "Start":
        """This start, and some more answers."""
        return replace(self, script=self.script + script)

    def redealt(self) -> "Start":
        """This start, after which each game deals afresh all that the player has not seen."""
        return replace(self.then(redeal_script(Rng.new())), redeal_at=len(self.script) + 1)

    def load(self, batch: Batch, connections: Connections) -> None:
        """Have a batch's games begin here."""
        batch.start, batch.game.is_shadowed = address_of(self.state), self.is_shadowed
        batch.script = connections.keep(ctypes.create_string_buffer(self.script))
        batch.script_bytes = len(self.script)
        batch.redeal_seed = 0 if self.redeal_at is None else batch.script + self.redeal_at


@lru_cache(maxsize=64)
def opening(rules: Rules) -> Start:
    """The start of an ordinary game."""
    return Start(setup.new_state(setup.new_table(rules)))


def redeal_script(seed: Rng) -> bytes:
    """The part of a script that deals afresh from a generator."""
    return bytes([REDEAL]) + seed.to_bytes() + bytes([NO_CARD])


def reach(
    start: Start, expanded: bool, seed: int, game: int, log: EventLog | None = None
) -> Position:
    """The first decision of a game that its script leaves open, or its end."""
    batch, connections, position = new_batch(expanded), Connections(), Position.new()
    start.load(batch, connections)
    batch.seed, batch.index, batch.stop = seed, game, game + 1
    batch.game.position, batch.game.log = address_of(position), address_of(log) if log else 0
    call(batch.engine, address_of(batch), 0)
    return position


def after(position: Position, option: int, expanded: bool) -> Position:
    """The next decision after an option is taken, or the end."""
    batches = vars(_thread)
    if (name := str(expanded)) not in batches:
        batches[name] = new_batch(expanded)
    later = Position.copy_of(position)
    later.add_answer(option)
    advance(batches[name], later, 0)
    return later
