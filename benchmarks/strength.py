"""How strong the best players are, on a seed that no tuning or training used.

python benchmarks/strength.py presets | cards | house-rules | effort | skill | noise | adapting
"""

import random
from pathlib import Path

import click

import sim
from sim.errors import InputError
from sim.game.box import EXPANSIONS, PRESETS, SETTINGS
from sim.game.rules import SHORTHANDS
from sim.network.mixtures import RANGES
from sim.network.training.trainer import Trainer
from sim.output import text
from sim.policy import BASE_SLOTS, picks

SEEDED = {"seed": 2026, "progress": False}
HOUSE_RULES = ("nightmares", "hand_size", "series_length", "doors_per_colour", *SHORTHANDS)


def rate(row):
    return f"{text.rate(row)} ({text.interval(row)})"


def gain(result):
    (pair,) = text.rows_of(result.pairs)
    return f"{text.points(pair)} ({text.points_interval(pair)})"


def show(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def forecast_error(rules, games):
    """Return the mean forecast less the share won, and the mean size of that gap over ten bands."""
    weights = sim.strategy("learned").policies["play"].weights(rules)
    judge = Trainer(weights, SEEDED["seed"], games, rules)
    while judge.steps_done < judge.steps:
        judge.step(lambda tasks: [task() for task in tasks])
    count, wins, expected = judge.forecasts().T
    gaps = 100 * (expected - wins) / count.sum()
    return f"{gaps.sum():+.1f}", f"{abs(gaps).sum():.1f}"


@click.group(help=__doc__)
def main():
    pass


@main.command()
@click.argument("names", nargs=-1)
@click.option("--games", default=10_000)
@click.option("--searched", default=1000, help="Games for master.")
def presets(names, games, searched):
    """Print `learned` against `expert`, its forecasts, and the gain of `master`."""
    show("Rules", "`expert`", "`learned`", "Forecast, bias", "Band error", "`master`, points")
    for name in names or PRESETS:
        share = 4 if name == "all" else 1
        both = sim.compare("expert", "learned", rules=name, games=games // share, **SEEDED)
        errors = forecast_error(sim.rules(name), games // share // 2)
        search = sim.compare("master", "learned", rules=name, games=searched // share, **SEEDED)
        show(f"`{name}`", *map(rate, text.rows_of(both.summary)), *errors, gain(search))


@main.command()
@click.argument("files", nargs=-1, required=True, type=Path)
@click.option("--games", default=2000)
def cards(files, games):
    """Print what `master` adds to the adapted `learned` under each file of cards."""
    show("Cards", "`learned`", "`master`, points")
    for file in files:
        result = sim.compare("master", "learned", cards=file, games=games, **SEEDED)
        show(f"`{file.name}`", rate(text.rows_of(result.summary)[1]), gain(result))


def drawn_rules(dice):
    """Half are solo games. Each has one to seven house rules, drawn evenly from their ranges."""
    while True:
        modules = dice.sample(("coop", *EXPANSIONS), dice.choice((0, 0, 0, 0, 1, 1, 2, 4)))
        changes = {name: "on" if SETTINGS[name].words else True for name in modules}
        for kind in dice.sample(HOUSE_RULES, dice.choice((1, 1, 2, 3, 7))):
            names = SHORTHANDS.get(kind, [kind])
            place = dice.randrange(len(RANGES[names[0]]))
            changes |= {name: RANGES[name][place] for name in names}
        try:
            return sim.rules(changes)
        except InputError:
            continue


@main.command()
@click.option("--count", default=100)
@click.option("--games", default=300)
def house_rules(count, games):
    """Print every mix drawn at random under which `learned` wins less than `expert`."""
    dice, gains = random.Random(SEEDED["seed"]), []
    for _ in range(count):
        rules = drawn_rules(dice)
        result = sim.compare("learned", "expert", rules=rules, games=games, **SEEDED)
        gains.append(result.pairs.difference[0])
        if gains[-1] < 0:
            show(rules, *map(rate, text.rows_of(result.summary)), gain(result))
    print(f"Mean gain over {count} mixes: {100 * sum(gains) / count:+.1f} points")


@main.command()
@click.argument("efforts", nargs=-1, type=float, required=True)
@click.option("--games", default=10_000)
def effort(efforts, games):
    """Print the strength of `master` against its time on one core, in the base game."""
    show("`effort`", "Wins", "Points above `learned`", "Games a second")
    for one in efforts:
        players = f"master:effort={one}", "learned"
        result = sim.compare(*players, games=games, workers=1, **SEEDED)
        speed = result.manifest["timings"]["games_per_second"] / len(players)
        show(f"{one:g}", rate(text.rows_of(result.summary)[0]), gain(result), f"{speed:.0f}")


@main.command()
@click.option("--games", default=20_000)
def skill(games):
    """Print the share of base games that `fallible` wins at each skill."""
    show("`skill`", "Wins")
    for tenths in range(1, 10):
        result = sim.run(f"fallible:skill={tenths / 10}", games=games, **SEEDED)
        show(tenths / 10, rate(text.rows_of(result.summary)[0]))


@main.command()
@click.argument("noises", nargs=-1, type=float, required=True)
@click.option("--games", default=40_000)
def noise(noises, games):
    """Print the share of base games that each noise wins, for the table in `fallible`."""
    for scale in noises:
        player = sim.strategy(
            "learned", **dict.fromkeys(BASE_SLOTS, noisy(scale)), weights="learned"
        )
        result = sim.run(player, games=games, seed=0, progress=False)
        print(f"{result.summary.win_rate[0]:.3f}: {scale},", flush=True)


def noisy(scale):
    @picks
    def choose(view, network, search):
        return search.best_choice(network, scale)

    return choose


@main.command()
@click.argument("settings", nargs=-1, required=True)
@click.option("--games", default=300_000, help="Of training.")
def adapting(settings, games):
    """Print what training on adds under each house rule, given as NAME=VALUE."""
    show("House rule", "`learned` wins", "Adapting adds, points", "Seconds")
    for setting in settings:
        rules = sim.rules(dict([setting.split("=")]))
        result = sim.train(start="learned", rules=rules, games=games, **SEEDED)
        start = sim.run("learned", rules=rules, games=result.summary.games[0], **SEEDED)
        seconds = f"{result.manifest['timings']['seconds_playing']:.0f}"
        show(f"`{setting}`", rate(text.rows_of(start.summary)[0]), gain(result), seconds)


if __name__ == "__main__":
    main()
