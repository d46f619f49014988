"""The verbs and plug-ins under co-op and the expansions."""

import re
from pathlib import Path

import pytest

import sim
from sim.coach.replay import story
from sim.experiments.compare import grid
from sim.game.base import OPEN_DOOR
from sim.game.box import BY_NAME, DECISIONS, EXPANSION_SLOTS
from sim.game.new_cards import CHOOSE
from sim.policy import Memory
from sim.runner.recording import play_back
from tests.support.command import onirim, refusal
from tests.support.plugins import games, player, plugin, write

EVERYTHING = sim.rules("all+coop").changes()
INCUBUS = {"incubus": "apprentice"}
EVERY_SLOT = """
    @policy(*EXPANSION_SLOTS)
    def scrambled(view, choice):
        return (choice * 7 + view.deck_size) % 11
"""
BASE_GAME_ONLY = """
    def discard(view, card):
        return (3, 1, 2)[symbol(card)] + (1, 2, 3, 4)[colour(card)]
"""


def events_of(rules, count, strategy="random"):
    its_player = player(strategy, **rules)
    return [play_back(its_player, 1, game).events for game in range(count)]


@pytest.mark.slow
def test_a_replay_tells_every_choice():
    played = events_of(EVERYTHING, 60, "expert") + events_of(EVERYTHING, 200)
    played += events_of(INCUBUS, 5)
    kinds = {event["event"] for events in played for event in events}
    assert kinds >= {"look", "door_missed", "catch", "overload", "premonition", "goal"}
    for events in played:
        told = story(events)
        assert len(re.findall(r"^(Won|Lost) ", told, re.MULTILINE)) == 1
        for event in events:
            if event["event"] == "choice" and BY_NAME[event["decision"]].is_listed:
                assert event["choice"] in told
    for decision in DECISIONS[OPEN_DOOR + 1 : CHOOSE]:  # the later ones have events of their own
        for word in decision.words or ["red sun"]:
            assert decision.sentences.get(word, decision.sentence)


def test_a_replay_names_the_players_and_groups_a_payment():
    told = "\n".join(map(story, events_of(EVERYTHING, 3)))
    assert re.search(r"player 2 drafts [^,\n]+, [^,\n]+, [^,\n]+\n", told)
    assert re.search(r"Turn 1, player 1 .*Turn 2, player 2 ", told, re.DOTALL)
    assert re.search(r"casts paradoxical prophecy\n +removing ([^,\n]+, ){4}[^,\n]+ from", told)


def test_a_charge_is_not_told_as_a_nightmare():
    told = "\n".join(map(story, events_of(INCUBUS, 5)))
    assert told.count("pays for the charge") == told.count("charges the Incubus") > 0
    assert "pays the Nightmare" in told


def test_a_parting_shows_the_expansions_side_of_the_table():
    line = "replay expert --against expert:tower=random --rules towers+book --seed 1 --game 0..3"
    out = onirim(line).out
    assert "at the build decision" in out
    assert re.search(r"Goals +\w+, \w+", out)


@pytest.mark.slow
def test_run_reads_correctly_with_every_expansion():
    out = onirim("run expert --rules all -n 50 --seed 1").out
    assert re.search(r"Doors reached +9 +10 +11 +12 +13\n", out)
    assert "Nightmares" not in out  # cancelled ones are not counted


def test_a_replay_shows_the_shared_cards_and_the_denizens_spent():
    told = "\n".join(map(story, events_of(EVERYTHING, 20, "learned")))
    assert re.search(r"\(shared: [^,)]+, [^,)]+\)", told)
    assert "spends the architect" in told
    assert "spends the chromatic chaos" in told


@pytest.mark.parametrize("base", ["expert", "basic", "random"])
def test_the_default_levels_of_each_slot_are_different_policies(base):
    for slot in EXPANSION_SLOTS:
        varied, _ = grid.varied([sim.strategy(base)], slot)
        assert len({one.policies[slot].policy.function for one in varied}) == len(varied) == 3


