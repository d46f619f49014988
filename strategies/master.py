"""Tries the network's closest choices on the cards that may come next: the strongest, and slow.

Each close choice is made in the same deals, at least one for every kind of next card. `learned`
plays on until that card is in play, and the network rates what it comes to. A choice that trails
clearly after the first few deals is dropped.
"""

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

WEIGHTS, ROLL_OUT = "learned", "learned:foresight=false"
KNOWS_EXPANSIONS = True


class Effort(Parameters):
    """How hard `master` thinks."""

    effort: float = parameter(1.5, 0, 100, "More tries more choices and deals", tunable=False)


@picks
@policy(*BASE_SLOTS, *EXPANSION_SLOTS)
def look_ahead(view: View, params: Effort, network: Network, search: Search) -> int:
    """Takes the choice that does best on the cards that may come next."""
    return search.tried_choice(network, params.effort)
