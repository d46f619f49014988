"""A game as the answers given in it, from which its positions and events can be had again."""

import ctypes
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sim.compiler import address_of
from sim.compiler.records import layout
from sim.game.events import ANSWER, LogRecord
from sim.game.outcome import PAUSED
from sim.game.position import Position
from sim.game.rules import Rules
from sim.game.state import choice_at
from sim.policy.view import View
from sim.runner import positions
from sim.runner.playback import Playback, end_event, entries_of, new_log, read_events
from sim.runner.player import Player
from sim.runner.positions import Start

LOG_RECORD = np.dtype(layout(LogRecord))


@dataclass(frozen=True)
class RecordedDecision:
    """A position, and the option that was taken in it; None if it is still open."""

    position: Position
    option: int | None
    place: int  # how many answers came before it

    @cached_property
    def view(self) -> View:
        """What the player was shown."""
        return View.copy_of(self.position.view)

    @property
    def choice(self) -> int:
        """The choice that the option stands for."""
        assert self.option is not None
        return choice_at(self.view, self.option)


@dataclass(frozen=True)
class RecordedGame:
    """That game of that seed, as far as a script of answers takes it."""

    rules: Rules
    seed: int
    number: int
    script: bytes
    file: str = ""  # that it was saved in

    @cached_property
    def decisions(self) -> list[RecordedDecision]:
        """Those that were made, and then the open one if the game is unfinished."""
        expanded, decisions = self.rules.is_expanded, []
        position = positions.reach(positions.opening(self.rules), expanded, self.seed, self.number)
        for place, option in enumerate(self.script):
            decisions.append(RecordedDecision(position, option, place))
            position = positions.after(position, option, expanded)
        is_open = position.ending == PAUSED
        return decisions + [RecordedDecision(position, None, len(self.script))] * is_open

    @cached_property
    def playback(self) -> Playback:
        """Its log and its events."""
        start, log = positions.opening(self.rules).then(self.script), new_log()
        end = positions.reach(start, self.rules.is_expanded, self.seed, self.number, log)
        ending = [] if end.ending == PAUSED else [end_event(end.ending, end.view)]
        entries = entries_of(log)
        which = {"game": self.number, **({"file": self.file} if self.file else {})}
        events = [which | event for event in (*read_events(entries), *ending)]
        return Playback(entries, events, None)

    def continues(self, other: "RecordedGame") -> bool:
        """Return whether this is the same game as another, played at least as far."""
        is_same_deal = (self.rules, self.seed, self.number) == (
            other.rules,
            other.seed,
            other.number,
        )
        return is_same_deal and self.script.startswith(other.script)

    def start_at(self, decision: RecordedDecision, player: Player) -> Start:
        """For a player to go on from a decision. One with memory is first shown the game."""
        if not player.strategy.takes("memory"):
            return Start.at(decision.position)
        first = Start.at(self.decisions[0].position)
        return Start(first.state, self.script[: decision.place], is_shadowed=True)


def scripts(player: Player, seed: int, games: Iterable[int]) -> Iterator[bytes]:
    """The answers that a player gives in each of some games."""
    log = new_log()
    for game in games:
        log.size = 0
        player.play(seed, range(game, game + 1), log=log)
        written = ctypes.string_at(address_of(log.entries), log.size * LOG_RECORD.itemsize)
        entries = np.frombuffer(written, LOG_RECORD)
        yield entries["card"][entries["kind"] == ANSWER].tobytes()


def record(player: Player, seed: int, game: int) -> RecordedGame:
    """A game as a player plays it."""
    return RecordedGame(player.rules, seed, game, next(scripts(player, seed, [game])))
