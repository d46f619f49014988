"""Drawing for the hand, and discarding from it."""

from sim.compiler import compiled, inlined
from sim.game import deck, moves
from sim.game.cards import NIGHTMARE
from sim.game.events import DRAW
from sim.game.expansions import copies
from sim.game.outcome import EARLY_DRAWS, OUT_IN_FRESH_HAND
from sim.game.state import LiveGame, end, log_event, stop_if_blind
from sim.game.table import NEW_HAND_DUE


@inlined
def has_room(game: LiveGame) -> bool:
    """Whether the hand is short of its full size."""
    return game.table.cards_in_hand < game.table.rules.hand_size


@inlined
def draw(game: LiveGame, ending_if_empty: int) -> int:
    """Take the top card and return it. If there is none, the game ends in the given way."""
    if game.table.deck_size == 0:
        end(game, ending_if_empty)
    card = deck.take_top(game)
    log_event(game, DRAW, card, 0)
    outcome = game.outcome
    outcome.early_nightmares += (card == NIGHTMARE) & (outcome.draws < EARLY_DRAWS)
    outcome.draws += 1
    return card


@compiled
def take_fresh_hand(game: LiveGame) -> None:
    """Fill the hand, sending Doors and Dreams to Limbo unresolved."""
    stop_if_blind(game, NEW_HAND_DUE)
    while has_room(game):
        moves.keep_or_send_to_limbo(game.table, draw(game, OUT_IN_FRESH_HAND))


@inlined
def discard(game: LiveGame, card: int) -> None:
    """Discard a card, asking which copy if that matters. It sets off no Prophecy."""
    copies.choose(game, card)
    moves.discard_from_hand(game.table, card)


@compiled
def replace(game: LiveGame) -> None:
    """Discard the whole hand, and draw a fresh one."""
    moves.discard_hand(game.table)
    take_fresh_hand(game)
