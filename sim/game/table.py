"""The table: everything that a player may know."""

from typing import Annotated

from sim.compiler import Byte, Pile, Record, Row, Rows, Short, copy_bytes, inlined, is_expanded
from sim.game.cards import KINDS, PER_COLOUR
from sim.game.rules import MAX_CARDS

HARD = 2
MAX_LOOK = 10
CATCHER_COUNT = 4

Counts = Annotated[Row, KINDS]  # copies of each card
ByColour = Annotated[Row, PER_COLOUR]

# What a look-ahead stops short of, because it would turn up unseen cards.
NOTHING, PROPHECY_DUE, REVEAL_DUE, NEW_HAND_DUE, INCANTATION_DUE, LOOK_DUE = range(6)
# A blind game also stops before these. There, LOOK_DUE is for a Tower numbered 3, and the next two
# for a 4 and a 5. ACTION_DUE follows the spells, books and Denizens that come before an action.
SPYING_DUE, HARPOON_DUE, PARADOX_DUE, FORESIGHT_DUE = range(LOOK_DUE + 3, LOOK_DUE + 7)
CHARGE_DUE, TURN_UP_DUE, ACTION_DUE = range(FORESIGHT_DUE + 1, FORESIGHT_DUE + 4)
# When a spell is on offer.
BEFORE_ACTION, BEFORE_REFILL, AT_DOOR, AT_NIGHTMARE = range(4)


class SeenCards(Pile):
    """A pile with room for the longest look at the deck."""

    items: Annotated[Row, MAX_LOOK]


class TopCards(Pile):
    """A pile with room for the known top of the deck."""

    items: Annotated[Row, 62]


class LongPile(Pile):
    """A pile with room for every card in the game."""

    items: Annotated[Row, MAX_CARDS]


class ShortPile(Pile):
    """A pile with room for the row of Towers or of Goals."""

    items: Annotated[Row, 32]


class Side(Record):
    """What the expansions add to each player's side of the table."""

    denizens: ByColour  # how many of each are rallied; `view.rallied` reads it
    stored: SeenCards  # with Treasure Keepers
    _in_series: Annotated[Rows[int], 8]  # a bit for each card of the Labyrinth


class Partner(Record):
    """The other player's side of the table, in co-op."""

    hand: Counts  # personal cards only; all 0 when hands are closed
    doors: ByColour
    last_symbol: Byte
    run_colour: Byte
    run: Byte
    side: Side
    labyrinth: LongPile


class Catcher(Record):
    """A Dreamcatcher, with the cards that lie on it."""

    size: Short
    cards: Counts


class Settings(Record):
    """The rules in force."""

    hand_size: Byte
    prophecy_size: Byte
    reveal_size: Byte
    series_length: Byte
    doors_per_colour: Byte
    doors_to_win: Byte
    nightmares: Byte
    any_key_opens_door: bool
    shuffle_after_failed_search: bool
    coop: bool
    open_hands: bool
    glyphs: bool
    crossroads: Byte  # 0 off, 1 on, 2 hard; and so are the next three
    towers: Byte
    book: Byte
    dreamcatchers: Byte
    premonitions: bool
    premonitions_face_up: Byte
    oniverse: bool
    denizens: Byte  # dealt into the deck; 0 without their expansion, as is the next
    lost_dreams: Byte
    incubus: Byte  # 0 off, then the three levels
    _has_modules: bool
    penalties: int  # the set of choices that may pay for a Nightmare
    preferred_penalties: int  # the part of it that must be used when it can be


class Table(Record):
    """The cards in every zone, the rules and the open decision, from the active player's side."""

    rules: Settings
    _scratch: int  # where look-aheads are kept

    _options: int  # the open decision's legal answers
    held: int  # the set of cards in hand
    _in_limbo: int  # the set of cards in Limbo
    decision: Byte
    drawn: Byte  # the Door or Dream being resolved
    pending: Byte
    won: bool

    turn: Short
    deck_size: Short
    cards_in_hand: Byte
    door_count: Byte
    last_symbol: Byte
    run_colour: Byte
    run: Byte  # cards so far towards the next series
    placed: Byte  # seen cards already put back
    doors: ByColour
    seen: SeenCards  # cards being looked at, top first; they still count as in the deck

    hand: Counts
    deck: Counts
    limbo: Counts
    discards: Counts
    top: TopCards  # the known top of the deck, next card first
    labyrinth: LongPile

    # The rest is for the expansions, and stays 0 in a base game.
    subject: Byte  # the card that the open decision is about
    occasion: Byte
    bottom: LongPile  # the known bottom of the deck, upper card first
    side: Side

    player: Byte
    _secret: Byte  # marks a known card as this player's, when hands are closed
    shared_count: Byte
    shared: Counts  # the part of `hand` that both players hold
    partner: Partner

    towers: ShortPile  # left to right

    goals: ShortPile  # their colours, left to right
    goals_met: int  # a set of places
    first_goal: Byte  # the place picked first, while two Goals are being swapped
    _rest_go_under: bool  # in a Paradoxical Prophecy, where only one card goes on top
    missed_goal: bool  # in a look-ahead: the Door went to Limbo for being out of turn
    removed: Counts  # paid for spells

    premonitions: Short  # the set that is face up
    premonitions_hidden: Byte

    catchers_left: Byte
    failsafe_books: Byte
    catchers: Annotated[Rows[Catcher], CATCHER_COUNT]

    incubus_ready: bool
    charge: SeenCards


TABLE_BYTES = Table.size_in_bytes()
BASE_BYTES = Table.offset_of("subject")  # the part that a base game uses


@inlined
def copy_table(target: Table, source: Table) -> None:
    """Overwrite one table with another, leaving out what a base game never uses."""
    copy_bytes(target, source, TABLE_BYTES if is_expanded(source) else BASE_BYTES)
