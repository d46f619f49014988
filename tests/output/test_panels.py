"""Plots of several factors are read back by their labels, and set against their tables."""

import re

import pandas as pd
import pytest

import sim
from sim.game.rules import setting_text
from sim.output import panels

SETTINGS = {
    "nightmares": "12,8,10,9",
    "hand_size": "6,4,5",
    "doors_per_colour": "2,1",
    "any_key_opens_door": "true,false",
}
VARY = {
    "key_held": "90,120,30",
    "sun_held": "10,5",
    "door": "expert,random",
    "prophecy": "expert,random",
}
SLOW_COUNTS = [pytest.param(count, marks=pytest.mark.slow) for count in (3, 4)]


def first(factors, count):
    return dict(list(factors.items())[:count])


def texts(labels):
    return [label.get_text() for label in labels]


def case_of(title):
    """Return the values that a panel's title or a legend's entry names."""
    parts = (part.rpartition("=") for part in re.split(r", |\n", title) if part)
    return {name or "strategy": value for name, _, value in parts}


def figures(result, name):
    return [result.plot(one) for one in result.plots if re.fullmatch(rf"{name}(-page-\d+)?", one)]


def cells(table, factors):
    """Return each row's win rate, by its values."""
    return [
        ({name: setting_text(row[name]) for name in factors}, row.win_rate)
        for _, row in table.iterrows()
    ]


def spelt(marks, form):
    return sorted((sorted(case.items()), format(100 * rate, form)) for case, rate in marks)


def heat_map_marks(figure):
    for axes in (one for one in figure.axes if one.images):
        labelled = axes if axes.get_ylabel() else figure.axes[0]
        across, down = texts(axes.get_xticklabels()), texts(labelled.get_yticklabels())
        for values in (one for one in (across, down) if one[0].isdigit()):
            assert values == sorted(values, key=int)
        for text in axes.texts:
            x, y = text.get_position()
            place = {axes.get_xlabel(): across[x], labelled.get_ylabel(): down[y]}
            yield case_of(axes.get_title()) | place, float(text.get_text()) / 100


def curve_marks(figure):
    series = texts(figure.legends[0].get_texts()) if figure.legends else [""]
    assert len(series) <= 5
    assert len({axes.get_ylim() for axes in figure.axes}) == 1
    for axes in figure.axes:
        for label, line in zip(series, axes.lines, strict=True):
            assert list(line.get_xdata()) == sorted(line.get_xdata())
            for x, rate in line.get_xydata():
                yield case_of(f"{axes.get_title()}\n{label}") | {axes.get_xlabel(): f"{x:g}"}, rate


@pytest.mark.parametrize("count", [1, 2, *SLOW_COUNTS])
def test_every_mark_of_a_sweep_is_one_of_its_cells(count):
    settings, strategies = first(SETTINGS, count), ["basic", "first-fit"]
    result = sim.sweep(settings, strategies=strategies, games=40, seed=1)
    wanted = cells(result.sweep, ["strategy", *settings])
    assert spelt(curve_marks(result.plot("curves")), ".6f") == spelt(wanted, ".6f")
    assert result.plots == ["curves", *(["heatmap", "heatmap-2"] if count > 1 else [])]
    for name, strategy in zip(result.plots[1:], strategies, strict=False):
        wanted = cells(result.sweep[result.sweep.strategy == strategy], settings)
        figure = result.plot(name)
        assert spelt(heat_map_marks(figure), ".1f") == spelt(wanted, ".1f")
        assert len({image.get_clim() for axes in figure.axes for image in axes.images}) == 1


@pytest.mark.slow
def test_panels_that_overflow_a_figure_go_on_further_pages(monkeypatch):
    monkeypatch.setattr(panels, "PANELS_A_PAGE", 3)
    result = sim.sweep(SETTINGS, strategies="basic", games=40, seed=1)
    assert result.plots == ["curves", "curves-page-2", "heatmap", "heatmap-page-2"]
    for name, read in (("curves", curve_marks), ("heatmap", heat_map_marks)):
        marks = [mark for figure in figures(result, name) for mark in read(figure)]
        assert spelt(marks, ".1f") == spelt(cells(result.sweep, SETTINGS), ".1f")


def test_values_that_are_not_numbers_get_dots_in_the_order_typed():
    result = sim.sweep({"penalties": "key+hand,hand"}, strategies="basic", games=40, seed=1)
    (axes,) = result.plot("curves").axes
    (dots,) = axes.lines
    assert texts(axes.get_yticklabels()) == ["key+hand", "hand"]
    assert dots.get_linestyle() == "None"
    assert dots.get_xydata().tolist() == [[rate, y] for y, rate in enumerate(result.sweep.win_rate)]


@pytest.mark.parametrize("count", [2, *SLOW_COUNTS])
def test_a_grids_heat_maps_show_every_contender_and_every_interaction(count):
    vary = first(VARY, count)
    result = sim.compare("expert", vary=vary, games=40, seed=1)
    marks = heat_map_marks(result.plot("heatmap"))
    assert spelt(marks, ".1f") == spelt(cells(result.grid, vary), ".1f")
    wanted = [
        ({row.factor_a: row.level_a, row.factor_b: row.level_b}, row.effect)
        for row in result.interactions.itertuples()
    ]
    assert spelt(heat_map_marks(result.plot("interactions")), "z.1f") == spelt(wanted, "z.1f")


def test_the_effects_of_numbers_are_drawn_in_their_order():
    result = sim.compare("expert", vary=first(VARY, 1), games=40, seed=1)
    axes = result.plot("effects").axes[0]
    assert texts(axes.get_yticklabels()) == [f"key_held: {level}" for level in (30, 90, 120)]
    drawn = pd.Series(one.lines[0].get_xdata()[0] for one in axes.containers)
    assert list(drawn) == list(result.effects.set_index("level").effect[["30", "90", "120"]])
