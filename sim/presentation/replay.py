"""A game's events, turn by turn."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

from sim.presentation.review import mark
from sim.presentation.text import columns, counted

Event = Mapping[str, Any]

LABYRINTH_SHOWN = 4


def story(events: Iterable[Event]) -> str:
    lines = []
    for turn, its_events in groupby(events, key=lambda event: event["turn"]):
        happenings = list(its_events)
        lines.append(_heading(turn, happenings[0]))
        for is_draw, run in groupby(happenings, key=lambda event: event["event"] == "draw"):
            if is_draw:
                lines.append(f"  draws {_cards(event['card'] for event in run)}")
            else:
                lines += [_line(event) for event in run]
    return "\n".join(lines)


def _heading(turn: int, first: Event) -> str:
    if turn == 0:
        return "Set-up"
    held = f"{counted(first['doors'], 'Door')}, deck {first['deck']}"
    return f"Turn {turn} ({held}): {_cards(first['hand'])}"


def _cards(names: Iterable[str]) -> str:
    return ", ".join(names) or "nothing"


def _line(event: Event) -> str:
    match event["event"]:
        case "play" | "discard":
            return f"  {event['event']}s {event['card']}"
        case "prophecy":
            return (
                f"  Prophecy: sees {_cards(event['seen'])}\n"
                f"    discards {event['discarded'] or 'nothing'}\n"
                f"    puts back {_cards(event['order'])}"
            )
        case "door":
            how = f"with the {event['key']}" if "key" in event else f"by {event['by']}"
            return f"  gains the {event['card']} {how}"
        case "nightmare":
            return f"  pays the Nightmare {_penalty(event)}"
        case "shuffle":
            return "  shuffles"
        case "review":
            return mark(event)
    result = "Won" if event["won"] else f"Lost ({event['ending']})"
    return (
        f"{result} with {counted(event['doors'], 'Door')} after {counted(event['turns'], 'turn')}."
    )


def _penalty(event: Event) -> str:
    if event["penalty"] == "reveal":
        return f"by revealing {_cards(event['revealed'])}"
    return f"with the {event.get('card', 'whole hand')}"


def position(facts: Mapping[str, Any]) -> str:
    """What `sim.policy.words.position` describes."""
    labyrinth = facts["labyrinth"]
    ending = f"{'..., ' * (len(labyrinth) > LABYRINTH_SHOWN)}{_cards(labyrinth[-LABYRINTH_SHOWN:])}"
    rows = [
        ("Hand", _cards(facts["hand"])),
        ("Labyrinth", f"{ending} (a run of {facts['run']})"),
        ("Doors", _cards(facts["doors"])),
        ("Deck", counted(facts["deck"], "card")),
        ("Limbo", ", ".join(facts.get("limbo", ()))),
        ("Drawn", facts["drawn"]),
        ("Seen", ", ".join(facts["seen"])),
        ("Known on top", ", ".join(facts["top"])),
    ]
    return columns((row for row in rows if row[1]), "<<")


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
