"""Compares a choice with what else the player could do."""

from sim.policy import BLUE, BROWN, GREEN, MOON, PASS, RED, SUN, View, bit, card_of, colour, each
from strategies.expert.module_terms import has_expansions
from strategies.expert.position import one_colour, the_rest, value
from strategies.expert.weights import Weights

NEVER = -1e9


def best_value(view: View, w: Weights) -> float:
    """The score that the best choice of the open decision leaves."""
    best = NEVER
    for choice in each(view.choices):
        best = max(best, value(view.after(choice), w))
    return best


def best_discard(view: View, w: Weights) -> float:
    """`best_value` for a discard, sooner: only the card's own colour needs scoring again."""
    if has_expansions(view):  # they tie the colours together
        return best_value(view, w)
    per_card = 1 / max(view.deck_size, 1)
    before = (
        one_colour(view, RED, per_card, 1.0, w),
        one_colour(view, BLUE, per_card, 1.0, w),
        one_colour(view, GREEN, per_card, 1.0, w),
        one_colour(view, BROWN, per_card, 1.0, w),
    )
    best = NEVER
    for card in each(view.choices):
        later = view.after(card)
        change = one_colour(later, colour(card), per_card, 1.0, w) - before[colour(card)]
        best = max(best, change + the_rest(later, per_card, 1.0, w))
    return best + before[RED] + before[BLUE] + before[GREEN] + before[BROWN]


def can_continue_run(view: View) -> bool:
    """Whether a Sun or a Moon can go on a run that is needed. No discard need be weighed then."""
    shade = view.run_colour
    followers = bit(card_of(shade, SUN)) | bit(card_of(shade, MOON))
    return (view.run > 0) & (view.doors_needed(shade) > 0) & (view.choices & followers != 0)


def best_action(view: View, w: Weights) -> float:
    """The score after the best ordinary play or discard."""
    now = view.at_action()
    return max(best_value(now.after(PASS), w), best_play(now, w))


def best_play(view: View, w: Weights) -> float:
    best = NEVER
    for card in each(view.choices):
        if card != PASS:
            best = max(best, value(view.after(card), w))
    return best


def penalty_cost(view: View, w: Weights) -> float:
    """How much the cheapest penalty would lower the score."""
    return value(view, w) - best_value(view.at_penalty(), w)
