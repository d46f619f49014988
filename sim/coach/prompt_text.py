"""What the prompt of `play` says."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from sim.coach import menu, real_table
from sim.coach.evaluation import Evaluation, points_text
from sim.coach.questions import Move, is_at_action
from sim.coach.replay import happenings
from sim.coach.stepping import SteppedGame
from sim.compiler import each
from sim.game import formatting
from sim.game.base import CARD_DRAWN, OPEN_DOOR, PLAY_CARD
from sim.game.box import BY_NAME, DECISIONS, holdable
from sim.game.cards import name
from sim.game.modules import Event
from sim.game.new_cards import DISCARDS, LIMBO, PLACES
from sim.game.new_cards.card_set import worded_as
from sim.output import positions, text
from sim.policy.view import View

MOVES_HELP = """\
Type a choice's number or its name. Cards may be short: r, bl, g or br, then s, m, k or d.
So 'p rs' plays the red Sun, 'd blk' discards the blue Key, and 'gk' pays with the green Key."""
CARDS_HELP = """\
Type each card as it shows: n is a Nightmare, and other names may be cut to their initials.
One line may hold several, as in 'p rs gm', which plays the red Sun and draws the green Moon."""
COMMANDS_HELP = """\
  hint  ranks the choices    why   says what separates two    history  numbers your lines
  deck  shows what is left   discards  shows that pile        quit  leaves; the game is saved
  undo  takes back a line    redo  puts it back"""
FIX_HELP = "               fix 4 p rs gm  replaces line 4"
JOINED_HELP = """\
Every card that you did not list counts as in the deck, so check its size.
To mend a pile that you joined with, type it again, as in 'fix discards gs n'."""
COMMAND_MARK = "/"
ONE_COLUMN_UP_TO = 6
HIDDEN = "a hidden card"
SHUFFLES = {False: "SHUFFLE the deck now.", True: "SHUFFLE Limbo into the deck now."}
# A real table's player is told which of these is asking for cards.
LOOKS = {"prophecy": "For the Prophecy", "nightmare": "For the reveal", "look": "For the look"}


def help_text(game: SteppedGame) -> str:
    """Say what can be typed."""
    if not game._is_real:
        return f"{MOVES_HELP}\n{COMMANDS_HELP}"
    at_table = f"{MOVES_HELP}\n{CARDS_HELP}\n{COMMANDS_HELP}{FIX_HELP}"
    return f"{at_table}\n{JOINED_HELP}" if game._typed else at_table


def hidden_command(word: str) -> str:
    """Say how to give a command whose name is also an answer to the open question."""
    return f"Here '{word}' is an answer. For the command, type {COMMAND_MARK}{word.lower()}."


def saved_elsewhere(old: Path, new: Path) -> str:
    """Tell the player that their game has moved to another file, and why."""
    return f"{old} has been changed elsewhere, and is left as it is. This game goes on in {new}."


def news(before: SteppedGame | None, now: SteppedGame) -> str:
    """Tell what has happened since an earlier stage of a game, or since it began."""
    events = _complete_events(now)[len(_complete_events(before)) if before else 0 :]
    view, lines, first = now.view, [], 0
    if not (view.rules.open_hands or now.over):
        with worded_as(view):
            held = set(map(name, each(holdable(view))))
        events = [
            one if one["turn"] == view.turn else _as_partner_sees(one, held) for one in events
        ]
    for place, event in enumerate(events if now._is_real else ()):
        if event["event"] == "shuffle":  # Limbo's is the last thing that happens in a turn
            later_turn = events[place + 1]["turn"] if events[place + 1 :] else view.turn
            lines += [*happenings(events[first:place]), f"  {SHUFFLES[later_turn > event['turn']]}"]
            first = place + 1
    lines += happenings(events[first:])
    return "\n".join(["", "What happened:", *lines]) if lines else ""


def _complete_events(game: SteppedGame) -> list[Event]:
    """Return a game's events, but for a last one whose cards are still being named or placed."""
    events = game.events
    if game.over or not events:
        return events
    last = events[-1]
    is_ordering = last["event"] == "prophecy" and len(last["order"]) + 1 < len(last["seen"])
    is_looking = not game.slot and game.view.decision != CARD_DRAWN and _look_under_way(last)
    return events[:-1] if is_ordering or is_looking else events


