"""A person's game, and the file that keeps it. See docs/output.md."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import filelock

from sim import files, parsing
from sim.coach import menu, old_saves
from sim.coach.questions import is_at_action, moves_from
from sim.coach.stepping import SteppedGame
from sim.coach.typed_input import typed_start
from sim.errors import InputError, quote, unknown
from sim.game.new_cards.card import Card
from sim.game.rules import Rules
from sim.jobs import inputs
from sim.runner.recording import RecordedGame

FORMAT_VERSION = 3
SUFFIX = ".json"
MAX_BYTES = 1_000_000
KEYS = ("format_version", "rules", "real", "position", "seed", "game", "help", "moves")
KEYS_OF_LINES = ("lines", "undone", "set_aside")
# "coached" counts the moves after which the coach spoke.
KINDS_OF_HELP = ("hints", "undos", "coached")


def is_passing(move: str) -> bool:
    """Return whether a move's words decline an offer: an expansion's, or a designer's."""
    return move.endswith(": pass") or move.startswith("decline '")


class TypedLine(NamedTuple):
    """What a person typed at one prompt, and the moves that it made."""

    typed: str  # empty for Enter, or if the file does not tell
    moves: tuple[str, ...]


@dataclass
class SavedGame:
    """A game with its moves in words, and the help that was used."""

    history: list[SteppedGame]  # the opening, and the game after each move
    moves: list[str] = field(default_factory=list)
    help: Counter[str] = field(default_factory=Counter)
    on_disk: bytes = b""  # what its file held when it was last read or written
    lines: list[TypedLine] = field(default_factory=list)  # which share out `moves`
    # Lines that are out of the game: a batch for each `undo` or `fix`, with the latest first.
    undone: list[list[TypedLine]] = field(default_factory=list)
    set_aside: list[list[TypedLine]] = field(default_factory=list)

    @property
    def game(self) -> SteppedGame:
        """Return the game as it stands now."""
        return self.history[-1]

    @property
    def recorded(self) -> RecordedGame:
        """Return the game as a replay or a review takes it."""
        return self.game._recorded

    def make(self, entry: menu.Entry) -> None:
        """Make a move of the menu."""
        for step in entry.steps:
            self.history.append(menu.after(self.game, step))
            self.moves.append(str(step))

    def end_line(self, typed: str) -> None:
        """Make one line of the moves since the last line, if there are any."""
        if moves := self.moves[self.moves_before(len(self.lines)) :]:
            self.lines.append(TypedLine(" ".join(typed.split()), tuple(moves)))

    def moves_before(self, place: int) -> int:
        """Return how many moves the first so many lines made."""
        return sum(len(line.moves) for line in self.lines[:place])

    def rewound(self, place: int) -> "SavedGame":
        """Return a draft: the game as it stood after its first so many lines."""
        size = self.moves_before(place)
        return SavedGame(self.history[: size + 1], self.moves[:size], lines=self.lines[:place])

    def adopt(self, draft: "SavedGame") -> None:
        """Take over the moves and lines of a draft."""
        self.history, self.moves, self.lines = draft.history, draft.moves, draft.lines

    def undo(self) -> str:
        """Take back the last move or card, with the passes that led to it, and say what it was."""
        text = self.moves.pop()
        self.history.pop()
        while self.moves and self._is_pass_to_action(len(self.moves)):
            self.moves.pop()
            self.history.pop()
        self.help["undos"] += bool(self.game.slot)  # to correct a card is no help
        made = (one for one in menu.entries(self.game) if str(one.steps[-1]) == text)
        return next((one.move.label for one in made), text)

    def _is_pass_to_action(self, number: int) -> bool:
        """Return whether a move, counted from 1, only led on to another of its turn's actions."""
        if not is_passing(self.moves[number - 1]):
            return False
        before, after = self.history[number - 1].view, self.history[number].view
        return before.turn == after.turn and is_at_action(after)

    def take_lines(self, stored: Sequence[TypedLine]) -> None:
        """Share out the moves among a file's lines as far as those agree, and then one by one."""
        first = 0
        for line in stored:
            if tuple(self.moves[first : first + len(line.moves)]) != line.moves:
                break
            self.lines.append(line)
            first += len(line.moves)
        for number in range(first + 1, len(self.moves) + 1):
            if number == len(self.moves) or not self._is_pass_to_action(number):
                self.lines.append(TypedLine("", tuple(self.moves[first:number])))
                first = number

    def to_bytes(self) -> bytes:
        """Return the content of its file."""
        game, used = self.game, {name: self.help[name] for name in KINDS_OF_HELP}
        table: dict[str, Any] = {"format_version": FORMAT_VERSION, "rules": game.rules.to_json()}
        table |= {"real": True} if game._is_real else {"seed": game.seed, "game": game.game}
        if game._typed:
            table["position"] = dict(game._typed.given)
        table |= {"help": used, "moves": self.moves, "lines": [one._asdict() for one in self.lines]}
        for key, batches in {"undone": self.undone, "set_aside": self.set_aside}.items():
            if batches:
                table[key] = [[line._asdict() for line in batch] for batch in batches]
        return (json.dumps(table, indent=1) + "\n").encode()

    def save(self, path: Path) -> Path:
        """Write its file; or a new one beside it, if someone else has changed it. Return which."""
        content, real = self.to_bytes(), files.real_path(path)
        lock = real.with_name(f".{real.stem[:200]}.lock")
        with files.writing(path), filelock.FileLock(lock):
            try:
                if real.exists() and real.read_bytes() != self.on_disk:
                    copies = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
                    path = next(copy for copy in copies if files.create(copy, content))
                else:
                    files.replace(path, content)
            finally:
                with suppress(OSError):
                    lock.unlink()
        self.on_disk = content
        return path


