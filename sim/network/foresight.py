"""Putting seen cards in order by playing through them.

The network errs most there, since an order is worth what can be played as the cards come. But that
takes no luck to find out. So in a game that is in doubt, each close choice is played on until the
known cards are drawn, and is rated there.
"""

import math
from functools import cache

from sim.compiler import Code, count_bits, each, inlined, is_expanded, lowest_bit, program
from sim.game.box import Table
from sim.game.cards import NO_CARD, bit, is_in
from sim.game.new_cards import MOVE_CARD, SEEN
from sim.game.state import copy_position
from sim.network.handle import Afterstates, chance
from sim.network.playout import NO_VALUE, Playout
from sim.network.pruning import worth_trying

BELIEF = 0.8  # the weight of the play-out, against the network's first rating
# In a base game, and in any other, where the network errs more.
LEAST_DOUBT = 0.06, 0.03  # the chance of winning times that of losing
REACH = 0.2, 0.3  # how far behind the best a choice is tried, in log-odds


@cache
def foresight_program(expanded: bool) -> Code:
    """Return the code that improves the `log_odds` and the `best` of some rated afterstates."""
    return program("the look through known cards", _improve, expanded)


@inlined
def is_among_seen_cards(view: Table) -> bool:
    """Return whether the open decision is about cards that the player is looking at."""
    is_card_s = is_expanded(view) and view.decision == MOVE_CARD and view.moving_from == SEEN
    return len(view.seen) > 0 or (is_card_s and not view._looks_below)


@inlined
def _improve(found: Afterstates, playout: Playout) -> None:
    """Rate the options that are close to the favourite again, by playing through the seen cards.

    Each one's new chance is a blend of its first rating and of what its play-out came to. The other
    options are then kept below the best, since a first rating cannot be compared with a blend.
    """
    kind, favourite = 1 * is_expanded(found), _favourite(found)
    top_value = found.log_odds[favourite]
    if chance(top_value) * chance(-top_value) < LEAST_DOUBT[kind]:
        return
    close = 0
    for option in each(found.rated & worth_trying(found.view)):
        if found.log_odds[option] >= top_value - REACH[kind]:
            close |= bit(option)
    if count_bits(close) < 2:
        return
    answers, best_chance = found.position.answers, NO_VALUE
    # The last choice's play-out went on with this one's favourite, which need not be played again.
    is_sequel = (
        len(found.view.seen) > 0
        and found.foreseen_in == found.game.starts_recorded
        and found.foreseen_answers == len(answers)
        and found.foreseen_option == answers.items[len(answers) - 1]
    )
    earlier = found.foreseen_chance
    for option in each(close):
        later = (
            earlier if is_sequel and option == favourite else _play_through(found, playout, option)
        )
        own = chance(found.log_odds[option])
        blended = own if later == NO_VALUE else BELIEF * later + (1 - BELIEF) * own
        found.log_odds[option] = math.log(blended / (1 - blended))
        if blended > best_chance:
            found.best, best_chance, found.foreseen_chance = option, blended, later
    for option in each(found.rated & ~close):  # which were too far behind to be tried
        found.log_odds[option] = min(found.log_odds[option], found.log_odds[found.best] - 1e-6)
    found.foreseen_in, found.foreseen_option = found.game.starts_recorded, found.best
    found.foreseen_answers = len(answers) + 1


@inlined
def _favourite(found: Afterstates) -> int:
    """Return the best option among those worth trying, since a review rates the others too."""
    options = found.rated & worth_trying(found.view)
    best = found.best if is_in(found.best, options) else lowest_bit(options)
    for option in each(options):
        if found.log_odds[option] > found.log_odds[best]:
            best = option
    return best


@inlined
def _play_through(found: Afterstates, playout: Playout, option: int) -> float:
    copy_position(playout.fork, found.position)
    # No unseen card is rated, but a partner's closed hand must not be the true one.
    playout.fork.add_redeal(found.view.turn, NO_CARD)
    playout.fork.add_answer(option)
    return playout.chance_after_known_cards(found.view)
