from pathlib import Path

import pytest

import sim
from tests.support.command import onirim, refusal

PLAIN = "nightmares = 12\ndoors_per_colour = 1\nred_suns = 5\nany_key_opens_door = true\n"
EXPECTED = {"nightmares": 12, "doors_per_colour": 1, "red_suns": 5, "any_key_opens_door": True}


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode(),
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.replace("\n", "\r\n").encode(),
        PLAIN.upper().replace("TRUE", "true").encode(),
        PLAIN.replace("_", "-").replace("colour", "color").encode(),
        PLAIN.replace("12", '"12"').replace("true", '"Yes"').encode(),
        f"[rules]\n{PLAIN}".encode(),
        PLAIN.replace("red_suns", "red.suns").encode(),
        PLAIN.replace("red_suns", "suns.red").encode(),
    ],
)
def test_a_rule_file_reads_the_same_however_it_is_saved(content):
    Path("house.toml").write_bytes(content)
    assert sim.rules("house.toml").changes() == EXPECTED


def test_printed_rules_read_back():
    changes = "--set moons=5 --set red_moons=2 --set penalties=hand,key"
    Path("house.toml").write_text(onirim(f"rules base {changes}").out)
    rules = sim.rules("house.toml")
    assert rules == sim.rules(red_moons=2, moons=5, penalties=["key", "hand"])
    assert (rules["red_moons"], rules["blue_moons"]) == (2, 5)


def test_a_printed_file_joins_a_preset():
    Path("house.toml").write_text(onirim("rules base --set nightmares=12").out)
    assert sim.rules("house.toml+coop").changes() == {"nightmares": 12, "coop": True}
    Path("other.toml").write_text("nightmares = 11")
    assert "two different ways" in refusal("rules house.toml+other.toml")


def test_set_overrides_a_file_and_reaches_the_games():
    Path("house.toml").write_text("nightmares = 12\ndoors_per_colour = 1")
    found = onirim("run basic -n 100 --rules house.toml --set nightmares=0 --json").json
    assert (found["mean_nightmares"], len(found["games_by_doors"])) == (0, 5)


def test_rules_lists_settings_and_presets():
    listing = onirim("rules").out
    assert all(word in listing for word in ("series_length", "keys", "base", "printed"))
    assert "hand_size" in {row["name"] for row in onirim("rules --json").json["settings"]}


@pytest.mark.parametrize(
    ("content", "hint"),
    [
        ("hand_size = 5\nnightmare = 3", "line 2: unknown setting 'nightmare'; did you mean"),
        ("nightmares = 2.5", "line 1: nightmares must be a whole number"),
        ("nightmares = true", "nightmares must be a whole number"),
        ("nightmares = 3\nNightmares = 4", "twice"),
        ("[hand]\n", "unknown setting"),
        ("", "is empty"),
        ("nightmares: 3", "line 1"),
        ("format_version = 99", "upgrade"),
        ("suns = 0\nmoons = 1\nkeys = 0", "too few for a hand of 5"),
        ('penalties = ["key", "door"]', "could pay no penalty"),
        ('penalties = ["revel"]', "did you mean 'reveal'"),
        ("suns = 30\nmoons = 30", "the limit is"),
        pytest.param("#" * 1_100_000, "too large", id="huge"),
    ],
)
def test_bad_rule_files(content, hint):
    Path("house.toml").write_text(content)
    message = refusal("run basic --rules house.toml")
    assert hint in message
    assert "house.toml" in message


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ("--rules bse", "did you mean 'base'"),
        ("--rules missing.toml", "cannot read"),
        ("--set nightmares", "NAME=VALUE"),
        ("--set hand_size=0", "from 1 to 10"),
        ("--set nightmares=1 --set Nightmares=2", "twice"),
    ],
)
def test_bad_rule_options(arguments, hint):
    assert hint in refusal(f"run basic {arguments}")
