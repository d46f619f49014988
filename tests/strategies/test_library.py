from itertools import pairwise

import pytest

from sim.game.box import BASE_SLOTS
from sim.game.outcome import WON
from sim.plugins import catalogue
from tests.support.command import onirim
from tests.support.plugins import games, player

FEWEST = {"play": 3, "discard": 5, "prophecy": 5, "nightmare": 5, "door": 2}
LIBRARY = [f"basic:{slot}={its}" for slot in BASE_SLOTS for its in catalogue.library(slot)]
ODD_RULES = [
    {"hand_size": 1, "series_length": 1, "prophecy_size": 1, "doors_per_colour": 1},
    {"hand_size": 10, "series_length": 8, "prophecy_size": 10, "doors_per_colour": 6},
    {"any_key_opens_door": True, "penalties": "door+reveal", "moons": 0, "nightmares": 30},
]


def events(strategy):
    return onirim(f"replay basic:{strategy} --seed 1 --game 0..59 --json").events


def prophecies(policy):
    return [event for event in events(f"prophecy={policy}") if event["event"] == "prophecy"]


def share_won(strategy):
    return (player(strategy).play(1, range(2000)).outcomes["ending"] == WON).mean()


@pytest.mark.parametrize("slot", BASE_SLOTS)
def test_each_slot_has_enough_policies_and_no_two_play_alike(slot):
    policies = catalogue.library(slot)
    assert len(policies) >= FEWEST[slot]
    rivals = [*policies, "basic"]
    assert len({games(f"expert:{slot}={its}", count=300) for its in rivals}) == len(rivals)


def test_each_policy_is_listed_with_a_line():
    listed = onirim("strategies --json").json["policies"]
    assert len(listed) >= len(LIBRARY)
    assert all(20 < len(row["about"]) < 100 and row["about"].endswith(".") for row in listed)


@pytest.mark.parametrize("strategy", LIBRARY)
def test_each_policy_copes_with_other_rules_and_beats_chance(strategy):
    for rules in ODD_RULES:
        assert games(strategy, count=5, **rules) == games(strategy, "all", count=5, **rules)
        assert games(strategy, count=300, **rules)
    slot = strategy.removeprefix("basic:").partition("=")[0]
    assert share_won(strategy) > share_won(f"basic:{slot}=random")


@pytest.mark.parametrize(
    ("policy", "order"), [("suns-first", "sun moon key"), ("keep-moons", "sun key moon")]
)
def test_a_symbol_is_thrown_only_when_the_hand_has_none_before_it(policy, order):
    discards = [event for event in events(f"discard={policy}") if event["event"] == "discard"]
    assert discards
    for event in discards:
        held = [card.split()[1] for card in event["hand"]]
        assert event["card"].split()[1] == min(held, key=order.split().index)


@pytest.mark.parametrize("policy", catalogue.library("prophecy"))
def test_a_prophecy_bins_a_nightmare_and_spares_doors(policy):
    seen = prophecies(f"{policy},discard=keep-moons")
    assert len(seen) > 50
    for event in seen:
        if "nightmare" in event["seen"]:
            assert event["discarded"] == "nightmare"
        elif event["discarded"].endswith("door"):
            assert all(card.endswith("door") for card in event["seen"])


def test_key_then_door_draws_a_key_and_then_the_door_that_it_opens():
    set_up = 0
    for discard, event in pairwise(events("prophecy=key-then-door,discard=keep-moons")):
        order = event.get("order", [])
        for door in {card for card in order if card.endswith("door")}:
            key = door.replace("door", "key")
            if key in order and discard["hand"].count(key) == (discard["card"] == key):
                assert order.index(key) < order.index(door)
                assert "nightmare" not in order[: order.index(door)]
                set_up += 1
    assert set_up > 5


def test_reveal_early_reveals_just_until_its_share_of_the_doors():
    held, reveals = 0, 0
    for event in events("nightmare=reveal-early,until_doors=0.5"):
        held = 0 if event["event"] == "end" else held + (event["event"] == "door")
        if event["event"] == "nightmare":
            assert (event["penalty"] == "reveal") == (held < 4)
            reveals += held < 4
    assert reveals
