"""How well was that game played, and where was it lost?"""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from sim import files
from sim.coach import decision_table, grading
from sim.coach import game_review_text as game_review
from sim.coach.grading import GRADES
from sim.coach.review import marked_events, reviewer
from sim.coach.rollouts import Rollouts
from sim.coach.saved_game import HELP, SavedGame
from sim.errors import WriteError, notices
from sim.game.modules import Event
from sim.game.rng import private_seed
from sim.jobs.tables import records
from sim.plugins.strategy import Strategy
from sim.runner.executor import Threads, worker_count
from sim.runner.player import Player
from sim.runner.progress import Progress
from sim.runner.recording import record

ROLL_OUTS, COSTLIEST = 1000, 3
ERROR_FIELDS = ["turn", "decision", "step", "kind", "choice", "win_chance", "best", "best_chance"]
ERROR_FIELDS += ["cost", "grade", "situation", "hand", "drawn", "seen", *grading.CHECK_COLUMNS]


@dataclass(frozen=True, repr=False)
class GameReview:
    """Print it for the summary."""

    decisions: pd.DataFrame  # as `sim.review` gives them, but for the costs that roll-outs checked
    events: list[Event]  # with the costliest decisions marked
    facts: dict[str, Any]  # as JSON would have them

    def __repr__(self) -> str:
        return game_review.summary(self.facts, self.decisions)


class Judge:
    """A strategy with a network, that reviews people's games."""

    def __init__(self, strategy: Strategy) -> None:
        self._strategy = strategy
        self.reviewer = cache(partial(reviewer, strategy))

    def review(self, saved: SavedGame, path: Path) -> GameReview:
        """This also puts the plot beside the game's file."""
        game = saved.recorded
        player = Player(self._strategy, game.rules)
        table = decision_table.table_of(self.reviewer(game.rules), [game])
        with closing(Threads(worker_count(None), False)) as threads:
            rollouts = Rollouts(
                player, private_seed(game.seed, 0), ROLL_OUTS, threads, Progress(False)
            )
            checked = grading.graded(game, table, rollouts)
        errors, by_network = checked[checked.grade != ""], table.copy()
        figures = ["win_chance", "best_chance", "cost"]
        table.loc[checked.index, figures] = checked[figures].astype(float)
        table["cost"] = table.cost.clip(lower=0)  # roll-outs may favour the move that was made
        ranks = pd.Series(range(1, len(errors) + 1), errors.index, "Int64")
        table["cost_rank"] = ranks.head(decision_table.MOST_MARKED)
        facts = {
            "file": str(path),
            "rules": str(game.rules),
            "seed": game.seed,
            "game": game.number,
            "judge": self._strategy.name,
            "end": game.playback.events[-1] if saved.game.over else None,
            "help": {name: saved.help[name] for name in HELP},
            "decisions": len(table),
            "errors": records(errors[ERROR_FIELDS]),
            "grades": {name: int((errors.grade == name).sum()) for name in GRADES},
            "cost_by_kind": table.groupby("kind").cost.sum().nlargest(len(table)).to_dict(),
            **self._luck_and_skill(saved, table),
            "lost": self._where_lost(saved, by_network),
            "same_deal": record(player, game.seed, game.number).playback.events[-1],
        }
        facts["plot"] = _store_plot(facts, by_network, errors, path)
        return GameReview(table, marked_events(game, table), facts)

    def _where_lost(self, saved: SavedGame, table: pd.DataFrame) -> dict[str, Any] | None:
        """Like `decision_table.where_lost`, but the decision that is still open counts too."""
        game = saved.game
        is_lost_now = (
            not game.over and not self.reviewer(game.rules).rate_open(saved.recorded).max()
        )
        now = {"turn": game.view.turn, "choice": None} if is_lost_now else None
        return decision_table.where_lost(table) or now

    def _luck_and_skill(self, saved: SavedGame, table: pd.DataFrame) -> dict[str, float]:
        """The result is the start plus both. An unfinished game's result is its present chance."""
        rows, won = self.reviewer(saved.game.rules).rate(saved.recorded)
        best = [*rows["chances"].max(axis=1), *([] if won is None else [float(won)])]
        start, result, skill = float(best[0]), float(best[-1]), -float(table.cost.sum())
        return {"start": start, "luck": result - start - skill, "skill": skill, "result": result}


def _store_plot(
    facts: dict[str, Any], table: pd.DataFrame, errors: pd.DataFrame, path: Path
) -> str | None:
    """Under the first name that is free or holds this same plot; None if it cannot be written."""
    from sim.coach import review_plot  # matplotlib is slow to import
    from sim.output import backend  # noqa: F401  # matplotlib is slow to import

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
    usual = errors.astype({"cost": float}).groupby("situation").cost.agg(times="size", cost="sum")
    by_kind = pd.DataFrame(list(finished.cost_by_kind)).sum() / len(finished)
    averaged = ("start", "luck", "skill", "result")
    return {
        "games": len(games),
        "finished": len(finished),
        "wins": sum(end["won"] for end in finished.end),
        "judge": games.judge.iloc[0],
        "judges_wins": sum(end["won"] for end in finished.same_deal),
        "with_help": sum(any(used.values()) for used in games.help),
        **{name: float(finished[name].mean()) if len(finished) else None for name in averaged},
        "grades": {name: int((errors.grade == name).sum()) for name in GRADES},
        "cost_by_kind": by_kind.sort_values(ascending=False).to_dict(),
        "usual_errors": records(usual.reset_index().nlargest(COSTLIEST, "cost")),
    }
