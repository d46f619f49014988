"""A replay's events as a table, built by column."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sim.game.box import Table
from sim.game.events import LogRecord
from sim.game.log_reading import read_columns
from sim.game.new_cards.card_set import worded_as
from sim.runner.player import Player
from sim.runner.recording import RecordedGame, logs

TEXT, LIST, NUMBER, TRUTH = "string", "object", "Int32", "boolean"
COLUMNS = {"game": "Int64", "event": TEXT, "turn": NUMBER, "card": TEXT, "seen": LIST}
COLUMNS |= {"discarded": TEXT, "order": LIST, "by": TEXT, "key": TEXT, "penalty": TEXT}
COLUMNS |= {"revealed": LIST, "charge": TRUTH, "decision": TEXT, "choice": TEXT}
COLUMNS |= {"premonition": TEXT, "catcher": NUMBER, "hand": LIST, "doors": NUMBER, "deck": NUMBER}
COLUMNS |= {"player": NUMBER, "won": TRUTH, "turns": NUMBER, "ending": TEXT, "shared": LIST}
COLUMNS |= {"file": TEXT, "source": TEXT, "target": TEXT, "count": NUMBER}

MISSING = np.iinfo(np.int16).min  # in place of a number, a truth or a text's code
LOGS_IN_A_PIECE = 8


class EventPiece(NamedTuple):
    """Some games' events. A text is held as its place in `words`, and lists by their rows."""

    games: NDArray[np.int64]
    columns: dict[str, NDArray[np.int16]]
    words: list[str]
    lists: dict[str, tuple[NDArray[Any], Sequence[list[str]]]]


def played_events(
    player: Player, seed: int, games: Iterable[int], workers: int = 1
) -> Iterator[EventPiece]:
    """Yield the events of a player's games, in pieces."""
    played = logs(player, seed, games, workers)
    while some := list(islice(played, LOGS_IN_A_PIECE)):
        entries = np.concatenate([one.entries for one in some])
        numbers = np.concatenate([one.games for one in some])
        yield _piece(entries, numbers, player.opening.state.table)


def saved_events(game: RecordedGame) -> EventPiece:
    """Return the events of a saved game."""
    entries = np.array(game.playback.entries, LogRecord.dtype())
    piece = _piece(entries, np.array([game.number]), game.opening.state.table)
    piece.columns["file"] = np.full(len(piece.games), len(piece.words), np.int16)
    piece.words.append(game.file)
    return piece


def _piece(entries: NDArray[Any], games: NDArray[np.int64], table: Table) -> EventPiece:
    """Return a column for each field that some event of a log has."""
    with worded_as(table):
        events = read_columns(entries)
    added = {field: pair for field, pair in events.added.items() if len(pair[0])}
    lists = {field: added.pop(field) for field in list(added) if COLUMNS[field] == LIST}
    codes: dict[str, int] = {}

    def number(value: Any) -> int:
        if isinstance(value, str):
            return codes.setdefault(value, len(codes))
        return MISSING if value is None else int(value)

    columns = {}
    for field in {field for kind in events.kinds for field in kind} | added.keys():
        if COLUMNS[field] != LIST:
            by_kind = np.array([number(kind.get(field)) for kind in events.kinds], np.int16)
            columns[field] = by_kind[events.kind_of]
    for field, (rows, values) in added.items():
        columns[field][rows] = list(map(number, values)) if COLUMNS[field] == TEXT else values
    return EventPiece(games[events.game_of], columns, list(codes), lists)


def event_table(pieces: Iterable[EventPiece]) -> pd.DataFrame:
    """Join pieces, a column at a time so that no second copy of the whole is ever held."""
    parts = list(pieces)
    games = np.concatenate([np.empty(0, np.int64), *(part.games for part in parts)])
    table: dict[str, Any] = {"game": pd.arrays.IntegerArray(games, np.zeros(len(games), bool))}
    for field, kind in list(COLUMNS.items())[1:]:
        if not any(field in part.columns or field in part.lists for part in parts):
            table[field] = pd.arrays.IntegerArray(
                np.zeros(len(games), np.int8), np.ones(len(games), bool)
            )
        elif kind == LIST:
            table[field] = np.concatenate([_lists(part, field) for part in parts])
        else:
            table[field] = _column(parts, field)
    return pd.DataFrame(table, copy=False)


def _lists(part: EventPiece, field: str) -> NDArray[Any]:
    column = np.full(len(part.games), np.nan, object)
    if field in part.lists:
        rows, values = part.lists.pop(field)
        column[rows] = np.fromiter(values, object, len(rows))
    return column


def _column(parts: list[EventPiece], field: str) -> Any:
    """Return a column of texts, numbers or truths, with gaps."""
    some = [part.columns.pop(field, np.full(len(part.games), MISSING, np.int16)) for part in parts]
    numbers = np.concatenate(some, dtype=np.int32)
    is_missing = numbers == MISSING
    if COLUMNS[field] == NUMBER:
        return pd.arrays.IntegerArray(numbers, is_missing)
    if COLUMNS[field] == TRUTH:
        return pd.arrays.BooleanArray(numbers == 1, is_missing)
    firsts = np.cumsum([0, *(len(part.words) for part in parts[:-1])], dtype=np.int32)
    numbers += firsts.repeat(list(map(len, some)))
    numbers[is_missing] = -1
    return pd.array([word for part in parts for word in part.words], "string").take(
        numbers, allow_fill=True
    )
