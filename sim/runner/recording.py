"""A game is recorded as the answers given in it, from which its positions and events follow."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.compiler import each
from sim.errors import PolicyError, RunError
from sim.game.box import DECISIONS, Table
from sim.game.events import (
    ANSWER,
    DISCARD,
    END,
    EVENTS,
    IN_HAND,
    MAX_ENTRIES,
    TURN,
    LogEntry,
    entries_of,
    new_log,
)
from sim.game.log_reading import read_events
from sim.game.modules import Event
from sim.game.new_cards.card_set import worded_as
from sim.game.outcome import PAUSED
from sim.game.rules import Rules
from sim.game.starts import Start, opening, position_after
from sim.game.state import Position, choice_at
from sim.policy.view import View
from sim.runner.player import Player
from sim.runner.threads import Threads

LOGGED_GAMES = 64, 24  # as many as usually fit one log: of the base game, and of any other


@dataclass(frozen=True)
class TypedStart:
    """A position that a person has typed, as the beginning of a game.

    The script of `start` makes the draw or the Prophecy that was under way once more. Those
    answers come before the game, and are not among its decisions.
    """

    given: tuple[tuple[str, str | int], ...]  # the piles in full words, and any run and turn
    view: View = field(compare=False)
    start: Start = field(compare=False)

    def as_logged(self, entries: list[LogEntry]) -> list[LogEntry]:
        """Return a game's log as if its first turn had opened with the typed position."""
        view, entries = self.view, entries.copy()
        made_up = [ANSWER] * len(self.start.script)
        if len(view.seen):  # which Key began the Prophecy is only a guess
            made_up.append(DISCARD)
        for kind in made_up:
            entries.remove(next(entry for entry in entries if entry.kind == kind))
        hand = [LogEntry(IN_HAND, one, 0) for one in each(view.held) for _ in range(view.hand[one])]
        earlier_turns = [LogEntry(TURN, 0, 0)] * (view.turn - 1)
        return [*earlier_turns, LogEntry(TURN, view.door_count, view.deck_size), *hand, *entries]


@dataclass(frozen=True)
class Playback:
    """One game's log, both as it was written and as events."""

    entries: list[LogEntry]
    events: list[Event]
    failure: PolicyError | None  # if so, the events stop where the policy failed

    @classmethod
    def of(
        cls, entries: list[LogEntry], table: Table, which: Event, failure: PolicyError | None = None
    ) -> "Playback":
        """Read a log. `which` has the fields that name the game."""
        with worded_as(table):
            return cls(entries, [which | event for event in read_events(entries)], failure)


def play_back(player: Player, seed: int, game: int, level: int = EVENTS) -> Playback:
    """Play a game with its log open."""
    log, failure = new_log(level), None
    try:
        player.play(seed, range(game, game + 1), log=log)
    except PolicyError as error:
        failure = error
    return Playback.of(entries_of(log), player.opening.state.table, {"game": game}, failure)


@dataclass(frozen=True)
class RecordedDecision:
    """A position, with the option that was taken in it, or None if it is still open."""

    position: Position
    option: int | None
    place: int  # how many answers came before it

    @cached_property
    def view(self) -> View:
        """Return what the player was shown."""
        return View.copy_of(self.position.view)

    @property
    def is_choice(self) -> bool:
        """Return False if it only asks what has shown at a real table."""
        return bool(DECISIONS[self.position.view.decision].slot)

    @property
    def choice(self) -> int:
        """Return the choice that the option stands for."""
        assert self.option is not None
        return choice_at(self.view, self.option)


