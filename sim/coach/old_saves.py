"""What a saved game of format 1 or 2 means today."""

from sim.coach.stepping import SteppedGame
from sim.compiler.digests import digest
from sim.errors import notices
from sim.game.base import OWN, WHICH_COPY
from sim.game.box import BY_NAME, DECISIONS
from sim.game.cards import PASS
from sim.game.new_cards.card import Card

OWN_COPY = DECISIONS[WHICH_COPY].describe(OWN)
FREEING = BY_NAME["free"]


def is_same_card(stored: Card, given: Card) -> bool:
    """Return whether a card's source is the one whose hash such a file holds.

    That was a hash of the text of its file and helpers in the order of their paths, where the
    file's place depended on how it was typed. For a card from a function, nothing can be checked.
    """
    if not stored.file:
        notices.warning(f"Note: this older file cannot tell whether {stored.name} has changed.")
        return stored.kind == given.kind
    own, *helpers = ((name, text) for name, text in given.sources.items() if name.endswith(".py"))
    texts = [text for _, text in sorted(helpers, key=lambda helper: helper[0].split("/"))]
    orders = ([*texts[:place], own[1], *texts[place:]] for place in range(len(texts) + 1))
    return any(
        digest(*(text.replace(b"\r\n", b"\n") for text in order)) == stored.digest
        for order in orders
    )


def moves_for(game: SteppedGame, text: object) -> list[object]:
    """Return the moves that stand for one of the file's, where new cards now ask other questions.

    A card's move no longer asks whether to take a stored copy, and its search offers to free a
    catcher.
    """
    view = game.view
    if not view.rules.new_cards or game.over:
        return [text]
    if text == OWN_COPY and view.decision != WHICH_COPY:
        return []
    if view.acting and DECISIONS[view.decision] == FREEING:
        return [FREEING.describe(PASS), text]
    return [text]
