"""What makes the game hard: the Nightmares, their penalties, and the unequal colours."""

from typing import Any

from sim.analysis.studies.colours import EVEN, POOREST_OVER_RICHEST, TO_POOREST, TO_RICHEST
from sim.analysis.studies.nightmare_count import ALL
from sim.analysis.studies.penalties import FORBIDDEN
from sim.analysis.studies.study import AS_IS
from sim.analysis.tables import Tables
from sim.presentation.report import levels
from sim.presentation.report import section as s
from sim.presentation.report.section import Exhibit, Section, Verdict
from sim.presentation.text import counted, rows_of

PENALTIES = {"key": "a Key", "door": "a Door", "reveal": "a reveal", "hand": "the hand"}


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
    lead = f"Having {counted(group[0].more, 'Nightmare')}, against a deck with none,"
    verdict = levels.verdict(lead, group)
    without = (
        f"{levels.who(row)} {s.share(row)}" for row in rows_of(counts.query("nightmares == 0"))
    )
    about = f"On the same seeds with no Nightmares, the win rates are: {s.listed(list(without))}."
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
        lead = f"Barring players from paying a Nightmare with {PENALTIES[group[0].penalty]}"
        verdict = levels.verdict(lead, group) or verdict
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
        POOREST_OVER_RICHEST: f"giving them to {poorest.colour}, not {richest.colour}",
    }

    def name(row: Any) -> str:
        return names.get(row.change, str(row.change))

    # Extra Suns also lengthen the deck, so only changes at one deck size can answer.
    groups = levels.grouped(tables[levels.source(tables, "colour_changes")], lambda row: row.change)
    leads = {
        EVEN: "Evening out the colours' Suns",
        POOREST_OVER_RICHEST: f"Giving {extra} to {poorest.colour} instead of {richest.colour}",
    }
    found = (levels.verdict(lead, groups[one]) for one, lead in leads.items() if one in groups)
    none = Verdict("These games do not show that the unequal Suns change the win rate")
    about = (
        f"The colours have from {poorest.suns} to {richest.suns} Suns. Evening them out keeps "
        "their total. Extra Suns also lengthen the deck, so the change in the row on giving "
        f"them to {poorest.colour} is from giving them to {richest.colour}."
    )
    verdict = next(filter(None, found), none)
    return levels.exhibit(tables, "colour_changes", verdict, about, name, "Change")
