"""A designer's own cards and rules join a game here. `sim.cards` is this package's public face.

A card or a rule is an *owner*. It has a name, a setting, a counter and a pile, and one or more
functions that the engine calls, each of which asks for one effect after another. `card.py` declares
an owner, `rules.py` calls its functions, `effects.py` carries out what they ask for, and
`card_set.py` holds the code of a rule set's owners. This file has their decisions, words and table.
"""

from typing import Annotated, Any

from sim.compiler import BackPointer, Byte, Code, Pile, Record, Row, Rows, Short
from sim.game.base import PAY_NIGHTMARE
from sim.game.cards import KINDS, name, new_words, owner_name
from sim.game.fields import Amount, Tallied, Which
from sim.game.modules import PROVISIONAL, Event, Module
from sim.game.outcome import MAX_OWNERS
from sim.game.zones import BaseTable

MODULE, SLOT = Module("new_cards"), "new_card"

# These ship with the package, in `sim.cards`, and are written as any designer's are.
PROMOS = {"sphinx": 4, "diver": 4, "confusion": 4}
_TAKEN_BY_MIRRORS = "red", "blue", "green", "brown", "key", "glyph", "sun", "moon"
MIRRORS = {f"{word}_mirror": True for word in _TAKEN_BY_MIRRORS} | {"rainbow_mirror": False}
MODULE.preset(
    "promos", PROVISIONAL, "The promo Dreams, and two more Nightmares", nightmares=12, **PROMOS
)
MODULE.preset(
    "mirrors",
    PROVISIONAL,
    "Also explore two Mirrors; the others give rewards",
    **{mirror: True for mirror, is_usual in MIRRORS.items() if is_usual},
)
MODULE.preset("mirrors-hard", PROVISIONAL, "The Rainbow Mirror too", **dict.fromkeys(MIRRORS, True))

MAX_CHOICES, MAX_LABELS, MAX_PILED, LARGEST_COUNT = 10, 1000, 46, 30_000
MAX_FUNCTIONS, MAX_PARAMETERS, MAX_ARGUMENTS = 60, 32, 8  # the last are a function's parameters
HAND, SEEN, TOP, BOTTOM, DECK, DISCARDS, LIMBO, GAINED, PILE, LABYRINTH = range(10)
PLACES = (
    *("the hand", "the cards seen", "the top of the deck", "the bottom of the deck"),
    *("the deck", "the discard pile", "Limbo", "the Doors gained", "its pile", "the Labyrinth"),
)
PLACE_BITS = 4

# When each comes, and what `effect.card` is then.
MOMENTS = {
    "SET_UP": ("Once the first hand is dealt and Limbo is shuffled back", ""),
    "TURN_BEGINS": ("Before anything else in a turn", ""),
    "ACTION": ("Before the play or discard, which it may replace", ""),
    "CARD_PLAYED": ("After a play, and any Door that it brings", "The Location"),
    "CARD_DISCARDED": ("After a discard as the action, before a Key's Prophecy", "The card"),
    "NIGHTMARE_DRAWN": ("Before the penalty. It may cancel the Nightmare", "The Nightmare"),
    "PENALTY": ("Before a penalty is chosen, which it may replace", "The drawn card, if any"),
    "DOOR_GAINED": ("After a Door is gained and kept, unless that wins", "The Door"),
    "TURN_ENDS": ("After the refill, before Limbo is shuffled back", ""),
}
SET_UP, TURN_BEGINS, ACTION, CARD_PLAYED, CARD_DISCARDED = range(5)
NIGHTMARE_DRAWN, PENALTY, DOOR_GAINED, TURN_ENDS = range(5, len(MOMENTS))
AS_A_CARD = len(MOMENTS)  # in place of a moment, for a card that is drawn or discarded
# What a card on the table can change, each with its limits.
PASSIVES = {
    "hand_size": (1, 10),
    "prophecy_size": (1, 10),
    "reveal_size": (1, 20),
    "any_key_opens_door": (0, 1),
}

_LABELLED = {
    "words": tuple(f"choice {number + 1}" for number in range(MAX_CHOICES)),
    "has_labels": True,
    "phrase": "choose {}",
}
CHOOSE = MODULE.decision(
    "choose",
    SLOT,
    "what to do",
    **_LABELLED,
    asked="The card `acting` offers some labels",
    choice="A label's index",
)
MOVE_CARD = MODULE.decision(
    "move",
    SLOT,
    "which card to move",
    phrase="move {}",
    pass_phrase="move no card",
    pass_meaning="move no card",
    asked="A card is to be moved, `moving_from` one place, `moving_to` another",
    choice="A card; if optional also `PASS`",
)
OFFER = MODULE.decision(
    "offer",
    SLOT,
    "whether to take this offer",
    pass_phrase="decline '{}'",
    takes_yes=True,
    **_LABELLED,
    asked="A card offers something",
    choice="0 to accept, or `PASS`",
)
OFFER_ACTION = MODULE.decision(
    "offer action",
    SLOT,
    "whether to do this as your action",
    pass_phrase="decline '{}'",
    action="{}",
    **_LABELLED,
    asked="A card offers something as the turn's action",
    choice="0 to accept, or `PASS`",
)
OFFERS = 1 << OFFER | 1 << OFFER_ACTION
MODULE.also_asks = (PAY_NIGHTMARE,)


def place_name(place: int, owner: int) -> str:
    """Return a place in words. A pile has its owner's name."""
    return f"the {owner_name(owner)}" if place == PILE else PLACES[place]


