"""Speed and first compiles as ratios to another checkout, such as the last release.

    python benchmarks/against.py ../release basic learned learned@all train

A work is STRATEGY or STRATEGY@RULES, and `train` is self-play. Each checkout has one process and an
empty cache. The two take turns, on one core each, so both meet the same machine.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import click

# It uses only released names, and answers each line with the CPU's seconds and the games a second.
WORKER = """
import sys, time, sim
for line in sys.stdin:
    name, rules, games = line.split()
    options = dict(games=int(games), rules=rules, seed=0, workers=1, progress=False)
    began = time.process_time()
    if name == "train":
        result = sim.train(start="learned", test_games=1, **options)
    else:
        result = sim.run(name, **options)
    print(time.process_time() - began, result.manifest["timings"]["games_per_second"], flush=True)
"""


def start(checkout: Path, stack: ExitStack) -> subprocess.Popen:
    """Start a process that runs the code of a checkout."""
    cache = stack.enter_context(tempfile.TemporaryDirectory())
    variables = os.environ | {"PYTHONPATH": str(checkout.resolve()), "ONIRIM_CACHE": cache}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    command = [sys.executable, "-c", WORKER]
    return stack.enter_context(
        subprocess.Popen(command, cwd=cache, env=variables, text=True, bufsize=1, **pipes)
    )


def measure(workers: list[subprocess.Popen], work: str, games: int) -> list[list[float]]:
    """Have some workers do a work at the same time, and return their answers."""
    name, _, rules = work.partition("@")
    for worker in workers:
        print(name, rules or "base", games, file=worker.stdin)
    return [[*map(float, worker.stdout.readline().split())] for worker in workers]


@click.command(help=__doc__)
@click.argument("other", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("works", nargs=-1, required=True)
@click.option("--rounds", default=7)
@click.option("--seconds", default=0.5, help="For each measurement.")
def main(other: Path, works: list[str], rounds: int, seconds: float) -> None:
    with ExitStack() as stack:
        workers = [start(checkout, stack) for checkout in (Path(__file__).parents[1], other)]
        print(f"{'medians':<22}{'games/s':>10}{'speed':>8}{'compiling, s':>14}{'time':>7}")
        for work in works:
            (compiling, _), (others, _) = measure(workers, work, 1)
            games = 8
            for _ in range(2):
                games = int(seconds * measure(workers[1:], work, games)[0][1]) + 1
            pairs = [[measure([one], work, games)[0][1] for one in workers] for _ in range(rounds)]
            speed = statistics.median(ours for ours, _ in pairs)
            ratio = statistics.median(ours / theirs for ours, theirs in pairs)
            first_run = f"{compiling:>14.1f}{compiling / others:>6.2f}×"
            print(f"{work:<22}{speed:>10,.0f}{ratio:>7.2f}×{first_run}", flush=True)


if __name__ == "__main__":
    main()
