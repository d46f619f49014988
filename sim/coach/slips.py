"""`history`, `undo`, `redo` and `fix`, which show and mend the lines of a game.

A line is put back by the moves that it made, and not by what was typed: after a fix, `3` may be
the number of another choice. Each command returns what to tell the player. One that raises
InputError has changed nothing.
"""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from sim.coach import answers, menu, prompt_text, real_table
from sim.coach.menu import Entry
from sim.coach.questions import moves_from
from sim.coach.review_text import wrapped
from sim.coach.saved_game import SavedGame, TypedLine, is_passing
from sim.coach.stepping import SteppedGame
from sim.coach.typed_input import PILES, typed_start
from sim.errors import InputError, quote
from sim.game.box import DECISIONS
from sim.output import text

DROP = "-"
HOW_TO_FIX = (
    "type fix, a line's number in history, and the whole line as it should be, as in "
    f"'fix 4 p rs gm'; 'fix 4 {DROP}' drops line 4"
)
HOW_TO_MEND = "If a card was mistyped, see history. Then type fix N, and line N as it should be."
JOINED_WITH = (*PILES, "run", "turn")
TYPED_WIDTH, MOVES_WIDTH, PILE_WIDTH = 20, 42, 66


def history(saved: SavedGame) -> str:
    """List the lines by number, and after them those that are out of the game."""
    parts = []
    if typed := saved.game._typed:
        piles = [
            row
            for pile, cards in typed.given
            for row in zip_longest([pile], textwrap.wrap(str(cards), PILE_WIDTH), fillvalue="")
        ]
        parts.append(f"You joined with:\n{text.columns(piles, '<<')}\n")
    rows = [("Line", "Turn", "Typed", "Taken as")]
    for place, line in enumerate(saved.lines):
        game = saved.history[saved.moves_before(place)]
        shown = TypedLine("", ("(hidden)",)) if _is_secret(game, saved.game) else line
        rows += _rows(place + 1, str(game.view.turn or ""), shown)
    number = len(saved.lines)
    for status, batches in {"undone": saved.undone, "aside": saved.set_aside}.items():
        for line in chain.from_iterable(batches):
            number += 1
            rows += _rows(number, status, line)
    parts.append(text.columns(rows, ">><<") if number else "No line has been typed yet.")
    if number > len(saved.lines):
        parts.append(f"From line {len(saved.lines) + 1} they are out of the game, until a redo.")
    return "\n".join(parts)


def _rows(number: int, turn: str, line: TypedLine) -> Iterator[tuple[str, str, str, str]]:
    typed, moves = textwrap.wrap(line.typed, TYPED_WIDTH), textwrap.wrap(_told(line), MOVES_WIDTH)
    return zip_longest([str(number)], [turn], typed, moves, fillvalue="")


def _told(line: TypedLine) -> str:
    """Return a line's moves in words, without the passes that led to them."""
    return ", ".join([move for move in line.moves if not is_passing(move)] or line.moves)


def _is_secret(then: SteppedGame, now: SteppedGame) -> bool:
    """Return whether closed hands keep an earlier decision from the player who is asked now."""
    view = then.view
    if view.rules.open_hands or view.player == now.view.player:
        return False
    decision = DECISIONS[view.decision]
    return then._is_real or decision.is_secret or decision.from_seen


def hand_text(saved: SavedGame) -> str:
    """Say what the hand is thought to hold and, at a real table, where each card was typed."""
    hand = answers.hand_of(saved.game.view)
    if not saved.game._is_real:
        return wrapped(f"You hold: {text.cards(hand)}.", "")
    held = [
        (card if copies == 1 else f"{card} ×{copies}", _source(saved, card, copies))
        for card, copies in Counter(hand).items()
    ]
    advice = HOW_TO_MEND
    if saved.game._typed:
        advice += "\nFor the hand that you joined with, type fix hand and all of its cards."
    return "\n".join(["As the cards were typed, you hold:", text.columns(held, "<<"), advice])


def _source(saved: SavedGame, card: str, copies: int) -> str:
    """Say which lines drew the latest copies of a card."""
    numbered = enumerate(saved.lines, 1)
    drawn = [number for number, line in numbered for move in line.moves if move == f"draw {card}"]
    sources = [f"line {number}" for number in dict.fromkeys(drawn[-copies:])]
    if len(drawn) < copies and saved.game._typed:
        sources.insert(0, "when you joined")
    return ", ".join(sources)


