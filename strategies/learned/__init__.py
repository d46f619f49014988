"""Takes the choice that a value network, trained by self-play, rates highest."""

from sim.policy import BASE_SLOTS, EXPANSION_SLOTS, Network, Search, View, picks, policy

# The first that was trained for the rules plays.
NAMES = "base solo promos coop towers premonitions dreamcatchers book all box"
WEIGHTS = tuple(f"{name}.npz" for name in NAMES.split())
KNOWS_EXPANSIONS = True


@picks
@policy(*BASE_SLOTS, *EXPANSION_SLOTS)
def best_chance(view: View, network: Network, search: Search) -> int:
    """Takes the choice that leaves the best chance of winning."""
    return search.best_choice(network)
