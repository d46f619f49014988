"""The score for how near the Tower row is to a set of four colours."""

from sim.policy import COLOURS, NIGHTMARE, TOWER, View, bit, card_of, colour, count, each
from sim.policy.expansions import LEFT, LOOK_DUE, RIGHT, TOWERS, neighbours
from strategies.expert.weights import TermWeights

HOPELESS = -1e4
THREE_NUMBERS = 0b111


def of_colour(colour: int) -> int:
    """Return the set of a colour's three Towers."""
    return THREE_NUMBERS << card_of(colour, TOWER)


def towers_left(view: View) -> int:
    """Return the set of the Towers that are still in the deck."""
    left = 0
    for tower in each(TOWERS):
        left |= view.deck[tower] << tower
    return left


def tower_terms(view: View, per_card: float, w: TermWeights) -> float:
    """Return the worth of the row at its better end, less the risk that a Nightmare breaks it."""
    score = w.tower_look * (view.pending == LOOK_DUE)
    if view.has_tower_set:
        return score + w.four_towers
    left = towers_left(view)
    best = max(growing_from(view, LEFT, left, w), growing_from(view, RIGHT, left, w))
    danger = per_card * view.deck[NIGHTMARE] * (len(view.towers) > 0)
    return score + best - w.tower_exposed * danger


def end_of_row(view: View, side: int) -> tuple[int, int]:
    """Return the Towers of the colours that one end lacks, and those of them that fit beside it."""
    row, wanted, last = view.towers, TOWERS, len(view.towers) - 1
    if last < 0:
        return TOWERS, TOWERS
    depth = 0
    while depth <= last and wanted & bit(row[depth if side == LEFT else last - depth]):
        wanted &= ~of_colour(colour(row[depth if side == LEFT else last - depth]))
        depth += 1
    fitting = neighbours(row[0 if side == LEFT else last], side)
    if depth > last:  # the whole row counts, so it can grow at both ends
        fitting |= neighbours(row[last if side == LEFT else 0], 1 - side)
    return wanted, wanted & fitting


def growing_from(view: View, side: int, left: int, w: TermWeights) -> float:
    """Return the worth of completing the set at one end of the row."""
    wanted, fitting = end_of_row(view, side)
    built = len(COLOURS) - count(wanted) // count(THREE_NUMBERS)
    score = (0.0, w.one_tower, w.two_towers, w.three_towers)[built]
    score += w.tower_fits * chain_in_hand(view, wanted, fitting, side)
    score += w.tower_outs * count(fitting & left) * (built > 0)
    score -= w.tower_stuck * (fitting & (left | view.held) == 0)
    for each_colour in range(len(COLOURS)):
        its = wanted & of_colour(each_colour)
        if its:
            available = count(its & left) + 1.5 * count(its & view.held)
            score += w.tower_held * (its & view.held != 0)
            score += -w.few_towers / available if available else HOPELESS
    return score


def chain_in_hand(view: View, wanted: int, fitting: int, side: int) -> int:
    """Return how many Towers in hand, up to three, could be added one after another."""
    longest = 0
    for first in each(fitting & view.held):
        longest = max(longest, 1)
        rest = wanted & view.held & ~of_colour(colour(first))
        for second in each(rest & neighbours(first, side)):
            third = rest & neighbours(second, side) & ~of_colour(colour(second))
            longest = max(longest, 3 if third else 2)
    return longest