def undo(saved: SavedGame, count: int) -> str:
    """Take back the last lines, and keep them for `redo`."""
    place = max(len(saved.lines) - count, 0)
    size, taken = saved.moves_before(place), list[str]()
    if place == len(saved.lines):
        return "There is no move to take back."
    while len(saved.moves) > size:
        taken.insert(0, saved.undo())
    saved.undone.insert(0, saved.lines[place:])
    del saved.lines[place:]
    return f"Took back: {', '.join(taken)}."


def redo(saved: SavedGame, count: int | None) -> str:
    """Put back what the last `undo` took or `fix` set aside, or else the next so many lines."""
    batches = saved.undone or saved.set_aside
    if not batches:
        return "There is nothing to put back."
    wanted = [*chain(*batches)][: count or len(batches[0])]
    before = saved.game
    made, obstacle = _put_back(saved, wanted)
    for _ in range(made):
        _remove(batches, 0)
    told = []
    if made:
        told.append(wrapped(f"Put back: {', '.join(map(_told, wanted[:made]))}.", ""))
    if obstacle:
        _keep_undone(saved)
        told.append(_obstacle_text(saved, wanted[made:], obstacle))
    if made and not before._is_real:  # real cards have been moved already
        told.append(prompt_text.news(before, saved.game))
    return "\n".join(filter(None, told))


def fix(saved: SavedGame, request: str) -> str:
    """Replace or drop a line, or a pile of a joined game. Later lines stay as far as they can.

    The game is rewound to before the line, in a draft. The new text is read there, and the later
    lines are made again by their moves. Only then does the draft replace the game, so a refused fix
    changes nothing. Lines that no longer fit wait for `redo`, and keep their numbers in `history`.
    """
    if not saved.game._is_real:
        raise InputError("fix mends what was typed at a real table; here, use undo")
    which, _, new = request.partition(" ")
    which, new = which.lower().strip("-:."), new.strip()
    if saved.game._typed and which in JOINED_WITH and new:
        return _fix_position(saved, which, new)
    if not (which.isdecimal() and len(which) < 5 and new):
        raise InputError(HOW_TO_FIX)
    waiting = [*chain(*saved.undone, *saved.set_aside)]
    place, lines = int(which) - 1, [*saved.lines, *waiting]
    if not 0 <= place < len(lines):
        raise InputError(
            f"there is no line {which}; history lists {text.counted(len(lines), 'line')}"
        )
    was = f"Line {place + 1} was {quote(lines[place].typed or _told(lines[place]))}"
    if place > len(saved.lines):
        if new != DROP:
            raise InputError(f"line {len(saved.lines) + 1} comes first; redo or fix that one")
        _remove_waiting(saved, place - len(saved.lines))
        return f"{was}, and is dropped."

    draft = saved.rewound(place)
    before = draft.game
    if new == DROP:
        told = f"{was}, and is dropped."
    else:
        if refusal := answers.take(draft, new).refusal:
            raise InputError(f"line {place + 1} stays as it was: {refusal}")
        told = wrapped(f"{was}, and is now: {_told(draft.lines[-1])}.", "")
    is_waiting, fixed = place == len(saved.lines), draft.game
    batches = saved.undone or saved.set_aside
    later = batches[0][1:] if is_waiting else saved.lines[place + 1 :]
    is_other_choice = not is_waiting and _choices(saved, place) != _choices(draft, place)
    kept, left = _go_on(draft, later)
    if is_waiting:
        del batches[0]
    _adopt(saved, draft, left)
    if is_other_choice:
        saved.help["undos"] += 1
    news = "" if later else prompt_text.news(before, fixed)  # which may call for a shuffle
    return "\n".join(filter(None, [told, kept, news]))


def _fix_position(saved: SavedGame, pile: str, new: str) -> str:
    """Replace one part of the position in which a game was joined."""
    rules, typed = saved.game.rules, saved.game._typed
    assert typed
    old = dict(typed.given)
    given = old | {pile: None if new == DROP else new}
    start = typed_start(rules, given, is_real=True)
    if not start:
        raise InputError("a position needs its hand")
    draft = SavedGame([SteppedGame._at_real_table(rules, start)])
    kept, left = _go_on(draft, saved.lines)
    _adopt(saved, draft, left)
    now = dict(start.given).get(pile, "none")
    told = f"You joined with {pile}: {now}. Before, that was: {old.get(pile, 'none')}."
    return "\n".join(filter(None, [wrapped(told, ""), kept]))


