"""How hard the game is, how much skill and luck count, and how long it lasts."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from sim.balance import levels, study, wording
from sim.balance.study import FEWEST_GAMES, Played, ReportSpec, Study, Topic, Trial, Trials
from sim.balance.wording import share
from sim.experiments import skill
from sim.jobs.tables import Tables, standard_tables
from sim.output import charts, exhibits, text
from sim.output.charts import Axes
from sim.output.exhibits import Exhibit, Verdict
from sim.output.text import counted, rows_of
from sim.stats import intervals, paired
from sim.stats.intervals import Z95, Estimate

ALIKE = 0.1  # Games last about some number of turns if they are within this share of it.


def _trials(spec: ReportSpec) -> Trials:
    return {strategy.name: Trial(strategy) for strategy in spec.ladder}


def _tables(spec: ReportSpec, played: Played) -> Tables:
    """Set each rung against the one below, and the best against the weakest."""
    rungs = sorted(played.values(), key=lambda cell: cell.win_rate.value)
    steps = [
        study.effect(cell, below, against=below.cell.strategy.name if below else "")
        for cell, below in zip(rungs, [None, *rungs], strict=False)
    ]
    best, weakest = rungs[-1], rungs[0]
    pair = paired.Pair.of(best.shared.totals, best.shared.index, weakest.shared.index)
    lead = study.effect(best, weakest, against=weakest.cell.strategy.name, **pair._asdict())
    own = {"ladder": study.table(steps), "skill": study.table([lead])}
    return standard_tables(list(played.values())) | own


def _exhibits(tables: Tables) -> Iterator[Exhibit]:
    yield _ladder(tables["ladder"].iloc[::-1])
    if len(group := levels.of_levels(tables["ladder"])) > 1:
        yield _skill(tables, group)
    yield _luck(tables["skill"])
    yield _length(tables["summary"])


def _ladder(rungs: pd.DataFrame) -> Exhibit:
    """Show every strategy's win rate."""

    def draw(title: str) -> Axes:
        names = list(map(levels.heading, rows_of(rungs)))
        axes = charts.horizontal_bars(title, charts.WIN_RATE, names, rungs, {"": "win_rate"})
        for place, row in enumerate(rows_of(rungs)):
            axes.text(row.win_rate_high + 0.015, place, share(row), va="center")
        axes.set(xlim=(0, 1.2), xticks=[0, 0.25, 0.5, 0.75, 1])
        charts.as_percent(axes.xaxis)
        return axes

    weaker = "The beginner follows six rules of thumb, and the practised player a one-page card."
    if text.rules_in(rungs).is_expanded:
        weaker = (
            "The beginner and the practised player know these rules, but misjudge their choices: "
            "enough to win as many base games as basic and tabletop do."
        )
    about = (
        f"Every strategy plays the same deals, so what separates them is skill. {weaker} The "
        "near-best player is a trained network. Any other row is a further strategy, under its own "
        f"name. All are programs: no people were measured. {levels.sample_sizes(rungs)}"
    )
    columns = {
        "Strategy": exhibits.label(levels.heading),
        "Win rate": exhibits.rate(),
        "Points above the next": exhibits.points,
    }
    return Exhibit("ladder", _odds(rungs), about, rungs, columns, draw)


def _odds(rungs: pd.DataFrame) -> Verdict:
    """Say how often a typical player wins."""
    row = levels.quoted(levels.of_levels(rungs))
    player, wins = levels.who(row), f"wins {share(row)} of games"
    if row.games < FEWEST_GAMES:
        return Verdict("These games are too few to say how hard it is")
    if row.win_rate_low <= 0.5 <= row.win_rate_high:
        return Verdict(text.capital(f"{player} {wins}"), wording.rate_evidence(row))
    side = "favour" if row.win_rate > 0.5 else "are against"
    return Verdict(f"The odds {side} {player}, who {wins}", wording.rate_evidence(row))


