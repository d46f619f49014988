"""Cards, as small integers that sort in the order red, blue, green, brown; Sun, Moon, Key.

A set of cards is a bit mask. The numbers that no card takes are choices such as PASS.
"""

from sim.compiler import each, inlined
from sim.game.rules import COLOUR_NAMES

RED, BLUE, GREEN, BROWN, WILD, NO_COLOUR = range(6)
COLOURS = (RED, BLUE, GREEN, BROWN)

SUN, MOON, KEY, GLYPH, DOOR, TOWER, NO_SYMBOL = range(7)
SYMBOL_NAMES = ("sun", "moon", "key", "glyph", "door")

COLOUR_BITS = 3
PER_COLOUR = 1 << COLOUR_BITS
KINDS = 64  # rows of counts have a place for every choice, so any choice is a safe index

ONIVERSE_DOOR = WILD * PER_COLOUR + DOOR
NIGHTMARE, LOST_DREAM, HAPPY_DREAM, DEAD_END = range(40, 44)
ARCHITECT, CYCLOBOT, SQUIRREL_SPIES, HARPOON_HUNTER = range(44, 48)
HAMMER_BIRD, CHROMATIC_CHAOS, MIRROR, TREASURE_KEEPER = range(48, 52)
DENIZEN_NAMES = (
    *("architect", "cyclobot", "squirrel spies", "harpoon hunter"),
    *("hammer bird", "chromatic chaos", "mirror", "treasure keeper"),
)
TOWER_NUMBERS = (3, 4, 5)  # a colour's Towers take its last three places

REVEAL, NEW_HAND, ACCEPT = 56, 57, 58
NO_CARD = 61
PASS = 62


@inlined
def card_of(colour: int, symbol: int) -> int:
    """The card of a colour and a symbol: `card_of(RED, KEY)`."""
    return colour * PER_COLOUR + symbol


@inlined
def colour_of(card: int) -> int:
    """RED, BLUE, GREEN or BROWN; WILD for a Crossroad; NO_COLOUR for anything else."""
    return min(card >> COLOUR_BITS, NO_COLOUR)


@inlined
def symbol_of(card: int) -> int:
    """SUN, MOON, KEY, GLYPH, DOOR or TOWER; NO_SYMBOL for anything else."""
    return min(card & (PER_COLOUR - 1), TOWER) if card < NIGHTMARE else NO_SYMBOL


@inlined
def bit(choice: int) -> int:
    """The set that holds just this card or choice."""
    return 1 << choice


@inlined
def is_in(choice: int, choices: int) -> bool:
    """Whether a set, such as `view.held` or LOCATIONS, holds a card or choice."""
    return (choices >> choice) & 1 != 0


SUNS = sum(bit(card_of(colour, SUN)) for colour in (*COLOURS, WILD))
MOONS, KEYS, GLYPHS, DOORS = (SUNS << symbol for symbol in (MOON, KEY, GLYPH, DOOR))
LOCATIONS = SUNS | MOONS | KEYS | GLYPHS
TOWERS = sum(bit(card_of(colour, TOWER) + rank) for colour in COLOURS for rank in range(3))
CROSSROADS = sum(bit(card_of(WILD, symbol)) for symbol in (SUN, MOON, KEY))
DENIZENS = sum(bit(card) for card in range(ARCHITECT, TREASURE_KEEPER + 1))
DREAMS = bit(NIGHTMARE) | bit(LOST_DREAM) | bit(HAPPY_DREAM) | DENIZENS
HELD = LOCATIONS | TOWERS | bit(DEAD_END)  # the cards that stay in a hand
EXPANSION_CARDS = GLYPHS | TOWERS | CROSSROADS | DREAMS ^ bit(NIGHTMARE)
EXPANSION_CARDS |= bit(ONIVERSE_DOOR) | bit(DEAD_END)


@inlined
def of_colour(colour: int) -> int:
    """The set of all the cards of a colour; empty for NO_COLOUR."""
    return (bit(PER_COLOUR) - 1) * (colour < NO_COLOUR) << card_of(colour, SUN)


@inlined
def is_location(card: int) -> bool:
    """Whether a card is a Sun, Moon, Key or Glyph; a Crossroad counts."""
    return is_in(card, LOCATIONS)


@inlined
def tower_number(card: int) -> int:
    """3, 4 or 5."""
    return (card & (PER_COLOUR - 1)) - TOWER + TOWER_NUMBERS[0]


NAMES = {
    **{
        card_of(colour, symbol): f"{colour_name} {symbol_name}"
        for colour, colour_name in enumerate(COLOUR_NAMES)
        for symbol, symbol_name in enumerate(SYMBOL_NAMES)
    },
    **{
        card: f"{COLOUR_NAMES[colour_of(card)]} tower {tower_number(card)}" for card in each(TOWERS)
    },
    **{card: f"crossroad {SYMBOL_NAMES[symbol_of(card)]}" for card in each(CROSSROADS)},
    **dict(zip(each(DENIZENS), DENIZEN_NAMES, strict=True)),
    ONIVERSE_DOOR: "oniverse door",
    NIGHTMARE: "nightmare",
    LOST_DREAM: "lost dream",
    HAPPY_DREAM: "happy dream",
    DEAD_END: "dead end",
    ACCEPT: "accept",
    REVEAL: "reveal",
    NEW_HAND: "hand",
    NO_CARD: "unknown",
    PASS: "pass",
}


def name(card: int) -> str:
    """A card or choice in words: `red sun`, `nightmare`, `pass`. For plain Python only."""
    return NAMES[card]
