"""The verb `review`: every decision of some games rated, as a table."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing
from functools import cache, lru_cache, partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sim.coach.checking import LEAST_COST, check
from sim.coach.costs import NO_MOVE, RATED, rate_game
from sim.coach.endgame import mark_lost_moves
from sim.coach.evaluation import CLEAR, Evaluation
from sim.coach.evaluator import Evaluator, on_every_core
from sim.coach.questions import address, decision_numbers, move_text
from sim.coach.ratings import Rater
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
from sim.game.events import ANSWER
from sim.game.log_reading import read_events
from sim.game.modules import Event
from sim.game.new_cards.card_set import worded_as, words_of
from sim.game.rules import Rules
from sim.jobs import inputs
from sim.jobs.inputs import GamesLike, Number, RulesLike
from sim.jobs.tables import records
from sim.output.text import columns, percent
from sim.plugins import resolve
from sim.policy.view import View
from sim.runner.player import Player
from sim.runner.recording import RecordedGame
from sim.runner.threads import Threads, worker_count

EVENT_FIELDS = ["game", "turn", "decision", "kind", "choice", "win_chance"]
EVENT_FIELDS += ["best", "best_chance", "cost", "cost_rank", "step"]

MOST_MARKED = 5  # a game has at most this many marked decisions
# A move that trails by fewer standard errors is not known to be worse, and costs nothing.
TIED = 1.0
CLEAR_IN_TRIALS = 3.2  # standard errors; without roll-outs, the error is itself an estimate
BLOCK_GAMES = 40
RUN_COLOURS = np.array([*COLOUR_NAMES, "wild", ""], object)
LAST_SYMBOLS = np.array([*SYMBOL_NAMES, "", ""], object)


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

    It has the position, the chance of winning after every legal choice with the network of `judge`,
    the choice made, its cost and the outcome. A game's costliest clear errors have a `cost_rank`,
    from 1. A saved game is checked by roll-outs, which takes some seconds.
    """
    games = recorded_games(strategy, seed, game, inputs.rules(rules, cards), interpret)
    pieces = [_apart(table) for table in Judge(judge).tables(games)] or [_apart(_table([]))]
    columns = {  # one at a time, so that no second copy of the whole is ever held
        name: pd.concat([piece.pop(name) for piece in pieces], ignore_index=True)
        for name in list(pieces[0])
    }
    return pd.DataFrame(columns, copy=False)


def _apart(table: pd.DataFrame) -> "dict[str, pd.Series[Any]]":
    """Return a table's columns, each with memory of its own."""
    return {name: table[name].reset_index(drop=True).copy() for name in table.columns}


class RatedGame(NamedTuple):
    """A game, with a RATED row for each decision."""

    game: RecordedGame
    rows: NDArray[Any]
    won: bool | None
    checked: dict[int, Evaluation]  # by row

    def table(self) -> pd.DataFrame:
        """Return the table of its decisions, indexed by their places in its script."""
        return _table([self])


class Judge:
    """`learned` with some strategy's network, rating games under any rules that it can play."""

    def __init__(self, strategy: resolve.StrategyLike) -> None:
        self.strategy = resolve.strategy(strategy)
        self.player, self._rater = cache(self._new_player), cache(self._new_rater)

    def check_fit(self, rules: Rules) -> None:
        """Refuse a judge who cannot play some rules, without waiting for a network to adapt."""
        self.strategy.check_fit(rules)
        resolve.networks_of(self.strategy)

    def evaluator(self, rules: Rules, seed: int) -> AbstractContextManager[Evaluator]:
        """Give the evaluator for the positions of a seed's games."""
        return on_every_core(self.player(rules), seed)

    def rate(self, game: RecordedGame) -> RatedGame:
        """Rate every legal move of each decision. A game from a file gets roll-outs as well."""
        return self._finish(game, *rate_game(self._rater(game.rules), game))

    def _finish(self, game: RecordedGame, rows: NDArray[Any], won: bool | None) -> RatedGame:
        mark_lost_moves(rows)
        checked = {}
        if game.file:
            with self.evaluator(game.rules, game.seed) as evaluator:
                checked = check(evaluator, game, rows)
        _tie_unclear(rows)
        return RatedGame(game, rows, won, checked)

    def tables(self, games: Iterable[RecordedGame]) -> Iterator[pd.DataFrame]:
        """Yield the table of many games in pieces, so that any number of them fits in memory."""
        games = iter(games)
        with closing(Threads(worker_count(None))) as threads:
            while block := list(islice(games, BLOCK_GAMES)):
                tasks = [partial(rate_game, self._rater(game.rules), game) for game in block]
                results = [threads.submit(task).result for task in tasks]
                pairs = zip(block, results, strict=True)
                yield _table([self._finish(game, *result()) for game, result in pairs])

    def _new_rater(self, rules: Rules) -> Rater:
        return Rater(self.player(rules).strategy, rules)

    def _new_player(self, rules: Rules) -> Player:
        """Return who plays on, and warn if the network was trained for other rules."""
        self.check_fit(rules)
        weights = inputs.weights_of(self.strategy, rules)
        if not self.strategy.networks.is_adaptable and (
            elsewhere := weights.trained_elsewhere(rules)
        ):
            notices.warning(
                f"Note: {self.strategy.name} was trained for other rules ({elsewhere}), so its "
                "chances are rough; `onirim train` makes a network for --judge."
            )
        return Player(resolve.strategy("learned").with_networks(self.strategy.networks), rules)


def _tie_unclear(rows: NDArray[Any]) -> None:
    """Give a move the best one's chance if its loss is within the error, and it is not proved lost.

    A cost cannot be negative. So if every small loss were charged, the sum would hold all the
    errors of one sign and none of the other, nor any gain of a player who outdoes the judge.
    """
    places = np.flatnonzero(rows["move"] != NO_MOVE)
    chances, moves = rows["chances"], rows["move"][places]
    own, top = chances[places, moves], chances[places].max(axis=1, initial=0)
    is_tied = (own > 0) & (top - own < TIED * rows["error"][places])
    chances[places, moves] = np.where(is_tied, top, own)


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
        rows[:-1] if len(rows) and rows["move"][-1] == NO_MOVE else rows for _, rows, *_ in rated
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
    is_error = are_errors(cost, own, rows["error"], rows["roll_outs"])
    rank = cost[is_error].groupby(which[is_error]).rank("first", False)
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
        "file": np.array([one.game.file for one in rated], object)[which],
        "cost_error": np.where(cost > 0, rows["error"], 0.0),
        "roll_outs": rows["roll_outs"],
    }
    return pd.DataFrame(table).set_axis(rows["place"].copy())  # or it keeps all of `rows`


def are_errors(costs: Any, win_chances: Any, errors: Any, roll_outs: Any) -> Any:
    """Return which costs are large and clear enough to be errors. A certain loss is clear."""
    least = np.where(roll_outs > 0, CLEAR, CLEAR_IN_TRIALS) * errors
    return (costs >= LEAST_COST) & ((costs > least) | (win_chances == 0))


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
            _names(() if card == NO_CARD else (card,), its)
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
        return f"No decision cost a clear point or more, as {judge} judges."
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
