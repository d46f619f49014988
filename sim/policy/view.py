"""The player's view is a read-only table, with helpers.

The helpers are compiled without bounds checks, so each must guard what a policy passes it.
"""

from typing import Annotated

from sim.compiler import (
    Record,
    Row,
    Rows,
    compiled,
    compiles_as,
    copy_bytes,
    facade,
    inlined,
    is_expanded,
)
from sim.game import lookahead, moves, zones
from sim.game.base import PAY_NIGHTMARE, PLAY_CARD, PROPHECY_ORDER
from sim.game.box import TABLE_BYTES, Table
from sim.game.cards import (
    COLOURS,
    GLYPH,
    KINDS,
    NIGHTMARE,
    NO_COLOUR,
    PASS,
    SUN,
    bit,
    card_of,
    colour_of,
    counted_cards,
    is_in,
    of_colour,
)
from sim.game.new_cards.card_set import worded_as
from sim.game.state import choices_at

MAX_LOOKAHEADS = 1000
# Copying in blocks of a fixed size is much faster, and most Labyrinths end within the first.
SHORT_LABYRINTH = 40
SHORT_TABLE_BYTES = Table.offset_of("labyrinth") + SHORT_LABYRINTH + 2


class Scratch(Record):
    """Room for the tables that one call of a compiled policy looks ahead to."""

    used: int
    tables: Annotated[Rows[Table], MAX_LOOKAHEADS]


class View(Table):
    """All that the player may know. docs/reference.md lists its fields."""

    read_only = True

    @property
    @inlined
    def choices(self) -> int:
        """Return the set of legal choices; walk it with `each`."""
        return choices_at(unchecked(self))

    @property
    @inlined
    def ordering(self) -> bool:
        """Return whether a Prophecy is past its discard, and asks for the next card."""
        return self.decision == PROPHECY_ORDER

    @property
    @inlined
    def nightmares_left(self) -> int:
        """Count the Nightmares still to come, which are those in the deck and in Limbo."""
        return self.deck[NIGHTMARE] + self.limbo[NIGHTMARE]

    @property
    @inlined
    def keys_in_hand(self) -> int:
        """Count the Keys in the hand, of all colours."""
        return zones.keys_in(self.hand)

    @property
    @inlined
    def needed(self) -> int:
        """Return the set of cards whose colour still needs a Door."""
        cards = 0
        for colour in range(len(COLOURS)):
            cards |= of_colour(colour) * (self.doors_needed(colour) > 0)
        return cards

    @property
    @inlined
    def continuing(self) -> int:
        """Return the set of cards that have the colour of the unfinished run."""
        return of_colour(self.run_colour) * (self.run > 0)

    @inlined
    def doors_needed(self, colour: int) -> int:
        """Count the Doors of a colour that are still to be gained. WILD is the Oniverse Door's."""
        return moves.doors_needed(unchecked(self), _as_colour(colour))

    @inlined
    def in_hand(self, colour: int) -> int:
        """Count the Locations of a colour in the hand."""
        return _locations(self.hand, colour)

    @inlined
    def in_deck(self, colour: int) -> int:
        """Count the Locations of a colour in the deck."""
        return _locations(self.deck, colour)

    @inlined
    def live(self, card: int) -> int:
        """Count the copies of a card that can still be had, in the hand, the deck and Limbo."""
        is_card = 0 <= card < KINDS
        return self.hand[card] + self.deck[card] + self.limbo[card] if is_card else 0

    @inlined
    def unseen(self, card: int) -> int:
        """Count the copies of a card in the deck whose place is not known."""
        return zones.unseen_copies(unchecked(self), card) if 0 <= card < KINDS else 0

    @inlined
    def continues_run(self, card: int) -> bool:
        """Return whether a card has the colour of the unfinished run that ends the Labyrinth."""
        return (self.run > 0) & (colour_of(card) == self.run_colour)

    @inlined
    def after(self, choice: int) -> "View":
        """Return the view after a legal choice, before any unseen card is turned up."""
        if not (0 <= choice <= PASS and is_in(choice, self.choices)):
            raise ValueError("view.after() needs a legal choice")
        later = _copy(self)
        lookahead.apply(later, choice)
        return _seal(later)

    @inlined
    def at_action(self) -> "View":
        """Return this position with a play or PASS to choose, to weigh another action against."""
        later = _copy(self)
        lookahead.leave_open(later, PLAY_CARD, moves.playable(later) | bit(PASS))
        return _seal(later)

    @inlined
    def at_penalty(self) -> "View":
        """Return this position with a penalty to choose, to weigh a way out of it against."""
        later = _copy(self)
        lookahead.leave_open(later, PAY_NIGHTMARE, moves.penalties(later))
        return _seal(later)

    def __repr__(self) -> str:
        with worded_as(self):
            hand = ", ".join(counted_cards(self.hand))
        doors = ", ".join(str(self.doors[colour]) for colour in COLOURS)
        return f"<View turn {self.turn}; hand {hand}; Doors {doors}; deck {self.deck_size}>"


unchecked, as_view = facade(View, Table)  # our own code's indices need no checks
_as_scratch, _ = facade(Record, Scratch)


@inlined
def _as_colour(number: int) -> int:
    return number if 0 <= number <= NO_COLOUR else NO_COLOUR


@inlined
def _locations(counts: Row, colour: int) -> int:
    """Count the Locations of a colour in a row of counts. What is no colour has none."""
    total = 0
    if 0 <= colour < NO_COLOUR:
        for symbol in range(SUN, GLYPH + 1):
            total += counts[card_of(colour, symbol)]
    return total


@inlined
def _clear_scratch(view: View) -> None:
    _as_scratch(view._scratch).used = 0


@compiled
def _copy_long(target: Table, view: View) -> None:
    """Copy the whole table, for a long Labyrinth or a game with expansions."""
    copy_bytes(target, view, TABLE_BYTES)


@inlined
def _copy_to_scratch(view: View) -> Table:
    """Copy a view in compiled code, where the copy lasts for one call of the policy."""
    scratch = _as_scratch(view._scratch)
    if scratch.used == MAX_LOOKAHEADS:
        raise MemoryError("too many look-aheads in one call")
    target = scratch.tables[scratch.used]
    scratch.used += 1
    if not is_expanded(view) and len(view.labyrinth) <= SHORT_LABYRINTH:
        copy_bytes(target, view, SHORT_TABLE_BYTES)
    else:
        _copy_long(target, view)
    return target


@compiles_as(_clear_scratch)
def forget_lookaheads(view: View) -> None:
    """Free the room for look-aheads. In Python each is an object of its own, and needs none."""


@compiles_as(_copy_to_scratch)
def _copy(view: View) -> Table:
    """Return a writable table that begins as the view is."""
    return Table.copy_of(view)


@compiles_as(as_view)
def _seal(table: Table) -> View:
    """Return a table as a read-only view."""
    return View.copy_of(table)