def _skill(tables: Tables, group: list[Any]) -> Exhibit:
    """Say how far the highest level of skill is ahead of the lowest."""
    weakest, *_, best = group
    lead = _lead(tables, best, weakest)
    verdict = Verdict("These games show no clear difference between the levels of skill")
    if lead.ci_low > 0 and min(row.games for row in group) >= FEWEST_GAMES:
        points = f"{text.rounded_gap(best.win_rate, lead.value):.1f} points{text.dagger(best)}"
        sentence = f"Skill pays: {levels.who(best)} is {points} ahead of {levels.who(weakest)}"
        verdict = Verdict(sentence, wording.evidence(lead))
    rates = text.listed(f"{share(row)} for {levels.who(row)}" for row in group)
    return Exhibit("skill", verdict, f"The win rate is {rates}.", data=("ladder",))


def _lead(tables: Tables, best: Any, weakest: Any) -> Estimate:
    """Return the gap between two rungs, with the interval that the page gives it elsewhere."""
    for row in rows_of(tables["skill_by_rules"]) if "skill_by_rules" in tables else []:
        if (row.strategy, row.rules, row.games) == (best.strategy, best.rules, best.games):
            return Estimate(row.difference, row.ci_low, row.ci_high)
    # Treating them as separate samples is cautious, since players tend to win the same deals.
    top, bottom = (Estimate(row.win_rate, *text.ends(row, "win_rate")) for row in (best, weakest))
    return intervals.gap(top, bottom)


def _luck(lead: pd.DataFrame) -> Exhibit:
    """Say the most that luck can account for, which is the games that the best strategy loses."""
    (best,) = rows_of(lead)
    verdict = Verdict("No strategy won any of these games")
    if best.both + best.only_a:
        most, least = (100 - end for end in text.rounded_outwards(*text.ends(best, "win_rate")))
        verdict = Verdict(
            f"At most {100 - text.rounded(best.win_rate):.1f}%{text.dagger(best)} of games are "
            f"lost however well one plays: the share that {levels.who(best)} loses",
            f"95% interval {least:.1f}% to {most:.1f}%" if best.is_clear else "",
        )
    about = (
        "These losses are luck, or mistakes that no strategy here avoids: "
        "a better player may yet win some of them."
    )
    return Exhibit("luck", verdict, about, data=("skill",))


def _length(summary: pd.DataFrame) -> Exhibit:
    """Show how many turns a game lasts. The verdict is on every level if they agree."""
    half = Z95 * summary.se_turns
    rows = summary.assign(ci_low=summary.mean_turns - half, ci_high=summary.mean_turns + half)
    group = levels.of_levels(rows)
    pace = skill.pace_setter(text.rules_in(rows).is_expanded)
    row = next(iter(rows_of(rows[rows.strategy == pace])), levels.quoted(group))
    group += [] if levels.level(row) else [row]
    turns = round(row.mean_turns)
    is_alike = len(group) > 1 and all(
        abs(end - turns) <= ALIKE * turns for one in group for end in (one.ci_low, one.ci_high)
    )
    whose = f"for {levels.who(row) if levels.level(row) else 'a player who presses on'}"
    interval = f"95% interval {row.ci_low:.1f} to {row.ci_high:.1f} {whose}"
    verdict = Verdict(
        f"A game lasts about {counted(turns, 'turn')} {levels.EVERY_LEVEL if is_alike else whose}",
        interval if row.games >= FEWEST_GAMES else "",
    )
    columns = {
        "Player": exhibits.label(levels.heading),
        "Games": exhibits.games,
        "Turns": exhibits.mean("mean_turns", ".1f"),
    }
    about = (
        "The mean over won and lost games. In each turn, one card is played or discarded. A "
        "network that is sure to win is in no hurry, so its games may last longer than a person's."
    )
    return Exhibit("length", verdict, about, pd.DataFrame(group), columns, data=("summary",))


STUDIES = [Study("skill ladder", _trials, _tables, study.LADDER)]
TOPIC = Topic("How hard is it, and for whom?", STUDIES, _exhibits)
