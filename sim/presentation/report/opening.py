"""The opening hand."""

from sim.analysis.tables import Tables
from sim.presentation.report import groups
from sim.presentation.report.section import Section
from sim.presentation.text import counted


def section(tables: Tables) -> Section:
    """What Keys, or a ready series, in the first hand do to the win rate."""
    keys = groups.exhibit(
        "opening_keys",
        tables["opening_keys"],
        "Keys in the opening hand",
        "The deal is random, so the differences are the hand's own doing.",
        lambda held: f"{counted(held, 'Key')} in its opening hand" if held else "none",
    )
    series = groups.exhibit(
        "opening_series",
        tables["opening_series"],
        "A series in the opening hand",
        "A series is ready if the hand holds enough cards of one colour to play it at once.",
        lambda is_ready: "a series ready in its opening hand" if is_ready else "none",
    )
    return Section("The opening hand", [keys, series])
