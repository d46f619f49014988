"""Words a claim about the game: briefly, with one figure, and saying for whom it holds.

Each function takes a group of rows, one for each level of skill.
"""

import math
from collections.abc import Sequence
from typing import Any

from sim.balance.sections import section as s
from sim.balance.sections.levels import who
from sim.balance.sections.section import Verdict
from sim.balance.studies.levels import BEGINNER, NEAR_BEST, PRACTISED
from sim.output.text import counted

EVERY_LEVEL = "at every level"
QUOTED_FIRST = (PRACTISED, NEAR_BEST, BEGINNER)


def quoted(group: Sequence[Any]) -> Any:
    """The row whose figure a claim gives: the practised player's, if there is one."""
    return min(group, key=lambda row: [*QUOTED_FIRST, row.strategy].index(row.strategy))


def cost(row: Any) -> str:
    """What a row's change does to its player, as in "costs a beginner 9.3 points"."""
    return f"{'gains' if row.difference > 0 else 'costs'} {who(row)} {s.size(row)}"


def effect(
    change: str, group: Sequence[Any], verbs: tuple[str, str] = ("helps", "hurts")
) -> Verdict | None:
    """Which way a change moves the win rate, and for whom; None if it clearly moves nobody's."""
    clear = [row for row in group if row.is_clear]
    if not clear:
        return None
    row = quoted(clear)
    way = verbs[0] if row.difference > 0 else verbs[1]
    opposed = [who(one) for one in clear if one.difference * row.difference < 0]
    unclear = [who(one) for one in group if not one.is_clear]
    sentence = f"{change} {cost(row)}"
    if opposed:
        sentence += f", but {'hurts' if row.difference > 0 else 'helps'} {s.listed(opposed)}"
    elif unclear:
        sentence += f"; for {unclear[0] if len(unclear) == 1 else 'the others'} it is unclear"
    elif len(group) > 1:
        sentence = f"{change} {way} {EVERY_LEVEL}: it {cost(row)}"
    return Verdict(sentence, s.evidence(row))


def most_points(group: Sequence[Any]) -> float:
    """The whole points that a change surely moves nobody by; infinite on too few games."""
    ends = [abs(end) for row in group for end in (row.joint_low, row.joint_high)]
    return math.inf if any(map(math.isnan, ends)) else math.ceil(100 * max(ends))


def bound(lead: str, group: Sequence[Any]) -> Verdict:
    """The most that a change may do. `lead` names the change, and ends before "moves"."""
    whose = "no level's win rate by" if len(group) > 1 else f"{who(group[0])}'s win rate by no"
    most = counted(int(most_points(group)), "point")
    return Verdict(f"{lead} moves {whose} more than {most}", s.margin(group))
