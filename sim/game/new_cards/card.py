"""A card of a designer's is declared here, and stored without its code."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Protocol

from sim import parsing
from sim.compiler import Code, Record
from sim.errors import InputError
from sim.game.modules import Kind, Setting
from sim.game.new_cards import MODULE, PROMOS

MAX_COPIES = 60
KINDS_BY_WORD = {"dream": Kind.DREAM, "held": Kind.HELD}


class CardFunction(Protocol):
    """This is a card's function, in the forms that the engine can run."""

    @property
    def sources(self) -> Mapping[str, bytes]:
        """Return the files that it comes from by name, its own first."""

    def compiled(self) -> Code | None:
        """Return its machine code; or None, with a notice, if it does not compile."""

    def texts(self) -> set[str]:
        """Return every text that its compiled code may use as a label."""

    def in_python(self, effect: Record) -> None:
        """Run it as plain Python."""

    def failure(self, error: BaseException) -> str:
        """Say on which line it raised an error, and which."""

    def why_it_gave_up(self) -> str:
        """Return the notice for compiled code that has given up where plain Python goes on."""


@dataclass(frozen=True)
class Card:
    """This is a new kind of card. One that is read from a stored file has no `function`."""

    name: str  # also that of its setting
    kind: Kind = Kind.DREAM
    digest: str = ""  # the identity of its code, with all that this reads
    copies: int = field(default=0, compare=False)  # unless the rules say otherwise
    about: str = field(default="", compare=False)
    file: str = field(default="", compare=False)  # as it was typed; empty if it is in none
    function: CardFunction | None = field(default=None, compare=False, repr=False)

    @property
    def word(self) -> str:
        """Return what replays and prompts call it."""
        return self.name.replace("_", " ")

    @property
    def setting(self) -> Setting:
        """Return the setting that counts its copies."""
        about = f"Copies of the new card {self.word}"
        return Setting(self.copies, about, (0, MAX_COPIES), module=MODULE.name)

    @property
    def sources(self) -> Mapping[str, bytes]:
        """Return the files that define it by name, its own first. A promo has none."""
        return self.function.sources if self.function else {}

    @property
    def is_promo(self) -> bool:
        """Return whether it is one of the cards that ship with the package."""
        return self.name in PROMOS and self.digest == self.name

    def to_json(self, copies: int) -> dict[str, Any]:
        """Return how a stored file names it, with its copies in that file's rules."""
        facts = {"name": self.name, "copies": copies, "kind": self.kind.name.lower()}
        return facts | {"file": self.file, "digest": self.digest}

    @classmethod
    def from_json(cls, stored: Any) -> "Card":
        """Return the card that `to_json` gave, without its function unless it is a promo."""
        try:
            name, file, digest = (str(stored[key]) for key in ("name", "file", "digest"))
            copies = parsing.whole(stored["copies"], f"the copies of {name}", 0, MAX_COPIES)
            card = cls(name, KINDS_BY_WORD[stored["kind"]], digest, copies, file=file)
        except (KeyError, TypeError):
            raise InputError("each card needs a name, copies, kind, file and digest") from None
        return promo(name) if card.is_promo else card


def promo(name: str) -> Card:
    """Return a promo Dream. They are written like any designer's, so they are found by name."""
    card: Card = import_module("sim.cards.loading").promos()[name]
    return card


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


def promo_clash(card: Card) -> InputError:
    """Return the error for a designer's card that would take the place of a promo Dream."""
    where = card.file or "a function"
    return InputError(f"{card.name} is a promo Dream here, and also a card of {where}; rename that")
