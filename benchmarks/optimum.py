"""How far a network is from perfect, on decks that are small enough to solve.

python -m benchmarks.optimum
"""

import time

import click

import sim
from sim.output import text
from tests.support.exact import Solver

SMALL = sim.rules(doors_per_colour=1, hand_size=2, prophecy_size=3, reveal_size=2, suns=0, moons=0)
RED_ONLY = {"keys": 0, "red_suns": 2, "red_keys": 6, "any_key_opens_door": True}
NO_BROWN_KEYS = {"keys": 2, "brown_keys": 0, "brown_suns": 2, "prophecy_size": 2}
DECKS = {
    "one colour": SMALL.replace(**RED_ONLY, nightmares=2, series_length=2),
    "four colours": SMALL.replace(**NO_BROWN_KEYS, nightmares=2, series_length=1),
}


@click.command(help=__doc__)
@click.option("--training", default="600k")
@click.option("--games", default="30k")
def main(training, games):
    print("| Deck | Cards | Optimum | Network | With search | Seconds to solve |")
    for name, rules in DECKS.items():
        began = time.perf_counter()
        optimum, seconds = Solver(rules).win_rate(), time.perf_counter() - began
        options = {"rules": rules, "progress": False}
        network = sim.train(games=training, units=64, test_games=1000, seed=1, **options).strategy
        search = sim.strategy("master").with_networks(network.networks)
        rows = text.rows_of(sim.compare(network, search, games=games, seed=2026, **options).summary)
        rates = " | ".join(f"{text.rate(row)} ({text.interval(row)})" for row in rows)
        cards = rules.locations + rules["nightmares"] + rules.doors_to_win
        print(f"| {name} | {cards} | {optimum:.2%} | {rates} | {seconds:.0f} |", flush=True)


if __name__ == "__main__":
    main()
