"""A game that is played one decision at a time, by a program or at the prompt."""

import os
from dataclasses import replace
from functools import cached_property, lru_cache
from numbers import Integral
from typing import Any, Self

from sim import parsing
from sim.coach.typed_input import typed_start
from sim.compiler import each
from sim.errors import InputError, quote
from sim.game import formatting
from sim.game.box import DECISIONS
from sim.game.cards import NO_CARD, PASS, NewWords, is_in
from sim.game.modules import Event
from sim.game.new_cards.card_set import worded_as, words_of
from sim.game.outcome import PAUSED, WON, ending_name
from sim.game.rng import branch
from sim.game.rules import Rules
from sim.game.starts import Start, redeal_script
from sim.game.state import NO_ANSWER, Position, choice_at, choices_at, option_for
from sim.game.stepping import next_choice
from sim.jobs import inputs
from sim.output.positions import game_so_far
from sim.plugins import catalogue, resolve
from sim.policy.view import View
from sim.runner.player import Player
from sim.runner.recording import RecordedGame, TypedStart

RESAMPLE_STREAM = -1


class Choice(int):
    """A choice's number, which prints as its name."""

    word: str
    option: int  # of equal cards seen, this tells which

    def __repr__(self) -> str:
        return self.word


@lru_cache(maxsize=4096)
def _choice(decision: int, number: int, option: int, words: NewWords) -> Choice:
    """Return a named choice, which is shared among all the games that offer it."""
    choice = Choice(number)
    with worded_as(words):
        choice.word, choice.option = DECISIONS[decision].word(number), option
    return choice


