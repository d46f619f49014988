"""What makes the game hard: the Nightmares, their penalties, and the unequal colours."""

from typing import Any

from sim.balance.sections import claims, levels
from sim.balance.sections import section as s
from sim.balance.sections.section import Exhibit, Section, Verdict
from sim.balance.studies.colours import EVEN, POOREST_OVER_RICHEST, TO_POOREST, TO_RICHEST
from sim.balance.studies.nightmare_count import ALL
from sim.balance.studies.penalties import FORBIDDEN
from sim.balance.studies.study import AS_IS
from sim.jobs.tables import Tables
from sim.output.text import counted, rows_of

PENALTIES = {"key": "a Key", "door": "a Door", "reveal": "a reveal", "hand": "the hand"}
NEGLIGIBLE = 2  # points of win rate


def section(tables: Tables) -> Section | None:
    """Those of the three that the rules have."""
    exhibits = [_nightmares(tables), _penalties(tables)] if "penalties" in tables else []
    if len(tables["colour_changes"]) > 1:
        exhibits.append(_moved_suns(tables))
    return Section("What makes it hard?", exhibits) if exhibits else None


def _nightmares(tables: Tables) -> Exhibit:
    """What the Nightmares cost together, against a deck with none."""
    rows = tables[name := levels.source(tables, "nightmare_cost")]
    rows = rows[rows.cost == ALL]
    group, counts = rows_of(rows), tables[levels.source(tables, "nightmare_count")]
    verdict = claims.effect(f"Having {counted(group[0].more, 'Nightmare')} instead of none", group)
    own, without = (counts[counts.nightmares == count] for count in (group[0].more, 0))
    rates = [
        f"from {s.share(before)} to {s.share(after)} for {levels.who(after)}"
        for before, after in zip(rows_of(without), rows_of(own), strict=True)
    ]
    about = f"On the same seeds, they take the win rate {s.listed(rates)}."
    verdict = verdict or Verdict("Removing every Nightmare has no clear effect in these games")
    return Exhibit("nightmare_cost", verdict, about, rows, data=(name,))


def _penalty(row: Any) -> str:
    """A change to the penalties in words, as in "never paying with a Key"."""
    if row.penalty == AS_IS:
        return AS_IS
    return (
        f"{'never' if row.change == FORBIDDEN else 'always'} paying with {PENALTIES[row.penalty]}"
    )


def _penalties(tables: Tables) -> Exhibit:
    """What forbidding or forcing each penalty does to the win rate."""
    rows = tables[levels.source(tables, "penalties")]
    verdict = Verdict("Forbidding a penalty has no clear effect in these games")
    for group in list(levels.ranked(rows[rows.change == FORBIDDEN], _penalty).values())[:1]:
        lead = f"Never paying a Nightmare with {PENALTIES[group[0].penalty]}"
        verdict = claims.effect(lead, group) or verdict
    about = (
        "A Nightmare is paid for in one of four ways. Each is taken out of the rules (never), "
        "and then made compulsory whenever it can be paid (always)."
    )
    return levels.exhibit(tables, "penalties", verdict, about, _penalty, "Rule")


def _moved_suns(tables: Tables) -> Exhibit:
    """What evening out the Suns, or adding some, does to the win rate."""
    richest, *_, poorest = rows_of(tables["colours"])
    extra = counted(richest.suns - poorest.suns, "extra Sun")
    names = {
        EVEN: "evening out the Suns",
        TO_POOREST: f"{extra} for {poorest.colour}",
        TO_RICHEST: f"{extra} for {richest.colour}",
        POOREST_OVER_RICHEST: f"{extra} for {poorest.colour} instead of {richest.colour}",
    }

    def name(row: Any) -> str:
        return names.get(row.change, str(row.change))

    # Extra Suns also lengthen the deck, so only changes at one deck size can answer.
    groups = levels.grouped(tables[levels.source(tables, "colour_changes")], lambda row: row.change)
    if EVEN in groups:
        verdict = _unequal_suns("evening out the Suns", groups[EVEN])
    else:
        gift = f"adding Suns to {poorest.colour} instead of {richest.colour}"
        verdict = _unequal_suns(gift, groups.get(POOREST_OVER_RICHEST, []))
    about = (
        f"The colours have from {poorest.suns} to {richest.suns} Suns. Evening them out keeps "
        f"their total. Extra Suns also lengthen the deck, so the row with “instead of "
        f"{richest.colour}” is set against the extra Suns for {richest.colour}, and the other "
        "rows against the rules as they are."
    )
    return levels.exhibit(tables, "colour_changes", verdict, about, name, "Change")


def _unequal_suns(change: str, group: list[Any]) -> Verdict:
    """Whether the unequal Suns matter, judged by one change that keeps the deck's size."""
    if group and claims.most_points(group) <= NEGLIGIBLE:
        return claims.bound(f"The unequal Suns hardly matter: {change}", group)
    none = Verdict("These games do not show that the unequal Suns change the win rate")
    return claims.effect(s.capital(change), group) or none
