"""The reading of a typed line as moves and cards."""

from dataclasses import dataclass, field

from sim.coach import menu, real_table
from sim.coach.menu import Entry
from sim.coach.questions import Move, is_at_action
from sim.coach.saved_game import SavedGame
from sim.coach.short_names import SEPARATORS, leading, names_meant
from sim.coach.stepping import SteppedGame
from sim.errors import InputError, quote
from sim.game import formatting
from sim.game.base import OPEN_DOOR, PAY_NIGHTMARE
from sim.game.box import DECISIONS
from sim.policy.view import View

LONGEST_LINE = 200  # in words


class NotHeldError(InputError):
    """A move names a card that is not in the hand."""

    def __init__(self, card: str) -> None:
        super().__init__(f"there is no {real_table.noun_for(card)} in your hand")


@dataclass
class LineResult:
    """What came of a line."""

    rest: str  # that was not made
    refusal: InputError | None = None
    choices: list[tuple[SteppedGame, Entry]] = field(default_factory=list)  # with the game before


def take(saved: SavedGame, line: str) -> LineResult:
    """Make as much of a line as is legal, and add that part to the game's lines."""
    before, taken = saved.game, LineResult(line)
    try:
        if len(line.replace(",", " ").split()) > LONGEST_LINE:
            raise InputError(f"that line is too long; the limit is {LONGEST_LINE} words")
        while not (game := saved.game).over and (taken.rest or game is before):
            if not game.slot:
                entry, rest = _leading_piece(taken.rest, game)
            elif game._is_real:
                entry, rest = _leading_move(taken.rest, game)
            else:
                entry, rest = entry_named(taken.rest, game), ""
            saved.make(entry)
            if game.slot:
                taken.choices.append((game, entry))
                rest = real_table.without_forced_cards(rest, game, entry.move, saved.game)
            taken.rest = rest
    except InputError as error:
        taken.refusal = error
    saved.end_line(line.removesuffix(taken.rest).rstrip(SEPARATORS))
    return taken


def entry_named(answer: str, game: SteppedGame) -> Entry:
    """Return the entry of a number, a name or both."""
    listed = menu.entries(game)
    found = menu.answered(answer, [entry.move for entry in listed])
    return _only_entry(found, answer, listed, game)


def _leading_piece(line: str, game: SteppedGame) -> tuple[Entry, str]:
    """Return the card that a line begins with, and the rest. A known one may go unsaid."""
    piece, rest = real_table.leading_piece(line, game)
    legal = [real_table.move_naming(piece, game)] if piece else real_table.possible(game)
    if len(legal) > 1:
        raise InputError(
            f"{quote(line)} is no card that fits here, and one is due; "
            "write it as in rs, blm, 'green key' or n, or type undo, deck or help"
        )
    return Entry(legal[0], (legal[0],)), rest


def _leading_move(line: str, game: SteppedGame) -> tuple[Entry, str]:
    """Return the move that a line begins with at a real table, and the rest of the line."""
    listed = menu.entries(game)
    legal = [entry.move for entry in listed]

    def answered(typed: str) -> list[Move]:
        return [move for move in menu.answered(typed, legal) if not _lacks_verb(typed, move)]

    found, rest = leading(line, lambda typed: menu.as_listed(typed, legal))
    if not found:
        found, rest = leading(real_table.with_copies_spelt_out(line, game), answered)
    if not found and is_at_action(game.view) and real_table.leading_card(line, game)[0]:
        raise InputError("no card is due now; to play or discard one, begin with p or d")
    return _only_entry(found or [], line, listed, game), rest


def _lacks_verb(typed: str, move: Move) -> bool:
    """Return whether a text is only an action's card, which is most likely one drawn too many."""
    has_card = not DECISIONS[move.view.decision].words
    return has_card and is_at_action(move.view) and bool(names_meant(typed, [move.word]))


def _only_entry(found: list[Move], answer: str, listed: list[Entry], game: SteppedGame) -> Entry:
    """Return the entry of the one move that was found for an answer, or say what can be typed."""
    if not found:
        check_held(answer, game)
    try:
        move = menu.only(found, answer)
    except InputError as error:
        numbers = menu.numbers([entry.move.label for entry in listed])
        advice = f"Type {numbers[0]} to {numbers[-1]}, a name, hint, undo, help or quit"
        raise InputError(f"{error}. {advice}") from None
    return next(entry for entry in listed if entry.move is move)


def check_held(answer: str, game: SteppedGame) -> None:
    """Refuse an answer that is no legal move, if the reason is a card that is not in the hand."""
    view, words = game.view, answer.lower().split()
    verbs = _verbs_for_the_hand(view)
    if not (verbs and words):
        return
    if any(verb.startswith(words[0]) for verb in verbs):
        del words[0]
    named = " ".join(word for word in words if word not in menu.FILLERS)
    card, _ = real_table.leading_card(named, game)
    if not card or card in hand_of(view):
        return
    if is_at_action(view) or card.endswith(" key"):
        raise NotHeldError(card)


def hand_of(view: View) -> list[str]:
    """Return the names of the cards in the hand."""
    hand = formatting.position(view)["hand"]
    assert isinstance(hand, list)
    return hand


def _verbs_for_the_hand(view: View) -> tuple[str, ...]:
    """Return the verbs with which the open decision takes a card from the hand."""
    if is_at_action(view):
        return "play", "discard"
    return {PAY_NIGHTMARE: ("pay",), OPEN_DOOR: ("open",)}.get(view.decision, ())
