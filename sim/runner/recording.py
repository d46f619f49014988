"""Records the decisions of one game, each with its position."""

from dataclasses import dataclass
from functools import cached_property

from sim.game.events import ANSWER
from sim.game.position import Position
from sim.game.state import choice_at
from sim.policy.view import View
from sim.runner import positions
from sim.runner.playback import Playback, play_back
from sim.runner.player import Player


@dataclass(frozen=True)
class RecordedDecision:
    """A position, and the option that was taken in it."""

    position: Position
    option: int

    @cached_property
    def view(self) -> View:
        """What the player was shown."""
        return View.copy_of(self.position.view)

    @property
    def choice(self) -> int:
        """The choice that the option stands for."""
        return choice_at(self.view, self.option)


@dataclass(frozen=True)
class RecordedGame:
    """A game's decisions, and its events."""

    decisions: list[RecordedDecision]
    playback: Playback


def record(player: Player, seed: int, game: int) -> RecordedGame:
    """Play a game, and then step through it with the same answers."""
    playback, expanded = play_back(player, seed, game), player.rules.is_expanded
    if playback.failure:
        raise playback.failure
    decisions, position = [], positions.reach(positions.opening(player.rules), expanded, seed, game)
    for option in (entry.card for entry in playback.entries if entry.kind == ANSWER):
        decisions.append(RecordedDecision(position, option))
        position = positions.after(position, option, expanded)
    return RecordedGame(decisions, playback)
