"""A game's events, turn by turn."""

from collections.abc import Iterable
from itertools import groupby

from sim.coach.review_text import mark
from sim.game.box import BY_NAME, EVENT_KINDS
from sim.game.modules import Decision, Event, EventKind
from sim.output.text import cards, counted

# These are the events that one sentence tells, by name.
SIMPLE = {kind.name: kind for kind in EVENT_KINDS.values()} | {
    name: EventKind(name, sentence, lambda *_: {}, listed)
    for name, sentence, listed in (
        ("draw", "draws {card}", "card"),
        ("play", "plays {card}", ""),
        ("discard", "discards {card}", ""),
        ("spend", "spends the {card}", ""),
        ("door", "gains the {card} {how}", ""),
        ("shuffle", "shuffles", ""),
    )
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
        return [f"  {one}" for one in _choices(BY_NAME[decision], [one["choice"] for one in run])]
    if kind not in SIMPLE:
        return [_line(event) for event in run]
    if field := SIMPLE[kind].listed:
        run = [run[0] | {field: cards(event[field] for event in run)}]
    return [f"  {SIMPLE[kind].sentence.format(**event, how=_how(event))}" for event in run]


def _choices(decision: Decision, choices: list[str]) -> list[str]:
    """Tell the choices of one decision that is made several times in a row, or once."""
    if decision.name == "draft" and len(choices) > 2:
        return [f"player {player + 1} drafts {cards(choices[player::2])}" for player in range(2)]
    told = [cards(choices)] if decision.is_listed else choices
    return [decision.sentences.get(one, decision.sentence).format(one) for one in told]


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
        case "prophecy":
            return (
                f"  Prophecy: sees {cards(event['seen'])}\n"
                f"    discards {event['discarded'] or 'nothing'}\n"
                f"    puts back {cards(event['order'])}"
            )
        case "look":
            return f"  sees {cards(event['seen'])}"
        case "nightmare":
            debt = "for the charge" if "charge" in event else "the Nightmare"
            return f"  pays {debt} {_penalty(event)}"
        case "review":
            return mark(event)
    return ending(event)


def ending(event: Event) -> str:
    """The end of a game in words."""
    result = "Won" if event["won"] else f"Lost ({event['ending']})"
    return (
        f"{result} with {counted(event['doors'], 'Door')} after {counted(event['turns'], 'turn')}."
    )


def _how(event: Event) -> str:
    """What brought a Door, as in "by series" or "with the red key"."""
    return f"with the {event['key']}" if "key" in event else f"by {event.get('by')}"


def _penalty(event: Event) -> str:
    """How a Nightmare was paid, as in "with the whole hand"."""
    if event["penalty"] == "reveal":
        return f"by revealing {cards(event['revealed'])}"
    return f"with the {event.get('card', 'whole hand')}"
