"""Luck and skill."""

from sim.analysis.studies.effects import FEWEST_GAMES
from sim.analysis.tables import Tables
from sim.presentation import text
from sim.presentation.report import drawing
from sim.presentation.report import section as s
from sim.presentation.report.section import Exhibit, Section, Verdict
from sim.presentation.text import percent, rows_of


def section(tables: Tables) -> Section:
    """The skill ladder, and how much is left to luck."""
    rungs = tables["ladder"].iloc[::-1]
    ladder = Exhibit(
        "ladder",
        _skill(tables),
        "Every strategy plays the same deals. What separates them is skill.",
        rungs,
        {"Strategy": s.label("strategy"), "Win rate": s.rate(), "Points above the next": s.points},
        lambda title: drawing.win_rates(title, list(rungs.strategy), rungs, 0.4),
    )
    luck = Exhibit(
        "skill",
        _luck(tables),
        "These losses are luck, or mistakes that no strategy here avoids: "
        "a better player may yet win some of them.",
        tables["skill"],
    )
    return Section("Luck and skill", [ladder, luck, *_never_wins(tables)])


def _never_wins(tables: Tables) -> list[Exhibit]:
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
    """What the best strategy gains over the weakest."""
    (best,) = rows_of(tables["skill"])
    if not best.is_clear:
        return Verdict("These games show no clear difference between the strategies")
    weakest = rows_of(tables["ladder"])[0]
    return Verdict(
        f"{best.strategy} wins {percent(best.win_rate)} of games and {weakest.strategy} "
        f"{percent(weakest.win_rate)}: skill is worth {s.size(best)}",
        s.evidence(best),
    )


def _luck(tables: Tables) -> Verdict:
    """The most that luck can account for: the games that the best strategy loses."""
    (best,) = rows_of(tables["skill"])
    if not best.both + best.only_a:
        return Verdict("No strategy won any of these games")
    lost = f"{percent(1 - best.win_rate_high)} to {percent(1 - best.win_rate_low)}"
    return Verdict(
        f"Luck accounts for at most the {percent(1 - best.win_rate)} of games "
        f"that {best.strategy} loses",
        f"95% interval {lost}" if best.is_clear else "",
    )
