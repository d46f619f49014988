"""Tries the network's closest choices on the cards that may come next: the strongest, and slow.

Each close choice is made in the same deals, at least one for every kind of next card. `learned`
plays on until that card is in play, and the network rates what it comes to.
"""

import numpy as np
from numpy.typing import NDArray

from sim.policy import (
    BASE_SLOTS,
    EXPANSION_SLOTS,
    PASS,
    Deal,
    Network,
    Parameters,
    Ratings,
    Search,
    View,
    bit,
    each,
    parameter,
    picks,
    policy,
)

WEIGHTS = ROLL_OUT = "learned"
KNOWS_EXPANSIONS = True
REACH = 5.0  # in log-odds times cards left: how far behind the best a choice is still tried
DEALS = 60  # for a unit of effort and of doubt
FEWEST_DEALS = 1.5  # with fewer there is no search
BELIEF = 0.8  # the weight of a search that is free of luck, against the network's own rating


class Effort(Parameters):
    """This parameter says how hard `master` thinks."""

    effort: float = parameter(2, 0, 100, "More tries more choices, in more deals", tunable=False)


def close_choices(ratings: Ratings, reach: float) -> int:
    """Return the set of choices whose log-odds are near the best."""
    close = 0
    for choice in each(ratings.choices):
        if ratings.log_odds[choice] >= ratings.log_odds[ratings.best] - reach:
            close |= bit(choice)
    return close


def try_choices(
    view: View, best: int, rivals: int, deals: float, network: Network, search: Search
) -> NDArray[np.float64]:
    """Return two rows: each rival's gain on the best, and the sampling variance of that gain."""
    found, sums = np.zeros((2, PASS + 1)), np.zeros((2, PASS + 1))
    trial, turn = search.sample(), view.turn + 1 + len(view.top) + len(view.seen)
    unseen = 0
    for card in range(PASS):
        unseen += view.unseen(card)
    for card in range(PASS):
        share = view.unseen(card) / unseen if unseen else float(card == 0)
        tries = max(round(deals * share), int(share > 0))
        for _ in range(tries):
            deal = search.sample_with(card)
            usual = chance_after(best, deal, trial, turn, network)
            for choice in each(rivals):
                gain = chance_after(choice, deal, trial, turn, network) - usual
                sums[0, choice] += gain
                sums[1, choice] += gain * gain
        for choice in each(rivals if tries else 0):
            mean = sums[0, choice] / tries
            spread = sums[1, choice] / tries - mean * mean
            found[0, choice] += share * mean
            found[1, choice] += share * share * spread / max(tries - 1, 1)
            sums[0, choice] = sums[1, choice] = 0.0
    return found


def chance_after(choice: int, deal: Deal, trial: Deal, turn: int, network: Network) -> float:
    """Return the chance of winning a deal after a choice, once `trial` has played it to a turn."""
    trial.copy_from(deal)
    trial.step(choice)
    trial.play_until(turn)
    return trial.win_chance(network)


@picks
@policy(*BASE_SLOTS, *EXPANSION_SLOTS)
def look_ahead(view: View, params: Effort, network: Network, search: Search) -> int:
    """Takes the choice that does best on the cards that may come next."""
    ratings = search.rate(network)
    best, chance = ratings.best, ratings.win_chance(ratings.best)
    error = REACH / (view.deck_size + 5)  # the network errs most near the end
    rivals = close_choices(ratings, error * params.effort**0.5) & ~bit(best)
    doubt = chance * (1 - chance)
    deals = DEALS * params.effort * doubt
    if rivals == 0 or deals < FEWEST_DEALS:
        return best
    found, prior = try_choices(view, best, rivals, deals, network, search), (error * doubt / 2) ** 2
    top_gain = 0.0
    for choice in each(rivals):
        weight = BELIEF * prior / (prior + found[1, choice])  # a lucky search counts for little
        gain = weight * found[0, choice] + (1 - weight) * (ratings.win_chance(choice) - chance)
        if gain > top_gain:
            best, top_gain = choice, gain
    return best
