"""The Prophecy: see the top cards, discard one, and order the rest."""

from sim.compiler import compiled
from sim.game import deck, moves, zones
from sim.game.asking import ask
from sim.game.decisions import PROPHECY_DISCARD, PROPHECY_ORDER
from sim.game.events import PROPHECY, PUT_BACK, SEEN_DISCARDED
from sim.game.state import LiveGame, log_event, stop_if_blind
from sim.game.table import PROPHECY_DUE


@compiled
def prophesy(game: LiveGame) -> None:
    """Carry out what a discarded Key earns. With an empty deck, nothing happens."""
    if game.table.deck_size:
        stop_if_blind(game, PROPHECY_DUE)
        game.outcome.prophecies += 1
        log_event(game, PROPHECY, 0, 0)
        deck.look_at_top(game, game.table.rules.prophecy_size)
        discard_one(game)
        put_back(game, PROPHECY_ORDER)


@compiled
def discard_one(game: LiveGame) -> None:
    """Have the player pick the seen card that does not go back."""
    place = ask(game, PROPHECY_DISCARD, zones.places_seen(game.table))
    log_event(game, SEEN_DISCARDED, zones.discard_seen(game.table, place), 0)


@compiled
def put_back(game: LiveGame, decision: int) -> None:
    """Return the seen cards to the top, in the order that they are to be drawn."""
    while len(game.table.seen):
        place = ask(game, decision, zones.places_seen(game.table))
        log_event(game, PUT_BACK, moves.put_back_on_top(game.table, place), 0)
