"""What each Denizen, Premonition, spell and new card is worth."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import pandas as pd

from sim import parsing
from sim.balance import levels, study, wording
from sim.balance.sections.difficulty import covers_the_box
from sim.balance.study import Played, ReportSpec, StageKind, Study, Topic, Trial, Trials
from sim.experiments.skill import NEAR_BEST
from sim.game.box import DECISIONS, MODULES, PRESETS
from sim.game.modules import Event, Piece
from sim.game.new_cards.card import DREAM, HELD, RULE
from sim.game.new_cards.card_set import labelled
from sim.game.rules import Rules
from sim.jobs.tables import NOTE, Measured, Row, Tables
from sim.output import charts, exhibits, text
from sim.output.charts import Axes
from sim.output.exhibits import Column, Exhibit, Verdict
from sim.output.text import rows_of
from sim.runner.player import Player
from sim.runner.recording import RecordedGame, play_back, scripts
from sim.stats import intervals

NEW_CARD, WITH = "new card", ""
WATCHED_GAMES = 500  # these are replayed, to count how often each card comes up and is used
SELDOM = 0.2  # a card is dead if it is used in fewer of the games where it comes up, to no effect
NEVER = 0.02  # near-ties and the network's errors leave a bad choice this share
DOMINANT = 2  # times the effect of any other of its family
COLOURS = {"Denizen": charts.BLUE, "Premonition": charts.RED, "spell": charts.GREEN}

Hosts = Callable[[ReportSpec], list[Rules]]


def _pieces(rules: Rules) -> dict[str, tuple[Piece, dict[str, Any]]]:
    """Return each card that can be left out of some rules, with the change that does it."""
    found: dict[str, tuple[Piece, dict[str, Any]]] = {}
    for module in (MODULES[name] for name in rules.without_cards().modules):
        for piece in module.pieces:
            if (word := parsing.dashed(piece.name)) not in rules["without"]:
                found[word] = piece, {"without": (*rules["without"], word)}
    for card in rules.cards_in_play.values():
        drawn = {"event": "draw", "card": card.word}
        used = {"event": "act", "card": card.word}
        if card.kind not in (DREAM, HELD):  # a rule is always there, and a Location is just played
            drawn, used = {}, used if card.kind == RULE else {}
        family = "new rule" if card.kind == RULE else NEW_CARD
        found[card.name] = Piece(card.word, family, drawn, (used,)), {card.name: 0}
    return found


def _own(spec: ReportSpec) -> list[Rules]:
    return [spec.rules]


def _presets(spec: ReportSpec) -> list[Rules]:
    """Return the presets that hold the cards which the report's own rules lack."""
    names = [*(name for name, module in MODULES.items() if module.pieces), "promos"]
    presets = [Rules(**PRESETS[name].changes) for name in names if covers_the_box(spec)]
    own = {*_pieces(spec.rules), *spec.rules["without"]}
    return [rules for rules in presets if own.isdisjoint(_pieces(rules))]


def _trials(hosts: Hosts, spec: ReportSpec) -> Trials:
    """Play the network and the subject with every card, and without each in turn."""
    players = {one.name: one for one in (spec.rung(NEAR_BEST), spec.subject)}.values()
    return {
        (player.name, rules, card): Trial(player, rules.replace(**change))
        for rules in hosts(spec)
        if (changes := {card: change for card, (_, change) in _pieces(rules).items()})
        for player in players
        if not player.roll_outs()
        for card, change in [(WITH, dict[str, Any]()), *changes.items()]
    }


def _tables(spec: ReportSpec, played: Played) -> Tables:
    """Set each player's win rate with a card against that without it."""
    watched, rows = cache(lambda player, rules: _watch(played[player, rules, WITH])), []
    for (player, rules, card), without in played.items():
        if card != WITH:
            piece, whole = _pieces(rules)[card][0], played[player, rules, WITH]
            row = study.effect(whole, without, card=card, family=piece.family)
            row[NOTE] = row[NOTE] or without.labels[NOTE]
            row["win_rate_without"] = without.win_rate.value
            rows.append(row | _counts(piece, watched(player, rules)))
    found = {"cards": study.table(rows)}
    own = played.get((NEAR_BEST, spec.rules, WITH))
    if own and spec.rules.cards_in_play and (choices := list(_choice_rows(own))):
        found["card_choices"] = study.table(choices)
    return found


def _choice_rows(cell: Measured) -> Iterator[Row]:
    """Yield how often each label of each new card is offered and chosen, in the first games."""
    rules, seed, games = cell.cell.rules, cell.stage.seed, min(cell.games, WATCHED_GAMES)
    offered, chosen = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for number, script in enumerate(scripts(Player(cell.cell.strategy, rules), seed, range(games))):
        for one in RecordedGame(rules, seed, number, script).decisions:
            if DECISIONS[one.position.view.decision].has_labels:
                card, labels = labelled(one.view)
                offered.update((card, label) for label in labels)
                chosen.update((card, label) for label in labels[one.choice :][:1])
    for card, label in sorted(offered, key=lambda pair: pair[0]):
        times = offered[card, label]
        yield (
            cell.labels
            | {"card": card, "label": label, "games": games, "offered": times}
            | intervals.wilson(chosen[card, label], times).columns("share")
        )


def _watch(cell: Measured) -> list[list[Event]]:
    """Return the events of a cell's first games."""
    player, games = Player(cell.cell.strategy, cell.cell.rules), min(cell.games, WATCHED_GAMES)
    return [play_back(player, cell.stage.seed, game).events for game in range(games)]


