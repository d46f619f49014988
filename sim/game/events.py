"""The event log of a game, kept only when someone will read it."""

from typing import Annotated

from sim.compiler import Byte, Record, Rows, Short, cold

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
    ANSWER,  # the option taken, wherever there were several
    SPENT,  # Denizen, where no choice of its own names it
    # These add one card to the entry before them.
    SEEN,
    SEEN_DISCARDED,
    PUT_BACK,
    REVEALED,
    IN_HAND,
    IN_SHARED,
    IN_DECK,  # after a shuffle, top first; hidden, and kept for the tests' second engine
) = range(26)


class LogRecord(Record):
    """One event. What `card` and `detail` hold depends on its kind, as listed above."""

    kind: Byte
    card: Byte
    detail: Short


class EventLog(Record):
    """A game's events in order, in as much detail as `level` asks for."""

    level: int
    size: int
    entries: Annotated[Rows[LogRecord], MAX_ENTRIES]

    @cold
    def write(self, kind: int, card: int, detail: int) -> None:
        """Add an event. A full log drops it."""
        if self.size < MAX_ENTRIES:
            entry = self.entries[self.size]
            entry.kind, entry.card, entry.detail = kind, card, detail
            self.size += 1
