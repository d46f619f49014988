"""Chooses uniformly among the legal moves: the floor of the skill ladder."""

from sim.policy import (
    DOORS,
    EXPANSION_SLOTS,
    PASS,
    Parameters,
    Rng,
    View,
    bit,
    count,
    is_in,
    parameter,
    policy,
)
from sim.policy.expansions import LOST_DREAM, PURGE

KNOWS_EXPANSIONS = True
NEEDED_TO_WIN = DOORS | bit(LOST_DREAM)


class Care(Parameters):
    """Whether `random` is spared its worst mistake."""

    spares_doors: bool = parameter(
        False, about="Never discard a Door or Lost Dream seen in the deck", tunable=False
    )


def discarding(card: int, params: Care, rng: Rng) -> float:
    """Return the score for throwing away a card of the deck."""
    return rng.random() - (params.spares_doors and is_in(card, NEEDED_TO_WIN))


def play(view: View, card: int, rng: Rng) -> float:
    """Each distinct play and each distinct discard is equally likely."""
    # Passing stands for every discard, so it gets a random score for each.
    best = rng.random()
    if card == PASS:
        for _ in range(count(view.after(PASS).choices) - 1):
            best = max(best, rng.random())
    return best


def prophecy(view: View, card: int, params: Care, rng: Rng) -> float:
    """Discards any of the cards seen, and keeps the order of the rest."""
    return 0 if view.ordering else discarding(card, params, rng)


def happy_dream(view: View, choice: int, params: Care, rng: Rng) -> float:
    """Every legal choice is equally likely."""
    return discarding(choice, params, rng) if view.decision == PURGE else rng.random()


@policy("discard", "nightmare", "door", *(one for one in EXPANSION_SLOTS if one != "happy_dream"))
def any_choice(view: View, choice: int, rng: Rng) -> float:
    """Every legal choice is equally likely."""
    return rng.random()
