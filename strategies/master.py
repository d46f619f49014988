"""Tries the network's closest choices on the cards that may come next: the strongest, and slow.

Each close choice is made in the same deals, at least one for every kind of next card. `learned`
plays on until that card is in play, and the network rates what it comes to. A choice that trails
clearly after the first few deals is dropped.
"""

import math

import numpy as np
from numpy.typing import NDArray

from sim.policy import (
    BASE_SLOTS,
    DISCARD_CARD,
    EXPANSION_SLOTS,
    NO_CARD,
    PASS,
    Deal,
    Network,
    Parameters,
    Ratings,
    Search,
    View,
    bit,
    each,
    is_location,
    parameter,
    picks,
    policy,
)

WEIGHTS, ROLL_OUT = "learned", "learned:foresight=false"
KNOWS_EXPANSIONS = True
# The network's error, in log-odds times cards left: it errs most near the end, and in a Prophecy.
ERROR, ERROR_WHILE_LOOKING, ERROR_IN_DISCARDS = 4.5, 7.0, 2.2
LEAST_STAKE = 0.012  # at an effort of 1; with less chance of winning at stake, it does not search
WIDENING = 14  # for a unit at stake, how many errors further behind the best a choice is tried
DEALS, MOST_DEALS = 800, 10_000  # the first for a unit of effort and of stake
FIRST_SHARE, HOPE = 0.25, 1.0  # of the deals; the standard errors by which a choice may then trail
UNPLAYED = -1.0
BELIEF = 0.8  # the weight of a search that is free of luck, against the network's own rating


class Effort(Parameters):
    """This parameter says how hard `master` thinks."""

    effort: float = parameter(1.5, 0, 100, "More tries more choices and deals", tunable=False)


def close_choices(ratings: Ratings, reach: float) -> int:
    """Return the set of choices whose log-odds are near the best."""
    close = 0
    for choice in each(ratings.choices):
        if ratings.log_odds[choice] >= ratings.log_odds[ratings.best] - reach:
            close |= bit(choice)
    return close


def likely_error(view: View) -> float:
    """Return by how much the network may misjudge one choice against another, in log-odds."""
    error = ERROR_IN_DISCARDS if view.decision == DISCARD_CARD else ERROR
    return (ERROR_WHILE_LOOKING if len(view.seen) else error) / (view.deck_size + 5)


def has_modules(view: View) -> bool:
    """Return whether any module or new card is in play. The network then errs twice as much."""
    rules = view.rules
    with_levels = rules.crossroads + rules.towers + rules.book + rules.dreamcatchers + rules.incubus
    is_on = rules.coop or rules.glyphs or rules.premonitions or rules.oniverse or rules.new_cards
    return bool(is_on or with_levels > 0)


def unseen_cards(view: View) -> int:
    """Count the cards of the deck whose place is not known."""
    return view.deck_size - len(view.top) - len(view.seen) - len(view.bottom)


def next_cards(view: View, deals: float) -> NDArray[np.int64]:
    """Return the first unseen card of each deal, in card order and with every kind among them."""
    unseen, size = 0, 0
    for card in range(PASS):
        unseen += view.unseen(card)
    cards = np.full(int(deals) + PASS, NO_CARD)
    for card in range(PASS):
        share = view.unseen(card) / max(unseen, 1)
        tries = max(round(deals * share), int(share > 0))
        for place in range(size, size + tries):
            cards[place] = card
        size += tries
    return cards[:size] if size else cards[:1]


def play_known_cards(start: Deal, trial: Deal, view: View, marker: int, choice: int) -> bool:
    """Move `start` on through a choice and the turns that follow, while no unseen card shows.

    That much is the same in every deal. Return False if an unseen card shows at once.
    """
    trial.copy_from(start)
    trial.step(choice)
    is_made = False
    while (
        not trial.over
        and trial.view.unseen(marker) == view.unseen(marker)
        and unseen_cards(trial.view) == unseen_cards(view)
        and trial.view.turn < last_turn(view)
    ):
        start.copy_from(trial)
        is_made = True
        trial.play_until(trial.view.turn + 1)
    return is_made


def last_turn(view: View) -> int:
    """Return the turn by which the known cards, and one more, have been drawn."""
    return view.turn + 1 + len(view.top) + len(view.seen)


