"""This module reviews a person's saved game: its errors, its luck, and where it was lost.

The errors that the network finds most costly are checked by roll-outs to the end of the game.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from sim import files
from sim.coach import habits
from sim.coach.costs import NO_MOVE
from sim.coach.questions import Move, moves_from
from sim.coach.review import LEAST_COST, MOST_MARKED, Judge, marked_events, where_lost
from sim.coach.review_text import BLUNDER_COST, COSTLIEST, GRADES, summary
from sim.coach.rollouts import Rollouts, quiet_rollouts
from sim.coach.saved_game import KINDS_OF_HELP, SavedGame
from sim.coach.why import why
from sim.errors import InputError, WriteError, notices
from sim.game import formatting
from sim.game.base import DISCARD_CARD, PLAY_CARD
from sim.game.cards import PASS
from sim.game.modules import Event
from sim.jobs.tables import records
from sim.runner.player import Player
from sim.runner.recording import RecordedDecision, RecordedGame, record
from sim.stats import paired

CHECK_COLUMNS = ["roll_outs", "cost_low", "cost_high"]
ROLL_OUTS = 1000
ERROR_FIELDS = ["turn", "decision", "step", "kind", "choice", "win_chance", "best", "best_chance"]
ERROR_FIELDS += ["cost", "grade", "situation", "hand", "drawn", "seen", *CHECK_COLUMNS, "why"]


@dataclass(frozen=True, repr=False)
class GameReview:
    """This class holds the review of one saved game. Printing it shows the summary."""

    decisions: pd.DataFrame  # these are as in `sim.review`, except where roll-outs were played
    events: list[Event]  # a `review` event follows each of the costliest decisions
    facts: dict[str, Any]  # these are ready to be written as JSON
    slips: list[dict[str, Any]]  # every decision that cost anything, for `habits`

    def __repr__(self) -> str:
        return summary(self.facts)


def review_game(judge: Judge, saved: SavedGame, path: Path) -> GameReview:
    """Review a saved game, and write its plot beside the game's file."""
    game = saved.recorded
    player = Player(judge.strategy, game.rules)
    table = judge.table(game)
    if table.empty and not saved.game.slot:
        raise InputError(f"{path} has no decision to review yet")
    with quiet_rollouts(player, game.seed, ROLL_OUTS) as rollouts:
        checked = _graded_errors(game, table, rollouts)
        errors, by_network = checked[checked.grade != ""], table.copy()
        worst = errors.head(COSTLIEST).iterrows()
        reasons = {place: _why(game, int(str(place)), row, rollouts) for place, row in worst}
    errors = errors.assign(why=pd.Series(reasons, dtype=object))
    figures = ["win_chance", "best_chance", "cost"]
    table.loc[checked.index, figures] = checked[figures].astype(float)
    table["cost"] = table.cost.clip(lower=0)  # roll-outs may favour the move that was made
    ranks = pd.Series(range(1, len(errors) + 1), errors.index, "Int64")
    table["cost_rank"] = ranks.head(MOST_MARKED)
    facts = {
        "file": str(path),
        "rules": str(game.rules),
        "card_files": game.rules.card_files,
        "real": game.is_real,
        "seed": None if game.is_real else game.seed,
        "game": game.number,
        "judge": judge.strategy.name,
        "end": game.playback.events[-1] if saved.game.over else None,
        "help": {name: saved.help[name] for name in KINDS_OF_HELP},
        "decisions": len(table),
        "errors": records(errors[ERROR_FIELDS]),
        "grades": {name: int((errors.grade == name).sum()) for name in GRADES},
        "cost_by_kind": table.groupby("kind").cost.sum().nlargest(len(table)).to_dict(),
        **_luck_and_skill(judge, saved, table),
        "lost": _where_lost(judge, saved, by_network),
        "same_deal": None
        if game.is_real
        else record(player, game.seed, game.number).playback.events[-1],
    }
    facts["plot"] = _store_plot(facts, by_network, errors, path)
    return GameReview(table, marked_events(game, table), facts, list(_slips(game, table, path)))


def _where_lost(judge: Judge, saved: SavedGame, table: pd.DataFrame) -> dict[str, Any] | None:
    """Return where a game was lost, counting the decision that is still open too."""
    game = saved.game
    is_lost_now = bool(game.slot) and not judge.reviewer(game.rules).rate_open(saved.recorded).max()
    now = {"turn": game.view.turn, "choice": None} if is_lost_now else None
    return where_lost(table) or now


def _luck_and_skill(judge: Judge, saved: SavedGame, table: pd.DataFrame) -> dict[str, float]:
    """Split the change from the first chance of winning to the result into luck and skill.

    An unfinished game's result is its present chance.
    """
    _, rows, won = judge.rate(saved.recorded)
    best = [*rows["chances"].max(axis=1), *([] if won is None else [float(won)])]
    if won is None and rows["move"][-1] != NO_MOVE:  # it waits for a card
        best.append(rows["chances"][-1][rows["move"][-1]])
    start, result, skill = float(best[0]), float(best[-1]), -float(table.cost.sum())
    return {"start": start, "luck": result - start - skill, "skill": skill, "result": result}


