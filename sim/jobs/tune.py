"""Make a strategy stronger by tuning its parameters."""

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from sim import spelling, toml_files
from sim.analysis import tables
from sim.analysis.tuning import Search
from sim.analysis.verdicts import DEFAULT_MARGIN, Judge
from sim.errors import InputError, unknown
from sim.game.rules import Rules
from sim.jobs import inputs
from sim.jobs.inputs import Number, RulesLike
from sim.jobs.json_objects import out, records, run_objects
from sim.jobs.perform import Findings, Options, perform
from sim.jobs.result import Result
from sim.policy import resolve
from sim.policy.declarations import Value
from sim.policy.strategy import Strategy
from sim.runner.chunk import Cell, Stage
from sim.runner.session import Session

CANDIDATE_GAMES, GENERATIONS, TEST_GAMES = 2000, 60, 100_000
RECIPE_FILE = "tuned.toml"


def tune(
    strategy: resolve.StrategyLike = "expert",
    *,
    only: Sequence[str] | str = (),
    generations: Number | None = None,
    games: Number | None = None,
    test_games: Number | None = None,
    seed: Number | None = None,
    rules: RulesLike = None,
    **options: Unpack[Options],
) -> Result:
    """Optimise a strategy's parameters, or `only` some (`key_*` matches several).

    `games` is for each candidate. The winner is measured again, against the starting point, on
    `test_games` that the search never saw.

    Tables: search, parameters, and those of `compare`. The result's `strategy` is the winner.
    """
    request: dict[str, Any] = {
        "games": spelling.games(CANDIDATE_GAMES if games is None else games),
        "generations": inputs.generations(generations, GENERATIONS),
        "test_games": spelling.games(TEST_GAMES if test_games is None else test_games),
        "seed": inputs.seed(seed),
        "rules": inputs.rules(rules),
        "strategy": resolve.strategy(strategy),
    }
    request["names"] = _chosen(request["strategy"], request["rules"], only)
    return perform("tune", work, request, options)


def _chosen(strategy: Strategy, rules: Rules, only: Sequence[str] | str) -> list[str]:
    names = strategy.tunable(rules)
    if not names:
        raise InputError(
            f"{strategy.name} declares no parameters to tune; see `onirim docs policies`"
        )
    texts = [only] if isinstance(only, str) else only
    patterns = [spelling.key(part) for text in texts for part in text.split(",")]
    matches = {p: [name for name in names if fnmatchcase(spelling.key(name), p)] for p in patterns}
    for pattern, matched in matches.items():
        if not matched:
            raise unknown("parameter", pattern, names)
    return [name for name in names if not matches or any(name in m for m in matches.values())]


def work(session: Session, test_games: int, seed: int, **plan: Any) -> Findings:
    search = Search(**plan)
    session.progress.plan(search.total_games + 2 * test_games)
    values, history = search.run(session, partial(inputs.private_seed, seed))
    winner = search.winner(values)
    stage = Stage([Cell(one, search.rules) for one in (winner, search.strategy)], seed, test_games)
    cells = tables.measured_cells(stage, session.play(stage, "testing"))
    before = search.starting_values()
    changes = [(name, float(before[name]), float(value)) for name, value in values.items()]
    found = tables.standard_tables(cells) | {
        "pairs": Judge(2, DEFAULT_MARGIN).pairs(cells),
        "search": history,
        "parameters": pd.DataFrame(changes, columns=["name", "before", "after"]),
    }
    folder = session.checkpoints.folder
    facts = {"parameters": values, "recipe": None}  # the table holds every value as a float
    if not (folder and search.strategy.spec):
        return Findings(found, facts, strategy=winner)
    files = {RECIPE_FILE: recipe(search, values, folder.path)}
    return Findings(found, facts | {"recipe": RECIPE_FILE}, files, winner)


def recipe(search: Search, values: dict[str, Value], folder: Path) -> bytes:
    """A recipe that will lie in `folder`, so the files that it names are relative to that."""

    def from_folder(file: re.Match[str]) -> str:
        return os.path.relpath(Path(file[0]).expanduser().resolve(), folder.resolve())

    spec = str(search.strategy.spec)
    pattern = r".+" if os.path.isfile(spec) else r"[^:=,;]+\.(?:py|toml|npz)(?=$|[:,;])"  # noqa: PTH113
    table = {
        "name": search.winner(values).name,
        "base": re.sub(pattern, from_folder, spec, flags=re.IGNORECASE),
        "parameters": values,
        "tuned_for": search.rules.changes(),
    }
    return toml_files.toml_text(table, toml_files.RECIPE, "Written by `onirim tune`.").encode()


def as_json(result: Result) -> dict[str, Any]:
    return {
        "strategies": run_objects(result),
        "pairs": records(result.pairs),
        "parameters": result._facts["parameters"],
        "recipe": result._facts["recipe"],
        **out(result),
    }
