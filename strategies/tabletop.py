"""A one-page card of twenty rules for the base game, which a person can follow.

docs/playing.md prints the card, and the numbers here are its. Each rule narrows the choices that
those above it have left, unless it would leave none. The first in card order is then taken.
"""

from sim.policy import (
    BLUE,
    BROWN,
    COLOURS,
    DOORS,
    GREEN,
    KEY,
    KEYS,
    LOCATIONS,
    MOON,
    MOONS,
    NEW_HAND,
    NIGHTMARE,
    PASS,
    RED,
    REVEAL,
    SUN,
    SUNS,
    Parameters,
    View,
    bit,
    card_of,
    colour,
    each,
    first,
    is_in,
    of_colour,
    parameter,
    picks,
)

BASE = "basic"  # for the expansions' cards and choices
TUNED_FOR: dict[str, int] = {}
DISCARDING = 32  # in a set of moves, a play is its card, and a discard lies this much higher
SUNS_AND_MOONS = SUNS | MOONS

ByColour = tuple[int, int, int, int]


class TableCard(Parameters):
    """This parameter leaves a rule off the card, to measure what that rule is worth."""

    without: int = parameter(0, 0, 20, "The number of a rule to leave out", tunable=False)


def action(view: View, moves: int, card: TableCard) -> int:
    """Return the play or discard that the card picks from a set of them."""
    hand, needed, needs, spares = view.held, view.needed, doors_needed(view), spare_cards(view)
    run, has_spare = view.continuing & needed, at_least(spares, 1)
    is_run_of_two = run != 0 and view.run + 1 == view.rules.series_length
    is_early = view.nightmares_left >= 4

    moves = rule(1, card, moves, run * (is_early and leading_to_a_series(view, hand) & run != 0))
    moves = rule(2, card, moves, (run & ~at_least(needs, 2)) * is_run_of_two)
    moves = rule(3, card, moves, leading_to_a_series(view, hand & ~KEYS) & needed)
    moves = rule(4, card, moves, run & SUNS_AND_MOONS)
    starters = most(moves & SUNS, needs) or moves & MOONS & has_spare
    moves = rule(5, card, moves, starters * (run == 0))
    moves = rule(6, card, moves, discarding(SUNS_AND_MOONS & ~needed))
    lone_suns = discards(moves) & SUNS & ~((hand & MOONS) >> MOON)
    moves = rule(7, card, moves, discarding(fewest(lone_suns, in_deck(view, MOON))))
    moves = rule(8, card, moves, discarding(hand) * is_run_of_two)
    moves = rule(9, card, moves, most(moves & SUNS_AND_MOONS & not_the_last(view), in_hand(view)))
    cheap = discards(moves) & SUNS_AND_MOONS & has_spare or discards(moves)
    return first(rule(10, card, moves, discarding(most(fewest(cheap, needs), spares))))


def penalty(view: View, choices: int, card: TableCard) -> int:
    """Return the penalty that the card picks from a set of them."""
    needed, spares, keys_left = view.needed, spare_cards(view), in_deck(view, KEY)
    well_off = at_least(spares, 2) & at_least(in_deck(view, SUN), 2)
    moons = 0
    for moon in each(view.held & MOONS & needed):
        moons += view.hand[moon]
    is_good_hand = moons >= 2 and leading_to_a_series(view, view.held & ~KEYS) & needed != 0
    is_late = view.nightmares_left <= 1
    is_one_short = view.door_count + 1 == view.rules.doors_to_win

    choices = rule(11, card, choices, KEYS & ~needed)
    choices = rule(12, card, choices, KEYS & ~at_least(doors_needed(view), 2) & well_off)
    choices = rule(13, card, choices, (DOORS & ~needed & at_least(keys_left, 1)) * is_late)
    choices = rule(14, card, choices, most(choices & KEYS & not_the_last(view), spares))
    choices = rule(15, card, choices, most(choices & DOORS, spares) * is_good_hand)
    choices = rule(16, card, choices, bit(NEW_HAND) * (view.keys_in_hand == 0))
    doors = (choices & DOORS & at_least(keys_left, 2)) * (not is_one_short)
    return first(rule(17, card, choices, doors or bit(REVEAL)))


@picks
def door(view: View, params: TableCard) -> int:
    """Opens every Door that it can."""
    return PASS if params.without == 18 else first(view.choices)


