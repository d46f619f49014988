"""A `tune` job: its request, its search, the recipe that it writes and its summary."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from sim import parsing, toml_files
from sim.errors import InputError, unknown
from sim.experiments import verdicts
from sim.experiments.tune.search import ParameterSearch
from sim.game.rng import private_seed
from sim.game.rules import Rules
from sim.jobs import inputs
from sim.jobs.inputs import Number, RulesLike
from sim.jobs.perform import Findings, Options, perform
from sim.jobs.result import PlotMakers, Result, out, run_objects
from sim.jobs.tables import Tables, records, standard_tables
from sim.output import text
from sim.output.folder import Folder
from sim.output.text import rows_of
from sim.plugins import resolve
from sim.plugins.strategy import Strategy
from sim.policy.declarations import Value
from sim.runner.chunk import Cell
from sim.runner.session import Session

CANDIDATE_GAMES, GENERATIONS, TEST_GAMES = 2000, 60, 100_000
RECIPE_FILE = "tuned.toml"
FILE_SUFFIXES = (".py", ".toml")
PARAMETERS_SHOWN = 12


def tune(
    strategy: resolve.StrategyLike = "expert",
    *,
    only: Sequence[str] | str = (),
    generations: Number | None = None,
    games: Number | None = None,
    test_games: Number | None = None,
    seed: Number | None = None,
    rules: RulesLike = None,
    cards: inputs.CardSources = None,
    **options: Unpack[Options],
) -> Result:
    """Optimise a strategy's parameters, or `only` some (`key_*` matches several).

    `games` is for each candidate. The winner is measured again, against the starting point, on
    `test_games` that the search never saw.

    The tables are search, parameters and those of `compare`. The result's `strategy` is the
    winner, or the starting point if the winner proves clearly weaker.
    """
    request: dict[str, Any] = {
        "games": parsing.games(CANDIDATE_GAMES if games is None else games),
        "generations": inputs.generations(generations, GENERATIONS),
        "test_games": parsing.games(TEST_GAMES if test_games is None else test_games),
        "seed": inputs.seed(seed),
        "rules": inputs.rules(rules, cards),
        "strategy": resolve.strategy(strategy),
    }
    request["names"] = _chosen(request["strategy"], request["rules"], only)
    return perform("tune", work, request, options)


def _chosen(strategy: Strategy, rules: Rules, only: Sequence[str] | str) -> list[str]:
    """Return the parameters to search: those that `only` matches, or all that can be tuned."""
    names, declared = strategy.tunable(rules), strategy.parameters()
    if not declared:
        raise InputError(
            f"{strategy.name} declares no parameters to tune; see `onirim docs plugins`"
        )
    texts = [only] if isinstance(only, str) else only
    patterns = [parsing.key(part) for text in texts for part in text.split(",")]
    chosen: set[str] = set()
    for pattern in patterns or ["*"]:
        matched = [name for name in (*names, *declared) if fnmatchcase(parsing.key(name), pattern)]
        if not matched:
            raise unknown("parameter", pattern, names, listed_by="strategies STRATEGY")
        if matched[0] not in names:
            raise InputError(f"cannot tune {matched[0]}: {_obstacle(strategy, matched[0])}")
        chosen.update(matched)
    return [name for name in names if name in chosen]


def _obstacle(strategy: Strategy, name: str) -> str:
    """Return the reason why a declared parameter cannot be tuned."""
    declared = strategy.parameters()[name]
    if "." in name:
        return f"a search gives all slots one value, so name {name.partition('.')[2]}"
    if declared.low == declared.high:
        return f"its range, {declared.low:g} to {declared.high:g}, leaves nothing to search"
    if not declared.is_tunable:
        return "it is declared with tunable=False"
    return "it makes no difference under these rules"


def work(session: Session, test_games: int, seed: int, **plan: Any) -> Findings:
    """Search, test the winner against its start, and keep it unless it is clearly weaker."""
    search = ParameterSearch(**plan)
    session.progress.plan(search.total_games + 2 * test_games)
    values, history = search.run(session, partial(private_seed, seed))
    winner, start = search.winner(values), Cell(search.strategy, search.rules)
    cells, pairs = verdicts.against_start(session, winner, start, seed, test_games)
    before, kept_start = search.starting_values(), verdicts.is_weaker(pairs)
    strategy, after = (search.strategy, before) if kept_start else (winner, values)
    changes = [(name, float(before[name]), float(value)) for name, value in after.items()]
    found = standard_tables(cells) | {
        "pairs": pairs,
        "search": history,
        "parameters": pd.DataFrame(changes, columns=["name", "before", "after"]),
    }
    folder = session.checkpoints.folder
    # The facts keep each value's type, since the table holds them all as floats.
    facts = {"parameters": after, "recipe": None, "kept_start": kept_start}
    if not (folder and search.strategy.spec):
        return Findings(found, facts, strategy=strategy)
    files = {RECIPE_FILE: recipe(search, {} if kept_start else values, folder.path)}
    return Findings(found, facts | {"recipe": RECIPE_FILE}, files, strategy)


def recipe(search: ParameterSearch, values: dict[str, Value], folder: Path) -> bytes:
    """Return a recipe to be saved in `folder`. With no values, it names the search's start."""
    base = _spec_from(Folder(folder), str(search.strategy.spec))
    table: dict[str, Any] = {"name": search.strategy.name, "base": base}
    if values:
        table["name"] = search.winner(values).name
        table |= {"parameters": values, "tuned_for": search.rules.to_json()}
    return toml_files.toml_text(table, toml_files.RECIPE, "Written by `onirim tune`.").encode()


