"""The review of a person's saved game: its errors, its luck, and where it was lost."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path
from typing import Any

import pandas as pd

from sim import files
from sim.coach import habits, menu
from sim.coach.costs import NO_MOVE
from sim.coach.evaluator import Evaluator
from sim.coach.questions import move_number, moves_from
from sim.coach.review import Judge, RatedGame, are_errors, marked_events, where_lost
from sim.coach.review_text import COSTLIEST, GRADES, summary
from sim.coach.saved_game import KINDS_OF_HELP, SavedGame
from sim.coach.why import why
from sim.errors import InputError, WriteError, notices
from sim.game import formatting
from sim.game.modules import Event
from sim.game.starts import Start
from sim.jobs.tables import records
from sim.runner.recording import record
from sim.stats.intervals import Z95

ERROR_FIELDS = ["turn", "decision", "step", "kind", "choice", "win_chance", "best", "best_chance"]
ERROR_FIELDS += ["cost", "grade", "situation", "hand", "drawn", "seen", "position"]
ERROR_FIELDS += ["roll_outs", "cost_low", "cost_high", "why"]


@dataclass(frozen=True, repr=False)
class GameReview:
    """The review of one saved game. Printing it shows the summary."""

    decisions: pd.DataFrame  # as in `sim.review`
    events: list[Event]  # a `review` event follows each of the costliest decisions
    facts: dict[str, Any]  # these are ready to be written as JSON
    options: pd.DataFrame  # every move that was open to the player, for `habits`

    def __repr__(self) -> str:
        return summary(self.facts)


def review_game(judge: Judge, saved: SavedGame, path: Path) -> GameReview:
    """Review a saved game, and write its plot beside the game's file."""
    game = saved.recorded
    rated = judge.rate(replace(game, file=str(path)))
    table = rated.table()
    if table.empty and not saved.game.slot:
        raise InputError(f"{path} has no decision to review yet")
    with judge.evaluator(game.rules, game.seed) as evaluator:
        errors, now = _errors(rated, table, evaluator), _chance_now(saved, rated, evaluator)
    start, skill = float([*table.best_chance, now][0]), -float(table.cost.sum())
    lost_now = (
        {"turn": saved.game.view.turn, "choice": None} if saved.game.slot and not now else None
    )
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
        "start": start,
        "luck": now - start - skill,
        "skill": skill,
        "result": now,
        "lost": where_lost(table) or lost_now,
        "same_deal": None
        if game.is_real
        else record(judge.player(game.rules), game.seed, game.number).playback.events[-1],
    }
    facts["plot"] = _store_plot(facts, table, errors, path)
    return GameReview(table, marked_events(game, table), facts, habits.options(rated))


def _chance_now(saved: SavedGame, rated: RatedGame, evaluator: Evaluator) -> float:
    """Return a game's result; or, if it is unfinished, its chance as a hint would give it."""
    if rated.won is not None:
        return float(rated.won)
    last = rated.rows[-1]
    if last["move"] != NO_MOVE:  # it waits for a card
        return float(last["chances"][last["move"]])
    if not last["chances"].max():
        return 0.0
    start = Start.at(saved.game._position)
    return float(evaluator.evaluate(start, menu.whole_moves(saved.game)).chances.max())


def _errors(rated: RatedGame, table: pd.DataFrame, evaluator: Evaluator) -> pd.DataFrame:
    """Return a game's errors, the costliest first, with the reasons for the first few."""
    numbered = table.assign(row=range(len(table)))
    errors = numbered[are_errors(table.cost, table.win_chance, table.cost_error, table.roll_outs)]
    errors, added = errors.sort_values("cost", ascending=False, kind="stable"), []
    for rank, (place, cost, error) in enumerate(
        zip(errors.row, errors.cost, errors.cost_error, strict=True)
    ):
        row = rated.rows[place]
        decision = rated.game.decisions[row["first"]]
        moves = moves_from(decision.view)
        numbers = [move_number(decision.view, move) for move in moves]
        made, best = numbers.index(row["move"]), numbers.index(row["chances"].argmax())
        told = None
        if rank < COSTLIEST and place in rated.checked:
            told = why(evaluator, Start.at(decision.position), rated.checked[place], best, made)
        added.append(
            {
                "grade": next(name for name, least in GRADES.items() if cost >= least),
                "situation": habits.names(moves[made])["by_both"],
                "position": formatting.one_line(decision.view),
                "cost_low": cost - Z95 * error,
                "cost_high": cost + Z95 * error,
                "why": told,
            }
        )
    columns = [name for name in ERROR_FIELDS if name not in errors]
    return pd.concat([errors, pd.DataFrame(added, errors.index, columns)], axis=1)


def _store_plot(
    facts: dict[str, Any], table: pd.DataFrame, errors: pd.DataFrame, path: Path
) -> str | None:
    """Write the plot under the first name that is free or holds it already, and return it."""
    from sim.coach import review_plot  # matplotlib is slow to import

    if table.empty:
        return None
    image = review_plot.winning_chance(facts, table, errors).png()
    names = chain([f"{path.stem}.png"], (f"{path.stem} ({number}).png" for number in count(2)))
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
        "habits": habits.costliest(pd.concat([one.options for one in reviews])),
    }
