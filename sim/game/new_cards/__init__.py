"""This package lets a designer's own cards join a game. `sim.cards` is its public face.

A card is a function that the engine calls, and that asks for one effect after another. `card.py`
declares one, `rules.py` calls it, `effects.py` carries out what it asks for, and `card_set.py`
holds the code of a rule set's cards. This file has their decisions, words and part of the table.
"""

from typing import Annotated

from sim.compiler import BackPointer, Byte, Code, Record, Rows, Short
from sim.game.base import PAY_NIGHTMARE
from sim.game.cards import KINDS, name, new_words
from sim.game.modules import PROVISIONAL, Module
from sim.game.zones import BaseTable

MODULE, SLOT = Module("new_cards"), "new_card"
PROMOS = {"sphinx": 4, "diver": 4, "confusion": 4}  # in `sim.cards.promos`
MODULE.preset(
    "promos", PROVISIONAL, "The promo Dreams, and two more Nightmares", nightmares=12, **PROMOS
)

MAX_CHOICES, MAX_LABELS = 10, 1000
HAND, SEEN, TOP, BOTTOM, DECK, DISCARDS, LIMBO, GAINED = range(8)
PLACES = (
    *("the hand", "the cards seen", "the top of the deck", "the bottom of the deck"),
    *("the deck", "the discard pile", "Limbo", "the Doors gained"),
)

CHOOSE = MODULE.decision(
    "choose",
    SLOT,
    "what to do",
    words=tuple(f"choice {number + 1}" for number in range(MAX_CHOICES)),
    has_labels=True,
    phrase="choose {}",
)
MOVE_CARD = MODULE.decision(
    "move",
    SLOT,
    "which card to move",
    phrase="move {}",
    pass_phrase="move no card",
    pass_meaning="move no card",
)
MODULE.also_asks = (PAY_NIGHTMARE,)

ACTED = MODULE.event("act", "the {card} acts", lambda card, _: {"card": name(card)})
HAND_REPLACED = MODULE.event(
    "replace_hand", "discards the whole hand, and draws a fresh one", lambda *_: {}
)
CHOSE = MODULE.event(
    "choose",
    "chooses '{choice}'",
    lambda _, label: {"choice": dict(enumerate(new_words.get().labels)).get(label, "")},
)
MOVED = MODULE.event(
    "move",
    "moves {card} from {source} to {target}",
    lambda card, way: (
        {"card": name(card), "source": PLACES[way // len(PLACES)]}
        | {"target": PLACES[way % len(PLACES)]}
    ),
)


class CardEntry(Record):
    """This leads to one card's function."""

    code: BackPointer[Code]


class CardCode(Record):
    """This holds the code of a rule set's new cards, which lasts as long as the process."""

    number: int  # of its `CardSet`
    carry_out: BackPointer[Code]  # one effect
    on_failure: BackPointer[Code]
    entries: Annotated[Rows[CardEntry], KINDS]  # by card
    label_count: int
    label_hashes: Annotated[Rows[int], MAX_LABELS]


class CardTable(BaseTable):
    """New cards add the state of the one that is acting to the table."""

    acting: Byte  # the card whose function is running, or 0
    moving_from: Byte
    moving_to: Byte
    _steps: Byte  # its effects so far
    _last_choice: Byte  # counting from 1
    _looks_below: bool
    _moves_all: bool  # the open move is one of several, and so only sets their order
    _effects: Short  # of all cards in this game
    # The cards seen stay in the known top or bottom, behind those that were moved there since.
    _seen_count: Short
    _seen_behind: Short
    _labels: Annotated[Rows[Short], MAX_CHOICES]  # of the open choice, as places in `label_hashes`
    _searched: int  # the set of cards that the deck is being searched for
    _code: BackPointer[CardCode]
