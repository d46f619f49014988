"""Positions and choices in words."""

from sim.compiler import Row, each
from sim.game.cards import ARCHITECT, COLOURS, DOOR, NIGHTMARE, NO_CARD, WILD, card_of, is_in, name
from sim.game.decisions import DECISIONS, PREMONITIONS, SPELLS
from sim.game.pieces import goals
from sim.game.table import Table


def counted_cards(counts: Row) -> list[str]:
    """The names of the cards in a row of counts, one for each copy."""
    return [name(card) for card, copies in enumerate(counts) for _ in range(copies)]


def _doors(counts: Row) -> list[str]:
    """The names of the Doors in a row of counts by colour, one for each copy."""
    return [
        name(card_of(colour, DOOR)) for colour in (*COLOURS, WILD) for _ in range(counts[colour])
    ]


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


def whole_position(table: Table) -> dict[str, object]:
    """That, and the piles and counts that a person at the table would look at."""
    counts = {title: parts for title, parts in _counted_by_expansions(table).items() if parts}
    added = {title: parts for title, parts in _added_by_expansions(table).items() if parts} | counts
    return position(table) | {
        "limbo": counted_cards(table.limbo),
        "discards": counted_cards(table.discards),
        "doors_to_win": table.rules.doors_to_win,
        "nightmares_left": table.deck[NIGHTMARE],
        **({"expansions": added} if added else {}),
    }


def one_line(table: Table) -> str:
    """The main parts of a position, for a cell of a table."""
    cards = {"hand": counted_cards(table.hand), "seen": list(map(name, table.seen))}
    cards["drawn"] = [name(table.drawn)] * (table.drawn != NO_CARD)
    cards["run"] = list(map(name, table.labyrinth))[len(table.labyrinth) - table.run :]
    cards["Doors"] = [door.removesuffix(" door") for door in _doors(table.doors)]
    parts = [f"{title}: {', '.join(names)}" for title, names in cards.items() if names]
    return "; ".join([*parts, f"deck: {table.deck_size}", f"Nightmares: {table.deck[NIGHTMARE]}"])


def _counted_by_expansions(table: Table) -> dict[str, list[str]]:
    """What a person would also want to know of the expansions in play."""
    rules, partner = table.rules, table.partner
    costs = (f"{word} {goals.cost(table, spell)}" for spell, word in enumerate(SPELLS))
    end = [name(card) for card in partner.labyrinth][-max(partner.run, 1) :]
    denizens = enumerate(partner.side.denizens, ARCHITECT)
    return {
        "partner's Labyrinth": [*end, f"a run of {partner.run}"] * bool(end),
        "partner's denizens": [name(card) for card, copies in denizens for _ in range(copies)],
        "spells": [f"{goals.discard_count(table)} discards to pay with", *costs] * bool(rules.book),
        "hidden Premonitions": [str(table.premonitions_hidden)] * rules.premonitions,
        "failsafe Books": [str(table.failsafe_books)] * bool(rules.dreamcatchers),
    }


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
            name(card_of(colour, DOOR)) + " (met)" * is_in(place, table.goals_met)
            for place, colour in enumerate(table.goals)
        ],
        "premonitions": [PREMONITIONS[one] for one in each(table.premonitions)],
        "denizens": [name(card) for card, copies in denizens for _ in range(copies)],
        "stored": [name(card) for card in table.side.stored],
        "catchers": [" + ".join(counted_cards(one.cards)) or "empty" for one in catchers],
        "incubus": ["ready"] * table.incubus_ready,
    }
