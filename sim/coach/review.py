"""This module rates every decision of some games, as a table."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sim.coach.costs import NO_MOVE, RATED, Reviewer
from sim.coach.questions import address, decision_numbers, move_text
from sim.coach.replay import Source, recorded_games
from sim.errors import notices
from sim.game.base import OPEN_DOOR
from sim.game.box import DECISIONS
from sim.game.cards import (
    COLOUR_NAMES,
    COLOURS,
    NIGHTMARE,
    NO_CARD,
    NO_NEW_WORDS,
    PASS,
    SYMBOL_NAMES,
    NewWords,
    name,
)
from sim.game.events import ANSWER, read_events
from sim.game.modules import Event
from sim.game.new_cards.card_set import worded_as, words_of
from sim.game.rules import Rules
from sim.jobs import inputs
from sim.jobs.inputs import GamesLike, Number, RulesLike
from sim.jobs.tables import records
from sim.output.text import columns, percent
from sim.plugins import resolve
from sim.policy.view import View
from sim.runner.recording import RecordedGame

EVENT_FIELDS = ["game", "turn", "decision", "kind", "choice", "win_chance"]
EVENT_FIELDS += ["best", "best_chance", "cost", "cost_rank", "step"]

MOST_MARKED = 5  # a game has at most this many marked decisions
LEAST_COST = 0.01  # the network cannot tell a smaller cost from its own error
BLOCK_GAMES = 100
RUN_COLOURS = np.array([*COLOUR_NAMES, "wild", ""])
LAST_SYMBOLS = np.array([*SYMBOL_NAMES, "", ""])


def review(
    strategy: Source = "expert",
    *,
    seed: Number | None = None,
    game: GamesLike = 0,
    rules: RulesLike = None,
    cards: inputs.CardSources = None,
    judge: resolve.StrategyLike = "learned",
    interpret: bool = False,
) -> pd.DataFrame:
    """Return a row for each decision of a strategy's games, or of saved games' files.

    It has the position, the chance of winning after every legal choice as the network of `judge`
    estimates it, the choice made, its cost and the outcome. A game's costliest choices have a
    `cost_rank`, from 1.
    """
    games = recorded_games(strategy, seed, game, inputs.rules(rules, cards), interpret)
    return pd.concat(list(Judge(judge).tables(games)) or [_table([])], ignore_index=True)


class RatedGame(NamedTuple):
    """This class holds a game with what `Reviewer.rate` returns for it."""

    game: RecordedGame
    rows: NDArray[Any]
    won: bool | None


class Judge:
    """A judge is a strategy whose network rates decisions, under any rules that it can play."""

    def __init__(self, strategy: resolve.StrategyLike) -> None:
        self.strategy = resolve.strategy(strategy)
        self.reviewer = cache(self._new_reviewer)

    def check_fit(self, rules: Rules) -> None:
        """Refuse a judge who cannot play some rules, without waiting for a network to adapt."""
        self.strategy.check_fit(rules)
        resolve.networks_of(self.strategy)

    def rate(self, game: RecordedGame) -> RatedGame:
        """Rate every legal move of each of a game's decisions."""
        return RatedGame(game, *self.reviewer(game.rules).rate(game))

    def table(self, game: RecordedGame) -> pd.DataFrame:
        """Return the table of one game's decisions, indexed by their places in its script."""
        return _table([self.rate(game)])

    def tables(self, games: Iterable[RecordedGame]) -> Iterator[pd.DataFrame]:
        """Yield the table of many games in pieces, so that any number of them fits in memory."""
        rated = map(self.rate, games)
        while block := list(islice(rated, BLOCK_GAMES)):
            yield _table(block)

    def _new_reviewer(self, rules: Rules) -> Reviewer:
        """Return a reviewer, and warn if the network was trained for other rules."""
        self.check_fit(rules)
        weights = inputs.weights_of(self.strategy, rules)
        if not self.strategy.networks.is_adaptable and (
            elsewhere := weights.trained_elsewhere(rules)
        ):
            notices.warning(
                f"Note: {self.strategy.name} was trained for other rules ({elsewhere}), so its "
                "chances are rough; `onirim train` makes a network for --judge."
            )
        return Reviewer(weights, rules)


def marked_events(game: RecordedGame, table: pd.DataFrame) -> list[Event]:
    """Return a game's events, with a `review` event after each of its costliest choices."""
    events, entries = list(game.playback.events), game.playback.entries
    asked_at = [place for place, entry in enumerate(entries) if entry.kind == ANSWER]
    marked = table.dropna(subset="cost_rank")
    for place, mark in reversed(
        list(zip(marked.index, records(marked[EVENT_FIELDS]), strict=True))
    ):
        _, choice, decision = entries[asked_at[place] + 1]
        after = len(read_events(entries[: asked_at[place] + 2])) + _event_follows(decision, choice)
        events.insert(after, {"game": game.number, "event": "review"} | mark)
    return events


def _event_follows(decision: int, choice: int) -> bool:
    """Return whether a choice's event comes after it, as a Prophecy's or a shut Door's does not."""
    is_shut = (decision, choice) == (OPEN_DOOR, PASS)
    return decision <= OPEN_DOOR and not (DECISIONS[decision].from_seen or is_shut)


