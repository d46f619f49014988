"""The journal of a game, kept only when someone will read it."""

from typing import Annotated

from sim.native import Byte, Record, Rows, Short, rare

MAX_ENTRIES = 1 << 16

SILENT, EVENTS, EVENTS_AND_DECK = range(3)

(
    DRAW,  # card
    PLAY,  # card
    DISCARD,  # card
    PROPHECY,
    KEY_SPENT,  # card
    DOOR_GAINED,  # card, source
    NIGHTMARE_PAID,  # penalty
    SHUFFLE,
    TURN,  # Doors held, cards in the deck
    CHOICE,  # choice, decision
    LOOK,  # at cards, outside a Prophecy
    DOOR_MISSED,  # card; it was out of the Goals' order
    CAUGHT,  # catcher
    OVERLOAD,
    TURNED_UP,  # Premonition
    GOAL,  # colour, at set-up
    PLAYER,  # whose turn it is
    # These add one card to the entry before them.
    SEEN,
    SEEN_DISCARDED,
    PUT_BACK,
    REVEALED,
    IN_HAND,
    IN_DECK,  # after a shuffle, top first; hidden, and kept for the tests' second engine
) = range(23)


class Entry(Record):
    kind: Byte
    card: Byte
    detail: Short


class Journal(Record):
    level: int
    size: int
    entries: Annotated[Rows[Entry], MAX_ENTRIES]

    @rare
    def write(self, kind: int, card: int, detail: int) -> None:
        if self.size < MAX_ENTRIES:
            entry = self.entries[self.size]
            entry.kind, entry.card, entry.detail = kind, card, detail
            self.size += 1
