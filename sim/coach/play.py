"""This module lets a person play a game at a prompt."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, zip_longest
from pathlib import Path

from sim import files, parsing
from sim.coach import menu, saved_game
from sim.coach.costs import Reviewer
from sim.coach.game import Game
from sim.coach.game_review import MISTAKE_COST, GameReview, review_game
from sim.coach.questions import Move, is_at_action
from sim.coach.replay import happenings
from sim.coach.review import Judge
from sim.coach.saved_game import SavedGame
from sim.errors import InputError, Interrupted, RunError, WriteError
from sim.files import real_path
from sim.game import formatting
from sim.game.base import OPEN_DOOR, PLAY_CARD
from sim.game.box import BY_NAME, DECISIONS, HELD
from sim.game.cards import NAMES, is_in
from sim.game.modules import Event
from sim.game.rules import Rules
from sim.jobs.inputs import Number, RulesLike
from sim.output import positions, text
from sim.plugins import resolve
from sim.policy.view import View

PathLike = str | os.PathLike[str]

HELP = """\
Type a choice's number or its name. Cards may be short: r, bl, g or br, then s, m, k or d.
So 'p rs' plays the red Sun, 'd blk' discards the blue Key, and 'gk' pays with the green Key.
  hint  ranks the choices    undo  takes back a move    quit  leaves; the game is saved"""
ONE_COLUMN_UP_TO = 6
HELD_NAMES = {word for card, word in NAMES.items() if is_in(card, HELD)}
HIDDEN = "a hidden card"


@dataclass(frozen=True)
class PlayedGame:
    """This holds where a game at the prompt stopped, and its review if it is over."""

    game: Game
    file: Path
    review: GameReview | None


def play(
    file: PathLike | None = None,
    *,
    save: PathLike | None = None,
    coach: bool = False,
    seed: Number | None = None,
    game: Number = 0,
    rules: RulesLike = None,
    judge: resolve.StrategyLike = "learned",
    show: Callable[[str], object] = print,
    ask: Callable[[str], str] = input,
) -> PlayedGame:
    """Play a new game, or go on with the one in `file`. It is saved after each move.

    It goes to `save`, or else back to `file`, or else to a new file in the working folder.
    """
    if file is None:
        saved = SavedGame([Game(rules, seed=seed, game=game)])
    else:
        saved_game.refuse_other_deal(seed, game, rules)
        saved = saved_game.load(file := Path(file).expanduser())
    its_judge = Judge(judge)
    reviewer = its_judge.reviewer(saved.game.rules)
    path = _file_to_save_to(saved, file, save)
    show(_welcome(saved.game.rules, saved.game.seed, saved.game.game, path))
    prompt = Prompt(saved, path, reviewer, coach, show, ask)
    try:
        prompt.run()
    except KeyboardInterrupt:
        raise Interrupted(_how_to_go_on(prompt.path)) from None
    except WriteError as error:
        raise RunError(f"{error}. {_how_to_go_on(prompt.path, is_whole=False)}") from None
    review = review_game(its_judge, saved, prompt.path) if saved.game.over else None
    show(f"\n{review}" if review else _how_to_go_on(prompt.path))
    return PlayedGame(saved.game, prompt.path, review)


def _file_to_save_to(saved: SavedGame, file: Path | None, save: PathLike | None) -> Path:
    """Return the file to save to. Making a new one is what claims its name."""
    if file and (save is None or real_path(Path(save).expanduser()) == real_path(file)):
        return file
    if save is not None and not saved_game.is_saved_game_name(save):
        raise InputError(f"a saved game's name ends in {saved_game.SUFFIX}; try --save {save}.json")
    numbered = (f"game-{number}{saved_game.SUFFIX}" for number in count(1))
    for path in (Path(name).expanduser() for name in (numbered if save is None else [save])):
        try:
            if files.create(path, content := saved.to_bytes()):
                saved.on_disk = content
                return path
        except WriteError as error:
            raise InputError(f"{error}; choose another --save") from None
    raise InputError(
        f"{save} exists already; choose another --save, or go on with: {_command_for(path)}"
    )


@dataclass
class Prompt:
    """This asks for a game's moves until it ends or the player leaves."""

    saved: SavedGame
    path: Path
    reviewer: Reviewer
    is_coached: bool
    show: Callable[[str], object]
    ask: Callable[[str], str]

    def run(self) -> None:
        """Show the table, take one answer and tell what has happened, again and again."""
        while not self.saved.game.over:
            before, listed = self.saved.game, menu.entries(self.saved.game)
            self.show(_question(before.view, [entry.move for entry in listed]))
            if not self._take_answer(listed):
                return
            game = self.saved.game
            if before in self.saved.history:  # an undo brings no news
                self.show(_news(before.events, game.events, game.view, game.over))

    def _take_answer(self, listed: list[menu.Entry]) -> bool:
        """Ask until the game has changed. False if the player leaves."""
        saved = self.saved
        while (answer := self._read()).lower() not in ("quit", "q", "exit"):
            if answer.lower() == "hint":
                self._count_help("hints", _hint(self._chances(listed)))
            elif answer.lower() in ("help", "?", ""):
                self.show(HELP)
            elif answer.lower() == "undo" and not saved.moves:
                self.show("There is no move to take back.")
            elif answer.lower() == "undo":
                self.show(f"Took back: {saved.undo()}.")
                self._save()
                return True
            elif entry := self._entry_named(answer, listed):
                self._make(entry, listed)
                return True
        return False

    def _read(self) -> str:
        try:
            return self.ask("> ").lstrip("\ufeff").strip()
        except EOFError:
            self.show("")
            return "quit"

    def _entry_named(self, answer: str, listed: list[menu.Entry]) -> menu.Entry | None:
        """Return the entry of a number, a name or both. Otherwise say what is wrong."""
        number, *words = re.split(r"[\s.]+", answer.lower())
        for place, entry in enumerate(listed, 1):
            if number == str(place) and " ".join(words) in ("", entry.move.label.lower()):
                return entry
        try:
            return menu.named(answer, listed)
        except InputError as error:
            self.show(f"Sorry, {error}. Type 1 to {len(listed)}, a name, hint, undo, help or quit.")
            return None

    def _make(self, entry: menu.Entry, listed: list[menu.Entry]) -> None:
        chances, made = self._chances(listed) if self.is_coached else {}, entry.move.label
        self.saved.make(entry)
        self._save()
        if chances and max(chances.values()) - chances[made] >= MISTAKE_COST:
            self._count_help("coached", _coaching(made, chances, self.saved.game.over))

    def _count_help(self, kind: str, advice: str) -> None:
        self.saved.help[kind] += 1
        self._save()
        self.show(advice)

    def _save(self) -> None:
        before, self.path = self.path, self.saved.save(self.path)
        if self.path != before:
            self.show(_saved_elsewhere(before, self.path))

    def _chances(self, listed: list[menu.Entry]) -> dict[str, float]:
        """Return the chance of winning after each move, in the order of the prompt."""
        chances = menu.chances(self.saved.game, self.reviewer)
        return {entry.move.label: chance for entry, chance in zip(listed, chances, strict=True)}


