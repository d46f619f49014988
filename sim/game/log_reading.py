"""Reading a log as a replay's events: by column, so that many games cost little, or as dicts.

Most entries begin an event, and a few hundred different ones make up any log, so each is put into
words once. The others add to a neighbour: those of a turn's start to the next event, and the cards
of a look to the last one.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.game import events as log
from sim.game.base import OPEN_DOOR
from sim.game.box import DECISIONS, EVENT_KINDS
from sim.game.cards import NEW_HAND, PASS, REVEAL, SYMBOL_NAMES, name, owner_name, symbol_of
from sim.game.events import (
    CHOICE,
    DISCARD,
    DOOR_GAINED,
    DRAW,
    END,
    FROM_BOTTOM,
    LOOK,
    NIGHTMARE_PAID,
    PLAY,
    PROPHECY,
    SHUFFLE,
    SPENT,
    LogEntry,
    LogRecord,
)
from sim.game.modules import Event
from sim.game.outcome import MAX_OWNERS, SOURCES, WON, ending_name

Integers = NDArray[np.integer[Any]]

CARD_EVENTS = {DRAW: "draw", PLAY: "play", DISCARD: "discard", SPENT: "spend"}
LISTS_OF_LAST = {"seen": log.SEEN, "order": log.PUT_BACK, "revealed": log.REVEALED}


class EventColumns(NamedTuple):
    """The events of some games, one after another."""

    kinds: list[Event]  # the different things that an entry says by itself
    kind_of: Integers  # for each event, its place in those
    game_of: Integers  # and its game, counted from the first
    added: dict[str, tuple[Integers, Sequence[Any]]]  # a field: the events that have it, its values


def read_columns(entries: NDArray[Any]) -> EventColumns:
    """Read an array of `LogRecord`s. New cards need `worded_as`."""
    distinct, which = np.unique(entries.view(np.int32), return_inverse=True)
    begun = [_event(*entry) for entry in distinct.view(entries.dtype).tolist()]
    begins = np.array([one is not None for one in begun], bool)[which]
    reader = _Reader(entries, begins)
    added = {"turn": (np.arange(begins.sum()), reader.turns[begins]), **reader.of_turn_starts()}
    kinds, kind_of = [one or {} for one in begun], which[begins]
    for field, kind in LISTS_OF_LAST.items():
        has_one = np.array([field in one for one in kinds], bool)[kind_of]
        added[field] = reader.lists(kind, reader.last_event, np.flatnonzero(has_one))
    is_from_below = np.array([one.get("source") == "bottom" for one in kinds], bool)[kind_of]
    for place in np.flatnonzero(is_from_below[added["seen"][0]]):
        added["seen"][1][place].reverse()  # they show from below, and lists run down
    added["discarded"] = reader.names(reader.places(log.SEEN_DISCARDED), reader.last_event)
    ends = reader.places(END)
    added["turns"] = reader.last_event[ends], reader.turns[ends]
    return EventColumns(kinds, kind_of, reader.games[begins], added)


def read_events(entries: Sequence[LogEntry]) -> list[Event]:
    """Return a log's events. Each has its `turn`, and the first of a turn shows the position."""
    columns = read_columns(np.array(entries, LogRecord.dtype()))
    events = [dict(columns.kinds[kind]) for kind in columns.kind_of.tolist()]
    for field, (rows, values) in columns.added.items():
        plain = values.tolist() if isinstance(values, np.ndarray) else values
        for row, value in zip(rows.tolist(), plain, strict=True):
            events[row][field] = value
    return events


class _Reader:
    """Knows, for each entry of a log, its game, its turn and the events on either side."""

    def __init__(self, entries: NDArray[Any], begins: NDArray[np.bool_]) -> None:
        self._kinds, self._cards, self._details = (entries[one] for one in LogEntry._fields)
        is_end, all_turns = self._kinds == END, np.cumsum(self._kinds == log.TURN, dtype=np.int32)
        self.games = np.cumsum(is_end, dtype=np.int32) - is_end
        self.turns = all_turns - np.append(0, all_turns[is_end]).astype(np.int32)[self.games]
        self.last_event = np.cumsum(begins, dtype=np.int32) - 1
        self._next_event = self.last_event + 1
        # What a turn's start says is dropped if the turn has no event.
        self._has_next = np.append(all_turns[begins], -1)[self._next_event] == all_turns

    def places(self, kind: int) -> Integers:
        """Return where the entries of a kind are."""
        return np.flatnonzero(self._kinds == kind)

    def of_turn_starts(self) -> dict[str, tuple[Integers, Sequence[Any]]]:
        """Return the fields that an event gets from the entries before it."""
        following = self._next_event
        starts, players, keys = (
            np.flatnonzero((self._kinds == kind) & self._has_next)
            for kind in (log.TURN, log.PLAYER, log.KEY_SPENT)
        )
        none = starts[:0]
        return {
            "hand": self.lists(log.IN_HAND, following, following[starts], self._has_next),
            "doors": (following[starts], self._cards[starts]),
            "deck": (following[starts], self._details[starts]),
            "player": (following[players], self._cards[players] + 1),
            "shared": self.lists(log.IN_SHARED, following, none, self._has_next),
            "key": self.names(keys, following),
        }

    def names(self, places: Integers, event_of: Integers) -> tuple[Integers, list[str]]:
        """Return the events to which some entries belong, and the name of each one's card."""
        cards, which = np.unique(self._cards[places], return_inverse=True)
        words = np.array([name(card) for card in cards.tolist()], object)
        return event_of[places], words[which].tolist()

    def lists(
        self, kind: int, event_of: Integers, always: Integers, is_kept: Any = True
    ) -> tuple[Integers, list[list[str]]]:
        """Return the cards of a kind of entry, as a list for each event with any, or `always`."""
        owners, words = self.names(np.flatnonzero((self._kinds == kind) & is_kept), event_of)
        rows = np.union1d(always, owners).astype(np.int32)
        starts, stops = (np.searchsorted(owners, rows, side).tolist() for side in ("left", "right"))
        return rows, [words[start:stop] for start, stop in zip(starts, stops, strict=True)]


def _event(kind: int, card: int, detail: int) -> Event | None:
    """Return the event that an entry begins, or None if a replay does not show it."""
    if kind in CARD_EVENTS:
        return {"event": CARD_EVENTS[kind], "card": name(card)}
    if kind in EVENT_KINDS:
        return {"event": EVENT_KINDS[kind].name, **EVENT_KINDS[kind].fields(card, detail)}
    if kind == END:
        owners = [owner_name(owner) for owner in range(MAX_OWNERS)]
        return {
            "event": "end",
            "won": card == WON,
            "doors": detail,
            "ending": ending_name(card, owners),
        }
    if kind == PROPHECY:
        return {"event": "prophecy", "seen": [], "discarded": None, "order": []}
    if kind == DOOR_GAINED:
        return {"event": "door", "card": name(card), "by": SOURCES[detail]}
    if kind == NIGHTMARE_PAID:
        return {"event": "nightmare", **_penalty(card), **({"charge": True} if detail else {})}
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