@picks
def prophecy(view: View, params: TableCard) -> int:
    """Discards a Nightmare or the least useful card, and draws the most useful first."""
    cards, needed, run = view.choices, view.needed, view.continuing & view.needed
    if not view.ordering:
        for wanted in (bit(NIGHTMARE), SUNS_AND_MOONS & ~needed, SUNS, MOONS):
            cards = rule(19, params, cards, wanted)
        return topmost(view, cards & ~DOORS or cards)
    opened = (view.held & KEYS) << first(DOORS) - first(KEYS)
    for wanted in (opened, run & LOCATIONS, KEYS, MOONS & needed, SUNS & needed, LOCATIONS, DOORS):
        cards = rule(20, params, cards, wanted)
    return topmost(view, cards)


@picks
def play(view: View, params: TableCard) -> int:
    """Ranks plays and discards together, by rules 1 to 10."""
    move = action(view, view.choices & LOCATIONS | discarding(view.held), params)
    return move if move < DISCARDING else PASS


@picks
def discard(view: View, params: TableCard) -> int:
    """Throws finished colours first, then Suns whose Moon it lacks."""
    return action(view, discarding(view.choices), params) - DISCARDING


@picks
def nightmare(view: View, params: TableCard) -> int:
    """Pays with a Key that it can spare; a last Key it keeps."""
    return penalty(view, view.choices, params)


def rule(number: int, card: TableCard, choices: int, wanted: int) -> int:
    """Return the wanted choices, or all of them if none is wanted or the rule is left out."""
    return choices & wanted * (number != card.without) or choices


def discarding(cards: int) -> int:
    """Return the moves that discard some cards."""
    return (cards & bit(DISCARDING - 1) - 1) << DISCARDING


def discards(moves: int) -> int:
    """Return the cards that some moves discard."""
    return moves >> DISCARDING


def topmost(view: View, cards: int) -> int:
    """Return the highest-lying of some cards that are seen in a Prophecy."""
    for card in view.seen:
        if is_in(card, cards):
            return card
    return first(cards)


def doors_needed(view: View) -> ByColour:
    """Return how many Doors each colour still needs."""
    return view.doors_needed(0), view.doors_needed(1), view.doors_needed(2), view.doors_needed(3)


def in_hand(view: View) -> ByColour:
    """Return how many cards of each colour are held."""
    return view.in_hand(0), view.in_hand(1), view.in_hand(2), view.in_hand(3)


def in_deck(view: View, symbol: int) -> ByColour:
    """Return how many cards of a symbol the deck has, in each colour."""
    red, blue = view.deck[card_of(RED, symbol)], view.deck[card_of(BLUE, symbol)]
    return red, blue, view.deck[card_of(GREEN, symbol)], view.deck[card_of(BROWN, symbol)]


def spares_of(view: View, colour: int) -> int:
    """Return a colour's Moons and Keys in the hand and the deck, less the Doors that it needs."""
    moons, keys = view.live(card_of(colour, MOON)), view.live(card_of(colour, KEY))
    return moons + keys - view.doors_needed(colour)


def spare_cards(view: View) -> ByColour:
    """Return each colour's spares."""
    return spares_of(view, 0), spares_of(view, 1), spares_of(view, 2), spares_of(view, 3)


def at_least(counts: ByColour, least: int) -> int:
    """Return the cards of the colours whose count reaches a number."""
    cards = 0
    for each_colour in range(len(COLOURS)):
        cards |= of_colour(each_colour) * (counts[each_colour] >= least)
    return cards


def most(cards: int, counts: ByColour) -> int:
    """Return those of some cards whose colour has the highest count among them."""
    highest = -99
    for each_colour in range(len(COLOURS)):
        highest = max(highest, counts[each_colour] if cards & of_colour(each_colour) else highest)
    return cards & at_least(counts, highest)


def fewest(cards: int, counts: ByColour) -> int:
    """Return those of some cards whose colour has the lowest count among them."""
    return most(cards, (-counts[0], -counts[1], -counts[2], -counts[3]))


def not_the_last(view: View) -> int:
    """Return the cards in hand of which the hand or the deck has another copy."""
    cards = 0
    for card in each(view.held):
        cards |= (view.live(card) > 1) << card
    return cards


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
