"""Lists of what there is to choose from, and of speeds."""

import pandas as pd

from sim.game.modules import STANDINGS
from sim.output import text
from sim.output.text import rows_of


def strategies(table: pd.DataFrame) -> str:
    """The strategies, then each slot's policies, and how to mix them."""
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


def strategy(name: str, about: str, parameters: pd.DataFrame) -> str:
    """One strategy's description and parameters."""
    listed = f"{name} has no parameters." if parameters.empty else _parameters(parameters)
    return text.paragraphs(about, listed)


def _parameters(table: pd.DataFrame) -> str:
    """A table of each parameter's value, range and meaning."""
    rows = [
        (row.name, f"{row.value:g}", f"{row.low:g} to {row.high:g}", row.about)
        for row in rows_of(table)
    ]
    return text.columns([("Parameter", "value", "range", ""), *rows], "<>><", indent="")


def rules(settings: pd.DataFrame, presets: pd.DataFrame) -> str:
    """The settings, the presets, and what each standing means."""
    setting_rows = [(row.name, row.default, row.about, row.allowed) for row in rows_of(settings)]
    return text.paragraphs(
        "Settings, for --set NAME=VALUE or a rule file\n" + text.columns(setting_rows, "<<<<"),
        "Presets, for --rules; join them with +\n" + text.columns(rows_of(presets), "<<<"),
        "How well rules are attested\n" + text.columns(STANDINGS.items(), "<<"),
        "`onirim rules base > house.toml` writes a file to edit.",
    )
