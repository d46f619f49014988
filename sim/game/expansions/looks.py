"""Looking at cards of the deck and putting them back, which five expansions do."""

from sim.game import deck, moves
from sim.game.asking import ask
from sim.game.decisions import PUT_ON_TOP, PUT_UNDER
from sim.game.events import LOOK
from sim.game.state import Game, note
from sim.native import compiled

USUAL_LOOK = 5


@compiled
def at_top(game: Game, count: int) -> None:
    note(game, LOOK, 0, 0)
    deck.look_at_top(game, count)


@compiled
def put_one_on_top(game: Game) -> None:
    moves.put_back_on_top(game.table, ask(game, PUT_ON_TOP, moves.places_seen(game.table)))


@compiled
def put_on_top(game: Game) -> None:
    while len(game.table.seen):
        put_one_on_top(game)


@compiled
def put_under(game: Game) -> None:
    """Each card goes beneath the one before, so the first is again the first to be drawn."""
    table = game.table
    while len(table.seen):
        place = ask(game, PUT_UNDER, moves.places_seen(table))
        table.bottom.append(table.seen.pop(place) | table._secret)
