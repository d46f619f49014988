"""This module asks for a game's moves and cards, and answers the commands of `play`."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from sim.coach import menu, piles, prompt_text, real_table
from sim.coach.game import Game
from sim.coach.menu import Entry
from sim.coach.questions import is_at_action, moves_from
from sim.coach.review import Judge
from sim.coach.review_text import MISTAKE_COST, wrapped
from sim.coach.rollouts import quiet_rollouts
from sim.coach.saved_game import SavedGame
from sim.coach.why import roll_outs_under, why
from sim.errors import InputError, quote
from sim.game.starts import Start
from sim.plugins import resolve
from sim.runner.player import Player

LEAVING = ("quit", "q", "exit")
LONGEST_MOVE, LONGEST_LINE = 20, 200  # in words
UNDO = re.compile(r"undo(?:\s+(\d{1,4}))?")
CLOSE_ENOUGH = 0.005  # a move that costs less leaves `why` to the next decision


@dataclass
class Prompt:
    """This asks for a game's moves until it ends or the player leaves."""

    saved: SavedGame
    path: Path
    judge: Judge
    is_coached: bool
    show: Callable[[str], object]
    ask: Callable[[str], str]
    _line_starts: list[int] = field(default_factory=list)  # the number of moves before each line
    _last_choice: tuple[Game, Entry] | None = None  # until the player asks about the next one

    def run(self) -> None:
        """Show the table, take one answer and tell what has happened, again and again."""
        if self.saved.game._is_real and not self.saved.moves:
            self.show(prompt_text.news(None, self.saved.game))
        while not (game := self.saved.game).over:
            if game.slot:
                self.show(prompt_text.question(game.view, [one.move for one in menu.entries(game)]))
            else:
                self.show(prompt_text.card_question(game))
            while self.saved.game is game:
                if (line := self._read()).lower() in LEAVING:
                    return
                self._obey(line)

    def _read(self) -> str:
        try:
            return self.ask("> ").lstrip("\ufeff").strip()
        except EOFError:
            self.show("")
            return "quit"

    def _obey(self, line: str) -> None:
        """Carry out a command, or else the moves and cards of a line."""
        game, command = self.saved.game, line.lower()
        is_confirmed = not line and not game.slot and len(game.choices) == 1
        if command in ("help", "?", "") and not is_confirmed:
            self.show(prompt_text.help_text(game._is_real))
        elif command in ("deck", "discards"):
            describe = piles.deck_text if command == "deck" else piles.discards_text
            self.show(describe(game.view, game.rules))
        elif command == "hint":
            self._hint()
        elif command.partition(" ")[0] == "why":
            self._why(line[len("why") :].strip())
        elif undo := UNDO.fullmatch(command):
            self._undo(int(undo[1] or 1))
        else:
            self._take(line)

    def _take(self, line: str) -> None:
        """Make as much of a line as is legal, and say what is wrong with the rest."""
        before, size, words = self.saved.game, len(self.saved.moves), line.replace(",", " ").split()
        remarks, refusal = [], ""
        try:
            if len(words) > LONGEST_LINE:
                raise InputError(f"that line is too long; the limit is {LONGEST_LINE} words")
            while not self.saved.game.over and (words or self.saved.game is before):
                if not self.saved.game.slot:
                    self._name_piece(words)
                    continue
                entry = self._take_move(words) if before._is_real else self._entry_named(line)
                words *= before._is_real
                remarks += self._make(entry)
        except InputError as error:
            rest = " The rest of the line is left out." * (len(words) > 1 and before._is_real)
            refusal = f"Sorry, {error}.{rest * (self.saved.game is not before)}"
        if self.saved.game is not before:
            self._line_starts.append(size)
            self._save()
            remarks.append(prompt_text.news(before, self.saved.game))
        for remark in filter(None, [*remarks, refusal]):
            self.show(remark)

    def _name_piece(self, words: list[str]) -> None:
        """Take the card that some words begin with. One that is known may go unsaid."""
        game = self.saved.game
        legal = moves_from(game.view)
        if found := real_table.leading_piece(words, game.view, game.rules):
            (piece, *further_copies), size = found
            legal = [real_table.move_naming(piece, game.view, game.rules)]
            words[:size] = " ".join(further_copies).split()
        elif len(legal) > 1:
            raise InputError(
                f"{quote(' '.join(words))} is no card, and one is due; "
                "write it as in rs, blm, 'green key' or n, or type undo, deck or help"
            )
        self.saved.make(Entry(legal[0], (legal[0],)))

    def _take_move(self, words: list[str]) -> Entry:
        """Take the longest move that some words begin with, at a real table."""
        game = self.saved.game
        for size in range(min(len(words), LONGEST_MOVE), 0, -1):
            with suppress(InputError):
                entry = self._entry_named(typed := " ".join(words[:size]))
                # A card alone is most likely one that was drawn too many.
                piece = real_table.leading_piece(typed.split(), game.view, game.rules)
                if not (is_at_action(game.view) and piece and piece[1] == size):
                    del words[:size]
                    return entry
        if is_at_action(game.view) and real_table.leading_piece(words, game.view, game.rules):
            raise InputError("no card is due now; to play or discard one, begin with p or d")
        return self._entry_named(" ".join(words))  # which says what is wrong

    def _entry_named(self, answer: str) -> Entry:
        """Return the entry of a number, a name or both."""
        listed = menu.entries(self.saved.game)
        number, *words = re.split(r"[\s.]+", answer.lower())
        for place, entry in enumerate(listed, 1):
            if number == str(place) and " ".join(words) in ("", entry.move.label.lower()):
                return entry
        try:
            return menu.named(answer, listed)
        except InputError as error:
            advice = f"Type 1 to {len(listed)}, a name, hint, undo, help or quit"
            raise InputError(f"{error}. {advice}") from None

    def _make(self, entry: Entry) -> list[str]:
        """Make a move, and return what the coach says of it."""
        game, made = self.saved.game, entry.move.label
        chances = self._chances(game) if self.is_coached else {}
        self.saved.make(entry)
        self._last_choice = game, entry
        if not chances or max(chances.values()) - chances[made] < MISTAKE_COST:
            return []
        self.saved.help["coached"] += 1
        return [prompt_text.coaching(made, chances, self.saved.game.over)]

    def _undo(self, lines: int) -> None:
        """Take back some lines. Those of an earlier sitting go a move or a card at a time."""
        taken: list[str] = []
        for _ in range(lines):
            size = self._line_starts.pop() if self._line_starts else len(self.saved.moves) - 1
            while len(self.saved.moves) > max(size, 0):
                taken.insert(0, self.saved.undo())
        if taken:
            self._last_choice = None
            self._save()
        self.show(f"Took back: {', '.join(taken)}." if taken else "There is no move to take back.")

    def _hint(self) -> None:
        if self.saved.game.slot:
            self._last_choice = None
            self._count_hint(prompt_text.hint(self._chances(self.saved.game)))
        else:
            self.show("There is nothing to choose until you have typed the card.")

    def _why(self, named: str) -> None:
        """Set the best move against one that is named, a costly last one, or the second best."""
        game, rival = self.saved.game, ""
        if named and game.slot:
            try:
                rival = self._entry_named(named).move.label
            except InputError as error:
                self.show(f"Sorry, {error}.")
                return
        elif self._last_choice:
            earlier, made = self._last_choice[0], self._last_choice[1].move.label
            chances = self._chances(earlier)
            if max(chances.values()) - chances[made] >= CLOSE_ENOUGH or not game.slot:
                game, rival = earlier, made
        entries = {entry.move.label: entry for entry in menu.entries(game)} if game.slot else {}
        if len(entries) < 2:
            self.show("There are no two choices to set side by side here.")
            return
        chances = self._chances(game)
        best, second, *_ = sorted(chances, key=chances.__getitem__, reverse=True)
        pair = [
            (label, entries[label].script)
            for label in (best, second if rival in ("", best) else rival)
        ]
        with quiet_rollouts(self._player, game.seed, roll_outs_under(game.rules)) as rollouts:
            self._count_hint(wrapped(why(rollouts, Start.at(game._position), game.view, pair), ""))

    @cached_property
    def _player(self) -> Player:
        """Return who plays the roll-outs: `learned`, with the judge's network."""
        learned = resolve.strategy("learned").with_weights(*self.judge.strategy.networks)
        return Player(learned, self.saved.game.rules)

    def _count_hint(self, advice: str) -> None:
        self.saved.help["hints"] += 1
        self._save()
        self.show(advice)

    def _save(self) -> None:
        before, self.path = self.path, self.saved.save(self.path)
        if self.path != before:
            self.show(prompt_text.saved_elsewhere(before, self.path))

    def _chances(self, game: Game) -> dict[str, float]:
        """Return the chance of winning after each move, in the order of the prompt."""
        chances = menu.chances(game, self.judge.reviewer(game.rules))
        pairs = zip(menu.entries(game), chances, strict=True)
        return {entry.move.label: chance for entry, chance in pairs}
