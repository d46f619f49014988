"""Runs the examples of the README and the manual as written, but for a few games each."""

import io
import re
import runpy
import shutil
from pathlib import Path

import pytest

from sim import cli, parsing
from sim.experiments.tune import job as tune
from sim.jobs import inputs
from sim.output.charts import Chart
from tests.support.command import onirim, refusal

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
EXAMPLE = ROOT / "docs" / "examples" / "keep_moons.py"
PAGES = [README, *sorted(ROOT.glob("docs/*.md"))]
FEW = 12


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    lines = [line for line in lines if "--scheduler" not in line]  # tests/cluster starts one
    return [line.partition("  #")[0] for line in lines if line.startswith("onirim ")]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8").lower(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}


@pytest.fixture
def small_jobs(monkeypatch):
    length, games = inputs.length, parsing.games

    def short(*arguments):
        length(*arguments)
        return {"games": FEW, "precision": None}

    monkeypatch.setattr(inputs, "length", short)
    monkeypatch.setattr(parsing, "games", lambda value: min(games(value), FEW))
    monkeypatch.setattr(tune, "GENERATIONS", 1)
    monkeypatch.setattr("sim.experiments.sweep.job.RETUNE_GENERATIONS", 1)
    monkeypatch.setattr(Chart, "png", lambda chart: b"")  # other tests draw every kind of plot


@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.name)
def test_commands(page, small_jobs, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"1\n1\n")))
    Path("house.toml").write_text("nightmares = 12")
    if not any("new mine.py" in line for line in commands(page)):
        shutil.copy(EXAMPLE, "mine.py")
    for line in commands(page):
        command, _, target = line.removeprefix("onirim ").partition(" > ")
        outcome = onirim(f"{command} -n 4" if command.startswith("advise") else command)
        assert outcome.status == 0, (line, outcome.err)
        assert "too few spent cards" not in outcome.err
        if "--card" in command.split() and page != README:
            Path("ideas.py").write_text(blocks(page, "python")[0])
        if target:
            Path(target.strip()).write_text(outcome.out)


def test_the_manuals_search_finds_a_match():
    (line,) = (one for one in commands(ROOT / "docs" / "designing.md") if "turns=" in one)
    assert onirim(f"{line.removeprefix('onirim ')} --seed 1 --json").json["matches"]


def test_the_python_tour(small_jobs, capsys):
    (tour,) = blocks(ROOT / "docs" / "commands.md", "python")
    exec(tour, {})
    assert "Win rate" in capsys.readouterr().out


def test_the_examples_of_arrays_and_stepping(capsys):
    for example in blocks(ROOT / "docs" / "learning.md", "python"):
        exec(example, {})
    assert "'event': 'end'" in capsys.readouterr().out


def test_the_readme_shows_the_example_plugin():
    assert blocks(README, "python") == [EXAMPLE.read_text()]
    assert len(EXAMPLE.read_text().splitlines()) <= 12


def test_the_readme_table_is_that_of_the_published_results():
    script = runpy.run_path(str(ROOT / "scripts" / "readme_table.py"))
    assert script["TABLE"].search(README.read_text("utf-8"))[0] == script["table"]()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), (file, anchor)
    assert page == README or f"docs/{page.name}" in README.read_text("utf-8")


def test_the_command_shows_every_page():
    listed = [line.split()[0] for line in onirim("docs").out.splitlines()]
    assert sorted(listed) == [page.stem for page in PAGES[1:]]
    assert (ROOT / "docs/policies.md").read_text("utf-8") in onirim("docs docs/policies.md").out
    assert "did you mean 'policies'" in refusal("docs policy")


def test_the_reference_is_what_the_code_declares():
    script = runpy.run_path(str(ROOT / "scripts" / "reference.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"]()


def test_the_help_lists_every_verb_once_with_its_whole_first_line():
    shown = " ".join(onirim("--help").out.split())
    for name, verb in cli.onirim.commands.items():
        assert shown.count(f"{name} {verb.help.splitlines()[0]}") == 1
