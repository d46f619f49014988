"""The Towers are a second row to build, which Nightmares knock down."""

from sim.compiler import compiled, inlined
from sim.game.base import PUT_ON_TOP
from sim.game.cards import COLOUR_NAMES, COLOURS, PER_COLOUR, TOWER, bit, card_of, colour_of
from sim.game.fields import Which
from sim.game.modules import CORROBORATED, LEVELS, Kind, Module
from sim.game.zones import BaseTable, ShortPile

__all__ = [
    "BUILD_TOWER",
    "COLLAPSE",
    "LEFT",
    "RIGHT",
    "TOWERS",
    "TOWER_SIDE",
    "neighbours",
    "tower_number",
]

MODULE = Module("towers")
MODULE.setting("towers", "off", "The Towers", words=LEVELS)
MODULE.preset("towers", CORROBORATED, "Also build a row of four Towers", towers="on")
MODULE.preset("towers-hard", CORROBORATED, "Nightmares strike a finished row too", towers="hard")

LEFT, RIGHT = range(2)
LOWEST_NUMBER = 3  # a colour's Towers are numbered 3, 4 and 5, and take its last three places
_NONE, _SUN, _MOON, _BOTH = range(4)  # an edge's symbols, as bits
_EDGES = (  # left and right
    ((_BOTH, _MOON), (_SUN, _MOON), (_NONE, _MOON)),  # red
    ((_MOON, _BOTH), (_MOON, _MOON), (_MOON, _NONE)),  # blue
    ((_SUN, _BOTH), (_SUN, _SUN), (_SUN, _NONE)),  # green
    ((_BOTH, _SUN), (_MOON, _SUN), (_NONE, _SUN)),  # brown
)
_EDGES_OF = {
    MODULE.card(
        f"{COLOUR_NAMES[colour]} tower {LOWEST_NUMBER + rank}",
        Kind.HELD,
        1,
        card_of(colour, TOWER + rank),
    ): edges
    for colour in COLOURS
    for rank, edges in enumerate(_EDGES[colour])
}
TOWERS = sum(map(bit, _EDGES_OF))
# For each side and each symbol, this is the set of Towers that show it there.
LEFT_SUNS, LEFT_MOONS, RIGHT_SUNS, RIGHT_MOONS = (
    sum(bit(tower) for tower, edges in _EDGES_OF.items() if edges[side] & symbol)
    for side in (LEFT, RIGHT)
    for symbol in (_SUN, _MOON)
)

# A discarded Tower shows as many cards as its number. The first of these is LOOK_DUE.
LOOKS_DUE = tuple(MODULE.pending(f"look at {LOWEST_NUMBER + rank}") for rank in range(3))

BUILD_TOWER = MODULE.decision(
    "build",
    "tower",
    "which Tower to build as your action",
    "builds {}",
    action="build {}",
    other_phrase="play {}",
    asked="Before `play`",
    choice="A Tower that fits, or `PASS`",
    has_after=True,
)
TOWER_SIDE = MODULE.decision(
    "tower side",
    "tower",
    "at which end of the row to put it",
    "puts it at the {} end of the row",
    completes=True,
    words=("left", "right"),
    has_subject=True,
    asked="After `BUILD_TOWER`",
    choice="`LEFT` or `RIGHT`, for `subject`",
    has_after=True,
)
COLLAPSE = MODULE.decision(
    "collapse",
    "collapse",
    "which Tower to lose to the Nightmare",
    "loses {} from the row",
    sentences={"pass": "keeps the Towers, so the Nightmare goes to Limbo"},
    pass_meaning="keep the Towers, and send the Nightmare to Limbo",
    asked="After a penalty",
    choice="A Tower to lose, or `PASS`, which sends the Nightmare to Limbo",
    has_after=True,
)
MODULE.also_asks = (PUT_ON_TOP,)


MODULE.field("towers", "The row, left to right", Which(TOWERS, first=4, last=True))


@inlined
def tower_number(card: int) -> int:
    """Return the number on a Tower, which is 3, 4 or 5."""
    return (card & (PER_COLOUR - 1)) - TOWER + LOWEST_NUMBER


@inlined
def neighbours(tower: int, side: int) -> int:
    """Return the set of Towers that may stand on one side of a Tower."""
    if side == RIGHT:
        clashing = LEFT_SUNS * (RIGHT_SUNS >> tower & 1) | LEFT_MOONS * (RIGHT_MOONS >> tower & 1)
    else:
        clashing = RIGHT_SUNS * (LEFT_SUNS >> tower & 1) | RIGHT_MOONS * (LEFT_MOONS >> tower & 1)
    return TOWERS & ~clashing


class TowerTable(BaseTable):
    """The Towers add their row to the table."""

    towers: ShortPile  # left to right

    @property
    @compiled
    def has_tower_set(self) -> bool:
        """Return whether four adjacent Towers have four colours."""
        for first in range(len(self.towers) - len(COLOURS) + 1):
            colours = 0
            for place in range(first, first + len(COLOURS)):
                colours |= bit(colour_of(self.towers.items[place]))
            if colours == bit(len(COLOURS)) - 1:
                return True
        return False
