"""A short list of priority rules that a person can follow at the table.

1. Continue the run if its colour still needs a Door. Use a Key only to finish the series.
2. With no such run, start a needed colour: one you hold a Sun and a Moon of, or else any Sun.
   For such a pair, abandon a run of one card.
3. Otherwise discard: finished colours first, then Suns, then Moons, and Keys last.
4. Open every Door that you can.
5. Pay a Nightmare with a Key, the least needed colour first; otherwise with the hand.
6. In a Prophecy, discard a Nightmare, or else by rule 3. Draw the best cards first.

Each rule narrows a set of cards. Of those that are left, the first in card order is taken.
"""

from sim.policy import (
    COLOURS,
    DOOR,
    KEY,
    KEYS,
    LOCATIONS,
    MOON,
    MOONS,
    NEW_HAND,
    NIGHTMARE,
    PASS,
    REVEAL,
    SUN,
    SUNS,
    View,
    bit,
    card_of,
    colour,
    each,
    first,
    is_in,
    of_colour,
    picks,
    symbol,
)
from sim.policy.expansions import LOST_DREAM
from strategies.card_choices import new_card as new_card

BASE = "first-fit"  # for the expansions' own choices
KNOWS_EXPANSIONS = True
NEVER = -100


def prefer(cards: int, wanted: int) -> int:
    """Return the wanted ones among some cards, or all of them if none is."""
    return cards & wanted or cards


def paired(view: View) -> int:
    """Return the cards of the colours of which a Sun and a Moon are held."""
    cards = 0
    for each_colour in range(len(COLOURS)):
        pair = bit(card_of(each_colour, SUN)) | bit(card_of(each_colour, MOON))
        cards |= of_colour(each_colour) * (view.held & pair == pair)
    return cards


def least_needed(view: View, cards: int) -> int:
    """Return the first of some cards whose colour needs the fewest Doors."""
    best = first(cards)
    for card in each(cards):
        if view.doors_needed(colour(card)) < view.doors_needed(colour(best)):
            best = card
    return best


@picks
def play(view: View) -> int:
    """Continues the run, or starts a needed colour, best of all with a Sun and a Moon in hand."""
    needed, run, pairs = view.needed, view.continuing, paired(view)
    finishing = (run or LOCATIONS) if view.run + 1 == view.rules.series_length else 0
    at_stake = view.run if needed & run else 0
    starting = (pairs if at_stake <= 1 else 0) | (SUNS if at_stake == 0 else 0)
    cards = view.choices & needed & (finishing | (run | starting) & ~KEYS)
    for wanted in (run, pairs, SUNS, ~KEYS):
        cards = prefer(cards, wanted)
    return first(cards) if cards else PASS


@picks
def discard(view: View) -> int:
    """Throws finished colours first, then Suns, then Moons, and Keys last."""
    cards = view.choices & ~KEYS
    if not cards:
        return least_needed(view, view.choices)
    return first(cards & ~view.needed or prefer(prefer(cards, ~MOONS), ~view.continuing))


def worth(view: View, card: int) -> int:
    """Return how much a Location is worth keeping, in the order that `discard` follows."""
    needed = view.doors_needed(colour(card))
    in_a_series = 10 + 8 * is_in(card, MOONS) + 5 * view.continues_run(card)
    return max(is_in(card, KEYS) * (30 + needed), (needed > 0) * in_a_series)


def prophecy(view: View, card: int) -> float:
    """Discards a Nightmare or the least useful card; draws the most useful first."""
    if card == LOST_DREAM:
        return NEVER
    if card == NIGHTMARE:
        return NEVER if view.ordering else -NEVER
    if symbol(card) == DOOR:
        can_open = view.hand[card_of(colour(card), KEY)] > 0
        return (50 if can_open else 0) if view.ordering else NEVER
    return worth(view, card) if view.ordering else -worth(view, card)


@picks
def nightmare(view: View) -> int:
    """Pays with the least needed Key, otherwise with the hand."""
    if view.choices & KEYS:
        return least_needed(view, view.choices & KEYS)
    return first(prefer(prefer(view.choices, bit(NEW_HAND)), bit(REVEAL)))


@picks
def door(view: View) -> int:
    """Opens every Door that it can."""
    return first(view.choices)
