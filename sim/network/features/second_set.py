"""The second feature set, for every rule set."""

from sim.compiler import Record, compiled, copy_bytes, temporary
from sim.game.cards import KINDS
from sim.game.table import Counts, Table
from sim.network.features import base, modules
from sim.network.features.groups import Features, feature_count

FEATURES = feature_count()


class Hand(Record):
    """A hand, with the cards that Treasure Keepers store."""

    cards: Counts


new_hand = temporary(Hand)


@compiled
def describe(table: Table, features: Features) -> None:
    """Fill `features` with those that are active in a position."""
    hand, cards_left = table.hand, base.held_cards_left(table)
    if table.rules._has_modules:
        cards_left -= modules.dreams_left(table)
        if len(table.side.stored):
            hand = new_hand().cards
            copy_bytes(hand, table.hand, KINDS)
            for card in table.side.stored:
                hand[card] += 1
    base.describe(table, hand, cards_left, features)
    if table.rules._has_modules:
        modules.describe(table, hand, features)
