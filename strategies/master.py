"""Tries the network's closest choices on the cards that may come next: the strongest, and slow.

Each close choice is made in the same deals, one for every kind of next card. `learned` plays on
until that card is in play, and the network rates what it comes to.
"""

import numpy as np
from numpy.typing import NDArray

from sim.policy import (
    BASE_SLOTS,
    EXPANSION_SLOTS,
    PASS,
    Network,
    Parameters,
    Ratings,
    Search,
    View,
    bit,
    count,
    each,
    parameter,
    picks,
    policy,
)

WEIGHTS = ROLL_OUT = "learned"
KNOWS_EXPANSIONS = True
REACH = 5.0  # in log-odds times cards left: how far behind the best a choice is still tried
TRUST = 0.3  # the weight of the network's own rating, in rounds
MOST_ROUNDS = 60  # a call may make only so many deals


class Effort(Parameters):
    """How hard `master` thinks."""

    effort: float = parameter(3, 0, 100, "More tries more choices, in more deals", tunable=False)


def close_choices(ratings: Ratings, reach: float) -> int:
    """The set of choices whose log-odds are near the best."""
    close = 0
    for choice in each(ratings.choices):
        if ratings.log_odds[choice] >= ratings.log_odds[ratings.best] - reach:
            close |= bit(choice)
    return close


def add_round(
    view: View, choices: int, network: Network, search: Search, totals: NDArray[np.float64]
) -> None:
    """Add each choice's chance of winning, averaged over the next unseen card."""
    trial, turn = search.sample(), view.turn + 1 + len(view.top) + len(view.seen)
    unseen = 0
    for card in range(PASS):
        unseen += view.unseen(card)
    for card in range(PASS):
        if view.unseen(card) or (card == 0 and not unseen):
            deal, share = search.sample_with(card), max(view.unseen(card), 1) / max(unseen, 1)
            for choice in each(choices):
                trial.copy_from(deal)
                trial.step(choice)
                trial.play_until(turn)
                totals[choice] += share * trial.win_chance(network)


@picks
@policy(*BASE_SLOTS, *EXPANSION_SLOTS)
def look_ahead(view: View, params: Effort, network: Network, search: Search) -> int:
    """Takes the choice that does best on the cards that may come next."""
    ratings = search.rate(network)
    reach = REACH * params.effort**0.5 / (view.deck_size + 5)  # the network errs most near the end
    best, choices = ratings.best, close_choices(ratings, reach)
    doubt = ratings.win_chance(best) * (1 - ratings.win_chance(best))
    rounds = min(int(2 * params.effort * doubt + 0.95), MOST_ROUNDS)  # none in a decided game
    if count(choices) == 1 or rounds == 0:
        return best
    totals = np.zeros(PASS + 1)
    for choice in each(choices):
        totals[choice] = TRUST * ratings.win_chance(choice)
    for _ in range(rounds):
        add_round(view, choices, network, search, totals)
    for choice in each(choices):
        best = choice if totals[choice] > totals[best] else best
    return best
