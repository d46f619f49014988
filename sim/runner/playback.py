"""Plays one game with its log open, and reads the log as events."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from sim.errors import PolicyError
from sim.game import events as kinds
from sim.game.cards import DOOR, NEW_HAND, PASS, REVEAL, SYMBOL_NAMES, card_of, name, symbol_of
from sim.game.decisions import (
    CHARGE_INCUBUS,
    DECISIONS,
    OPEN_DOOR,
    PREMONITIONS,
)
from sim.game.events import EVENTS, EventLog
from sim.game.outcome import ENDINGS, SOURCES, WON
from sim.game.table import Table
from sim.runner.player import Player

Event = dict[str, Any]

CARD_EVENTS = {
    kinds.DRAW: "draw",
    kinds.PLAY: "play",
    kinds.DISCARD: "discard",
    kinds.SPENT: "spend",
}
LIST_FIELDS = {kinds.SEEN: "seen", kinds.PUT_BACK: "order", kinds.REVEALED: "revealed"}


class LogEntry(NamedTuple):
    """A `LogRecord` as plain Python values, which outlive the log."""

    kind: int
    card: int
    detail: int


@dataclass(frozen=True)
class Playback:
    """One game's log, both as it was written and as events."""

    entries: list[LogEntry]
    events: list[Event]
    failure: PolicyError | None  # if so, the events stop where the policy failed


def play_back(player: Player, seed: int, game: int, level: int = EVENTS) -> Playback:
    """Play a game with its log open."""
    log, failure, ending = new_log(level), None, []
    try:
        played = player.play(seed, range(game, game + 1), log=log)
        ending = [end_event(int(played.outcomes[0]["ending"]), played.last_table)]
    except PolicyError as error:
        failure = error
    entries = entries_of(log)
    events = [{"game": game, **event} for event in (*read_events(entries), *ending)]
    return Playback(entries, events, failure)


def new_log(level: int = EVENTS) -> EventLog:
    """An empty event log."""
    log = EventLog.new()
    log.level = level
    return log


def entries_of(log: EventLog) -> list[LogEntry]:
    """What has been written to a log."""
    written = (log.entries[index] for index in range(log.size))
    return [LogEntry(entry.kind, entry.card, entry.detail) for entry in written]


def end_event(ending: int, table: Table) -> Event:
    """The last event of a game."""
    return {
        "event": "end",
        "won": ending == WON,
        "doors": table.door_count,
        "turns": table.turn,
        "ending": ENDINGS[ending],
        "turn": table.turn,
    }


def read_events(entries: list[LogEntry]) -> list[Event]:
    """Each event has its `turn`; the first of a turn also shows the position before it."""
    events: list[Event] = []
    turn = 0
    for_next: Event = {}
    for kind, card, detail in entries:
        if kind == kinds.TURN:
            turn += 1
            for_next = {"hand": [], "doors": card, "deck": detail}
        elif kind == kinds.IN_HAND:
            for_next["hand"].append(name(card))
        elif kind == kinds.IN_SHARED:
            for_next.setdefault("shared", []).append(name(card))
        elif kind == kinds.KEY_SPENT:
            for_next["key"] = name(card)
        elif kind == kinds.SEEN_DISCARDED:
            events[-1]["discarded"] = name(card)
        elif kind == kinds.PLAYER:
            for_next["player"] = card + 1
        elif kind == kinds.NIGHTMARE_PAID and _is_charging(events):
            events.append({"event": "nightmare", **_penalty(card), "turn": turn, "charge": True})
        elif kind in LIST_FIELDS:
            events[-1].setdefault(LIST_FIELDS[kind], []).append(name(card))
        elif event := _event(kind, card, detail):
            events.append({**event, "turn": turn, **for_next})
            for_next = {}
    return events


def _is_charging(events: list[Event]) -> bool:
    """The Incubus's penalty follows the choice to charge, and the look at the cards turned up."""
    return len(events) > 1 and events[-2].get("decision") == DECISIONS[CHARGE_INCUBUS].name


def _event(kind: int, card: int, detail: int) -> Event | None:
    """The event that an entry begins, or None if a replay does not show it."""
    if kind in CARD_EVENTS:
        return {"event": CARD_EVENTS[kind], "card": name(card)}
    if kind == kinds.PROPHECY:
        return {"event": "prophecy", "seen": [], "discarded": None, "order": []}
    if kind == kinds.DOOR_GAINED:
        return {"event": "door", "card": name(card), "by": SOURCES[detail]}
    if kind == kinds.NIGHTMARE_PAID:
        return {"event": "nightmare", **_penalty(card)}
    if kind == kinds.SHUFFLE:
        return {"event": "shuffle"}
    return _expansion_event(kind, card, detail)


def _expansion_event(kind: int, card: int, detail: int) -> Event | None:
    """Likewise, for the entries that only the expansions add to a replay."""
    if (
        kind == kinds.CHOICE
        and detail > OPEN_DOOR
        and (card != PASS or DECISIONS[detail].pass_is_event)
    ):
        decision = DECISIONS[detail]
        return {"event": "choice", "decision": decision.name, "choice": decision.word(card)}
    if kind == kinds.DOOR_MISSED:
        return {"event": "door_missed", "card": name(card), "by": SOURCES[detail]}
    if kind == kinds.CAUGHT:
        return {"event": "catch", "catcher": card + 1}
    if kind == kinds.TURNED_UP:
        return {"event": "premonition", "premonition": PREMONITIONS[card]}
    if kind == kinds.GOAL:
        return {"event": "goal", "card": name(card_of(card, DOOR))}
    if kind == kinds.LOOK:
        return {"event": "look", "seen": []}
    return {"event": "overload"} if kind == kinds.OVERLOAD else None


def _penalty(choice: int) -> Event:
    """The fields of an event that say how a Nightmare was paid for."""
    if choice == REVEAL:
        return {"penalty": "reveal", "revealed": []}
    if choice == NEW_HAND:
        return {"penalty": "hand"}
    return {"penalty": SYMBOL_NAMES[symbol_of(choice)], "card": name(choice)}
