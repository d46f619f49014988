"""A one-page card of twenty rules for the base game, which a person can follow.

docs/tabletop.md prints the card, with the same numbers. Each rule narrows the choices that those
above it have left, unless it would leave none. The first in card order is then taken.
"""

from sim.policy import (
    DOORS,
    KEY,
    KEYS,
    LOCATIONS,
    MOON,
    MOONS,
    NEW_HAND,
    NIGHTMARE,
    PASS,
    REVEAL,
    SUNS,
    Parameters,
    View,
    bit,
    colour,
    each,
    first,
    of_colour,
    parameter,
    picks,
)
from strategies.library import narrowing as by
from strategies.library.judging import openable
from strategies.library.narrowing import SUNS_AND_MOONS, at_least, fewest, most, prefer

BASE = "basic"  # for the expansions' cards and choices
TUNED_FOR: dict[str, int] = {}
DISCARDING = 32  # in a set of moves, a play is its card, and a discard lies this much higher


class TableCard(Parameters):
    """Which rule to leave off the card, to measure what that rule is worth."""

    without: int = parameter(0, 0, 20, "The number of a rule to leave out", tunable=False)


def action(view: View, moves: int, card: TableCard) -> int:
    """Return the play or discard that the card picks from a set of them."""
    hand, needed, needs = view.held, view.needed, by.doors_needed(view)
    run, has_spare = view.continuing & needed, at_least(by.spares(view), 1)
    is_run_of_two = run != 0 and view.run + 1 == view.rules.series_length
    leading = leading_to_a_series(view, hand) & needed

    if leading & run and view.deck_size >= 5:
        moves = rule(1, card, moves, run & at_least(by.slack(view), 0))
    if is_run_of_two:
        moves = rule(2, card, moves, run & ~at_least(needs, 2))
    moves = rule(3, card, moves, leading_to_a_series(view, hand & ~KEYS) & needed)
    moves = rule(4, card, moves, run & SUNS_AND_MOONS)
    if not run:
        moves = rule(5, card, moves, most(moves & SUNS & needed, by.held(view, MOON)))
    if not can_be_continued(view, run):
        moves = rule(5, card, moves, SUNS_AND_MOONS & has_spare)
    if not by.is_rich_in_keys(view):
        moves = rule(6, card, moves, discarding(KEYS & ~needed))
    moves = rule(6, card, moves, discarding(SUNS_AND_MOONS & ~needed))
    if not leading:
        suns = discards(moves) & SUNS & at_least(by.extra_suns(view), 1)
        moves = rule(7, card, moves, discarding(fewest(suns, by.to_come(view, MOON))))
    if is_run_of_two:
        moves = rule(8, card, moves, discarding(hand))
    playable = moves & SUNS_AND_MOONS & by.not_the_last(view)
    moves = rule(9, card, moves, most(playable, by.in_hand(view)))
    return first(rule(10, card, moves, discarding(cheapest(view, discards(moves)))))


def cheapest(view: View, cards: int) -> int:
    """Return those of some cards that rule 10 would discard."""
    needs = by.doors_needed(view)
    cards = prefer(cards, fewest(cards & SUNS_AND_MOONS & at_least(by.spares(view), 1), needs))
    moonless = at_least(by.in_hand(view), 2) & ~at_least(by.held(view, MOON), 1)
    cards = prefer(cards, fewest(cards & moonless, needs))
    return most(cards, by.in_deck(view))


def penalty(view: View, choices: int, card: TableCard) -> int:
    """Return the penalty that the card picks from a set of them."""
    needed, spares, slack = view.needed, by.spares(view), by.slack(view)
    keys_to_come, is_rich_in_keys = by.to_come(view, KEY), by.is_rich_in_keys(view)
    doors = choices & DOORS & at_least(keys_to_come, 1)
    moons = 0
    for moon in each(view.held & MOONS & needed):
        moons += view.hand[moon]

    choices = rule(11, card, choices, KEYS & ~needed)
    well_off = at_least(spares, 2) & at_least(slack, 4)
    choices = rule(12, card, choices, most(choices & KEYS & well_off, by.held(view, KEY)))
    if view.nightmares_left <= 1 and is_rich_in_keys:
        choices = rule(13, card, choices, doors & ~needed)
    keys = choices & KEYS & by.not_the_last(view) & at_least(spares, 1)
    choices = rule(14, card, choices, fewest(keys, by.doors_needed(view)))
    if moons >= 2 and leading_to_a_series(view, view.held & ~KEYS) & needed:
        choices = rule(15, card, choices, most(choices & doors, slack))
    if view.keys_in_hand == 0:
        choices = rule(16, card, choices, bit(NEW_HAND))
    doors = choices & doors & at_least(keys_to_come, 2) if is_rich_in_keys else 0
    return first(rule(17, card, choices, most(doors, by.in_deck(view)) or bit(REVEAL)))


@picks
def door(view: View, params: TableCard) -> int:
    """Opens every Door that it can."""
    return PASS if params.without == 18 else first(view.choices)


@picks
def prophecy(view: View, params: TableCard) -> int:
    """Discards a Nightmare or the least useful card, and draws the most useful first."""
    cards = view.choices
    if not view.ordering:
        cheap = fewest(cards & SUNS_AND_MOONS, by.doors_needed(view))
        for wanted in (bit(NIGHTMARE), cheap, SUNS):
            cards = rule(19, params, cards, wanted)
        return by.topmost(view, prefer(cards, ~DOORS))
    for wanted in (openable(view), view.continuing & view.needed & LOCATIONS, LOCATIONS, DOORS):
        cards = rule(20, params, cards, wanted)
    return by.topmost(view, cards)


@picks
def play(view: View, params: TableCard) -> int:
    """Ranks plays and discards together, by rules 1 to 10."""
    move = action(view, view.choices & LOCATIONS | discarding(view.held), params)
    return move if move < DISCARDING else PASS


@picks
def discard(view: View, params: TableCard) -> int:
    """Throws finished colours first, then Suns that lack a Moon."""
    return action(view, discarding(view.choices), params) - DISCARDING


@picks
def nightmare(view: View, params: TableCard) -> int:
    """Pays with a Key that it can spare; a last Key it keeps."""
    return penalty(view, view.choices, params)


def rule(number: int, card: TableCard, choices: int, wanted: int) -> int:
    """Return the wanted choices, or all of them if none is wanted or the rule is left out."""
    return choices if number == card.without else prefer(choices, wanted)


def discarding(cards: int) -> int:
    """Return the moves that discard some cards."""
    return (cards & bit(DISCARDING - 1) - 1) << DISCARDING


def discards(moves: int) -> int:
    """Return the cards that some moves discard."""
    return moves >> DISCARDING


def can_be_continued(view: View, run: int) -> bool:
    """Return whether the deck has a card that could be played next in the run."""
    for card in each(run & LOCATIONS & ~(SUNS << view.last_symbol)):
        if view.deck[card]:
            return True
    return False


def leading_to_a_series(view: View, cards: int) -> int:
    """Return those of some held cards that can be played now, and lead the rest to a series."""
    leading = 0
    for card in each(cards & ~(SUNS << view.last_symbol)):
        after = view.rules.series_length - 1 - view.run * view.continues_run(card)
        usable = 0
        for other in each(cards & of_colour(colour(card))):
            is_same = other == card  # which can fill only the even places that follow
            usable += min(view.hand[other] - is_same, (after + 1 - is_same) // 2)
        leading |= (usable >= after) << card
    return leading
