"""Plays on from a position with its first choice forced, at full speed.

The engine itself makes the forced move, so every move of a position meets the same deals, even
one that searches the deck or turns cards up.
"""

from pathlib import Path

from sim.analysis.advice.questions import Move
from sim.errors import PolicyError
from sim.game.batch import ENGINE_DIGEST, Batch
from sim.game.decisions import SLOT_OF
from sim.game.rules import Rules
from sim.game.state import Seat, choice_at
from sim.game.table import Table
from sim.native import Record, address_of, call, caster, compiled, each, inlined
from sim.native.cache import entry_point, source_digest
from sim.policy.strategy import Strategy
from sim.runner.player import Played, Player, Start, Watcher

DIGEST = ENGINE_DIGEST + source_digest([Path(__file__)])


class StandIn(Record):
    """Sits in a policy's seat, answers at one moment, and passes every other question on."""

    start: Table
    option: int
    chooser: int  # these two are the policy's
    params: int


as_stand_in = caster(StandIn)


@inlined
def _is_same_moment(table: Table, start: Table) -> bool:
    """A decision comes again within a turn only after a card is drawn or put back."""
    return (
        table.turn == start.turn
        and table.decision == start.decision
        and table.deck_size == start.deck_size
        and len(table.seen) == len(start.seen)
    )


@compiled
def _answer(table: Table, seat: Seat) -> int:
    stand_in = as_stand_in(seat.params)
    if _is_same_moment(table, stand_in.start):
        return stand_in.option
    seat.params = stand_in.params
    option = call(stand_in.chooser, address_of(table), address_of(seat))
    seat.params = address_of(stand_in)
    return option


class ForcedPlayer(Player):
    """A strategy that begins with a given move."""

    def __init__(
        self, strategy: Strategy, rules: Rules, move: Move, interpret: bool = False
    ) -> None:
        super().__init__(strategy, rules, interpret)
        self._move, self._start = move, Start(Table.copy_of(move.view))
        options = each(move.view._options)
        self._option = next(one for one in options if choice_at(move.view, one) == move.choice)
        names = {"answer": _answer, "as_table": caster(Table), "as_seat": caster(Seat)}
        statement = "return answer(as_table(first), as_seat(second))"
        self._stand_in = entry_point("the adviser", statement, names, DIGEST)

    def roll_out(self, seed: int, games: range) -> Played:
        try:
            return self.play(seed, games, self._start)
        except PolicyError:
            if self.is_compiled and not self._interpret:  # only Python can say what went wrong
                ForcedPlayer(self.strategy, self.rules, self._move, True).roll_out(seed, games)
            raise

    def fill_seats(
        self, batch: Batch, watcher: Watcher | None, failures: list[BaseException]
    ) -> list[object]:
        alive = super().fill_seats(batch, watcher, failures)
        seat, stand_in = batch.game.seats[SLOT_OF[self._move.view.decision]], StandIn.new()
        stand_in.start, stand_in.option = self._start.table, self._option
        stand_in.chooser, stand_in.params = seat.chooser, seat.params
        seat.chooser, seat.params = self._stand_in, address_of(stand_in)
        return [*alive, stand_in]
