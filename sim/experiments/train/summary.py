"""What the result of `train` shows."""

from typing import Any

from sim.experiments import verdicts
from sim.jobs.result import PlotMakers
from sim.jobs.tables import Tables, typed_table
from sim.output import text


def summary(tables: Tables, facts: dict[str, Any]) -> str:
    """Return the text on what training gained, how the result does, and how to play it."""
    row = text.rows_of(tables["summary"])[0]
    games, rules = text.counted(facts["games"], "game"), text.rules_phrase(row.rules)
    played = f"the {facts['mix']} mix (tested on {rules})" if facts["mix"] else rules
    lines = [f"Trained on {games}, {played}, seed {row.seed}."]
    lines += [f"Against its start, {verdicts.gain(one)}." for one in text.rows_of(tables["pairs"])]
    if facts["kept_start"]:
        lines.append(
            "Training made it weaker, so the result is the starting network, unchanged. "
            "More games may help."
        )
    lines.append(
        f"On {text.counted(row.games, 'unseen game')} it wins {text.rate(row)} "
        f"(95% interval {text.interval(row)})."
    )
    return text.paragraphs("\n".join(lines), text.play_it(facts, row.rules))


def plots(tables: Tables) -> PlotMakers:
    """Return the plots of the learning curve and the calibration."""
    from sim.experiments.train import plots as draw  # matplotlib is slow to import

    return {
        "learning": lambda: draw.learning(tables),
        "calibration": lambda: draw.calibration(tables["calibration"]),
    }


def upgrade(tables: Tables, facts: dict[str, Any]) -> None:
    """Fill in what an earlier release lacks: it had no mixes, and no test against the start."""
    tables.setdefault("pairs", typed_table(verdicts.PAIRS))
    facts.setdefault("kept_start", False)
    facts.setdefault("mix", None)
