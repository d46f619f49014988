"""The verb `report`: it plays the games that the sections ask for, and shows their findings."""

import textwrap
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Unpack

from sim.balance.optional_tables import OPTIONAL_TABLES as OPTIONAL_TABLES
from sim.balance.plan import ReportPlan, obstacle
from sim.balance.sections import HEADLINES, ON_THE_GAME, ON_THE_SUBJECT
from sim.balance.sections.policies import SLOTS
from sim.balance.stored import upgrade as upgrade
from sim.balance.study import FEWEST_GAMES, ReportSpec, Topic, slowness
from sim.errors import InputError
from sim.experiments import skill
from sim.game.modules import PROVISIONAL, STANDINGS
from sim.game.rules import Rules, standing
from sim.jobs import inputs, reproducing
from sim.jobs.inputs import Number, RulesLike
from sim.jobs.perform import Findings, Options, perform
from sim.jobs.result import Result, out, run_objects
from sim.jobs.tables import Tables, records
from sim.output import pages, text
from sim.output.charts import Chart
from sim.output.exhibits import Exhibit
from sim.output.pages import Section
from sim.output.set_up import set_up
from sim.plugins import catalogue, resolve
from sim.plugins.resolve import StrategyLike
from sim.plugins.strategy import Strategy
from sim.runner.chunk import Cell
from sim.runner.session import Session

RUNGS = ("random", "first-fit", "basic", "tabletop", "expert", "learned")
STAND_INS = skill.ANY_BEGINNER, skill.ANY_PRACTISED  # These are rungs only beyond the base cards.
GAMES, QUICK_GAMES = 80_000, 5000
MOST_HEADLINES = 7
NO_FINDINGS = "These games support no finding. Play more of them."
TERMINAL_COLUMNS = 96


