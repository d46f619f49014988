"""A position in words, and where two strategies part."""

from collections.abc import Iterable, Mapping
from typing import Any

from sim.presentation.text import cards, columns, counted

LABYRINTH_SHOWN = 4


def position(facts: Mapping[str, Any]) -> str:
    """What `sim.game.formatting.position` describes."""
    labyrinth = facts["labyrinth"]
    ending = f"{'..., ' * (len(labyrinth) > LABYRINTH_SHOWN)}{cards(labyrinth[-LABYRINTH_SHOWN:])}"
    rows = [
        ("Hand", cards(facts["hand"])),
        ("Labyrinth", f"{ending} (a run of {facts['run']})"),
        ("Doors", cards(facts["doors"])),
        ("Deck", counted(facts["deck"], "card")),
        ("Limbo", ", ".join(facts.get("limbo", ()))),
        ("Drawn", facts["drawn"]),
        ("Seen", ", ".join(facts["seen"])),
        ("Known on top", ", ".join(facts["top"])),
    ]
    added = facts.get("expansions") or {}
    rows += [(title.capitalize(), ", ".join(parts)) for title, parts in added.items()]
    return columns((row for row in rows if row[1]), "<<")


def game_so_far(
    heading: str, facts: Mapping[str, Any], ending: str | None, choices: Iterable[str]
) -> str:
    """How a `sim.Game` prints."""
    if ending:
        result = "won" if ending == "won" else f"lost ({ending})"
        return f"{heading}: {result} in turn {facts['turn']}\n{position(facts)}"
    question = f"Choices ({facts['decision']}): {', '.join(choices)}"
    return f"{heading}, turn {facts['turn']}\n{position(facts)}\n{question}"


def parting(row: Mapping[str, Any]) -> str:
    """A row of `sim.diverge`."""
    if row["decision"] is None:
        return f"Game {row['game']}: the two make the same choices throughout."
    choices = [
        (row[side], row[f"{side}_choice"], "(and wins)" if row[f"{side}_won"] else "(and loses)")
        for side in "ab"
    ]
    heading = (
        f"Game {row['game']}: they part in turn {row['turn']}, at the {row['decision']} decision."
    )
    return f"{heading}\n{position(row)}\n\n{columns(choices, '<<<')}"
