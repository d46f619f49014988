"""A designer's card or rule is declared here, and stored without its code."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from sim import parsing
from sim.compiler import Code, Record
from sim.errors import InputError
from sim.game.cards import COLOUR_NAMES, COLOURS, GLYPH, KEY, MOON, NEW_CARDS, SUN, WILD, card_of
from sim.game.modules import Setting
from sim.game.new_cards import MIRRORS, MODULE, PROMOS

MAX_COPIES, MAX_VALUE = 60, 999

# The kinds, as a stored file names them. A Location's colour and symbol give its numbers.
DREAM, HELD, RULE, LOCATION = "dream", "held", "rule", "location"
WILD_LOCATIONS = {SUN: "wild sun", MOON: "wild moon", KEY: "wild key", GLYPH: "wild location"}
LOCATION_NUMBERS: dict[str, tuple[int, ...]] = {
    kind: (card_of(WILD, symbol),) for symbol, kind in WILD_LOCATIONS.items()
}
LOCATION_NUMBERS[LOCATION] = tuple(card_of(colour, GLYPH) for colour in COLOURS)


class CardFunction(Protocol):
    """One function of a card or a rule, in the forms that the engine can run."""

    moment: int
    parameters: tuple[str, ...]

    def compiled(self) -> Code | None:
        """Return its machine code; or None, with a notice, if it does not compile."""

    def texts(self) -> set[str]:
        """Return every text that its compiled code may use as a label."""

    def lasts(self) -> bool:
        """Return whether it may leave a card on the table, a count or a pile."""

    def in_python(self, effect: Record) -> None:
        """Run it as plain Python."""

    def failure(self, error: BaseException) -> str:
        """Say on which line it raised an error, and which."""

    def why_it_gave_up(self) -> str:
        """Return the notice for compiled code that has given up where plain Python goes on."""


class Behaviour(NamedTuple):
    """All that the designer's code says of a card or a rule."""

    functions: tuple[CardFunction, ...]
    about: str
    sources: Mapping[str, bytes]  # the files that it comes from by name, its own first
    changes: Mapping[str, int]  # what each copy on the table adds to some settings
    is_goal: bool


# `sim.cards`, which lies above this package, enters what makes the behaviour of each that it ships.
shipped_behaviours: dict[str, Callable[[], Behaviour]] = {}


