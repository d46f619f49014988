import re
from pathlib import Path

import pytest

import sim
from sim import toml_files
from tests.support.command import refusal
from tests.support.plugins import DOCS, games, plugin, write

KEY_HELD = sim.strategy("expert").parameters()["key_held"]
KEY_RANGE = f"from {KEY_HELD.low:g} to {KEY_HELD.high:g}"

TYPED = "expert:nightmare=reveal-early,until_doors=0.5,colour_done=3,play.colour_done=9"
RECIPE = """\
name = "café"
base = "expert"

[policies]
nightmare = "reveal-early"

[parameters]
play.colour_done = 9
colour_done = 3
until_doors = 0.5
"""


def policies(strategy):
    return sim.strategy(strategy).describe(sim.Rules())["policies"]


def test_a_recipe_plays_as_its_overrides_do():
    Path("mix.toml").write_text(RECIPE, encoding="utf-8")
    assert games("mix.toml") == games(TYPED) != games("expert")
    changed = sim.strategy("mix.toml:until_doors=0")
    assert (changed.name, changed.spec) == ("café:until_doors=0", "mix.toml:until_doors=0")
    assert changed.policies["nightmare"].overrides == {"until_doors": 0}


@pytest.mark.parametrize(
    "data",
    [
        RECIPE.encode("utf-8-sig"),
        RECIPE.replace("\n", "\r\n").encode("utf-16"),
        RECIPE.encode("utf-16-be"),
        RECIPE.upper().replace("CAFÉ", "café").encode(),
        RECIPE.replace("_", "-").replace("colour", "color").replace("l-e", "l_e").encode(),
        RECIPE.replace("0.5", '"0.5"').replace("play.colour_done", '"play.colour_done"').encode(),
        re.sub(r"\[.*\]", "", RECIPE).encode(),
        f"format_version = 1\n{RECIPE}".encode(),
    ],
)
def test_the_ways_that_people_save_and_spell_a_recipe_are_all_one(data):
    Path("mix.toml").write_bytes(data)
    assert policies("mix.toml") == policies(TYPED)
    assert sim.strategy("mix.toml").name == "café"


def test_paths_are_relative_to_the_recipe():
    plugin("def discard(view, card): return 0", "far/code/mine.py")
    write("far/first.toml", 'base = "basic:play=opportunist"\ndiscard = "code/mine.py"')
    write("far/near/second.toml", 'base = "../first.toml"\ndoor = "random"')
    names = [its["policy"] for its in policies("far/near/second.toml").values()]
    assert names[:5] == ["opportunist", "code/mine.py", "basic", "basic", "random"]
    assert policies("expert:play=far/first.toml")["play"]["policy"] == "opportunist"


def test_tuned_for_marks_the_policies_whose_parameters_are_set():
    write("mix.toml", "play.key_held = 50\n[tuned_for]\nNightmares = '12'")
    policies = sim.strategy("mix.toml").policies
    assert policies["play"].tuned_for == sim.Rules(nightmares=12)
    assert policies["discard"].tuned_for == sim.Rules()


def test_the_manuals_recipe_works():
    write("mix.toml", re.search(r"```toml\n(.*?)```", (DOCS / "plugins.md").read_text(), re.S)[1])
    assert policies("mix.toml")["prophecy"]["parameters"]["key_held"] == 50


