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
    from sim.experiments.check_text import summary
    from sim.jobs.tables import records

    its_rules = options.read_rules(rules, settings)
    table = options.quietly(
        as_json, lambda: sim.check(strategy, games=games, seed=seed, rules=its_rules)
    )
    last = records(table)[-1]
    if as_json:
        checks = records(table.drop(columns=["strategy", "seed"]))
        verdict = {name: last[name] for name in ("strategy", "seed", "passed")}
        click.echo(json.dumps(verdict | {"checks": checks}))
    else:
        click.echo(summary(table, str(its_rules)))
    if not last["passed"]:
        raise RunError(last["detail"])
