"""Rating a new card's choice whose outcome lies behind unseen cards, such as the Sphinx's name.

A line stops at the first unseen card, so all such choices would lead to one afterstate. Instead
each is made in the same sampled deals, and followed to the end of the effect. The deals come in
rounds, and a choice that falls clearly behind is dropped. A round is one shuffle, cut at even
steps, so that every part of the deck shows once. That has far less luck than separate shuffles.
"""

import math
from typing import Annotated

from sim.compiler import Record, Rows, compiled, count_bits, each, inlined, lowest_bit, temporary
from sim.game import secrets
from sim.game.cards import KINDS, NO_CARD, bit
from sim.game.features.blocks import Features
from sim.game.rng import branch
from sim.game.state import ANY_CHANCE, NO_CHANCE, copy_position
from sim.network import lines, model
from sim.network.handle import Afterstates, Network, chance

CUTS, FEW_CUTS = 12, 4  # deals in a round; the second in a game that is nearly decided
LEAST_DOUBT = 0.03  # the chance of winning times that of losing, in any other
WIDEST = 12  # lines in a deal, over all the choices
# Another round is played for a choice while the gain to be hoped from it exceeds this chance.
LEAST_HOPE = 0.002


class Samples(Record):
    """What each option has come to. Wins and losses are kept apart, since either may be tiny."""

    wins: Annotated[Rows[float], KINDS]
    losses: Annotated[Rows[float], KINDS]
    squares: Annotated[Rows[float], KINDS]  # of each deal's chance, less the deal's mean
    sums: Annotated[Rows[float], KINDS]  # of the same
    latest: Annotated[Rows[float], KINDS]


new_samples = temporary(Samples)


@compiled
def rate_in_deals(network: Network, found: Afterstates, features: Features) -> None:
    """Replace the `log_odds` of the options that are `cut_short`, and put the best in `best`.

    Every option that is still alive plays the same deals. After each round those that are clearly
    behind are dropped, and it stops early if only one is left.
    """
    samples, position, game = new_samples(), found.position, found.driver.game
    alive, view = found.rated, found.view
    for option in each(alive):
        samples.wins[option] = samples.losses[option] = 0.0
        samples.squares[option] = samples.sums[option] = 0.0
    doubt = chance(found.top_value) * chance(-found.top_value)
    cuts = CUTS if doubt > LEAST_DOUBT else FEW_CUTS
    copy_position(found.fork, position)
    found.position = found.fork
    for number in range(found.rounds):
        # The seed holds only what the player knows.
        seed = branch(branch(view.turn << 8 | view.deck_size, view._effects), number)
        found.fork.add_redeal(seed, NO_CARD)
        for cut in range(cuts):
            game.cut = cut * (view.deck_size - len(view.top) - len(view.bottom)) // cuts
            _play_deal(network, found, features, samples, alive)
        alive = _still_hopeful(found, samples, alive, (number + 1) * cuts)
        if count_bits(alive) == 1:
            break
    found.position, game.cut = position, 0
    # One that was dropped met other deals than the rest, and must not pass them by luck.
    for option in each(found.rated & ~alive):
        found.log_odds[option] = min(found.log_odds[option], found.log_odds[found.best] - 1e-6)


@inlined
def _play_deal(
    network: Network, found: Afterstates, features: Features, samples: Samples, alive: int
) -> None:
    mean = 0.0
    for option in each(alive):
        value = found.log_odds[option]  # which stays as it is, if no unseen card bears on it
        if found.cut_short & bit(option):
            value = _best_line(network, found, features, option)
        samples.latest[option] = chance(value)
        samples.wins[option] += samples.latest[option]
        samples.losses[option] += chance(-value)
        mean += samples.latest[option] / count_bits(alive)
    for option in each(alive):
        samples.sums[option] += samples.latest[option] - mean
        samples.squares[option] += (samples.latest[option] - mean) ** 2


@compiled
def _best_line(network: Network, found: Afterstates, features: Features, option: int) -> float:
    """Return the log-odds of an option's best line, in the deal that is set up."""
    game, best = found.driver.game, -math.inf
    lines.begin(found.branch, bit(option), count_bits(found.rated), WIDEST)
    game.will_sample = True
    while True:
        game.chances = ANY_CHANCE
        table = lines.afterstate(found)
        if secrets.has_any(game):
            table = secrets.copy_view(game, game.shown)
        best = max(best, model.log_odds(network, table, found.branch.passed_over, features))
        if not lines.turn_to_next(found.branch):
            break
    game.will_sample, game.chances = False, NO_CHANCE
    return best


@inlined
def _still_hopeful(found: Afterstates, samples: Samples, alive: int, deals: int) -> int:
    """Bring the ratings up to date, and return the best option with those that may yet beat it."""
    best = lowest_bit(alive)
    for option in each(alive):
        found.log_odds[option] = math.log(samples.wins[option] / samples.losses[option])
        lead = found.log_odds[option] - found.log_odds[best]
        if lead + found.tie_breaks[option] - found.tie_breaks[best] > 0:
            best = option
    found.best, hopeful = best, bit(best)
    for option in each(alive):
        gap = (samples.wins[best] - samples.wins[option]) / deals
        spread = _spread(samples, best, deals) + _spread(samples, option, deals)
        if math.sqrt(spread / deals) - gap > LEAST_HOPE:
            hopeful |= bit(option)
    return hopeful


@inlined
def _spread(samples: Samples, option: int, deals: int) -> float:
    """Return the variance of an option's lead over the others in one deal."""
    return max(samples.squares[option] / deals - (samples.sums[option] / deals) ** 2, 0.0)