@dataclass(frozen=True)
class RecordedGame:
    """One game of a seed, as far as a script of answers takes it."""

    rules: Rules
    seed: int
    number: int
    script: bytes
    file: str = ""  # that it was saved in
    is_real: bool = False  # if so, the script names each card as it shows
    typed: TypedStart | None = None  # where it begins, if not with the set-up

    @property
    def opening(self) -> Start:
        """Return where it begins."""
        return self.typed.start if self.typed else opening(self.rules, self.is_real)

    @cached_property
    def decisions(self) -> list[RecordedDecision]:
        """List the decisions that were made, and then the open one if the game is unfinished."""
        position, decisions = self.opening.reach(self.seed, self.number), []
        for place, option in enumerate(self.script):
            decisions.append(RecordedDecision(position, option, place))
            position = position_after(position, option)
        if position.ending == PAUSED:
            decisions.append(RecordedDecision(position, None, len(self.script)))
        return decisions

    @cached_property
    def playback(self) -> Playback:
        """Return its log and its events."""
        end = self.opening.then(self.script).reach(self.seed, self.number, log := new_log())
        entries = entries_of(log)
        return Playback.of(
            self.typed.as_logged(entries) if self.typed else entries,
            end.view,
            {"game": self.number, **({"file": self.file} if self.file else {})},
        )

    def continues(self, other: "RecordedGame") -> bool:
        """Return whether this is the same game as another, played at least as far."""
        deals = {(one.rules, one.seed, one.number, one.is_real, one.typed) for one in (self, other)}
        return len(deals) == 1 and self.script.startswith(other.script)

    def start_at(self, decision: RecordedDecision, player: Player) -> Start:
        """Return where a player goes on from a decision. One with memory first sees the game."""
        if not player.strategy.takes("memory"):
            return Start.at(decision.position)
        first = Start.at(self.opening.reach(self.seed, self.number))
        return Start(first.state, first.script + self.script[: decision.place], is_shadowed=True)


class Logged(NamedTuple):
    """The logs of some games, end to end."""

    games: range
    entries: NDArray[Any]

    def answers(self) -> tuple[NDArray[np.int8], NDArray[np.int64]]:
        """Return all the answers that were given, and where each game's end."""
        is_answer = self.entries["kind"] == ANSWER
        stops = np.searchsorted(np.flatnonzero(is_answer), self.ends())
        return self.entries["card"][is_answer], stops

    def ends(self) -> NDArray[np.int64]:
        """Return the place of each game's last entry."""
        return np.flatnonzero(self.entries["kind"] == END)


def logs(player: Player, seed: int, games: Iterable[int], workers: int = 1) -> Iterator[Logged]:
    """Yield the logs of some games in order, in pieces that are played just before they are due."""
    pieces = _consecutive(games, LOGGED_GAMES[player.rules.is_expanded])
    tasks = (partial(_logged, player, seed, piece) for piece in pieces)
    if workers == 1 or not player.is_compiled:
        yield from (task() for task in tasks)
        return
    with closing(Threads(workers)) as threads:
        begun = deque(threads.submit(task) for task in islice(tasks, 2 * workers))
        while begun:
            begun.extend(threads.submit(task) for task in islice(tasks, 1))
            yield begun.popleft().result()


def _consecutive(games: Iterable[int], most: int) -> Iterator[range]:
    """Join game numbers into ranges."""
    piece = range(0)
    for game in games:
        if piece and (game != piece.stop or len(piece) == most):
            yield piece
            piece = range(0)
        piece = range(piece.start if piece else game, game + 1)
    if piece:
        yield piece


def _logged(player: Player, seed: int, games: range) -> Logged:
    logged = Logged(games, player.play(seed, games, log=new_log()).entries)
    if len(logged.ends()) == len(games):
        return logged
    if len(games) == 1:
        raise RunError(f"game {games[0]} of seed {seed} has over {MAX_ENTRIES:,} events to log")
    halves = games[: len(games) // 2], games[len(games) // 2 :]  # the log was too short for all
    return Logged(games, np.concatenate([_logged(player, seed, half).entries for half in halves]))


def scripts(player: Player, seed: int, games: Iterable[int]) -> Iterator[bytes]:
    """Yield the answers that a player gives in each of some games."""
    for logged in logs(player, seed, games):
        answers, stops = logged.answers()
        yield from (part.tobytes() for part in np.split(answers, stops[:-1]))


def record(player: Player, seed: int, game: int) -> RecordedGame:
    """Record a game as a player plays it."""
    return RecordedGame(player.rules, seed, game, next(scripts(player, seed, [game])))
