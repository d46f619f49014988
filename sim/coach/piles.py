"""What the deck and the discard pile hold, as far as the player can know."""

from sim.coach import dealt
from sim.coach.stepping import SteppedGame
from sim.compiler import Row
from sim.game import moments
from sim.game.base import CARD_BELOW, CARD_DRAWN, CARD_ON_TOP
from sim.game.box import DEALING, DEALT
from sim.game.cards import (
    COLOUR_NAMES,
    COLOURS,
    DOOR,
    KINDS,
    RED,
    card_of,
    colour_of,
    is_in,
    name,
    symbol_of,
)
from sim.game.new_cards.card_set import worded_as
from sim.game.rules import Rules
from sim.output import text
from sim.policy.view import View


def deck_text(game: SteppedGame, known_next: int | None = None) -> str:
    """Write the deck's cards by colour and symbol, and what is known of their order.

    `known_next` is the card that a real table's player is asked for, if it can be no other.
    """
    view, in_box = game.view, dealt.undealt(game)
    counts = [max(view.deck[card] - in_box[card], 0) for card in range(KINDS)]
    with worded_as(view):
        lines = [f"The deck holds {text.counted(view.deck_size, 'card')}:"]
        lines += [
            _grid(counts, game.rules),
            *_others(counts, DEALT.cards if game.rules[DEALING] else 0),
        ]
        if left := moments.dealt_cards_left(view):
            which = ":" if in_box else ", from among:"
            lines.append(
                f"  {text.counted(left, DEALT.noun)}{which} {_counts(counts, DEALT.cards)}"
            )
        if not view.rules.open_hands:
            lines.append("  The partner's hand is counted too, since you cannot see it.")
        top, bottom = _known_ends(view, known_next)
        known = {"Being looked at": list(view.seen), "On top, next card first": top}
        known["At the bottom, upper card first"] = bottom
        order = [f"{where}: {text.cards(map(name, pile))}" for where, pile in known.items() if pile]
    return "\n".join([*lines, *(order or ["Nothing is known of its order."])])


def _known_ends(view: View, known_next: int | None) -> tuple[list[int], list[int]]:
    """Return the known top and bottom, with the card that the engine has lifted to ask for it."""
    top, bottom = list(view.top), list(view.bottom)
    if known_next is not None:
        # The cards that a designer's card has just looked at stay in the pile, nearer its end.
        depth = view._seen_behind + view._seen_count if view._seen_count else 0
        if view.decision == CARD_BELOW:
            bottom.insert(len(bottom) - depth, known_next)
        elif view.decision in (CARD_DRAWN, CARD_ON_TOP):
            top.insert(depth, known_next)
    return top, bottom


def discards_text(view: View, rules: Rules) -> str:
    """Write the discards by colour and symbol, and any cards that have left the game."""
    if not any(view.discards) and not any(view.removed):
        return "The discard pile is empty."
    with worded_as(view):
        heading = f"The discard pile holds {text.counted(sum(view.discards), 'card')}:"
        lines = [heading, _grid(view.discards, rules), *_others(view.discards)]
        if any(view.removed):
            lines.append(f"Removed from the game: {_counts(view.removed, -1)}")
    return "\n".join(lines)


def _grid(counts: Row | list[int], rules: Rules) -> str:
    symbols = [
        one
        for one in range(DOOR + 1)
        if any(rules.deck[card_of(colour, one)] for colour in COLOURS)
    ]
    rows: list[tuple[object, ...]] = [
        ("", *(f"{name(card_of(RED, one)).partition(' ')[2].title()}s" for one in symbols))
    ]
    rows += [
        (COLOUR_NAMES[colour], *(counts[card_of(colour, one)] for one in symbols))
        for colour in COLOURS
    ]
    return text.columns(rows, "<" + ">" * len(symbols))


def _others(counts: Row | list[int], apart: int = 0) -> list[str]:
    """Return the line for the cards that the grid lacks, if there are any."""
    outside = (
        card for card in range(KINDS) if colour_of(card) not in COLOURS or symbol_of(card) > DOOR
    )
    listed = _counts(counts, sum(1 << card for card in outside) & ~apart)
    return [f"  {listed}"] if listed else []


def _counts(counts: Row | list[int], cards: int) -> str:
    present = (card for card in range(KINDS) if counts[card] and is_in(card, cards))
    return ", ".join(f"{name(card)} ×{counts[card]}" for card in present)


def copies_out(card: int, view: View) -> dict[str, int]:
    """Return how many copies of a card lie in each place outside the deck."""
    sides = (view, view.partner)
    is_door = symbol_of(card) == DOOR
    beside = [*view.side.stored, *view.partner.side.stored, *view.charge, *view.towers]
    if view.rules.new_cards:
        owners = (view._code.owners[owner].number for owner in range(len(view.on_table)))
        beside += [
            *view.piled,
            *(
                one
                for one, copies in zip(owners, view.on_table, strict=True)
                for _ in range(copies)
            ),
        ]
    rallied = (one.side._rallied_names().count(name(card)) for one in sides)
    places = {
        "in hand": view.hand[card] + view.partner.hand[card],
        "in the Labyrinth": sum(list(one.labyrinth).count(card) for one in sides),
        "gained": sum(one.doors[colour_of(card)] for one in sides) if is_door else 0,
        "discarded": view.discards[card] + view.removed[card],
        "in Limbo": view.limbo[card],
        "on the catchers": sum(one.cards[card] for one in view.catchers),
        "on the table": beside.count(card) + (view.drawn == card) + sum(rallied),
    }
    return {where: copies for where, copies in places.items() if copies}
