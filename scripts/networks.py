"""Train the shipped networks on, or make them again from nothing.

If it is stopped, the same command goes on from the last checkpoint. After a change to `base`,
measure the table in strategies/fallible.py again.
"""

import shutil
from pathlib import Path
from typing import NamedTuple

import click

import sim

ROOT = Path(__file__).parents[1]
SHIPPED = ROOT / "strategies" / "learned"
ONWARD_SHARE = 0.4  # of the games that it takes from nothing


class Recipe(NamedTuple):
    """How one network is trained."""

    parent: str | None  # what it starts from, if no shipped network is used
    games: int
    rules: str
    mix: str | None
    units: int = 128
    expert_every: int | None = 16


RECIPES = {
    "solo": Recipe(None, 4_000_000, "base", "solo", expert_every=None),
    "base": Recipe("solo", 1_500_000, "base", None, expert_every=None),
    "promos": Recipe("solo", 1_800_000, "promos", "house"),
    "mirrors": Recipe("solo", 300_000, "mirrors-hard", "house", expert_every=None),
    "narrow-box": Recipe(None, 1_600_000, "base", "box"),  # only a parent
    "box": Recipe("narrow-box", 2_400_000, "base", "box", 256),
    "all": Recipe("narrow-box", 600_000, "all", "house"),
    "book": Recipe("narrow-box", 1_200_000, "book", "house"),
    "premonitions": Recipe("narrow-box", 2_400_000, "premonitions", "house"),
    "dreamcatchers": Recipe("narrow-box", 3_000_000, "dreamcatchers", "house", 256),
    "towers": Recipe("box", 2_400_000, "towers", "house", 256),
    "coop": Recipe("box", 3_000_000, "coop", "house", 256),
}


@click.command(help=__doc__)
@click.option("--from-nothing", is_flag=True, help="Use none of the shipped networks.")
@click.option("--size", default=1.0, help="The share of the usual games to play.")
@click.option("--seed", default=1, help="Give a new one to train on again.")
@click.option("--work", default=ROOT / "results" / "networks", type=Path, help="For the jobs.")
@click.option("--into", default=SHIPPED, type=Path, help="Where the networks go.")
def main(from_nothing: bool, size: float, seed: int, work: Path, into: Path) -> None:
    work /= f"{'new' if from_nothing else 'onward'}-{size:g}-{seed}"
    shipped = [name for name in RECIPES if (SHIPPED / f"{name}.npz").exists()]
    for name in RECIPES if from_nothing else shipped:
        recipe, out = RECIPES[name], work / name
        start = SHIPPED / f"{name}.npz"
        if from_nothing:
            start = recipe.parent and work / recipe.parent / "weights.npz"
        if (out / "manifest.json").exists():
            print(sim.resume(out))
            continue
        result = sim.train(
            start=start and sim.strategy("learned", weights=start),
            games=max(round(recipe.games * size * (1 if from_nothing else ONWARD_SHARE)), 1),
            test_games=max(round(10_000 * size), 10),
            seed=seed,
            out=out,
            **{key: getattr(recipe, key) for key in ("rules", "mix", "units", "expert_every")},
        )
        print(result)
    into.mkdir(parents=True, exist_ok=True)
    for name in shipped:
        shutil.copy(work / name / "weights.npz", into / f"{name}.npz")


if __name__ == "__main__":
    main()