def _command_for(path: Path) -> str:
    """Return what to type to go on with a saved game."""
    return parsing.command("play", parsing.argument(str(path)))


def _welcome(rules: Rules, seed: int, game: int, path: Path) -> str:
    """Say which game this is, where it is kept, and what can be typed."""
    deal = f"Game {game} of seed {seed}, {text.rules_phrase(str(rules))}"
    return f"{deal}. It is saved in {path} after each move.\n{HELP}"


def _how_to_go_on(path: Path, is_whole: bool = True) -> str:
    """Tell a player who leaves how to come back."""
    extent = "" if is_whole else ", but for your last answer"
    return f"The game is saved{extent}. To go on: {_command_for(path)}"


def _saved_elsewhere(old: Path, new: Path) -> str:
    """Tell the player that their game has moved to another file, and why."""
    return f"{old} has been changed elsewhere, and is left as it is. This game goes on in {new}."


def _news(before: Sequence[Event], now: Sequence[Event], view: View, is_over: bool) -> str:
    """Tell what has happened since the last move. A Prophecy is told once it is complete."""
    events = list(
        now[len(_complete_events(before)) : len(now if is_over else _complete_events(now))]
    )
    if not (view.rules.open_hands or is_over):
        events = [one if one["turn"] == view.turn else _as_partner_sees(one) for one in events]
    lines = happenings(events)
    return "\n".join(["", "What happened:", *lines]) if lines else ""


def _complete_events(events: Sequence[Event]) -> Sequence[Event]:
    last = events[-1] if events else {}
    is_open = last.get("event") == "prophecy" and len(last["order"]) + 1 < len(last["seen"])
    return events[:-1] if is_open else events


def _as_partner_sees(event: Event) -> Event:
    """Take the secrets out of an event of the last turn, since the next prompt is the other's."""
    if event["event"] == "draw" and event["card"] in HELD_NAMES and event["turn"]:
        return event | {"card": HIDDEN}
    if event["event"] == "choice" and BY_NAME[event["decision"]].is_secret:
        return event | {"choice": HIDDEN}
    return event | {name: ["hidden cards"] for name in ("seen", "order") if name in event}


def _question(view: View, moves: Sequence[Move]) -> str:
    """Write the table at a glance, and the numbered choices."""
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


def _hint(chances: Mapping[str, float]) -> str:
    """List the moves from best to worst, under the numbers that the prompt gave them."""
    ranked = sorted(enumerate(chances.items(), 1), key=lambda item: -item[1][1])
    best = max(chances.values())
    rows = [
        (number, move, text.percent(chance), f"{(chance - best) * 100:+.1f}" if rank else "best")
        for rank, (number, (move, chance)) in enumerate(ranked)
    ]
    table = text.columns([("", "Choice", "Wins", "Points"), *rows], "><>>")
    return table if best else f"{table}\nNo choice can win this game any more."


def _coaching(made: str, chances: Mapping[str, float], is_over: bool) -> str:
    """Say what a costly move lost, and which was better."""
    best = max(chances, key=chances.__getitem__)
    return (
        f"Coach: '{made}' cost about {(chances[best] - chances[made]) * 100:.0f} points; "
        f"'{best}' was better.{' Type undo to take it back.' * (not is_over)}"
    )
