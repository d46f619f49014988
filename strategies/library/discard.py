"""These policies choose a discard. The highest score goes, and a Key gives a Prophecy."""

from sim.policy import (
    KEY,
    MOON,
    SUN,
    Parameters,
    View,
    card_of,
    colour,
    parameter,
    policy,
    symbol,
)
from strategies.library.judging import ALWAYS, NEVER, is_needed, nightmare_share, worth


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
    """These parameters say when `spend_keys` throws a Key for its Prophecy."""

    keys_kept: int = parameter(1, 0, 10, "Keys that are kept back from Prophecies")
    least_danger: float = parameter(0.15, 0, 1, "The share of Nightmares that merits a Prophecy")


@policy("discard")
def spend_keys(view: View, card: int, params: Spending) -> float:
    """Throws a spare Key for its Prophecy whenever Nightmares are thick in the deck."""
    is_time = view.keys_in_hand > params.keys_kept and nightmare_share(view) >= params.least_danger
    return ALWAYS * (is_time and symbol(card) == KEY) - worth(view, card)
