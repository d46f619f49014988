"""A page can be made of any tables, and keeps users' text as text."""

import base64

import pandas as pd

import sim
from sim.output import charts, exhibits, pages
from sim.output.exhibits import Exhibit, Verdict
from sim.output.pages import Section

ROWS = pd.DataFrame(
    {
        "strategy": ["<b>x</b>", "y"],
        "win_rate": [0.50049, 0.40051],
        "win_rate_low": [0.48999, 0.39],
        "win_rate_high": [0.51001, 0.41],
        "difference": [0.09998, None],
        "ci_low": [0.08, None],
        "ci_high": [0.12, None],
        "is_clear": [True, False],
        "tuned_for_other_rules": ["base", ""],
    }
)
COLUMNS = {
    "Strategy": exhibits.label("strategy"),
    "Win rate": exhibits.rate(),
    "Points": exhibits.points,
}


def test_a_difference_is_that_of_the_rates_shown_and_intervals_round_outwards():
    first, second = Exhibit("rates", Verdict("x wins"), "", ROWS, COLUMNS).cells
    assert first[1:] == [("50.0%†", "48.9% to 51.1%", False), ("+9.9†", "+8.0 to +12.0", True)]
    assert [cell.value for cell in second] == ["y", "40.1%", "–"]


def test_a_legend_keeps_a_name_that_begins_with_an_underscore():
    series = {name: charts.Series(name, charts.BLUE, "o") for name in ("_x.py", "y")}
    lines, dots = (charts.canvas("", "", "") for _ in range(2))
    charts.legend(lines, [lines.plot(0, 0)[0] for _ in series], list(series))
    charts.dot_legend(dots, ROWS[1:], series)
    for axes in (lines, dots):
        assert [entry.get_text() for entry in axes.figure.legends[0].get_texts()] == list(series)


def test_a_page_holds_its_plots_and_escapes_its_text():
    def draw(title):
        return charts.share_bars(title, "", "", list(ROWS.strategy), ROWS, "win_rate")

    exhibit = Exhibit("rates", Verdict('"><b>x</b> wins'), "<b>About</b>", ROWS, COLUMNS, draw)
    images = {name: plot().png() for name, plot in pages.plots([exhibit]).items()}
    manifest = sim.run("basic", games=1).manifest
    sections = [Section("<b>Rates</b>", [exhibit])]
    html = pages.render("<b>Title</b>", "<b>Seed</b>", manifest, sections, images)
    assert html.startswith("<!DOCTYPE html>")
    assert "<b>" not in html
    assert all(f"&lt;b&gt;{word}&lt;/b&gt;" in html for word in ("Title", "Rates", "About", "x"))
    assert base64.b64encode(images["rates"]).decode() in html
    assert "† This player was made for other rules" in html
