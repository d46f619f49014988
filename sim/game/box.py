"""The parts of the box, and all that they declare, joined."""

from collections.abc import Iterable, Mapping
from operator import itemgetter
from typing import TypeVar

from sim import parsing
from sim.compiler import copy_bytes, inlined, is_expanded
from sim.game import new_cards
from sim.game.base import BASE, SHARED_RULES
from sim.game.cards import DOORS, LOCATIONS, NEW_CARDS, bit
from sim.game.expansions import (
    book,
    coop,
    crossroads,
    dreamcatchers,
    glyphs,
    incubus,
    oniverse,
    premonitions,
    towers,
)
from sim.game.modules import PROVISIONAL, Decision, Kind, Module, Preset

# Where several modules act at one moment, they do so in this order.
IN_ORDER = coop, glyphs, crossroads, towers, book, premonitions, oniverse, dreamcatchers, incubus
MODULES: dict[str, Module] = {one.MODULE.name: one.MODULE for one in IN_ORDER}
EXPANSIONS = tuple(name for name in MODULES if name not in ("coop", "incubus"))


class Table(
    new_cards.CardTable,
    incubus.IncubusTable,
    dreamcatchers.CatcherTable,
    premonitions.PremonitionTable,
    book.BookTable,
    towers.TowerTable,
    coop.CoopTable,
    oniverse.OniverseTable,
):
    """All that the active player may know, under any rules."""


class Unseen(premonitions.Reserve, oniverse.UnusedDenizens, coop.PartnersCards):
    """The expansions' pieces that are hidden from the player, apart from the deck."""


Item = TypeVar("Item")
ADDITIONS = MODULES | {new_cards.MODULE.name: new_cards.MODULE}  # all that can join the base game
_PARTS = BASE, SHARED_RULES, *ADDITIONS.values()


def _numbered(declared: Iterable[Mapping[int, Item]]) -> dict[int, Item]:
    """Join what the modules have declared, in the order of its numbers."""
    return dict(sorted((pair for some in declared for pair in some.items()), key=itemgetter(0)))


def family(name: str) -> int:
    """Return the set of the cards that the modules have declared as one family."""
    return sum(part.families.get(name, 0) for part in _PARTS)


def decisions_that(trait: str) -> int:
    """Return the set of the decisions that have a trait."""
    return sum(bool(getattr(one, trait)) << number for number, one in enumerate(DECISIONS))


def _cards(*kinds: Kind) -> int:
    declared = _numbered(part.cards for part in _PARTS)
    return sum(bit(card) for card, kind in declared.items() if kind in kinds)


HELD, STUCK, DREAMS = _cards(Kind.HELD, Kind.STUCK), _cards(Kind.STUCK), _cards(Kind.DREAM)
EXPANSION_CARDS = (_cards(*Kind) | LOCATIONS | sum(map(bit, NEW_CARDS))) & ~sum(
    map(bit, BASE.cards)
)
VITAL = DOORS | sum(part.vital for part in _PARTS)  # a game is lost once one is discarded
((DEALING, DEALT),) = ((part.name, part.dealt) for part in _PARTS if part.dealt)
DEALT_CARDS = DEALT.cards
EVENT_KINDS = _numbered(part.events for part in _PARTS)

# What `without` takes, each with its module.
PIECES = {parsing.dashed(one.name): part for part in _PARTS for one in part.pieces}
BASE.setting("without", (), "Denizens, Premonitions and spells left out", words=tuple(PIECES))
SETTINGS = {name: one for part in _PARTS for name, one in part.settings.items()}
PRESETS = {name: one for part in _PARTS for name, one in part.presets.items()}
PRESETS["all"] = Preset(
    {name: PRESETS[name].changes[name] for name in EXPANSIONS}, PROVISIONAL, "The seven expansions"
)
ALIASES = {"co-op": "coop", **incubus.ALIASES}  # other things that people type for a preset

_DECISIONS = _numbered(part.decisions for part in _PARTS)
DECISIONS = [_DECISIONS[number] for number in range(len(_DECISIONS))]
BY_NAME = {decision.name: decision for decision in DECISIONS}
# A slot's place here picks its random stream.
SLOTS = tuple(dict.fromkeys(decision.slot for decision in DECISIONS if decision.slot))
BASE_SLOTS, EXPANSION_SLOTS = SLOTS[:5], SLOTS[5:]

# Compiled code reads these traits of the decisions.
SLOT_OF = tuple(SLOTS.index(decision.slot or SLOTS[0]) for decision in DECISIONS)
SEARCHED_BY = tuple(decision.searches for decision in DECISIONS)
PICKS_FROM_SEEN = decisions_that("from_seen")
COMPLETING = decisions_that("completes")
ASKS_WHAT_SHOWED = sum((not one.slot) << number for number, one in enumerate(DECISIONS))

TABLE_BYTES = Table.size_in_bytes()
BOX_BYTES = Table.offset_of("on_table")  # the part that a game without new cards uses
BASE_BYTES = Table.offset_of("subject")  # the part that a base game uses


@inlined
def copy_table(target: Table, source: Table) -> None:
    """Overwrite one table with another, leaving out what its rules never use."""
    if not is_expanded(source):
        copy_bytes(target, source, BASE_BYTES)
    elif source.rules.new_cards:
        copy_bytes(target, source, TABLE_BYTES)
    else:
        copy_bytes(target, source, BOX_BYTES)


@inlined
def holdable(table: Table) -> int:
    """Return the set of cards that stay in a hand, a designer's included."""
    return HELD | table._new_held if is_expanded(table) else HELD


def asked_by(module: Module) -> list[Decision]:
    """List the decisions that a module can lead to."""
    return [DECISIONS[number] for number in (*module.decisions, *module.also_asks)]


def where_asked(slot: str) -> str:
    """Say which rules use a slot that the base game lacks."""
    if slot == new_cards.SLOT:
        return "needs --cards FILE.py, or --rules promos"
    presets = dict.fromkeys(
        "+".join(filter(None, (name, other)))
        for name, module in MODULES.items()
        for decision in asked_by(module)
        if decision.slot == slot
        for other in decision.also_needs or ("",)
    )
    return f"needs --rules {' or '.join(presets)}"
