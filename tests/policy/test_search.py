"""The `search` argument of a policy."""

import random

import pytest

import sim
from sim.game.box import MODULES
from sim.policy import MOON, RED, SUN, card_of, symbol
from tests.support.command import onirim, refusal
from tests.support.plugins import DOCS, compiled_games, games, player, plugin, write

EXAMPLE = DOCS / "examples" / "flat_search.py"

# Its pick is a hash of all that some deals show, so any leak at all would change it.
SNOOP = """
    ROLL_OUT = "first-fit"
    KNOWS_EXPANSIONS = True
    @picks
    @policy(*BASE_SLOTS, *EXPANSION_SLOTS)
    def snoop(view, search):
        deal = search.sample()
        twin = deal.copy()
        twin.resample()
        deal.resample_with(first(view.choices), 1)
        total = twin.roll_out()
        for _ in range(25):
            if deal.over:
                break
            shown = deal.view
            total = (31 * total + shown.held + shown.premonitions + shown.drawn) % 1009
            deal.step(first(shown.choices))
        total %= count(view.choices)
        for choice in each(view.choices):
            if total == 0:
                return choice
            total -= 1
        return PASS
"""
RULE_SETS = [
    sim.rules("incubus-apprentice" if one == "incubus" else one) for one in ("base", *MODULES)
]
RULE_SETS += [sim.rules(preset, open_hands=False) for preset in ("coop", "all+coop")]


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULE_SETS, ids=str)
def test_hidden_cards_change_no_decision_of_a_search(rules):
    snoop, rng, varied = sim.strategy(plugin(SNOOP)), random.Random(1), 0
    assert player(snoop, **rules).is_compiled
    for number in range(3):
        game = sim.Game(rules, seed=1, game=number)
        while not game.over:
            choice = game.suggest(snoop)
            assert [game.resample(seed).suggest(snoop) for seed in (1, 2)] == [choice] * 2
            varied += choice != game.choices[0]
            game.step(rng.choice(game.choices))
    assert varied > 50


@pytest.mark.slow
@pytest.mark.parametrize("strategy", ["learned", "master:effort=1"])
@pytest.mark.parametrize("rules", RULE_SETS, ids=str)
def test_hidden_cards_change_no_decision_of_the_strong_players(rules, strategy):
    player, rng, decisions = sim.strategy(strategy), random.Random(1), 0
    for number in range(3 if strategy == "learned" else 1):
        game = sim.Game(rules, seed=2, game=number)
        while not game.over:
            choice, decisions = game.suggest(player), decisions + 1
            assert game.resample(decisions).suggest(player) == choice
            game.step(choice if rng.random() < 0.9 else rng.choice(game.choices))
    assert decisions > 30


def test_a_chosen_next_card_is_the_one_that_is_drawn():
    drawn = []

    def discard(view, card, search):
        if view.unseen(wanted := card_of(RED, SUN)) and not len(view.top) and symbol(card) == MOON:
            deal = search.sample_with(wanted)
            deal.step(card)
            drawn.append(deal.view.hand[wanted] - view.hand[wanted])
        return 0

    games(sim.strategy("basic", discard=discard), True, count=3)
    assert set(drawn) == {1}


def test_a_numbered_deal_is_the_same_each_time_and_begins_with_its_card():
    hands = {}

    def discard(view, card, search):
        if view.unseen(wanted := card_of(RED, SUN)) and not len(view.top) and symbol(card) == MOON:
            for number in 1, 2, 1:
                deal = search.sample()
                deal.resample_with(wanted, number)
                deal.step(card)
                assert deal.view.hand[wanted] == view.hand[wanted] + 1
                deal.play_until(view.turn + 5)
                assert hands.setdefault((view.turn, card, number), deal.view.held) == deal.view.held
        return 0

    games(sim.strategy("basic", discard=discard, roll_out="basic"), True, count=1)
    assert any(held != hands[turn, card, 1] for (turn, card, _), held in hands.items())


