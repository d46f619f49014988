"""What each decision of a game cost, in a network's opinion."""

from pathlib import Path
from typing import Any

from sim.analysis.advice.questions import KINDS, Move, is_pass, moves_from, numbered
from sim.game.batch import ENGINE_DIGEST
from sim.game.cards import PASS
from sim.game.decisions import DISCARD_CARD, OPEN_DOOR, PICKS_FROM_SEEN
from sim.game.events import CHOICE
from sim.game.table import Table
from sim.native import Record, address_of, call, caster, compiled
from sim.native.cache import entry_point, source_digest
from sim.network import NETWORK_DIGEST
from sim.network.model import Network
from sim.network.weights import Weights
from sim.runner.decisions import Moment, RecordedGame
from sim.runner.playback import read_events

DIGEST = ENGINE_DIGEST + NETWORK_DIGEST + source_digest([Path(__file__)])


class Forecast(Record):
    network: Network
    chance: float


@compiled
def _forecast(table: Table, forecast: Forecast) -> None:
    forecast.chance = forecast.network.win_chance(table)


class Critic:
    """Calls the network compiled, since in Python one game would take seconds."""

    def __init__(self, weights: Weights) -> None:
        self._weights, self._forecast = weights, Forecast.new()
        self._forecast.network = weights.network()
        names = {"forecast": _forecast, "as_table": caster(Table), "as_forecast": caster(Forecast)}
        statement = "forecast(as_table(first), as_forecast(second))"
        self._address = entry_point("the reviewer", statement, names, DIGEST)

    def win_chance(self, move: Move) -> float:
        later = move.view.after(move.choice)
        call(self._address, address_of(later), address_of(self._forecast))
        return self._forecast.chance

    def costs(self, game: RecordedGame) -> list[dict[str, Any]]:
        """A row for each move. `after_event` counts the game's events up to the move's own."""
        moments, entries = game.moments, game.playback.entries
        asked_at = [place for place, entry in enumerate(entries) if entry.kind == CHOICE]
        rows = []
        for index, (number, moment) in enumerate(numbered(moments)):
            view = moment.view
            if (
                index
                and view.decision == DISCARD_CARD
                and moments[index - 1].view.turn == view.turn
            ):
                continue  # judged with the pass that led to it
            move = _move_made(moments, index)
            chances = {str(one): self.win_chance(one) for one in moves_from(view)}
            best = max(chances, key=lambda one: (chances[one], one == str(move)))
            events_before = len(read_events(entries[: asked_at[index]]))
            rows.append(
                {
                    "turn": view.turn,
                    "decision": number,
                    "kind": KINDS[view.decision],
                    "choice": str(move),
                    "win_chance": chances[str(move)],
                    "best": best,
                    "best_chance": chances[best],
                    "cost": chances[best] - chances[str(move)],
                    "after_event": events_before + _makes_event(moment),
                }
            )
        return rows


def _move_made(moments: list[Moment], index: int) -> Move:
    view, choice = moments[index].view, moments[index].choice
    if not is_pass(view, choice):
        return Move(view, choice)
    discards = moves_from(view.after(PASS))
    return discards[0] if len(discards) == 1 else _move_made(moments, index + 1)


def _makes_event(moment: Moment) -> bool:
    """A Prophecy's event comes before its choices, and a Door left shut has only its draw."""
    decision = moment.view.decision
    return not (PICKS_FROM_SEEN >> decision & 1 or (decision, moment.choice) == (OPEN_DOOR, PASS))
