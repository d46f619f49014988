"""Chooses uniformly among the legal moves: the floor of the skill ladder."""

from sim.policy import EXPANSION_SLOTS, PASS, Rng, View, count, policy

KNOWS_EXPANSIONS = True


def play(view: View, card: int, rng: Rng) -> float:
    """Each distinct play and each distinct discard is equally likely."""
    # Passing stands for every discard, so it gets a random score for each.
    best = rng.random()
    if card == PASS:
        for _ in range(count(view.after(PASS).choices) - 1):
            best = max(best, rng.random())
    return best


def prophecy(view: View, card: int, rng: Rng) -> float:
    """Discards any of the cards seen, and keeps the order of the rest."""
    return 0 if view.ordering else rng.random()


@policy("discard", "nightmare", "door", *EXPANSION_SLOTS)
def any_choice(view: View, choice: int, rng: Rng) -> float:
    """Every legal choice is equally likely."""
    return rng.random()
