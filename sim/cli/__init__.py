"""The `onirim` command and its options.

A command imports its feature only when it runs, so that `--help` needs neither numba nor pandas.
"""

import logging
import os
import sys
from contextlib import suppress

import click

from sim.cli import coach, jobs, tools
from sim.errors import (
    BAD_INPUT,
    FAILURE,
    INTERRUPTED,
    InputError,
    Interrupted,
    RunError,
    brief,
    notices,
)
from sim.runner import interrupts
from sim.version import __version__

VERBS_BY_READER = {
    "For everyone": ("run", "strategies", "rules", "resume", "docs"),
    "For a player": ("play", "advise", "replay"),
    "For a designer": ("sweep", "report"),
    "For a bot writer": ("compare", "tune", "train", "bench"),
    "For your own cards and policies": ("new", "check"),
}


class GroupedVerbs(click.Group):
    """Lists the verbs by who uses them, each with its whole first line."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Write a section for each kind of reader."""
        for reader, verbs in VERBS_BY_READER.items():
            with formatter.section(reader):
                formatter.write_dl(
                    [(f"{verb:<10}", self.commands[verb].get_short_help_str(200)) for verb in verbs]
                )


@click.group(
    cls=GroupedVerbs,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="onirim")
def onirim() -> None:
    """Measure strategies and rules for the card game Onirim, by Monte Carlo simulation.

    Start with `onirim run`. `onirim docs` is the manual. In Python, `import sim`.

    \b
    A STRATEGY is a built-in name, a .py plug-in or a .toml recipe, with any
    overrides: expert:discard=suns-first,prophecy=mine.py
    """


for module in (jobs, tools, coach):
    for member in vars(module).values():
        if isinstance(member, click.Command):
            onirim.add_command(member)


def main(arguments: list[str] | None = None) -> int:
    """Run the command, and turn every expected error into one message and an exit status."""
    # The engine's threads are the parallelism; a BLAS pool would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    notices.handlers = [logging.StreamHandler()]
    notices.setLevel(logging.INFO)
    words = sys.argv[1:] if arguments is None else arguments
    try:
        with interrupts.listening():
            return onirim.main(words, "onirim", standalone_mode=False, obj=words) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return BAD_INPUT
    except click.UsageError as error:
        help_command = error.ctx.command_path if error.ctx else "onirim"
        return _fail(f"{error.format_message()} See `{help_command} --help`.", BAD_INPUT)
    except InputError as error:
        return _fail(error, BAD_INPUT)
    except RunError as error:
        return _fail(error, FAILURE)
    except OSError as error:  # such as standard output on a full disk
        return _fail(error, FAILURE)
    except MemoryError:
        return _fail("out of memory", FAILURE)
    except (click.Abort, KeyboardInterrupt) as error:
        _tell(f"Interrupted. {_advice_in(error)}".strip())
        return INTERRUPTED


def _advice_in(error: BaseException | None) -> str:
    """Return what an interrupted job said about going on, or an empty string."""
    while error and not isinstance(error, Interrupted):
        error = error.__context__
    return str(error or "")


def _fail(message: object, status: int) -> int:
    """Report an error, and return the exit status."""
    _tell(brief(f"Error: {message}"))
    return status


def _tell(message: str) -> None:
    """Write a line to standard error, if it can be written."""
    with suppress(OSError):  # with nobody reading, the exit status must still be right
        click.echo(message, err=True)