def _of_owner(owner: int, _: int) -> Event:
    return {"card": owner_name(owner)}


def _of_move(card: int, way: int) -> Event:
    owner, places = divmod(way, 1 << 2 * PLACE_BITS)
    source, target = (place_name(place, owner) for place in divmod(places, 1 << PLACE_BITS))
    return {"card": name(card), "source": source, "target": target}


ACTED = MODULE.event("act", "the {card} acts", _of_owner)
STAYED = MODULE.event("stay", "the {card} stays on the table", _of_owner)
COMPLETED = MODULE.event("complete", "the {card} is complete", _of_owner)
COUNTED = MODULE.event(
    "count",
    "the {card} now counts {count}",
    lambda owner, count: {"card": owner_name(owner), "count": count},
)
HAND_REPLACED = MODULE.event(
    "replace_hand", "discards the whole hand, and draws a fresh one", lambda *_: {}
)
CHOSE = MODULE.event(
    "choose",
    "chooses '{choice}'",
    lambda _, label: {"choice": dict(enumerate(new_words.get().labels)).get(label, "")},
)
MOVED = MODULE.event("move", "moves {card} from {source} to {target}", _of_move)


def _owners(rules: Any) -> dict[int, str]:
    return {owner: card.word for owner, card in rules.cards_in_play.items()}


def _acting(rules: Any) -> dict[int, str]:
    """Name each value of `acting`: a card's number, or KINDS plus a rule's place."""
    first_numbers = {word: number for number, word in sorted(new_words.get().names, reverse=True)}
    return dict(sorted((number, word) for word, number in first_numbers.items()))


MODULE.field("acting", "The new card or rule whose effect is under way", Which(words=_acting))
MODULE.field(
    "moving_from",
    "The [place](cards.md#effects) that a `MOVE_CARD` takes from",
    Which(words=PLACES),
)
MODULE.field("moving_to", "And the one where the card goes", Which(words=PLACES))
MODULE.field(
    "on_table", "For each card or rule, in the order given: its copies there", Amount(2, _owners)
)
MODULE.field("counters", "The counter of each", Amount(10, _owners))
MODULE.field("completed", "The set of those that are complete", Amount(1, _owners))
MODULE.field("piled", "The cards in their piles", Tallied(most=2))
MODULE.field("piled_under", "Whose pile each of those is in", Tallied(words=_owners, most=4))


class FunctionEntry(Record):
    """One function of an owner."""

    code: BackPointer[Code]
    owner: int
    moment: int
    parameter_count: int
    parameters: Annotated[Row, MAX_ARGUMENTS]  # as places in the table's `_parameters`


class OwnerEntry(Record):
    """What the engine knows of a card or a rule."""

    number: int  # for `acting`: its card's, or else KINDS plus its own place
    lasts_on_table: bool  # its triggers act only while a copy lies there
    changes: Annotated[Row, len(PASSIVES)]  # for each copy there


class CardCode(Record):
    """The code of a rule set's owners, which lasts as long as the process."""

    number: int  # of its `CardSet`
    carry_out: BackPointer[Code]  # one effect
    on_failure: BackPointer[Code]
    most_effects: int  # in a game
    cards: int  # the set of the new cards
    goals: int  # the set of the owners that are needed to win
    at_moment: Annotated[Rows[int], len(MOMENTS)]  # sets of functions
    of_card: Annotated[Row, KINDS]  # each new card's own function
    functions: Annotated[Rows[FunctionEntry], MAX_FUNCTIONS]
    owners: Annotated[Rows[OwnerEntry], MAX_OWNERS]
    label_count: int
    label_hashes: Annotated[Rows[int], MAX_LABELS]


class PiledCards(Pile):
    """The cards of all the owners' piles, or the owner of each."""

    items: Annotated[Row, MAX_PILED]


class CardTable(BaseTable):
    """New cards and rules add the state of the one that is acting, and what lasts, to the table."""

    acting: Byte  # the `number` of the owner whose function is running, or 0
    moving_from: Byte
    moving_to: Byte
    _steps: Byte  # its effects so far
    _last_choice: Byte  # counting from 1
    _looks_below: bool
    _moves_all: bool  # the open move is one of several, and so only sets their order
    _effects: Short  # of all cards in this game
    _effects_before_turn: Short
    _cards_before_turn: Short  # in the hand and the deck
    _has_stalled: bool  # whether any turn has failed to lessen those
    # The cards seen stay in the known top or bottom, behind those that were moved there since.
    _seen_count: Short
    _seen_behind: Short
    _labels: Annotated[Rows[Short], MAX_CHOICES]  # of the open choice, as places in `label_hashes`
    _searched: int  # the set of cards that the deck is being searched for
    _code: BackPointer[CardCode]

    # Only a game with new cards or rules copies the rest. Owners count as in `rules.cards`.
    on_table: Annotated[Row, MAX_OWNERS]  # copies
    counters: Annotated[Rows[Short], MAX_OWNERS]
    piled: PiledCards
    piled_under: PiledCards
    completed: int  # a set of owners
    _in_play: int  # the set of owners that these rules have
    _in_force: int  # and of those whose triggers act now
    _has_state: int  # and of those that have ever had a card on the table, a count or a pile
    _parameters: Annotated[Rows[Short], MAX_PARAMETERS]
    _usual: Annotated[Row, len(PASSIVES)]  # the settings, but for the cards on the table
    _function: Byte  # that is running
    _owner: Byte  # of that
    _depth: Byte  # how many functions are waiting for it
    _door_gained: Byte  # until its triggers have acted, or 0
    _has_lost: bool
