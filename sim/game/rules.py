"""A rule set is a checked value for every setting."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from functools import cache, cached_property
from typing import Any

from sim import parsing
from sim.compiler import each
from sim.errors import InputError, unknown
from sim.game import new_cards
from sim.game.base import BASE, PAY_NIGHTMARE
from sim.game.box import ADDITIONS, MODULES, PIECES, PRESETS, SETTINGS, SLOTS, asked_by
from sim.game.cards import (
    COLOUR_NAMES,
    DOOR,
    DOORS,
    GLYPH,
    NEW_CARDS,
    RED,
    WILD,
    card_of,
    colour_of,
    symbol_of,
)
from sim.game.modules import PROVISIONAL, STANDINGS, Module, Setting
from sim.game.new_cards import MAX_PARAMETERS
from sim.game.new_cards.card import (
    DREAM,
    HELD,
    SHIPPED,
    Card,
    card_names,
    missing_code,
    shipped_clash,
)
from sim.game.outcome import MAX_OWNERS
from sim.game.zones import MAX_CARDS

ALWAYS_PAYABLE = {"reveal", "hand"}
MAX_BASE_CARDS = 190  # before the expansions add theirs

# One name that sets all four colours.
SHORTHANDS = {
    kind: tuple(f"{colour}_{kind}" for colour in COLOUR_NAMES) for kind in ("suns", "moons", "keys")
}


def _settings_with(cards: Iterable[Card]) -> dict[str, Setting]:
    return SETTINGS | {name: one for card in cards for name, one in card.settings.items()}


def setting_name(text: str, cards: Iterable[Card] = ()) -> str:
    """Return the standard name of a setting, a shorthand or a new card, however it was typed."""
    name, known = parsing.key(text), [*_settings_with((*SHIPPED.values(), *cards)), *SHORTHANDS]
    if name not in known:
        raise unknown("setting", name, known, listed_by="rules")
    return name


def read_setting(name: str, value: object, cards: Iterable[Card] = ()) -> Any:
    """Check a value for what `setting_name` has named, and return it in its standard form."""
    key = SHORTHANDS.get(name, (name,))[0]
    return (SETTINGS.get(key) or _settings_with((*SHIPPED.values(), *cards))[key]).read(name, value)


class Rules(Mapping[str, Any]):
    """A checked rule set, such as `Rules(nightmares=12)`, with defaults for the rest.

    `sim.rules` also gives it a designer's `cards`, and the `name` of a rule file.
    """

    name = ""

    def __init__(self, cards: Iterable[Card] = (), /, **changes: object) -> None:
        own = {card.name: card for card in cards}
        read = _read(changes, own.values())
        # Those that are shipped come first, so that the promos have the numbers of their network.
        shipped = {name: own.get(name, one) for name, one in SHIPPED.items() if name in read | own}
        self.cards = tuple(
            ({n: one for n, one in shipped.items() if one.is_shipped} | own).values()
        )
        self._values = {name: setting.default for name, setting in self.settings.items()} | read
        _check(self)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Rules":
        """Return the rules that `to_json` gave. A designer's cards come without their code."""
        changes = dict(stored)
        if not isinstance(listed := changes.pop("cards", []), list):
            raise InputError("cards must be a list")
        cards = [Card.from_json(one) for one in listed]
        copies = {card.name: one["copies"] for card, one in zip(cards, listed, strict=True)}
        return cls(cards, **changes | copies)

    def to_json(self) -> dict[str, Any]:
        """Return the changes from the base game as a file stores them, with no code."""
        changes = self.changes()
        cards = [card.to_json(changes.pop(card.name)) for card in self.cards]
        return changes | ({"cards": cards} if cards else {})

    def with_code(self, cards: Iterable[Card]) -> "Rules":
        """Return stored rules with the code of their cards, which must be among those given."""
        given = {card.name: card for card in cards}
        found = [card if card.has_code else given.get(card.name, card) for card in self.cards]
        if missing := [card for card in found if not card.has_code]:
            raise missing_code(missing)
        return self._with(found)

    def with_cards(self, cards: Iterable[Card]) -> "Rules":
        """Return these rules with more cards. One of a known name keeps its number of copies."""
        new, promos = list(cards), {card.name for card in self.cards if card.is_shipped}
        for card in new:
            if card.name in promos and not card.is_shipped:
                raise shipped_clash(card)
        return self._with([*{card.name: card for card in (*self.cards, *new)}.values()])

    def _with(self, cards: list[Card]) -> "Rules":
        """Return these settings with other cards, which may have lost a parameter."""
        known = _settings_with(cards)
        values = {name: value for name, value in self._values.items() if name in known}
        return Rules(cards, **values).named(self.name)

    def without_cards(self) -> "Rules":
        """Return these rules with no new card."""
        if not self.cards:
            return self
        return Rules(**{name: self[name] for name in SETTINGS})

    def replace(self, /, **changes: object) -> "Rules":
        """Return these rules with some settings changed."""
        return Rules(self.cards, **(self._values | _read(changes, self.cards))).named(self.name)

    def named(self, name: str) -> "Rules":
        """Return the same rules under a name, which pages show."""
        twin = copy(self)
        twin.name = name
        return twin

    def changes(self) -> dict[str, Any]:
        """Return the settings that differ from the base game, and the copies of each new card."""
        defaults = {name: setting.default for name, setting in SETTINGS.items()}
        return {name: value for name, value in self.items() if value != defaults.get(name)}

    @cached_property
    def settings(self) -> Mapping[str, Setting]:
        """Return every setting that these rules have, with those of their new cards."""
        return _settings_with(self.cards)

    @cached_property
    def cards_in_play(self) -> dict[int, Card]:
        """Return the new cards that the deck has, and the rules that are on, by owner."""
        return {owner: card for owner, card in enumerate(self.cards) if self[card.name]}

    @property
    def owners(self) -> list[str]:
        """Return the names of its new cards and rules."""
        return [card.word for card in self.cards]

    @cached_property
    def parameters(self) -> dict[str, int]:
        """Return the values of the parameters of the new cards and rules that are in play."""
        cards = self.cards_in_play.values()
        return {name: self[name] for card in cards for name in card.settings if name != card.name}

    @property
    def card_files(self) -> list[str]:
        """Return the files that its new cards come from, as they were typed."""
        return [*dict.fromkeys(card.file for card in self.cards if card.file)]

    @cached_property
    def _identity(self) -> tuple[object, ...]:
        cards = ((number, card, self[card.name]) for number, card in self.cards_in_play.items())
        return *(self[name] for name in SETTINGS), *cards, *self.parameters.values()

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return hash(self._identity)

    def __eq__(self, other: object) -> bool:
        return (
            self._identity == other._identity if isinstance(other, Rules) else dict(self) == other
        )

    def __str__(self) -> str:
        changes = (f"{name}={setting_text(value)}" for name, value in self.changes().items())
        return ", ".join(changes) or "base"

    def __repr__(self) -> str:
        changes = [f"{name}={value!r}" for name, value in self.changes().items()]
        own = (
            repr(card.file) if card.file else card.name
            for card in self.cards
            if not card.is_shipped
        )
        if sources := ", ".join(dict.fromkeys(own)):
            return f"rules(cards=[{sources}], {', '.join(changes)})"
        return f"Rules({', '.join(changes)})"

    @cached_property
    def modules(self) -> tuple[str, ...]:
        """Return the parts of the box that are in play, and `new_cards` if any are."""
        parts = tuple(name for name in MODULES if self[name] not in (False, "off"))
        return (*parts, new_cards.MODULE.name) if self.cards_in_play else parts

    @property
    def is_expanded(self) -> bool:
        """Return whether anything beyond the solo base game is in play."""
        return bool(self.modules)

    @cached_property
    def deck(self) -> Counter[int]:
        """Return the copies of each card in the deck, but for those that set-up deals at random."""
        numbered = zip(self.cards, card_names(self.cards), strict=True)
        new = Counter({one: self[card.name] for card, numbers in numbered for one in numbers})
        return (
            sum((self._cards_of(ADDITIONS[one]) for one in self.modules), self._cards_of(BASE))
            + new
        )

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
    modules = BASE, *(ADDITIONS[name] for name in rules.modules)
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
        if all(rules.get(name) == value for name, value in preset.changes.items())
    )
    if any(card.is_shipped for card in rules.cards_in_play.values()):
        return PROVISIONAL
    return max(in_play, key=list(STANDINGS).index)


