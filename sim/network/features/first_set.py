"""The first feature set, for the solo base game. It is kept for the weights that name it."""

import math

from sim.compiler import compiled, inlined
from sim.game import zones
from sim.game.cards import COLOURS, DOOR, KEY, MOON, NIGHTMARE, SUN, card_of, colour_of, symbol_of
from sim.game.table import Table
from sim.network.features.groups import WHOLE, Features, Group
from sim.network.handle import Limits

# The most of each that a feature can tell apart.
MAX_SUNS, MAX_MOONS, MAX_KEYS, MAX_DOORS, MAX_NIGHTMARES = 15, 9, 7, 3, 23
MAX_LOCATIONS = 95
KNOWN_DEPTH = 4

NEED, SYMBOLS, PENDING = MAX_DOORS + 1, 4, 4  # how many values each takes
DOORS_MISSING = len(COLOURS) * MAX_DOORS + 1

SHAPES: dict[int, tuple[int, ...]] = {}  # of each family, by its first feature


def _family(*shape: int) -> int:
    """Reserve a feature for each combination of some values, and return the first."""
    first = sum(map(math.prod, SHAPES.values()))
    SHAPES[first] = shape
    return first


# For each colour, nearly all by the Doors that it still needs.
HAND = _family(NEED, 4, 3, 3)  # Suns, Moons and Keys held
SUNS_LEFT = _family(NEED, MAX_SUNS + 1)
MOONS_AND_KEYS_LEFT = _family(NEED, MAX_MOONS + 1, MAX_KEYS + 1)
DOORS_LEFT = _family(NEED, NEED, 2)  # in the deck; and whether a Key of the colour is held
RUN = _family(3, 4, SYMBOLS, 8)  # cards missing; last symbol; which symbols are held
KNOWN = _family(KNOWN_DEPTH + 1, SYMBOLS, 2)  # depth, or not yet placed; symbol; whether needed
# For the whole.
LOCATIONS_LEFT = _family(MAX_LOCATIONS + 1)
NIGHTMARES_LEFT = _family(MAX_NIGHTMARES + 1, 4)  # and Keys held
PACE = _family(DOORS_MISSING, MAX_LOCATIONS // 4 + 1)
KEYS_LEFT = _family(len(COLOURS) * MAX_KEYS + 1)
NEXT_DRAWS = _family(PENDING, 6, 3)  # empty places; Limbo empty, with Doors, with Nightmares
KNOWN_KIND = _family(KNOWN_DEPTH + 1, 4, PENDING)  # depth; Nightmare, Door, Key or other
FEATURES = sum(map(math.prod, SHAPES.values()))


def highest_values(limits: Limits, hand_size: int) -> dict[int, tuple[int, ...]]:
    """For each family that the limits bound, the most that its leading values reach in a game."""
    spare = limits.locations - hand_size + 1
    return {
        HAND: (limits.doors,),
        SUNS_LEFT: (limits.doors, limits.suns),
        MOONS_AND_KEYS_LEFT: (limits.doors, limits.moons, limits.keys),
        DOORS_LEFT: (limits.doors, limits.doors),
        RUN: (min(limits.doors, 2),),
        LOCATIONS_LEFT: (spare,),
        NIGHTMARES_LEFT: (limits.nightmares,),
        PACE: (len(COLOURS) * limits.doors, spare >> 2),
        KEYS_LEFT: (len(COLOURS) * limits.keys,),
    }


@compiled
def describe(table: Table, limits: Limits, features: Features) -> None:
    """Fill `features` with those that are active in a position."""
    for colour in range(len(COLOURS)):
        _describe_colour(table, colour, limits, features.groups[colour])
    _describe_whole(table, limits, features.groups[WHOLE])
    for depth in range(min(len(table.top), KNOWN_DEPTH)):
        _describe_known(table, table.top.items[depth], depth, features)
    for card in table.seen:
        _describe_known(table, card, KNOWN_DEPTH, features)


@inlined
def _need(table: Table, colour: int) -> int:
    """How many more Doors a colour needs."""
    return table.rules.doors_per_colour - table.doors[colour]


@inlined
def _last_symbol(table: Table) -> int:
    """The symbol that ends the Labyrinth, with one value for all but Sun, Moon and Key."""
    return min(table.last_symbol, SYMBOLS - 1)


@inlined
def _cards_missing(table: Table) -> int:
    """From the run's series, or 0 if there is no run."""
    return min(table.rules.series_length - table.run, 3) * (table.run > 0)


@inlined
def _describe_colour(table: Table, colour: int, limits: Limits, group: Group) -> None:
    """Start a colour's group: what is held, what is left, and its run."""
    sun, moon, key = card_of(colour, SUN), card_of(colour, MOON), card_of(colour, KEY)
    need = min(_need(table, colour), limits.doors)
    suns, moons, keys = min(table.hand[sun], 3), min(table.hand[moon], 2), min(table.hand[key], 2)
    moons_left, keys_left = min(table.deck[moon], limits.moons), min(table.deck[key], limits.keys)
    doors_left = min(table.deck[card_of(colour, DOOR)], need)
    missing = _cards_missing(table) * (table.run_colour == colour)
    held = (suns > 0) + 2 * (moons > 0) + 4 * (keys > 0)
    group.size = 0
    group.add(HAND + ((need * 4 + suns) * 3 + moons) * 3 + keys)
    group.add(SUNS_LEFT + need * (MAX_SUNS + 1) + min(table.deck[sun], limits.suns))
    group.add(
        MOONS_AND_KEYS_LEFT + (need * (MAX_MOONS + 1) + moons_left) * (MAX_KEYS + 1) + keys_left
    )
    group.add(DOORS_LEFT + (need * NEED + doors_left) * 2 + (keys > 0))
    group.add(RUN + ((min(need, 2) * 4 + missing) * SYMBOLS + _last_symbol(table)) * 8 + held)


@inlined
def _describe_whole(table: Table, limits: Limits, group: Group) -> None:
    """Start the whole's group: the time, Nightmares and Keys left, and the draws due."""
    locations = table.deck_size - table.deck[NIGHTMARE]
    for colour in range(len(COLOURS)):
        locations -= table.deck[card_of(colour, DOOR)]
    empty = table.rules.hand_size - table.cards_in_hand
    spare = min(max(locations - empty + 1, 0), limits.locations)  # 0: the refill cannot succeed
    nightmares = min(table.deck[NIGHTMARE] + table.limbo[NIGHTMARE], limits.nightmares)
    missing = min(table.rules.doors_to_win - table.door_count, len(COLOURS) * limits.doors)
    limbo = (table._in_limbo != 0) + (table.limbo[NIGHTMARE] > 0)
    group.size = 0
    group.add(LOCATIONS_LEFT + spare)
    group.add(NIGHTMARES_LEFT + nightmares * 4 + min(zones.keys_in(table.hand), 3))
    group.add(PACE + missing * (MAX_LOCATIONS // 4 + 1) + (spare >> 2))
    group.add(KEYS_LEFT + min(zones.keys_in(table.deck), len(COLOURS) * limits.keys))
    group.add(NEXT_DRAWS + (table.pending * 6 + min(empty, 5)) * 3 + limbo)


@compiled
def _describe_known(table: Table, card: int, depth: int, features: Features) -> None:
    """Add a card that is known to lie at some depth, or is seen and not yet placed."""
    kind = 0
    if card != NIGHTMARE:
        mark = min(symbol_of(card), SYMBOLS - 1)
        is_needed = _need(table, colour_of(card)) > 0
        features.groups[colour_of(card)].add(KNOWN + (depth * SYMBOLS + mark) * 2 + is_needed)
        kind = 1 if symbol_of(card) == DOOR else 2 if symbol_of(card) == KEY else 3
    features.groups[WHOLE].add(KNOWN_KIND + (depth * 4 + kind) * PENDING + table.pending)
