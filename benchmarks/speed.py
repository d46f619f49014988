"""Speed on one core as a ratio to a C program, and the gain from a second worker.

    python benchmarks/speed.py --yardstick yardstick.c first-fit basic expert

The yardstick is any C file that plays `argv[1]` games and prints a JSON object with
`games_per_second`. It takes turns with the strategies, so both meet the same machine.
"""

import json
import statistics
import subprocess
import tempfile
from pathlib import Path

import click

import sim

YARDSTICK_GAMES = 500_000


def speed(strategy: str, games: int, workers: int, rules: str | None) -> float:
    result = sim.run(strategy, games=games, seed=0, workers=workers, rules=rules, progress=False)
    return float(result.to_json()["games_per_second"])


@click.command(help=__doc__)
@click.argument("strategies", nargs=-1, required=True)
@click.option("--yardstick", type=click.Path(exists=True), required=True)
@click.option("--rounds", default=5)
@click.option("--seconds", default=2.0, help="For each measurement.")
@click.option("--rules")
def main(
    strategies: list[str], yardstick: str, rounds: int, seconds: float, rules: str | None
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = str(Path(folder, "yardstick"))
        subprocess.run(["cc", "-O2", yardstick, "-o", program], check=True)
        print(f"{'medians':<30}{'games/s':>10}{'ratio to C':>12}{'two workers':>13}")
        for strategy in strategies:
            games = int(seconds * speed(strategy, 2000, 1, rules))
            samples = []
            for _ in range(rounds):
                printed = subprocess.check_output([program, str(YARDSTICK_GAMES)])
                one, two = speed(strategy, games, 1, rules), speed(strategy, 2 * games, 2, rules)
                samples.append((one, one / json.loads(printed)["games_per_second"], two / one))
            one, ratio, scaling = map(statistics.median, zip(*samples, strict=True))
            print(f"{strategy:<30}{one:>10,.0f}{ratio:>12.4f}{scaling:>12.2f}×")


if __name__ == "__main__":
    main()
