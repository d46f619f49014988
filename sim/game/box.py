"""Opens the box: lays out the table and the deck that a rule set calls for."""

from collections import Counter

from sim.game.cards import (
    DOOR,
    DOORS,
    KEY,
    KEYS,
    MOON,
    NEW_HAND,
    NIGHTMARE,
    NO_CARD,
    NO_COLOUR,
    NO_SYMBOL,
    REVEAL,
    SUN,
    bit,
    card_of,
)
from sim.game.decisions import NO_DECISION
from sim.game.rules import COLOUR_NAMES, Rules
from sim.game.state import Stock
from sim.game.table import Table

PENALTY_CHOICES = {"key": KEYS, "door": DOORS, "reveal": bit(REVEAL), "hand": bit(NEW_HAND)}
COPIED_SETTINGS = (
    "hand_size",
    "prophecy_size",
    "reveal_size",
    "series_length",
    "doors_per_colour",
    "nightmares",
    "any_key_opens_door",
    "shuffle_after_failed_search",
)


def deck_of(rules: Rules) -> Counter[int]:
    """The copies of each card in the deck."""
    deck = Counter({NIGHTMARE: rules["nightmares"]})
    for shade, name in enumerate(COLOUR_NAMES):
        for mark, kind in ((SUN, "suns"), (MOON, "moons"), (KEY, "keys")):
            deck[card_of(shade, mark)] = rules[f"{name}_{kind}"]
        deck[card_of(shade, DOOR)] = rules["doors_per_colour"]
    return deck


def new_table(rules: Rules) -> Table:
    """The table before set-up, with every card in the deck."""
    table = Table.new()
    for name in COPIED_SETTINGS:
        setattr(table.rules, name, rules[name])
    table.rules.doors_to_win = rules.doors_to_win
    table.rules.penalties = sum(PENALTY_CHOICES[name] for name in rules["penalties"])
    table.rules.preferred_penalties = PENALTY_CHOICES.get(rules["preferred_penalty"], 0)
    table.decision, table.drawn = NO_DECISION, NO_CARD
    table.last_symbol, table.run_colour = NO_SYMBOL, NO_COLOUR
    for card, copies in deck_of(rules).items():
        table.deck[card] = copies
        table.deck_size += copies
    return table


def unseen_cards(table: Table) -> list[int]:
    """The cards of the deck whose place is unknown, in card order."""
    unseen = Counter(dict(enumerate(table.deck)))
    unseen.subtract([*table.top, *table.seen])
    return sorted(unseen.elements())


def stock_of(cards: list[int]) -> Stock:
    """A stock of these cards, top first."""
    stock = Stock.new()
    stock.high = len(cards)
    for place, card in enumerate(reversed(cards)):
        stock.cards[place] = card
    return stock
