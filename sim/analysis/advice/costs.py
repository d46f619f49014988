"""What each decision of a game cost, in a network's opinion."""

from typing import Any

from sim.analysis.advice.questions import Move, is_pass, moves_from, numbered
from sim.game.cards import PASS
from sim.game.decisions import DECISIONS, DISCARD_CARD, OPEN_DOOR
from sim.game.events import CHOICE
from sim.game.table import Table
from sim.native import Record, address_of, call, caster, compiled
from sim.native.cache import entry_point
from sim.network.handle import Network
from sim.network.weights import Weights
from sim.runner.playback import read_events
from sim.runner.recording import RecordedDecision, RecordedGame


class Forecast(Record):
    """A network, and the place where compiled code leaves its answer."""

    network: Network
    chance: float


@compiled
def _forecast(table: Table, forecast: Forecast) -> None:
    """Fill in the forecast's chance of winning from this table."""
    forecast.chance = forecast.network.win_chance(table)


class Reviewer:
    """Calls the network compiled, since in Python one game would take seconds."""

    def __init__(self, weights: Weights) -> None:
        self._weights, self._forecast = weights, Forecast.new()
        self._forecast.network = weights.network()
        names = {"forecast": _forecast, "as_table": caster(Table), "as_forecast": caster(Forecast)}
        statement = "forecast(as_table(first), as_forecast(second))"
        self._address = entry_point("the reviewer", statement, names)

    def win_chance(self, move: Move) -> float:
        """The network's estimate for the position that a move leaves."""
        later = move.view.after(move.choice)
        call(self._address, address_of(later), address_of(self._forecast))
        return self._forecast.chance

    def costs(self, game: RecordedGame) -> list[dict[str, Any]]:
        """A row for each move. `after_event` counts the game's events up to the move's own."""
        decisions, entries = game.decisions, game.playback.entries
        asked_at = [place for place, entry in enumerate(entries) if entry.kind == CHOICE]
        rows = []
        for index, (number, recorded) in enumerate(numbered(decisions)):
            view = recorded.view
            if (
                index
                and view.decision == DISCARD_CARD
                and decisions[index - 1].view.turn == view.turn
            ):
                continue  # judged with the pass that led to it
            move = _move_made(decisions, index)
            chances = {str(one): self.win_chance(one) for one in moves_from(view)}
            best = max(chances, key=lambda one: (chances[one], one == str(move)))
            events_before = len(read_events(entries[: asked_at[index]]))
            rows.append(
                {
                    "turn": view.turn,
                    "decision": number,
                    "kind": DECISIONS[view.decision].kind,
                    "choice": str(move),
                    "win_chance": chances[str(move)],
                    "best": best,
                    "best_chance": chances[best],
                    "cost": chances[best] - chances[str(move)],
                    "after_event": events_before + _makes_event(recorded),
                }
            )
        return rows


def _move_made(decisions: list[RecordedDecision], index: int) -> Move:
    """The move behind a decision; for a pass, the discard that followed."""
    view, choice = decisions[index].view, decisions[index].choice
    if not is_pass(view, choice):
        return Move(view, choice)
    discards = moves_from(view.after(PASS))
    return discards[0] if len(discards) == 1 else _move_made(decisions, index + 1)


def _makes_event(recorded: RecordedDecision) -> bool:
    """A Prophecy's event comes before its choices, and a Door left shut has only its draw."""
    decision = recorded.view.decision
    return not (DECISIONS[decision].from_seen or (decision, recorded.choice) == (OPEN_DOOR, PASS))
