"""How hard each expansion is, alone and in pairs, whoever the subject is."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from sim.balance import levels, study, wording
from sim.balance.study import (
    FEWEST_GAMES,
    CellSample,
    Played,
    ReportSpec,
    Study,
    Topic,
    Trial,
    Trials,
)
from sim.balance.wording import share, size
from sim.experiments import skill
from sim.experiments.skill import NEAR_BEST
from sim.game.box import EXPANSIONS, PRESETS
from sim.game.modules import PROVISIONAL, STANDINGS
from sim.game.rules import Rules, standing
from sim.jobs.tables import Row, Tables
from sim.network.handle import chance
from sim.network.mixtures import BOX
from sim.network.shelf import only
from sim.output import exhibits, panels, text
from sim.output.charts import Chart
from sim.output.exhibits import Column, Exhibit, TableCell, Verdict
from sim.output.text import percent, rows_of
from sim.plugins import resolve
from sim.stats import paired
from sim.stats.intervals import Estimate

BASE = "base"
PLAYERS = skill.players(is_expanded=True)  # in the base game too, or a change would be in skill
PAIRS = tuple(combinations(EXPANSIONS, 2))
SIGNS = np.array([1, -1, -1, 1])  # They are those of both expansions, of each, and of neither.


def covers_the_box(spec: ReportSpec) -> bool:
    """Return False for a quick report, and for one on a house variant of the solo game."""
    return not (spec.quick or (spec.rules.changes() and not spec.rules.without_cards().modules))


def _beginner(rules: Rules) -> str:
    return skill.players(rules.is_expanded)[0]


def _preset_trials(spec: ReportSpec) -> Trials:
    """Play each level of skill under every preset that needs no network to be adapted."""
    presets = {name: Rules(**one.changes) for name, one in PRESETS.items() if covers_the_box(spec)}
    shipped = resolve.strategy(NEAR_BEST).networks
    presets = {name: rules for name, rules in presets.items() if not shipped.must_adapt(rules)}
    return {
        (level, name): Trial(spec.rung(level), rules)
        for name, rules in presets.items()
        for level in dict.fromkeys([*PLAYERS, _beginner(rules)])
    }


def _preset_tables(spec: ReportSpec, played: Played) -> Tables:
    """Set each preset against the base game, and find what skill is worth there, easiest first."""
    names = [name for level, name in played if level == NEAR_BEST]
    names.sort(key=lambda name: -played[NEAR_BEST, name].win_rate.value)

    def row(level: str, name: str, against: tuple[str, str]) -> Row:
        cell = played[level, name]
        return study.effect(cell, played[against], preset=name, standing=standing(cell.cell.rules))

    rows = study.table(row(level, name, (level, BASE)) for name in names for level in PLAYERS)
    leads = (
        row(NEAR_BEST, name, (_beginner(played[NEAR_BEST, name].cell.rules), name))
        for name in names
    )
    return {
        "difficulty": rows[rows.strategy == NEAR_BEST],
        "difficulty_by_skill": rows,
        "skill_by_rules": study.table(leads),
    }


def _warning(row: Any) -> str:
    return " (provisional)" if row.standing == PROVISIONAL else ""


def _preset_name(row: Any) -> str:
    return f"{row.preset}{_warning(row)}"


def _presets(best: pd.DataFrame, rows: pd.DataFrame) -> Exhibit:
    """Show each preset's win rate at each level. The verdict is on the best player's rows."""
    rates = best.set_index("preset").win_rate
    rows = rows.sort_values("preset", key=lambda names: -names.map(rates), kind="stable")
    alone = best[best.preset.isin(EXPANSIONS)].sort_values("win_rate", kind="stable")
    hardest, *others = rows_of(alone)
    verdict = Verdict(f"No one expansion is clearly the hardest for {levels.who(hardest)}")
    if all(hardest.joint_high < other.joint_low for other in others):
        verdict = Verdict(
            f"{text.capital(_preset_name(hardest))} is the hardest expansion for "
            f"{levels.who(hardest)}, who wins {share(hardest)} with it",
            wording.rate_evidence(hardest),
        )
    about = (
        f"Each row is the base game with one preset. {levels.sample_sizes(rows)} "
        f"Rules marked provisional are {STANDINGS[PROVISIONAL]}, so their figures may describe "
        "another game than the printed one. Changes are from the same player in the base game. "
        "The rows are in the order of the near-best win rates. "
        + levels.disagreement(rows[rows.preset.isin(EXPANSIONS)], _preset_name)
    )
    draw = levels.dot_plot(rows, levels.grouped(rows, _preset_name), "win_rate")
    table, data = levels.side_by_side(rows, _preset_name, "Rules"), ("difficulty_by_skill",)
    return Exhibit("difficulty", verdict, about, *table, draw, data, is_table_folded=True)


def _skill(rows: pd.DataFrame) -> Exhibit:
    """Show how far a near-best player is ahead of a beginner under each preset."""
    rows = rows.sort_values("difference", ascending=False, kind="stable")
    most, *_, least = rows_of(rows)
    verdict = Verdict(
        f"Skill is worth from {size(least)} with {_preset_name(least)} to {size(most)} with "
        f"{_preset_name(most)}",
        text.margin(rows.iloc[[0, -1]]) if most.is_clear else "",
    )
    columns = {"Rules": exhibits.label(_preset_name), "Points": exhibits.points}
    about = "A near-best player's lead over a beginner, on the same deals."
    return Exhibit("skill_by_rules", verdict, about, rows, columns, is_table_folded=True)


def _pair_trials(spec: ReportSpec) -> Trials:
    """Play the network with no expansion, with each, and with every two."""
    sets = [(), *combinations(EXPANSIONS, 1), *PAIRS] if covers_the_box(spec) else []
    changes = ({name: PRESETS[name].changes[name] for name in names} for names in sets)
    player = spec.rung(NEAR_BEST)
    # A better network for one expansion alone would make its pairs look like interactions.
    player = player.with_networks(only(next(one for one in player.networks if one.mixture == BOX)))
    return {names: Trial(player, Rules(**its)) for names, its in zip(sets, changes, strict=True)}


def _pair_tables(spec: ReportSpec, played: Played) -> Tables:
    """Set each pair's win rate beside what the separate effects of its two would give."""
    rows = []
    for first, second in PAIRS:
        cell = played[first, second]
        rows.append(
            cell.labels
            | {"first": first, "second": second, "standing": standing(cell.cell.rules)}
            | {"games": cell.games, **cell.win_rate.side_columns("win_rate")}
            | interaction([cell, played[first,], played[second,], played[()]])
        )
    return {"expansion_pairs": study.table(rows)}


