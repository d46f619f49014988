"""The core's table and the oracle's game, each spelt out in the same words."""

from collections import Counter
from itertools import chain

from sim.compiler import each
from sim.game import cards
from sim.game.cards import DOOR, KINDS, NEW_CARDS, NO_CARD, card_of
from sim.game.expansions.oniverse import DENIZEN_NAMES
from sim.game.expansions.premonitions import PREMONITIONS
from tests.oracle.cards import kind

NAMES = cards.NAMES | dict(zip(NEW_CARDS, ("sphinx", "diver", "confusion", *"xyz"), strict=False))
SYMBOLS = ("sun", "moon", "key", "glyph")
DOOR_NAMES = [NAMES[card_of(colour, DOOR)] for colour in range(5)]
NO_SIDE = {"doors": [], "labyrinth": [], "rallied": [], "stored": [], "hand": []}


def _counted(row, names=NAMES):
    return sorted(
        [names[at] for at, copies in enumerate(bytes(row)) if copies for _ in range(copies)]
    )


def _listed(pile, names=NAMES):
    return [names[card] for card in pile.items[: pile.size]]


def _side(owner):
    return {
        "hand": _counted(owner.hand),
        "doors": _counted(owner.doors, DOOR_NAMES),
        "labyrinth": _listed(owner.labyrinth),
        "rallied": _counted(owner.side.denizens, DENIZEN_NAMES),
        "stored": _listed(owner.side.stored),
    }


MARKED_NAMES = NAMES | {card + KINDS: word for card, word in NAMES.items()}


def of_table(table, is_view=True):
    """Only the engine's own table may mark the cards that the second player knows."""
    top, bottom = (
        _listed(p, NAMES if is_view else MARKED_NAMES) for p in (table.top, table.bottom)
    )
    unplaced = table.deck_size - len(top) - len(bottom) - len(table.seen)
    state = {
        **_side(table),
        "partner": _side(table.partner),
        "shared": _counted(table.shared),
        "deck": _counted(table.deck),
        "order": top + [None] * unplaced + bottom,
        "seen": _listed(table.seen),
        "limbo": _counted(table.limbo),
        "discards": _counted(table.discards),
        "drawn": [] if table.drawn == NO_CARD else [NAMES[table.drawn]],
        "run": table.run,
        "last symbol": SYMBOLS[table.last_symbol] if len(table.labyrinth) else None,
        "turn": (table.turn, table.player),
        "won": table.won,
        "towers": _listed(table.towers),
        "goals": (_listed(table.goals, DOOR_NAMES), set(each(table.goals_met))),
        "removed": _counted(table.removed),
        "premonitions": {PREMONITIONS[one] for one in each(table.premonitions)},
        "reserve": table.premonitions_hidden,
        "catchers": [_counted(one.cards) for one in table.catchers[: table.catchers_left]],
        "failsafe books": table.failsafe_books,
        "charge": _listed(table.charge),
        "incubus ready": table.incubus_ready,
        "piled": sorted(_listed(table.piled)) if table.rules.new_cards else [],
    }
    # The table keeps running totals, which must never drift from its piles.
    assert unplaced >= 0
    assert table.cards_in_hand == len(state["hand"])
    assert table.shared_count == len(state["shared"])
    assert table.door_count == len(state["doors"] + state["partner"]["doors"])
    assert {NAMES[card] for card in each(table.held)} == set(state["hand"])
    assert {NAMES[card] for card in each(table._in_limbo)} == set(state["limbo"])
    assert [one.size for one in table.catchers[: table.catchers_left]] == [
        len(catcher) for catcher in state["catchers"]
    ]
    return state


def _oracle_side(piles):
    ordered = {pile: list(piles[pile]) for pile in ("labyrinth", "stored")}
    return ordered | {pile: sorted(piles[pile]) for pile in ("hand", "doors", "rallied")}


def of_oracle(game, is_view=True):
    """What the rules let the active player know, or else what anybody at the table knows."""
    has = vars(game)
    partner = _oracle_side(vars(game.partner) if "partner" in has else NO_SIDE)
    unseen = game.deck + game.seen + (has.get("unused", []) if is_view else [])
    is_closed = is_view and game.settings["coop"] and not game.settings["open_hands"]
    if is_closed:
        unseen, partner["hand"] = unseen + partner["hand"], []
    return {
        **_oracle_side(has | {"hand": game.in_hand()}),
        "partner": partner,
        "shared": sorted(game.shared),
        "deck": sorted(unseen),
        "order": [
            None if player is None else "unknown" if is_closed and player != game.player else card
            for card, player in zip(game.deck, game.seen_by, strict=True)
        ],
        "seen": list(game.seen),
        "limbo": sorted(game.limbo),
        "discards": sorted(game.discards),
        "drawn": [game.drawn] if game.drawn else [],
        "run": game.run_length(),
        "last symbol": kind(game.labyrinth[-1]) if game.labyrinth else None,
        "turn": (game.turns, game.player),
        "won": game.won,
        "towers": list(has.get("towers", ())),
        "goals": (list(has.get("goals", ())), set(has.get("met", ()))),
        "removed": sorted(has.get("removed", ())),
        "premonitions": set(has.get("face_up", ())),
        "reserve": has.get("hidden", 0),
        "catchers": [sorted(catcher) for catcher in has.get("catchers", ())],
        "failsafe books": has.get("failsafe_books", 0),
        "charge": list(has.get("charge", ())),
        "incubus ready": has.get("is_ready", False),
        "piled": sorted(chain(*has.get("under", {}).values())),
    }


def every_card(state):
    """Each card of a snapshot, once."""
    piles = ("deck", "limbo", "discards", "drawn", "towers", "removed", "charge", "piled")
    sides = [side[pile] for side in (state, state["partner"]) for pile in NO_SIDE]
    return Counter(chain(*map(state.get, piles), *sides, *state["catchers"]))
