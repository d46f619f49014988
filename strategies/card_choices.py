"""The policy that a built-in strategy borrows for a new card's choices, having no rule for them."""

from sim.policy import Network, Search, View, picks

WEIGHTS = "learned"
KNOWS_EXPANSIONS = True
# Its borrower does not count as a player with a network, and waits for no training. Each choice is
# followed to the end of its effect, so the shipped network can rate it well enough.
IS_LENT = True


@picks
def new_card(view: View, network: Network, search: Search) -> int:
    """Leaves a new card's choices to the network of `learned`."""
    return search.best_choice(network)
