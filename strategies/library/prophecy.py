"""Policies that choose a Prophecy's discard, and then each next card to put back."""

from sim.policy import (
    DOOR,
    DOORS,
    KEY,
    LOCATIONS,
    NIGHTMARE,
    SUNS,
    View,
    bit,
    colour,
    each,
    is_location,
    of_colour,
    picks,
    policy,
    symbol,
)
from strategies.library import narrowing as by
from strategies.library.judging import ALWAYS, NEVER, can_open, is_needed, openable, opens, worth
from strategies.library.narrowing import SUNS_AND_MOONS, ByColour, fewest, most, prefer

SOON, LATE = 100, -100


def plain_discard(view: View, card: int) -> float:
    """Prefer a Nightmare, or else the least useful Location. Losing a Door would lose the game."""
    if card == NIGHTMARE:
        return ALWAYS
    return NEVER if symbol(card) == DOOR else -worth(view, card)


def plain_order(view: View, card: int) -> float:
    """Prefer Doors that the hand opens, the best Locations, other Doors, and Nightmares last."""
    if card == NIGHTMARE:
        return LATE
    if symbol(card) == DOOR:
        return SOON if can_open(view, card) else -1
    return worth(view, card)


@policy("prophecy")
def bin_nightmare(view: View, card: int) -> float:
    """Discards a Nightmare, or the least useful card, and only moves other Nightmares last."""
    return -1.0 * (card == NIGHTMARE) if view.ordering else plain_discard(view, card)


@policy("prophecy")
def key_then_door(view: View, card: int) -> float:
    """Sets up a Key and then its Door, so that the Door opens as it is drawn."""
    has_partner = False
    for other in view.seen:
        has_partner |= opens(view, card, other) and not can_open(view, other)
    if not view.ordering:
        return plain_discard(view, card) + LATE * has_partner
    for placed in range(view.placed):
        has_partner |= opens(view, view.top[placed], card)
    return SOON - 1 if has_partner else plain_order(view, card)


@policy("prophecy")
def bury_doors(view: View, card: int) -> float:
    """Puts locked Doors last, even behind Nightmares, since drawing one forces a shuffle."""
    if not view.ordering:
        return plain_discard(view, card)
    return NEVER if symbol(card) == DOOR and not can_open(view, card) else plain_order(view, card)


@policy("prophecy")
def shuffle_away(view: View, card: int) -> float:
    """Draws a locked Door early when Nightmares lie behind it, so that a shuffle scatters them."""
    if not view.ordering:
        return plain_discard(view, card)
    is_threatened = False
    for other in view.seen:
        is_threatened |= other == NIGHTMARE
    if is_threatened and symbol(card) == DOOR and not can_open(view, card):
        return 20  # after Keys, which are too good to scatter
    return plain_order(view, card)


@policy("prophecy")
def feed_the_run(view: View, card: int) -> float:
    """Draws first the cards that continue the run, then those that match the hand."""
    if not view.ordering:
        return plain_discard(view, card)
    if symbol(card) == DOOR or not is_needed(view, card):
        return plain_order(view, card)
    last = view.top[view.placed - 1] if view.placed else NIGHTMARE
    last_symbol = symbol(last) if view.continues_run(last) else view.last_symbol
    feeds = view.continues_run(card) and symbol(card) != last_symbol
    matches = view.in_hand(colour(card)) > view.hand[card]
    return plain_order(view, card) + 2 * SOON * feeds + 30 * matches


@policy("prophecy")
def face_nightmare(view: View, card: int) -> float:
    """Meets a second Nightmare at once if the hand is poor, to trade that hand for a new one."""
    if not view.ordering:
        return plain_discard(view, card)
    if card != NIGHTMARE:
        return plain_order(view, card)
    useful = 0
    for held in each(view.held):
        useful += view.hand[held] * (is_needed(view, held) or symbol(held) == KEY)
    is_poor = view.keys_in_hand == 0 and 2 * useful <= view.rules.hand_size
    return ALWAYS if is_poor else LATE


@picks
@policy("prophecy")
def longest_suit(view: View) -> int:
    """Thins out the colour that it has least of, and draws first the one that it has most of.

    A colour's length is its cards in the run, the hand and the Prophecy. Each sentence narrows the
    cards that those before it have left, unless it would leave none.

    1. Discard a Nightmare, or else a Sun or Moon of a finished colour.
    2. Discard a Sun or Moon of the shortest colour, a Sun for choice, unless it fits the run.
    3. Put back first a Door whose Key you hold or have put back.
    4. Then comes a card that the run lacks, with a symbol that you neither hold nor have put back.
    5. Once no needed Sun or Moon is left, take a Door, after its Key if that is there.
    6. Then come Suns and Moons, from the longest colour; then Keys, Doors and Nightmares.
    """
    cards, needed = view.choices, view.needed
    run, playable = view.continuing & needed & LOCATIONS, ~(SUNS << view.last_symbol)
    if not view.ordering:
        cards = prefer(prefer(cards, bit(NIGHTMARE)), SUNS_AND_MOONS & ~needed)
        cards = prefer(cards, fewest(cards & SUNS_AND_MOONS & ~(run & playable), lengths(view)))
        return by.topmost(view, prefer(prefer(cards, SUNS), ~DOORS))
    at_hand, with_door = view.held, 0
    for place in range(view.placed):
        at_hand |= bit(view.top[place])
    for door in each(cards & DOORS):
        with_door |= of_colour(colour(door))
    cards = prefer(cards, openable(view))
    cards = prefer(cards, run & ~at_hand & (playable if not run & playable & at_hand else run))
    if not view.choices & SUNS_AND_MOONS & needed:
        cards = prefer(cards, with_door)
    wanted = prefer(cards & SUNS_AND_MOONS, needed)
    cards = prefer(cards, prefer(most(wanted, lengths(view)), ~at_hand))
    return by.topmost(view, prefer(prefer(cards, LOCATIONS), ~bit(NIGHTMARE)))


def lengths(view: View) -> ByColour:
    """Return each colour's cards in the run, the hand and the Prophecy."""
    return length(view, 0), length(view, 1), length(view, 2), length(view, 3)


def length(view: View, its_colour: int) -> int:
    """Return one colour's cards in the run, the hand and the Prophecy."""
    cards = view.in_hand(its_colour) + (view.run if view.run_colour == its_colour else 0)
    for card in view.seen:
        cards += is_location(card) and colour(card) == its_colour
    for place in range(view.placed):
        cards += is_location(view.top[place]) and colour(view.top[place]) == its_colour
    return cards
