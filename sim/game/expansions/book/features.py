"""The network's features for the Goals, and what the spells can be paid with."""

from sim.compiler import Row, lowest_bit
from sim.game import moves
from sim.game.box import Table
from sim.game.cards import (
    COLOURS,
    DOOR,
    KEY,
    MOON,
    SUN,
    bit,
    card_of,
    colour_of,
    symbol_of,
)
from sim.game.expansions.book import MODULE, PLANNING
from sim.game.features.base import (
    KNOWN_DEPTH,
    RUN_STATES,
    describe_known_card,
    describe_module,
    run_state,
    symbols_held,
)
from sim.game.features.blocks import WHOLE, Features, block
from sim.game.zones import HARD

FOUR = len(COLOURS)

NO_PLACE = 8
GOALS = block("goals", NO_PLACE + 1, NO_PLACE + 1)  # a colour's first two among the open Goals
GOAL_AND_RUN = block("goal_and_run", 4, RUN_STATES, 8, 2)  # symbols held; a swap can be paid
KNOWN_GOAL = block("known_goal", KNOWN_DEPTH + 1, 3, 2, 2)  # a known Door's Goal; Key; swap
DISCARDS = block("discards", 2, 26)  # hard; cards to pay with
SPELLS_LEFT_OUT = block("spells_left_out", 8, 4)  # the set of them; cards to pay with


@MODULE.at(describe_module)
def _describe_goals(table: Table, hand: Row, features: Features) -> None:
    can_swap = 1 * (table.discard_count >= table.spell_cost(PLANNING))
    for colour in range(FOUR):
        places = table._goals_of(colour) >> table.door_count  # the met ones lead the row
        later = places & (places - 1)
        first, second = lowest_bit(places | bit(NO_PLACE)), lowest_bit(later | bit(NO_PLACE))
        features.groups[colour].add(GOALS, (first, second))
        run = run_state(table.rules, table.run, table.run_colour, colour)
        sun, moon, key = card_of(colour, SUN), card_of(colour, MOON), card_of(colour, KEY)
        held = symbols_held(hand[sun], hand[moon], hand[key])
        place = min(first, 2) if places else 3
        features.groups[colour].add(GOAL_AND_RUN, (place, run, held, can_swap))
    features.groups[WHOLE].add(DISCARDS, (1 * (table.rules.book == HARD), table.discard_count))
    left_out = table.rules._book_left_out
    if left_out:
        features.groups[WHOLE].add(SPELLS_LEFT_OUT, (left_out, table.discard_count // 5))


@MODULE.at(describe_known_card)
def _describe_known_goal(table: Table, card: int, depth: int, features: Features) -> None:
    if symbol_of(card) == DOOR:
        place = lowest_bit(table._goals_of(colour_of(card)) >> table.door_count | bit(NO_PLACE))
        has_key = 1 * (moves.keys_that_open(table, card) != 0)
        can_swap = 1 * (table.discard_count >= table.spell_cost(PLANNING))
        features.groups[WHOLE].add(KNOWN_GOAL, (depth, place, has_key, can_swap))
