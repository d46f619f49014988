"""How hard the game is, how much skill and luck count, and how long a game lasts."""

from typing import Any

import pandas as pd

from sim.balance.sections import claims, drawing, levels
from sim.balance.sections import section as s
from sim.balance.sections.section import Exhibit, Section, TableCell, Verdict
from sim.balance.studies.effects import FEWEST_GAMES
from sim.balance.studies.samples import gap
from sim.jobs.tables import Tables
from sim.output.text import counted, rows_of
from sim.stats.intervals import Z95, Estimate

ALIKE = 0.1  # games are about as long as a number of turns if they are within this share of it


def section(tables: Tables) -> Section:
    """The skill ladder, what skill and luck are worth, and the length of a game."""
    rungs = tables["ladder"].iloc[::-1]
    ladder = Exhibit(
        "ladder",
        _odds(rungs),
        "Every strategy plays the same deals, so what separates them is skill. The beginner "
        "follows six rules of thumb, the practised player a one-page card, and the near-best "
        "player is a trained network. Any other row is a further strategy, under its own name. "
        f"All are programs: no people were measured. {levels.sample_sizes(rungs)}",
        rungs,
        {"Strategy": lambda row: TableCell(levels.title(row.strategy))}
        | {"Win rate": s.rate(), "Points above the next": s.points},
        lambda title: drawing.win_rates(title, list(map(levels.title, rungs.strategy)), rungs, 0.4),
    )
    luck = Exhibit(
        "luck",
        _luck(tables),
        "These losses are luck, or mistakes that no strategy here avoids: "
        "a better player may yet win some of them.",
        tables["skill"],
        data=("skill",),
    )
    exhibits = [ladder, _skill(tables, rungs), luck, _length(tables["summary"])]
    return Section("How hard is it, and for whom?", exhibits)


def never_wins(tables: Tables) -> list[Exhibit]:
    """A warning, if the subject played enough games and won none."""
    rows = s.subject_rows(tables, "summary")
    (row,) = rows_of(rows)
    if row.wins or row.games < FEWEST_GAMES:
        return []
    verdict = Verdict(
        f"{row.strategy} won none of {row.games:,} games, so it can show little about balance",
        s.rate_evidence(row),
    )
    about = "No change can cost it anything. Give a stronger strategy first to learn more."
    return [Exhibit("summary", verdict, about, rows)]


def _odds(rungs: pd.DataFrame) -> Verdict:
    """How often a typical player wins."""
    row = claims.quoted(levels.of_levels(rungs))
    player, wins = levels.who(row), f"wins {s.share(row)} of games"
    if row.games < FEWEST_GAMES:
        return Verdict("These games are too few to say how hard it is")
    if row.win_rate_low <= 0.5 <= row.win_rate_high:
        return Verdict(s.capital(f"{player} {wins}"), s.rate_evidence(row))
    side = "favour" if row.win_rate > 0.5 else "are against"
    return Verdict(f"The odds {side} {player}, who {wins}", s.rate_evidence(row))


def _skill(tables: Tables, rungs: pd.DataFrame) -> Exhibit:
    """How far the highest level of skill is ahead of the lowest. The best rung comes first."""
    group = levels.of_levels(rungs)
    # A stored report on a variant may have only the beginner among the levels.
    weakest, *_, best = group = group if len(group) > 1 else [*group, rows_of(rungs)[0]]
    lead = _lead(tables, best, weakest)
    points = s.shown_gap(best.win_rate, lead.value)
    verdict = Verdict("These games show no clear difference between the levels of skill")
    if lead.ci_low > 0 and min(row.games for row in group) >= FEWEST_GAMES:
        low, high = s.shown_interval(lead.ci_low, lead.ci_high)
        verdict = Verdict(
            f"Skill pays: {levels.who(best)} is {points:.1f} points{s.mark(best)} ahead of "
            f"{levels.who(weakest)}",
            f"95% interval {low:.1f} to {high:.1f} points",
        )
    rates = (f"{s.share(row)} for {levels.who(row)}" for row in group)
    about = f"The win rate is {s.listed(list(rates))}."
    return Exhibit("skill", verdict, about, rungs, data=("ladder",))


def _lead(tables: Tables, best: Any, weakest: Any) -> Estimate:
    """The gap between two rungs, with the interval that the page gives it elsewhere, if any."""
    for row in rows_of(tables["skill_by_rules"]) if "skill_by_rules" in tables else []:
        if (row.strategy, row.rules, row.games) == (best.strategy, best.rules, best.games):
            return Estimate(row.difference, row.ci_low, row.ci_high)
    # Taken as separate samples, which is cautious, since players tend to win the same deals.
    top, bottom = (Estimate(row.win_rate, *s.ends(row, "win_rate")) for row in (best, weakest))
    return gap(top, bottom)


def _luck(tables: Tables) -> Verdict:
    """The most that luck can account for: the games that the best strategy loses."""
    (best,) = rows_of(tables["skill"])
    if not best.both + best.only_a:
        return Verdict("No strategy won any of these games")
    most, least = (100 - end for end in s.shown_interval(*s.ends(best, "win_rate")))
    return Verdict(
        f"At most {100 - s.shown(best.win_rate):.1f}%{s.mark(best)} of games are lost however "
        f"well one plays: the share that {levels.who(best)} loses",
        f"95% interval {least:.1f}% to {most:.1f}%" if best.is_clear else "",
    )


def _length(summary: pd.DataFrame) -> Exhibit:
    """How many turns a game lasts at each level of skill."""
    half = Z95 * summary.se_turns
    rows = summary.assign(ci_low=summary.mean_turns - half, ci_high=summary.mean_turns + half)
    group = levels.of_levels(rows)
    columns = {
        "Player": lambda row: TableCell(levels.title(row.strategy)),
        "Games": s.games,
        "Turns": s.mean("mean_turns", ".1f"),
    }
    about = "The mean over won and lost games. In each turn, one card is played or discarded."
    return Exhibit("length", _turns(group), about, pd.DataFrame(group), columns, data=("summary",))


def _turns(group: list[Any]) -> Verdict:
    """The length of a game: for every level if they agree, or else for one."""
    row = claims.quoted(group)
    turns = round(row.mean_turns)
    is_alike = all(
        abs(end - turns) <= ALIKE * turns for one in group for end in (one.ci_low, one.ci_high)
    )
    whose = claims.EVERY_LEVEL if is_alike and len(group) > 1 else f"for {levels.who(row)}"
    interval = f"95% interval {row.ci_low:.1f} to {row.ci_high:.1f} for {levels.who(row)}"
    return Verdict(
        f"A game lasts about {counted(turns, 'turn')} {whose}",
        interval if row.games >= FEWEST_GAMES else "",
    )
