"""What a designer's card can and cannot do to a game."""

import random
from collections import Counter

import pytest

import sim
from sim.cards import Effect, dream
from sim.game.cards import NEW_CARDS, NIGHTMARE
from sim.runner.player import Player
from tests.cards.samples import HEADER, JUGGLERS, one_dream, written
from tests.support.command import onirim
from tests.support.snapshots import every_card, of_table

MIXES = ["base", "all", "coop+oniverse", "incubus-apprentice"]


def closed(rules, cards):
    return sim.rules(rules, cards=cards, open_hands="coop" not in rules)


@pytest.mark.parametrize("rules", ["base", "glyphs+crossroads+towers+book+dreamcatchers+coop"])
def test_no_effect_loses_or_copies_a_card(rules):
    its_rules, dice, moves = sim.rules(rules, cards=written(JUGGLERS)), random.Random(1), set()
    for number in range(40):
        game = sim.Game(its_rules, seed=1, game=number)
        cards = every_card(of_table(game.view))
        assert cards.total() == its_rules.deck.total()
        while not game.over:
            game.step(dice.choice(game.choices))
            assert every_card(of_table(game.view)) == cards or game.slot == "tower"
            assert game.view.cards_in_hand <= 5 or not game.view.turn
        moves |= {(one["source"], one["target"]) for one in game.events if one["event"] == "move"}
    assert len(moves) > 15


@pytest.mark.parametrize("rules", MIXES)
def test_a_cards_choices_do_not_depend_on_what_is_hidden(rules):
    its_rules, dice, asked = closed(rules, written(JUGGLERS)), random.Random(2), 0
    for number in range(6):
        game = sim.Game(its_rules, seed=1, game=number)
        while not game.over:
            if game.slot == "new_card":
                twin, asked = game.resample(dice.randrange(1000)), asked + 1
                assert twin.suggest("learned") == game.suggest("learned")
                assert twin._start().reach(1, number).view.to_bytes() == game.view.to_bytes()
            game.step(dice.choice(game.choices))
    assert asked > 30


def test_a_card_sees_only_the_players_view(capsys):
    @dream(copies=6)
    def spy(effect: Effect) -> None:
        print(sum(effect.view.partner.hand), sum(effect.view.deck) - effect.view.deck_size)

    sim.run("basic", games=10, seed=1, workers=1, rules=closed("coop+oniverse", spy))
    # The deck's counts hold the partner's 3 cards and the 8 unused Denizens.
    assert set(capsys.readouterr().out.splitlines()) == {"0 11"}


@pytest.mark.parametrize("rules", MIXES)
@pytest.mark.parametrize(("strategy", "games"), [("random", 30), ("first-fit", 30), ("expert", 1)])
def test_compiled_cards_play_as_python_does(strategy, games, rules):
    its_rules, player = closed(rules, written(JUGGLERS)), sim.strategy(strategy)
    fast, slow = Player(player, its_rules), Player(player, its_rules)
    slow.opening = Player(player, its_rules, True).opening
    assert (fast.play(1, range(games)).outcomes == slow.play(1, range(games)).outcomes).all()
    assert (fast.is_compiled, slow.is_compiled) == (True, False)


def test_dreams_that_only_charge_a_penalty_are_nightmares():
    cards = written(HEADER + "@dream(copies=2)\ndef bad(effect):\n    effect.nightmare()\n")
    ours, theirs = (
        sim.run("random", games=40_000, seed=1, **rules).summary.iloc[0]
        for rules in ({"cards": cards}, {"rules": {"nightmares": 12}})
    )
    for figure in ("doors", "turns", "nightmares"):
        error = 3.3 * 2**0.5 * ours[f"se_{figure}"]
        assert ours[f"mean_{figure}"] == pytest.approx(theirs[f"mean_{figure}"], abs=error)


def test_a_dream_acts_only_in_a_refill_and_a_held_card_only_as_the_action():
    events = sim.replay("random", seed=1, game="0..59", cards=written())
    acts = events.index[events.event == "act"]
    causes = Counter(
        zip(events.event[acts - 1], events.card[acts - 1], events.card[acts], strict=True)
    )
    assert set(causes) == {("draw", "riddle", "riddle"), ("discard", "black cat", "black cat")}
    assert (
        len(events.query("event == 'draw' and card == 'riddle'"))
        > causes["draw", "riddle", "riddle"]
    )
    assert (
        len(events.query("event == 'discard' and card == 'black cat'"))
        == len(acts) - causes["draw", "riddle", "riddle"]
    )
    assert "black cat" not in set(events.card[events.event == "play"])


