"""Play a game yourself."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from sim import files
from sim.coach import menu, prompts, saved_game
from sim.coach.costs import Reviewer
from sim.coach.game import Game
from sim.coach.game_review import GameReview, Judge
from sim.coach.grading import MISTAKE_COST
from sim.coach.saved_game import SavedGame
from sim.errors import InputError, Interrupted, RunError, WriteError
from sim.files import real_path
from sim.jobs.inputs import Number, RulesLike
from sim.plugins import resolve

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
    prompt = Prompt(saved, path, reviewer, coach, show, ask)
    try:
        prompt.run()
    except KeyboardInterrupt:
        raise Interrupted(prompts.how_to_go_on(prompt.path)) from None
    except WriteError as error:
        raise RunError(f"{error}. {prompts.how_to_go_on(prompt.path, is_whole=False)}") from None
    review = its_judge.review(saved, prompt.path) if saved.game.over else None
    show(f"\n{review}" if review else prompts.how_to_go_on(prompt.path))
    return PlayedGame(saved.game, prompt.path, review)


def _place_for(saved: SavedGame, file: Path | None, save: PathLike | None) -> Path:
    """The file to save to. Making a new one is what claims its name."""
    if file and (save is None or real_path(Path(save).expanduser()) == real_path(file)):
        return file
    if save is not None and not saved_game.is_its_name(save):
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
        """Each time round, show the table, take one answer, and tell what has happened."""
        while not self.saved.game.over:
            before, listed = self.saved.game, menu.entries(self.saved.game)
            self.show(prompts.question(before.view, [entry.move for entry in listed]))
            if not self._take_answer(listed):
                return
            game = self.saved.game
            if before in self.saved.history:  # an undo brings no news
                self.show(prompts.news(before.events, game.events, game.view, game.over))

    def _take_answer(self, listed: list[menu.Entry]) -> bool:
        """Ask until the game has changed. False if the player leaves."""
        saved = self.saved
        while (text := self._read()).lower() not in ("quit", "q", "exit"):
            if text.lower() == "hint":
                self._count_help("hints", prompts.hint(self._chances(listed)))
            elif text.lower() in ("help", "?", ""):
                self.show(prompts.HELP)
            elif text.lower() == "undo" and not saved.moves:
                self.show("There is no move to take back.")
            elif text.lower() == "undo":
                self.show(f"Took back: {saved.undo()}.")
                self._save()
                return True
            elif entry := self._entry_named(text, listed):
                self._make(entry, listed)
                return True
        return False

    def _read(self) -> str:
        try:
            return self.ask("> ").lstrip("\ufeff").strip()
        except EOFError:
            self.show("")
            return "quit"

    def _entry_named(self, text: str, listed: list[menu.Entry]) -> menu.Entry | None:
        """Return the entry of a number, a name or both. Otherwise say what is wrong."""
        number, *words = re.split(r"[\s.]+", text.lower())
        for place, entry in enumerate(listed, 1):
            if number == str(place) and " ".join(words) in ("", entry.move.label.lower()):
                return entry
        try:
            return menu.named(text, listed)
        except InputError as error:
            self.show(f"Sorry, {error}. Type 1 to {len(listed)}, a name, hint, undo, help or quit.")
            return None

    def _make(self, entry: menu.Entry, listed: list[menu.Entry]) -> None:
        chances, made = self._chances(listed) if self.is_coached else {}, entry.move.label
        self.saved.make(entry)
        self._save()
        if chances and max(chances.values()) - chances[made] >= MISTAKE_COST:
            self._count_help("coached", prompts.coaching(made, chances, self.saved.game.over))

    def _count_help(self, kind: str, advice: str) -> None:
        self.saved.help[kind] += 1
        self._save()
        self.show(advice)

    def _save(self) -> None:
        before, self.path = self.path, self.saved.save(self.path)
        if self.path != before:
            self.show(prompts.saved_elsewhere(before, self.path))

    def _chances(self, listed: list[menu.Entry]) -> dict[str, float]:
        """Return the chance of winning after each move, in the order of the prompt."""
        chances = menu.chances(self.saved.game, self.reviewer)
        return {entry.move.label: chance for entry, chance in zip(listed, chances, strict=True)}
