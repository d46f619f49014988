"""Takes the choice that a value network, trained by self-play, rates highest."""

from sim.policy import BASE_SLOTS, PASS, Network, View, each, policy

WEIGHTS = "weights.npz"


@policy(*BASE_SLOTS)
def best_chance(view: View, choice: int, network: Network) -> float:
    """Takes the choice that leaves the best chance of winning."""
    later = view.after(choice)
    if choice != PASS or not later.choices:
        return network.log_odds(later)
    best = -1e9  # passing is as good as the best discard that it leads to
    for thrown in each(later.choices):
        best = max(best, network.log_odds(later.after(thrown)))
    return best
