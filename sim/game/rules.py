"""A rule set is a checked value for every setting."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import Any

from sim import parsing
from sim.compiler import each
from sim.errors import InputError, unknown
from sim.game.base import BASE, PAY_NIGHTMARE
from sim.game.box import MODULES, PRESETS, SETTINGS, SLOTS, asked_by
from sim.game.cards import COLOUR_NAMES, DOOR, DOORS, RED, card_of
from sim.game.modules import STANDINGS, Module
from sim.game.zones import MAX_CARDS

ALWAYS_PAYABLE = {"reveal", "hand"}
MAX_BASE_CARDS = 190  # before the expansions add theirs

# One name that sets all four colours.
SHORTHANDS = {
    kind: tuple(f"{colour}_{kind}" for colour in COLOUR_NAMES) for kind in ("suns", "moons", "keys")
}


def setting_name(text: str) -> str:
    """Return the standard name of a setting or shorthand, however it was typed."""
    name = parsing.key(text)
    if name not in SETTINGS and name not in SHORTHANDS:
        raise unknown("setting", name, [*SETTINGS, *SHORTHANDS], listed_by="rules")
    return name


def read_setting(name: str, value: object) -> Any:
    """Check a value for a setting or shorthand, and return it in its standard form."""
    return SETTINGS[SHORTHANDS.get(name, (name,))[0]].read(name, value)


class Rules(Mapping[str, Any]):
    """This is a checked rule set, such as `Rules(nightmares=12)`, with defaults for the rest."""

    def __init__(self, /, **changes: object) -> None:
        self._values = {name: setting.default for name, setting in SETTINGS.items()}
        self._values |= _read(changes)
        _check(self)

    def replace(self, /, **changes: object) -> "Rules":
        """Return these rules with some settings changed."""
        return Rules(**(self._values | _read(changes)))

    def changes(self) -> dict[str, Any]:
        """Return the settings that differ from the base game."""
        return {name: value for name, value in self.items() if value != SETTINGS[name].default}

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return hash(tuple(self._values.values()))

    def __str__(self) -> str:
        changes = (f"{name}={setting_text(value)}" for name, value in self.changes().items())
        return ", ".join(changes) or "base"

    def __repr__(self) -> str:
        return f"Rules({', '.join(f'{name}={value!r}' for name, value in self.changes().items())})"

    @cached_property
    def modules(self) -> tuple[str, ...]:
        """Return the parts of the box that are in play, besides the base game."""
        return tuple(name for name in MODULES if self[name] not in (False, "off"))

    @property
    def is_expanded(self) -> bool:
        """Return whether anything beyond the solo base game is in play."""
        return bool(self.modules)

    @cached_property
    def deck(self) -> Counter[int]:
        """Return the copies of each card in the deck, but for those that set-up deals at random."""
        return sum((self._cards_of(MODULES[name]) for name in self.modules), self._cards_of(BASE))

    def _cards_of(self, module: Module) -> Counter[int]:
        copies = module.copies.items()
        return Counter({card: self[one] if isinstance(one, str) else one for card, one in copies})

    @property
    def locations(self) -> int:
        """Count the deck's Suns, Moons and Keys, before any expansion adds to it."""
        return sum(self[name] for names in SHORTHANDS.values() for name in names)

    @property
    def doors_of_each_colour(self) -> int:
        """Return `doors_per_colour`, with any Doors that an expansion adds."""
        return self.deck[card_of(RED, DOOR)]

    @property
    def doors_to_win(self) -> int:
        """Count all the Doors."""
        return sum(self.deck[door] for door in each(DOORS))


@cache
def slots_in_play(rules: Rules) -> tuple[str, ...]:
    """Return the slots that some rules make use of."""
    modules = BASE, *(MODULES[name] for name in rules.modules)
    asked = (decision for module in modules for decision in asked_by(module))
    slots = {
        one.slot for one in asked if not one.also_needs or {*one.also_needs} & {*rules.modules}
    }
    return tuple(slot for slot in SLOTS if slot in slots)


def standing(rules: Rules) -> str:
    """Return the standing of the least attested part in play."""
    in_play = (
        preset.standing
        for preset in PRESETS.values()
        if all(rules[name] == value for name, value in preset.changes.items())
    )
    return max(in_play, key=list(STANDINGS).index)


def setting_text(value: object) -> str:
    """Return a setting's value as `--set` takes it."""
    if isinstance(value, tuple):
        return "+".join(value)
    return value if isinstance(value, str) else str(value).lower()


def _read(changes: Mapping[str, object]) -> dict[str, Any]:
    """Check settings, and give them standard names. A colour's own setting beats a shorthand."""
    named: dict[str, Any] = {}
    for text, value in changes.items():
        name = setting_name(text)
        if name in named:
            raise InputError(f"{name} is set twice; keep one")
        named[name] = read_setting(name, value)
    general = {one: value for name, value in named.items() for one in SHORTHANDS.get(name, ())}
    return general | {name: value for name, value in named.items() if name in SETTINGS}


def _check(rules: Rules) -> None:
    """Refuse settings that are each allowed, but together make no playable game."""
    if rules.locations < rules["hand_size"]:
        raise InputError(
            f"the deck has {rules.locations} Locations, too few for a hand of "
            f"{rules['hand_size']}; add Suns, Moons or Keys, or lower hand_size"
        )
    if (cards := rules._cards_of(BASE).total()) > MAX_BASE_CARDS:
        raise InputError(f"the deck would have {cards} cards; the limit is {MAX_BASE_CARDS}")
    modules = [MODULES[name] for name in rules.modules]
    cards = rules.deck.total() + sum(rules[one.dealt] for one in modules if one.dealt)
    if cards > MAX_CARDS:
        raise InputError(
            f"with its expansions the deck would have {cards} cards; the limit is {MAX_CARDS}"
        )
    for check in (check for module in reversed(modules) for check in module.checks):
        check(rules)
    has_penalties = rules["nightmares"] or any(PAY_NIGHTMARE in one.also_asks for one in modules)
    if has_penalties and not ALWAYS_PAYABLE & set(rules["penalties"]):
        raise InputError(
            "a player with no Key and no Door could pay no penalty; add reveal or hand to penalties"
        )
    if rules["preferred_penalty"] not in ("none", *rules["penalties"]):
        raise InputError(
            f"preferred_penalty is {rules['preferred_penalty']}, which penalties does not allow"
        )
