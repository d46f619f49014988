"""Fills the compile cache on two cores, so that parallel tests need not each do so."""

from concurrent.futures import ProcessPoolExecutor

import sim
from sim.runner import adapting
from sim.runner.player import Player
from tests.support import BRIEFLY


def base_game():
    listed = sim.strategies()
    for row in listed.itertuples():
        spec = f"basic:{row.slot}={row.name}" if row.slot else row.name
        Player(sim.strategy(spec), sim.rules())


def whole_box():
    adapting.GAMES = BRIEFLY
    for rules in ("all+coop+promos", "incubus"):
        for name in sim.strategies().query("slot == ''").name:
            Player(sim.strategy(name), sim.rules(rules))


if __name__ == "__main__":
    with ProcessPoolExecutor(2) as pool:
        for job in [pool.submit(whole_box), pool.submit(base_game)]:
            job.result()