def _spec_from(folder: Folder, spec: str) -> str:
    """Return a strategy's text, with the paths of its files made relative to a folder."""

    def moved(text: str, name: str = "") -> str:
        is_file = text.lower().endswith(FILE_SUFFIXES) or parsing.key(name) == resolve.WEIGHTS
        return folder.way_to(Path(text).expanduser()) if is_file else text

    source, steps = resolve.parse(spec)
    overrides = ";".join(
        ",".join(f"{name}={parsing.quoted(moved(text, name))}" for name, text in step.items())
        for step in steps
    )
    return f"{moved(source)}:{overrides}" if overrides else moved(source)


def as_json(result: Result) -> dict[str, Any]:
    """Return what `tune --json` prints."""
    return {
        "strategies": run_objects(result),
        "pairs": records(result.pairs),
        "parameters": result.facts["parameters"],
        "recipe": result.facts["recipe"],
        "kept_start": result.facts["kept_start"],
        **out(result),
    }


def summary(tables: Tables, facts: dict[str, Any]) -> str:
    """Return the text on the winner against its start, the new values and how to play it."""
    rows, pair = rows_of(tables["summary"]), rows_of(tables["pairs"])[0]
    heading = (
        f"{text.counted(len(tables['search']), 'generation')}, {text.rules_phrase(rows[0].rules)}. "
        f"Measured again on {text.counted(rows[0].games, 'unseen game')}, seed {rows[0].seed}:"
    )
    figures = [(row.strategy, text.rate(row), f"({text.interval(row)})") for row in rows]
    changes = [(r.name, f"{r.before:g}", f"{r.after:g}") for r in rows_of(tables["parameters"])]
    if facts["kept_start"]:
        outcome = (
            f"Tuning made it weaker, so the result is {pair.b}, unchanged. "
            "More games for each candidate may help."
        )
    elif len(changes) <= PARAMETERS_SHOWN:
        outcome = text.columns([("Parameter", "before", "after"), *changes], "<>>")
    else:
        outcome = "The new values are in parameters.csv."
    return text.paragraphs(
        f"{heading}\n{text.columns(figures, '<>>')}\n  {verdicts.gain(pair)}",
        outcome,
        text.play_it(facts, rows[0].rules),
    )


def plots(tables: Tables) -> PlotMakers:
    """Return the plot of the course of the search."""
    from sim.experiments.tune import plots as draw  # matplotlib is slow to import

    return {"search": lambda: draw.search(tables["search"], tables["pairs"])}


def upgrade(tables: Tables, facts: dict[str, Any]) -> None:
    """Record that an earlier release, which never kept the start, kept the winner."""
    facts.setdefault("kept_start", False)
