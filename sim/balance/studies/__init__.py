"""The independent studies of a balance report. To add one, add a file and a line here."""

from sim.balance.studies import (
    colours,
    course,
    difficulty,
    expansion_pairs,
    give_away,
    ladder,
    nightmare_count,
    nightmare_toll,
    opening,
    penalties,
    policy_grid,
    sensitivity,
    single_policies,
    slots,
    variant,
)
from sim.balance.studies.study import Study

STUDIES: dict[str, Study] = {
    "skill ladder": ladder,
    "variant": variant,
    "points given away": give_away,
    "course of a game": course,
    "colour balance": colours,
    "number of Nightmares": nightmare_count,
    "penalties": penalties,
    "toll of Nightmares": nightmare_toll,
    "opening hand": opening,
    "sensitivity": sensitivity,
    "policy grid": policy_grid,
    "single policies": single_policies,
    "slots": slots,
    "difficulty ladder": difficulty,
    "pairs of expansions": expansion_pairs,
}
# These make claims about the game, so they are repeated at each level of skill.
AT_EACH_LEVEL = ("colour balance", "number of Nightmares", "penalties", "sensitivity")
