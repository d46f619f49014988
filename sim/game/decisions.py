"""The questions that the game asks a player, and the slot whose policy answers each."""

from functools import cache
from typing import Any, NamedTuple

from sim.game import cards
from sim.game.rules import MODULES, Rules


class Decision(NamedTuple):
    """A kind of question, with all that sets it apart from the others."""

    name: str
    slot: str
    modules: str = ""  # any of these asks it; if there are none, every game does
    also_needs: str = ""  # and any of these too
    words: tuple[str, ...] = ()  # what the choices 0, 1, 2... mean; empty if they are cards
    from_seen: bool = False  # it offers places in `seen`, since equal cards may lie apart
    has_subject: bool = False  # it is about the card in `subject`
    searches: int = 0  # the cards whose presence in the deck its choices show
    kind: str = ""  # what a person calls it, who sees one action; by default its slot
    is_follow_up: bool = False  # to that person, it is part of the decision before it
    phrase: str = ""  # a choice in words, where {} is its word
    pass_phrase: str = ""
    pass_meaning: str = ""  # what a prompt says of a pass, where that is more than "no"
    action: str = ""  # if it opens a turn: a choice as the prompt lists it beside the plays
    pass_is_event: bool = False  # any other pass changes nothing, so a replay leaves it out
    is_listed: bool = False  # a replay tells several in a row as one list

    def word(self, choice: int) -> str:
        """A choice's own name: `red sun`, `left`, `pass`."""
        return self.words[choice] if choice < len(self.words) else cards.name(choice)

    def describe(self, choice: int) -> str:
        """A choice as something to do: `play red sun`."""
        if choice == cards.PASS and self.pass_phrase:
            return self.pass_phrase
        return (self.phrase or f"{self.name}: {{}}").format(self.word(choice))

    def is_asked(self, rules: Rules) -> bool:
        """Whether some rules can lead to it."""
        needs = (self.modules.split(), self.also_needs.split())
        return all(not modules or set(modules) & set(rules.modules) for modules in needs)


DECISIONS: list[Decision] = []


def _decision(name: str, slot: str, modules: str = "", **traits: Any) -> int:
    """Add a kind of question to DECISIONS, and return its number."""
    traits.setdefault("kind", slot)
    DECISIONS.append(Decision(name, slot, modules, **traits))
    return len(DECISIONS) - 1


# The choices that are not cards.
OWN, SHARED, KEPT, PARTNERS = range(4)
COPIES = ("own", "shared", "stored", "partner's")
LEFT, RIGHT = range(2)
PARADOX, PLANNING, PUNISHMENT = range(3)
SPELLS = ("paradoxical prophecy", "parallel planning", "powerful punishment")
GOALS = tuple(f"goal {place}" for place in range(1, 33))
BANISH, FORESEE, FETCH = range(3)
TWO_RED, TWO_BLUE, TWO_GREEN, TWO_BROWN, A_PAIR, THREE_DOORS, EVERY_COLOUR, FIVE_DOORS = range(8)
PREMONITIONS = (
    *("two red", "two blue", "two green", "two brown"),
    *("a pair", "three doors", "every colour", "five doors"),
)
FROM_DECK = 4
CATCHERS = ("catcher 1", "catcher 2", "catcher 3", "catcher 4", "deck")

NO_DECISION = -1
PLAY_CARD = _decision(
    "play", "play", kind="action", phrase="play {}", pass_phrase="discard instead of playing"
)
DISCARD_CARD = _decision(
    "discard", "discard", kind="action", is_follow_up=True, phrase="discard {}"
)
PROPHECY_DISCARD = _decision("prophecy discard", "prophecy", from_seen=True, phrase="discard {}")
PROPHECY_ORDER = _decision(
    "prophecy order",
    "prophecy",
    from_seen=True,
    is_follow_up=True,
    phrase="put {} next",
)
PAY_NIGHTMARE = _decision("nightmare", "nightmare", phrase="pay with {}")
OPEN_DOOR = _decision("door", "door", phrase="open it with {}", pass_phrase="leave it shut")

