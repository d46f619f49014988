"""Which rule of thumb is best for discards and for the Prophecy.

The answer is measured inside the near-best player. A weaker one makes so few Prophecies that any
policy for them seems as good as another.
"""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from sim.balance import levels, study, wording
from sim.balance.study import AS_IS, Played, ReportSpec, StageKind, Study, Topic, Trial, Trials
from sim.balance.wording import size
from sim.experiments.skill import NEAR_BEST
from sim.jobs.tables import NOTE, Tables
from sim.output import charts, exhibits, text
from sim.output.charts import Axes
from sim.output.exhibits import Column, Exhibit, Verdict
from sim.output.text import rows_of
from sim.plugins import catalogue, resolve
from sim.plugins.strategy import Strategy
from sim.runner import departures
from sim.runner.player import Player

OBVIOUS = {"discard": "suns-first", "prophecy": "bin-nightmare"}  # what a newcomer would do
SLOTS = tuple(OBVIOUS)
PLURALS = {"discard": "discards", "prophecy": "Prophecies"}
OWN = "(its own)"
COUNTED_GAMES = 400  # enough to say how often a slot is used
COLUMNS: dict[str, Column] = {
    "Policy": exhibits.label("policy"),
    "Uses a game": exhibits.label(
        lambda row: text.UNKNOWN if row.policy == OWN else f"{row.uses_per_game:.1f}"
    ),
    "Win rate": exhibits.rate(),
    "Points from its own": exhibits.points,
}


def _trials(host: Strategy, spec: ReportSpec) -> Trials:
    """Play a strategy as it is, and with each of the library's policies in turn."""
    return {AS_IS: Trial(host)} | {
        (slot, name): Trial(resolve.strategy(host, **{slot: name}))
        for slot in SLOTS
        for name in spec.policies[slot]
    }


def _best_trials(spec: ReportSpec) -> Trials:
    return _trials(spec.rung(NEAR_BEST), spec)


def _subject_trials(spec: ReportSpec) -> Trials:
    return {} if spec.subject == spec.rung(NEAR_BEST) else _trials(spec.subject, spec)


def _tables(spec: ReportSpec, played: Played, has_gains: bool) -> Tables:
    """Set each policy against the strategy's own, and perhaps against the obvious one."""
    host = played[AS_IS].cell.strategy.name
    rows, gains = [], []
    for label, cell in played.items():
        if label == AS_IS:
            continue
        slot, policy = label
        player, games = Player(cell.cell.strategy, spec.rules), min(cell.games, COUNTED_GAMES)
        uses = departures.uses_per_game(player, cell.stage.seed, range(games))[slot]
        names = {"strategy": host, "slot": slot, "policy": policy}
        rows.append(study.effect(cell, played[AS_IS], **names, uses_per_game=uses))
        obvious = played.get((slot, OBVIOUS[slot]))
        gains.append(study.effect(cell, obvious, **names, against=OBVIOUS[slot]))
    found = {"policies": study.table(rows)}
    return found | {"policy_gains": study.table(gains)} if has_gains else found


def with_own(tables: Tables, rows: pd.DataFrame) -> pd.DataFrame:
    """Put the strategy as it is above the rows of the policies that were tried in it."""
    own = tables["ladder"][tables["ladder"].strategy == rows.strategy.iloc[0]]
    own = own.filter(regex=f"^win_rate|{NOTE}").assign(slot="", policy=OWN, is_clear=False)
    return pd.concat([own, rows])


def _slot(tables: Tables, slot: str, rows: pd.DataFrame, gains: pd.DataFrame) -> Exhibit:
    """Say which policy of a slot is best, what it gains, and how far it is from near-best play."""
    rows = rows.sort_values("win_rate", ascending=False, kind="stable")
    best = rows_of(rows)[0]
    (gain,) = rows_of(gains[gains.policy == best.policy])
    what = PLURALS[slot]
    verdict = Verdict(f"No rule of thumb for {what} is clearly better than the obvious one")
    if gain.is_clear:
        verdict = Verdict(
            f"For {what}, {best.policy} {levels.cost(gain)} over the obvious {gain.against}",
            wording.evidence(gain),
        )
    way = "behind" if best.difference <= 0 else "ahead of"
    about = (
        f"The near-best player follows each rule in place of its own {what}, of which it makes "
        f"{best.uses_per_game:.1f} a game. {best.policy} wins most often, and is {size(best)} "
        f"{way} the player's own ({exhibits.points(best).interval}). "
    )
    if close := [row.policy for row in rows_of(rows)[1:] if row.ci_high >= best.ci_low]:
        about += f"These games do not clearly part it from {text.listed(close)}. "
    if policy := catalogue.library(slot).get(best.policy):
        about += f"It {policy.about[0].lower()}{policy.about[1:]} " if policy.about else ""
    about += levels.sample_sizes(rows)

    def draw(title: str) -> Axes:
        colours = [charts.ORANGE if one == gain.against else charts.BLUE for one in rows.policy]
        scale = f"Points from the player's own {what} (95% interval)"
        names = [f"{one} (obvious)" if one == gain.against else one for one in rows.policy]
        return charts.differences(title, scale, names, rows, "difference", colours=colours)

    data = "policies", "policy_gains"
    return Exhibit(
        f"{slot}_policies",
        verdict,
        about,
        with_own(tables, rows),
        COLUMNS,
        draw,
        data,
        is_table_folded=True,
    )


def _exhibits(tables: Tables) -> Iterator[Exhibit]:
    if "policy_gains" not in tables:
        return
    rows, gains = tables["policies"], tables["policy_gains"]
    for slot in gains.slot.unique():
        its = rows[(rows.strategy == NEAR_BEST) & (rows.slot == slot)]
        yield _slot(tables, slot, its, gains[gains.slot == slot])


def _best_stage(spec: ReportSpec) -> StageKind:
    """Give the policies many games, since those for the Prophecy lie within a point or two."""
    slowness = study.slowness(spec.rung(NEAR_BEST), spec.rules)
    return StageKind("rules of thumb", 6 if spec.quick else 3, slowness)


STUDIES = [
    Study("policies", _best_trials, partial(_tables, has_gains=True), _best_stage),
    Study("policies", _subject_trials, partial(_tables, has_gains=False)),
]
TOPIC = Topic("Which discard and prophecy policy?", STUDIES, _exhibits)
