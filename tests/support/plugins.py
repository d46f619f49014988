"""Writes plug-ins, and plays a few games with them."""

from pathlib import Path
from textwrap import dedent

from numpy.lib.recfunctions import repack_fields

import sim
from sim.policy import symbol
from sim.runner.player import Player
from tests.support import ROOT

DOCS = ROOT / "docs"
HEADER = 'from sim.policy import *\nBASE = "basic"\n'


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(dedent(text).lstrip("\n"))
    return name


def plugin(text, name="mine.py"):
    """Its own text begins on line 3."""
    return write(name, HEADER + dedent(text).lstrip("\n"))


def player(strategy, interpret=False, **rules):
    return Player(sim.strategy(strategy), sim.Rules(**rules), interpret)


def games(strategy, interpret=False, count=40, **rules):
    """Every measure of some seeded games, to compare with `==`."""
    outcomes = player(strategy, interpret, **rules).play(1, range(count)).outcomes
    return repack_fields(outcomes).tobytes()  # padding may hold anything


def compiled_games(strategy):
    assert player(strategy).is_compiled
    return games(strategy)


def throwing(mark):
    """The games of `basic` when it throws one symbol first."""
    return games(sim.strategy("basic", discard=lambda view, card: symbol(card) == mark), True)
