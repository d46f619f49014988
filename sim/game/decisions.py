"""The questions that the game asks a player, and the slot whose policy answers each."""

from typing import NamedTuple

from sim.game import cards
from sim.game.rules import Rules


class Decision(NamedTuple):
    name: str
    slot: str
    words: tuple[str, ...]  # what the choices 0, 1, 2... mean; empty if the choices are cards

    def word(self, choice: int) -> str:
        return self.words[choice] if choice < len(self.words) else cards.name(choice)


DECISIONS: list[Decision] = []


def _decision(name: str, slot: str, words: tuple[str, ...] = ()) -> int:
    DECISIONS.append(Decision(name, slot, words))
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
PLAY_CARD = _decision("play", "play")
DISCARD_CARD = _decision("discard", "discard")
PROPHECY_DISCARD = _decision("prophecy discard", "prophecy")
PROPHECY_ORDER = _decision("prophecy order", "prophecy")
PAY_NIGHTMARE = _decision("nightmare", "nightmare")
OPEN_DOOR = _decision("door", "door")

DRAFT = _decision("draft", "draft")
SWAP_GIVE = _decision("swap: give", "swap")
SWAP_TAKE = _decision("swap: take", "swap")
WHICH_COPY = _decision("which copy", "which_copy", COPIES)
CLAIM_DOOR = _decision("claim", "claim")
INCANTATION = _decision("incantation", "incantation")
PUT_ON_TOP = _decision("put on top", "put_back")
PUT_UNDER = _decision("put under", "put_back")
ESCAPE = _decision("escape", "escape")
BUILD_TOWER = _decision("build", "tower")
TOWER_SIDE = _decision("tower side", "tower", ("left", "right"))
COLLAPSE = _decision("collapse", "collapse")
CAST_SPELL = _decision("cast", "spell", SPELLS)
SWAP_GOAL = _decision("swap goal", "goal", GOALS)
SWAP_GOAL_WITH = _decision("swap goal with", "goal", GOALS)
REOPEN_GOAL = _decision("reopen goal", "goal", GOALS)  # shown in replays, but never asked
PAY_FOR_SPELL = _decision("pay for spell", "payment")
HAPPY_EFFECT = _decision("happy dream", "happy_dream", ("banish", "foresee", "fetch"))
BANISH_PREMONITION = _decision("banish", "happy_dream", PREMONITIONS)
PURGE = _decision("purge", "happy_dream")
FETCH_CARD = _decision("fetch", "happy_dream")
NEXT_PREMONITION = _decision("premonition", "premonition", PREMONITIONS)
FORFEIT_KEY = _decision("forfeit key", "premonition")
FORFEIT_DOOR = _decision("forfeit door", "premonition")
RALLY = _decision("rally", "rally")
USE_DENIZEN = _decision("use denizen", "denizen")
TRADE_GIVE = _decision("trade: give", "denizen")
TRADE_TAKE = _decision("trade: take", "denizen")
STORE = _decision("store", "denizen")
USE_MIRROR = _decision("use mirror", "denizen")
DOOR_SOURCE = _decision("door from", "catcher", CATCHERS)
FREE_CATCHER = _decision("free", "catcher", CATCHERS)
USE_FAILSAFE = _decision("failsafe book", "catcher", CATCHERS)
CHARGE_INCUBUS = _decision("charge incubus", "incubus")
USE_INCUBUS = _decision("use incubus", "incubus")

SLOTS = tuple(dict.fromkeys(decision.slot for decision in DECISIONS))
BASE_SLOTS, EXPANSION_SLOTS = SLOTS[:5], SLOTS[5:]
SLOT_OF = tuple(SLOTS.index(decision.slot) for decision in DECISIONS)

# In these the engine offers places in `seen`, since equal cards may lie at different depths.
PICKS_FROM_SEEN = sum(
    map(cards.bit, (PROPHECY_DISCARD, PROPHECY_ORDER, INCANTATION, PUT_ON_TOP, PUT_UNDER, PURGE))
)

MODULE_SLOTS = {
    "coop": ("draft", "swap", "which_copy", "claim"),
    "glyphs": ("incantation", "put_back"),
    "crossroads": ("escape",),
    "towers": ("tower", "collapse", "put_back"),
    "book": ("spell", "goal", "payment", "claim", "put_back"),
    "premonitions": ("happy_dream", "premonition", "claim", "put_back"),
    "oniverse": ("rally", "denizen", "which_copy", "claim", "put_back"),
    "dreamcatchers": ("catcher", "claim"),
    "incubus": ("incubus",),
}


def slots_in_play(rules: Rules) -> tuple[str, ...]:
    added = {slot for module in rules.modules for slot in MODULE_SLOTS[module]}
    if not (rules["oniverse"] or rules["premonitions"]):  # nothing else takes a discard back
        added.discard("payment")
    return BASE_SLOTS + tuple(slot for slot in EXPANSION_SLOTS if slot in added)