def test_a_card_with_no_copies_leaves_the_base_game():
    rules = sim.rules(cards=written(), riddle=0, black_cat=0)
    assert (rules, rules.is_expanded) == (sim.Rules(), False)
    assert sim.rules(cards="cards.py").deck - sim.Rules().deck == dict(
        zip(NEW_CARDS, (2, 3), strict=False)
    )


def test_the_promos_add_fourteen_provisional_dreams():
    added = sim.rules("promos").deck - sim.Rules().deck
    assert (added[NIGHTMARE], added.total()) == (2, 14)
    assert sim.presets().set_index("name").standing["promos"] == "provisional"


@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        (["effect.prophecy()", "1 // (effect.view.turn < 5)"], 7, "ZeroDivisionError"),
        (["while True:", "    pass"], "[67]", "may never end"),
        (["while True: pass"], 6, "may never end"),
        (["while True:", "    effect.shuffle()"], 7, "1,000 effects"),
        (["effect.move(TOP, HAND)"], 6, "look first"),
        (["effect.choose('a', 'a')"], 6, "different labels"),
        (["effect.choose('a\\nb', 'c')"], 6, "one line"),
        (["effect.look_at_top(50)"], 6, "at most 40"),
        (["effect.view.hand[0] = 3"], 6, "read-only"),
        (["effect.nightmar()"], 6, "did you mean 'nightmare'"),
    ],
)
def test_a_card_that_fails_stops_the_job_with_its_name_line_and_game(lines, line, cause):
    pattern = (
        rf"the card odd failed in game \d+ of seed 1, turn \d+: cards.py, line {line}: .*{cause}"
    )
    with pytest.raises(sim.PolicyError, match=pattern):
        sim.run("basic", games=200, seed=1, cards=one_dream(*lines))


def test_a_failure_in_a_look_ahead_or_a_prompt_is_reported_too():
    cards = one_dream("if effect.choose('safe', 'broken'):", "    raise ValueError('no')")
    assert sim.run("first-fit", games=50, seed=1, cards=cards).summary.games[0] == 50
    failed = onirim(f"run learned -n 50 --seed 1 --cards {cards} --out out")
    assert (failed.status, "line 7: ValueError: no" in failed.err) == (1, True)
    game = sim.Game(seed=1, cards=cards)
    while game.slot != "new_card":
        game.step(game.suggest("basic"))
    with pytest.raises(sim.PolicyError, match="line 7"):
        game.step("broken")
    game.step("safe")


def test_where_compiled_code_gives_up_python_plays_the_same_games(caplog):
    def summary(test):
        cards = one_dream(f"if {test}:", "    effect.nightmare()")
        return sim.run("basic", games=300, seed=1, cards=cards, per_game=True).games

    assert summary("(1 << effect.view.deck_size + 10) > 1 << 40").equals(
        summary("effect.view.deck_size > 30")
    )
    assert "cannot always run compiled" in caplog.text


@pytest.mark.parametrize(
    ("without", "rules", "sign"),
    [
        ("cyclobot+Hammer Bird", "oniverse", "cyclobot|hammer bird"),
        ("two-red,five_doors", "premonitions", "two red|five doors"),
        ("parallel-planning", "book", "parallel planning"),
    ],
)
def test_what_is_left_out_never_shows(without, rules, sign):
    def count(**settings):
        events = sim.replay("expert", seed=1, game="0..39", rules=sim.rules(rules, **settings))
        words = (
            events[["card", "choice", "premonition"]]
            .astype(object)
            .fillna("")
            .agg(" ".join, axis=1)
        )
        return words.str.contains(sign).sum()

    assert count(without=without) == 0 < count()


def test_other_denizens_take_the_place_of_those_left_out():
    def deck(without):
        return sim.Game(sim.rules("oniverse", without=without), seed=1).view.deck_size

    all_but_three = "architect+cyclobot+mirror+hammer-bird+harpoon-hunter"
    assert (deck("mirror"), deck(all_but_three)) == (deck("none"), deck("none") - 2)
    with pytest.raises(sim.InputError, match="add --rules oniverse"):
        sim.rules(without="mirror")
