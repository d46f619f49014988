"""What `report` shows. To add a section, add a file and a line below."""

import base64
import textwrap
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import jinja2

from sim.balance.sections import (
    causes,
    course,
    deal,
    decisions,
    difficulty,
    knobs,
    ladder,
    nightmares,
    variant,
)
from sim.balance.sections.section import MARK, Exhibit, Section
from sim.balance.studies.effects import FEWEST_GAMES
from sim.game.box import SETTINGS
from sim.game.modules import PROVISIONAL, STANDINGS
from sim.game.rules import standing
from sim.jobs.tables import Tables
from sim.output import (
    backend,  # noqa: F401
    text,
)
from sim.output.charts import Chart, chart

MakeSection = Callable[[Tables], Section | None]

ON_THE_GAME: tuple[MakeSection, ...] = (
    variant.section,
    ladder.section,
    causes.section,
    knobs.section,
    difficulty.section,
)
ON_THE_SUBJECT: tuple[MakeSection, ...] = (
    decisions.section,
    course.section,
    nightmares.section,
    deal.section,
)
# The exhibits whose findings may be headlines, in the order in which a designer acts on them:
# whether the difficulty is right, the dial that sets it, and then what else to keep or to change.
HEADLINES = (
    "variant",
    "ladder",
    "nightmare_count",
    "variant_skill",
    "skill",
    "length",
    "sensitivity",
    "colour_changes",
    "difficulty",
)
MOST_HEADLINES = 7
NO_FINDINGS = "These games support no finding. Play more of them."
MARK_NOTE = f"{MARK} This player was made for other rules; one adapted to these may win more."
TERMINAL_COLUMNS = 96


def _sections(tables: Tables, makers: tuple[MakeSection, ...]) -> list[Section]:
    """Those that these tables have something for, in the page's order."""
    return [section for make in makers if (section := make(tables))]


def _exhibits(tables: Tables) -> list[Exhibit]:
    sections = _sections(tables, ON_THE_GAME + ON_THE_SUBJECT)
    return [exhibit for section in sections for exhibit in section.exhibits]


def _leading(tables: Tables) -> list[Exhibit]:
    """The exhibits whose verdicts are the headlines, in their order."""
    found = {one.name: one for one in _exhibits(tables) if one.verdict.evidence}
    if "variant_skill" in found:
        found.pop("skill", None)  # one headline on skill is enough
    return [found[name] for name in HEADLINES if name in found][:MOST_HEADLINES]


def headlines(tables: Tables) -> list[str]:
    """The few findings about the game that a designer would act on first, as sentences."""
    return [f"{exhibit.verdict.sentence}." for exhibit in _leading(tables)]


def findings(tables: Tables) -> list[str]:
    """Every verdict that has evidence, as a sentence with that evidence in brackets."""
    verdicts = (exhibit.verdict for exhibit in _exhibits(tables))
    return [f"{one.sentence} ({one.evidence})." for one in verdicts if one.evidence]


def _heading(tables: Tables, facts: Mapping[str, Any]) -> str:
    """The rules, the subject, the games and the seed, on one line."""
    first, most = text.rows_of(tables["summary"])[0], tables["summary"].games.max()
    return (
        f"{text.rules_phrase(first.rules)}; subject {facts['subject']}, "
        f"up to {text.counted(most, 'game')} a cell, seed {first.seed}"
    )


def _standing(tables: Tables) -> str:
    """A sentence on how well the report's rules are attested."""
    rules = text.rules_in(tables["summary"])
    is_house = any(not SETTINGS[name].module for name in rules.changes())
    whose = "these rules, house changes apart" if is_house else "these rules"
    return f"Standing of {whose}: {standing(rules)} ({STANDINGS[standing(rules)]})."


def _omissions(tables: Tables) -> list[str]:
    """A sentence for each trial that could not be played, with the reason."""
    rows = text.rows_of(tables["omitted"]) if "omitted" in tables else []
    return [f"Left out of {row.study} ({row.trial}): {row.reason}." for row in rows]


def summary(tables: Tables, facts: dict[str, Any]) -> str:
    """The headlines for the terminal, with what was left out."""
    listed = (
        textwrap.fill(one, TERMINAL_COLUMNS, initial_indent="  - ", subsequent_indent="    ")
        for one in headlines(tables)
    )
    return text.paragraphs(
        f"Balance report: {_heading(tables, facts)}",
        "\n".join(listed) or NO_FINDINGS,
        "\n".join(_omissions(tables)),
        MARK_NOTE * (MARK in str(headlines(tables))),
        _standing(tables) * (standing(text.rules_in(tables["summary"])) == PROVISIONAL),
        "The page is report.html in the result folder.",
    )


def plots(tables: Tables) -> dict[str, Callable[[], Chart]]:
    """How to draw each exhibit that has a plot, by the exhibit's name."""
    return {
        exhibit.name: partial(chart(exhibit.draw), exhibit.verdict.sentence)
        for exhibit in _exhibits(tables)
        if exhibit.draw
    }


def page(tables: Tables, manifest: Mapping[str, Any], images: Mapping[str, bytes]) -> str:
    """The whole report as HTML, with its images inside it."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html").render(
        heading=_heading(tables, manifest["facts"]),
        standing=_standing(tables),
        facts=manifest["facts"],
        version=manifest["engine_version"],
        is_provisional=standing(text.rules_in(tables["summary"])) == PROVISIONAL,
        headlines=_leading(tables),
        on_the_game=_sections(tables, ON_THE_GAME),
        on_the_subject=_sections(tables, ON_THE_SUBJECT),
        omissions=_omissions(tables),
        mark=MARK,
        mark_note=MARK_NOTE,
        images={name: base64.b64encode(png).decode() for name, png in images.items()},
        no_findings=NO_FINDINGS,
        has_one_sample="shared_games" in tables["ladder"],  # a stored report may have several
        fewest_games=FEWEST_GAMES,
    )
