"""This module reviews a person's saved game: its errors, its luck, and where it was lost.

The network knows a weak player's positions less well than its own, so the errors that it finds most
costly are checked by roll-outs.
"""

import textwrap
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from sim import files, parsing
from sim.coach.questions import Move, address, moves_from
from sim.coach.replay import ending
from sim.coach.review import (
    LEAST_COST,
    MOST_MARKED,
    Judge,
    lost_game_text,
    marked_events,
    where_lost,
)
from sim.coach.rollouts import Rollouts
from sim.coach.saved_game import KINDS_OF_HELP, SavedGame
from sim.errors import WriteError, notices
from sim.game.base import DISCARD_CARD, PLAY_CARD
from sim.game.cards import PASS
from sim.game.modules import Event
from sim.game.rng import private_seed
from sim.game.state import option_for
from sim.jobs.tables import records
from sim.output import text
from sim.output.text import counted, percent
from sim.runner.executor import Threads, worker_count
from sim.runner.player import Player
from sim.runner.progress import Progress
from sim.runner.recording import RecordedDecision, RecordedGame, record
from sim.runner.situations import BANDS, Disagreement, situation
from sim.stats import paired

MISTAKE_COST, BLUNDER_COST = 0.03, 0.08
# Each grade begins at this cost.
GRADES = {"blunder": BLUNDER_COST, "mistake": MISTAKE_COST, "inaccuracy": LEAST_COST}
CHECK_COLUMNS = ["roll_outs", "cost_low", "cost_high"]
ROLL_OUTS = 1000
COSTLIEST = 3  # a summary lists this many errors
ERROR_FIELDS = ["turn", "decision", "step", "kind", "choice", "win_chance", "best", "best_chance"]
ERROR_FIELDS += ["cost", "grade", "situation", "hand", "drawn", "seen", *CHECK_COLUMNS]

Facts = Mapping[str, Any]

WIDTH = 88
PLURALS = {"blunder": "blunders", "mistake": "mistakes", "inaccuracy": "inaccuracies"}
HELP_NOUNS = {"hints": "hint", "undos": "undo", "coached": "coach's remark"}


@dataclass(frozen=True, repr=False)
class GameReview:
    """This class holds the review of one saved game. Printing it shows the summary."""

    decisions: pd.DataFrame  # these are as in `sim.review`, except where roll-outs were played
    events: list[Event]  # a `review` event follows each of the costliest decisions
    facts: dict[str, Any]  # these are ready to be written as JSON

    def __repr__(self) -> str:
        return _summary(self.facts, self.decisions)


def review_game(judge: Judge, saved: SavedGame, path: Path) -> GameReview:
    """Review a saved game, and write its plot beside the game's file."""
    game = saved.recorded
    player = Player(judge.strategy, game.rules)
    table = judge.table(game)
    with closing(Threads(worker_count(None), False)) as threads:
        rollouts = Rollouts(player, private_seed(game.seed, 0), ROLL_OUTS, threads, Progress(False))
        checked = _graded_errors(game, table, rollouts)
    errors, by_network = checked[checked.grade != ""], table.copy()
    figures = ["win_chance", "best_chance", "cost"]
    table.loc[checked.index, figures] = checked[figures].astype(float)
    table["cost"] = table.cost.clip(lower=0)  # roll-outs may favour the move that was made
    ranks = pd.Series(range(1, len(errors) + 1), errors.index, "Int64")
    table["cost_rank"] = ranks.head(MOST_MARKED)
    facts = {
        "file": str(path),
        "rules": str(game.rules),
        "seed": game.seed,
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
        "same_deal": record(player, game.seed, game.number).playback.events[-1],
    }
    facts["plot"] = _store_plot(facts, by_network, errors, path)
    return GameReview(table, marked_events(game, table), facts)


def _where_lost(judge: Judge, saved: SavedGame, table: pd.DataFrame) -> dict[str, Any] | None:
    """Return where a game was lost, counting the decision that is still open too."""
    game = saved.game
    is_lost_now = not game.over and not judge.reviewer(game.rules).rate_open(saved.recorded).max()
    now = {"turn": game.view.turn, "choice": None} if is_lost_now else None
    return where_lost(table) or now


def _luck_and_skill(judge: Judge, saved: SavedGame, table: pd.DataFrame) -> dict[str, float]:
    """Split the change from the first chance of winning to the result into luck and skill.

    An unfinished game's result is its present chance.
    """
    _, rows, won = judge.rate(saved.recorded)
    best = [*rows["chances"].max(axis=1), *([] if won is None else [float(won)])]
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


def _graded_errors(game: RecordedGame, table: pd.DataFrame, rollouts: Rollouts) -> pd.DataFrame:
    """Return a game's errors, the costliest first. Roll-outs replace the figures of blunders."""
    rows = []
    for place, row in zip(table.index, table.to_dict("records"), strict=True):
        if row["cost"] < LEAST_COST:
            continue
        decision = _decision_at(game, place)
        by_text = {str(move): move for move in moves_from(decision.view)}
        moves = by_text[row["best"]], by_text[row["choice"]]
        row |= {"roll_outs": 0, "situation": _situation(decision, *moves)}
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


