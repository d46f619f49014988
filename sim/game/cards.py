"""A card is a small integer. Cards sort as red, blue, green, brown, and then Sun, Moon, Key.

A set of cards is a bit mask. The numbers that no card takes are choices such as PASS.
"""

from contextvars import ContextVar
from typing import NamedTuple

from sim.compiler import Row, inlined
from sim.game.numbering import SPARE_CARDS

RED, BLUE, GREEN, BROWN, WILD, NO_COLOUR = range(6)
COLOURS = (RED, BLUE, GREEN, BROWN)
COLOUR_NAMES = ("red", "blue", "green", "brown")
SUN, MOON, KEY, GLYPH, DOOR, TOWER, NO_SYMBOL = range(7)
SYMBOL_NAMES = ("sun", "moon", "key", "glyph", "door")

COLOUR_BITS = 3
PER_COLOUR = 1 << COLOUR_BITS
KINDS = 64  # rows of counts have a place for every choice, so any choice is a safe index

NIGHTMARE = 40  # the cards from here on have no colour or symbol
REVEAL, NEW_HAND, ACCEPT = 56, 57, 58
# A rule set gives these to its designer's cards, in order. The later ones are the Denizens' too.
NEW_CARDS = (*SPARE_CARDS, *range(44, 50))
NO_CARD = 61
PASS = 62

_ONLY_NEW = {WILD * PER_COLOUR + GLYPH, *range(KINDS, 2 * KINDS)}

# Each module adds the names of its cards.
NAMES = {ACCEPT: "accept", REVEAL: "reveal", NEW_HAND: "hand", NO_CARD: "unknown", PASS: "pass"}


class NewWords(NamedTuple):
    """The words for a designer's cards, which differ from one rule set to the next."""

    names: tuple[tuple[int, str], ...] = ()  # of each card by its number, and of KINDS + each owner
    labels: tuple[str, ...] = ()  # of all that the cards let a player choose
    offered: tuple[str, ...] = ()  # the labels of the open decision


NO_NEW_WORDS = NewWords()
new_words = ContextVar("new_words", default=NO_NEW_WORDS)


def name(card: int) -> str:
    """Return a card or choice in words, such as `red sun` or `pass`. It does not compile."""
    for number, word in new_words.get().names:
        if number == card:
            return word
    return NAMES.get(card, "new card") if card in NEW_CARDS or card in _ONLY_NEW else NAMES[card]


def owner_name(owner: int) -> str:
    """Return the name of one of a designer's cards or rules, given its place among them."""
    return name(KINDS + owner)


def counted_cards(counts: Row) -> list[str]:
    """Return the names of the cards in a row of counts, one for each copy."""
    return [name(card) for card, copies in enumerate(counts) if copies for _ in range(copies)]


def counted_doors(by_colour: Row) -> list[str]:
    """Return the names of the Doors in a row of counts by colour, one for each copy."""
    colours = (colour for colour in (*COLOURS, WILD) for _ in range(by_colour[colour]))
    return [name(card_of(colour, DOOR)) for colour in colours]


@inlined
def card_of(colour: int, symbol: int) -> int:
    """Return the card of a colour and a symbol, as in `card_of(RED, KEY)`."""
    return colour * PER_COLOUR + symbol


@inlined
def colour_of(card: int) -> int:
    """Return RED, BLUE, GREEN or BROWN; WILD for a card of any colour; or else NO_COLOUR."""
    return min(card >> COLOUR_BITS, NO_COLOUR)


@inlined
def symbol_of(card: int) -> int:
    """Return SUN, MOON, KEY, GLYPH, DOOR or TOWER; or else NO_SYMBOL."""
    return min(card & (PER_COLOUR - 1), TOWER) if card < NIGHTMARE else NO_SYMBOL


@inlined
def bit(choice: int) -> int:
    """Return the set that holds just this card or choice."""
    return 1 << choice


@inlined
def is_in(choice: int, choices: int) -> bool:
    """Return whether a set, such as `view.held` or LOCATIONS, holds a card or choice."""
    return (choices >> choice) & 1 != 0


SUNS = sum(bit(card_of(colour, SUN)) for colour in (*COLOURS, WILD))
MOONS, KEYS, GLYPHS, DOORS = (SUNS << symbol for symbol in (MOON, KEY, GLYPH, DOOR))
LOCATIONS = SUNS | MOONS | KEYS | GLYPHS
WILD_KEY, WILD_DOOR = card_of(WILD, KEY), card_of(WILD, DOOR)
YES_OR_NO = bit(ACCEPT) | bit(PASS)


@inlined
def of_colour(colour: int) -> int:
    """Return the set of all the cards of a colour, which is empty for NO_COLOUR."""
    return (bit(PER_COLOUR) - 1) * (colour < NO_COLOUR) << card_of(colour, SUN)


@inlined
def is_location(card: int) -> bool:
    """Return whether a card is a Sun, Moon, Key or Glyph, as a Crossroad is."""
    return is_in(card, LOCATIONS)