def _look_under_way(event: Event) -> str:
    """Return the words for the look that an event begins, if it begins one."""
    is_other_penalty = event["event"] == "nightmare" and "revealed" not in event
    return "" if is_other_penalty else LOOKS.get(event["event"], "")


def card_question(game: SteppedGame) -> str:
    """Ask what shows at a real table. If that is known, the player need only confirm it."""
    view, legal = game.view, real_table.possible(game)
    last = (game.events or [{"event": ""}])[-1]
    wanted = f"type {DECISIONS[view.decision].question}"
    if view.decision == CARD_DRAWN and not view.rules.coop:
        empty = view.rules.hand_size - view.cards_in_hand
        if empty > 1:
            wanted += f" ({empty} places to fill)"
    elif look := view.decision != CARD_DRAWN and _look_under_way(last):
        so_far = last.get("seen") or last.get("revealed") or []
        wanted = f"{look}, {wanted}"
        if so_far:
            wanted += f" ({len(so_far)} so far)"
    if len(legal) == 1:
        wanted += f"; Enter if it is {legal[0].word}, as it must be"
    return f"{text.capital(wanted)}:"


def _as_partner_sees(event: Event, held: set[str]) -> Event:
    """Take the secrets out of an event of the last turn, since the next prompt is the other's."""
    if event["event"] == "draw" and event["card"] in held and event["turn"]:
        return event | {"card": HIDDEN}
    if event["event"] == "move" and event["target"] not in (PLACES[DISCARDS], PLACES[LIMBO]):
        return event | {"card": HIDDEN}
    if event["event"] == "choice" and BY_NAME[event["decision"]].is_secret:
        return event | {"choice": HIDDEN}
    return event | {field: ["hidden cards"] for field in ("seen", "order") if field in event}


def question(view: View, moves: Sequence[Move]) -> str:
    """Write the table at a glance, and the numbered choices."""
    whose = f", player {view.player + 1}" if view.rules.coop else ""
    numbers = menu.numbers([move.label for move in moves])
    labels = [f"{number:>2}  {move.label}" for number, move in zip(numbers, moves, strict=True)]
    plays = sum(move.view.decision == PLAY_CARD for move in moves)
    first = plays or (len(moves) if len(moves) <= ONE_COLUMN_UP_TO else -(-len(moves) // 2))
    is_mixed = is_at_action(view) and view.decision > OPEN_DOOR
    return "\n".join(
        [
            f"\n{f'Turn {view.turn}' if view.turn else 'Set-up'}{whose}",
            positions.position(formatting.whole_position(view)),
            f"Choose {'what to do' if is_mixed else DECISIONS[view.decision].question}:",
            text.columns(zip_longest(labels[:first], labels[first:], fillvalue=""), "<<"),
        ]
    )


def hint(found: Evaluation) -> str:
    """List the moves from best to worst, under the numbers that the prompt gave them."""
    numbers = menu.numbers([move.label for move in found.moves])
    rows = [("", "Choice", "Wins", "Points", "")]
    for move in found.ranked:
        behind = points_text(found.gap(move, found.best), "+")
        remark = "" if found.is_clearly_worse(move) else "as good, perhaps"
        if move == found.best:
            behind, remark = "best", ""
        if move in found.lost:
            remark = "loses for certain"
        if move in found.winning:
            remark = "wins at once"
        wins = points_text(found.chance(move), unit="%")
        rows.append((numbers[move], found.moves[move].label, wins, behind, remark))
    table = text.columns(rows, "><>><")
    return f"{table}\nNo choice can win this game any more." if found.best in found.lost else table


def coaching(found: Evaluation, made: int, is_over: bool, is_secret: bool) -> str:
    """Say what a costly move lost, and which was better unless that may name a hidden card."""
    points = found.cost(made).value * 100
    if is_secret:
        return f"Coach: that move cost about {points:.0f} points. Type undo to take it back."
    harm = "loses for certain, and cost" if made in found.lost else "cost"
    return (
        f"Coach: '{found.moves[made].label}' {harm} about {points:.0f} points; "
        f"'{found.moves[found.best].label}' was better."
        + ("" if is_over else " Type why, or undo to take it back.")
    )
