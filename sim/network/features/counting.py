"""The small numbers that many blocks are indexed by: a card's kind, Doors needed, and the run."""

from sim.compiler import inlined
from sim.game.box import Table
from sim.game.cards import DOORS, KEY, KEYS, KINDS, MOON, NIGHTMARE, NO_CARD, SUN, WILD, bit, is_in
from sim.game.expansions.crossroads import DEAD_END
from sim.game.expansions.dreamcatchers import LOST_DREAM
from sim.game.expansions.oniverse import DENIZENS
from sim.game.expansions.premonitions import HAPPY_DREAM
from sim.game.zones import Settings

RUN_STATES = 6  # 1 to 3 cards missing from a colour's run; or no run, and a series of 2 to 4
_KINDS = [bit(NIGHTMARE), DOORS, KEYS, bit(LOST_DREAM), bit(HAPPY_DREAM), DENIZENS, bit(DEAD_END)]
_KINDS += [bit(NO_CARD), -1]
KIND_OF = tuple([is_in(card, kind) for kind in _KINDS].index(True) for card in range(KINDS))
KIND_COUNT = len(_KINDS)


@inlined
def need(rules: Settings, own: int, partners: int) -> int:
    """Count the Doors of a colour that a player can still gain, given those that each holds."""
    return rules.doors_per_colour - own - max(partners, 1) * rules.coop


@inlined
def own_need(table: Table, colour: int) -> int:
    """Count the Doors of a colour that the active player can still gain."""
    return need(table.rules, table.doors[colour], table.partner.doors[colour])


@inlined
def run_state(rules: Settings, run: int, run_colour: int, colour: int) -> int:
    """Return how far a colour is from a series."""
    is_running = (run > 0) & ((run_colour == colour) | (run_colour == WILD))
    without_run = 1 + min(max(rules.series_length, 2), 4)
    return min(rules.series_length - run, 3) - 1 if is_running else without_run


@inlined
def symbols_held(suns: int, moons: int, keys: int) -> int:
    """Return the set of symbols of which there are any."""
    return (suns > 0) << SUN | (moons > 0) << MOON | (keys > 0) << KEY
