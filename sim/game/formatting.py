"""A position described as plain values for JSON, or in one line."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from sim.game import moments
from sim.game.box import DECISIONS, Table
from sim.game.cards import NIGHTMARE, NO_CARD, counted_cards, counted_doors, name
from sim.game.new_cards.card_set import worded_as

Words = TypeVar("Words")


def _naming_new_cards(describe: Callable[[Table], Words]) -> Callable[[Table], Words]:
    @wraps(describe)
    def described(table: Table) -> Words:
        with worded_as(table):
            return describe(table)

    return described


def choice(table: Table, its_choice: int) -> str:
    """Describe a choice of the open decision as something to do, such as `play red sun`."""
    with worded_as(table):
        return DECISIONS[table.decision].describe(its_choice)


@_naming_new_cards
def position(table: Table) -> dict[str, object]:
    """Describe the open decision, and what bears on it."""
    return {
        "turn": table.turn,
        "decision": DECISIONS[table.decision].name,
        "hand": counted_cards(table.hand),
        "labyrinth": [name(card) for card in table.labyrinth],
        "run": table.run,
        "doors": counted_doors(table.doors),
        "deck": table.deck_size,
        "drawn": None if table.drawn == NO_CARD else name(table.drawn),
        "seen": [name(card) for card in table.seen],
        "top": [name(card) for card in table.top],
    } | _expansions(table, moments.describe)


@_naming_new_cards
def whole_position(table: Table) -> dict[str, object]:
    """Describe a position with the piles and counts that a person at the table would look at."""
    return position(table) | {
        "limbo": counted_cards(table.limbo),
        "discards": counted_cards(table.discards),
        "doors_to_win": table.rules.doors_to_win,
        "nightmares_left": table.deck[NIGHTMARE],
        **_expansions(table, moments.describe, moments.describe_counts),
    }


@_naming_new_cards
def one_line(table: Table) -> str:
    """Describe the main parts of a position, for a cell of a table."""
    cards = {"hand": counted_cards(table.hand), "seen": list(map(name, table.seen))}
    cards["drawn"] = [] if table.drawn == NO_CARD else [name(table.drawn)]
    cards["Limbo"] = counted_cards(table.limbo)
    cards["run"] = list(map(name, table.labyrinth))[len(table.labyrinth) - table.run :]
    cards["Doors"] = [door.removesuffix(" door") for door in counted_doors(table.doors)]
    parts = [f"{title}: {', '.join(names)}" for title, names in cards.items() if names]
    parts += [f"deck: {table.deck_size}", f"Nightmares: {table.deck[NIGHTMARE]}"]
    added: moments.Parts = {}
    moments.describe(table, added)
    return "; ".join(
        [*parts, *(f"{title}: {', '.join(one)}" for title, one in added.items() if one)]
    )


def _expansions(table: Table, *describers: Callable[..., None]) -> dict[str, object]:
    """Return the entry for the expansions' parts of a position, if there are any."""
    parts = {
        "card in question": [name(table.subject)] if DECISIONS[table.decision].has_subject else []
    }
    parts["known at the bottom"] = [name(card) for card in table.bottom]
    for describe in describers:
        describe(table, parts)
    shown = {title: words for title, words in parts.items() if words}
    return {"expansions": shown} if shown else {}
