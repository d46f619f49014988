"""A short list of priority rules that a person can follow at the table.

1. Continue the run if its colour still needs a Door. Use a Key only to finish the series.
2. With no such run, start a needed colour: one you hold a Sun and a Moon of, or else any Sun.
   For such a pair, abandon a run of one card.
3. Otherwise discard: finished colours first, then Suns, then Moons, and Keys last.
4. Open every Door that you can.
5. Pay a Nightmare with a Key, the least needed colour first; otherwise with the hand.
6. In a Prophecy, discard a Nightmare, or else by rule 3. Draw the best cards first.

`play` works with sets of cards. They are the same for every choice, so they compile to work that
is done once a turn.
"""

from sim.policy import (
    BLUE,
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
    is_in,
    symbol,
)
from sim.policy.expansions import LOST_DREAM

BASE = "first-fit"  # for the expansions' own choices
KNOWS_EXPANSIONS = True
NEVER = -100
RED_CARDS = bit(card_of(BLUE, SUN)) - 1


def worth(view: View, card: int) -> int:
    """How much a Location is worth keeping."""
    needed = view.doors_needed(colour(card))
    in_a_series = 10 + 8 * is_in(card, MOONS) + 5 * view.continues_run(card)
    return max(is_in(card, KEYS) * (30 + needed), (needed > 0) * in_a_series)


def of_colour(shade: int) -> int:
    return RED_CARDS << card_of(shade, SUN)


def play(view: View, card: int) -> float:
    """Continues the run, or starts a needed colour, best of all with a Sun and a Moon in hand."""
    needed = paired = 0
    for shade in range(len(COLOURS)):
        pair = bit(card_of(shade, SUN)) | bit(card_of(shade, MOON))
        needed |= of_colour(shade) * (view.doors_needed(shade) > 0)
        paired |= of_colour(shade) * (view.held & pair == pair)
    continuing = of_colour(view.run_colour) * (view.run > 0)
    finishing = (continuing or LOCATIONS) * (view.run + 1 == view.rules.series_length)
    at_stake = view.run * (needed & continuing != 0)
    starting = paired * (at_stake <= 1) | SUNS * (at_stake == 0)
    wanted = needed & (finishing | (continuing | starting) & ~KEYS)
    priority = 20 * is_in(card, continuing) + 10 * is_in(card, paired)
    priority += 2 * is_in(card, SUNS) + is_in(card, ~KEYS)
    return is_in(card, wanted) * (2 + priority) + (card == PASS)


def discard(view: View, card: int) -> float:
    """Throws finished colours first, then Suns, then Moons, and Keys last."""
    return -worth(view, card)


def prophecy(view: View, card: int) -> float:
    """Discards a Nightmare or the least useful card; draws the most useful first."""
    if card == LOST_DREAM:
        return NEVER
    if card == NIGHTMARE:
        return NEVER if view.ordering else -NEVER
    if symbol(card) == DOOR:
        can_open = view.hand[card_of(colour(card), KEY)] > 0
        return 50 * can_open if view.ordering else NEVER
    return worth(view, card) if view.ordering else -worth(view, card)


def nightmare(view: View, penalty: int) -> float:
    """Pays with the least needed Key, otherwise with the hand."""
    as_key = is_in(penalty, KEYS) * (10 - view.doors_needed(colour(penalty)))
    return as_key + 2 * (penalty == NEW_HAND) + (penalty == REVEAL)


def door(view: View, key: int) -> float:
    """Opens every Door that it can."""
    return key != PASS
