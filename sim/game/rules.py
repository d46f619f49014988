"""Rule settings, as data: their names, limits and checks."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from sim import parsing
from sim.errors import InputError, unknown

COLOUR_NAMES = ("red", "blue", "green", "brown")
PENALTIES = ("key", "door", "reveal", "hand")
ALWAYS_PAYABLE = {"reveal", "hand"}
MAX_BASE_CARDS, MAX_CARDS = 190, 250  # before and after the expansions add theirs
FIXED_CARDS = {"glyphs": 12, "crossroads": 6, "towers": 12, "oniverse": 1}
CARD_COUNTS = ("dead_ends", "happy_dreams", "denizens", "lost_dreams")
LEVELS = ("off", "on", "hard")
INCUBUS_LEVELS = ("off", "new-dreamwalker", "apprentice", "true-dreamwalker")
SHARED_CARDS = 2  # of a co-op hand


@dataclass(frozen=True)
class Setting:
    """One rule that can be changed: its default, its meaning and the values that it takes."""

    default: Any
    about: str
    limits: tuple[int, int] | None = None  # for a number
    words: tuple[str, ...] = ()  # for one word, or a list of them
    module: str = ""  # the part of the box that it belongs to

    def read(self, name: str, value: object) -> Any:
        """Check a value that a user gave, and return it in its standard form."""
        if self.limits:
            return parsing.whole(value, name, *self.limits)
        if not self.words:
            return parsing.truth(value, name)
        if not isinstance(self.default, tuple):
            return self._word(name, value)
        parts = value if isinstance(value, list | tuple) else re.findall(r"[^\s,+]+", str(value))
        chosen = {self._word(name, part) for part in parts}
        return tuple(word for word in self.words if word in chosen)

    def _word(self, name: str, value: object) -> str:
        """The one of `words` that a value names; true and false may stand for on and off."""
        word = parsing.dashed(str(value))
        if word in parsing.TRUTHS and (as_switch := self._switch(word)):
            return as_switch
        if word not in self.words:
            raise unknown(f"value of {name}", word, self.words)
        return word

    def _switch(self, word: str) -> str | None:
        """This setting's own word for a yes or a no, if it has one."""
        fitting = ("on",) if parsing.TRUTHS[word] else ("off", "none")
        return next((word for word in fitting if word in self.words), None)

    def allowed(self) -> str:
        """The values that it takes, as text to show a user."""
        if self.limits:
            return "{}..{}".format(*self.limits)
        return ", ".join(self.words or ("true", "false"))


SETTINGS: dict[str, Setting] = {
    "nightmares": Setting(10, "Nightmares in the deck", (0, 60)),
    "hand_size": Setting(5, "Cards in a full hand", (1, 10)),
    "prophecy_size": Setting(5, "Cards seen in a Prophecy", (1, 10)),
    "reveal_size": Setting(5, "Cards turned up by the reveal penalty", (1, 20)),
    "series_length": Setting(3, "Cards of one colour in a row that gain a Door", (1, 8)),
    "doors_per_colour": Setting(2, "Doors of each colour, all needed to win", (1, 6)),
    **{
        f"{colour}_{kind}": Setting(count, f"{colour.title()} {kind.title()}", (0, 30))
        for index, colour in enumerate(COLOUR_NAMES)
        for kind, count in (("suns", 9 - index), ("moons", 4), ("keys", 3))
    },
    "penalties": Setting(PENALTIES, "Penalties that may pay for a Nightmare", words=PENALTIES),
    "preferred_penalty": Setting(
        "none", "A penalty that must be paid whenever it can be", words=("none", *PENALTIES)
    ),
    "any_key_opens_door": Setting(False, "A Key of any colour opens a drawn Door"),
    "shuffle_after_failed_search": Setting(False, "A series that finds no Door still shuffles"),
    "coop": Setting(False, "Two players, co-operative", module="coop"),
    "open_hands": Setting(True, "In co-op, each sees the other's cards", module="coop"),
    "glyphs": Setting(False, "The Glyphs", module="glyphs"),
    "crossroads": Setting("off", "Crossroads and Dead Ends", words=LEVELS, module="crossroads"),
    "dead_ends": Setting(10, "Dead Ends in the deck", (0, 30), module="crossroads"),
    "towers": Setting("off", "The Towers", words=LEVELS, module="towers"),
    "book": Setting("off", "The Book of Steps Lost and Found", words=LEVELS, module="book"),
    "premonitions": Setting(False, "Happy Dreams and Dark Premonitions", module="premonitions"),
    "premonitions_face_up": Setting(4, "Premonitions at the start", (0, 8), module="premonitions"),
    "happy_dreams": Setting(4, "Happy Dreams in the deck", (0, 12), module="premonitions"),
    "oniverse": Setting(False, "The Door to the Oniverse", module="oniverse"),
    "denizens": Setting(8, "Denizens dealt into the deck, of the 16", (0, 16), module="oniverse"),
    "dreamcatchers": Setting("off", "The Dreamcatchers", words=LEVELS, module="dreamcatchers"),
    "lost_dreams": Setting(4, "Lost Dreams, all to be caught", (0, 8), module="dreamcatchers"),
    "failsafe_books": Setting(2, "Failsafe Books, unless hard", (0, 8), module="dreamcatchers"),
    "incubus": Setting("off", "The Little Incubus", words=INCUBUS_LEVELS, module="incubus"),
}

