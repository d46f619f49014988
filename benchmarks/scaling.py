"""Two local Dask workers timed against two threads, and what checkpoints cost.

    python benchmarks/scaling.py expert

All three jobs play the same games, and take turns so that they meet the same machine. Times are
by the wall clock, from after the workers have started and compiled.
"""

import statistics
import tempfile
import time
from typing import Any

import click
from distributed import Client, LocalCluster

import sim

WORKERS = 2
WARM_UP_GAMES = 20_000


def timed(strategy: str, games: int, **options: Any) -> tuple[float, dict[str, float]]:
    began = time.perf_counter()
    result = sim.run(strategy, games=games, seed=0, workers=WORKERS, progress=False, **options)
    return time.perf_counter() - began, result.manifest["timings"]


def ratios(strategy: str, games: int, client: Client) -> tuple[float, ...]:
    threads, plain = timed(strategy, games)
    dask, _ = timed(strategy, games, scheduler=client)
    with tempfile.TemporaryDirectory(dir=".") as folder:  # /tmp may be memory, not a disk
        _, saving = timed(strategy, games, out=folder)
    playing = saving["seconds_playing"]  # without the plots, which a job draws only once
    slowdown = playing / plain["seconds_playing"] - 1
    return games / threads, threads / dask, slowdown, saving["seconds_saving"] / playing


@click.command(help=__doc__)
@click.argument("strategy", default="expert")
@click.option("--rounds", default=1)
@click.option("--seconds", default=60.0, help="For each job.")
def main(strategy: str, rounds: int, seconds: float) -> None:
    place = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=WORKERS, threads_per_worker=1, **place) as cluster,
        Client(cluster) as client,
    ):
        timed(strategy, WARM_UP_GAMES)
        timed(strategy, WARM_UP_GAMES, scheduler=client)
        games = WARM_UP_GAMES
        while (taken := timed(strategy, games)[0]) < seconds / 30:
            games *= 4
        games = int(games * seconds / taken)
        samples = [ratios(strategy, games, client) for _ in range(rounds)]
    speed, dask, slowdown, saving = map(statistics.median, zip(*samples, strict=True))
    print(f"{strategy}, {games:,} games, medians of {rounds}")
    print(f"{'two threads':<40}{speed:>10,.0f} games/s")
    print(f"{'two Dask workers, as a ratio':<40}{dask:>10.2f}")
    print(f"{'slower with checkpoints':<40}{slowdown:>10.2%}")
    print(f"{'time spent writing them':<40}{saving:>10.2%}")


if __name__ == "__main__":
    main()
