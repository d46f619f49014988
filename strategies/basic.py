"""A short list of priority rules that a person can follow at the table.

1. Continue the run if its colour still needs a Door. Use a Key only to finish the series.
2. With no such run, start a needed colour: one you hold a Sun and a Moon of, or else any Sun.
   For such a pair, abandon a run of one card.
3. Otherwise discard: finished colours first, then Suns, then Moons, and Keys last.
4. Open every Door that you can.
5. Pay a Nightmare with a Key, the least needed colour first; otherwise with the hand.
6. In a Prophecy, discard a Nightmare, or else by rule 3. Draw the best cards first.

Conditions are joined by & and |, which compile to faster code than `and` and `or`.
"""

from sim.policy import (
    DOOR,
    KEY,
    MOON,
    NEW_HAND,
    NIGHTMARE,
    PASS,
    REVEAL,
    SUN,
    View,
    card_of,
    colour,
    symbol,
)
from sim.policy.expansions import LOST_DREAM

BASE = "first-fit"  # for the expansions' own choices
KNOWS_EXPANSIONS = True
NEVER = -100


def worth(view: View, card: int) -> int:
    """How much a Location is worth keeping."""
    needed = view.doors_needed(colour(card))
    in_a_series = 10 + 8 * (symbol(card) == MOON) + 5 * view.continues_run(card)
    return 30 + needed if symbol(card) == KEY else (needed > 0) * in_a_series


def play(view: View, card: int) -> float:
    """Continues the run, or starts a needed colour, best of all with a Sun and a Moon in hand."""
    shade, mark = colour(card), symbol(card)
    continues = view.continues_run(card)
    finishes = view.run * continues + 1 == view.rules.series_length
    has_pair = (view.hand[card_of(shade, SUN)] > 0) & (view.hand[card_of(shade, MOON)] > 0)
    at_stake = view.run * (view.doors_needed(view.run_colour) > 0)
    starts = (has_pair & (at_stake <= 1)) | ((mark == SUN) & (at_stake == 0))
    is_wanted = (view.doors_needed(shade) > 0) & (finishes | ((mark != KEY) & (continues | starts)))
    priority = 20 * continues + 10 * has_pair + 2 * (mark == SUN) + (mark != KEY)
    return is_wanted * (2 + priority) + (card == PASS)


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
    if symbol(penalty) == KEY:
        return 10 - view.doors_needed(colour(penalty))
    if penalty == NEW_HAND:
        return 2
    return 1 if penalty == REVEAL else 0


def door(view: View, key: int) -> float:
    """Opens every Door that it can."""
    return key != PASS