def test_varying_a_slot_changes_the_games():
    found = onirim("compare expert --vary tower --rules towers -n 100 --seed 1 --json").json
    assert len({one["mean_turns"] for one in found["strategies"]}) == 3


@pytest.mark.parametrize("line", ["compare --vary swap", "run basic:swap=random --rules towers"])
def test_a_slot_that_the_rules_never_use_is_refused(line):
    assert "never use the swap slot; it needs --rules coop" in refusal(line)


@pytest.mark.slow
@pytest.mark.parametrize("file", ["mine.py", "mine.toml"])
def test_a_file_that_the_rules_never_use_gets_one_notice(file):
    assert onirim(f"new {file} --slot swap").status == 0
    outcome = onirim(f"run {file} -n 5")
    assert (outcome.status, outcome.err.count("swap needs --rules coop")) == (0, 1)


def test_each_slot_can_be_taken_over():
    asked = set()

    def recorder(slot):
        def score(view, choice, rng):
            asked.add((slot, DECISIONS[view.decision].slot))
            return rng.random()

        return score

    for slot in EXPANSION_SLOTS:
        rules = {"incubus": INCUBUS, "new_card": sim.rules("promos").changes()}.get(
            slot, EVERYTHING
        )
        games(sim.strategy("expert", **{slot: recorder(slot)}), True, 5, **rules)
    assert asked == {(slot, slot) for slot in EXPANSION_SLOTS}


@pytest.mark.slow
@pytest.mark.parametrize("rules", [EVERYTHING, INCUBUS])
def test_a_plugin_for_every_slot_plays_alike_compiled_and_interpreted(rules):
    plugin(EVERY_SLOT)
    assert player("mine.py", **rules).is_compiled
    assert games("mine.py", **rules) == games("mine.py", True, **rules) != games("basic", **rules)


@pytest.mark.slow
def test_a_base_game_plugin_gets_a_stand_in():
    plugin(BASE_GAME_ONLY)
    compiled = games("mine.py", **EVERYTHING)
    assert compiled == games("mine.py", True, **EVERYTHING) != games("basic", **EVERYTHING)
    write("bold.py", Path("mine.py").read_text() + "KNOWS_EXPANSIONS = True\n")
    with pytest.raises(sim.PolicyError, match="IndexError"):
        games("bold.py", True, **EVERYTHING)


def test_each_player_has_their_own_memory():
    class Notes(Memory):
        owner: int = -1

    met = set()

    def discard(view, card, memory: Notes):
        met.add((view.player, memory.owner))
        memory.owner = view.player
        return 0

    games(sim.strategy("basic", discard=discard), True, 3, coop=True)
    assert met == {(0, -1), (0, 0), (1, -1), (1, 1)}


def test_a_starter_for_every_slot_plays():
    assert onirim(f"new mine.py --slot {','.join(EXPANSION_SLOTS)}").status == 0
    policies = sim.strategy("mine.py").policies
    assert {policies[slot].policy.name for slot in EXPANSION_SLOTS} == {"mine.py"}
    assert games("mine.py", True, 3, **EVERYTHING)
    assert games("mine.py", True, 3, **INCUBUS)


@pytest.mark.parametrize(
    "helper",
    [
        "def swap(a, b): return b\ndef discard(view, card): return swap(0, card)",
        "def goal(view): return 1\ndef discard(view, card): return card",
        "from helper import goal\ndef discard(view, card): return goal(view, card)",
    ],
)
def test_a_helper_with_a_slots_name_is_refused(helper):
    write("helper.py", "def goal(view, card): return card")
    assert "is the name of a slot. If this is a helper, rename it" in refusal(
        f"run {plugin(helper)}"
    )


def test_a_marked_policy_may_be_called():
    plugin('@policy("swap")\ndef swap(v, c): return c\ndef draft(v, c): return swap(v, c)')
    assert sim.strategy("mine.py").policies["swap"].policy.name == "mine.py"