def _table(rated: Sequence[RatedGame]) -> pd.DataFrame:
    """Return a row for each decision made. The index is its place in its game's script."""
    made = [
        rows[:-1] if len(rows) and rows["move"][-1] == NO_MOVE else rows for _, rows, _ in rated
    ]
    rows = np.frombuffer(b"".join(one.tobytes() for one in made), RATED)
    which = np.repeat(np.arange(len(rated)), list(map(len, made)))
    view, chances = rows["view"], rows["chances"]
    decisions, moves = view["decision"].tolist(), rows["move"]
    words = [
        words_of(View.copy_of(view[row].tobytes())) if has_cards else NO_NEW_WORDS
        for row, has_cards in enumerate(view["rules"]["new_cards"].tolist())
    ]
    own, top = chances[np.arange(len(rows)), moves], chances.max(axis=1)
    best = np.where(own == top, moves, chances.argmax(axis=1))
    turns = zip(which.tolist(), view["turn"].tolist(), strict=True)
    counted = np.array(list(decision_numbers(zip(turns, decisions, strict=True))), int).reshape(
        -1, 2
    )
    cost = pd.Series(top - own)
    rank = cost[cost >= LEAST_COST].groupby(which[cost >= LEAST_COST]).rank("first", False)
    table = {
        "game": np.array([one.game.number for one in rated], int)[which],
        "turn": view["turn"].astype(int),
        "decision": counted[:, 0],
        "kind": [DECISIONS[decision].kind for decision in decisions],
        "choice": list(map(move_text, decisions, moves.tolist(), words)),
        "win_chance": own,
        "best": list(map(move_text, decisions, best.tolist(), words)),
        "best_chance": top,
        "cost": cost,
        "cost_rank": rank[rank <= MOST_MARKED].reindex(cost.index).astype("Int64"),
        "step": counted[:, 1],
        **_position_columns(view, words),
        "values": _values(decisions, chances, words),
        "won": pd.array([one.won for one in rated], "boolean")[which],
        "file": np.array([one.game.file for one in rated], str)[which],
    }
    return pd.DataFrame(table).set_axis(rows["place"])


def where_lost(table: pd.DataFrame) -> dict[str, Any] | None:
    """Return the turn from which a game could not be won, and any choice that made it so."""
    for row in table[table.win_chance == 0].head(1).to_dict("records"):
        return {"turn": row["turn"], "choice": row["choice"] if row["best_chance"] else None}
    return None


def _position_columns(view: NDArray[Any], words: list[NewWords]) -> dict[str, Any]:
    seen = zip(view["seen"]["items"].tolist(), view["seen"]["size"].tolist(), words, strict=True)
    doors = {f"{COLOUR_NAMES[colour]}_doors": view["doors"][:, colour] for colour in COLOURS}
    counts = {"doors": view["door_count"], **doors, "deck": view["deck_size"]}
    counts["nightmares_left"] = view["deck"][:, NIGHTMARE] + view["limbo"][:, NIGHTMARE]
    return {
        "hand": [
            _cards_counted(row.tobytes(), its) for row, its in zip(view["hand"], words, strict=True)
        ],
        "run": view["run"].astype(int),
        "run_colour": np.where(view["run"] > 0, RUN_COLOURS[view["run_colour"]], ""),
        "last_symbol": LAST_SYMBOLS[view["last_symbol"]],
        **{title: column.astype(int) for title, column in counts.items()},
        "drawn": [
            _names((card,) * (card != NO_CARD), its)
            for card, its in zip(view["drawn"].tolist(), words, strict=True)
        ],
        "seen": [_names(tuple(cards[:size]), its) for cards, size, its in seen],
    }


@lru_cache(maxsize=1 << 14)
def _names(cards: tuple[int, ...], words: NewWords) -> str:
    with worded_as(words):
        return ", ".join(map(name, cards))


@lru_cache(maxsize=1 << 14)
def _cards_counted(counts: bytes, words: NewWords) -> str:
    return _names(tuple(card for card, copies in enumerate(counts) for _ in range(copies)), words)


@lru_cache(maxsize=1 << 14)
def _as_key(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _values(decisions: list[int], chances: NDArray[np.float64], words: list[NewWords]) -> list[str]:
    """Return a JSON object for each row, with every legal move's chance."""
    rows, moves = np.nonzero(chances >= 0)
    legal = zip(rows.tolist(), moves.tolist(), chances[rows, moves].tolist(), strict=True)
    pairs = (
        f"{_as_key(move_text(decisions[row], move, words[row]))}: {chance:.5f}"
        for row, move, chance in legal
    )
    sizes = np.bincount(rows, minlength=len(decisions)).tolist()
    return ["{" + ", ".join(islice(pairs, size)) + "}" for size in sizes]


def lost_game_text(lost: Mapping[str, Any] | None) -> str:
    """Say from where a game could no longer be won; or nothing, if that was never so."""
    if not lost:
        return ""
    if lost["choice"]:
        return f"After '{lost['choice']}' in turn {lost['turn']}, the game could no longer be won."
    return f"By turn {lost['turn']} the game could no longer be won, whatever was chosen."


def costliest_text(events: Iterable[Event], judge: str, advise_command: str) -> str:
    """Return a table of a game's marked decisions, and the command that checks the worst."""
    marks = sorted(
        (one for one in events if one["event"] == "review"), key=lambda one: one["cost_rank"]
    )
    if not marks:
        return f"No decision cost a point or more, as {judge} judges."
    rows = [
        (
            one["cost_rank"],
            one["turn"],
            f"{one['decision']} ({one['kind']})",
            one["choice"],
            percent(one["win_chance"]),
            one["best"],
            percent(one["best_chance"]),
            f"{one['cost'] * 100:.1f}",
        )
        for one in marks
    ]
    heading = ("#", "Turn", "Decision", "Chosen", "Wins", "Better", "Wins", "Cost")
    return (
        f"The costliest decisions, as {judge} judges:\n{columns([heading, *rows], '>><<><>>')}\n"
        f"Check the first: {advise_command} --turn {marks[0]['turn']} "
        f"--decision {address(marks[0]['decision'], marks[0]['step'])}"
    )
