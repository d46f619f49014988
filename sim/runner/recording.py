"""A game is recorded as the answers given in it, from which its positions and events follow."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from sim.compiler import each
from sim.errors import PolicyError
from sim.game.box import DECISIONS, Table
from sim.game.events import (
    ANSWER,
    DISCARD,
    EVENTS,
    IN_HAND,
    TURN,
    LogEntry,
    end_event,
    entries_of,
    new_log,
    read_events,
)
from sim.game.modules import Event
from sim.game.new_cards.card_set import worded_as
from sim.game.outcome import PAUSED
from sim.game.rules import Rules
from sim.game.starts import Start, opening, position_after
from sim.game.state import Position, choice_at
from sim.policy.view import View
from sim.runner.player import Player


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
    """This is one game's log, both as it was written and as events."""

    entries: list[LogEntry]
    events: list[Event]
    failure: PolicyError | None  # if so, the events stop where the policy failed

    @classmethod
    def of(
        cls,
        entries: list[LogEntry],
        table: Table,
        ending: list[Event],
        which: Event,
        failure: PolicyError | None = None,
    ) -> "Playback":
        """Read a log. `ending` has any last event, and `which` the fields that name the game."""
        with worded_as(table):
            events = [which | event for event in (*read_events(entries), *ending)]
        return cls(entries, events, failure)


def play_back(player: Player, seed: int, game: int, level: int = EVENTS) -> Playback:
    """Play a game with its log open."""
    log = new_log(level)
    try:
        played = player.play(seed, range(game, game + 1), log=log)
    except PolicyError as error:
        return Playback.of(entries_of(log), player.opening.state.table, [], {"game": game}, error)
    ending = end_event(int(played.outcomes[0]["ending"]), played.last_table, player.rules.owners)
    return Playback.of(entries_of(log), played.last_table, [ending], {"game": game})


@dataclass(frozen=True)
class RecordedDecision:
    """This is a position, with the option that was taken in it, or None if it is still open."""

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
    """This is one game of a seed, as far as a script of answers takes it."""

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
        is_open = position.ending == PAUSED
        return decisions + [RecordedDecision(position, None, len(self.script))] * is_open

    @cached_property
    def playback(self) -> Playback:
        """Return its log and its events."""
        end = self.opening.then(self.script).reach(self.seed, self.number, log := new_log())
        ending = (
            [] if end.ending == PAUSED else [end_event(end.ending, end.view, self.rules.owners)]
        )
        entries = entries_of(log)
        return Playback.of(
            self.typed.as_logged(entries) if self.typed else entries,
            end.view,
            ending,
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


def scripts(player: Player, seed: int, games: Iterable[int]) -> Iterator[bytes]:
    """Yield the answers that a player gives in each of some games."""
    log = new_log()
    for game in games:
        player.play(seed, range(game, game + 1), log=log)
        entries = log.written()
        yield entries["card"][entries["kind"] == ANSWER].tobytes()


def record(player: Player, seed: int, game: int) -> RecordedGame:
    """Record a game as a player plays it."""
    return RecordedGame(player.rules, seed, game, next(scripts(player, seed, [game])))
