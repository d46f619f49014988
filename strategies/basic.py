"""A short list of priority rules that a person can follow at the table.

1. Continue the run if its colour still needs a Door. Use a Key only to finish the series.
2. With no run worth waiting for, start a needed colour, the one you hold most of, Sun first.
3. Otherwise discard: finished colours first, then Suns, then Moons, Keys last.
4. Open every Door that you can.
5. Pay a Nightmare with a Key, a finished colour's first; otherwise with the hand.
6. In a Prophecy, discard a Nightmare, or else by rule 3. Draw Keys first and Nightmares last.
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

NEVER = -100


def worth(view: View, card: int) -> int:
    """How much a Location is worth keeping."""
    if symbol(card) == KEY:
        return 30 + view.doors_needed(colour(card))
    if not view.doors_needed(colour(card)):
        return 0
    return 10 + 8 * (symbol(card) == MOON) + 5 * view.continues_run(card) - 2 * view.hand[card]


def play(view: View, card: int) -> float:
    """Continues the run, or starts a needed colour that it holds a Sun and a Moon of."""
    if card == PASS:
        return 0
    shade = colour(card)
    if not view.doors_needed(shade):
        return 1 if view.run == 0 and symbol(card) == MOON else NEVER
    finishes = view.run * view.continues_run(card) + 1 == view.rules.series_length
    if symbol(card) == KEY:
        return 50 if finishes else NEVER
    if view.continues_run(card):
        return 100
    has_pair = view.hand[card_of(shade, SUN)] > 0 and view.hand[card_of(shade, MOON)] > 0
    if view.run > 0 and view.doors_needed(view.run_colour) and (view.run > 1 or not has_pair):
        return NEVER
    if symbol(card) == MOON and not has_pair:
        return NEVER
    return 10 + 20 * has_pair + 5 * (symbol(card) == SUN) + view.in_hand(shade)


def discard(view: View, card: int) -> float:
    """Throws finished colours first, then Suns, then Moons, and Keys last."""
    return -worth(view, card)


def prophecy(view: View, card: int) -> float:
    """Discards a Nightmare or the least useful card; draws the most useful first."""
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
