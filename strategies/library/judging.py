"""Judgements about cards that several of the library's policies share."""

from sim.policy import (
    COLOURS,
    DOOR,
    KEY,
    MOON,
    NIGHTMARE,
    SUN,
    View,
    bit,
    card_of,
    colour,
    symbol,
)

ALWAYS, NEVER = 1000, -1000


def is_needed(view: View, card: int) -> bool:
    """Return whether the card's colour still needs a Door."""
    return view.doors_needed(colour(card)) > 0


def worth(view: View, card: int) -> int:
    """Return a Location's worth: from 0 for a finished colour to over 30 for a Key."""
    needed = view.doors_needed(colour(card))
    if symbol(card) == KEY:
        return 30 + needed
    if not needed:
        return 0
    return 10 + 8 * (symbol(card) == MOON) + 5 * view.continues_run(card) + needed


def chain_in_hand(view: View, colour: int, first: int) -> int:
    """Return how many held Suns and Moons of a colour can be played in turn, from a symbol."""
    second = MOON if first == SUN else SUN
    return min(
        2 * view.hand[card_of(colour, first)],
        2 * view.hand[card_of(colour, second)] + 1,
    )


def cards_to_finish(view: View, colour: int) -> int:
    """Return how many more cards would complete a series of a colour."""
    return view.rules.series_length - view.run * (view.run_colour == colour)


def can_finish_run(view: View) -> bool:
    """Return whether the hand's Suns and Moons can complete the run, for a Door that is needed."""
    run_colour = view.run_colour
    if view.run == 0 or not view.doors_needed(run_colour):
        return False
    from_sun = chain_in_hand(view, run_colour, SUN) * (view.last_symbol != SUN)
    from_moon = chain_in_hand(view, run_colour, MOON) * (view.last_symbol != MOON)
    return max(from_sun, from_moon) >= cards_to_finish(view, run_colour)


def opens(view: View, key: int, door: int) -> bool:
    """Return whether the first card is a Key, and the second a Door that it fits."""
    if symbol(key) != KEY or symbol(door) != DOOR:
        return False
    return view.rules.any_key_opens_door or colour(key) == colour(door)


def can_open(view: View, door: int) -> bool:
    """Return whether a Key in the hand opens this Door."""
    for each_colour in COLOURS:
        if view.hand[card_of(each_colour, KEY)] and opens(view, card_of(each_colour, KEY), door):
            return True
    return False


def openable(view: View) -> int:
    """Return the Doors of a Prophecy that a Key opens, which is held or has been put back."""
    doors = 0
    for door in view.seen:
        is_opened = can_open(view, door)
        for place in range(view.placed):
            is_opened |= opens(view, view.top[place], door)
        if is_opened:
            doors |= bit(door)
    return doors


def nightmare_share(view: View) -> float:
    """Return the chance that a card taken at random from the deck is a Nightmare."""
    return view.deck[NIGHTMARE] / max(view.deck_size, 1)
