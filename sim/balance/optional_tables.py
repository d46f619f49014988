"""The columns of the tables that a report leaves out when they have no rows."""

from sim.jobs.tables import NOTE, Columns

_RATE: Columns = {"win_rate win_rate_low win_rate_high": float}
_EFFECT: Columns = {
    "difference ci_low ci_high joint_low joint_high": float,
    "is_clear": bool,
    NOTE: str,
}
_PENALTIES: Columns = {
    "strategy rules penalty change": str,
    "games shared_games": int,
    **_RATE,
    **_EFFECT,
}

OPTIONAL_TABLES: dict[str, Columns] = {
    "omitted": {"study trial reason": str},
    "cards": {
        "strategy rules card family": str,
        "games shared_games": int,
        **_RATE,
        "difference ci_low ci_high win_rate_without": float,
        "games_watched": int,
        "comes_up used joint_low joint_high": float,
        "is_clear": bool,
        NOTE: str,
    },
    "card_choices": {
        "strategy rules card label": str,
        "games offered": int,
        "share ci_low ci_high": float,
        NOTE: str,
    },
    "penalties": _PENALTIES,
    "penalties_by_skill": _PENALTIES,
    "nightmare_timing": {"strategy rules": str, "early_nightmares games": int, **_RATE, **_EFFECT},
    "nightmare_toll": {
        "strategy rules taken": str,
        "games wins": int,
        "in_won in_won_low in_won_high in_lost in_lost_low in_lost_high": float,
        **_EFFECT,
    },
}
