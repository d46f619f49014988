"""The base game's cards, settings and decisions."""

from typing import Any

from sim.game.cards import (
    COLOUR_NAMES,
    DOOR,
    DOORS,
    KEY,
    LOCATIONS,
    MOON,
    NIGHTMARE,
    SUN,
    SYMBOL_NAMES,
    bit,
    card_of,
)
from sim.game.fields import Amount, Copies, Tallied, Which
from sim.game.modules import PRINTED, Kind, Module

BASE = Module("")
PENALTIES = ("key", "door", "reveal", "hand")

BASE.preset("base", PRINTED, "The solo game, with no expansion")
BASE.setting("nightmares", 10, "Nightmares in the deck", 0, 60)
BASE.setting("hand_size", 5, "Cards in a full hand", 1, 10)
BASE.setting("prophecy_size", 5, "Cards seen in a Prophecy", 1, 10)
BASE.setting("reveal_size", 5, "Cards turned up by the reveal penalty", 1, 20)
BASE.setting("series_length", 3, "Cards of one colour in a row that gain a Door", 1, 8)
BASE.setting("doors_per_colour", 2, "Doors of each colour, all needed to win", 1, 6)

BASE.card("nightmare", Kind.DREAM, "nightmares", NIGHTMARE)
for _colour, _hue in enumerate(COLOUR_NAMES):
    BASE.card(f"{_hue} door", Kind.DOOR, "doors_per_colour", card_of(_colour, DOOR))
    for _symbol, _copies in ((SUN, 9 - _colour), (MOON, 4), (KEY, 3)):
        _name = f"{_hue} {SYMBOL_NAMES[_symbol]}"
        _setting = f"{_name}s".replace(" ", "_")
        BASE.setting(_setting, _copies, f"{_name.title()}s", 0, 30)
        BASE.card(_name, Kind.HELD, _setting, card_of(_colour, _symbol))

BASE.setting("penalties", PENALTIES, "Penalties that may pay for a Nightmare", words=PENALTIES)
BASE.setting(
    "preferred_penalty",
    "none",
    "A penalty that must be paid whenever it can be",
    words=("none", *PENALTIES),
)
BASE.setting("any_key_opens_door", False, "A Key of any colour opens a drawn Door")
BASE.setting("shuffle_after_failed_search", False, "A series that finds no Door still shuffles")

NO_DECISION = -1
PLAY_CARD = BASE.decision(
    "play",
    "play",
    "what to play or discard",
    kind="action",
    phrase="play {}",
    pass_phrase="discard instead of playing",
    asked="At the start of a turn",
    choice="A playable card in hand, or `PASS`",
    has_after=True,
)
DISCARD_CARD = BASE.decision(
    "discard",
    "discard",
    "what to discard, since no card can be played",
    kind="action",
    is_follow_up=True,
    phrase="discard {}",
    asked="After `PASS`",
    choice="A card in hand",
    has_after=True,
)
PROPHECY_DISCARD = BASE.decision(
    "prophecy discard",
    "prophecy",
    "what to discard in the Prophecy",
    from_seen=True,
    phrase="discard {}",
    asked="A Key is discarded",
    choice="A card in `seen`",
    has_after=True,
)
PROPHECY_ORDER = BASE.decision(
    "prophecy order",
    "prophecy",
    "which card to put back next, from the top down",
    completes=True,
    from_seen=True,
    is_follow_up=True,
    phrase="put {} next",
    ends_a_line=True,
    asked="For each place of the other cards seen",
    choice="A card in `seen`; the highest is drawn soonest",
    has_after=True,
)
PAY_NIGHTMARE = BASE.decision(
    "nightmare",
    "nightmare",
    "how to pay for the Nightmare",
    phrase="pay with {}",
    asked="A Nightmare is drawn",
    choice="A Key in hand, a Door held, `REVEAL` or `NEW_HAND`",
    has_after=True,
)
OPEN_DOOR = BASE.decision(
    "door",
    "door",
    "whether to open the Door",
    phrase="open it with {}",
    pass_phrase="leave it shut",
    takes_yes=True,
    asked="A Door is drawn",
    choice="A Key in hand that opens it, or `PASS`",
    has_after=True,
)