def _counts(piece: Piece, games: list[list[Event]]) -> Row:
    """Return the shares of the games in which a card comes up, and in which it is used."""

    def share(*signs: Event) -> float:
        shown = (
            any(sign.items() <= one.items() for one in game for sign in signs) for game in games
        )
        return sum(shown) / len(games)

    return {
        "games_watched": len(games),
        "comes_up": share(piece.comes_up),
        "used": share(*piece.uses),
    }


def _name(row: Any) -> str:
    return text.capital(row.card.replace("-", " ").replace("_", " "))


def _mark(row: Any, rows: pd.DataFrame) -> str:
    """Say whether a card is dead or dominant, if it is."""
    if row.games_watched >= study.FEWEST_GAMES and row.used < SELDOM * row.comes_up:
        return "dead" if row.ci_low <= 0 <= row.ci_high else ""
    others = rows[(rows.family == row.family) & (rows.card != row.card)].difference.abs()
    is_ahead = row.is_clear and len(others) and abs(row.difference) > DOMINANT * others.max()
    return "dominant" if is_ahead else ""


def _verdict(rows: pd.DataFrame) -> Verdict:
    """Say which card matters most."""
    if not (clear := wording.clear_rows(rows)):
        return Verdict("No card clearly changes the win rate in these games")
    row = clear[0]
    lead = (
        f"{_name(row)} matters most: it"
        if wording.is_largest(row, rows) and len(rows) > 1
        else _name(row)
    )
    return Verdict(f"{lead} {levels.cost(row)}", wording.evidence(row))


def _exhibits(tables: Tables) -> Iterator[Exhibit]:
    if "cards" in tables:
        yield _worth(tables["cards"][tables["cards"].strategy == NEAR_BEST])
    if "card_choices" in tables:
        yield _choices(tables["card_choices"])


def _choices(rows: pd.DataFrame) -> Exhibit:
    """Show how often the near-best player takes each label, and name any that it spurns."""
    verdict = Verdict("Every choice that a new card offers is taken at times")
    if (rows.offered < study.FEWEST_GAMES).any():
        verdict = Verdict("Some choices of the new cards come up too seldom to judge")
    spurned = rows[(rows.offered >= study.FEWEST_GAMES) & (rows.share < NEVER)]
    if len(spurned):
        names = text.listed(f"{_name(row)}'s '{row.label}'" for row in rows_of(spurned))
        verdict = Verdict(
            f"{names} {'is' if len(spurned) == 1 else 'are'} never worth it, or all but never",
            f"taken at most {text.percent(spurned.ci_high.max())} of the time, with 95% confidence",
        )
    columns: dict[str, Column] = {
        "Choice": exhibits.label(lambda row: f"{_name(row)}: {row.label}"),
        "Times offered": exhibits.label(lambda row: f"{row.offered:,}"),
        "Taken": exhibits.rate("share"),
    }
    about = (
        f"What the near-best player chooses in {text.sample_sizes(rows)}. A choice that it takes "
        f"under {text.percent(NEVER, 0)} of the time is called never worth it."
    )
    return Exhibit("card_choices", verdict, about, rows, columns)


def _worth(rows: pd.DataFrame) -> Exhibit:
    """Show what each card is worth, and mark the dead and the dominant."""
    rows = rows.sort_values("difference", ascending=False, kind="stable")
    marks = {row.card: _mark(row, rows) for row in rows_of(rows)}

    def name(row: Any) -> str:
        return f"{_name(row)} ({marks[row.card]})" if marks[row.card] else _name(row)

    def draw(title: str) -> Axes:
        series = {
            one: charts.Series(one, COLOURS.get(one, charts.ORANGE), "o") for one in rows.family
        }
        colours = [series[family].colour for family in rows.family]
        scale = "Points with the card, less without (95% interval)"
        names = list(map(name, rows_of(rows)))
        axes = charts.differences(
            title, "", names, rows, "difference", colours=colours, label_width=34
        )
        axes.set_xlabel(scale, fontsize=10, loc="right")
        charts.dot_legend(axes, rows, series)
        return axes

    def named(mark: str) -> str:
        return text.listed(
            [_name(row) for row in rows_of(rows) if marks[row.card] == mark] or ["none"]
        )

    columns: dict[str, Column] = {
        "Card": exhibits.label(name),
        "Comes up": exhibits.label(lambda row: text.percent(row.comes_up, 0)),
        "Is used": exhibits.label(lambda row: text.percent(row.used, 0)),
        "Points": exhibits.points,
    }
    about = (
        f"Dominant, with over twice the effect of any other of its family: {named('dominant')}. "
        f"Dead, as it is seldom used and to no clear effect: {named('dead')}. The network plays "
        "the same seeds with each card and without it, and has been trained for both. "
    )
    if rows.family.isin(("Denizen", "Premonition")).any():
        about += "Another Denizen or Premonition is dealt in the place of one that is left out. "
    if rows.rules.nunique() > 1:
        about += "Each card is measured under its own part of the box. "
    about += (
        f"The shares are of {text.counted(rows.games_watched.min(), 'game')}, "
        f"and the points rest on {text.counted(rows.shared_games.min(), 'game')} or more."
    )
    return Exhibit("cards", _verdict(rows), about, rows, columns, draw)


def _own_stage(spec: ReportSpec) -> StageKind:
    """Give a quick report's cards a larger share of its games, or they would show nothing."""
    is_slow = len(spec.rules.without_cards().modules) > 1
    return StageKind("cards", 1 if spec.quick else 1 / 4, slowness=8 if is_slow else 1)


PRESET_STAGE = StageKind("cards of the box", 1 / 10, slowness=1)
STUDIES = [
    Study("cards", partial(_trials, _own), _tables, _own_stage),
    Study("cards", partial(_trials, _presets), _tables, PRESET_STAGE),
]
TOPIC = Topic("What is each card worth?", STUDIES, _exhibits)
