"""Lists of what there is to choose from: strategies, parameters, settings and presets."""

import json

import pandas as pd

from sim import rule_files
from sim.errors import InputError, notices
from sim.game.box import PRESETS, SETTINGS, SLOTS
from sim.game.modules import STANDINGS
from sim.game.rules import SHORTHANDS, Rules, setting_text
from sim.jobs import inputs
from sim.jobs.tables import records
from sim.output import text
from sim.output.text import rows_of
from sim.plugins import catalogue, resolve


def strategies() -> pd.DataFrame:
    """Return every installed strategy (with an empty `slot`) and policy, with a line on it."""
    rows = []
    for name in catalogue.strategy_names():
        try:
            rows.append((name, "", catalogue.installed_strategy(name).about))
        except InputError as error:
            notices.warning(str(error))
    for slot in SLOTS:
        rows += [(name, slot, policy.about) for name, policy in catalogue.library(slot).items()]
    return pd.DataFrame(rows, columns=["name", "slot", "about"])


def parameters(strategy: resolve.StrategyLike, *, rules: inputs.RulesLike = None) -> pd.DataFrame:
    """Return the parameters that a strategy uses under some rules, with values and ranges.

    A slot that has a value of its own has a row too, named `slot.name`.
    """
    its_rules, found = inputs.rules(rules), resolve.strategy(strategy)
    in_use = found.parameters_in_use(its_rules)
    rows = [
        (name, float(value), declared.low, declared.high, declared.about)
        for name, value in found.values(its_rules).items()
        if (declared := in_use.get(name) or in_use.get(name.rpartition(".")[2]))
    ]
    return pd.DataFrame(rows, columns=["name", "value", "low", "high", "about"])


def settings() -> pd.DataFrame:
    """Return every rule setting, with its value in the base game and the values it may take."""
    rows = [
        (name, setting_text(setting.default), setting.allowed(), setting.about)
        for name, setting in SETTINGS.items()
    ]
    for name, (first, *_) in SHORTHANDS.items():
        rows.append((name, "", SETTINGS[first].allowed(), f"{name.title()} of every colour"))
    return pd.DataFrame(rows, columns=["name", "default", "allowed", "about"])


def presets() -> pd.DataFrame:
    """Return every named rule set, with how well its rules are attested."""
    rows = [(name, preset.standing, preset.about) for name, preset in PRESETS.items()]
    return pd.DataFrame(rows, columns=["name", "standing", "about"])


def show_strategies(spec: str | None, rules: inputs.RulesLike, as_json: bool) -> str:
    """Return what `onirim strategies` prints: all that are installed, or one in detail."""
    if not spec:
        table = strategies()
        if as_json:
            return _json(strategies=table[table.slot == ""], policies=table[table.slot != ""])
        return _catalogue_text(table)
    found = resolve.strategy(spec)
    table = parameters(found, rules=rules)
    if as_json:
        return _json(parameters=table)
    listed = f"{found.name} has no parameters." if table.empty else _parameters_text(table)
    return text.paragraphs(found.about, listed)


def show_rules(chosen: Rules | None, as_json: bool) -> str:
    """Return what `onirim rules` prints: the settings and presets, or one rule set as a file."""
    if chosen is not None:
        return json.dumps(dict(chosen)) if as_json else rule_files.file_text(chosen)
    return _json(settings=settings(), presets=presets()) if as_json else _settings_text()


def _json(**tables: pd.DataFrame) -> str:
    return json.dumps({name: records(table) for name, table in tables.items()})


def _catalogue_text(table: pd.DataFrame) -> str:
    """Return a list of the strategies and of each slot's policies, and how to mix them."""
    sections = [
        (f"{slot!s} policies\n".capitalize() if slot else "Strategies\n")
        + text.columns(zip(rows.name, rows.about, strict=True), "<<")
        for slot, rows in table.groupby("slot", sort=False)
    ]
    usage = (
        "Mix them as in expert:discard=suns-first,prophecy=basic. A strategy's name also stands\n"
        "for its policy in any slot. `onirim strategies STRATEGY` describes one."
    )
    return text.paragraphs(*sections, usage)


def _parameters_text(table: pd.DataFrame) -> str:
    """Return a table of each parameter's value, range and meaning."""
    rows = [
        (row.name, f"{row.value:g}", f"{row.low:g} to {row.high:g}", row.about)
        for row in rows_of(table)
    ]
    return text.columns([("Parameter", "value", "range", ""), *rows], "<>><", indent="")


def _settings_text() -> str:
    """Return a list of the settings and the presets, and what each standing means."""
    setting_rows = [(row.name, row.default, row.about, row.allowed) for row in rows_of(settings())]
    return text.paragraphs(
        "Settings, for --set NAME=VALUE or a rule file\n" + text.columns(setting_rows, "<<<<"),
        "Presets, for --rules; join them with +\n" + text.columns(rows_of(presets()), "<<<"),
        "How well rules are attested\n" + text.columns(STANDINGS.items(), "<<"),
        "`onirim rules base > house.toml` writes a file to edit.",
    )
