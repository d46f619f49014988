"""Flat Monte Carlo: take the choice after which `basic` wins the most sampled deals."""

from sim.policy import BASE_SLOTS, Search, View, policy

BASE = ROLL_OUT = "basic"
DEALS = 100


@policy(*BASE_SLOTS)
def most_wins(view: View, choice: int, search: Search) -> float:
    wins = 0
    for _ in range(DEALS):  # every choice meets the same deals
        deal = search.sample()
        deal.step(choice)
        wins += deal.roll_out()
    return wins
