"""The columns of the tables that may have no rows."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from sim.jobs.tables import NOTE, Row


def _columns(*groups: tuple[str, Any]) -> dict[str, Any]:
    """Each column's type, from groups of names that share one."""
    return {name: kind for names, kind in groups for name in names.split()}


_WHOSE = ("strategy rules", str)
_RATE = ("games", int), ("win_rate win_rate_low win_rate_high", float)
_EFFECT = ("difference ci_low ci_high joint_low joint_high", float), ("is_clear", bool), (NOTE, str)
_PENALTIES = _columns(_WHOSE, ("penalty change", str), *_RATE, *_EFFECT)
_OF_A_REPORT = {
    "omitted": _columns(("study trial reason", str)),
    "penalties": _PENALTIES,
    "penalties_by_skill": _PENALTIES,
    "nightmare_timing": _columns(_WHOSE, ("early_nightmares", int), *_RATE, *_EFFECT),
    "nightmare_toll": _columns(
        _WHOSE,
        ("taken", str),
        ("games wins", int),
        ("in_won in_won_low in_won_high in_lost in_lost_low in_lost_high", float),
        *_EFFECT,
    ),
}
COLUMNS = _OF_A_REPORT | {
    "summary": _columns(
        _WHOSE,
        ("seed games wins", int),
        ("win_rate ci_low ci_high mean_doors se_doors mean_turns se_turns", float),
        ("mean_nightmares se_nightmares mean_prophecies", float),
        ("lost_game", "Int64"),
        (NOTE, str),
    ),
    "interactions": _columns(
        ("factor_a level_a factor_b level_b", str),
        ("win_rate effect ci_low ci_high", float),
        ("is_clear", bool),
    ),
    "uses": _columns(
        ("a b slot policy", str),
        ("uses_per_game departures_per_game difference ci_low ci_high", float),
        ("per_use per_use_low per_use_high", float),
        ("is_rare", bool),
    ),
    "reasons": _columns(
        ("a b slot situation", str),
        ("per_game difference ci_low ci_high", float),
        ("is_clear", bool),
    ),
    "examples": _columns(
        ("a b slot situation", str),
        ("game turn", int),
        ("decision position a_choice b_choice", str),
        ("games", int),
        ("difference ci_low ci_high", float),
        ("is_confirmed", bool),
        ("command", str),
    ),
    "retuned": _columns(("strategy rules name", str), ("value", float)),
    "retrained": _columns(("strategy rules weights", str)),
}


def table(name: str, rows: Iterable[Row] = ()) -> pd.DataFrame:
    """One of these tables, which has its columns and their types even without rows."""
    return pd.DataFrame(list(rows), columns=list(COLUMNS[name])).astype(COLUMNS[name])


def promised(verb: str, request: Mapping[str, Any]) -> list[str]:
    """Which of these tables a finished job has. A stored folder may have no file for them."""
    names = list(_OF_A_REPORT) if verb == "report" else []
    if verb == "compare":
        names += ["interactions", "uses"] if request.get("factors") else []
        names += ["reasons", "examples"] if request.get("explain") else []
    if verb == "sweep" and request.get("generations"):
        names += ["retrained"]
    return names
