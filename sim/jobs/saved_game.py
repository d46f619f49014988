"""A person's game, and the file that keeps it. See docs/playing.md."""

import json
import os
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sim import parsing
from sim.analysis.advice.questions import Move, moves_from
from sim.analysis.advice.typed_move import read_move
from sim.errors import InputError, unknown
from sim.game.cards import PASS
from sim.game.decisions import DISCARD_CARD, PLAY_CARD
from sim.game.rules import Rules
from sim.jobs import inputs
from sim.jobs.game import Game
from sim.runner.recording import RecordedGame
from sim.storage.folder import Folder

FORMAT_VERSION = 1
SUFFIX = ".json"
MAX_BYTES = 1_000_000
KEYS = ("format_version", "rules", "seed", "game", "help", "moves")
HELP = ("hints", "undos", "coached")  # the last counts the moves after which the coach spoke


@dataclass
class SavedGame:
    """A game with its moves in words, and the help that was used."""

    history: list[Game]  # the opening, and the game after each move
    moves: list[str] = field(default_factory=list)
    help: Counter[str] = field(default_factory=Counter)

    @property
    def game(self) -> Game:
        """As it stands now."""
        return self.history[-1]

    @property
    def recorded(self) -> RecordedGame:
        """The same, for a replay or a review."""
        return self.game._recorded

    @property
    def legal(self) -> list[Move]:
        """The moves that are open, with playing and discarding as one question."""
        return [] if self.game.over else moves_from(self.game.view)

    def make(self, move: Move) -> None:
        """Make one of the legal moves."""
        game = self.game.copy()
        is_discard = (game.view.decision, move.view.decision) == (PLAY_CARD, DISCARD_CARD)
        if is_discard:
            game.step(PASS)
        if not is_discard or len(move.script) > 1:  # a lone discard follows the pass unasked
            game.step(move.choice)
        self.history.append(game)
        self.moves.append(str(move))

    def undo(self) -> str:
        """Take back the last move, and say what it was."""
        self.history.pop()
        self.help["undos"] += 1
        return self.moves.pop()

    def save(self, path: Path) -> None:
        """Write its file, whole or not at all."""
        game, used = self.game, {name: self.help[name] for name in HELP}
        values = FORMAT_VERSION, game.rules.changes(), game.seed, game.game, used, self.moves
        content = json.dumps(dict(zip(KEYS, values, strict=True)), indent=1) + "\n"
        real = path.resolve()  # so that a link stays a link
        Folder(real.parent).write(real.name, content.encode())


def is_its_name(path: str | os.PathLike[str]) -> bool:
    """Whether a name is that of a saved game, and not of a strategy."""
    return os.fspath(path).lower().endswith(SUFFIX)


def refuse_other_deal(seed: object, game: object, rules: inputs.RulesLike) -> None:
    """Refuse the options that would pick another game than the file's."""
    if seed is not None or game not in (None, 0, "0") or inputs.rules(rules).changes():
        raise InputError("a saved game has its own deal and rules; drop --seed, --game and --rules")


def load(path: Path) -> SavedGame:
    """Read a file, and play its moves."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"it is too large for a saved game; the limit is {MAX_BYTES:,} bytes")
        return _from_table(json.loads(content, object_pairs_hook=_without_repeats))
    except OSError as error:
        raise InputError(f"cannot read the saved game {path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys = [parsing.key(key) for key, _ in pairs]
    for repeated in (key for key, count in Counter(keys).items() if count > 1):
        raise InputError(f"{repeated} is given twice; keep one")
    return {key: value for key, (_, value) in zip(keys, pairs, strict=True)}


def _from_table(table: Any) -> SavedGame:
    if not isinstance(table, dict) or not {"format_version", "seed", "moves"} <= set(table):
        raise InputError("this is no saved game, which has format_version, seed and moves")
    version = parsing.whole(table["format_version"], "format_version", 1, MAX_BYTES)
    if version > FORMAT_VERSION:
        raise InputError(
            f"it has format_version {version}, but this onirim-sim reads up to {FORMAT_VERSION}; "
            "upgrade onirim-sim"
        )
    for stray in sorted(set(table) - set(KEYS)):
        raise unknown("key", stray, KEYS)
    changes, used = (_part(table, name, dict, "an object") for name in ("rules", "help"))
    opening = Game(Rules(**changes), seed=parsing.seed(table["seed"]), game=table.get("game", 0))
    saved = SavedGame([opening])
    for name, count in used.items():
        if name not in HELP:
            raise unknown("kind of help", name, HELP)
        saved.help[name] = parsing.whole(count, name, 0, parsing.MAX_GAMES)
    for number, text in enumerate(_part(table, "moves", list, "a list"), 1):
        saved.make(_legal_move(saved, number, text))
    return saved


def _part(table: dict[str, Any], name: str, kind: type, noun: str) -> Any:
    if not isinstance(value := table.get(name, kind()), kind):
        raise InputError(f"{name} must be {noun}, not {json.dumps(value)[:40]}")
    return value


def _legal_move(saved: SavedGame, number: int, text: object) -> Move:
    which = f"move {number} ({str(text)[:60]!r})"
    if saved.game.over:
        raise InputError(f"{which} comes after the end of the game")
    try:
        return read_move(str(text), saved.legal)
    except InputError:
        legal = ", ".join(map(str, saved.legal))
        raise InputError(
            f"{which} is not legal in turn {saved.game.view.turn}, where the choices are: {legal}"
        ) from None
