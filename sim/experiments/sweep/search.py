"""The search of a grid for rules that meet some aims, by successive halving.

Every candidate plays a few games, and those that surely miss an aim are dropped. The rest play four
times as many. The last few are measured again on the job's own seed, which no round has used.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import pandas as pd

from sim import rule_files
from sim.experiments.sweep.aims import Aim, distance
from sim.game.rng import private_seed
from sim.game.rules import SHORTHANDS, Rules, setting_text
from sim.jobs.manifest import stored_card_files
from sim.jobs.tables import NOTE, Measured, Row, measured_cells
from sim.output.set_up import extra_cards, set_up
from sim.plugins.strategy import Strategy
from sim.runner.chunk import Cell, Stage
from sim.runner.session import Session

Variant = tuple[dict[str, Any], Rules]  # the swept settings, and the rules that they make

MAX_CANDIDATES, FINALISTS = 20_000, 50
ROUNDS = ((48, MAX_CANDIDATES), (192, 600), (768, 150), (3072, FINALISTS))  # games; the most kept
NEAREST = 3  # so many are always kept, to say which came closest
BATCH = 50  # cells in a stage, whose work grows with the square of them


def finalists(
    session: Session,
    start: Rules,
    variants: list[Variant],
    strategies: list[Strategy],
    aims: list[Aim],
    seed: int,
    games: int,
) -> tuple[list[Variant], bool]:
    """Return the candidates to measure again, and whether others were dropped for lack of room.

    In each round the candidates meet one strategy after another. They are sorted by how far they
    miss the aims so far, and those that surely miss one are dropped, apart from the nearest few, so
    that there is something to show if none matches. At most the round's `most` go on.
    """
    alive, is_crowded = list(range(len(variants))), False
    cost = cache(lambda one: _cost(start, variants[one]))
    # The cheap strategies go first, so that the slow ones meet fewer candidates.
    players = sorted(
        {aim.strategy for aim in aims},
        key=lambda place: (
            bool(strategies[place].roll_outs()),
            bool(strategies[place].networks),
            place,
        ),
    )
    rounds = [one for one in ROUNDS if one[0] <= games] or [(games, FINALISTS)]
    for number, (its_games, most) in enumerate(rounds):
        misses: dict[int, list[float]] = {one: [] for one in alive}
        failed = set[int]()
        for place in players if len(alive) > NEAREST else ():
            cells = [Cell(strategies[place], variants[one][1]) for one in alive]
            note = f"round {number + 1}, {len(alive):,} candidates"
            played = _play(session, cells, private_seed(seed, 100 + number), its_games, note)
            for one, cell in zip(alive, played, strict=True):
                for aim in (aim for aim in aims if aim.strategy == place):
                    found = aim.estimate(cell)
                    misses[one].append(aim.miss(found.value))
                    if aim.is_surely_missed(found):
                        failed.add(one)
            alive.sort(key=lambda one: distance(misses[one], cost(one)))
            # Until the last aim is tried, more are kept, since these may miss that one by more.
            spare = NEAREST if place == players[-1] and its_games == rounds[-1][0] else 4 * NEAREST
            alive = [one for rank, one in enumerate(alive) if rank < spare or one not in failed]
        most = FINALISTS if number == len(rounds) - 1 else most
        alive, is_crowded = alive[:most], is_crowded or len(alive) > most
    return [variants[one] for one in sorted(alive)], is_crowded


def _changes(start: Rules, variant: Variant) -> dict[str, Any]:
    """Return those of a variant's swept settings that differ from the rules that it began with."""
    settings, rules = variant

    def is_changed(name: str) -> bool:
        if name == "rules":  # a whole rule set, which the other factors go on top of
            swept = {part for one in settings for part in SHORTHANDS.get(one, [one])}
            return any(start.get(one) != rules[one] for one in rules.keys() - swept)
        return any(start[part] != rules[part] for part in SHORTHANDS.get(name, [name]))

    return {name: value for name, value in settings.items() if is_changed(name)}


def _cost(start: Rules, variant: Variant) -> tuple[bool, int]:
    """Return whether a variant needs more cards than a box has, and how many changes it makes."""
    return extra_cards(variant[1]) > 0, len(_changes(start, variant))


def written(settings: Mapping[str, Any]) -> str:
    """Write some settings as a candidate's name."""
    words = [f"{name}={setting_text(value)}" for name, value in settings.items()]
    return " ".join(words) or "no change"


def _play(session: Session, cells: list[Cell], seed: int, games: int, note: str) -> list[Measured]:
    stages = (
        Stage(cells[first : first + BATCH], seed, games) for first in range(0, len(cells), BATCH)
    )
    return [cell for stage in stages for cell in measured_cells(stage, session.play(stage, note))]


def judged(
    start: Rules, variants: list[Variant], cells: Sequence[Measured], aims: list[Aim]
) -> tuple[pd.DataFrame, list[Variant]]:
    """Return the table `aims`, and the variants in its order, which is the nearest first."""
    by_variant: list[list[Row]] = [[] for _ in variants]
    for aim in aims:
        for number, rows in enumerate(by_variant):
            cell = cells[aim.strategy * len(variants) + number]
            found, labels = aim.estimate(cell), cell.labels
            rows.append(
                {"strategy": labels["strategy"], "rules": labels["rules"], "figure": aim.figure}
                | {"low": aim.low, "high": aim.high, "games": cell.games, **found.columns("value")}
                | {
                    "is_met": aim.miss(found.value) <= 0,
                    "miss": aim.miss(found.value),
                    NOTE: labels[NOTE],
                }
            )
    misses = [[row["miss"] for row in rows] for rows in by_variant]
    order = sorted(
        range(len(variants)), key=lambda one: distance(misses[one], _cost(start, variants[one]))
    )
    ranked = []
    for rank, one in enumerate(order, 1):
        name, cards = written(_changes(start, variants[one])), extra_cards(variants[one][1])
        about = {"rank": rank, "changes": name, "extra_cards": cards}
        ranked += [about | row for row in by_variant[one]]
    table = pd.DataFrame(ranked).astype({"low": float, "high": float}).drop(columns="miss")
    return table, [variants[one] for one in order]


def matches(table: pd.DataFrame, ranked: list[Variant]) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Return the facts about the matches and the other finalists, and each match's rule file."""
    count = int(table.groupby("rank").is_met.all().sum())
    files = {}
    for rank, (_, rules) in enumerate(ranked[:count], 1):
        kept = stored_card_files(rules)
        named = rules.named(f"{rules.name[:80]}, match {rank}") if rules.name else rules
        files[f"match-{rank}.toml"] = f"{rule_files.file_text(named, kept)}\n".encode()
    found = [
        {"settings": its, "rules": file} for (its, _), file in zip(ranked, files, strict=False)
    ]
    names = table.drop_duplicates("rank").changes.head(NEAREST)
    titles = [f"Match {rank}: {name}" for rank, name in enumerate(names[:count], 1)]
    titles = titles or [f"The closest: {names.iloc[0]}"]
    facts = {
        "matches": found,
        "finalists": [settings for settings, _ in ranked],
        "set_ups": [
            set_up(rules, title) for (_, rules), title in zip(ranked, titles, strict=False)
        ],
    }
    return facts, files