DRAFT = _decision("draft", "draft", "coop", is_listed=True)
SWAP_GIVE = _decision("swap: give", "swap", "coop")
SWAP_TAKE = _decision("swap: take", "swap", "coop", has_subject=True)
WHICH_COPY = _decision("which copy", "which_copy", "coop oniverse", words=COPIES, has_subject=True)
CLAIM_DOOR = _decision(
    "claim", "claim", "coop book premonitions oniverse dreamcatchers", pass_is_event=True
)
INCANTATION = _decision("incantation", "incantation", "glyphs", from_seen=True, pass_is_event=True)
PUT_ON_TOP = _decision(
    "put on top", "put_back", "towers book premonitions oniverse", from_seen=True, is_listed=True
)
PUT_UNDER = _decision(
    "put under", "put_back", "glyphs book oniverse", from_seen=True, is_listed=True
)
ESCAPE = _decision("escape", "escape", "crossroads", action="escape")
BUILD_TOWER = _decision("build", "tower", "towers", action="build {}")
TOWER_SIDE = _decision("tower side", "tower", "towers", words=("left", "right"), has_subject=True)
COLLAPSE = _decision(
    "collapse",
    "collapse",
    "towers",
    pass_is_event=True,
    pass_meaning="keep the Towers, and send the Nightmare to Limbo",
)
CAST_SPELL = _decision("cast", "spell", "book", words=SPELLS, action="cast {}")
SWAP_GOAL = _decision("swap goal", "goal", "book", words=GOALS)
SWAP_GOAL_WITH = _decision("swap goal with", "goal", "book", words=GOALS)
REOPEN_GOAL = _decision("reopen goal", "goal", "book", words=GOALS)  # in replays; never asked
# Only a Cyclobot or a Premonition ever takes a card back from the discard pile.
PAY_FOR_SPELL = _decision(
    "pay for spell", "payment", "book", also_needs="oniverse premonitions", is_listed=True
)
HAPPY_EFFECT = _decision(
    "happy dream", "happy_dream", "premonitions", words=("banish", "foresee", "fetch")
)
BANISH_PREMONITION = _decision("banish", "happy_dream", "premonitions", words=PREMONITIONS)
PURGE = _decision(
    "purge",
    "happy_dream",
    "premonitions",
    from_seen=True,
    is_listed=True,
    pass_meaning="discard no more",
)
FETCH_CARD = _decision("fetch", "happy_dream", "premonitions", searches=cards.bit(cards.REVEAL) - 1)
NEXT_PREMONITION = _decision("premonition", "premonition", "premonitions", words=PREMONITIONS)
FORFEIT_KEY = _decision(
    "forfeit key", "premonition", "premonitions", searches=cards.KEYS, is_listed=True
)
FORFEIT_DOOR = _decision("forfeit door", "premonition", "premonitions")
RALLY = _decision(
    "rally", "rally", "oniverse", pass_is_event=True, pass_meaning="discard the Denizen"
)
USE_DENIZEN = _decision("use denizen", "denizen", "oniverse", action="use {}")
TRADE_GIVE = _decision("trade: give", "denizen", "oniverse")
TRADE_TAKE = _decision("trade: take", "denizen", "oniverse", has_subject=True)
STORE = _decision("store", "denizen", "oniverse", action="store {}")
USE_MIRROR = _decision("use mirror", "denizen", "oniverse")
DOOR_SOURCE = _decision("door from", "catcher", "dreamcatchers", words=CATCHERS, has_subject=True)
FREE_CATCHER = _decision("free", "catcher", "dreamcatchers", words=CATCHERS)
USE_FAILSAFE = _decision(
    "failsafe book",
    "catcher",
    "dreamcatchers",
    words=CATCHERS,
    action="free {} with a Failsafe Book",
)
CHARGE_INCUBUS = _decision("charge incubus", "incubus", "incubus", action="charge the Incubus")
USE_INCUBUS = _decision("use incubus", "incubus", "incubus")

SLOTS = tuple(dict.fromkeys(decision.slot for decision in DECISIONS))
BASE_SLOTS, EXPANSION_SLOTS = SLOTS[:5], SLOTS[5:]
BY_NAME = {decision.name: decision for decision in DECISIONS}

# The traits that compiled code reads.
SLOT_OF = tuple(SLOTS.index(decision.slot) for decision in DECISIONS)
SEARCHED_BY = tuple(decision.searches for decision in DECISIONS)
PICKS_FROM_SEEN = sum(one.from_seen << number for number, one in enumerate(DECISIONS))


@cache
def slots_in_play(rules: Rules) -> tuple[str, ...]:
    """The slots that some rules make use of."""
    return tuple(dict.fromkeys(one.slot for one in DECISIONS if one.is_asked(rules)))


def where_asked(slot: str) -> str:
    """Says which rules use a slot that the base game lacks."""
    asked = [one for one in DECISIONS if one.slot == slot]
    presets = dict.fromkeys(
        "+".join(filter(None, (module, other)))
        for module in MODULES
        for one in asked
        if module in one.modules.split()
        for other in one.also_needs.split(" ")
    )
    return f"needs --rules {' or '.join(presets)}"