def setting_text(value: object) -> str:
    """Return a setting's value as `--set` takes it."""
    if isinstance(value, tuple):
        return "+".join(value) or "none"
    return value if isinstance(value, str) else str(value).lower()


def _read(changes: Mapping[str, object], cards: Iterable[Card]) -> dict[str, Any]:
    """Check settings, and give them standard names. A colour's own setting beats a shorthand."""
    named: dict[str, Any] = {}
    for text, value in changes.items():
        name = parsing.key(text)
        name = name if name in SETTINGS else setting_name(text, cards)
        if name in named:
            raise InputError(f"{name} is set twice; keep one")
        named[name] = read_setting(name, value, cards)
    general = {one: value for name, value in named.items() for one in SHORTHANDS.get(name, ())}
    return general | {name: value for name, value in named.items() if name not in SHORTHANDS}


def _check(rules: Rules) -> None:
    """Refuse settings that are each allowed, but together make no playable game."""
    _check_new_cards(rules)
    for piece in rules["without"]:
        if (module := PIECES[piece].name) not in rules.modules:
            raise InputError(
                f"without={piece} leaves out what is not in play; add --rules {module}"
            )
    if rules.locations < rules["hand_size"]:
        raise InputError(
            f"the deck has {rules.locations} Locations, too few for a hand of "
            f"{rules['hand_size']}; add Suns, Moons or Keys, or lower hand_size"
        )
    if (cards := rules._cards_of(BASE).total()) > MAX_BASE_CARDS:
        raise InputError(f"the deck would have {cards} cards; the limit is {MAX_BASE_CARDS}")
    modules = [ADDITIONS[name] for name in rules.modules]
    cards = rules.deck.total() + sum(rules[one.dealt.setting] for one in modules if one.dealt)
    if cards > MAX_CARDS:
        raise InputError(
            f"with its expansions and new cards the deck would have {cards} cards; "
            f"the limit is {MAX_CARDS}"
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


def _check_new_cards(rules: Rules) -> None:
    """Refuse more new cards, rules or parameters than a table has room for, and any that clash."""
    kinds = [card.name for card in rules.cards if card.kind in (DREAM, HELD)]
    limits = (
        (kinds, "kinds of new card", len(NEW_CARDS)),
        ([card.name for card in rules.cards], "new cards and rules", MAX_OWNERS),
        ([one for card in rules.cards for one in card.parameters], "parameters", MAX_PARAMETERS),
    )
    for names, noun, limit in limits:
        if len(names) > limit:
            raise InputError(
                f"that makes {len(names)} {noun} ({', '.join(names)}); "
                f"the limit is {limit}, so pass fewer"
            )
    for name, times in Counter(one for card in rules.cards for one in card.settings).items():
        if times > 1 or name in SETTINGS:
            raise InputError(f"two settings would be called {name}; rename a card or a parameter")
    modules = rules.modules if rules.cards_in_play else ()
    taken = {card: name for name in modules for card in ADDITIONS[name].cards}
    for card, numbers in zip(rules.cards, card_names(rules.cards), strict=True):
        for number in numbers:
            rival = taken.get(number) or (
                symbol_of(number) == GLYPH and taken.get(card_of(RED, GLYPH))
            )
            if rival in MODULES and card.kind in (DREAM, HELD):
                raise InputError(
                    f"with {rival} there is room for {kinds.index(card.name)} kinds of new card, "
                    f"not {len(kinds)}; pass fewer"
                )
            if rival and rival != card.name:
                raise InputError(
                    f"{card.name} cannot join {rival}: there is room for one fourth symbol, and "
                    "for one wild Location of each symbol"
                )
        taken |= dict.fromkeys(numbers, card.name)
        if numbers and colour_of(min(numbers)) == WILD and rules["series_length"] < 2:
            raise InputError(
                f"a series of one {card.word} would have no colour; raise series_length"
            )