# The base rules can ask these too, but only do so for a module that lists them in `also_asks`.
SHARED_RULES = Module("")
OWN, SHARED, KEPT, PARTNERS = range(4)  # where a copy of a card lies
WHICH_COPY = SHARED_RULES.decision(
    "which copy",
    "which_copy",
    "which copy of the card to use",
    "uses the {} copy",
    completes=True,
    sentences={
        "own": "uses their own copy",
        "stored": "uses the stored copy, which spends the treasure keeper",
    },
    words=("own", "shared", "stored", "partner's"),
    has_subject=True,
    asked="`subject` is used, and is held in two places",
    choice="`OWN`, `SHARED` or `KEPT`; for a forfeited Door, `OWN` or `PARTNERS`",
)
CLAIM_DOOR = SHARED_RULES.decision(
    "claim",
    "claim",
    "which Door to claim for the series",
    "claims the {} for the series",
    sentences={"pass": "takes no Door for the series"},
    takes_yes=True,
    asked="A series is complete",
    choice="A Door; with coop, book or premonitions also `PASS`",
    has_after=True,
)
_PUTTING_BACK = {"from_seen": True, "is_listed": True, "is_secret": True}
PUT_ON_TOP = SHARED_RULES.decision(
    "put on top",
    "put_back",
    "which card to put on top next, from the top down",
    "puts back on top {}",
    ends_a_line=True,
    completes=True,
    **_PUTTING_BACK,
    asked="After a look, for each place on top",
    choice="A card in `seen`; the highest is drawn soonest",
    has_after=True,
)
PUT_UNDER = SHARED_RULES.decision(
    "put under",
    "put_back",
    "which card to put under the deck next",
    "puts under the deck {}",
    completes=True,
    **_PUTTING_BACK,
    asked="After a look, for each place under the deck",
    choice="A card in `seen`; the highest is drawn soonest",
)

# At a real table, a person names each card as it shows.
CARD_DRAWN = SHARED_RULES.decision("card drawn", "", "the card that you draw", phrase="draw {}")
CARD_ON_TOP = SHARED_RULES.decision("card on top", "", "the next card from the top")
CARD_BELOW = SHARED_RULES.decision("card below", "", "the next card from the bottom")


def _deck_size(rules: Any) -> int:
    return int(rules.deck.total())


def _hand_size(rules: Any) -> int:
    return int(rules["hand_size"])


DOORS_BY_COLOUR = Amount(lambda rules: rules.doors_of_each_colour, COLOUR_NAMES)
LAST_SYMBOL, RUN_COLOUR = Which(words=SYMBOL_NAMES[:DOOR]), Which(words=COLOUR_NAMES)
RUN = Amount(lambda rules: rules["series_length"] - 1)

_COUNTS = "`{}[card]` is the copies of a card {}"
HELD = ~DOORS & ~bit(NIGHTMARE)  # and some Dreams, whose counts in a hand stay 0
BASE.field("hand", _COUNTS.format("hand", "in hand"), Copies(HELD, most=2))
BASE.field("deck", _COUNTS.format("deck", "in the deck"), Copies())
BASE.field("limbo", _COUNTS.format("limbo", "in Limbo"), Copies(~LOCATIONS))
BASE.field("discards", _COUNTS.format("discards", "in the discard pile"), Copies())
BASE.field("held", "The set of cards in hand")
BASE.field("cards_in_hand", "How many cards are in hand", Amount(_hand_size))
BASE.field("deck_size", "How many cards are in the deck", Amount(_deck_size))
BASE.field("doors", "`doors[colour]` is the Doors held of a colour", DOORS_BY_COLOUR)
BASE.field("door_count", "The Doors held in all", Amount(lambda rules: rules.doors_to_win))
BASE.field("labyrinth", "The cards played, oldest first")
BASE.field("last_symbol", "That of the last card played, or `NO_SYMBOL`", LAST_SYMBOL)
BASE.field("run_colour", "The colour of the last card played, or `NO_COLOUR`", RUN_COLOUR)
BASE.field("run", "Cards laid towards the next series; 0 just after one", RUN)
BASE.field("top", "The known top of the deck, next card first, until a shuffle", Which(first=4))
BASE.field(
    "seen",
    "The cards being looked at that are not yet discarded or put back, topmost first. They count "
    "as in the deck",
    Tallied(most=2),
)
BASE.field("placed", "How many of those are back already, at the front of `top`", Amount(4))
BASE.field("drawn", "The Door or Dream being resolved, or `NO_CARD`", Which(~LOCATIONS))
BASE.field("turn", "Counts from 1", Amount(50))
BASE.field("decision", "The open question; negative if there is none")
BASE.field("won", "In a look-ahead, whether the choice wins")
BASE.field("pending", "In a look-ahead, which unseen cards would come next, or 0")
BASE.field("rules", "The settings in force")
SHARED_RULES.field("subject", "The card that the decision is about, if any", Which())
SHARED_RULES.field("bottom", "The known bottom of the deck, upper card first", Tallied(most=2))
