"""Takes the choice that a value network, trained by self-play, rates highest."""

from sim.policy import (
    BASE_SLOTS,
    EXPANSION_SLOTS,
    Network,
    Parameters,
    Search,
    View,
    parameter,
    picks,
    policy,
)

# The first that was trained for the rules plays.
NAMES = "base solo promos mirrors coop towers premonitions dreamcatchers book all box"
WEIGHTS = tuple(f"{name}.npz" for name in NAMES.split())
KNOWS_EXPANSIONS = True


class Foresight(Parameters):
    """Whether it does more than rate each choice."""

    foresight: bool = parameter(
        True, about="In a close game, order seen cards by playing through them", tunable=False
    )


@picks
@policy(*BASE_SLOTS, *EXPANSION_SLOTS)
def best_chance(view: View, params: Foresight, network: Network, search: Search) -> int:
    """Takes the choice that leaves the best chance of winning."""
    if params.foresight:
        return search.foreseen_choice(network)
    return search.best_choice(network)
