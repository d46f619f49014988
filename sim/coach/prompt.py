"""This module asks for a game's moves and cards, and answers the commands of `play`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from sim.coach import menu, piles, prompt_text, real_table
from sim.coach.game import Game
from sim.coach.menu import Entry
from sim.coach.questions import Move, is_at_action
from sim.coach.review import Judge
from sim.coach.review_text import MISTAKE_COST, wrapped
from sim.coach.rollouts import quiet_rollouts
from sim.coach.saved_game import SavedGame
from sim.coach.short_names import SEPARATORS, leading, names_meant
from sim.coach.why import roll_outs_under, why
from sim.errors import InputError, PolicyError, quote
from sim.game.box import DECISIONS
from sim.game.starts import Start
from sim.plugins import resolve
from sim.runner.player import Player

LEAVING = ("quit", "q", "exit")
COMMANDS = ("help", "?", "hint", "why", "deck", "discards", "undo", *LEAVING)
LONGEST_LINE = 200  # in words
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
            offered = self._show_question(game)
            while self.saved.game is game:
                if (line := self._read()) is None:
                    return
                # What is on offer comes before a command of the same name.
                is_answer = any(_begins_with(line, one) for one in offered)
                command = line.removeprefix(prompt_text.COMMAND_MARK)
                if is_answer or (not line and not game.slot and len(offered) == 1):
                    self._take(line)
                elif command.lower() in LEAVING:
                    return
                elif not self._obey_safely(command):
                    self._take(line)

    def _show_question(self, game: Game) -> list[str]:
        """Ask for a choice or a card, and return the full name of each answer."""
        if game.slot:
            legal = [entry.move for entry in menu.entries(game)]
            question, offered = prompt_text.question(game.view, legal), [one.label for one in legal]
            if not is_at_action(game.view):  # where a card needs no verb
                offered += [one.word for one in legal if one.word not in offered]
        else:
            question = prompt_text.card_question(game)
            offered = [move.word for move in real_table.possible(game)]
        notes = [prompt_text.hidden_command(one) for one in offered if one.lower() in COMMANDS]
        self.show("\n".join([question, *notes]))
        return offered

    def _read(self) -> str | None:
        """Return the next line, or None at the end of the input."""
        try:
            return self.ask("> ").lstrip("\ufeff").strip()
        except EOFError:
            self.show("")
            return None

    def _obey_safely(self, line: str) -> bool:
        """Obey a command. A card that fails in an imagined game does not end the real one."""
        try:
            return self._obey(line)
        except PolicyError as error:
            self.show(f"Sorry, there is no advice here: {error}")
            return True

    def _obey(self, line: str) -> bool:
        """Carry out a command, or return False if a line is none."""
        game, command = self.saved.game, line.lower()
        if command in ("help", "?", ""):
            self.show(prompt_text.help_text(game._is_real))
        elif command == "deck":
            due = [] if game.slot else real_table.possible(game)
            self.show(piles.deck_text(game, due[0].choice if len(due) == 1 else None))
        elif command == "discards":
            self.show(piles.discards_text(game.view, game.rules))
        elif command == "hint":
            self._hint()
        elif command.partition(" ")[0] == "why":
            self._why(line[len("why") :].strip())
        elif undo := UNDO.fullmatch(command):
            self._undo(int(undo[1] or 1))
        else:
            return False
        return True

    def _take(self, line: str) -> None:
        """Make as much of a line as is legal, and say what is wrong with the rest."""
        before, size = self.saved.game, len(self.saved.moves)
        remarks, refusal = [], ""
        try:
            if len(line.replace(",", " ").split()) > LONGEST_LINE:
                raise InputError(f"that line is too long; the limit is {LONGEST_LINE} words")
            while not (game := self.saved.game).over and (line or game is before):
                if not game.slot:
                    line = self._name_piece(line)
                elif game._is_real:
                    entry, line = self._leading_move(line)
                    remarks += self._make(entry)
                    line = real_table.without_forced_cards(line, game, entry.move, self.saved.game)
                else:
                    remarks += self._make(self._entry_named(line))
                    line = ""
        except InputError as error:
            refusal = f"Sorry, {error}."
            if self.saved.game is not before and len(line.split()) > 1:
                refusal += " The rest of the line is left out."
        if self.saved.game is not before:
            self._line_starts.append(size)
            self._save()
            remarks.append(prompt_text.news(before, self.saved.game))
        for remark in filter(None, [*remarks, refusal]):
            self.show(remark)

    def _name_piece(self, line: str) -> str:
        """Take the card that a line begins with, and return the rest. A known one may go unsaid."""
        game = self.saved.game
        piece, rest = real_table.leading_piece(line, game)
        legal = [real_table.move_naming(piece, game)] if piece else real_table.possible(game)
        if len(legal) > 1:
            raise InputError(
                f"{quote(line)} is no card that fits here, and one is due; "
                "write it as in rs, blm, 'green key' or n, or type undo, deck or help"
            )
        self.saved.make(Entry(legal[0], (legal[0],)))
        return rest

    def _leading_move(self, line: str) -> tuple[Entry, str]:
        """Return the move that a line begins with at a real table, and the rest of the line."""
        game, listed = self.saved.game, menu.entries(self.saved.game)
        legal = [entry.move for entry in listed]

        def answered(typed: str) -> list[Move]:
            return [move for move in menu.answered(typed, legal) if not _lacks_verb(typed, move)]

        found, rest = leading(line, lambda typed: menu.as_listed(typed, legal))
        if not found:
            found, rest = leading(real_table.with_copies_spelt_out(line, game), answered)
        if not found and is_at_action(game.view) and real_table.leading_card(line, game)[0]:
            raise InputError("no card is due now; to play or discard one, begin with p or d")
        return _only_entry(found or [], line, listed), rest

    def _entry_named(self, answer: str) -> Entry:
        """Return the entry of a number, a name or both."""
        listed = menu.entries(self.saved.game)
        return _only_entry(menu.answered(answer, [entry.move for entry in listed]), answer, listed)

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
        learned = resolve.strategy("learned").with_networks(self.judge.strategy.networks)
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


def _begins_with(line: str, answer: str) -> bool:
    """Return whether the first words of a line are an answer, in any case."""
    return line.lower().startswith(answer.lower()) and line[len(answer) :][:1] in ("", *SEPARATORS)


def _lacks_verb(typed: str, move: Move) -> bool:
    """Return whether a text is only an action's card, which is most likely one drawn too many."""
    has_card = not DECISIONS[move.view.decision].words
    return has_card and is_at_action(move.view) and bool(names_meant(typed, [move.word]))


def _only_entry(found: list[Move], answer: str, listed: list[Entry]) -> Entry:
    """Return the entry of the one move that was found for an answer, or say what can be typed."""
    try:
        move = menu.only(found, answer)
    except InputError as error:
        numbers = menu.numbers([entry.move.label for entry in listed])
        advice = f"Type {numbers[0]} to {numbers[-1]}, a name, hint, undo, help or quit"
        raise InputError(f"{error}. {advice}") from None
    return next(entry for entry in listed if entry.move is move)