@pytest.mark.parametrize(
    ("text", "line", "complaint"),
    [
        ("# nothing", 1, "sets nothing"),
        ('name = "x"\nbsae = "basic"', 2, "did you mean 'base'"),
        ('name = "x"\nbase = "basik"', 2, "did you mean 'basic'"),
        ('name = "x"\nbase = "mix.toml"', 2, "built on itself"),
        ('name = "x"\nbase = 3', 2, "must be text"),
        ('name = "x"\n[polices]\nplay = "basic"', 2, "did you mean 'policies'"),
        ('[policies]\n# discrad = 1\ndiscrad = "basic"', 3, "did you mean 'discard'"),
        ('[policies]\ndiscard = "sun-first"', 2, "did you mean 'suns-first'"),
        ('[policies]\ndiscard = "absent.py"', 2, "cannot read absent.py"),
        ("[policies]\ndiscard = suns-first", 2, "straight quotes around text"),
        ('[policies]\nplay = "basic"\nbase = "basic"', 3, "belongs at the top"),
        ('door = "basic"\n[policies]\ndoor = "random"', 3, "set twice"),
        ("[parameters]\nkey_hold = 1", 2, "did you mean 'key_held'"),
        ("[parameters]\nkey_held = 1\ndoor.key_held = 999", 3, KEY_RANGE),
        ("[parameters]\ndoor.key_held = 1\nkey_held = 999", 3, KEY_RANGE),
        ("[parameters]\nkey_held = true", 2, "must be a number"),
        ("[parameters]\nkey_held = 1\nkey_held = 2", 3, "given twice"),
        ("[parameters]\nkey_held = 1\n\nKey-Held = 2", 4, "given twice"),
        ("key_held = 1\n[tuned_for]\nnightmare = 2", 3, "did you mean 'nightmares'"),
        ("key_held = 1\nformat_version = 2", 2, "upgrade onirim-sim"),
        ("key_held = 1\nformat_version = 'new'", 2, "must be 1"),
        (f"key_held = {'[' * 5000}", 1, "not valid TOML"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_recipe_gets_one_message_with_its_line(text, line, complaint):
    message = refusal(f"run {write('mix.toml', text)}")
    assert message.startswith(f"Error: mix.toml, line {line}: ")
    assert complaint in message


def test_a_file_that_is_missing_huge_or_no_text_is_refused():
    assert "cannot read the recipe mix.toml" in refusal("run mix.toml")
    Path("mix.toml").write_text("#" * (toml_files.MAX_BYTES + 1))
    assert "too large" in refusal("run mix.toml")
    Path("mix.toml").write_bytes(f"\n{RECIPE}".encode("cp1252"))
    assert "mix.toml, line 2: this is not UTF-8" in refusal("run mix.toml")


def test_what_is_written_reads_back():
    table = {"name": 'a "b"', "parameters": {"play.key_held": 0.1}, "penalties": ["key", "hand"]}
    text = toml_files.toml_text(table, toml_files.RECIPE, "two\nlines")
    assert text.startswith("# two\n# lines\nformat_version = 1\n")
    assert toml_files.read_table(Path(write("out.toml", text)), "recipe") == table


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ("expert:discard=spend-keys,keys_kept=2", {"discard": "suns-first"}),
        ("expert:key_held=1,discard.key_held=10", {"key_held": 50}),
        ("expert:key_held=1", {"play": "expert"}),
    ],
)
def test_overrides_in_two_steps_can_be_typed(first, then):
    made = sim.strategy(first, **then)
    for text in (made.spec, made.name):
        assert sim.strategy(text).fingerprint() == made.fingerprint()


@pytest.mark.parametrize("folder", ["a,b", "a;b=c", "it's, 'so'", "'a", "x='a", '"a",b', "ab:c"])
def test_any_path_can_be_typed(folder):
    path = write(f"{folder}/mix.toml", 'base = "basic"\ndiscard = "random"')
    overriding = sim.strategy(sim.strategy("expert", discard=path), play="basic")
    overridden = sim.strategy(path, play="random")
    for made in (overriding, overridden):
        assert made.policies["discard"] == sim.strategy("random").policies["discard"]
        for text in (made.spec, made.name):
            assert sim.strategy(text).fingerprint() == made.fingerprint()


@pytest.mark.parametrize("value", ['"a,b;c/mix.toml"', " 'a,b;c/mix.toml' "])
def test_a_path_in_an_override_may_be_quoted(value):
    write("a,b;c/mix.toml", 'base = "random"')
    text = f"basic:discard={value},play=first-fit;door={value}"
    assert policies(text) == policies("basic:discard=random,play=first-fit,door=random")
    varied = sim.compare("basic", vary=f"discard={value},first-fit", games=1)
    assert list(varied.grid.discard) == ["a,b;c/mix.toml", "first-fit"]
    assert "in quotes" in refusal("run basic:discard=a,b;c/mix.toml")


def test_a_slots_own_value_is_listed():
    values = sim.parameters("expert:key_held=20,play.key_held=50").set_index("name").value
    assert values.filter(like="key_held").to_dict() == {"key_held": 20, "play.key_held": 50}


def test_tables_do_not_say_where_a_file_lies():
    path = Path(write("deep/mix.toml", 'base = "basic"')).resolve()
    made = sim.strategy(path, discard=path)
    assert made.name == "mix.toml:discard=mix.toml"
    assert sim.strategy(made.spec).fingerprint() == made.fingerprint()
