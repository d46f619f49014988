"""The verb `play`: a person's game at a prompt."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Unpack

from sim import files, parsing
from sim.coach import prompt_text, saved_game
from sim.coach.game import Game
from sim.coach.game_review import GameReview, review_game
from sim.coach.prompt import Prompt
from sim.coach.review import Judge
from sim.coach.saved_game import SavedGame
from sim.coach.typed_input import GivenPosition, is_typed, typed_start
from sim.errors import InputError, Interrupted, RunError, WriteError, quote
from sim.files import real_path
from sim.game.new_cards.card import card_options
from sim.jobs import inputs
from sim.jobs.inputs import Number, RulesLike
from sim.output import text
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
    real: bool = False,
    seed: Number | None = None,
    game: Number = 0,
    rules: RulesLike = None,
    cards: inputs.CardSources = None,
    judge: resolve.StrategyLike = "learned",
    show: Callable[[str], object] = print,
    ask: Callable[[str], str] = input,
    **position: Unpack[GivenPosition],
) -> PlayedGame:
    """Play a new game, or go on with the one in `file`. It is saved after each move.

    It goes to `save`, or else back to `file`, or else to a new file in the working folder. With
    `real`, the player shuffles and draws real cards, and names each as it shows. Such a game may be
    joined under way, with `hand`, `labyrinth` and the other piles of `sim.advise`.
    """
    for name, its_path in {"file": file, "save": save}.items():
        if not isinstance(its_path, str | os.PathLike | None):
            raise InputError(f"{name} must be the path of a saved game, not {quote(its_path)}")
    for name, function in {"show": show, "ask": ask}.items():
        if not callable(function):
            raise InputError(f"{name} must be a function that takes a text, not {quote(function)}")
    its_rules = inputs.rules(rules, cards)
    if is_typed(position):
        if file is not None:
            raise InputError("a saved game has its own position; drop --hand and the other piles")
        if not real:
            raise InputError("--hand and the other piles join a game at a real table; add --real")
    if file is not None:
        saved_game.refuse_other_deal(seed, game, its_rules)
        saved = saved_game.load(file := Path(file).expanduser(), its_rules.cards)
        if real and not saved.recorded.is_real:
            raise InputError(f"{file} was dealt from a seed, not at a real table; drop --real")
    elif not real:
        saved = SavedGame([Game(its_rules, seed=seed, game=game)])
    elif seed is None and game in (0, "0"):
        saved = SavedGame(
            [Game._at_real_table(its_rules, typed_start(its_rules, position, is_real=True))]
        )
    else:
        raise InputError("with --real you shuffle the cards yourself; drop --seed and --game")
    its_judge = Judge(judge)
    its_judge.check_fit(saved.game.rules)
    path = _file_to_save_to(saved, file, save)
    show(_welcome(saved, path))
    prompt = Prompt(saved, path, its_judge, coach, show, ask)
    try:
        prompt.run()
    except KeyboardInterrupt:
        raise Interrupted(_how_to_go_on(saved, prompt.path)) from None
    except WriteError as error:
        raise RunError(f"{error}. {_how_to_go_on(saved, prompt.path, is_whole=False)}") from None
    review = review_game(its_judge, saved, prompt.path) if saved.game.over else None
    show(f"\n{review}" if review else _how_to_go_on(saved, prompt.path))
    return PlayedGame(Game._of(saved.recorded), prompt.path, review)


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
        f"{save} exists already; choose another --save, or go on with: {_command_for(saved, path)}"
    )


def _command_for(saved: SavedGame, path: Path) -> str:
    """Return what to type to go on with a saved game."""
    cards = card_options(saved.game.rules.card_files)
    return parsing.command("play", parsing.argument(str(path)), *cards)


def _welcome(saved: SavedGame, path: Path) -> str:
    """Say which game this is, where it is kept, and what can be typed."""
    game = saved.recorded
    deal = "A game at a real table" if game.is_real else f"Game {game.number} of seed {game.seed}"
    if game.typed:
        deal += f", joined in turn {game.typed.view.turn}"
    return (
        f"{deal}, {text.rules_phrase(str(game.rules))}. It is saved in {path} after each move.\n"
        f"{prompt_text.help_text(saved.game)}"
    )


def _how_to_go_on(saved: SavedGame, path: Path, is_whole: bool = True) -> str:
    """Tell a player who leaves how to come back."""
    extent = "" if is_whole else ", but for your last answer"
    return f"The game is saved{extent}. To go on: {_command_for(saved, path)}"
