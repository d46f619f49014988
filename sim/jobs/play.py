"""Play a game yourself."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np

from sim.analysis.advice import decision_table
from sim.analysis.advice.costs import Reviewer
from sim.analysis.advice.grading import MISTAKE_COST
from sim.analysis.advice.questions import Move
from sim.analysis.advice.typed_move import read_move
from sim.errors import InputError, Interrupted
from sim.jobs import saved_game
from sim.jobs.game import Game
from sim.jobs.game_review import GameReview, Judge
from sim.jobs.inputs import Number, RulesLike
from sim.jobs.saved_game import SavedGame
from sim.plugins import resolve
from sim.presentation import prompts

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class PlayedGame:
    """Where a game at the prompt stopped, and its review if it is over."""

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
    its_judge = Judge(resolve.strategy(judge))
    reviewer = its_judge.reviewer(saved.game.rules)
    path = _place_for(saved, file, save)
    show(prompts.welcome(saved.game.rules, saved.game.seed, saved.game.game, path))
    try:
        Prompt(saved, path, reviewer, coach, show, ask).run()
    except KeyboardInterrupt:
        raise Interrupted(prompts.how_to_go_on(path)) from None
    review = its_judge.review(saved, path) if saved.game.over else None
    show(f"\n{review}" if review else prompts.how_to_go_on(path))
    return PlayedGame(saved.game, path, review)


def _place_for(saved: SavedGame, file: Path | None, save: PathLike | None) -> Path:
    """The file to save to. Making a new one is what claims its name."""
    if file and (save is None or Path(save).expanduser().resolve() == file.resolve()):
        return file
    if save is not None and not saved_game.is_its_name(save):
        raise InputError(f"a saved game's name ends in {saved_game.SUFFIX}; try --save {save}.json")
    numbered = (f"game-{number}{saved_game.SUFFIX}" for number in count(1))
    for path in (Path(name).expanduser() for name in (numbered if save is None else [save])):
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        except OSError as error:
            raise InputError(
                f"cannot save to {path} ({error.strerror}); choose another --save"
            ) from None
        saved.save(path)
        return path
    raise InputError(
        f"{save} exists already; choose another --save, or go on with: {prompts.command_for(path)}"
    )


@dataclass
class Prompt:
    """Asks for a game's moves until it ends or the player leaves."""

    saved: SavedGame
    path: Path
    reviewer: Reviewer
    is_coached: bool
    show: Callable[[str], object]
    ask: Callable[[str], str]

    def run(self) -> None:
        """Each time round, tell what has happened, show the table, and take one answer."""
        saved, moves_told = self.saved, 0
        while True:
            game = saved.game
            if len(saved.moves) > moves_told:  # an undo brings no news
                before = saved.history[-2].events
                self.show(prompts.news(before, game.events, game.view, game.over))
            if game.over:
                return
            self.show(prompts.question(game.view, saved.legal))
            moves_told = len(saved.moves)
            if not self._take_answer():
                return

    def _take_answer(self) -> bool:
        """Ask until the game has changed. False if the player leaves."""
        saved = self.saved
        while (text := self._read()).lower() not in ("quit", "q", "exit"):
            if text.lower() == "hint":
                self._count_help("hints", prompts.hint(self._chances()))
            elif text.lower() in ("help", "?", ""):
                self.show(prompts.HELP)
            elif text.lower() == "undo" and not saved.moves:
                self.show("There is no move to take back.")
            elif text.lower() == "undo":
                self.show(f"Took back: {saved.undo()}.")
                saved.save(self.path)
                return True
            elif move := self._move_named(text):
                self._make(move)
                return True
        return False

    def _read(self) -> str:
        try:
            return self.ask("> ").lstrip("\ufeff").strip()
        except EOFError:
            self.show("")
            return "quit"

    def _move_named(self, text: str) -> Move | None:
        """The move of a number or a name. Otherwise it says what is wrong."""
        legal = self.saved.legal
        by_number = {str(number): move for number, move in enumerate(legal, 1)}
        try:
            return by_number.get(text.rstrip(".")) or read_move(text, legal)
        except InputError as error:
            self.show(f"Sorry, {error}. Type 1 to {len(legal)}, a name, hint, undo, help or quit.")
            return None

    def _make(self, move: Move) -> None:
        chances = self._chances() if self.is_coached else {}
        self.saved.make(move)
        self.saved.save(self.path)
        if chances and max(chances.values()) - chances[str(move)] >= MISTAKE_COST:
            self._count_help("coached", prompts.coaching(str(move), chances, self.saved.game.over))

    def _count_help(self, kind: str, advice: str) -> None:
        self.saved.help[kind] += 1
        self.saved.save(self.path)
        self.show(advice)

    def _chances(self) -> dict[str, float]:
        """Of winning after each legal move, in the order that the prompt numbers them."""
        row = self.reviewer.rate(self.saved.recorded)[0][-1]
        decision, legal = int(row["view"]["decision"]), np.flatnonzero(row["chances"] >= 0)
        by_text = {decision_table.move_text(decision, int(move)): move for move in legal}
        return {str(move): float(row["chances"][by_text[str(move)]]) for move in self.saved.legal}