def is_saved_game_name(path: str | os.PathLike[str]) -> bool:
    """Return whether a name is that of a saved game, and not of a strategy."""
    return os.fspath(path).lower().endswith(SUFFIX)


def refuse_other_deal(seed: object, game: object, rules: inputs.RulesLike) -> None:
    """Refuse the options that would pick another game than the file's."""
    given = inputs.rules(rules)
    is_changed = given != Rules(card for card in given.cards if not card.is_shipped)
    if seed is not None or game not in (None, 0, "0") or is_changed:
        raise InputError("a saved game has its own deal and rules; drop --seed, --game and --rules")


def load(path: Path, cards: Sequence[Card] = ()) -> SavedGame:
    """Read a file, and play its moves. Any new cards that it needs must be among `cards`."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"it is too large for a saved game; the limit is {MAX_BYTES:,} bytes")
        table = json.loads(content, object_pairs_hook=_without_repeats)
        return replace(_from_table(table, cards), on_disk=content)
    except OSError as error:
        raise InputError(f"cannot read the saved game {path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys = [parsing.key(key) for key, _ in pairs]
    for repeated in (key for key, times in Counter(keys).items() if times > 1):
        raise InputError(f"{repeated} is given twice; keep one")
    return {key: value for key, (_, value) in zip(keys, pairs, strict=True)}


def _from_table(table: Any, cards: Sequence[Card]) -> SavedGame:
    is_real = isinstance(table, dict) and parsing.truth(table.get("real", False), "real")
    needed = {"format_version", "moves", "real" if is_real else "seed"}
    if not isinstance(table, dict) or not needed <= set(table):
        raise InputError("this is no saved game, which has format_version, seed and moves")
    version = parsing.whole(table["format_version"], "format_version", 1, MAX_BYTES)
    if version > FORMAT_VERSION:
        raise InputError(
            f"it has format_version {version}, but this onirim-sim reads up to {FORMAT_VERSION}; "
            "upgrade onirim-sim"
        )
    for key in sorted(set(table) - {*KEYS, *KEYS_OF_LINES}):
        raise unknown("key", key, KEYS + KEYS_OF_LINES)
    changes, used = (_field(table, name, dict, "an object") for name in ("rules", "help"))
    stored = Rules.from_json(changes)
    rules = stored.with_code(cards)
    for old, new in zip(stored.cards_in_play.values(), rules.cards_in_play.values(), strict=True):
        if old != new and not (version < 3 and old_saves.is_same_card(old, new)):
            raise InputError(
                f"the card {old.name} has changed since this game was saved, so it would be "
                "another game; pass the card as it was then"
            )
    saved = SavedGame([_opening(table, rules, is_real)])
    for name, times in used.items():
        if name not in KINDS_OF_HELP:
            raise unknown("kind of help", name, KINDS_OF_HELP)
        saved.help[name] = parsing.whole(times, name, 0, parsing.MAX_GAMES)
    for number, text in enumerate(_field(table, "moves", list, "a list"), 1):
        for its_text in old_saves.moves_for(saved.game, text) if version < 3 else [text]:
            saved.make(_legal_move(saved, number, its_text))
    saved.take_lines(_lines(table.get("lines", []), "lines"))
    saved.undone, saved.set_aside = (
        [_lines(batch, key) for batch in _field(table, key, list, "a list") if batch]
        for key in ("undone", "set_aside")
    )
    return saved


def _opening(table: dict[str, Any], rules: Rules, is_real: bool) -> SteppedGame:
    """Return a file's game before its first move."""
    position = _field(table, "position", dict, "an object")
    if is_real:
        try:
            return SteppedGame._at_real_table(rules, typed_start(rules, position, is_real=True))
        except InputError as error:
            raise InputError(f"in its position, {error}") from None
    if position:
        raise InputError("only a game at a real table has a position; drop that, or the seed")
    number = parsing.whole(table.get("game", 0), "the game", 0, parsing.MAX_GAMES)
    return SteppedGame._of(RecordedGame(rules, parsing.seed(table["seed"]), number, b""))


def _lines(stored: Any, key: str) -> list[TypedLine]:
    if not isinstance(stored, list) or not all(map(_is_line, stored)):
        example = json.dumps({"typed": "p rs", "moves": ["play red sun"]})
        raise InputError(f"{key} must list lines such as {example}; mend it, or leave it out")
    return [TypedLine(one.get("typed") or "", tuple(one["moves"])) for one in stored]


def _is_line(stored: Any) -> bool:
    if not (isinstance(stored, dict) and set(stored) <= set(TypedLine._fields)):
        return False
    typed, moves = stored.get("typed") or "", stored.get("moves")
    if not (isinstance(moves, list) and moves):
        return False
    return all(isinstance(text, str) for text in (typed, *moves))


def _field(table: dict[str, Any], name: str, kind: type, noun: str) -> Any:
    if not isinstance(value := table.get(name, kind()), kind):
        raise InputError(f"{name} must be {noun}, not {json.dumps(value)[:40]}")
    return value


def _legal_move(saved: SavedGame, number: int, text: object) -> menu.Entry:
    """Return what a file's move stands for. It may be a pass, or skip the passes before it."""
    which = f"move {number} ({quote(text)})"
    if saved.game.over:
        raise InputError(f"{which} comes after the end of the game")
    with suppress(InputError):
        move = menu.read_move(str(text), moves_from(saved.game.view))
        return menu.Entry(move, (move,))
    listed = menu.entries(saved.game)
    try:
        return menu.named(str(text), listed)
    except InputError:
        legal = ", ".join(str(entry.move) for entry in listed)
        raise InputError(
            f"{which} is not legal in turn {saved.game.view.turn}, where the choices are: {legal}"
        ) from None
