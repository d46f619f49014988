"""The cards that a player names at a real table, and the reasons why one cannot be there."""

from collections.abc import Sequence

from sim.coach import dealt
from sim.coach.piles import copies_out
from sim.coach.questions import Move, moves_from
from sim.coach.short_names import copies_in, leading, names_meant
from sim.coach.stepping import SteppedGame
from sim.errors import InputError, quote
from sim.game.box import BY_NAME, DEALT, DECISIONS
from sim.game.cards import COLOUR_NAMES, KINDS, NAMES, REVEAL, name
from sim.game.new_cards import MOVE_CARD
from sim.game.new_cards.card_set import worded_as, words_of
from sim.output import text
from sim.policy.view import View

NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


class AbsentCardError(InputError):
    """A card is named that cannot show, by what has been typed so far."""


def possible(game: SteppedGame) -> list[Move]:
    """Return a move for each piece that may be the one to show."""
    legal = moves_from(game.view)
    if len(legal) == 1:
        return legal
    absent = dealt.ruled_out(game)
    return [move for move in legal if move.choice not in absent]


def leading_piece(line: str, game: SteppedGame) -> tuple[str | None, str]:
    """Return the full name of the piece that a line begins with, if any, and the line's rest.

    Further copies of that piece stay in the line, by name.
    """
    decision = DECISIONS[game.view.decision]
    if decision.family and leading_card(line, game)[0] not in (None, *decision.family):
        return None, line  # `red sun` is not the red Goal, and then a sun
    known = decision.words or decision.family or _every_card(game)
    return _leading_name(line, known, [move.word for move in possible(game)])


def leading_card(line: str, game: SteppedGame) -> tuple[str | None, str]:
    """Read a line as `leading_piece` does, but for any card, whatever is being asked."""
    return _leading_name(line, _every_card(game), [])


def _every_card(game: SteppedGame) -> list[str]:
    new = dict(words_of(game.view).names)
    numbers = dict.fromkeys((*new, *sorted(NAMES)))
    return [
        new.get(one) or NAMES[one] for one in numbers if one < (KINDS if one in new else REVEAL)
    ]


def _leading_name(line: str, known: Sequence[str], likely: Sequence[str]) -> tuple[str | None, str]:
    """Take one name from a line. A short form that fits several means the one that is likely."""

    def copies_named(typed: str) -> list[str]:
        for copies, short in ((1, typed), *copies_in(typed)):
            meant = names_meant(short, known)
            if len(meant) > 1:
                meant = [one for one in meant if one in likely]
            if len(meant) == 1:
                return meant * copies
        return []

    found, rest = leading(line, copies_named)
    if not found:
        return None, line
    return found[0], ", ".join(filter(None, [*found[1:], rest]))


def with_copies_spelt_out(line: str, game: SteppedGame) -> str:
    """Write out a leading `2 gs`, if cards are being picked in a row and so many can be."""
    view = game.view
    if not _picks_in_a_row(view):
        return line
    offered = {move.word: move.choice for move in moves_from(view)}

    def copies_offered(typed: str) -> list[str]:
        for copies, short in copies_in(typed):
            meant = names_meant(short, list(offered))
            if copies == 1 or len(meant) != 1:
                continue
            if not len(view.seen) or copies <= list(view.seen).count(offered[meant[0]]):
                return meant * copies
        return []

    found, rest = leading(line, copies_offered)
    return ", ".join(filter(None, [*(found or ()), rest]))


def without_forced_cards(line: str, before: SteppedGame, move: Move, now: SteppedGame) -> str:
    """Drop from the start of a line the last cards of an order, which a move has left no choice of.

    The engine places those unasked, so they would otherwise be taken for the next to be drawn.
    """
    if not (line and _picks_in_a_row(move.view)) or now.over:
        return line
    forced = _cards_picked(now)[len(_cards_picked(before)) :]
    if forced[:1] == [move.word]:
        del forced[0]
    due = [] if now.slot else [one.word for one in possible(now)]
    for card in forced:
        typed, rest = _leading_name(line, _every_card(now), [card])
        # If it must also be the next to show, and the line goes on to other things, it is that.
        is_next_to_show = due == [card] and rest and leading_piece(rest, now)[0] != card
        if typed != card or is_next_to_show:
            break
        line = rest
    return line


def _picks_in_a_row(view: View) -> bool:
    """Return whether a decision may be one of several that a person sees as one list of cards."""
    decision = DECISIONS[view.decision]
    return decision.from_seen or decision.is_listed or view.decision == MOVE_CARD


def _cards_picked(game: SteppedGame) -> list[str]:
    """List the cards that such decisions have picked so far, with or without asking."""
    cards = []
    for event in game.events:
        if event["event"] == "prophecy" and event["discarded"]:
            cards += [event["discarded"], *event["order"]]
        elif event["event"] == "move":
            cards.append(event["card"])
        elif event["event"] == "choice" and event["choice"] != "pass":
            decision = BY_NAME[event["decision"]]
            if decision.from_seen or decision.is_listed:
                cards.append(event["choice"])
    return cards


def move_naming(piece: str, game: SteppedGame) -> Move:
    """Return the move that names a piece, or raise InputError with the reason why it cannot be."""
    view, legal = game.view, possible(game)
    for move in legal:
        if move.word == piece:
            return move
    if DECISIONS[view.decision].words or DECISIONS[view.decision].family:
        left = text.listed(move.word for move in legal)
        raise InputError(f"{quote(piece)} is not among those that are left: {left}")
    with worded_as(view):
        card = next(card for card in (*dict(words_of(view).names), *NAMES) if name(card) == piece)
        raise AbsentCardError(_why_not(card, game, legal))


def _why_not(card: int, game: SteppedGame, legal: Sequence[Move]) -> str:
    """Say why a card cannot be the one that shows."""
    out, in_box = copies_out(card, game.view), dealt.undealt(game)[card]
    noun, total, in_deck = noun_for(name(card)), sum(out.values()), game.view.deck[card] - in_box
    if in_box and game.view.deck[card] == in_box:
        return f"the deck holds no {noun}: every {DEALT.noun} that was dealt has shown by now"
    if in_deck <= 0 and not (total or game.rules.deck[card]):
        return f"this game has no {noun}"
    if in_deck > 0 and len(legal) == 1:
        return f"that card is known to be the {noun_for(legal[0].word)}"
    if in_deck > 0:
        return f"every {noun} that is left in the deck lies elsewhere, or has been named already"
    count = NUMBERS[total] if total < len(NUMBERS) else total
    which = (
        f"the only {noun} is"
        if total == 1
        else f"both {noun}s are"
        if total == 2
        else f"all {count} {noun}s are"
    )
    return f"{which} out ({', '.join(f'{copies} {where}' for where, copies in out.items())})"


def noun_for(card: str) -> str:
    """Write a card's name as the rulebook does, with a capital on all but its colour."""
    return " ".join(word if word in COLOUR_NAMES else word.title() for word in card.split())
