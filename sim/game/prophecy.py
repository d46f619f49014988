"""The Prophecy: see the top cards, discard one, and order the rest."""

from sim.game import deck, moves
from sim.game.asking import ask
from sim.game.decisions import PROPHECY_DISCARD, PROPHECY_ORDER
from sim.game.events import PROPHECY, PUT_BACK, SEEN_DISCARDED
from sim.game.state import Game, note
from sim.native import compiled


@compiled
def prophesy(game: Game) -> None:
    if game.table.deck_size:
        game.outcome.prophecies += 1
        note(game, PROPHECY, 0, 0)
        deck.look_at_top(game, game.table.rules.prophecy_size)
        discard_one(game)
        put_back(game, PROPHECY_ORDER)


@compiled
def discard_one(game: Game) -> None:
    place = ask(game, PROPHECY_DISCARD, moves.places_seen(game.table))
    note(game, SEEN_DISCARDED, moves.discard_seen(game.table, place), 0)


@compiled
def put_back(game: Game, decision: int) -> None:
    """Return the seen cards to the top, in the order that they are to be drawn."""
    while len(game.table.seen):
        place = ask(game, decision, moves.places_seen(game.table))
        note(game, PUT_BACK, moves.put_back_on_top(game.table, place), 0)