@pytest.mark.slow
@pytest.mark.parametrize("rules", [sim.Rules(), RULE_SETS[-1]], ids=str)
def test_a_search_plays_the_same_compiled_and_interpreted(rules):
    plugin(SNOOP)
    assert games("mine.py", count=2, **rules) == games("mine.py", True, count=2, **rules)


@pytest.mark.slow
def test_the_manuals_flat_search_clearly_beats_the_strategy_that_it_rolls_out_with():
    assert len(EXAMPLE.read_text().splitlines()) <= 16
    assert EXAMPLE.read_text() in (DOCS / "plugins.md").read_text()
    pair = sim.compare(str(EXAMPLE), "basic", games=120, seed=1, progress=False).pairs.iloc[0]
    assert pair.ci_low > 0.03


def test_each_choice_meets_the_same_deals_and_a_roll_out_leaves_one_as_it_was():
    shown = []

    def play(view, card, search):
        deal = search.sample()
        assert deal.roll_out() == deal.roll_out()
        assert deal.view.choices == view.choices
        deal.step(sim.policy.first(view.choices))
        shown.append((view.turn, deal.view.held))
        return 0

    games(sim.strategy("basic", play=play, roll_out="random"), True, count=1)
    assert len(set(shown)) == len({turn for turn, _ in shown}) < len(shown)


@pytest.mark.slow
def test_a_search_may_roll_out_with_a_strategy_that_searches():
    text = EXAMPLE.read_text().replace("100", "1").replace("*BASE_SLOTS", "'nightmare'")
    write("inner.py", text)
    write("outer.py", text + "ROLL_OUT = 'inner.py'\n")
    assert compiled_games("outer.py") == games("outer.py", True) != games("inner.py")
    assert games("inner.py:roll_out=inner.py") == games("outer.py")


def test_another_roll_out_strategy_makes_another_job():
    plugin(SNOOP)
    first, second = sim.strategy("mine.py"), sim.strategy("mine.py:roll_out=basic")
    assert first.fingerprint() != second.fingerprint()
    assert first.describe(sim.Rules())["policies"] != second.describe(sim.Rules())["policies"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("top", "slip", "complaint"),
    [
        ("", "search.sample().roll_out()", "line 5: ValueError: name the strategy that rolls out"),
        ("", "search.sample().step(NIGHTMARE)", "needs one of deal.view.choices"),
        ("", "[search.sample() for _ in range(5000)]", "too many deals"),
        ("", "search.sample().start", "no attribute 'start'"),
        ("ROLL_OUT = 'bad.py'", "search.sample().roll_out()", "bad.py, line 3: IndexError"),
    ],
)
def test_a_slip_in_a_search_is_explained(top, slip, complaint):
    plugin("def discard(view, card): return view.top[99]", "bad.py")
    plugin(f"{top or 'pass'}\ndef play(view, card, search):\n    {slip}\n    return 0")
    outcome = onirim("replay mine.py --seed 1")
    assert (outcome.status, complaint in outcome.err) == (1, True), outcome.err


@pytest.mark.parametrize(("named", "cause"), [("basik", "'basic'"), ("mine.py", "built on itself")])
def test_a_bad_roll_out_strategy_is_refused(named, cause):
    plugin(SNOOP.replace("first-fit", named))
    assert cause in refusal("run mine.py")


def test_live_counts_the_hand_the_deck_and_limbo():
    game, red_sun, in_limbo = sim.Game(seed=1), card_of(RED, SUN), 0
    while not game.over:
        view = game.view
        assert view.live(red_sun) == 9 - view.discards[red_sun] - [*view.labyrinth].count(red_sun)
        assert view.live(sim.policy.NIGHTMARE) == view.nightmares_left
        in_limbo += view.limbo[sim.policy.NIGHTMARE]
        game.step(game.suggest("random"))
    assert in_limbo
    assert view.live(-1) == view.live(99) == 0
