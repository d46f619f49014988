"""A module is one part of the box: the base game, co-op, an expansion or the Little Incubus.

It declares here what it adds, by name. `numbering.py` gives out the numbers.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from types import MappingProxyType
from typing import Any, NamedTuple

from sim import parsing
from sim.compiler import Byte, handles
from sim.compiler.functions import Function
from sim.errors import unknown
from sim.game import numbering
from sim.game.cards import NAMES, PASS, bit, name, new_words
from sim.game.fields import Encoding, Field
from sim.game.zones import Settings

LEVELS = ("off", "on", "hard")
PRINTED, CORROBORATED, PROVISIONAL = "printed", "corroborated", "provisional"
STANDINGS = {
    PRINTED: "stated in a transcription of the rulebook, or in published descriptions",
    CORROBORATED: "two or more independent fan programs agree",
    PROVISIONAL: "from one fan program only",
}
SettingValues = Mapping[str, Any]
Event = dict[str, Any]


class Kind(Enum):
    """What happens when a card is drawn."""

    HELD = "stays in the hand"
    STUCK = "stays in the hand, and can be neither played nor discarded"
    DOOR = "may be opened"
    DREAM = "is resolved by its module"


@dataclass(frozen=True)
class Setting:
    """A rule that can be changed, with its default, meaning and possible values."""

    default: Any
    about: str
    limits: tuple[int, int] | None = None  # for a number
    words: tuple[str, ...] = ()  # for one word, or a list of them
    module: str = ""  # empty for the base game

    def read(self, name: str, value: object) -> Any:
        """Check a value that a user gave, and return it in its standard form."""
        if self.limits:
            return parsing.whole(value, name, *self.limits)
        if not self.words:
            return parsing.truth(value, name)
        if not isinstance(self.default, tuple):
            return self._word(name, value)
        listed = value if isinstance(value, list | tuple) else re.split(r"[,+]", str(value))
        parts = [str(part) for part in listed if parsing.key(str(part)) not in ("", "none")]
        # A space lies within a name, as in "hammer bird", or else between two.
        typed = ([one] if parsing.dashed(one) in self.words else one.split() for one in parts)
        chosen = {self._word(name, word) for words in typed for word in words}
        return tuple(word for word in self.words if word in chosen)

    def _word(self, name: str, value: object) -> str:
        """Return the one of `words` that a value names. True and false stand for on and off."""
        word = parsing.dashed(str(value))
        if word in parsing.TRUTHS:
            fitting = ("on",) if parsing.TRUTHS[word] else ("off", "none")
            word = next((one for one in fitting if one in self.words), word)
        if word not in self.words:
            raise unknown(f"value of {name}", word, self.words)
        return word

    def allowed(self) -> str:
        """Return the values that it takes, as text to show a user."""
        if self.limits:
            return "{}..{}".format(*self.limits)
        return ", ".join(self.words or ("true", "false"))


class Preset(NamedTuple):
    """A named set of changes to the base game, with how well it is attested."""

    changes: SettingValues
    standing: str
    about: str


class Decision(NamedTuple):
    """A kind of question that the game asks, with the words for it."""

    name: str
    slot: str  # whose policy answers it; with none, a person says what has shown at a real table
    question: str  # as in "Choose {question}:"
    sentence: str = ""  # how a replay tells a choice, where {} is its word
    sentences: Mapping[str, str] = MappingProxyType({})  # the same, for particular words
    words: tuple[str, ...] = ()  # what the choices 0, 1, 2... mean; empty if they are cards
    has_labels: bool = False  # a designer's card gives those words
    also_needs: tuple[str, ...] = ()  # it is asked only together with one of these modules
    from_seen: bool = False  # it offers places in `seen`, since equal cards may lie apart
    has_subject: bool = False  # it is about the card in `subject`
    searches: int = 0  # the cards whose presence in the deck its choices show
    kind: str = ""  # what a person calls it, who sees one action; by default its slot
    is_follow_up: bool = False  # to that person, it is part of the decision before it
    completes: bool = False  # it only settles the details of a choice that has been made
    phrase: str = ""  # a choice as something to do, where {} is its word
    pass_phrase: str = ""
    pass_meaning: str = ""  # what a prompt says of a pass, where that is more than "no"
    action: str = ""  # if it opens a turn: a choice as the prompt lists it beside the plays
    is_listed: bool = False  # a replay tells several in a row as one list
    is_secret: bool = False  # a partner whose hand is closed is not told the choice
    opens_turn: Callable[[Any], bool] | None = None  # given the table, if it does so only at times
    is_last_resort: bool = False  # it is the action of a hand that can neither play nor discard
    takes_yes: bool = False  # at a prompt, for the one thing that it offers
    other_phrase: str = ""  # what a player might type, where the engine has another verb
    family: tuple[str, ...] = ()  # at a real table: the cards that it asks for, if not any
    # What the reference says of it.
    asked: str = ""  # when
    choice: str = ""  # what a policy is offered
    has_after: bool = False  # `view.after` supports it
    # How the network treats it.
    ends_a_line: bool = False  # a line that comes to it ends there, so cards go one at a time
    is_deferred: bool = False  # a line passes, and it is weighed only when the game really asks
    is_shortlisted: bool = False  # `moments.shortlist` says which options are worth trying
    discards_seen: bool = False  # it may discard any of the cards seen, before they are ordered

    def word(self, choice: int) -> str:
        """Return a choice's own name, such as `red sun`, `left` or `pass`."""
        words = (self.has_labels and new_words.get().offered) or self.words
        return words[choice] if choice < len(words) else name(choice)

    def describe(self, choice: int) -> str:
        """Return a choice as something to do, such as `play red sun`."""
        if choice == PASS and self.pass_phrase:
            return self.pass_phrase.format(self.word(0) if self.has_labels else "")
        return (self.phrase or f"{self.name}: {{}}").format(self.word(choice))


