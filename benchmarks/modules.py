"""The speed of the engine and of `learned` under each module.

python benchmarks/modules.py

Games differ in length, so `first-fit` is compared by turns a second. Each is a median of rounds.
"""

import statistics
from pathlib import Path

import click

import sim
from sim.game.box import EXPANSIONS

GAMES = {"first-fit": 200_000, "learned": 3000}
EXAMPLES = Path(__file__).parents[1] / "docs" / "examples" / "cards"
MIXES = "pawn", "lantern echo hourglass", "pawn ninth_door lantern", "cave_in stars merchant"


def turns_a_second(rules: str) -> float:
    result = played("first-fit", rules)
    return float(result["games_per_second"] * result["mean_turns"])


def games_a_second(rules: str) -> float:
    return float(played("learned", rules)["games_per_second"])


def played(strategy: str, rules: str) -> dict:
    games = GAMES[strategy]
    return sim.run(strategy, games=games, seed=0, workers=1, rules=rules, progress=False).to_json()


@click.command(help=__doc__)
@click.option("--rounds", default=7)
def main(rounds: int) -> None:
    print(f"{'against base':<16}{'first-fit, turns':>18}{'learned, games':>16}")
    for rules in ("coop", *EXPANSIONS, "promos", "mirrors"):
        engine, network = (
            statistics.median(speed(rules) / speed("base") for _ in range(rounds))
            for speed in (turns_a_second, games_a_second)
        )
        print(f"{rules:<16}{engine:>18.2f}{network:>16.2f}", flush=True)
    for names in MIXES:
        mix = sim.rules(cards=[EXAMPLES / f"{name}.py" for name in names.split()])
        engine = statistics.median(
            turns_a_second(mix) / turns_a_second("base") for _ in range(rounds)
        )
        print(f"{'':<16}{engine:>18.2f}  with {names}", flush=True)


if __name__ == "__main__":
    main()
