"""The player's view: a read-only table, with helpers.

The helpers are compiled without bounds checks, so each must guard what a policy passes it.
"""

from typing import Annotated

from sim.compiler import (
    Pile,
    Record,
    Row,
    Rows,
    address_of,
    caster,
    compiled,
    compiles_as,
    copy_bytes,
    each,
    inlined,
    is_expanded,
)
from sim.game import lookahead, moves, zones
from sim.game.cards import (
    ARCHITECT,
    COLOURS,
    GLYPH,
    KINDS,
    NIGHTMARE,
    NO_COLOUR,
    PASS,
    SUN,
    TREASURE_KEEPER,
    bit,
    card_of,
    colour_of,
    is_in,
    name,
    of_colour,
)
from sim.game.decisions import (
    PARADOX,
    PAY_NIGHTMARE,
    PICKS_FROM_SEEN,
    PLAY_CARD,
    PROPHECY_ORDER,
    PUNISHMENT,
)
from sim.game.expansions import premonitions
from sim.game.pieces import catchers, goals, tower_row
from sim.game.state import choice_at
from sim.game.table import TABLE_BYTES, Table

MAX_LOOKAHEADS = 1000
# Copying in blocks of a fixed size is much faster, and most Labyrinths end within the first.
SHORT_LABYRINTH = 40
SHORT_TABLE_BYTES = Table.offset_of("labyrinth") + SHORT_LABYRINTH + 2


class Scratch(Record):
    """Room for the tables that one call of a compiled policy looks ahead to."""

    used: int
    tables: Annotated[Rows[Table], MAX_LOOKAHEADS]


class View(Table):
    """All that the player may know. Its fields are listed in docs/policies.md."""

    read_only = True

    @property
    @inlined
    def choices(self) -> int:
        """The set of legal choices; walk it with `each`."""
        if not is_in(self.decision & 63, PICKS_FROM_SEEN):
            return self._options
        choices = 0
        for option in each(self._options):
            choices |= bit(choice_at(unchecked(self), option))
        return choices

    @property
    @inlined
    def ordering(self) -> bool:
        """In a Prophecy: false while picking the discard, true while picking the next card."""
        return self.decision == PROPHECY_ORDER

    @property
    @inlined
    def nightmares_left(self) -> int:
        """Nightmares still to come: those in the deck and in Limbo."""
        return self.deck[NIGHTMARE] + self.limbo[NIGHTMARE]

    @property
    @inlined
    def keys_in_hand(self) -> int:
        """How many Keys the hand has, of all colours."""
        return zones.keys_in(self.hand)

    @property
    @inlined
    def needed(self) -> int:
        """The set of cards whose colour still needs a Door."""
        cards = 0
        for colour in range(len(COLOURS)):
            cards |= of_colour(colour) * (self.doors_needed(colour) > 0)
        return cards

    @property
    @inlined
    def continuing(self) -> int:
        """The set of cards that have the colour of the unfinished run."""
        return of_colour(self.run_colour) * (self.run > 0)

    @inlined
    def doors_needed(self, colour: int) -> int:
        """Doors of a colour that the player has still to gain; of WILD, the Oniverse Door."""
        is_colour = 0 <= colour <= NO_COLOUR
        return moves.doors_needed(unchecked(self), colour if is_colour else NO_COLOUR)

    @inlined
    def in_hand(self, colour: int) -> int:
        """Locations of a colour in the hand."""
        return _locations(self.hand, colour)

    @inlined
    def in_deck(self, colour: int) -> int:
        """Locations of a colour in the deck."""
        return _locations(self.deck, colour)

    @inlined
    def live(self, card: int) -> int:
        """Copies of a card that can still be had: those in the hand, the deck and Limbo."""
        is_card = 0 <= card < KINDS
        return self.hand[card] + self.deck[card] + self.limbo[card] if is_card else 0

    @inlined
    def unseen(self, card: int) -> int:
        """Copies of a card in the deck whose place is not known."""
        if not 0 <= card < KINDS:
            return 0
        known = _copies(self.top, card) + _copies(self.seen, card)
        if is_expanded(self):
            known += _copies(self.bottom, card)
        return max(self.deck[card] - known, 0)

    @inlined
    def continues_run(self, card: int) -> bool:
        """Whether a card has the colour of the unfinished run that ends the Labyrinth."""
        return (self.run > 0) & (colour_of(card) == self.run_colour)

    @inlined
    def after(self, choice: int) -> "View":
        """The view after a legal choice, before any unseen card is turned up."""
        if not (0 <= choice <= PASS and is_in(choice, self.choices)):
            raise ValueError("view.after() needs a legal choice")
        later = _copy(self)
        lookahead.apply(later, choice)
        return _seal(later)

    @inlined
    def at_action(self) -> "View":
        """This position with the choice of a play or PASS open, to weigh another action against."""
        later = _copy(self)
        lookahead.leave_open(later, PLAY_CARD, moves.playable(later) | bit(PASS))
        return _seal(later)

    @inlined
    def at_penalty(self) -> "View":
        """This position with the choice of a penalty open, to weigh a way out of it against."""
        later = _copy(self)
        lookahead.leave_open(later, PAY_NIGHTMARE, moves.penalties(later))
        return _seal(later)

    @inlined
    def rallied(self, denizen: int) -> int:
        """How many Denizens of a kind the player has rallied."""
        is_denizen = ARCHITECT <= denizen <= TREASURE_KEEPER
        return self.side.denizens[denizen - ARCHITECT] if is_denizen else 0

    @property
    @inlined
    def next_goal(self) -> int:
        """The colour of the only Door that would be kept now; NO_COLOUR without the Book."""
        return goals.next_goal(self)

    @property
    @inlined
    def open_goals(self) -> int:
        """The set of places in `goals` that are not met."""
        return goals.open_goals(self)

    @property
    @inlined
    def discard_count(self) -> int:
        """The size of the discard pile, which is what pays for spells."""
        return goals.discard_count(self)

    @inlined
    def spell_cost(self, spell: int) -> int:
        """How many discarded cards PARADOX, PLANNING or PUNISHMENT takes."""
        return goals.cost(self, min(max(spell, PARADOX), PUNISHMENT))

    @property
    @inlined
    def has_tower_set(self) -> bool:
        """Whether four adjacent Towers have four colours."""
        return tower_row.has_full_set(unchecked(self))

    @property
    @inlined
    def premonitions_due(self) -> int:
        """The set of face-up Premonitions whose Doors are held."""
        return premonitions.due(unchecked(self))

    @property
    @inlined
    def dreams_missing(self) -> int:
        """Lost Dreams that have still to be put on catchers."""
        return catchers.dreams_missing(unchecked(self))

    def __repr__(self) -> str:
        hand = ", ".join(name(card) for card in each(self.held) for _ in range(self.hand[card]))
        doors = ", ".join(str(self.doors[colour]) for colour in COLOURS)
        return f"<View turn {self.turn}; hand {hand}; Doors {doors}; deck {self.deck_size}>"