def play_deals(
    choice: int,
    cards: NDArray[np.int64],
    share: float,
    chances: NDArray[np.float64],
    view: View,
    network: Network,
    search: Search,
) -> None:
    """Fill in the chance of winning after a choice, for a share of each next card's deals."""
    start, trial = search.sample_with(cards[0]), search.sample()
    has_known_cards = len(view.top) + len(view.seen) > 0
    is_made = has_known_cards and play_known_cards(start, trial, view, cards[0], choice)
    first = 0
    while first < len(cards):
        card, stop = cards[first], first
        while stop < len(cards) and cards[stop] == card:
            stop += 1
        for number in range(first, min(first + 1 + math.ceil(share * (stop - first)), stop)):
            if chances[number] != UNPLAYED:
                continue
            trial.copy_from(start)
            trial.resample_with(card, number)
            if not is_made:
                trial.step(choice)
            trial.play_until(last_turn(view))
            chances[number] = trial.win_chance(network)
            is_only_card = trial.view.unseen(card) < view.unseen(card) and is_location(card)
            if is_only_card and unseen_cards(trial.view) == unseen_cards(view) - 1:
                for later in range(number + 1, stop):  # nothing more is left to chance
                    chances[later] = chances[number]
        first = stop


def mean_gain(
    view: View, cards: NDArray[np.int64], chances: NDArray[np.float64], usual: NDArray[np.float64]
) -> tuple[float, float]:
    """Return the mean gain on the usual chances, and its sampling variance, card by card."""
    mean = variance = total = squares = 0.0
    tries = unseen = 0
    for number in range(len(cards)):
        if chances[number] != UNPLAYED and usual[number] != UNPLAYED:
            gain = float(chances[number] - usual[number])
            total, squares, tries = total + gain, squares + gain * gain, tries + 1
        if number + 1 == len(cards) or cards[number + 1] != cards[number]:
            copies = max(view.unseen(cards[number]), 1)
            mean += copies * total / tries
            variance += copies**2 * (squares - total * total / tries) / tries / max(tries - 1, 1)
            total, squares, tries, unseen = 0.0, 0.0, 0, unseen + copies
    return mean / unseen, max(variance, 0.0) / unseen**2


def believed(found: float, variance: float, rated: float, stake: float) -> float:
    """Blend the gain that a search found with the network's. A lucky search counts for little."""
    prior = (stake / 2) ** 2
    weight = BELIEF * prior / (prior + variance)
    return weight * found + (1 - weight) * rated


@picks
@policy(*BASE_SLOTS, *EXPANSION_SLOTS)
def look_ahead(view: View, params: Effort, network: Network, search: Search) -> int:
    """Takes the choice that does best on the cards that may come next."""
    ratings = search.rate(network)
    favourite, chance = ratings.best, ratings.win_chance(ratings.best)
    error = likely_error(view)
    stake = chance * (1 - chance) * error * (2 if has_modules(view) else 1)
    reach = error * params.effort**0.5 * (1 + WIDENING * stake)
    rivals = close_choices(ratings, reach) & ~bit(favourite)
    if rivals == 0 or stake * params.effort < LEAST_STAKE:
        return search.foreseen_choice(network) if rivals and len(view.seen) else favourite
    turns = last_turn(view) - view.turn  # that each deal takes
    cards = next_cards(view, min(DEALS * params.effort * stake / turns**0.5, MOST_DEALS))
    usual, usual_share = np.full(len(cards), UNPLAYED), 0.0
    best, top_gain = favourite, 0.0
    for choice in each(rivals):
        chances, rated = np.full(len(cards), UNPLAYED), ratings.win_chance(choice) - chance
        gain = 0.0
        for share in (FIRST_SHARE, 1.0):
            if share > usual_share:
                play_deals(favourite, cards, share, usual, view, network, search)
                usual_share = share
            play_deals(choice, cards, share, chances, view, network, search)
            found, variance = mean_gain(view, cards, chances, usual)
            gain = believed(found, variance, rated, stake)
            if gain + HOPE * math.sqrt(variance) <= top_gain:
                break
        if gain > top_gain:
            best, top_gain = choice, gain
    return best
