"""The prompt of `play`: it asks for moves and cards, and answers commands."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from sim.coach import answers, menu, piles, prompt_text, real_table, slips
from sim.coach.evaluation import Evaluation
from sim.coach.menu import Entry
from sim.coach.questions import is_at_action
from sim.coach.review import Judge
from sim.coach.review_text import MISTAKE_COST, wrapped
from sim.coach.saved_game import SavedGame
from sim.coach.short_names import SEPARATORS
from sim.coach.stepping import SteppedGame
from sim.coach.why import why
from sim.errors import InputError, PolicyError
from sim.game.starts import Start

LEAVING = ("quit", "q", "exit")
COMMANDS = (
    "help",
    "?",
    "hint",
    "why",
    "deck",
    "discards",
    "history",
    "undo",
    "redo",
    "fix",
    *LEAVING,
)
UNDO = re.compile(r"undo(?:\s+(\d{1,4}))?")
REDO = re.compile(r"redo(?:\s+([1-9]\d{0,3}))?")


@dataclass
class Prompt:
    """Asks for a game's moves until it ends or the player leaves."""

    saved: SavedGame
    path: Path
    judge: Judge
    is_coached: bool
    show: Callable[[str], object]
    ask: Callable[[str], str]
    _last_choice: tuple[SteppedGame, Entry] | None = None  # until the player asks about the next
    _evaluated: dict[bytes, Evaluation] = field(default_factory=dict)  # by the game's answers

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

    def _show_question(self, game: SteppedGame) -> list[str]:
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
        except InputError as error:
            self.show(f"Sorry, {error}.")
            return True
        except PolicyError as error:
            self.show(f"Sorry, there is no advice here: {error}")
            return True

    def _obey(self, line: str) -> bool:
        """Carry out a command, or return False if a line is none."""
        game, command = self.saved.game, line.lower()
        if command in ("help", "?", ""):
            self.show(prompt_text.help_text(game))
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
            self._report_change(slips.undo(self.saved, int(undo[1] or 1)))
        elif redo := REDO.fullmatch(command):
            self._report_change(slips.redo(self.saved, int(redo[1]) if redo[1] else None))
        elif command.partition(" ")[0] == "fix":
            self._report_change(slips.fix(self.saved, line[len("fix") :].strip()))
        elif command == "history":
            self.show(slips.history(self.saved))
        else:
            return False
        return True

    def _take(self, line: str) -> None:
        """Make as much of a line as is legal, and say what is wrong with the rest."""
        before = self.saved.game
        taken = answers.take(self.saved, line)
        remarks = [self._coaching(game, entry) for game, entry in taken.choices if self.is_coached]
        if taken.choices:
            faulted = [
                choice for choice, remark in zip(taken.choices, remarks, strict=False) if remark
            ]
            self._last_choice = (faulted or taken.choices)[-1]
        if self.saved.game is not before:
            self.saved.undone.clear()  # the game has gone another way
            self._save()
            remarks.append(prompt_text.news(before, self.saved.game))
        if taken.refusal:
            remarks.append(f"Sorry, {taken.refusal}.")
            if self.saved.game is not before and len(taken.rest.split()) > 1:
                remarks[-1] += " The rest of the line is left out."
            if isinstance(taken.refusal, answers.NotHeldError):
                remarks.append(slips.hand_text(self.saved))
            elif isinstance(taken.refusal, real_table.AbsentCardError):
                remarks.append(slips.HOW_TO_MEND)
        for remark in filter(None, remarks):
            self.show(remark)

    def _coaching(self, game: SteppedGame, entry: Entry) -> str:
        """Return what the coach says of a move that was made in a game, if anything."""
        made = _place(entry, game)
        found = self._evaluation(game, lambda so_far: so_far.is_within(made, MISTAKE_COST))
        if found.cost(made).value < MISTAKE_COST or not found.is_clearly_worse(made):
            return ""
        self.saved.help["coached"] += 1
        return prompt_text.coaching(found, made, self.saved.game.over, self._is_secret(game))

    def _report_change(self, report: str) -> None:
        """Save a game whose lines have changed, and say how they did."""
        self._last_choice = None
        self._evaluated.clear()  # a joined game may now begin elsewhere
        self._save()
        self.show(report)

    def _hint(self) -> None:
        if self.saved.game.slot:
            self._last_choice = None
            self._count_hint(prompt_text.hint(self._evaluation(self.saved.game)))
        else:
            self.show("There is nothing to choose until you have typed the card.")

    def _why(self, named: str) -> None:
        """Set the best move against one that is named, a costly last one, or the second best."""
        now = game = self.saved.game
        rival = None
        if self._last_choice and not (now.slot and named):
            earlier, entry = self._last_choice
            made = _place(entry, earlier)
            if not now.slot or self._evaluation(earlier).is_clearly_worse(made):
                game, rival = earlier, made
        if now.slot:  # so that another `why` is about the open question
            self._last_choice = None
        if self._is_secret(game):
            self.show("The last move was made with a closed hand; undo it, to ask about it.")
            return
        if named and game.slot:
            rival = _place(answers.entry_named(named, game), game)
        if not game.slot or len(menu.entries(game)) < 2:
            self.show("There are no two choices to set side by side here.")
            return
        found = self._evaluation(game)
        best, second, *_ = found.ranked
        with self.judge.evaluator(game.rules, game.seed) as evaluator:
            worse = second if rival is None or rival == best else rival
            told = why(evaluator, Start.at(game._position), found, best, worse)
        self._count_hint(wrapped(told if game is now else f"About your last move: {told}", ""))

    def _is_secret(self, earlier: SteppedGame) -> bool:
        """Return whether a position shows the closed hand of the other player."""
        now = self.saved.game
        return not (now.over or now.view.rules.open_hands or now.view.player == earlier.view.player)

    def _count_hint(self, advice: str) -> None:
        self.saved.help["hints"] += 1
        self._save()
        self.show(advice)

    def _save(self) -> None:
        before, self.path = self.path, self.saved.save(self.path)
        if self.path != before:
            self.show(prompt_text.saved_elsewhere(before, self.path))

    def _evaluation(
        self, game: SteppedGame, is_settled: Callable[[Evaluation], bool] = lambda _: False
    ) -> Evaluation:
        """Evaluate a game's moves, in the order of the prompt. A whole evaluation is kept."""
        if found := self._evaluated.get(game._history):
            return found
        with self.judge.evaluator(game.rules, game.seed) as evaluator:
            start, moves = Start.at(game._position), menu.whole_moves(game)
            found = evaluator.evaluate(start, moves, is_settled=is_settled)
        if not is_settled(found):
            self._evaluated = {**dict(list(self._evaluated.items())[-1:]), game._history: found}
        return found


def _place(entry: Entry, game: SteppedGame) -> int:
    """Return where the prompt lists a move."""
    return [one.move.label for one in menu.entries(game)].index(entry.move.label)


def _begins_with(line: str, answer: str) -> bool:
    """Return whether the first words of a line are an answer, in any case."""
    return line.lower().startswith(answer.lower()) and line[len(answer) :][:1] in ("", *SEPARATORS)
