"""Looking at cards of the deck and putting them back, which five expansions do."""

from sim.compiler import compiled
from sim.game import deck, moves, zones
from sim.game.asking import ask
from sim.game.decisions import PUT_ON_TOP, PUT_UNDER
from sim.game.events import LOOK
from sim.game.state import LiveGame, log_event, stop_if_blind

USUAL_LOOK = 5


@compiled
def at_top(game: LiveGame, count: int, pending: int) -> None:
    """Show the player up to `count` cards from the top of the deck, outside a Prophecy."""
    stop_if_blind(game, pending)
    log_event(game, LOOK, 0, 0)
    deck.look_at_top(game, count)


@compiled
def put_one_on_top(game: LiveGame) -> None:
    """Have the player pick a seen card to go on the deck, beneath any already returned."""
    moves.put_back_on_top(game.table, ask(game, PUT_ON_TOP, zones.places_seen(game.table)))


@compiled
def put_on_top(game: LiveGame) -> None:
    """Return all the seen cards to the top, in the order that the player wants to draw them."""
    while len(game.table.seen):
        put_one_on_top(game)


@compiled
def put_under(game: LiveGame) -> None:
    """Each card goes beneath the one before, so the first is again the first to be drawn."""
    table = game.table
    while len(table.seen):
        place = ask(game, PUT_UNDER, zones.places_seen(table))
        table.bottom.append(table.seen.pop(place) | table._secret)
