"""The further stages that show where contenders depart from a baseline."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from sim import parsing
from sim.coach import questions
from sim.coach.evaluator import Evaluator
from sim.coach.parting import Difference
from sim.experiments.compare import reasons
from sim.experiments.compare.reasons import Part
from sim.game import formatting
from sim.game.box import SLOTS
from sim.game.new_cards.card_set import worded_as
from sim.game.starts import opening
from sim.game.state import choice_at
from sim.jobs.tables import Columns, Measured, Row, Tables, measured_cells, typed_table
from sim.runner import departures
from sim.runner.chunk import Stage
from sim.runner.commands import rule_options, typed
from sim.runner.player import Player
from sim.runner.recording import RecordedGame, record
from sim.runner.session import Session
from sim.runner.shadow import Shadow
from sim.runner.totals import Totals
from sim.stats import paired
from sim.stats.intervals import Estimate

COUNTING_GAMES = 2000  # enough to say how often a slot is used
SHOWN_EACH, MOST_SHOWN = 5, 15
MOST_ROLL_OUTS, FEWEST_ROLL_OUTS = 2000, 200
SCREENING_SHARE = 5  # a candidate gets this many times fewer roll-outs than the one that is chosen
RARE_USES = 1.0  # in a game; the win rate cannot judge a slot that is used less often

USES: Columns = {
    "a b slot policy": str,
    "uses_per_game departures_per_game difference ci_low ci_high": float,
    "per_use per_use_low per_use_high": float,
    "is_rare": bool,
}
EXAMPLES: Columns = {
    "a b slot situation": str,
    "game turn": int,
    "decision position a_choice b_choice": str,
    "games": int,
    "difference ci_low ci_high": float,
    "is_confirmed": bool,
    "command": str,
}


def use_tables(session: Session, cells: Sequence[Measured], baseline: Measured) -> Tables:
    """Return how often each policy that differs from the baseline's is used, and its effect."""
    rivals = [cell for cell in cells if _changed_slot(cell, baseline)]
    if not rivals:
        return {"uses": typed_table(USES)}
    played, games = [one.cell for one in (*rivals, baseline)], min(baseline.games, COUNTING_GAMES)
    stage = Stage(played, baseline.stage.seed, games, baseline=len(rivals))
    counted = session.play(stage, "counting departures")
    return {"uses": typed_table(USES, _uses(rivals, baseline, counted))}


def _changed_slot(cell: Measured, baseline: Measured) -> str | None:
    """Return the slot in which a cell differs from the baseline, if there is exactly one."""
    ours, theirs = (one.cell.strategy.in_play(one.cell.rules) for one in (cell, baseline))
    changed = [slot for slot in SLOTS if ours.get(slot) != theirs.get(slot)]
    return changed[0] if len(changed) == 1 else None


def _uses(cells: Sequence[Measured], baseline: Measured, counted: Totals) -> Iterator[Row]:
    """Yield a row for each cell that differs in one slot. They come first in `counted`."""
    for cell, counts in zip(cells, counted.uses, strict=False):
        slot = str(_changed_slot(cell, baseline))
        asked, departing = (int(row[SLOTS.index(slot)]) / counted.games for row in counts)
        difference = paired.difference(paired.Pair.of(cell.totals, cell.index, baseline.index))
        per_use = Estimate(*(end / asked if asked else math.nan for end in difference))
        yield (
            {"a": cell.cell.strategy.name, "b": baseline.cell.strategy.name, "slot": slot}
            | {"policy": cell.cell.strategy.policies[slot].policy.name}
            | {"uses_per_game": asked, "departures_per_game": departing}
            | difference.columns("difference")
            | per_use.side_columns("per_use")
            | {"is_rare": asked < RARE_USES}
        )


def reason_tables(session: Session, baseline: Measured) -> Tables:
    """Return the reasons for each difference from the baseline, with some examples."""
    stage = baseline.stage
    stage = Stage(stage.cells, stage.seed, baseline.games, baseline=baseline.index, explains=True)
    cells = measured_cells(stage, session.play(stage, "explaining"))
    with worded_as(opening(baseline.cell.rules).state.table):
        return _reason_tables(session, cells, baseline)


