"""What `play` shows."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path

from sim import parsing
from sim.coach.questions import Move, is_at_action
from sim.coach.replay_text import happenings
from sim.game import formatting
from sim.game.base import OPEN_DOOR, PLAY_CARD
from sim.game.box import BY_NAME, DECISIONS, HELD
from sim.game.cards import NAMES, is_in
from sim.game.modules import Event
from sim.game.rules import Rules
from sim.output import positions, text
from sim.policy.view import View

HELP = """\
Type a choice's number or its name. Cards may be short: r, bl, g or br, then s, m, k or d.
So 'p rs' plays the red Sun, 'd blk' discards the blue Key, and 'gk' pays with the green Key.
  hint  ranks the choices    undo  takes back a move    quit  leaves; the game is saved"""
ONE_COLUMN_UP_TO = 6
HELD_NAMES = {word for card, word in NAMES.items() if is_in(card, HELD)}
HIDDEN = "a hidden card"


def command_for(path: Path) -> str:
    """What to type to go on with a saved game."""
    return parsing.command("play", parsing.argument(str(path)))


def welcome(rules: Rules, seed: int, game: int, path: Path) -> str:
    """Which game this is, where it is kept, and what can be typed."""
    deal = f"Game {game} of seed {seed}, {text.rules_phrase(str(rules))}"
    return f"{deal}. It is saved in {path} after each move.\n{HELP}"


def how_to_go_on(path: Path, is_whole: bool = True) -> str:
    """Tell a player who leaves how to come back."""
    extent = "" if is_whole else ", but for your last answer"
    return f"The game is saved{extent}. To go on: {command_for(path)}"


def saved_elsewhere(old: Path, new: Path) -> str:
    """Tell the player that their game has moved to another file, and why."""
    return f"{old} has been changed elsewhere, and is left as it is. This game goes on in {new}."


def news(before: Sequence[Event], now: Sequence[Event], view: View, is_over: bool) -> str:
    """What has happened since the last move. A Prophecy is told once it is complete."""
    events = list(now[len(_settled(before)) : len(now if is_over else _settled(now))])
    if not (view.rules.open_hands or is_over):
        events = [one if one["turn"] == view.turn else _as_partner_sees(one) for one in events]
    lines = happenings(events)
    return "\n".join(["", "What happened:", *lines]) if lines else ""


def _settled(events: Sequence[Event]) -> Sequence[Event]:
    last = events[-1] if events else {}
    is_open = last.get("event") == "prophecy" and len(last["order"]) + 1 < len(last["seen"])
    return events[:-1] if is_open else events


def _as_partner_sees(event: Event) -> Event:
    """An event of the last turn without its secrets, since the next prompt is the other's."""
    if event["event"] == "draw" and event["card"] in HELD_NAMES and event["turn"]:
        return event | {"card": HIDDEN}
    if event["event"] == "choice" and BY_NAME[event["decision"]].is_secret:
        return event | {"choice": HIDDEN}
    return event | {name: ["hidden cards"] for name in ("seen", "order") if name in event}


def question(view: View, moves: Sequence[Move]) -> str:
    """The table at a glance, and the numbered choices."""
    whose = f", player {view.player + 1}" * view.rules.coop
    labels = [f"{number:>2}  {move.label}" for number, move in enumerate(moves, 1)]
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


def hint(chances: Mapping[str, float]) -> str:
    """The moves from best to worst, under the numbers that the prompt gave them."""
    ranked = sorted(enumerate(chances.items(), 1), key=lambda item: -item[1][1])
    best = max(chances.values())
    rows = [
        (number, move, text.percent(chance), f"{(chance - best) * 100:+.1f}" if rank else "best")
        for rank, (number, (move, chance)) in enumerate(ranked)
    ]
    table = text.columns([("", "Choice", "Wins", "Points"), *rows], "><>>")
    return table if best else f"{table}\nNo choice can win this game any more."


def coaching(made: str, chances: Mapping[str, float], is_over: bool) -> str:
    """What a costly move lost, and the better one."""
    best = max(chances, key=chances.__getitem__)
    return (
        f"Coach: '{made}' cost about {(chances[best] - chances[made]) * 100:.0f} points; "
        f"'{best}' was better.{' Type undo to take it back.' * (not is_over)}"
    )