def report(
    *strategies: StrategyLike,
    quick: bool = False,
    games: Number | None = None,
    seed: Number | None = None,
    rules: RulesLike = None,
    cards: inputs.CardSources = None,
    **options: Unpack[Options],
) -> Result:
    """Study the balance of a rule set. `result.html()` is the page.

    The first strategy is the subject of the detailed studies, and all join the skill ladder.
    See docs/output.md for the tables.
    """
    its_rules = inputs.rules(rules, cards)
    asked = inputs.strategies(strategies)
    for strategy in asked:
        if reason := obstacle(Cell(strategy, its_rules)):
            raise InputError(reason)
    rungs = [resolve.strategy(name) for name in (*RUNGS, *STAND_INS)]
    usual = -(-(QUICK_GAMES if quick else GAMES) // slowness(asked[0], its_rules))
    request = {
        "games": inputs.length(games, None, usual)["games"],
        "seed": inputs.seed(seed),
        "rules": its_rules,
        "strategies": asked,
        "rungs": rungs,
        "policies": {slot: list(catalogue.library(slot)) for slot in SLOTS},
        "quick": quick,
    }
    given = inputs.flattened(strategies) or [resolve.DEFAULT_BASE]
    again = reproducing.line(
        "report", [], its_rules, strategies=given, quick=quick, **reproducing.length(request)
    )
    return perform("report", work, request, options, reproduce=again)


def work(
    session: Session,
    strategies: list[Strategy],
    rungs: list[Strategy],
    policies: dict[str, list[str]],
    rules: Rules,
    quick: bool,
    seed: int,
    games: int,
) -> Findings:
    """Play every study's trials, and gather their tables."""
    by_content = {(rung.name, rung.fingerprint()): rung for rung in rungs}
    asked = [by_content.get((one.name, one.fingerprint()), one) for one in strategies]
    own = rungs if rules.is_expanded else rungs[: len(RUNGS)]
    ladder = inputs.numbered([*own, *(strategy for strategy in asked if strategy not in own)])
    # A guest that bears a rung's name has just been numbered.
    subject = asked[0] if asked[0] in own else ladder[len(own)]
    spec = ReportSpec(subject, rules, ladder, rungs, policies, quick)
    plan = ReportPlan(spec, seed, games)
    session.plan_by_time(list(plan.stages.values()))
    totals = {kind: session.play(stage, kind.note) for kind, stage in plan.stages.items()}
    tables, claims = plan.tables(totals)
    facts = {
        "subject": subject.name,
        "claims": claims,
        "games_played": plan.games,
        "set_ups": [set_up(rules)] if rules.changes() else [],
    }
    return Findings(tables, facts)


def _sections(tables: Tables, topics: Iterable[Topic]) -> list[Section]:
    sections = (Section(one.title, list(one.exhibits(tables)), one.is_folded) for one in topics)
    return [section for section in sections if section.exhibits]


def _exhibits(tables: Tables) -> list[Exhibit]:
    return [one for topic in ON_THE_GAME + ON_THE_SUBJECT for one in topic.exhibits(tables)]


def _leading(tables: Tables) -> list[Exhibit]:
    """Return the exhibits whose verdicts are the headlines, in their order."""
    found = {one.name: one for one in _exhibits(tables) if one.verdict.evidence}
    if "variant_skill" in found:
        found.pop("skill", None)  # One headline on skill is enough.
    return [found[name] for name in HEADLINES if name in found][:MOST_HEADLINES]


def _headlines(tables: Tables) -> list[str]:
    return [f"{exhibit.verdict.sentence}." for exhibit in _leading(tables)]


def _subtitle(tables: Tables, facts: Mapping[str, Any]) -> str:
    """Write the rules, the subject, the games and the seed on one line."""
    first, most = text.rows_of(tables["summary"])[0], tables["summary"].games.max()
    return (
        f"{text.rules_phrase(first.rules)}; subject {facts['subject']}, "
        f"up to {text.counted(most, 'game')} a cell, seed {first.seed}"
    )


def _standing(rules: Rules) -> str:
    """Write a sentence on how well the report's rules are attested."""
    is_house = any(not rules.settings[name].module for name in rules.changes()) or not all(
        card.is_shipped for card in rules.cards
    )
    whose = "these rules, house changes apart" if is_house else "these rules"
    return f"Standing of {whose}: {standing(rules)} ({STANDINGS[standing(rules)]})."


def _omissions(tables: Tables) -> list[str]:
    """Write a sentence for each trial that could not be played, with the reason."""
    rows = text.rows_of(tables["omitted"]) if "omitted" in tables else []
    return [f"Left out of {row.study} ({row.trial}): {row.reason}." for row in rows]


def summary(tables: Tables, facts: dict[str, Any]) -> str:
    """Write the headlines for the terminal, with what was left out."""
    rules = text.rules_in(tables["summary"])
    headlines = "\n".join(
        textwrap.fill(
            one,
            TERMINAL_COLUMNS,
            initial_indent="  - ",
            subsequent_indent="    ",
            break_on_hyphens=False,
        )
        for one in _headlines(tables)
    )
    return text.paragraphs(
        f"Balance report: {_subtitle(tables, facts)}",
        headlines or NO_FINDINGS,
        "\n".join(_omissions(tables)),
        text.DAGGER_NOTE if text.DAGGER in headlines else "",
        _standing(rules) if standing(rules) == PROVISIONAL else "",
        "The page is report.html in the result folder.",
    )


def plots(tables: Tables) -> dict[str, Callable[[], Chart]]:
    """Return a function that draws each plot, by its name."""
    return pages.plots(_exhibits(tables))


def page(tables: Tables, manifest: Mapping[str, Any], images: Mapping[str, bytes]) -> str:
    """Return the whole report as HTML, with its images inside it."""
    rules = text.rules_in(tables["summary"])
    return pages.render(
        "Onirim balance report",
        _subtitle(tables, manifest["facts"]),
        manifest,
        _sections(tables, ON_THE_GAME),
        images,
        "balance/report.html",
        on_the_subject=_sections(tables, ON_THE_SUBJECT),
        headlines=_leading(tables),
        no_findings=NO_FINDINGS,
        standing=_standing(rules),
        is_provisional=standing(rules) == PROVISIONAL,
        omissions=_omissions(tables),
        fewest_games=FEWEST_GAMES,
    )


def as_json(result: Result) -> dict[str, Any]:
    """Return what `report --json` prints."""
    verdicts = [exhibit.verdict for exhibit in _exhibits(result.tables)]
    return {
        "subject": result.manifest["facts"]["subject"],
        "headlines": _headlines(result.tables),
        "findings": [f"{one.sentence} ({one.evidence})." for one in verdicts if one.evidence],
        "strategies": run_objects(result),
        "tables": {name: records(table) for name, table in result.tables.items()},
        **out(result),
    }