def _store_plot(
    facts: dict[str, Any], table: pd.DataFrame, errors: pd.DataFrame, path: Path
) -> str | None:
    """Write the plot under the first name that is free or holds it already, and return it."""
    from sim.coach import review_plot  # matplotlib is slow to import

    if table.empty:
        return None
    image = review_plot.winning_chance(facts, table, errors).png()
    names = (f"{path.stem}{f' ({number})' * (number > 1)}.png" for number in count(1))
    try:
        return str(next(one for one in map(path.with_name, names) if _stored_as(one, image)))
    except WriteError as error:
        notices.warning(f"Note: {error}; so this review has no plot.")
        return None


def _stored_as(path: Path, image: bytes) -> bool:
    """Write an image if its name is free, and return whether that file now holds it."""
    with suppress(OSError):
        return files.create(path, image) or path.read_bytes() == image
    return False


def distinct(games: Sequence[SavedGame]) -> list[int]:
    """Return the places of the games that are no copy, or earlier stage, of another."""
    recorded, kept = [saved.recorded for saved in games], list[int]()
    for place in sorted(range(len(games)), key=lambda place: -len(recorded[place].script)):
        if not any(recorded[other].continues(recorded[place]) for other in kept):
            kept.append(place)
    return sorted(kept)


def totals(reviews: Sequence[GameReview]) -> dict[str, Any]:
    """Sum up several games. Errors count in all of them, and averages in the finished ones."""
    games = pd.DataFrame([review.facts for review in reviews])
    finished = games[games.end.notna()]
    errors = pd.DataFrame([row for rows in games.errors for row in rows], columns=ERROR_FIELDS)
    slips = pd.DataFrame(
        [one for review in reviews for one in review.slips], columns=habits.SLIP_FIELDS
    )
    dealt = finished.same_deal.dropna()
    by_kind = pd.DataFrame(list(finished.cost_by_kind)).sum() / len(finished)
    averaged = ("start", "luck", "skill", "result")
    return {
        "games": len(games),
        "finished": len(finished),
        "wins": sum(end["won"] for end in finished.end),
        "judge": games.judge.iloc[0],
        "dealt": len(dealt),
        "judges_wins": sum(end["won"] for end in dealt),
        "with_help": sum(any(used.values()) for used in games.help),
        **{name: float(finished[name].mean()) if len(finished) else None for name in averaged},
        "grades": {name: int((errors.grade == name).sum()) for name in GRADES},
        "cost_by_kind": by_kind.sort_values(ascending=False).to_dict(),
        "habits": habits.costliest(slips),
    }


def _graded_errors(game: RecordedGame, table: pd.DataFrame, rollouts: Rollouts) -> pd.DataFrame:
    """Return a game's errors, the costliest first. Roll-outs replace the figures of blunders."""
    rows = []
    for place, row in zip(table.index, table.to_dict("records"), strict=True):
        if row["cost"] < LEAST_COST:
            continue
        decision, moves = _best_and_made(game, place, row)
        row |= {"roll_outs": 0, "situation": habits.names(moves[1], moves[0])["by_both"]}
        if row["cost"] >= BLUNDER_COST:
            start = game.start_at(decision, rollouts.player).redealt()
            played = rollouts.play([start.then(move.script) for move in moves])
            row["best_chance"], row["win_chance"] = played.wins / played.games
            gap = paired.difference(paired.Pair.of(played, 0, 1))
            row |= gap.side_columns("cost") | {"roll_outs": played.games}
        is_doubtful = row["roll_outs"] and row["cost_low"] <= 0
        grade = next((name for name, least in GRADES.items() if row["cost"] >= least), "")
        rows.append(row | {"place": place, "grade": "" if is_doubtful else grade})
    columns = ["place", *table.columns, "grade", "situation", *CHECK_COLUMNS]
    errors = pd.DataFrame(rows, columns=columns).astype({"cost": float}).set_index("place")
    return errors.sort_values("cost", ascending=False, kind="stable")


def _decision_at(game: RecordedGame, place: int) -> RecordedDecision:
    """Return the decision at a place in the script, or for a discard the pass before it."""
    asked = [one.view.decision for one in game.decisions[max(place - 1, 0) : place + 1]]
    is_second = asked == [PLAY_CARD, DISCARD_CARD] and game.script[place - 1] == PASS
    is_same_turn = game.decisions[place - 1].view.turn == game.decisions[place].view.turn
    return game.decisions[place - (is_second and is_same_turn)]


def _best_and_made(game: RecordedGame, place: int, row: Any) -> tuple[RecordedDecision, list[Move]]:
    """Return the decision of a row of the review, with its best move and the one that was made."""
    decision = _decision_at(game, place)
    by_text = {str(move): move for move in moves_from(decision.view)}
    return decision, [by_text[row["best"]], by_text[row["choice"]]]


def _why(game: RecordedGame, place: int, row: Any, rollouts: Rollouts) -> str:
    decision, moves = _best_and_made(game, place, row)
    start = game.start_at(decision, rollouts.player)
    return why(rollouts, start, decision.view, [(str(move), move.script) for move in moves])


def _slips(game: RecordedGame, table: pd.DataFrame, path: Path) -> Iterator[dict[str, Any]]:
    """Yield each decision that cost anything, with what its habit would be called."""
    costly = table[table.cost >= habits.LEAST_COST]
    for place, row in zip(costly.index, costly.to_dict("records"), strict=True):
        decision, (best, made) = _best_and_made(game, place, row)
        where = {"file": str(path), "position": formatting.one_line(decision.view)}
        yield (
            habits.names(made, best)
            | where
            | {one: row[one] for one in ("cost", "turn", "choice", "best")}
        )
