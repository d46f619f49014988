"""onirim check"""

import json
from collections.abc import Sequence

import click

import sim
from sim.cli import options
from sim.errors import RunError


@click.command("check")
@click.argument("strategy")
@options.games("Games for each check, a tenth of them in plain Python [1000]")
@click.option("--seed", metavar="S", help="By default one is chosen and printed.")
@options.rules
@options.as_json
def command(
    strategy: str,
    games: str | None,
    seed: str | None,
    rules: str | None,
    settings: Sequence[str],
    as_json: bool,
) -> None:
    """Test a strategy against the contract that every built-in one keeps.

    It must run without failure, be repeatable, carry no state between games, and play the same
    games compiled and interpreted. The exit status is 1 if it does not.
    """
    from sim.jobs.result import records
    from sim.presentation import text

    its_rules = options.read_rules(rules, settings)
    table = options.quietly(
        as_json, lambda: sim.check(strategy, games=games, seed=seed, rules=its_rules)
    )
    rows = text.rows_of(table)
    last = rows[-1]
    if as_json:
        checks = records(table.drop(columns=["strategy", "seed"]))
        summary = {"strategy": last.strategy, "seed": last.seed, "passed": last.passed}
        click.echo(json.dumps({**summary, "checks": checks}))
    else:
        click.echo(f"{last.strategy}, {text.rules_phrase(str(its_rules))}, seed {last.seed}")
        lines = [
            ("ok", row.check, row.detail or text.counted(row.games, "game"))
            if row.passed
            else ("FAILED", row.check, "")
            for row in rows
        ]
        click.echo(text.columns(lines, "<<<"))
    if not last.passed:
        raise RunError(last.detail)
