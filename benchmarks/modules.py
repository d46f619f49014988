"""`expert` with each module, against itself with that module's own choices made at random.

python benchmarks/modules.py
"""

import click

import sim
from sim.game.decisions import BASE_SLOTS, slots_in_play
from sim.game.rules import MODULES

SEED = 2026


@click.command(help=__doc__)
@click.option("--games", default=10_000)
def main(games: int) -> None:
    print("| Rules | `expert` | Own choices at random | Difference, points |\n|---|--:|--:|--:|")
    for module in MODULES:
        rules = "incubus-apprentice" if module == "incubus" else module
        own = set(slots_in_play(sim.rules(rules))) - set(BASE_SLOTS)
        careless = sim.strategy("expert", **dict.fromkeys(own, "random"))
        result = sim.compare(
            "expert", careless, rules=rules, games=games, seed=SEED, progress=False
        )
        rates = (
            f"{row.win_rate:.1%} ({row.ci_low:.1%} to {row.ci_high:.1%})"
            for row in result.summary.itertuples()
        )
        gain, low, high = 100 * result.pairs.loc[0, ["difference", "ci_low", "ci_high"]]
        print(f"| `{rules}` | {' | '.join(rates)} | {gain:+.1f} ({low:+.1f} to {high:+.1f}) |")


if __name__ == "__main__":
    main()