as_scratch, as_table, as_view = caster(Scratch), caster(Table), caster(View)


@inlined
def _locations(counts: Row, colour: int) -> int:
    """How many Locations of a colour a row of counts has; 0 for what is no colour."""
    total = 0
    if 0 <= colour < NO_COLOUR:
        for symbol in range(SUN, GLYPH + 1):
            total += counts[card_of(colour, symbol)]
    return total


@inlined
def _copies(pile: Pile, card: int) -> int:
    copies = 0
    for other in pile:
        copies += other == card
    return copies


@inlined
def _clear_scratch(address: int) -> None:
    if address:
        as_scratch(address).used = 0


@inlined
def unchecked(view: View) -> Table:
    """The table behind a view, for our own code, whose indices need no checks."""
    return as_table(address_of(view), view)


@compiled
def _copy_long(target: int, view: View) -> None:
    """Copy the whole table, for a long Labyrinth or a game with expansions."""
    copy_bytes(target, view, TABLE_BYTES)


@inlined
def _copy_to_scratch(view: View) -> Table:
    """The compiled form of `_copy`, whose result lasts for one call of the policy."""
    scratch = as_scratch(view._scratch)
    if scratch.used == MAX_LOOKAHEADS:
        raise MemoryError("too many look-aheads in one call")
    target = address_of(scratch.tables[scratch.used])
    scratch.used += 1
    if not is_expanded(view) and len(view.labyrinth) <= SHORT_LABYRINTH:
        copy_bytes(target, view, SHORT_TABLE_BYTES)
    else:
        _copy_long(target, view)
    return as_table(target, view)


@inlined
def _seal_in_place(table: Table) -> View:
    """The compiled form of `_seal`, which needs no copy."""
    return as_view(address_of(table), table)


@compiles_as(_clear_scratch)
def forget_lookaheads(scratch: int) -> None:
    """Python needs no scratch space: each look-ahead there is an object of its own."""


@compiles_as(_copy_to_scratch)
def _copy(view: View) -> Table:
    """A writable table that begins as the view is."""
    return Table.copy_of(view)


@compiles_as(_seal_in_place)
def _seal(table: Table) -> View:
    """A table as a read-only view."""
    return View.copy_of(table)
