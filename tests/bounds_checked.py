"""Plays a few games of every preset with the engine's own indices checked.

It is a script, since the setting must come before numba does: `python -m tests.bounds_checked`.
"""

import os

os.environ["NUMBA_BOUNDSCHECK"] = "1"

import sim
from sim.compiler import call, compiled, program
from sim.game.box import Table
from sim.runner.player import Player

GAMES = 200
EXTRA = ("all+coop", {"coop": True, "open_hands": False, "oniverse": True, "book": "on"})


@compiled
def is_caught(table: Table, index: int) -> int:
    try:
        table.held = table.doors[index]
    except Exception:
        return 1
    return 0


def check_that_the_checks_are_on():
    code, table = program("a test", is_caught), Table.new()
    assert [call(code, table, index) for index in (7, 8)] == [0, 1]


if __name__ == "__main__":
    check_that_the_checks_are_on()
    presets = [*sim.presets().name, *EXTRA]
    for preset in presets:
        for strategy in ("random", "basic"):
            # An index out of range in the engine is a RunError.
            Player(sim.strategy(strategy), sim.rules(preset)).play(1, range(GAMES))
    print(f"{len(presets)} rule sets played with bounds checks on")
