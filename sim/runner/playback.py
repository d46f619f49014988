"""Plays one game with its journal open, and reads the journal as events."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from sim.errors import PolicyError
from sim.game import events as kinds
from sim.game.cards import DOOR, NEW_HAND, PASS, REVEAL, SYMBOL_NAMES, card_of, name, symbol
from sim.game.decisions import (
    CHARGE_INCUBUS,
    CLAIM_DOOR,
    COLLAPSE,
    DECISIONS,
    INCANTATION,
    OPEN_DOOR,
    PREMONITIONS,
    RALLY,
)
from sim.game.events import EVENTS, Journal
from sim.game.outcome import ENDINGS, SOURCES, WON
from sim.runner.player import Player, Start, Watcher

Event = dict[str, Any]

CARD_EVENTS = {kinds.DRAW: "draw", kinds.PLAY: "play", kinds.DISCARD: "discard"}
TELLING_PASSES = (COLLAPSE, RALLY, CLAIM_DOOR, INCANTATION)  # any other pass changes nothing
LIST_FIELDS = {kinds.SEEN: "seen", kinds.PUT_BACK: "order", kinds.REVEALED: "revealed"}


class Entry(NamedTuple):
    kind: int
    card: int
    detail: int


@dataclass(frozen=True)
class Playback:
    entries: list[Entry]
    events: list[Event]
    failure: PolicyError | None  # if so, the events stop where the policy failed


def play_back(
    player: Player,
    seed: int,
    game: int,
    start: Start | None = None,
    watcher: Watcher | None = None,
    level: int = EVENTS,
) -> Playback:
    journal = Journal.new()
    journal.level = level
    failure, ending = None, []
    try:
        outcome = player.play(seed, range(game, game + 1), start, journal, watcher).outcomes[0]
        ending = [_end_event(outcome)]
    except PolicyError as error:
        failure = error
    written = (journal.entries[index] for index in range(journal.size))
    entries = [Entry(entry.kind, entry.card, entry.detail) for entry in written]
    events = [{"game": game, **event} for event in (*read_events(entries), *ending)]
    return Playback(entries, events, failure)


def _end_event(outcome: Any) -> Event:
    return {
        "event": "end",
        "won": bool(outcome["ending"] == WON),
        "doors": int(outcome["doors"]),
        "turns": int(outcome["turns"]),
        "ending": ENDINGS[outcome["ending"]],
        "turn": int(outcome["turns"]),
    }


def read_events(entries: list[Entry]) -> list[Event]:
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
    if kind == kinds.CHOICE and detail > OPEN_DOOR and (card != PASS or detail in TELLING_PASSES):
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
    if choice == REVEAL:
        return {"penalty": "reveal", "revealed": []}
    if choice == NEW_HAND:
        return {"penalty": "hand"}
    return {"penalty": SYMBOL_NAMES[symbol(choice)], "card": name(choice)}
