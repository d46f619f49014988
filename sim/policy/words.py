"""Positions and choices in words."""

from sim.game.cards import COLOURS, DOOR, NO_CARD, PASS, card_of, name
from sim.game.decisions import DECISIONS, OPEN_DOOR, PAY_NIGHTMARE, PLAY_CARD, PROPHECY_ORDER
from sim.game.table import Table
from sim.native import Row

PHRASES = {
    (PLAY_CARD, True): "discard instead of playing",
    (PLAY_CARD, False): "play {}",
    (PROPHECY_ORDER, False): "put {} next",
    (PAY_NIGHTMARE, False): "pay with {}",
    (OPEN_DOOR, True): "leave it shut",
    (OPEN_DOOR, False): "open it with {}",
}


def choice_words(decision: int, choice: int) -> str:
    if decision > OPEN_DOOR:
        return f"{DECISIONS[decision].name}: {DECISIONS[decision].word(choice)}"
    return PHRASES.get((decision, choice == PASS), "discard {}").format(name(choice))


def counted_cards(counts: Row) -> list[str]:
    return [name(card) for card, copies in enumerate(counts) for _ in range(copies)]


def position(table: Table) -> dict[str, object]:
    """The open decision and what bears on it, as JSON would have them."""
    doors = [name(card_of(shade, DOOR)) for shade in COLOURS for _ in range(table.doors[shade])]
    return {
        "turn": table.turn,
        "decision": DECISIONS[table.decision].name,
        "hand": counted_cards(table.hand),
        "labyrinth": [name(card) for card in table.labyrinth],
        "run": table.run,
        "doors": doors,
        "deck": table.deck_size,
        "drawn": None if table.drawn == NO_CARD else name(table.drawn),
        "seen": [name(card) for card in table.seen],
        "top": [name(card) for card in table.top],
    }