@dataclass(frozen=True)
class Card:
    """A new kind of card, or a rule. One that is read from a stored file has no `code`."""

    name: str  # also that of its setting
    kind: str = DREAM
    digest: str = ""  # the identity of its code, with all that this reads
    copies: int = field(default=0, compare=False)  # by default; for a rule, whether it is on
    file: str = field(default="", compare=False)  # as it was typed; empty if it is in none
    parameters: Mapping[str, int] = field(default_factory=dict, compare=False)  # their defaults
    code: Behaviour | None = field(default=None, compare=False, repr=False)

    @property
    def word(self) -> str:
        """Return what replays and prompts call it."""
        return self.name.replace("_", " ")

    @property
    def noun(self) -> str:
        """Return what messages call such a one."""
        return "rule" if self.kind == RULE else "card"

    @property
    def is_shipped(self) -> bool:
        """Return whether it comes with the package, and so is known by its name alone."""
        return self.name in SHIPPED and self.digest == self.name

    @property
    def has_code(self) -> bool:
        """Return whether it can be played."""
        return self.is_shipped or self.code is not None

    @property
    def behaviour(self) -> Behaviour:
        """Return what it does."""
        if self.is_shipped:
            return shipped_behaviours[self.name]()
        if self.code is None:
            raise missing_code([self])
        return self.code

    @property
    def sources(self) -> Mapping[str, bytes]:
        """Return the files that define it by name, its own first. One that is shipped has none."""
        return self.code.sources if self.code else {}

    @cached_property
    def settings(self) -> dict[str, Setting]:
        """Return the setting that counts its copies or turns it on, and one for each parameter."""
        own = Setting(self.copies, f"Copies of the new card {self.word}", (0, MAX_COPIES))
        if self.kind == RULE:
            own = Setting(bool(self.copies), f"The new rule {self.word}")
        found = {self.name: own}
        for parameter, default in self.parameters.items():
            least = -MAX_VALUE if default < 0 else 0
            limits = None if isinstance(default, bool) else (least, MAX_VALUE)
            about = f"The parameter '{parameter.replace('_', ' ')}' of the {self.word}"
            found[f"{self.name}_{parameter}"] = Setting(default, about, limits)
        return {name: replace(one, module=MODULE.name) for name, one in found.items()}

    def to_json(self, copies: int) -> dict[str, Any]:
        """Return how a stored file names it, with its copies in that file's rules."""
        facts = {"name": self.name, "copies": int(copies), "kind": self.kind}
        parameters = {"parameters": dict(self.parameters)} if self.parameters else {}
        return facts | {"file": self.file, "digest": self.digest} | parameters

    @classmethod
    def from_json(cls, stored: Any) -> "Card":
        """Return the card that `to_json` gave, without its code unless it is shipped."""
        try:
            name, kind, file, digest = (
                str(stored[key]) for key in ("name", "kind", "file", "digest")
            )
            copies = parsing.whole(stored["copies"], f"the copies of {name}", 0, MAX_COPIES)
            parameters = dict(stored.get("parameters", {}))
            if kind not in (DREAM, HELD, RULE, *LOCATION_NUMBERS):
                raise KeyError(kind)
            if not all(isinstance(default, int) for default in parameters.values()):
                raise TypeError
        except (KeyError, TypeError, ValueError):
            raise InputError("each card needs a name, copies, kind, file and digest") from None
        card = cls(name, kind, digest, copies, file, parameters)
        return SHIPPED[name] if card.is_shipped else card


SHIPPED = {name: Card(name, DREAM, name, copies) for name, copies in PROMOS.items()}
SHIPPED |= {name: Card(name, RULE, name, is_on) for name, is_on in MIRRORS.items()}


def card_names(cards: Sequence[Card]) -> list[dict[int, str]]:
    """Return for each of a rule set's owners the numbers of its cards, with their names."""
    free, found = iter(NEW_CARDS), list[dict[int, str]]()
    for card in cards:
        if card.kind == LOCATION:
            hues = zip(LOCATION_NUMBERS[LOCATION], COLOUR_NAMES, strict=True)
            found.append({number: f"{hue} {card.word}" for number, hue in hues})
        elif card.kind in LOCATION_NUMBERS:
            found.append(dict.fromkeys(LOCATION_NUMBERS[card.kind], card.word))
        else:
            found.append({} if card.kind == RULE else {next(free): card.word})
    return found


def card_options(files: Iterable[str]) -> list[str]:
    """Return the words of a command that name some files of cards."""
    return [word for file in files for word in ("--cards", parsing.argument(file))]


def how_to_pass(files: Iterable[str]) -> str:
    """Tell the user how to name the files of some cards, which are never run unasked."""
    if not (words := card_options(dict.fromkeys(filter(None, files)))):
        return "pass their functions as cards="
    return f"add {parsing.command(*words).partition(' ')[2]}, if you trust that code"


def missing_code(cards: list[Card]) -> InputError:
    """Return the error for cards that are needed, but whose code nobody has named."""
    names = ", ".join(card.name for card in cards)
    return InputError(f"it needs new cards ({names}); {how_to_pass(card.file for card in cards)}")


def shipped_clash(card: Card) -> InputError:
    """Return the error for a designer's card that would take the place of one that is shipped."""
    where, what = card.file or "a function", "a promo Dream" if card.name in PROMOS else "a Mirror"
    return InputError(f"{card.name} is {what} here, and also a card of {where}; rename that")
