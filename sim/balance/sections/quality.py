"""Is it a good game? The network's chances along a practised player's games tell.

A game is dull if no choice matters, if its result is known early, or if a bad position is never
saved. The chances are the network's first ratings, since trials would cost far more and move
these means little.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sim.balance import levels, study, wording
from sim.balance.study import FEWEST_GAMES, Played, ReportSpec, Study, Topic, Trial, Trials
from sim.coach.costs import rate_game
from sim.coach.ratings import Rater
from sim.experiments import skill
from sim.game.rules import Rules
from sim.jobs.tables import Measured, Row, Tables
from sim.output import exhibits, text
from sim.output.exhibits import Exhibit, Verdict
from sim.output.text import rows_of
from sim.plugins.strategy import Strategy
from sim.runner.player import Player
from sim.runner.recording import RecordedGame, scripts
from sim.stats import intervals

MATTERS = 0.02  # the lead of the best move over the next
SETTLED = 0.02  # how near to 0 or 1 the chance must stay
TURNED = 0.5  # the share of its first chance that a game must fall below
GAMES = 2000, 600, 60  # with no module, with one, and with several
QUICK_SHARE = 4


def _trials(spec: ReportSpec) -> Trials:
    """Play the practised player under the report's rules, and under the base rules."""
    practised = spec.rung(skill.players(spec.rules.is_expanded)[1])
    return {rules: Trial(practised, rules) for rules in (spec.rules, Rules())}


def _tables(spec: ReportSpec, played: Played) -> Tables:
    most = GAMES[study.size_of(spec.rules)] // (QUICK_SHARE if spec.quick else 1)
    judge = spec.rung(skill.NEAR_BEST)
    rows = (_measured(cell, judge, min(cell.games, most)) for cell in played.values())
    return {"game_quality": study.table(rows)}


def _measured(cell: Measured, judge: Strategy, games: int) -> Row:
    """Return the means of `course` over a cell's first games."""
    rules, seed = cell.cell.rules, cell.stage.seed
    rater, courses = Rater(judge, rules), []
    for number, script in enumerate(scripts(Player(cell.cell.strategy, rules), seed, range(games))):
        rows, won = rate_game(rater, RecordedGame(rules, seed, number, script), has_trials=False)
        courses.append(course(rows["chances"], rows["view"]["turn"], bool(won)))
    each = pd.DataFrame(courses)
    row = cell.labels | {"games": games}
    for name in ("decisions", "decisions_that_matter", "last_turn", "settled_turn"):
        mean = intervals.mean(int(each[name].sum()), int((each[name] ** 2).sum()), games)
        row |= mean.side_columns(name)
    return row | intervals.wilson(int(each.turned_round.sum()), games).side_columns("turned_round")


def course(chances: NDArray[np.float64], turns: NDArray[Any], won: bool) -> dict[str, int]:
    """Describe one game, from each decision's turn and its moves' chances. Illegal ones are < 0."""
    ranked = np.sort(chances, axis=1)
    best, second = ranked[:, -1], ranked[:, -2]
    in_doubt = np.abs(best - won) > SETTLED
    return {
        "decisions": int((second >= 0).sum()),
        "decisions_that_matter": int(((second >= 0) & (best - second >= MATTERS)).sum()),
        "last_turn": int(turns.max(initial=0)),
        "settled_turn": int(turns[in_doubt].max(initial=0)),
        "turned_round": int(won and bool((best < TURNED * best[:1]).any())),
    }


def _exhibits(tables: Tables) -> Iterator[Exhibit]:
    if "game_quality" not in tables:
        return
    rows = tables["game_quality"]
    own, *base = rows_of(rows)
    sentence = f"{own.decisions_that_matter:.1f} decisions a game matter for {levels.who(own)}"
    if base:
        sentence += f", against {base[0].decisions_that_matter:.1f} in the base game"
    interval = exhibits.mean("decisions_that_matter", ".1f")(own).interval
    verdict = Verdict(sentence, f"95% interval {interval}" if own.games >= FEWEST_GAMES else "")
    columns = {
        "Rules": exhibits.label(lambda row: "Base game" if row.rules == "base" else "Variant"),
        "Decisions": exhibits.mean("decisions", ".1f"),
        "That matter": exhibits.mean("decisions_that_matter", ".1f"),
        "Turns": exhibits.mean("last_turn", ".1f"),
        "Settled after turn": exhibits.mean("settled_turn", ".1f"),
        "Turned round": exhibits.rate("turned_round"),
    }
    about = (
        f"The network rates each move in {text.sample_sizes(rows)} of {levels.who(own)}. A "
        f"decision matters if its best move leads the next by {100 * MATTERS:.0f} points. A game "
        f"is settled once the chance of winning stays within {100 * SETTLED:.0f} points of the "
        "result. It is turned round if it is won after that chance has fallen to under half of "
        f"what it was at the start, as in {wording.share(own, 'turned_round')} of these games."
    )
    yield Exhibit("game_quality", verdict, about, rows, columns)


STUDIES = [Study("quality of the game", _trials, _tables, study.LADDER)]
TOPIC = Topic("Is it a good game?", STUDIES, _exhibits)
