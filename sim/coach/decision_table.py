"""Rated games as a table, with a row for each decision. See docs/advice.md."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sim.coach.costs import NO_MOVE, RATED, Reviewer
from sim.coach.questions import DISCARDING, numbers
from sim.game.base import DISCARD_CARD
from sim.game.box import DECISIONS
from sim.game.cards import COLOUR_NAMES, COLOURS, KINDS, NIGHTMARE, NO_CARD, SYMBOL_NAMES, name
from sim.runner.recording import RecordedGame

MOST_MARKED = 5  # in one game
LEAST_COST = 0.01  # the network cannot tell smaller ones from its own error
BLOCK_GAMES = 100
RUN_COLOURS = np.array([*COLOUR_NAMES, "wild", ""])
LAST_SYMBOLS = np.array([*SYMBOL_NAMES, "", ""])


def blocks(reviewer: Reviewer, games: Iterable[RecordedGame]) -> Iterable[pd.DataFrame]:
    """The table in pieces, so that any number of games fits in memory."""
    left = iter(games)
    while some := list(islice(left, BLOCK_GAMES)):
        yield table_of(reviewer, some)


def table_of(reviewer: Reviewer, games: Sequence[RecordedGame]) -> pd.DataFrame:
    """The decisions that were made. The index is each one's place in its game's script."""
    rated, won = zip(*map(reviewer.rate, games), strict=True)
    made = [rows[:-1] if len(rows) and rows["move"][-1] == NO_MOVE else rows for rows in rated]
    rows = np.frombuffer(b"".join(one.tobytes() for one in made), RATED)
    which = np.repeat(np.arange(len(games)), list(map(len, made)))
    view, chances = rows["view"], rows["chances"]
    decisions, moves = view["decision"].tolist(), rows["move"]
    own, top = chances[np.arange(len(rows)), moves], chances.max(axis=1)
    best = np.where(own == top, moves, chances.argmax(axis=1))
    turns = zip(which.tolist(), view["turn"].tolist(), strict=True)
    counted = np.array(list(numbers(zip(turns, decisions, strict=True))), int).reshape(-1, 2)
    cost = pd.Series(top - own)
    rank = cost[cost >= LEAST_COST].groupby(which[cost >= LEAST_COST]).rank("first", False)
    table = {
        "game": np.array([game.number for game in games])[which],
        "turn": view["turn"].astype(int),
        "decision": counted[:, 0],
        "kind": [DECISIONS[decision].kind for decision in decisions],
        "choice": list(map(move_text, decisions, moves.tolist())),
        "win_chance": own,
        "best": list(map(move_text, decisions, best.tolist())),
        "best_chance": top,
        "cost": cost,
        "cost_rank": rank[rank <= MOST_MARKED].reindex(cost.index).astype("Int64"),
        "step": counted[:, 1],
        **_position_columns(view),
        "values": _values(decisions, chances),
        "won": pd.array(won, "boolean")[which],
        "file": np.array([game.file for game in games])[which],
    }
    return pd.DataFrame(table).set_axis(rows["place"])


def where_lost(table: pd.DataFrame) -> dict[str, Any] | None:
    """Return the turn from which a game could not be won, and any choice that made it so."""
    for row in table[table.win_chance == 0].head(1).to_dict("records"):
        return {"turn": row["turn"], "choice": row["choice"] if row["best_chance"] else None}
    return None


@cache
def move_text(decision: int, move: int) -> str:
    """A move of `costs.py` in words."""
    return DECISIONS[DISCARD_CARD if move >= DISCARDING else decision].describe(move % KINDS)


def _position_columns(view: NDArray[Any]) -> dict[str, Any]:
    seen = zip(view["seen"]["items"].tolist(), view["seen"]["size"].tolist(), strict=True)
    doors = {f"{COLOUR_NAMES[colour]}_doors": view["doors"][:, colour] for colour in COLOURS}
    counts = {"doors": view["door_count"], **doors, "deck": view["deck_size"]}
    counts["nightmares_left"] = view["deck"][:, NIGHTMARE] + view["limbo"][:, NIGHTMARE]
    return {
        "hand": [_cards_counted(row.tobytes()) for row in view["hand"]],
        "run": view["run"].astype(int),
        "run_colour": np.where(view["run"] > 0, RUN_COLOURS[view["run_colour"]], ""),
        "last_symbol": LAST_SYMBOLS[view["last_symbol"]],
        **{title: column.astype(int) for title, column in counts.items()},
        "drawn": ["" if card == NO_CARD else name(card) for card in view["drawn"].tolist()],
        "seen": [", ".join(map(name, cards[:size])) for cards, size in seen],
    }


@lru_cache(maxsize=1 << 14)
def _cards_counted(counts: bytes) -> str:
    return ", ".join(
        name(card) for card, copies in enumerate(counts) if copies for _ in range(copies)
    )


def _values(decisions: list[int], chances: NDArray[np.float64]) -> list[str]:
    """For each row, a JSON object of every legal move's chance."""
    rows, moves = np.nonzero(chances >= 0)
    legal = zip(rows.tolist(), moves.tolist(), chances[rows, moves].tolist(), strict=True)
    pairs = (f'"{move_text(decisions[row], move)}": {chance:.5f}' for row, move, chance in legal)
    sizes = np.bincount(rows, minlength=len(decisions)).tolist()
    return ["{" + ", ".join(islice(pairs, size)) + "}" for size in sizes]
