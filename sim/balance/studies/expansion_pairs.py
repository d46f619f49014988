"""How hard are two expansions together, and do their effects just add up?"""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from sim.balance.studies.difficulty import is_wanted
from sim.balance.studies.effects import FEWEST_GAMES, table
from sim.balance.studies.levels import NEAR_BEST
from sim.balance.studies.samples import Sample, contrast
from sim.balance.studies.study import Played, ReportSpec, StageKind, Trial, Trials
from sim.game.box import EXPANSIONS, PRESETS
from sim.game.rules import Rules, standing
from sim.jobs.tables import Row, Tables
from sim.network.handle import chance
from sim.network.mixtures import BOX
from sim.stats import paired
from sim.stats.intervals import Estimate

STAGE = StageKind("pairs of expansions", 1 / 30, slowness=1)
PAIRS = tuple(combinations(EXPANSIONS, 2))
SIGNS = np.array([1, -1, -1, 1])  # of both expansions, each alone, and neither


def trials(spec: ReportSpec) -> Trials:
    """The best player with no expansion, with each, and with every two."""
    sets = [(), *combinations(EXPANSIONS, 1), *PAIRS] if is_wanted(spec) else []
    changes = ({name: PRESETS[name].changes[name] for name in names} for names in sets)
    player = spec.rung(NEAR_BEST)
    # A better network for one expansion alone would make its pairs look like interactions.
    player = player.with_weights(*(one for one in player.networks if one.mixture == BOX))
    return {names: Trial(player, Rules(**its)) for names, its in zip(sets, changes, strict=True)}


def tables(spec: ReportSpec, played: Played) -> Tables:
    """Each pair's win rate, beside what the separate effects of its two would give."""
    rows = []
    for first, second in PAIRS:
        cell = played[first, second]
        rows.append(
            cell.labels
            | {"first": first, "second": second, "standing": standing(cell.cell.rules)}
            | {"games": cell.games, **cell.win_rate.side_columns("win_rate")}
            | _interaction([cell, played[first,], played[second,], played[()]])
        )
    return {"expansion_pairs": table(rows)}


def _interaction(cells: Sequence[Sample]) -> Row:
    """In log-odds, where a win rate near 100% leaves as much room as any; by the delta method."""
    rates = np.array([(cell.wins + 0.5) / (cell.games + 1) for cell in cells])
    log_odds, games = np.log(rates / (1 - rates)), min(cell.games for cell in cells)
    linear, value = contrast(cells, SIGNS / (rates * (1 - rates))), math.fsum(SIGNS * log_odds)
    half = linear.ci_high - linear.value
    excess = Estimate(value, value - half, value + half)
    return {
        "expected_win_rate": chance(log_odds[0] - value),
        **excess.side_columns("interaction"),
        "interacts": games >= FEWEST_GAMES and paired.excludes_zero(excess, len(PAIRS)),
    }
