"""Positions and choices in words."""

from sim.game.cards import ARCHITECT, COLOURS, DOOR, NO_CARD, WILD, card_of, is_in, name
from sim.game.decisions import DECISIONS, PREMONITIONS
from sim.game.table import Table
from sim.native import Row, each


def counted_cards(counts: Row) -> list[str]:
    """The names of the cards in a row of counts, one for each copy."""
    return [name(card) for card, copies in enumerate(counts) for _ in range(copies)]


def _doors(counts: Row) -> list[str]:
    """The names of the Doors in a row of counts by colour, one for each copy."""
    return [name(card_of(shade, DOOR)) for shade in (*COLOURS, WILD) for _ in range(counts[shade])]


def position(table: Table) -> dict[str, object]:
    """The open decision and what bears on it, as JSON would have them."""
    added = {title: parts for title, parts in _added_by_expansions(table).items() if parts}
    return {
        "turn": table.turn,
        "decision": DECISIONS[table.decision].name,
        "hand": counted_cards(table.hand),
        "labyrinth": [name(card) for card in table.labyrinth],
        "run": table.run,
        "doors": _doors(table.doors),
        "deck": table.deck_size,
        "drawn": None if table.drawn == NO_CARD else name(table.drawn),
        "seen": [name(card) for card in table.seen],
        "top": [name(card) for card in table.top],
    } | ({"expansions": added} if added else {})


def _added_by_expansions(table: Table) -> dict[str, list[str]]:
    """The expansions' parts of a position by title; those not in play are empty."""
    denizens = enumerate(table.side.denizens, ARCHITECT)
    catchers = (table.catchers[number] for number in range(table.catchers_left))
    return {
        "card in question": [name(table.subject)] * DECISIONS[table.decision].has_subject,
        "player": [str(table.player + 1)] * table.rules.coop,
        "shared": counted_cards(table.shared),
        "partner's cards": counted_cards(table.partner.hand),
        "partner's doors": _doors(table.partner.doors),
        "known at the bottom": [name(card) for card in table.bottom],
        "towers": [name(card) for card in table.towers],
        "goals": [
            name(card_of(shade, DOOR)) + " (met)" * is_in(place, table.goals_met)
            for place, shade in enumerate(table.goals)
        ],
        "premonitions": [PREMONITIONS[one] for one in each(table.premonitions)],
        "denizens": [name(card) for card, copies in denizens for _ in range(copies)],
        "stored": [name(card) for card in table.side.stored],
        "catchers": [" + ".join(counted_cards(one.cards)) or "empty" for one in catchers],
        "incubus": ["ready"] * table.incubus_ready,
    }