class SteppedGame:
    """One game, stopped at a decision. `sim.Game` adds the ways to open one."""

    @classmethod
    def _of(cls, recorded: RecordedGame) -> Self:
        """Return a recorded game, where its script ends."""
        game = object.__new__(cls)
        game._take_up(recorded)
        return game

    @classmethod
    def _at_real_table(cls, rules: Rules, typed: TypedStart | None = None) -> Self:
        """Return a game in which each card that shows is one more choice to make."""
        return cls._of(RecordedGame(rules, 0, 0, b"", is_real=True, typed=typed))

    def _take_up(self, recorded: RecordedGame) -> None:
        self.rules, self.seed, self.game = recorded.rules, recorded.seed, recorded.number
        self._history, self._is_real = recorded.script, recorded.is_real
        self._typed = recorded.typed
        self._players: dict[object, tuple[object, Player]] = {}
        self._position = self._start().reach(self.seed, self.game)
        self._take(NO_ANSWER)

    def __getstate__(self) -> tuple[Any, ...]:
        cards = self.rules.cards  # which carry their frozen code
        position = dict(self._typed.given) if self._typed else {}
        deal = self.seed, self.game, self._history, self._is_real
        return self.rules.changes(), cards, position, *deal

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        changes, cards, position, seed, number, script, is_real = state
        rules = inputs.rules(changes, cards)
        typed = typed_start(rules, position, is_real)
        self._take_up(RecordedGame(rules, seed, number, script, is_real=is_real, typed=typed))

    @property
    def view(self) -> View:
        """Return the view that a policy would be given."""
        return View.copy_of(self._position.view)

    @property
    def slot(self) -> str | None:
        """Return the slot of the open decision, or None if a card is due or the game is over."""
        return None if self.over else DECISIONS[self._position.view.decision].slot or None

    @property
    def choices(self) -> list[int]:
        """Return the legal choices, in card order."""
        return [self._choices[number] for number in sorted(self._choices)]

    @property
    def over(self) -> bool:
        """Return whether the game has ended."""
        return self._position.ending != PAUSED

    @property
    def won(self) -> bool:
        """Return whether the game has ended in a win."""
        return self._position.ending == WON

    @property
    def events(self) -> list[Event]:
        """Return the events of the game's replay so far."""
        return self._recorded.playback.events

    @property
    def _recorded(self) -> RecordedGame:
        return RecordedGame(
            self.rules,
            self.seed,
            self.game,
            self._history,
            is_real=self._is_real,
            typed=self._typed,
        )

    def step(self, choice: int | str) -> None:
        """Make a choice, given as one of `choices` or by name, and run on to the next decision."""
        option, table = self._legal(choice).option, self._position.view
        if isinstance(choice, Choice) and table._options >> choice.option & 1:
            option = choice.option if choice_at(table, choice.option) == choice else option
        self._take(option)

    def _step_if_legal(self, choice: int) -> bool:
        """Make a choice, unless it is illegal. This is the short way, for an environment."""
        table = self._position.view
        is_legal = 0 <= choice <= PASS and is_in(choice, choices_at(table))
        if is_legal:
            self._take(option_for(table, choice))
        return is_legal

    def suggest(self, strategy: resolve.StrategyLike = "expert") -> int:
        """Return the choice that a strategy would make, having seen the game so far."""
        self._check_has_choice()
        player, table = self._player(strategy), self._position.view
        start = Start.at(self._position)
        if player.strategy.takes("memory", "rng"):
            start = replace(self._start(), is_shadowed=True)
        option = player.suggest(self.seed, self.game, start)
        return _choice(table.decision, choice_at(table, option), option, words_of(table))

    def copy(self) -> Self:
        """Return an independent copy, with the same hidden cards."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))  # a position is never changed, so both may hold it
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def resample(self, seed: inputs.Number | None = None) -> Self:
        """Return a determinization: a copy in which all unseen cards are dealt again at random."""
        twin, its_seed = self.copy(), branch(inputs.seed(seed), RESAMPLE_STREAM)
        if not self.over:
            self._check_has_choice()
            twin._history += redeal_script(its_seed)
            twin._position = Position.copy_of(self._position)
            twin._position.add_redeal(its_seed, NO_CARD)
        return twin

    def __repr__(self) -> str:
        heading = f"Game {self.game} of seed {self.seed} ({self.rules})"
        if self._is_real:
            heading = f"A game at a real table ({self.rules})"
        elif self._typed:
            heading += " from a typed position"
        ending = ending_name(self._position.ending, self.rules.owners) if self.over else None
        return game_so_far(
            heading, formatting.whole_position(self.view), ending, map(repr, self.choices)
        )

    def _start(self) -> Start:
        """Return the opening, with the answers and new deals that lead to this position."""
        return self._recorded.opening.then(self._history)

    def _take(self, option: int) -> None:
        """Go on to the choice that follows an option."""
        self._position, answers = next_choice(self._position, option)
        self._history += answers
        vars(self).pop("_choices", None)

    @cached_property
    def _choices(self) -> dict[int, Choice]:
        """Return the legal choices by number."""
        table, found = self._position.view, dict[int, Choice]()
        words = words_of(table)
        for option in each(table._options):
            number = choice_at(table, option)
            found.setdefault(number, _choice(table.decision, number, option, words))
        return found

    def _legal(self, given: object) -> Choice:
        """Return the legal choice that a number or a name stands for, or raise InputError."""
        self._check_not_over()
        if isinstance(given, int | Integral) and int(given) in self._choices:
            return self._choices[int(given)]
        for choice in self._choices.values():
            if isinstance(given, str) and parsing.key(given) == parsing.key(choice.word):
                return choice
        legal = ", ".join(f"{choice:d} ({choice!r})" for choice in self.choices)
        raise InputError(f"{quote(given)} is not a legal choice here; choose from: {legal}")

    def _check_not_over(self) -> None:
        if self.over:
            raise InputError("the game is over, so there is nothing to choose")

    def _check_has_choice(self) -> None:
        self._check_not_over()
        if not self.slot:
            raise InputError("this game waits for a card of its real table; name that with step()")

    def _player(self, strategy: resolve.StrategyLike) -> Player:
        """Return a strategy's player. Its file is read only once for a game and its copies."""
        if isinstance(strategy, str) and strategy in catalogue.strategy_names():
            return _installed_player(strategy, self.rules)
        key = strategy if isinstance(strategy, str | os.PathLike) else id(strategy)
        if key not in self._players:  # the strategy is kept, so that its id stays its own
            self._players[key] = strategy, Player(resolve.strategy(strategy), self.rules)
        return self._players[key][1]


@lru_cache(maxsize=32)
def _installed_player(name: str, rules: Rules) -> Player:
    """Return an installed strategy's player, which games with the same rules share."""
    return Player(resolve.strategy(name), rules)
