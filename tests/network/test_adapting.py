"""One function says which network plays a rule set."""

import random
from itertools import islice

import pytest

import sim
from sim.game.box import SETTINGS
from sim.network import mixtures
from sim.runner import adapting
from tests.cards.samples import written
from tests.support.plugins import games

SHIPPED = sim.strategy("learned").networks


def test_every_rule_set_is_covered_by_its_centre():
    dice, cards, covered = random.Random(1), sim.rules(cards=written()).cards, 0
    for _ in range(300):
        names = dice.sample(mixtures.NUMBERS, 2)
        changes = {name: dice.randint(*SETTINGS[name].limits) for name in names}
        changes |= {"riddle": dice.randrange(20), "black_cat": dice.randrange(2)}
        try:
            preset = dice.choice(("base", "book-hard", "coop+towers", "incubus-apprentice"))
            rules = sim.rules(preset, cards=cards, **changes)
        except sim.InputError:
            continue
        assert mixtures.covers(mixtures.HOUSE, mixtures.centre(rules), rules), rules
        covered += 1
    assert covered > 150


def test_rule_sets_that_are_alike_share_a_centre_whose_games_span_them():
    centres = {mixtures.centre(sim.rules(nightmares=n, hand_size=n % 3 + 4)) for n in range(21, 42)}
    (centre,) = centres
    drawn = islice(mixtures.draws(mixtures.HOUSE, centre, 1), 500)
    assert {rules["nightmares"] for rules in drawn} == set(range(21, 42))
    with_cards = sim.rules(cards=written())
    assert len({mixtures.centre(with_cards.replace(riddle=n)) for n in range(7)}) == 1


@pytest.mark.parametrize("preset", sim.presets().name)
def test_no_preset_waits_for_training(preset):
    assert not SHIPPED.must_adapt(sim.rules(preset))


@pytest.mark.parametrize("novelty", ["cards", "house rule"])
def test_every_verb_plays_the_same_adapted_network(novelty, monkeypatch, caplog):
    monkeypatch.setattr(adapting, "SEED", random.randrange(10**9))  # which no cache has met
    rules = sim.rules(cards=written()) if novelty == "cards" else sim.rules(hand_size=8)
    options = {"rules": rules, "seed": 1}
    run = sim.run("learned", games=20, per_game=True, out="out", **options)
    kept = sim.run("learned:weights=out/adapted-1.npz", games=20, per_game=True, **options)
    assert run.games.turns.equals(kept.games.turns)
    assert set(run.summary.tuned_for_other_rules) == set(kept.summary.tuned_for_other_rules) == {""}
    ends = sim.replay("learned", game="0..19", **options).query("event == 'end'")
    assert list(ends.turns) == list(run.games.turns)
    game = sim.Game(rules, seed=1)
    while not game.over:
        game.step(game.suggest("learned"))
    assert game.view.turn == run.games.turns[0]
    reviews = (
        sim.review("basic", judge=judge, **options)
        for judge in ("learned", "learned:weights=out/adapted-1.npz")
    )
    assert next(reviews).equals(next(reviews))
    assert caplog.text.count("Adapting the network") == 1


def test_a_users_own_network_and_a_borrowed_one_play_as_they_are(caplog):
    solo = SHIPPED.sources[1]
    own = sim.run(sim.strategy("learned", weights=solo), rules={"nightmares": 44}, games=5, seed=1)
    assert "usual house rules" in own.summary.tuned_for_other_rules[0]
    sim.run("basic", rules=sim.rules(cards=written(), nightmares=44), games=5, seed=1)
    assert "Adapting" not in caplog.text


@pytest.mark.parametrize("skill", [0.1, 0.4, 0.7, 0.9])
def test_fallible_wins_its_share_of_base_games(skill):
    won = sim.run(f"fallible:skill={skill}", games=10_000, seed=2027).summary.win_rate[0]
    assert won == pytest.approx(skill, abs=0.015)


def test_fallible_is_repeatable_and_the_same_as_plain_python():
    assert games("fallible") == games("fallible:skill=0.7") != games("fallible:skill=0.5")
    assert sim.check("fallible", rules="book+towers", games=20, seed=1).passed.all()
