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
from sim.game.cards import COLOUR_NAMES, DOOR, DOORS, NEW_CARDS, RED, card_of
from sim.game.modules import PROVISIONAL, STANDINGS, Module, Setting
from sim.game.new_cards import PROMOS
from sim.game.new_cards.card import Card, missing_code, promo, promo_clash
from sim.game.zones import MAX_CARDS

ALWAYS_PAYABLE = {"reveal", "hand"}
MAX_BASE_CARDS = 190  # before the expansions add theirs

# One name that sets all four colours.
SHORTHANDS = {
    kind: tuple(f"{colour}_{kind}" for colour in COLOUR_NAMES) for kind in ("suns", "moons", "keys")
}


def setting_name(text: str, cards: Iterable[Card] = ()) -> str:
    """Return the standard name of a setting, a shorthand or a new card, however it was typed."""
    name, known = parsing.key(text), [*SETTINGS, *SHORTHANDS, *PROMOS, *(one.name for one in cards)]
    if name not in known:
        raise unknown("setting", name, known, listed_by="rules")
    return name


def read_setting(name: str, value: object) -> Any:
    """Check a value for what `setting_name` has named, and return it in its standard form."""
    return SETTINGS.get(SHORTHANDS.get(name, (name,))[0], Card(name).setting).read(name, value)


class Rules(Mapping[str, Any]):
    """This is a checked rule set, such as `Rules(nightmares=12)`, with defaults for the rest.

    `sim.rules` also gives it a designer's `cards`, and the `name` of a rule file.
    """

    name = ""

    def __init__(self, cards: Iterable[Card] = (), /, **changes: object) -> None:
        own = {card.name: card for card in cards}
        read = _read(changes, own.values())
        # The promos come first, so that they have the numbers that their network knows.
        promos = {name: own.get(name) or promo(name) for name in PROMOS if name in read | own}
        self.cards = tuple(({n: one for n, one in promos.items() if one.is_promo} | own).values())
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
        found = [card if card.function else given.get(card.name, card) for card in self.cards]
        if missing := [card for card in found if not card.function]:
            raise missing_code(missing)
        return Rules(found, **self._values).named(self.name)

    def with_cards(self, cards: Iterable[Card]) -> "Rules":
        """Return these rules with more cards. One of a known name keeps its number of copies."""
        new, promos = list(cards), {card.name for card in self.cards if card.is_promo}
        for card in new:
            if card.name in promos and not card.is_promo:
                raise promo_clash(card)
        return Rules((*self.cards, *new), **self._values).named(self.name)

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
        return SETTINGS | {card.name: card.setting for card in self.cards}

    @cached_property
    def cards_in_play(self) -> dict[int, Card]:
        """Return the new cards of which the deck has a copy, by their numbers."""
        numbered = zip(NEW_CARDS, self.cards, strict=False)
        return {number: card for number, card in numbered if self[card.name]}

    @property
    def card_files(self) -> list[str]:
        """Return the files that its new cards come from, as they were typed."""
        return [*dict.fromkeys(card.file for card in self.cards if card.file)]

    @cached_property
    def _identity(self) -> tuple[object, ...]:
        cards = ((number, card, self[card.name]) for number, card in self.cards_in_play.items())
        return *(self[name] for name in SETTINGS), *cards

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
            repr(card.file) if card.file else card.name for card in self.cards if not card.is_promo
        )
        if sources := ", ".join(dict.fromkeys(own)):
            return f"rules(cards=[{sources}], {', '.join(changes)})"
        return f"Rules({', '.join(changes)})"

    @cached_property
    def modules(self) -> tuple[str, ...]:
        """Return the parts of the box that are in play, and `new_cards` if any are."""
        parts = (name for name in MODULES if self[name] not in (False, "off"))
        return *parts, *[new_cards.MODULE.name] * bool(self.cards_in_play)

    @property
    def is_expanded(self) -> bool:
        """Return whether anything beyond the solo base game is in play."""
        return bool(self.modules)

    @cached_property
    def deck(self) -> Counter[int]:
        """Return the copies of each card in the deck, but for those that set-up deals at random."""
        new = Counter({number: self[card.name] for number, card in self.cards_in_play.items()})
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
    if any(card.is_promo for card in rules.cards_in_play.values()):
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
        named[name] = read_setting(name, value)
    general = {one: value for name, value in named.items() for one in SHORTHANDS.get(name, ())}
    return general | {name: value for name, value in named.items() if name not in SHORTHANDS}


def _check(rules: Rules) -> None:
    """Refuse settings that are each allowed, but together make no playable game."""
    if len(rules.cards) > len(NEW_CARDS):
        names = ", ".join(card.name for card in rules.cards)
        raise InputError(
            f"that makes {len(rules.cards)} kinds of new card ({names}); "
            f"the limit is {len(NEW_CARDS)}, so pass fewer"
        )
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