def _reason_tables(session: Session, cells: Sequence[Measured], baseline: Measured) -> Tables:
    stage, found = baseline.stage, {"reasons": reasons.reason_table(cells, baseline)}
    largest = [
        (cell, part)
        for cell in cells
        for part in reasons.parts_of(cell.totals, cell.index)[0][:SHOWN_EACH]
    ]
    largest.sort(key=lambda item: -abs(item[1].estimate().value))
    if not largest:
        return found | {"examples": typed_table(EXAMPLES)}

    def player(cell: Measured) -> Player:
        return Player(cell.cell.strategy, cell.cell.rules, session.executor.interpret)

    games = min(max(stage.games // 10, FEWEST_ROLL_OUTS), MOST_ROLL_OUTS)
    with session.local_threads() as threads:
        judge = player(baseline)
        # Candidates are screened on other deals than those that measure the chosen one, whose
        # figure they would flatter.
        evaluators = (
            Evaluator(judge, stage.seed ^ 1, threads),
            Evaluator(judge, stage.seed, threads),
        )
        rows = [
            reasons.labels(cell, baseline, part)
            | {"situation": part.words}
            | _example(part, player(cell), stage.seed, *evaluators, games)
            for cell, part in largest[:MOST_SHOWN]
        ]
    return found | {"examples": typed_table(EXAMPLES, rows)}


def _example(
    part: Part, player: Player, seed: int, screening: Evaluator, evaluator: Evaluator, games: int
) -> Row:
    """Return the clearest of a few of a part's positions, checked by the baseline's roll-outs."""
    sign, few = np.sign(part.estimate().value), math.ceil(games / SCREENING_SHARE)
    candidates = _candidates(part, player, evaluator.player, seed, sign)
    best = max(
        candidates, key=lambda one: sign * one.evaluate(screening, games=few).gap(0, 1).value
    )
    gain, view = best.evaluate(evaluator, games=games).gap(0, 1), best.decision.view
    describe = partial(formatting.choice, view)
    number = questions.decision_address(best.game.decisions, best.decision)
    return (
        {"game": best.game.number, "turn": view.turn, "decision": number}
        | {"position": formatting.one_line(view)}
        | {"a_choice": describe(best.decision.choice)}
        | {"b_choice": describe(choice_at(view, best.option)), "games": games}
        | gain.columns("difference")
        | {"is_confirmed": bool(min(sign * gain.ci_low, sign * gain.ci_high) > 0)}
        | {"command": _command(player, evaluator.player, best.game, view.turn, number)}
    )


def _candidates(
    part: Part, player: Player, baseline: Player, seed: int, sign: float
) -> Iterator[Difference]:
    """Yield decisions from games that the disagreement decided, in the part's own direction."""
    numbers, shadow = np.unique(part.tallies["examples"][:, int(sign < 0)]), Shadow(baseline, True)
    for number in numbers[numbers != departures.NEVER][: departures.EXAMPLES].tolist():
        game = record(player, seed, number)
        steps: Any = shadow.follow(seed, number, game.script)
        fits = np.isin(steps["situation"], part.situations) & (steps["effect"] == sign)
        place = int(fits.argmax())
        yield Difference(game, game.decisions[place], int(steps["option"][place]))


def _command(player: Player, baseline: Player, game: RecordedGame, turn: int, number: str) -> str:
    """Return the command that shows a position, or a Python call if a strategy has no text."""
    where = {"seed": game.seed, "game": game.number, "turn": turn, "decision": number}
    if player.strategy.spec is None or baseline.strategy.spec is None:
        arguments = ", ".join(f"{name}={value!r}" for name, value in where.items())
        return f"sim.advise({arguments}, played_by=a, strategy=b, rules=sim.{game.rules!r})"
    words = [word for name, value in where.items() for word in (f"--{name}", str(value))]
    who = ["--played-by", typed(player.strategy), "--strategy", typed(baseline.strategy)]
    return parsing.command("advise", *words, *who, *rule_options(game.rules))
