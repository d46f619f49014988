"""How right and how quick hints and reviews are, on a seed that no tuning used.

python benchmarks/evaluator.py hints | mistakes | luck
"""

import random
import tempfile
import time
from pathlib import Path

import click
import numpy as np

import sim
from sim.coach.evaluation import is_clear, standard_error
from sim.coach.evaluator import on_every_core
from sim.coach.questions import address, decision_in, moves_from
from sim.game.box import EXPANSIONS
from sim.game.starts import Start
from sim.runner.player import Player
from sim.runner.recording import record
from sim.stats.intervals import Z95

SEED, OTHER_SEED = 2026, 2028  # the second is for the long roll-outs, which must be independent
PLAYERS = ("basic", "fallible", "expert", "learned")
REVIEWED = [(name, "base") for name in ("basic", "tabletop", "expert")]
REVIEWED += [("expert", name) for name in ("coop", *EXPANSIONS)]


def show(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def positions(rules, player, number):
    """Return a game at each of its decisions, and then at its end."""
    game, seen = sim.Game(rules, seed=SEED, game=number), []
    while not game.over:
        seen.append(game.copy())
        game.step(game.suggest(player))
    return [*seen, game]


def long_roll_outs(game, games):
    advice = sim.advise(game, games=games, seed=OTHER_SEED, progress=False)
    return advice.choices.set_index("choice")


@click.group(help=__doc__)
def main():
    pass


@main.command()
@click.argument("names", nargs=-1)
@click.option("--count", default=40, help="Of positions.")
@click.option("--games", default=20_000, help="Of long roll-outs, for each move.")
def hints(names, count, games):
    """Print how far a hint's chances are from long roll-outs, and how often its intervals hold."""
    show("Rules", "Moves", "Mean gap, points", "Worst", "Within the interval", "Longest, seconds")
    for rules in names or ["base"]:
        dice, gaps, held, seconds = random.Random(SEED), [], [], []
        for number in range(count):
            game = dice.choice(positions(rules, PLAYERS[number % len(PLAYERS)], number)[:-1])
            began = time.perf_counter()
            hint = sim.advise(game, progress=False).choices.set_index("choice")
            seconds.append(time.perf_counter() - began)
            long = long_roll_outs(game, games)
            gap = (hint.win_rate - long.win_rate).abs()
            margin = np.hypot(hint.ci_high - hint.ci_low, long.ci_high - long.ci_low) / 2
            gaps, held = [*gaps, *100 * gap], [*held, *(gap <= margin)]
        figures = f"{np.mean(gaps):.2f}", f"{max(gaps):.1f}", f"{np.mean(held):.0%}"
        show(f"`{rules}`", len(gaps), *figures, f"{max(seconds[1:]):.2f}")  # the first compiles


def saved_errors(player, number, folder):
    """Play a game at the prompt, and return its review's errors with the seconds that it took."""
    typed = iter(sim.review(player, seed=SEED, game=number).choice)
    path = Path(folder) / f"{player}-{number}.json"
    sim.play(seed=SEED, game=number, save=path, ask=lambda _: next(typed), show=len)
    began = time.perf_counter()
    errors = sim.play(path, show=len).review.facts["errors"]
    return errors, time.perf_counter() - began


@main.command()
@click.option("--rules", default="base")
@click.option("--count", default=100, help="Of games.")
@click.option("--games", default=2000, help="Of long roll-outs; ten times as many if in doubt.")
@click.option("--saved", is_flag=True, help="Review them as a person's base games.")
def mistakes(rules, count, games, saved):
    """Print how many of the errors that reviews name are refuted by long roll-outs."""
    losses, seconds = [], [0.0]
    for number in range(count):
        player = PLAYERS[number % 3]
        if saved:
            with tempfile.TemporaryDirectory() as folder:
                errors, took = saved_errors(player, number, folder)
            seconds.append(took)
        else:
            table = sim.review(player, seed=SEED, game=number, rules=rules)
            errors = table.dropna(subset="cost_rank").to_dict("records")
        losses += [long_loss(rules, player, number, error, games) for error in errors]
    loss, error = np.array(losses).T
    show("Errors", "No loss in roll-outs", "Clearly no loss", "Longest review, seconds")
    show(len(loss), (loss <= 0).sum(), (loss + Z95 * error < 0).sum(), f"{max(seconds):.1f}")


def long_loss(rules, player, number, error, games):
    """Return what a move loses against the one that was called better, and its standard error."""

    its_rules = sim.rules(rules)
    decisions = record(Player(sim.strategy(player), its_rules), SEED, number).decisions
    decision = decision_in(decisions, error["turn"], address(error["decision"], error["step"]))
    by_text = {str(move): move for move in moves_from(decision.view)}
    pair = [by_text[error["best"]], by_text[error["choice"]]]
    with on_every_core(Player(sim.strategy("learned"), its_rules), OTHER_SEED) as evaluator:
        for count in (games // 4, games, 10 * games):
            gap = evaluator.evaluate(Start.at(decision.position), pair, games=count).gap(0, 1)
            if is_clear(gap):
                break
    return gap.value, standard_error(gap)


@main.command()
@click.argument("names", nargs=-1)
@click.option("--games", default=2000)
@click.option("--player", help="In place of the usual ones.")
def luck(names, games, player):
    """Print the mean luck and the mean cost of mistakes in the reviews of weaker players."""
    show("Player", "Rules", "Wins", "Costs, points", "Luck, points", "Games a second, one core")
    chosen = [(player or name, rules) for name, rules in REVIEWED if rules in names or not names]
    for name, rules in dict.fromkeys(chosen):
        sim.review(name, rules=rules, seed=SEED)  # which compiles
        began = time.process_time()
        by_game = sim.review(name, rules=rules, game=range(games), seed=SEED).groupby("game")
        speed = games / (time.process_time() - began)
        won, costs = by_game.won.first().astype(float), by_game.cost.sum()
        lucks = 100 * (won - by_game.best_chance.first() + costs)
        mean = f"{lucks.mean():+z.1f} ± {Z95 * lucks.sem():.1f}"
        figures = f"{won.mean():.1%}", f"{100 * costs.mean():.1f}", mean, f"{speed:.0f}"
        show(f"`{name}`", f"`{rules}`", *figures)


if __name__ == "__main__":
    main()
