"""The options that commands share. Values stay text; the verbs check them."""

import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any, TypeVar

import click

import sim
from sim import parsing

Command = TypeVar("Command", bound=Callable[..., Any])
Value = TypeVar("Value")


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """Return several options as one decorator, which the help lists in this order."""

    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def games(about: str = "Games for each strategy or cell [100k]") -> Callable[[Command], Command]:
    """Return the -n option, with a verb's own words for what it counts."""
    return click.option(
        "-n", "--games", metavar="N", help=f"{about}; takes 1000000, 1e6, 1M, 250k."
    )


precision = click.option(
    "--precision", metavar="P", help="Instead of -n: play until within ±P (0.001 or 0.1%)."
)
seed = click.option("--seed", metavar="S", help="By default one is chosen, printed and saved.")
cards = click.option(
    "--cards", metavar="FILE.py", multiple=True, help="Add a designer's own cards; repeatable."
)
rules = together(
    click.option("--rules", metavar="R", help="A TOML file, or presets joined by +."),
    click.option(
        "--set", "settings", metavar="NAME=VALUE", multiple=True, help="Change a rule; repeatable."
    ),
    cards,
)
workers = click.option("--workers", metavar="W", help="Threads [every core].")
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
out = click.option("--out", metavar="DIR", help="The result folder [a new one under results/].")
interpret = click.option("--interpret", is_flag=True, help="Run plug-ins as plain Python.")
per_game = click.option(
    "--per-game", is_flag=True, help="Also write games.csv, a row for each game."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
job = together(seed, rules, workers, scheduler, out, interpret, as_json)


def read_rules(given: dict[str, Any]) -> "sim.Rules":
    """Replace --rules, --cards and --set among a command's options by the rules that they make."""
    form = "--set NAME=VALUE, as in --set nightmares=12"
    settings = parsing.assignments(given.pop("settings"), form)
    with redirect_stdout(sys.stderr):  # a file of cards may print as it is loaded
        rules = sim.rules(given["rules"], cards=given.pop("cards"))
    if "name" in settings and "name" not in rules:  # as in a rule file, it is the variant's title
        rules = rules.named(
            " ".join(settings.pop("name").encode(errors="replace").decode().split())
        )
    given["rules"] = rules = rules.replace(**settings)
    return rules


def quietly(as_json: bool, function: Callable[[], Value]) -> Value:
    """Call a function. With --json, whatever a plug-in prints goes to standard error."""
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        return function()


def perform(verb: str, *arguments: Any, as_json: bool, **options: Any) -> None:
    """Run a job that writes a result folder, and show what it found."""
    read_rules(options)
    options["out_under"] = "results"
    options["command"] = parsing.command(*click.get_current_context().obj)
    show(quietly(as_json, lambda: getattr(sim, verb)(*arguments, **options)), as_json)


def show(result: "sim.Result", as_json: bool) -> None:
    """Print a result as JSON, or as its summary and its folder."""
    if as_json:
        click.echo(json.dumps(result.to_json(), allow_nan=False))
    else:
        click.echo(f"{result}\nResults are in {result.out}")
