"""Luck and skill."""

from sim.analysis.studies.effects import FEWEST_GAMES
from sim.analysis.studies.levels import levels_under
from sim.analysis.tables import Tables
from sim.presentation import text
from sim.presentation.report import drawing, levels
from sim.presentation.report import section as s
from sim.presentation.report.section import Exhibit, Section, TableCell, Verdict
from sim.presentation.text import percent, rows_of


def section(tables: Tables) -> Section:
    """The skill ladder, and how much is left to luck."""
    rungs = tables["ladder"].iloc[::-1]
    ladder = Exhibit(
        "ladder",
        _skill(tables),
        "Every strategy plays the same deals, so what separates them is skill. The beginner "
        "follows six rules of thumb, the practised player a one-page card, and near-best play is "
        "a trained network. Any other row is a further strategy, under its own name. All are "
        "programs: no people were measured.",
        rungs,
        {"Strategy": lambda row: TableCell(levels.title(row.strategy))}
        | {"Win rate": s.rate(), "Points above the next": s.points},
        lambda title: drawing.win_rates(title, list(map(levels.title, rungs.strategy)), rungs, 0.4),
    )
    luck = Exhibit(
        "skill",
        _luck(tables),
        "These losses are luck, or mistakes that no strategy here avoids: "
        "a better player may yet win some of them.",
        tables["skill"],
    )
    return Section("How hard is it, and for whom?", [ladder, luck])


def never_wins(tables: Tables) -> list[Exhibit]:
    """A warning, if the subject played enough games and won none."""
    rows = s.subject_rows(tables, "summary")
    (row,) = rows_of(rows)
    if row.wins or row.games < FEWEST_GAMES:
        return []
    verdict = Verdict(
        f"{row.strategy} won none of {row.games:,} games, so it can show little about balance",
        f"95% interval {text.interval(row)}",
    )
    about = "No change can cost it anything. Give a stronger strategy first to learn more."
    return [Exhibit("summary", verdict, about, rows)]


def _skill(tables: Tables) -> Verdict:
    """What each level wins, and what the best gains over the beginner."""
    if not tables["skill"].is_clear.iloc[0]:
        return Verdict("These games show no clear difference between the strategies")
    by_name = {row.strategy: row for row in rows_of(tables["ladder"])}
    names = levels_under(text.rules_in(tables["ladder"]))
    names = names if names[-1] in by_name else [*names, tables["skill"].strategy.iloc[0]]
    group = [by_name[name] for name in names if name in by_name]
    others = (f"{levels.who(row)} {s.share(row)}" for row in group[1:])
    first = f"{levels.who(group[0])} wins {s.share(group[0])} of games"
    gap = group[-1].win_rate - group[0].win_rate
    sentence = f"{s.listed([first, *others])}, so skill is worth {gap * 100:.0f} points"
    return Verdict(s.capital(sentence), s.margin(group, "win_rate"), abs(gap))


def _luck(tables: Tables) -> Verdict:
    """The most that luck can account for: the games that the best strategy loses."""
    (best,) = rows_of(tables["skill"])
    if not best.both + best.only_a:
        return Verdict("No strategy won any of these games")
    digits = s.places(best.win_rate_low, best.win_rate_high)
    lost, most, least = (
        percent(1 - one, digits) for one in (best.win_rate, *s.ends(best, "win_rate"))
    )
    return Verdict(
        f"At most {lost}{s.mark(best)} of games are lost however well one plays: "
        f"the share that {levels.who(best)} loses",
        f"95% interval {least} to {most}" if best.is_clear else "",
    )