def _go_on(draft: SavedGame, later: list[TypedLine]) -> tuple[str, list[TypedLine]]:
    """Add the lines that follow a fix. Return what to say of them, and those that do not fit."""
    made, obstacle = _put_back(draft, later)
    if obstacle and draft.game.over:  # the prompt would close on the lines that are left
        raise InputError(
            f"the game would then end with line {len(draft.lines)}, so nothing is changed; "
            "if it did end there, undo the later lines first"
        )
    told = [f"Kept the {text.counted(made, 'line')} after it."] if made else []
    if obstacle:
        told.append(_obstacle_text(draft, later[made:], obstacle))
    return "\n".join(told), later[made:]


def _adopt(saved: SavedGame, draft: SavedGame, left: list[TypedLine]) -> None:
    """Go on in a draft, with the lines that did not fit it as the next to be put back."""
    saved.adopt(draft)
    if left:
        _keep_undone(saved)
        saved.set_aside.insert(0, left)


def _keep_undone(saved: SavedGame) -> None:
    """Set the undone lines aside, where the next line that is typed does not discard them."""
    saved.set_aside[:0] = saved.undone
    saved.undone.clear()


def _obstacle_text(saved: SavedGame, left: Sequence[TypedLine], obstacle: InputError) -> str:
    """Say why a line cannot be put back, and how to go on."""
    first = len(saved.lines) + 1
    aside = "It is" if len(left) == 1 else f"Lines {first} to {first + len(left) - 1} are"
    why = f"Line {first} ({_told(left[0])}) does not fit: {obstacle}. {aside} set aside, and saved."
    if saved.game.over:
        return wrapped(why, "")
    ways = [
        (f"fix {first} ...", "replaces that line, and goes on with the rest"),
        (f"fix {first} {DROP}", "drops it, and goes on with the rest"),
        ("redo", "tries again, after you have typed what is missing or made another fix"),
    ]
    return f"{wrapped(why, '')}\n{text.columns(ways, '<<')}"


def _choices(saved: SavedGame, place: int) -> list[str]:
    """Return the moves of a line that were choices, and not cards that showed."""
    made = range(saved.moves_before(place), saved.moves_before(place + 1))
    return [saved.moves[index] for index in made if saved.history[index].slot]


def _remove(batches: list[list[TypedLine]], place: int) -> None:
    """Take out one line, counted through all the batches, and its batch if that is then empty."""
    for number, batch in enumerate(batches):
        if place < len(batch):
            del batch[place]
            if not batch:
                del batches[number]
            return
        place -= len(batch)


def _remove_waiting(saved: SavedGame, place: int) -> None:
    undone = sum(map(len, saved.undone))
    if place < undone:
        _remove(saved.undone, place)
    else:
        _remove(saved.set_aside, place - undone)


def _put_back(saved: SavedGame, lines: Sequence[TypedLine]) -> tuple[int, InputError | None]:
    """Make whole lines again while they are legal. Return how many were, and why no more."""
    for made, line in enumerate(lines):
        draft = saved.rewound(len(saved.lines))
        try:
            for move in line.moves:
                if entry := _entry_for(move, draft.game):
                    draft.make(entry)
        except InputError as obstacle:
            return made, obstacle
        draft.end_line(line.typed)
        saved.adopt(draft)
    return len(lines), None


def _entry_for(made: str, game: SteppedGame) -> Entry | None:
    """Return what makes an earlier move again; or None, if it declined what is not offered now."""
    if game.over:
        raise InputError("the game is over")
    for move in moves_from(game.view) if game.slot else real_table.possible(game):
        if str(move) == made:
            return Entry(move, (move,))
    if is_passing(made):
        return None
    question = DECISIONS[game.view.decision].question
    if not game.slot:
        example = real_table.possible(game)[0]
        named = made.removeprefix(str(example).removesuffix(example.word))
        if named != made and (piece := real_table.leading_piece(named, game)[0]):
            real_table.move_naming(piece, game)  # which raises the reason why it cannot be there
        raise InputError(f"before {quote(made)}, you must type {question}")
    for entry in menu.entries(game):  # it may lie behind an offer that was not made before
        if str(entry.move) == made:
            return entry
    answers.check_held(made, game)
    raise InputError(f"{quote(made)} is no answer to the question there, which is {question}")
