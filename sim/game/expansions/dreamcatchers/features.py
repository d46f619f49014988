"""The network's features for the catchers and the Lost Dreams."""

from sim.compiler import Row
from sim.game import zones
from sim.game.box import Table
from sim.game.cards import (
    COLOURS,
    DOOR,
    DOORS,
    NIGHTMARE,
    card_of,
)
from sim.game.expansions.dreamcatchers import LOST_DREAM, MODULE
from sim.game.features.base import (
    RUN_STATES,
    describe_module,
    run_state,
)
from sim.game.features.blocks import WHOLE, Features, block

FOUR = len(COLOURS)

DOORS_CAUGHT = block("doors_caught", 3, 3)  # apart from Lost Dreams, and with them
CATCHERS = block("catchers", 5, 5, 2, 5)  # left; empty; whether Limbo needs one; Failsafe Books
DREAMS_MISSING = block("dreams_missing", 7, 2, 5)  # one in Limbo; catchers that hold none
DREAM_PACE = block("dream_pace", 5, 5, 20)  # Lost Dreams and Doors missing; cards left
CATCHER_ROOM = block("catcher_room", 5, 5, 8, 3)  # missing; empty; Doors in the deck; Books
LIMBO = block("limbo", 3, 3, 2, 3)  # its Lost Dreams, Doors and Nightmares; empty catchers
CAUGHT_RUN = block("caught_run", 3, RUN_STATES, 2)  # of a colour with a Door on a catcher
CATCHER = block("catcher", 3, 3, 3, 2)  # Lost Dreams, Doors, Nightmares, others


@MODULE.at(describe_module)
def _describe_catchers(table: Table, hand: Row, features: Features) -> None:
    whole, left = features.groups[WHOLE], table.catchers_left
    empty, without_dreams, missing = left, left, table.rules.lost_dreams
    apart = with_dreams = 0  # a byte for each colour's Doors
    for number in range(left):
        catcher = table.catchers[number]
        if catcher.size:
            dreams, nightmares = catcher.cards[LOST_DREAM], catcher.cards[NIGHTMARE]
            doors = zones.count_of(catcher.cards, DOORS)
            others = catcher.size - dreams - doors - nightmares
            whole.add(CATCHER, (dreams, doors, nightmares, others))
            empty -= 1
            missing -= dreams
            caught = 0
            for colour in range(FOUR):
                caught += catcher.cards[card_of(colour, DOOR)] << 8 * colour
            if dreams:
                without_dreams -= 1
                with_dreams += caught
            else:
                apart += caught
    for colour in range(FOUR):
        alone, beside = apart >> 8 * colour & 255, with_dreams >> 8 * colour & 255
        features.groups[colour].add(DOORS_CAUGHT, (alone, beside))
        if alone + beside:
            run = run_state(table.rules, table.run, table.run_colour, colour)
            features.groups[colour].add(CAUGHT_RUN, (alone, run, beside))
    doors_missing, limbo = table.rules.doors_to_win - table.door_count, table.limbo
    whole.add(DREAM_PACE, (missing, doors_missing, table.deck_size >> 2))
    doors = zones.count_of(table.deck, DOORS)
    whole.add(CATCHER_ROOM, (missing, empty, doors, table.failsafe_books))
    if table._in_limbo:
        doors = zones.count_of(limbo, DOORS)
        whole.add(LIMBO, (limbo[LOST_DREAM], doors, limbo[NIGHTMARE], empty))
    whole.add(CATCHERS, (left, empty, 1 * (table._in_limbo != 0), table.failsafe_books))
    whole.add(DREAMS_MISSING, (missing, table.limbo[LOST_DREAM], without_dreams))