def _situation(decision: RecordedDecision, best: Move, made: Move) -> str:
    """Describe the kind of error, calling the best player "the other"."""
    view = made.view if made.view.decision == best.view.decision else decision.view
    options = (
        option_for(view, move.choice) if move.view.decision == view.decision else PASS
        for move in (made, best)
    )
    return Disagreement.of(situation(view, *options)).words(0, BANDS - 1)


def _summary(facts: Facts, decisions: pd.DataFrame) -> str:
    """Write the result, the costliest decisions, the errors, and the shares of luck and skill."""
    deal = f"game {facts['game']} of seed {facts['seed']}, {text.rules_phrase(facts['rules'])}"
    so_far = f"Unfinished, with a {percent(facts['result'], 0)} chance of winning."
    used = [counted(times, HELP_NOUNS[name]) for name, times in facts["help"].items() if times]
    judges = ending(facts["same_deal"])
    heading = (
        f"Review of {facts['file']} ({deal}), as {facts['judge']} judges it",
        f"{ending(facts['end']) if facts['end'] else so_far}"
        f"{f' Help was used: {text.cards(used)}.' if used else ''}",
        f"With the same deal, {facts['judge']} {judges[0].lower()}{judges[1:]}",
    )
    return text.paragraphs(
        "\n".join(_wrapped(line, "") for line in heading),
        _costliest(facts),
        lost_game_text(facts["lost"]),
        f"In {counted(len(decisions), 'decision')}: {_error_counts(facts)}\n{_points_lost(facts)}",
        _luck_and_skill_text(facts, "Result" if facts["end"] else "Chance now"),
        f"The chance of winning through the game is plotted in {facts['plot']}"
        * bool(facts["plot"]),
    )


def _costliest(facts: Facts) -> str:
    if not facts["errors"]:
        return "No decision clearly cost a point or more."
    lines = ["The costliest decisions (a point is 1% of a win):"]
    for rank, error in enumerate(facts["errors"][:COSTLIEST], 1):
        shown = (f"{name} {error[name]}" for name in ("hand", "drawn", "seen") if error[name])
        lines += [
            f"  {rank}. Turn {error['turn']}, {error['grade']}: '{error['choice']}' cost "
            f"{error['cost'] * 100:.1f} points. Better: '{error['best']}'.",
            _wrapped(f"With {'; '.join(shown) or 'an empty hand'}.", " " * 5),
        ]
        if error["roll_outs"]:
            span = f"{error['cost_low'] * 100:.1f} to {error['cost_high'] * 100:.1f}"
            lines.append(
                f"     Confirmed by {error['roll_outs']:,} roll-outs (95% interval {span})."
            )
    first = facts["errors"][0]
    where = "--turn", str(first["turn"]), "--decision", address(first["decision"], first["step"])
    command = parsing.command("advise", parsing.argument(facts["file"]), *where)
    return "\n".join([*lines, f"  See the first: {command}"])


def _wrapped(line: str, indent: str) -> str:
    return textwrap.fill(line, WIDTH, initial_indent=indent, subsequent_indent=indent)


def _error_counts(facts: Facts) -> str:
    """Count the errors of each grade."""
    grades = (
        f"{times} {name if times == 1 else PLURALS[name]} (from {GRADES[name] * 100:g})"
        for name, times in facts["grades"].items()
    )
    return f"{', '.join(grades)}."


def _points_lost(facts: Facts) -> str:
    """List the points lost by each kind of decision."""
    kinds = ", ".join(
        f"{kind.replace('_', ' ')} {cost * 100:.1f}"
        for kind, cost in facts["cost_by_kind"].items()
        if round(cost, 3)
    )
    return _wrapped(f"Points lost: {kinds or 'none'}.", "")


def _luck_and_skill_text(facts: Facts, last: str) -> str:
    rows = [
        ("Chance at the first decision", percent(facts["start"]), ""),
        ("Luck", f"{facts['luck'] * 100:+.1f} ", "what the cards gave and took"),
        ("Skill", f"{facts['skill'] * 100:+.1f} ", "what the choices lost"),
        (last, percent(facts["result"]), ""),
    ]
    return text.columns(rows, "<><")


def totals_text(facts: Facts) -> str:
    """Write the totals of several games, and the player's usual mistakes."""
    helped = f" Help was used in {facts['with_help']}." * bool(facts["with_help"])
    finished, unfinished = facts["finished"], facts["games"] - facts["finished"]
    results = (
        f"{facts['wins']} won, {finished - facts['wins']} lost"
        f"{f', {unfinished} unfinished' * bool(unfinished)}; {facts['judge']} wins "
        f"{facts['judges_wins']} of the {counted(finished, 'finished deal')}"
    )
    heading = (
        f"Totals of {counted(facts['games'], 'game')}: {results if finished else 'none finished'}."
    )
    usual = (
        _wrapped(
            f"{row['situation'].replace('the other', facts['judge'])}: "
            f"{counted(row['times'], 'time')}, {row['cost'] * 100:.1f} points in all",
            "    ",
        ).replace("    ", "  - ", 1)
        for row in facts["usual_errors"]
    )
    return text.paragraphs(
        f"{heading}{helped}\n{_error_counts(facts)}",
        f"In the average finished game:\n{_luck_and_skill_text(facts, 'Result')}\n"
        f"{_points_lost(facts)}"
        if finished
        else "",
        "\n".join(["The usual mistakes. This player", *usual]) * bool(facts["usual_errors"]),
    )
