"""The line at the foot of a page makes that page again."""

import html
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import sim
from sim.output.charts import Chart
from tests.cards.samples import TWO
from tests.support import FIXTURES
from tests.support.command import csvs, onirim
from tests.support.mishaps import hurried, interrupted  # noqa: F401
from tests.support.plugins import write


@pytest.fixture(autouse=True)
def _files_and_no_plots(monkeypatch):
    monkeypatch.setattr(Chart, "png", lambda chart: chart.finding.encode(errors="replace"))
    write("house.toml", 'name = "It\'s <long>, = dark"\nnightmares = 12')
    write("two.py", TWO)
    write("a,b.toml", "hand_size = 6")
    write("-mine.toml", 'base = "basic"')


def line_on(page):
    (line,) = re.findall("<pre>(.*)</pre>", page, re.DOTALL)
    return html.unescape(line)


def run_again(page):
    """Run the line just as it stands, and return the folder that it makes."""
    line = line_on(page)
    assert line.startswith("onirim ")
    outcome = onirim(line.removeprefix("onirim "))
    assert outcome.status == 0, outcome.err
    (folder,) = Path("results").iterdir()
    assert (folder / "report.html").read_text("utf-8") == page
    return folder


@pytest.mark.parametrize(
    "line",
    [
        "compare basic first-fit -n 30 --rules house.toml --workers 1 --per-game",
        "compare basic --vary door=basic,random --baseline random --precision 20%",
        "compare basic first-fit --until-decided --margin 0.03 -n 200",
        "compare -n 30 -- -mine.toml first-fit",
        "sweep keys=2..4 penalties=key+hand,hand --strategy basic --target 50% -n 30",
        "sweep 'rules=house.toml,\"a,b.toml\"' --set moons=5 --strategy basic -n 30",
        "sweep nightmares=6..10 --target basic=30..90% --target turns=..40 -n 50",
        pytest.param(
            "sweep riddle=0,3 --cards two.py --rules promos --strategy basic -n 20",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_typed_job(line):
    verb, _, rest = line.partition(" ")
    assert onirim(f"{verb} --out first {rest}").status == 0
    assert csvs(run_again(Path("first/report.html").read_text("utf-8"))) == csvs("first")


def test_a_job_from_python_gets_a_command():
    rules = sim.Rules(nightmares=9).named("Short night")
    vary = {"door": (one for one in ("basic", "random"))}
    run_again(sim.compare(["basic"], vary=vary, games=30, rules=rules).html())
    shutil.rmtree("results")
    axes, aims = {"nightmares": np.arange(8, 11)}, {"basic": "0.2..0.9"}
    run_again(sim.sweep(axes, target=aims, games=30, rules=rules).html())


@pytest.mark.usefixtures("hurried")
def test_a_resumed_job(monkeypatch):
    interrupted(monkeypatch, "compare basic first-fit -n 3000", "broken")
    run_again(sim.resume("broken").html())


def door(view, choice):
    return choice


def test_what_no_command_can_name_gets_a_call():
    unfiled = sim.strategy("basic", door=door)
    renamed = sim.strategy("first-fit").named("<b>it's</b>")
    common = {"games": 20, "rules": "house.toml"}
    for result in (
        sim.compare(unfiled, renamed, baseline=Path("-mine.toml"), **common),
        sim.compare("basic", vary={"door": ["random", door]}, **common),
        sim.sweep({"rules": [{"keys": 2}, sim.Rules(keys=4)]}, strategies=renamed, **common),
    ):
        scope = {"sim": sim, "door": door, "strategies": {unfiled.name: unfiled}}
        assert eval(line_on(result.html()), scope).html() == result.html()


def test_a_page_of_an_earlier_release():
    folder = Path(shutil.copytree(FIXTURES / "format-1" / "sweep", "old"))
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["command"] = manifest["command"].replace("--seed 1 --out sweep", "--out 'my sweep'")
    (folder / "manifest.json").write_text(json.dumps(manifest))
    assert line_on(sim.load(folder).html()) == (
        "onirim sweep nightmares=9,10 --strategy basic -n 20 --target 50% --seed 1"
    )