MODULES = tuple(name for name, setting in SETTINGS.items() if setting.module == name)
EXPANSIONS = tuple(name for name in MODULES if name not in ("coop", "incubus"))

# One name that sets all four colours.
SHORTHANDS = {
    kind: tuple(f"{colour}_{kind}" for colour in COLOUR_NAMES) for kind in ("suns", "moons", "keys")
}


def setting_name(text: str) -> str:
    """The standard name of a setting or shorthand, however it was typed; or InputError."""
    name = parsing.key(text)
    if name not in SETTINGS and name not in SHORTHANDS:
        raise unknown("setting", name, [*SETTINGS, *SHORTHANDS], listed_by="rules")
    return name


def read_setting(name: str, value: object) -> Any:
    """Check a value for a setting or shorthand, and return it in its standard form."""
    return SETTINGS[SHORTHANDS.get(name, (name,))[0]].read(name, value)


class Rules(Mapping[str, Any]):
    """A checked, complete rule set: `Rules(nightmares=12)`. Other settings are the base game's."""

    def __init__(self, /, **changes: object) -> None:
        self._values = {name: setting.default for name, setting in SETTINGS.items()}
        self._values |= _read(changes)
        _check(self)

    def replace(self, /, **changes: object) -> "Rules":
        """These rules with some settings changed."""
        return Rules(**(self._values | _read(changes)))

    def changes(self) -> dict[str, Any]:
        """The settings that differ from the base game."""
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

    @property
    def locations(self) -> int:
        """How many Suns, Moons and Keys the deck has, before any expansion adds to it."""
        return sum(self[name] for names in SHORTHANDS.values() for name in names)

    @property
    def doors_of_each_colour(self) -> int:
        """`doors_per_colour`, and one more with the Glyphs."""
        return int(self["doors_per_colour"] + self["glyphs"])

    @property
    def doors_to_win(self) -> int:
        """How many Doors there are in all, the Oniverse Door included."""
        return len(COLOUR_NAMES) * self.doors_of_each_colour + int(self["oniverse"])

    @property
    def modules(self) -> tuple[str, ...]:
        """The parts of the box that are in play."""
        return tuple(name for name in MODULES if self[name] not in (False, "off"))

    @property
    def is_expanded(self) -> bool:
        """Whether anything beyond the solo base game is in play."""
        return bool(self.modules)


def setting_text(value: object) -> str:
    """A setting's value as `--set` takes it."""
    if isinstance(value, tuple):
        return "+".join(value)
    return value if isinstance(value, str) else str(value).lower()


def _read(changes: Mapping[str, object]) -> dict[str, Any]:
    """Checked settings by their standard names. One colour's own setting beats a shorthand."""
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
    cards = rules.locations + rules["nightmares"] + len(COLOUR_NAMES) * rules["doors_per_colour"]
    if cards > MAX_BASE_CARDS:
        raise InputError(f"the deck would have {cards} cards; the limit is {MAX_BASE_CARDS}")
    cards += sum(FIXED_CARDS.get(module, 0) for module in rules.modules)
    cards += sum(rules[name] for name in CARD_COUNTS if SETTINGS[name].module in rules.modules)
    if cards > MAX_CARDS:
        raise InputError(
            f"with its expansions the deck would have {cards} cards; the limit is {MAX_CARDS}"
        )
    _check_modules(rules)
    if (rules["nightmares"] or "incubus" in rules.modules) and not ALWAYS_PAYABLE & set(
        rules["penalties"]
    ):
        raise InputError(
            "a player with no Key and no Door could pay no penalty; add reveal or hand to penalties"
        )
    if rules["preferred_penalty"] not in ("none", *rules["penalties"]):
        raise InputError(
            f"preferred_penalty is {rules['preferred_penalty']}, which penalties does not allow"
        )


def _check_modules(rules: Rules) -> None:
    """Refuse parts of the box that clash with each other, or with the other settings."""
    modules = rules.modules
    if "incubus" in modules and len(modules) > 1:
        raise InputError(
            f"the Little Incubus is for the solo base game only, so it cannot join {modules[0]}"
        )
    if "crossroads" in modules and rules["series_length"] < 2:
        raise InputError("a series of one Crossroad would have no colour; raise series_length")
    books = (0, SETTINGS["failsafe_books"].default)
    if rules["dreamcatchers"] == "hard" and rules["failsafe_books"] not in books:
        raise InputError("the hard Dreamcatchers have no Failsafe Books; set dreamcatchers=on")
    if "coop" not in modules:
        return
    if rules.doors_of_each_colour < 2:
        raise InputError("in co-op each player needs a Door of each colour; raise doors_per_colour")
    if rules["hand_size"] <= SHARED_CARDS:
        raise InputError(f"a co-op hand has {SHARED_CARDS} shared cards, so hand_size must be more")
    if rules.locations < (draft := 2 * rules["hand_size"] - SHARED_CARDS):
        raise InputError(
            f"the deck has {rules.locations} Locations, too few for a draft of {draft}"
        )
