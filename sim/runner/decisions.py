"""Records the decisions of one game, each with what the player could see."""

from dataclasses import dataclass

from sim.game.state import choice_at
from sim.policy.view import View
from sim.runner.playback import Playback, play_back
from sim.runner.player import Player


@dataclass(frozen=True)
class Moment:
    view: View
    option: int

    @property
    def choice(self) -> int:
        return choice_at(self.view, self.option)


@dataclass(frozen=True)
class RecordedGame:
    moments: list[Moment]
    playback: Playback


def record(player: Player, seed: int, game: int) -> RecordedGame:
    moments = []

    def watch(view: View, option: int) -> int:
        moments.append(Moment(view, option))
        return option

    playback = play_back(player, seed, game, watcher=watch)
    if playback.failure:
        raise playback.failure
    return RecordedGame(moments, playback)
