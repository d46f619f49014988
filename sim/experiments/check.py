"""The verb `check`: whether a strategy's results can be trusted."""

import json
import math
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sim import parsing
from sim.cards import loading
from sim.cards.declarations import mark_of
from sim.cards.loading import CardSources
from sim.errors import InputError, PolicyError, notices
from sim.game.new_cards.card import DREAM, HELD, RULE
from sim.game.rules import Rules
from sim.jobs import inputs
from sim.jobs.inputs import Number, RulesLike
from sim.jobs.tables import records
from sim.output import text
from sim.plugins import resolve
from sim.runner.commands import replay_command
from sim.runner.player import Player
from sim.runner.recording import play_back
from sim.runner.wiring import Interpret

DEFAULT_GAMES = 1000
MAX_GAMES = 1_000_000
PYTHON_SHARE = 0.1  # of the games, since plain Python is far slower

UNSEEDED = "take random numbers from the `rng` argument, not from `random`, numpy or the clock"
GLOBALS = "keep notes in `memory`, which each game resets, not in globals or default arguments"
ARITHMETIC = "look for CHECK_BOUNDS = False, and see the limits in `onirim docs plugins`"


def check(
    strategy: resolve.StrategyLike | None = None,
    *,
    games: Number | None = None,
    seed: Number | None = None,
    rules: RulesLike = None,
    cards: inputs.CardSources = None,
) -> pd.DataFrame:
    """Test a strategy or some cards, and return a row for each check up to the first that fails.

    They keep the contract if `table.passed.all()`. Cards are played by `random` unless a strategy
    is named, so that every choice is tried.
    """
    strategy, cards = subjects(strategy, cards)
    its_rules = inputs.rules(rules, cards)
    if strategy is None and not its_rules.cards:
        raise InputError("name a strategy to check, or a file of cards")
    given = DEFAULT_GAMES if games is None else games
    count = parsing.whole(given, "the number of games", 1, MAX_GAMES)
    checks = Checks(strategy or "random", its_rules, inputs.seed(seed))
    if notice := checks.player.strategy.idle_notice(checks.rules):
        notices.warning(notice)
    steps: list[tuple[str, Callable[[int], str], int]] = [
        ("runs without failure", checks.runs, count),
        ("repeatable", checks.repeats, count),
        ("no state carried between games", checks.is_stateless, count),
        ("compiled and interpreted agree", checks.agrees, math.ceil(count * PYTHON_SHARE)),
    ]
    if its_rules.cards:
        steps.insert(1, ("each new card acts", checks.cards_act, count))
    rows = []
    for name, step, its_games in steps:
        try:
            passed, detail = True, step(its_games)
        except PolicyError as error:
            passed, detail = False, str(error)
        rows.append((checks.player.strategy.name, checks.seed, name, its_games, passed, detail))
        if not passed:
            break  # the later checks rest on this one
    return pd.DataFrame(rows, columns=["strategy", "seed", "check", "games", "passed", "detail"])


def subjects(given: Any, cards: CardSources) -> tuple[Any, CardSources]:
    """Return the strategy to check, if any, and the cards. A file of cards is no strategy."""
    is_file = isinstance(given, str | os.PathLike) and Path(given).suffix.lower() == ".py"
    own = list(loading.cards_in(Path(given))) if is_file and Path(given).is_file() else []
    if own or mark_of(given):
        return None, loading.load([*(own or [given]), *loading.load(cards)])
    return given, cards


class Checks:
    """Plays the same games in several ways, which must agree.

    Each check returns a note, or raises PolicyError.
    """

    def __init__(self, source: resolve.StrategyLike, rules: Rules, seed: int) -> None:
        self.source, self.rules, self.seed = source, rules, seed
        self.player = self._fresh_player()
        self._expected: NDArray[Any] = np.empty(0)

    def runs(self, games: int) -> str:
        """Check that no game fails. The other checks compare with these outcomes."""
        self._expected = self.player.play(self.seed, range(games)).outcomes
        return ""

    def cards_act(self, games: int) -> str:
        """Check that each new card has acted in some game, so that the other checks cover it."""
        # A Location need do nothing, and a rule that is off cannot.
        tried = (
            card
            for card in self.rules.cards
            if card.kind in (DREAM, HELD) or (card.kind == RULE and self.rules[card.name])
        )
        idle = {card.word for card in tried if not card.is_shipped}
        for game in range(games):
            events = play_back(self.player, self.seed, game).events
            idle -= {event["card"] for event in events if event["event"] == "act"}
            if not idle:
                break
        else:
            names = text.listed(sorted(idle))
            raise PolicyError(f"no game tried {names}; give more copies, or more games")
        return ""

    def repeats(self, games: int) -> str:
        """Check that a freshly loaded player reaches the same outcomes."""
        outcomes = self._fresh_player().play(self.seed, range(games)).outcomes
        self._compare(outcomes, "when it was played again", f"{UNSEEDED}; and {GLOBALS}")
        return ""

    def is_stateless(self, games: int) -> str:
        """Check that the outcomes are the same when the games are played last to first."""
        player = self._fresh_player()
        backwards = [player.play(self.seed, range(n, n + 1)).outcomes for n in range(games)[::-1]]
        self._compare(np.concatenate(backwards[::-1]), "after other games", GLOBALS)
        return ""

    def agrees(self, games: int) -> str:
        """Check that plain Python reaches the same outcomes as compiled code."""
        outcomes = self._fresh_player("all").play(self.seed, range(games)).outcomes
        self._compare(outcomes, "as plain Python", ARITHMETIC, in_python=True)
        return "" if self.player.is_compiled else "but part of it runs only as plain Python"

    def _fresh_player(self, interpret: Interpret = False) -> Player:
        """Load the strategy again, so that a plug-in's globals start as in a new process."""
        return Player(resolve.strategy(self.source), self.rules, interpret)

    def _compare(
        self, outcomes: NDArray[Any], how: str, advice: str, in_python: bool = False
    ) -> None:
        """Fail at the first outcome that differs from those of `runs`, and say how to see it."""
        differing = np.flatnonzero(outcomes != self._expected[: len(outcomes)])
        if len(differing):
            strategy, game = self.player.strategy, int(differing[0])
            again = partial(replay_command, strategy, self.rules, self.seed, game)
            who = f"{strategy.name} or a card" if self.rules.cards else strategy.name
            lines = [
                f"{who} played game {game} differently {how}; {advice}",
                f"  See the game: {again()}",
            ]
            if in_python:
                lines.append(f"  And as plain Python: {again(interpret=True)}")
            raise PolicyError("\n".join(lines))


def show(table: pd.DataFrame, rules: Rules, as_json: bool) -> str:
    """Return what `onirim check` prints for a table of checks."""
    if as_json:
        (verdict,) = records(table[["strategy", "seed", "passed"]].tail(1))
        return json.dumps(verdict | {"checks": records(table.drop(columns=["strategy", "seed"]))})
    rows = text.rows_of(table)
    lines = [
        ("ok", row.check, row.detail or text.counted(row.games, "game"))
        if row.passed
        else ("FAILED", row.check, "")
        for row in rows
    ]
    heading = f"{rows[0].strategy}, {text.rules_phrase(str(rules))}, seed {rows[0].seed}"
    return f"{heading}\n{text.columns(lines, '<<<')}"
