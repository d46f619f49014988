"""Conversion of a report that an earlier release stored into today's tables."""

import math
from typing import Any

from sim.balance.levels import BY_SKILL
from sim.jobs.tables import Tables, with_note_last

NOW_BY_SKILL = (
    "colours",
    "colour_changes",
    "nightmare_count",
    "nightmare_cost",
    "penalties",
    "sensitivity",
    "difficulty",
)
OF_GROUPS = ("opening_keys", "opening_series", "nightmare_timing")
INTERACTION = ("expected_win_rate", "interaction", "interaction_low", "interaction_high")


def upgrade(tables: Tables, facts: dict[str, Any]) -> None:
    """Add the tables and columns that a stored report lacks, and say how its method differed."""
    if "shared_games" not in tables["ladder"]:  # Up to 1.1, a study compared only its own games.
        facts["caveat"] = "Each change is set against its own study's games."
        for name, rows in tables.items():
            if {"win_rate", "difference"} <= set(rows) and name not in OF_GROUPS:
                rows.insert(list(rows).index("games") + 1, "shared_games", rows.games)
    if "skill_curve" not in tables:  # Up to 1.2, basic stood for a beginner under any rules.
        facts["old_beginner"] = True
    if f"sensitivity{BY_SKILL}" not in tables:  # In 1.0, one player stood for every level.
        facts["caveat"] += (
            " A slot that is played at random may throw Doors away. Only one player's changes "
            f"were measured, and their files' names lack the ending {BY_SKILL}."
        )
        tables |= {name + BY_SKILL: tables[name].copy() for name in NOW_BY_SKILL if name in tables}
        if "expansion_pairs" in tables:
            unmeasured = dict.fromkeys(INTERACTION, math.nan)
            pairs = tables["expansion_pairs"].assign(**unmeasured, interacts=False)
            tables["expansion_pairs"] = with_note_last(pairs)
