"""The log of a game, which is kept only when someone will read it."""

from typing import Annotated, Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from sim.compiler import Byte, Record, Rows, Short, cold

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
    END,  # the ending, Doors held
    # These add one card to the entry before them.
    SEEN,
    SEEN_DISCARDED,
    PUT_BACK,
    REVEALED,
    IN_HAND,
    IN_SHARED,
    IN_DECK,  # after a shuffle, top first; hidden, and kept for the tests' second engine
) = range(22)

FROM_TOP, FROM_BOTTOM = range(2)


class LogRecord(Record):
    """One entry. What `card` and `detail` hold depends on its kind."""

    kind: Byte
    card: Byte
    detail: Short


class LogEntry(NamedTuple):
    """A `LogRecord` as plain Python values, which outlive the log."""

    kind: int
    card: int
    detail: int


class EventLog(Record):
    """A game's entries in order, in as much detail as `level` asks for."""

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

    def copied(self) -> NDArray[Any]:
        """Return the entries so far, copied as words, which is far quicker than by field."""
        words = np.frombuffer(cast(Any, self.entries), np.int32, self.size)
        return words.copy().view(LogRecord.dtype())


def new_log(level: int = EVENTS) -> EventLog:
    """Return an empty log."""
    log = EventLog.new()
    log.level = level
    return log


def entries_of(log: EventLog) -> list[LogEntry]:
    """Return what has been written to a log."""
    return list(map(LogEntry._make, log.copied().tolist()))
