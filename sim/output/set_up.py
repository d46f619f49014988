"""This module says in plain words how to set up a rule set from a real box."""

from collections.abc import Iterator
from typing import Any

from sim.game.base import BASE
from sim.game.box import MODULES, PIECES, SETTINGS
from sim.game.cards import name
from sim.game.modules import Kind
from sim.game.new_cards.card import Card
from sim.game.rules import Rules
from sim.output import text

AS_PRINTED = "Set up the base game as the rulebook says."
# The settings that count the copies of one card, with its name.
COUNTED = {
    setting: name(card).title()
    for part in (BASE, *MODULES.values())
    for card, setting in part.copies.items()
    if isinstance(setting, str) and part.cards[card] is not Kind.DOOR
}
PAID_WITH = {"key": "a Key", "door": "a Door", "reveal": "a reveal", "hand": "the hand"}
ACTS = {
    Kind.DREAM: "It is a Dream, which acts when you draw it and is then discarded.",
    Kind.HELD: "It stays in your hand unplayed, and acts when you discard it as your action.",
}


def set_up(rules: Rules, title: str = "") -> dict[str, Any]:
    """Return a rule set's title and the steps that set it up, as a manifest keeps them."""
    cards = (_new_card(card, rules[card.name]) for card in rules.cards_in_play.values())
    changes = (step for one in rules.without_cards().changes() for step in _steps(rules, one))
    steps = [*changes, *cards]
    first = AS_PRINTED[:-1] + ", with these changes." if steps else AS_PRINTED
    return {
        "title": title or rules.name or text.capital(text.rules_phrase(str(rules))),
        "steps": [first, *steps],
    }


def _steps(rules: Rules, changed: str) -> Iterator[str]:
    """Yield the steps for one setting that differs from the base game."""
    setting, value = SETTINGS[changed], rules[changed]
    if setting.module not in ("", *rules.modules):
        return
    if changed in MODULES:
        level = "" if value in (True, "on") else f", at the level '{value}'"
        yield f"Play with this part of the box{level}: {setting.about}."
    elif changed in COUNTED:
        yield _copies(COUNTED[changed], value, setting.default)
    elif changed == "without":
        pieces = (
            f"{word.replace('-', ' ').title()} ({PIECES[word].name.title()})" for word in value
        )
        yield f"Leave these in the box before you deal: {text.listed(pieces)}."
    elif changed == "penalties":
        yield f"A Nightmare may be paid only with {' or '.join(map(PAID_WITH.__getitem__, value))}."
    elif changed == "preferred_penalty":
        yield f"Whenever you can pay a Nightmare with {PAID_WITH[value]}, you must."
    elif isinstance(value, bool):
        yield f"{setting.about}." if value else f"Drop this rule: {setting.about}."
    else:
        yield f"{setting.about}: {value}, in place of {setting.default}."


def _copies(card: str, wanted: int, in_box: int) -> str:
    if wanted < in_box:
        return f"Take {text.counted(in_box - wanted, card)} out of the deck, which leaves {wanted}."
    return (
        f"Add {text.counted(wanted - in_box, card)} to the deck, to make {wanted}. "
        "Spare cards in the same sleeves can stand in."
    )


def _new_card(card: Card, copies: int) -> str:
    count = f"{copies} {'copy' if copies == 1 else 'copies'}"
    return f"Shuffle in {count} of {card.word.title()}. {ACTS[card.kind]} {card.about}".strip()
