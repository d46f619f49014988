"""Policies that choose a card to play. PASS, which here scores 0, discards instead."""

from sim.policy import (
    COLOURS,
    KEY,
    MOON,
    PASS,
    SUN,
    Parameters,
    View,
    card_of,
    colour,
    parameter,
    policy,
    symbol,
)
from strategies.library.judging import NEVER, cards_to_finish, chain_in_hand, is_needed

CONTINUES, FINISHES = 100, 200


def run_at_stake(view: View) -> int:
    """Return the cards that would be wasted by playing another colour."""
    return view.run * (view.doors_needed(view.run_colour) > 0)


def reach(view: View, card: int) -> int:
    """Return the longest run, up to a series, that the hand can make from this card."""
    card_colour = colour(card)
    chain = chain_in_hand(view, card_colour, symbol(card))
    return min(chain + (view.hand[card_of(card_colour, KEY)] > 0), view.rules.series_length)


def plain_score(view: View, card: int, start: float) -> float:
    """Finish or continue a needed run; `start` scores a Sun or Moon that would begin one."""
    if card == PASS:
        return 0
    if not is_needed(view, card):
        return NEVER
    if cards_to_finish(view, colour(card)) == 1:
        return FINISHES - (symbol(card) == KEY)
    if symbol(card) == KEY:
        return NEVER
    return (CONTINUES if view.continues_run(card) else start) + 0.5 * (symbol(card) == SUN)


@policy("play")
def never_break(view: View, card: int) -> float:
    """Starts any needed colour, and then discards for as long as it takes to finish the run."""
    is_dead = view.in_deck(view.run_colour) + view.in_hand(view.run_colour) == 0
    may_start = run_at_stake(view) == 0 or is_dead
    return plain_score(view, card, reach(view, card) if may_start else NEVER)


@policy("play")
def opportunist(view: View, card: int) -> float:
    """Abandons a run whenever the hand can make a longer one in another colour."""
    gain = reach(view, card) - run_at_stake(view)
    return plain_score(view, card, gain if gain > 0 else NEVER)


class Patience(Parameters):
    """How much of a series `whole_series` waits for."""

    cards_short: int = parameter(0, 0, 7, "How many cards of the series the hand may still lack")


@policy("play")
def whole_series(view: View, card: int, params: Patience) -> float:
    """Starts a colour only when the hand holds the whole series, or as much as a hand can."""
    wanted = min(view.rules.series_length, view.rules.hand_size) - params.cards_short
    is_ready = reach(view, card) >= max(wanted, run_at_stake(view) + 1)
    if not is_ready and unblocks(view, card, wanted):
        return 1 - 0.1 * view.doors_needed(colour(card))
    return plain_score(view, card, 1 + reach(view, card) if is_ready else NEVER)


def unblocks(view: View, card: int, wanted: int) -> bool:
    """Return whether playing this card would free a series that the last symbol bars."""
    if run_at_stake(view) or symbol(card) not in (SUN, MOON) or view.last_symbol not in (SUN, MOON):
        return False
    for each_colour in COLOURS:
        first = card_of(each_colour, view.last_symbol)
        is_barred = view.hand[first] > 0 and is_needed(view, first) and reach(view, first) >= wanted
        if is_barred and each_colour != colour(card):
            return True
    return False


@policy("play")
def scarce_first(view: View, card: int) -> float:
    """Starts the colour with the fewest cards left for each Door, while it still can."""
    cards_left = view.in_deck(colour(card)) + view.in_hand(colour(card))
    supply = cards_left / max(view.doors_needed(colour(card)), 1)
    may_start = reach(view, card) > run_at_stake(view)
    return plain_score(view, card, CONTINUES / (2 + supply) if may_start else NEVER)
