"""Sets of cards for rules of thumb that narrow the choices, one rule after another.

A set is a bit mask. A count that each colour has is a tuple, in the order of the colours.
"""

from sim.policy import (
    BLUE,
    BROWN,
    COLOURS,
    GREEN,
    KEY,
    MOON,
    MOONS,
    RED,
    SUN,
    SUNS,
    View,
    card_of,
    each,
    first,
    is_in,
    of_colour,
)

SUNS_AND_MOONS = SUNS | MOONS

ByColour = tuple[int, int, int, int]


def prefer(choices: int, wanted: int) -> int:
    """Return the wanted choices, or all of them if none is wanted."""
    return choices & wanted or choices


def topmost(view: View, cards: int) -> int:
    """Return the highest-lying of some cards that are seen in a Prophecy."""
    for card in view.seen:
        if is_in(card, cards):
            return card
    return first(cards)


def doors_needed(view: View) -> ByColour:
    """Return how many Doors each colour still needs."""
    return view.doors_needed(0), view.doors_needed(1), view.doors_needed(2), view.doors_needed(3)


def in_hand(view: View) -> ByColour:
    """Return how many cards of each colour are held."""
    return view.in_hand(0), view.in_hand(1), view.in_hand(2), view.in_hand(3)


def in_deck(view: View) -> ByColour:
    """Return how many Locations of each colour the deck has."""
    return view.in_deck(0), view.in_deck(1), view.in_deck(2), view.in_deck(3)


def held(view: View, symbol: int) -> ByColour:
    """Return how many cards of a symbol the hand has, in each colour."""
    red, blue = view.hand[card_of(RED, symbol)], view.hand[card_of(BLUE, symbol)]
    return red, blue, view.hand[card_of(GREEN, symbol)], view.hand[card_of(BROWN, symbol)]


def to_come(view: View, symbol: int) -> ByColour:
    """Return how many cards of a symbol the deck has, in each colour."""
    red, blue = view.deck[card_of(RED, symbol)], view.deck[card_of(BLUE, symbol)]
    return red, blue, view.deck[card_of(GREEN, symbol)], view.deck[card_of(BROWN, symbol)]


def left(view: View, symbol: int) -> ByColour:
    """Return how many cards of a symbol the hand and the deck have, in each colour."""
    return plus(held(view, symbol), to_come(view, symbol), 1)


def plus(counts: ByColour, others: ByColour, times: int) -> ByColour:
    """Return some counts, with others added so many times."""
    red, blue = counts[0] + times * others[0], counts[1] + times * others[1]
    return red, blue, counts[2] + times * others[2], counts[3] + times * others[3]


def spares(view: View) -> ByColour:
    """Return each colour's Moons and Keys that are left, less the Doors that it needs."""
    return plus(plus(left(view, MOON), left(view, KEY), 1), doors_needed(view), -1)


def slack(view: View) -> ByColour:
    """Return each colour's Locations that are left, less a series for each Door that it needs."""
    locations = plus(in_hand(view), in_deck(view), 1)
    return plus(locations, doors_needed(view), -view.rules.series_length)


def extra_suns(view: View) -> ByColour:
    """Return each colour's Suns in the hand, less its Moons there."""
    return plus(held(view, SUN), held(view, MOON), -1)


def is_rich_in_keys(view: View) -> bool:
    """Return whether the Keys that are left outnumber the Nightmares by two or more."""
    red, blue, green, brown = left(view, KEY)
    return red + blue + green + brown >= view.nightmares_left + 2


def at_least(counts: ByColour, least: int) -> int:
    """Return the cards of the colours whose count reaches a number."""
    cards = 0
    for colour in range(len(COLOURS)):
        cards |= of_colour(colour) * (counts[colour] >= least)  # a branch would be mispredicted
    return cards


def most(cards: int, counts: ByColour) -> int:
    """Return those of some cards whose colour has the highest count among them."""
    highest = -999
    for colour in range(len(COLOURS)):
        highest = max(highest, counts[colour] if cards & of_colour(colour) else highest)
    return cards & at_least(counts, highest)


def fewest(cards: int, counts: ByColour) -> int:
    """Return those of some cards whose colour has the lowest count among them."""
    return most(cards, (-counts[0], -counts[1], -counts[2], -counts[3]))


def not_the_last(view: View) -> int:
    """Return the cards in hand of which the hand or the deck has another copy."""
    cards = 0
    for card in each(view.held):
        cards |= (view.live(card) > 1) << card
    return cards


def paired(view: View) -> int:
    """Return the Suns whose colour's Moon is held, and the Moons whose colour's Sun is."""
    return SUNS & at_least(held(view, MOON), 1) | MOONS & at_least(held(view, SUN), 1)
