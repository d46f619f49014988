"""What a release offered stays on offer. Add to fixtures/api.toml, and never take from it."""

import inspect
import tomllib
from pathlib import Path

import pytest

import sim
import sim.cards
import sim.policy
from sim.cli import onirim
from sim.policy import expansions

RELEASED = tomllib.loads((Path(__file__).with_name("fixtures") / "api.toml").read_text())
WITHDRAWN = {"REOPEN_GOAL"}  # each has its upgrade step in the changelog


@pytest.mark.parametrize("name", RELEASED["arguments"])
def test_functions_keep_their_arguments(name):
    by_place, _, by_name = (part.split() for part in RELEASED["arguments"][name].partition(";"))
    arguments = inspect.signature(getattr(sim, name)).parameters
    assert list(arguments)[: len(by_place)] == by_place
    assert set(by_name) <= set(arguments)


@pytest.mark.parametrize("verb", RELEASED["flags"])
def test_verbs_keep_their_flags(verb):
    flags = {flag for option in onirim.commands[verb].params for flag in option.opts}
    assert set(RELEASED["flags"][verb].split()) <= flags


@pytest.mark.parametrize("name", RELEASED["members"])
def test_classes_keep_their_members(name):
    kind = getattr(sim, name)
    assert set(RELEASED["members"][name].split()) <= {*dir(kind), *inspect.get_annotations(kind)}


def test_policies_keep_their_names():
    assert set(RELEASED["names"]["policy"].split()) <= set(sim.policy.__all__)
    assert set(RELEASED["names"]["expansions"].split()) - WITHDRAWN <= set(expansions.__all__)
    assert set(RELEASED["names"]["cards"].split()) <= set(sim.cards.__all__)


@pytest.mark.parametrize("name", RELEASED["given"])
def test_what_a_policy_is_given_keeps_its_members(name):
    argument, _, part = name.partition(".")
    given = getattr(sim.policy, argument.title()).new()
    if part:
        given = given.catchers[0] if part == "catchers" else getattr(given, part)
    assert set(RELEASED["given"][name].split()) <= set(dir(given))
