"""Policies that choose a discard. The highest score goes, and a Key gives a Prophecy."""

from sim.policy import (
    KEY,
    KEYS,
    MOON,
    SUN,
    Parameters,
    View,
    bit,
    card_of,
    colour,
    each,
    first,
    parameter,
    picks,
    policy,
    symbol,
)
from strategies.library import narrowing as by
from strategies.library.judging import ALWAYS, NEVER, is_needed, nightmare_share, worth
from strategies.library.narrowing import SUNS_AND_MOONS, at_least, fewest, most, prefer


@policy("discard")
def suns_first(view: View, card: int) -> float:
    """Throws Suns, the commonest symbol, then Moons, then Keys; the least needed colour first."""
    rank = 2 if symbol(card) == SUN else 1 if symbol(card) == MOON else 0
    return 10 * rank - view.doors_needed(colour(card))


@policy("discard")
def keep_moons(view: View, card: int) -> float:
    """Keeps Moons even before Keys, since a series needs them between its Suns."""
    needed = view.doors_needed(colour(card))
    if symbol(card) == MOON:
        return -needed
    return (20 if symbol(card) == SUN else 10) - needed


@policy("discard")
def finished_first(view: View, card: int) -> float:
    """Throws finished colours first, even their Keys, then the colour nearest to finished."""
    if symbol(card) == KEY and is_needed(view, card):
        return NEVER
    plenty = 2 if symbol(card) == SUN else 1 if symbol(card) == MOON else 0
    return plenty - 10 * view.doors_needed(colour(card))


@policy("discard")
def count_cards(view: View, card: int) -> float:
    """Counts cards, and throws the one with most copies left for each Door still needed."""
    needed = view.doors_needed(colour(card))
    if symbol(card) == KEY:
        return NEVER - needed
    if not needed:
        return ALWAYS
    return (view.deck[card] + view.hand[card] - 1) / needed


@policy("discard")
def keep_pairs(view: View, card: int) -> float:
    """Keeps a Sun and a Moon of one colour together, and throws loners and spare copies."""
    if symbol(card) == KEY or not is_needed(view, card):
        return -3 * worth(view, card)
    partners = view.hand[card_of(colour(card), MOON if symbol(card) == SUN else SUN)]
    is_spare = view.hand[card] > partners + 1
    has_place = (partners > 0 or view.continues_run(card)) and not is_spare
    return -worth(view, card) - 30 * has_place + 5 * is_spare


class Spending(Parameters):
    """When `spend_keys` throws a Key for its Prophecy."""

    keys_kept: int = parameter(1, 0, 10, "Keys that are kept back from Prophecies")
    least_danger: float = parameter(0.15, 0, 1, "The share of Nightmares that merits a Prophecy")


@policy("discard")
def spend_keys(view: View, card: int, params: Spending) -> float:
    """Throws a spare Key for its Prophecy whenever Nightmares are thick in the deck."""
    is_time = view.keys_in_hand > params.keys_kept and nightmare_share(view) >= params.least_danger
    return ALWAYS * (is_time and symbol(card) == KEY) - worth(view, card)


@picks
@policy("discard")
def least_missed(view: View) -> int:
    """Throws finished colours, then Suns that lack Moons, then what a Key can make up for.

    Each sentence narrows the cards that those before it have left, unless it would leave none.

    1. Unless only one Door is missing, throw a Sun or Moon of a finished colour.
    2. Throw a finished colour's Key, unless the Keys left outnumber the Nightmares by two.
    3. Throw the colour whose Suns in your hand most outnumber its Moons there.
    4. Throw a Sun or Moon without its partner, if it is not the last and the deck has its Key.
    5. Throw a Sun or Moon of a colour with a Key left, the one that needs the fewest Doors.
    6. Throw a card that you hold twice, of the colour with the most spares.
    """
    cards, finished, extra_suns = view.choices, ~view.needed, by.extra_suns(view)
    if view.door_count + 1 < view.rules.doors_to_win:
        cards = prefer(cards, SUNS_AND_MOONS & finished)
    if not by.is_rich_in_keys(view):
        cards = prefer(cards, KEYS & finished)
    cards = prefer(cards, most(cards & at_least(extra_suns, 1), extra_suns))
    loners = SUNS_AND_MOONS & ~by.paired(view) & by.not_the_last(view)
    cards = prefer(cards, loners & at_least(by.to_come(view, KEY), 1))
    insured = cards & SUNS_AND_MOONS & at_least(by.left(view, KEY), 1)
    cards = prefer(cards, fewest(insured, by.doors_needed(view)))
    twice = 0
    for card in each(cards):
        if view.hand[card] > 1:
            twice |= bit(card)
    return first(prefer(cards, most(twice, by.spares(view))))
