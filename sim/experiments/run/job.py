"""A `run` job: its request, its games and its summary."""

from typing import Any, Unpack

import pandas as pd

from sim.game.rules import Rules
from sim.jobs import inputs
from sim.jobs.inputs import Number, RulesLike
from sim.jobs.perform import Findings, Options, perform
from sim.jobs.result import PlotMakers, Result, run_objects
from sim.jobs.tables import Tables, convergence, measured_cells, standard_tables, table_of
from sim.output import text
from sim.output.text import percent, rows_of
from sim.plugins import resolve
from sim.plugins.strategy import Strategy
from sim.runner.chunk import Cell
from sim.runner.commands import replay_command
from sim.runner.departures import NEVER
from sim.runner.session import Session

DOOR_COLUMNS = 9  # on one line


def run(
    strategy: resolve.StrategyLike = "expert",
    *,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number | None = None,
    rules: RulesLike = None,
    cards: inputs.CardSources = None,
    per_game: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Measure a strategy's win rate.

    The tables are summary, doors, nightmares, losses and convergence; `per_game` adds games.
    """
    request = {
        **inputs.length(games, precision),
        "seed": inputs.seed(seed),
        "rules": inputs.rules(rules, cards),
        "strategy": resolve.strategy(strategy),
        "per_game": per_game,
    }
    return perform("run", work, request, options)


def work(session: Session, strategy: Strategy, rules: Rules, **length: Any) -> Findings:
    """Play the one cell, and find a lost game to replay."""
    stage = inputs.stage([Cell(strategy, rules)], **length)
    totals = session.play(stage)
    cells = measured_cells(stage, totals)
    found = standard_tables(cells)
    found["convergence"] = table_of(convergence, cells)
    lost = int(totals.first_loss[0])
    replay = None if lost == NEVER else replay_command(strategy, rules, stage.seed, lost)
    return Findings(found, {"replay": replay})


def as_json(result: Result) -> dict[str, Any]:
    """Return what `run --json` prints."""
    return run_objects(result)[0]


def summary(tables: Tables, facts: dict[str, Any]) -> str:
    """Return the text on the win rate, the Doors, the causes of loss and the penalties."""
    row = rows_of(tables["summary"])[0]
    heading = (
        f"{row.strategy}, {text.rules_phrase(row.rules)}, "
        f"{text.counted(row.games, 'game')}, seed {row.seed}"
    )
    # An expansion may cancel a Nightmare, or charge a penalty without one.
    paid = "Penalties" if text.rules_in(tables["summary"]).is_expanded else "Nightmares"
    figures = [
        ("Win rate", f"{text.rate(row)}  (95% interval {text.interval(row)})"),
        ("Doors", f"{row.mean_doors:.2f} a game"),
        ("Turns", f"{row.mean_turns:.1f} a game"),
        (paid, f"{row.mean_nightmares:.2f} a game"),
    ]
    replay = facts.get("replay")
    return text.paragraphs(
        f"{heading}\n{text.columns(figures, '<<')}",
        _doors(tables["doors"]),
        _losses(tables["losses"]),
        _penalties(tables["nightmares"]),
        text.tuning_notes(tables["summary"]),
        f"Replay a lost game: {replay}" if replay else "",
    )


def _doors(doors: pd.DataFrame) -> str:
    """Return the share of games that ended with each number of Doors, laid out across the page."""
    blocks = []
    for first in range(0, len(doors), DOOR_COLUMNS):
        part = doors.iloc[first : first + DOOR_COLUMNS]
        rows = [["Doors reached", *part.doors], ["Games", *map(percent, part.share)]]
        blocks.append(text.columns(rows, "<" + ">" * len(part)))
    return "\n".join(blocks)


def _losses(losses: pd.DataFrame) -> str:
    """Return a table of why games were lost, or an empty string if none was."""
    rows = [
        (row.cause, f"{row.games:,}", percent(row.share)) for row in rows_of(losses) if row.games
    ]
    return text.columns([("Why games were lost", "games", "of all"), *rows], "<>>") if rows else ""


def _penalties(nightmares: pd.DataFrame) -> str:
    """Return a table of how often each penalty was paid, and what it took each time."""
    rows = [("Penalty", "share", "a game", "cards lost each time", "Doors lost each time")]
    for row in rows_of(nightmares):
        cards, doors = (
            f"{lost / row.paid:.2f}" if row.paid else "-"
            for lost in (row.cards_lost, row.doors_lost)
        )
        rows.append((row.penalty, percent(row.share), f"{row.per_game:.2f}", cards, doors))
    return text.columns(rows, "<>>>>")


def plots(tables: Tables) -> PlotMakers:
    """Return the plots of the Doors reached, the win rate so far and the penalties."""
    from sim.experiments.run import plots as draw  # matplotlib is slow to import

    return {
        "doors": lambda: draw.doors(tables["doors"]),
        "convergence": lambda: draw.convergence(tables["convergence"]),
        "nightmares": lambda: draw.penalties(tables["nightmares"]),
    }
