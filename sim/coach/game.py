"""`sim.Game`, which a program opens from a seed, a typed position or a saved game's file."""

import os
from pathlib import Path
from typing import Self, Unpack

from sim import parsing
from sim.coach import saved_game
from sim.coach.stepping import SteppedGame
from sim.coach.typed_input import GivenPosition, typed_start
from sim.errors import InputError, quote
from sim.jobs import inputs
from sim.runner.recording import RecordedGame


class Game(SteppedGame):
    """One game, stopped at a decision. A forced move is not a decision.

    game = sim.Game("towers", seed=1)
    while not game.over:
        game.step(game.suggest("expert"))

    With `hand`, `labyrinth` and the other piles of `sim.advise`, it begins in that position, and
    the seed shuffles the cards that are not listed.
    """

    def __init__(
        self,
        rules: inputs.RulesLike = "base",
        *,
        seed: inputs.Number | None = None,
        game: inputs.Number = 0,
        cards: inputs.CardSources = None,
        **position: Unpack[GivenPosition],
    ) -> None:
        number = parsing.whole(game, "the game", 0, parsing.MAX_GAMES)
        its_rules = inputs.rules(rules, cards)
        typed = typed_start(its_rules, position, is_real=False)
        self._take_up(RecordedGame(its_rules, inputs.seed(seed), number, b"", typed=typed))

    @classmethod
    def load(cls, file: str | os.PathLike[str], *, cards: inputs.CardSources = None) -> Self:
        """Return a saved game, where it stands. Its file is only read, however the game goes on."""
        if not isinstance(file, str | os.PathLike):
            raise InputError(f"file must be the path of a saved game, not {quote(file)}")
        saved = saved_game.load(Path(file).expanduser(), inputs.rules(None, cards).cards)
        return cls._of(saved.recorded)