def interaction(cells: Sequence[CellSample]) -> Row:
    """Return what two expansions do beyond their separate effects, given cells in `SIGNS`' order.

    It is in log-odds, which have room to grow near 100%. Its interval is by the delta method.
    """
    rates = np.array([(cell.wins + 0.5) / (cell.games + 1) for cell in cells])
    log_odds, games = np.log(rates / (1 - rates)), min(cell.games for cell in cells)
    linear = study.contrast(cells, SIGNS / (rates * (1 - rates)))
    value, half = math.fsum(SIGNS * log_odds), linear.ci_high - linear.value
    excess = Estimate(value, value - half, value + half)
    return {
        "expected_win_rate": chance(log_odds[0] - value),
        **excess.side_columns("interaction"),
        "interacts": games >= FEWEST_GAMES and paired.excludes_zero(excess, len(PAIRS)),
    }


def _pair_name(row: Any) -> str:
    return f"{row.first} + {row.second}{_warning(row)}"


def _pair_grid(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """Lay out a figure for each two expansions, either way round."""
    mirrored = rows.rename(columns={"first": "second", "second": "first"})
    grid = pd.concat([rows, mirrored]).pivot_table(column, "first", "second")
    return grid.loc[list(EXPANSIONS), list(EXPANSIONS)].rename_axis(index="", columns="")


def _pairs(rows: pd.DataFrame, alone: pd.DataFrame) -> Exhibit:
    """Show the win rate with every two expansions, beside that with each alone."""
    rows = rows.sort_values("win_rate", ascending=False, kind="stable")
    top, *_, bottom = rows_of(rows)
    verdict = Verdict(
        f"With two expansions {levels.who(top)} wins from {share(bottom)} with "
        f"{_pair_name(bottom)} to {share(top)} with {_pair_name(top)}"
    )

    def draw(title: str) -> Chart:
        singles = alone.assign(first=alone.preset, second=alone.preset)
        grid = _pair_grid(pd.concat([rows, singles]), "win_rate")
        return panels.heat_map(title, grid, panels.win_rate_scale(rows))

    about = (
        f"Each pair at normal difficulty, over {text.sample_sizes(rows)}; the diagonal is each "
        "expansion alone. A pair is provisional if either half is."
    )
    columns = {"Pair": exhibits.label(_pair_name), "Win rate": exhibits.rate()}
    return Exhibit("expansion_pairs", verdict, about, rows, columns, draw, is_table_folded=True)


def _interactions(rows: pd.DataFrame) -> Exhibit:
    """Show what two expansions do together beyond their separate effects."""
    rows = rows.sort_values("interaction", key=abs, ascending=False, kind="stable")
    verdict = Verdict("No two expansions clearly do more or less together than apart")
    if clear := rows_of(rows[rows.interacts]):
        row = clear[0]
        verdict = Verdict(
            f"{len(clear)} of {len(rows)} pairs are not the sum of their parts. {_pair_name(row)} "
            f"departs most: {share(row)} won, where {percent(row.expected_win_rate)} is expected",
            f"log-odds {row.interaction:+.1f}, 95% interval {row.interaction_low:+.1f} to "
            f"{row.interaction_high:+.1f}",
        )

    about = (
        "Points cannot be added near 100%, so each expansion is taken to multiply the odds of "
        "winning. A figure of −0.7 means that a pair has half the odds that its two would give. "
        "The network that plays pairs is used for each half too, though some have a better one. "
        "Part of any shortfall may still be the player's, who has met each pair less often."
    )
    columns: dict[str, Column] = {
        "Pair": lambda row: TableCell(_pair_name(row), is_clear=row.interacts),
        "Win rate": exhibits.rate(),
        "Expected": exhibits.label(lambda row: percent(row.expected_win_rate)),
        "Log-odds": exhibits.mean("interaction", "+.1f"),
    }
    data = ("expansion_pairs",)
    return Exhibit("interactions", verdict, about, rows, columns, data=data, is_table_folded=True)


def _exhibits(tables: Tables) -> Iterator[Exhibit]:
    if "difficulty" in tables:
        yield _presets(tables["difficulty"], tables["difficulty_by_skill"])
    if "skill_by_rules" in tables:
        yield _skill(tables["skill_by_rules"])
    if "expansion_pairs" in tables:
        yield _pairs(pairs := tables["expansion_pairs"], tables["difficulty"])
        if pairs.interaction.notna().any():
            yield _interactions(pairs)


PRESET_STAGE = study.StageKind("difficulty ladder", 1 / 15, slowness=1)
PAIR_STAGE = study.StageKind("pairs of expansions", 1 / 30, slowness=1)
STUDIES = [
    Study("difficulty ladder", _preset_trials, _preset_tables, PRESET_STAGE),
    Study("pairs of expansions", _pair_trials, _pair_tables, PAIR_STAGE),
]
TOPIC = Topic("How hard are the expansions?", STUDIES, _exhibits)
