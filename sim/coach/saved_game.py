"""This module holds a person's game, and the file that keeps it. See docs/output.md."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

import filelock

from sim import files, parsing
from sim.coach import menu, old_saves
from sim.coach.game import Game
from sim.coach.questions import is_at_action, moves_from
from sim.errors import InputError, quote, unknown
from sim.game.new_cards.card import Card
from sim.game.rules import Rules
from sim.jobs import inputs
from sim.runner.recording import RecordedGame

FORMAT_VERSION = 3
SUFFIX = ".json"
MAX_BYTES = 1_000_000
KEYS = ("format_version", "rules", "real", "seed", "game", "help", "moves")
# "coached" counts the moves after which the coach spoke.
KINDS_OF_HELP = ("hints", "undos", "coached")


@dataclass
class SavedGame:
    """This holds a game with its moves in words, and the help that was used."""

    history: list[Game]  # the opening, and the game after each move
    moves: list[str] = field(default_factory=list)
    help: Counter[str] = field(default_factory=Counter)
    on_disk: bytes = b""  # what its file held when it was last read or written

    @property
    def game(self) -> Game:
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

    def undo(self) -> str:
        """Take back the last move or card, with the passes that led to it, and say what it was."""
        text = self.moves.pop()
        self.history.pop()
        while self.moves and self._has_just_passed():
            self.moves.pop()
            self.history.pop()
        self.help["undos"] += bool(self.game.slot)  # to correct a card is no help
        made = (one for one in menu.entries(self.game) if str(one.steps[-1]) == text)
        return next((one.move.label for one in made), text)

    def _has_just_passed(self) -> bool:
        before, now = self.history[-2].view, self.game.view
        return before.turn == now.turn and is_at_action(now) and self.moves[-1].endswith(": pass")

    def to_bytes(self) -> bytes:
        """Return the content of its file."""
        game, used = self.game, {name: self.help[name] for name in KINDS_OF_HELP}
        deal = {"real": True} if game._is_real else {"seed": game.seed, "game": game.game}
        table = {"format_version": FORMAT_VERSION, "rules": game.rules.to_json(), **deal}
        return (json.dumps(table | {"help": used, "moves": self.moves}, indent=1) + "\n").encode()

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
    is_changed = given != Rules(card for card in given.cards if not card.is_promo)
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
    for key in sorted(set(table) - set(KEYS)):
        raise unknown("key", key, KEYS)
    changes, used = (_field(table, name, dict, "an object") for name in ("rules", "help"))
    stored = Rules.from_json(changes)
    rules = stored.with_code(cards)
    for old, new in zip(stored.cards_in_play.values(), rules.cards_in_play.values(), strict=True):
        if old != new and not (version < 3 and old_saves.is_same_card(old, new)):
            raise InputError(
                f"the card {old.name} has changed since this game was saved, so it would be "
                "another game; pass the card as it was then"
            )
    if is_real:
        saved = SavedGame([Game._at_real_table(rules)])
    else:
        saved = SavedGame(
            [Game(rules, seed=parsing.seed(table["seed"]), game=table.get("game", 0))]
        )
    for name, times in used.items():
        if name not in KINDS_OF_HELP:
            raise unknown("kind of help", name, KINDS_OF_HELP)
        saved.help[name] = parsing.whole(times, name, 0, parsing.MAX_GAMES)
    for number, text in enumerate(_field(table, "moves", list, "a list"), 1):
        for its_text in old_saves.moves_for(saved.game, text) if version < 3 else [text]:
            saved.make(_legal_move(saved, number, its_text))
    return saved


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