class EventKind(NamedTuple):
    """How a module's entry in the log becomes an event of a replay."""

    name: str
    sentence: str  # with the event's fields in braces
    fields: Callable[[int, int], Event]  # from the entry's `card` and `detail`
    listed: str = ""  # the field by which a replay tells several in a row as one list


class Piece(NamedTuple):
    """Something that can be left out of the game, with the events that show it in a replay."""

    name: str
    family: str  # such as "Denizen"
    comes_up: Event  # the sign that it is there; empty if it always is
    uses: tuple[Event, ...]


class Dealt(NamedTuple):
    """Cards of which set-up shuffles only some into the deck, so that nobody knows which."""

    noun: str
    setting: str  # which counts those that are dealt
    cards: int  # a set
    copies: int  # of each, in the box
    found: int  # the decision at which a real table's player names them, in a search


class Module:
    """What one part of the box declares. The base game's module has no name."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.settings: dict[str, Setting] = {}
        self.presets: dict[str, Preset] = {}
        self.cards: dict[int, Kind] = {}
        self.copies: dict[int, int | str] = {}  # in the deck: a number, or the setting that has it
        self.families: dict[str, int] = {}  # the sets of cards that the network tells apart
        self.vital = 0  # the set of its cards that lose the game once they are discarded
        self.dealt: Dealt | None = None
        self.decisions: dict[int, Decision] = {}
        self.also_asks: tuple[int, ...] = ()  # decisions that are declared elsewhere
        self.events: dict[int, EventKind] = {}
        self.fields: dict[str, Field] = {}
        self.pieces: list[Piece] = []
        self.checks: list[Callable[[Any], None]] = []

    def setting(self, name: str, default: Any, about: str, *limits: int, words: Any = ()) -> None:
        """Declare a setting. The one that has the module's own name turns the module on."""
        span = (limits[0], limits[1]) if limits else None
        self.settings[name] = Setting(default, about, span, words, self.name)
        if self.name:
            Settings.__annotations__[name] = bool if isinstance(default, bool) else Byte

    def preset(self, name: str, standing: str, about: str, **changes: object) -> None:
        """Declare a name for `--rules`."""
        self.presets[name] = Preset(changes, standing, about)

    def card(
        self, name: str, kind: Kind, copies: int | str, number: int | None = None, family: str = ""
    ) -> int:
        """Declare a card, and return its number. One with a colour and a symbol brings that."""
        card = numbering.CARDS.take(name) if number is None else number
        NAMES[card], self.cards[card], self.copies[card] = name, kind, copies
        if family:
            self.families[family] = self.families.get(family, 0) | bit(card)
        return card

    def pending(self, name: str) -> int:
        """Return the `pending` value for some unseen cards that a look-ahead stops short of."""
        return numbering.PENDING.take(name)

    def piece(self, name: str, family: str, comes_up: Event, *uses: Event) -> None:
        """Declare the next of up to eight pieces. `_NAME_left_out` in the rules is a set."""
        self.pieces.append(Piece(name, family, comes_up, uses))
        Settings.__annotations__[f"_{self.name}_left_out"] = Byte

    def decision(self, name: str, slot: str, *words: str, **traits: Any) -> int:
        """Declare a decision, and return its number. `words` are its question and its sentence."""
        question, sentence = (*words, "")[:2]
        traits.setdefault("kind", slot)
        if not slot:
            traits.setdefault("phrase", "turn up {}")
        number = numbering.DECISIONS.take(name)
        self.decisions[number] = Decision(name, slot, question, sentence, **traits)
        return number

    def event(self, name: str, sentence: str, fields: Any, listed: str = "") -> int:
        """Declare a kind of entry in the log, and return its number."""
        number = numbering.EVENTS.take(name)
        self.events[number] = EventKind(name, sentence, fields, listed)
        return number

    def field(self, name: str, about: str, flat: Encoding | None = None, **parts: Encoding) -> None:
        """Describe a field of the view. `parts` encode those of its own fields that are named."""
        rows = {f"{name}_{part}": one for part, one in parts.items()}
        self.fields[name] = Field(about, {name: flat} if flat is not None else rows)

    def check(self, refuse: Function) -> Function:
        """Have a function check each rule set that holds this module. It may raise InputError."""
        self.checks.append(refuse)
        return refuse

    def at(self, moment: Callable[..., Any]) -> Callable[[Function], Function]:
        """Have the base rules call a function at a moment, whenever this module is in play."""
        return handles(moment, self.name)
