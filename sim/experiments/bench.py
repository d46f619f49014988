"""The verb `bench`: how fast this machine plays."""

import json
from collections.abc import Iterator
from contextlib import closing

import pandas as pd

from sim import parsing
from sim.errors import InputError, notices
from sim.game.rules import Rules
from sim.jobs import inputs
from sim.jobs.tables import records
from sim.output import text
from sim.output.text import rows_of
from sim.plugins import catalogue, resolve
from sim.plugins.strategy import Strategy
from sim.runner.chunk import Cell, Stage
from sim.runner.executor import Local
from sim.runner.progress import Progress
from sim.runner.session import Session
from sim.runner.threads import worker_count
from sim.runner.wiring import Interpret

SEED = 0
MAX_SECONDS = 3600


def bench(
    *strategies: resolve.StrategyLike,
    seconds: inputs.Number = 1.0,
    rules: inputs.RulesLike = None,
    cards: inputs.CardSources = None,
    workers: int | str | None = None,
) -> pd.DataFrame:
    """Return each strategy's games a second: as plain Python, compiled, and on all workers."""
    budget = parsing.number(seconds, "seconds")
    threads = min(worker_count(workers), worker_count(None))
    if not 0 < budget <= MAX_SECONDS:
        raise InputError(f"seconds must be above 0 and at most {MAX_SECONDS}, not {seconds}")
    its_rules = inputs.rules(rules, cards)
    chosen = inputs.strategies(strategies) if strategies else list(_able_to_play(its_rules))
    for strategy in chosen:
        strategy.check_fit(its_rules)
    rows = []
    for strategy in chosen:
        cell = Cell(strategy, its_rules)
        python = _speed(cell, 1, "all", budget)
        one, every = (_speed(cell, count, False, budget) for count in (1, threads))
        rows.append((strategy.name, python, one, one / python, threads, every, every / one))
    names = ["python", "compiled", "speed_up", "workers", "all_workers", "scaling"]
    return pd.DataFrame(rows, columns=["strategy", *names])


def _able_to_play(rules: Rules) -> Iterator[Strategy]:
    """Yield the installed strategies that fit the rules, with a notice for each other one."""
    for name in catalogue.strategy_names():
        try:
            (strategy := resolve.strategy(name)).check_fit(rules)
        except InputError as error:
            notices.warning(f"Note: {name} is left out: {error}.")
        else:
            yield strategy


def _speed(cell: Cell, workers: int, interpret: Interpret, seconds: float) -> float:
    """Return the games a second, playing ever more games until a run is long enough to time."""
    games = 1
    with closing(Local(workers, interpret)) as executor:
        while True:
            session = Session(executor, Progress(shown=False))
            session.play(Stage([cell], SEED, games))
            speed = games / session.seconds_playing
            if session.seconds_playing >= seconds / 2:
                return speed
            games = max(games + 1, min(20 * games, int(speed * seconds)))


def show(table: pd.DataFrame, as_json: bool) -> str:
    """Return what `onirim bench` prints for a table of speeds."""
    if as_json:
        return json.dumps({"strategies": records(table)})
    workers = text.counted(table.workers.iloc[0], "worker")
    rows = [("Games a second", "plain Python", "compiled", "speed-up", workers, "scaling")]
    rows += [
        (
            row.strategy,
            f"{row.python:,.0f}",
            f"{row.compiled:,.0f}",
            f"{row.speed_up:,.0f}×",
            f"{row.all_workers:,.0f}",
            f"{row.scaling:.2f}×",
        )
        for row in rows_of(table)
    ]
    return text.columns(rows, "<>>>>>", indent="")
