"""A game's events, turn by turn."""

from collections.abc import Iterable
from itertools import groupby

from sim.coach.choices import sentences
from sim.coach.review_text import mark
from sim.output.text import cards, counted
from sim.runner.playback import Event

LISTS = {
    "draw": ("draws", "card"),
    "goal": ("lays out the Goals:", "card"),
    "premonition": ("turns up Premonitions:", "premonition"),
}


def story(events: Iterable[Event]) -> str:
    """A heading for each turn, and under it what happened."""
    lines = []
    for turn, its_events in groupby(events, key=lambda event: event["turn"]):
        first, *rest = its_events
        lines += [_heading(turn, first), *happenings([first, *rest])]
    return "\n".join(lines)


def happenings(events: list[Event]) -> list[str]:
    """The lines that tell some events."""
    runs = groupby(_with_copies(events), key=_kind)
    return [line for (kind, decision), run in runs for line in _lines(kind, decision, list(run))]


def _kind(event: Event) -> tuple[str, str]:
    """What an event is and, for a choice, which decision it answers."""
    return event["event"], event.get("decision", "")


def _with_copies(events: list[Event]) -> list[Event]:
    """A play or discard takes in the choice of its copy. After a trade, it may be the trade's."""
    merged: list[Event] = []
    for event in events:
        before = [_kind(earlier)[1] for earlier in merged[-2:]]
        is_action = event["event"] in ("play", "discard")
        if is_action and before[-1:] == ["which copy"] and "trade: take" not in before:
            copy = merged[-1]["choice"].replace("stored", "stored; spends the treasure keeper")
            merged[-1] = {**event, "card": f"{event['card']} ({copy})"}
        else:
            merged.append(event)
    return merged


def _lines(kind: str, decision: str, run: list[Event]) -> list[str]:
    """For consecutive events of one kind."""
    if kind == "choice":
        return [f"  {one}" for one in sentences(decision, [event["choice"] for event in run])]
    if kind in LISTS:
        sentence, field = LISTS[kind]
        return [f"  {sentence} {cards(event[field] for event in run)}"]
    return [_line(event) for event in run]


def _heading(turn: int, first: Event) -> str:
    """The line that opens a turn, with the Doors, deck and hand at its start."""
    if turn == 0:
        return "Set-up"
    held = f"{counted(first['doors'], 'Door')}, deck {first['deck']}"
    whose = f", player {first['player']}" if "player" in first else ""
    shared = f" (shared: {cards(first['shared'])})" if "shared" in first else ""
    return f"Turn {turn}{whose} ({held}): {cards(first['hand'])}{shared}"


def _line(event: Event) -> str:
    """One event in words; one of no other kind is the end of the game."""
    match event["event"]:
        case "play" | "discard":
            return f"  {event['event']}s {event['card']}"
        case "prophecy":
            return (
                f"  Prophecy: sees {cards(event['seen'])}\n"
                f"    discards {event['discarded'] or 'nothing'}\n"
                f"    puts back {cards(event['order'])}"
            )
        case "door":
            return f"  gains the {event['card']} {_how(event)}"
        case "door_missed":
            return f"  finds the {event['card']} {_how(event)}, out of the Goals' order: to Limbo"
        case "look":
            return f"  sees {cards(event['seen'])}"
        case "catch":
            return f"  puts Limbo on catcher {event['catcher']}"
        case "overload":
            return "  overload: loses a catcher; Limbo and all caught cards return to the deck"
        case "nightmare":
            debt = "for the charge" if "charge" in event else "the Nightmare"
            return f"  pays {debt} {_penalty(event)}"
        case "shuffle":
            return "  shuffles"
        case "review":
            return mark(event)
        case "spend":
            return f"  spends the {event['card']}"
    return ending(event)


def ending(event: Event) -> str:
    """The end of a game in words."""
    result = "Won" if event["won"] else f"Lost ({event['ending']})"
    return (
        f"{result} with {counted(event['doors'], 'Door')} after {counted(event['turns'], 'turn')}."
    )


def _how(event: Event) -> str:
    """What brought a Door, as in "by series" or "with the red key"."""
    return f"with the {event['key']}" if "key" in event else f"by {event['by']}"


def _penalty(event: Event) -> str:
    """How a Nightmare was paid, as in "with the whole hand"."""
    if event["penalty"] == "reveal":
        return f"by revealing {cards(event['revealed'])}"
    return f"with the {event.get('card', 'whole hand')}"
