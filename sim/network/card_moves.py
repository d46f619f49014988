"""The move that a line assumes within a new card's effect, where there are too many to try.

The network chooses for itself once the game really asks. So this only has to be sensible enough for
the choice that comes before it to be rated fairly.
"""

from sim.compiler import compiled, each, inlined
from sim.game import moves
from sim.game.box import STUCK, VITAL, Table, holdable
from sim.game.cards import DOORS, KEYS, MOONS, NIGHTMARE, PASS, WILD, colour_of, is_in, is_location
from sim.game.new_cards import BOTTOM, DECK, DISCARDS, GAINED, HAND, PILE, TOP

NEVER = -100


@compiled
def usual_move(table: Table) -> int:
    """Return the option that brings the most welcome card near, or sends the least welcome away."""
    source, target = table.moving_from, table.moving_to
    is_gain = target in (HAND, TOP, GAINED) or (source == DISCARDS and target == DECK)
    is_gain |= source == DECK and target == PILE
    # Of several cards, the last goes on top; and the lowest is the first that a card can fetch.
    is_order = table._moves_all and target in (TOP, BOTTOM)
    best, top_score = PASS, 2 * NEVER
    for option in each(table._options):
        score = 0 if option == PASS else _welcome(table, option)
        if is_order or source in (HAND, GAINED) or not is_gain:
            score = -score
        if target == DISCARDS and is_in(option, VITAL):
            score = NEVER
        if score > top_score:
            best, top_score = option, score
    return best


@inlined
def _welcome(table: Table, card: int) -> int:
    """Say roughly how glad the player is to meet a card. Below 0, they would rather not."""
    if is_in(card, DOORS):
        is_moved = GAINED in (table.moving_from, table.moving_to)
        return 6 if is_moved or moves.keys_that_open(table, card) else 0
    if is_in(card, KEYS):
        return 5
    if not is_in(card, holdable(table) & ~STUCK):
        return -6 if card == NIGHTMARE else -2
    colour = colour_of(card)
    if not is_location(card) or colour == WILD:
        return 2
    if moves.doors_needed(table, colour) <= 0:
        return -1
    return 1 + is_in(card, MOONS) + 2 * (table.run > 0 and colour == table.run_colour)
