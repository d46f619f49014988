"""A game keeps a log only when someone will read it. This module reads it as a replay's events."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from sim.compiler import Byte, Record, Rows, Short, cold
from sim.game.base import OPEN_DOOR
from sim.game.box import DECISIONS, EVENT_KINDS, Table
from sim.game.cards import NEW_HAND, PASS, REVEAL, SYMBOL_NAMES, name, symbol_of
from sim.game.modules import Event
from sim.game.outcome import SOURCES, WON, ending_name

MAX_ENTRIES = 1 << 16
SILENT, EVENTS, EVENTS_AND_DECK = range(3)

# These are the kinds of entry, with what each holds. The modules' own begin at 32.
(
    DRAW,  # card
    PLAY,  # card
    DISCARD,  # card
    PROPHECY,
    KEY_SPENT,  # card
    DOOR_GAINED,  # card, source
    NIGHTMARE_PAID,  # penalty, whether it is paid with no Dream drawn
    SHUFFLE,
    TURN,  # Doors held, cards in the deck
    CHOICE,  # choice, decision
    LOOK,  # at cards, outside a Prophecy: 0, from which end
    PLAYER,  # whose turn it is
    ANSWER,  # the option taken, wherever there were several
    SPENT,  # a card that is used up, where no choice of its own names it
    # These add one card to the entry before them.
    SEEN,
    SEEN_DISCARDED,
    PUT_BACK,
    REVEALED,
    IN_HAND,
    IN_SHARED,
    IN_DECK,  # after a shuffle, top first; hidden, and kept for the tests' second engine
) = range(21)

FROM_TOP, FROM_BOTTOM = range(2)
CARD_EVENTS = {DRAW: "draw", PLAY: "play", DISCARD: "discard", SPENT: "spend"}
LIST_FIELDS = {SEEN: "seen", PUT_BACK: "order", REVEALED: "revealed"}


class LogRecord(Record):
    """This is one entry. What `card` and `detail` hold depends on its kind."""

    kind: Byte
    card: Byte
    detail: Short


class LogEntry(NamedTuple):
    """This is a `LogRecord` as plain Python values, which outlive the log."""

    kind: int
    card: int
    detail: int


class EventLog(Record):
    """This holds a game's entries in order, in as much detail as `level` asks for."""

    level: int
    size: int
    entries: Annotated[Rows[LogRecord], MAX_ENTRIES]

    @cold
    def write(self, kind: int, card: int, detail: int) -> None:
        """Add an entry. A full log drops it."""
        if self.size < MAX_ENTRIES:
            entry = self.entries[self.size]
            entry.kind, entry.card, entry.detail = kind, card, detail
            self.size += 1

    def written(self) -> NDArray[Any]:
        """Return the entries so far, as an array that shares their memory."""
        return np.frombuffer(cast(Any, self.entries), LogRecord.dtype(), self.size)


def new_log(level: int = EVENTS) -> EventLog:
    """Return an empty log."""
    log = EventLog.new()
    log.level = level
    return log


def entries_of(log: EventLog) -> list[LogEntry]:
    """Return what has been written to a log."""
    return list(map(LogEntry._make, log.written().tolist()))


def end_event(ending: int, table: Table, owners: Sequence[str]) -> Event:
    """Return the last event of a game."""
    result = {"won": ending == WON, "doors": table.door_count, "turns": table.turn}
    return {"event": "end", **result, "ending": ending_name(ending, owners), "turn": table.turn}


def read_events(entries: list[LogEntry]) -> list[Event]:
    """Return a log's events. Each has its `turn`, and the first of a turn shows the position."""
    events: list[Event] = []
    turn = 0
    for_next: Event = {}
    for kind, card, detail in entries:
        if kind == TURN:
            turn += 1
            for_next = {"hand": [], "doors": card, "deck": detail}
        elif kind in (IN_HAND, IN_SHARED):
            for_next.setdefault("hand" if kind == IN_HAND else "shared", []).append(name(card))
        elif kind == KEY_SPENT:
            for_next["key"] = name(card)
        elif kind == PLAYER:
            for_next["player"] = card + 1
        elif kind == SEEN_DISCARDED:
            events[-1]["discarded"] = name(card)
        elif kind == SEEN and events[-1].get("source") == "bottom":
            events[-1]["seen"].insert(0, name(card))  # they show from below, and lists run down
        elif kind in LIST_FIELDS:
            events[-1].setdefault(LIST_FIELDS[kind], []).append(name(card))
        elif event := _event(kind, card, detail):
            is_charge = kind == NIGHTMARE_PAID and detail
            events.append(
                {**event, "turn": turn, **for_next, **({"charge": True} if is_charge else {})}
            )
            for_next = {}
    return events


def _event(kind: int, card: int, detail: int) -> Event | None:
    """Return the event that an entry begins, or None if a replay does not show it."""
    if kind in CARD_EVENTS:
        return {"event": CARD_EVENTS[kind], "card": name(card)}
    if kind in EVENT_KINDS:
        return {"event": EVENT_KINDS[kind].name, **EVENT_KINDS[kind].fields(card, detail)}
    if kind == PROPHECY:
        return {"event": "prophecy", "seen": [], "discarded": None, "order": []}
    if kind == DOOR_GAINED:
        return {"event": "door", "card": name(card), "by": SOURCES[detail]}
    if kind == NIGHTMARE_PAID:
        return {"event": "nightmare", **_penalty(card)}
    if kind == LOOK:
        return {"event": "look", "seen": [], "source": "bottom" if detail == FROM_BOTTOM else "top"}
    # A choice that has no sentence changes nothing, or is told by another entry.
    if kind == CHOICE and detail > OPEN_DOOR:
        decision = DECISIONS[detail]
        is_told = decision.sentence or decision.sentences
        if (is_told and card != PASS) or "pass" in decision.sentences:
            return {"event": "choice", "decision": decision.name, "choice": decision.word(card)}
    return {"event": "shuffle"} if kind == SHUFFLE else None


def _penalty(choice: int) -> Event:
    """Return the fields of an event that say how a Nightmare was paid for."""
    if choice == REVEAL:
        return {"penalty": "reveal", "revealed": []}
    if choice == NEW_HAND:
        return {"penalty": "hand"}
    return {"penalty": SYMBOL_NAMES[symbol_of(choice)], "card": name(choice)}
