"""Judgements about cards that several of the library's policies share."""

from sim.policy import (
    COLOURS,
    DOOR,
    KEY,
    MOON,
    NIGHTMARE,
    SUN,
    View,
    card_of,
    colour,
    symbol,
)

ALWAYS, NEVER = 1000, -1000


def is_needed(view: View, card: int) -> bool:
    """Whether the card's colour still needs a Door."""
    return view.doors_needed(colour(card)) > 0


def worth(view: View, card: int) -> int:
    """How much a Location is worth having: from 0 for a finished colour to over 30 for a Key."""
    needed = view.doors_needed(colour(card))
    if symbol(card) == KEY:
        return 30 + needed
    if not needed:
        return 0
    return 10 + 8 * (symbol(card) == MOON) + 5 * view.continues_run(card) + needed


def chain_in_hand(view: View, colour_index: int, first: int) -> int:
    """How many of the hand's Suns and Moons of a colour can be played in turn, from a symbol."""
    second = MOON if first == SUN else SUN
    return min(
        2 * view.hand[card_of(colour_index, first)],
        2 * view.hand[card_of(colour_index, second)] + 1,
    )


def cards_to_finish(view: View, colour_index: int) -> int:
    """How many more cards would complete a series of a colour."""
    return view.rules.series_length - view.run * (view.run_colour == colour_index)


def can_finish_run(view: View) -> bool:
    """Whether the hand's Suns and Moons can complete the run, for a Door that is needed."""
    colour_index = view.run_colour
    if view.run == 0 or not view.doors_needed(colour_index):
        return False
    from_sun = chain_in_hand(view, colour_index, SUN) * (view.last_symbol != SUN)
    from_moon = chain_in_hand(view, colour_index, MOON) * (view.last_symbol != MOON)
    return max(from_sun, from_moon) >= cards_to_finish(view, colour_index)


def opens(view: View, key: int, door: int) -> bool:
    """Whether the first card is a Key, and the second a Door that it fits."""
    if symbol(key) != KEY or symbol(door) != DOOR:
        return False
    return view.rules.any_key_opens_door or colour(key) == colour(door)


def can_open(view: View, door: int) -> bool:
    """Whether a Key in the hand opens this Door."""
    for colour_index in COLOURS:
        if view.hand[card_of(colour_index, KEY)] and opens(view, card_of(colour_index, KEY), door):
            return True
    return False


def nightmare_share(view: View) -> float:
    """The chance that a card taken at random from the deck is a Nightmare."""
    return view.deck[NIGHTMARE] / max(view.deck_size, 1)
