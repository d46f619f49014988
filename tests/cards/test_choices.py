"""The network rates any card's choices, so that a verdict is about the card."""

import shutil
from pathlib import Path

import pytest

import sim
from sim.cards import dream
from sim.policy import KEYS, MOONS, SUNS, bit, of_colour
from sim.policy import expansions as x
from tests.cards.samples import HEADER, written
from tests.support import ROOT
from tests.support.command import onirim

SLOW = pytest.mark.slow
GUESS = """
@dream(copies=5)
def guess(effect):
    labels = {masks}
    named = effect.choose({labels})
    if not effect.look_at_top(2) & labels[named]:
        effect.nightmare()
"""
MASKS = {"sun": "SUNS", "key": "KEYS", "nightmare": "bit(NIGHTMARE)"}
TWINS = """
@held(copies=3)
def prophet(effect):
    effect.prophecy()

@held(copies=3)
def scout(effect):
    effect.look_at_top(5)
    effect.move(SEEN, DISCARDS)
    effect.move_all(SEEN, TOP)
"""


def guess(*labels):
    masks = f"({', '.join(MASKS[label] for label in labels)})"
    return written(HEADER + GUESS.format(masks=masks, labels=", ".join(map(repr, labels))))


def won(strategy, rules, games):
    return sim.run(strategy, rules=rules, games=games, seed=1, per_game=True).games.won.to_numpy(
        int
    )


def test_it_names_what_the_deck_most_likely_shows():
    events = sim.replay("basic", seed=1, game="0..59", cards=guess("key", "nightmare", "sun"))
    early = events.query("event == 'choose' and turn < 12")
    assert len(early) > 50
    assert (early.choice == "sun").mean() > 0.9


def test_it_names_what_is_known_to_lie_there():
    @dream(copies=8)
    def recall(effect):
        effect.look_at_bottom(1)
        effect.look_at_top(1)  # so that the bottom is seen anew
        named = effect.choose("red", "blue", "green", "brown")
        if not effect.look_at_bottom(1) & of_colour(named):
            effect.replace_hand()

    named = set()
    for number in range(10):
        game = sim.Game(seed=1, game=number, cards=recall)
        while not game.over and game.view.turn < 15:
            choice, view = game.suggest("basic"), game.view
            lowest = list(view.bottom)[-1] if view.decision == x.CHOOSE else 63
            if bit(lowest) & (SUNS | MOONS | KEYS) and view.keys_in_hand > 1:
                assert bit(lowest) & of_colour(choice)
                named.add(int(choice))
            game.step(choice)
    assert len(named) > 1


@pytest.mark.parametrize("strategy", ["basic", "tabletop", "expert"])
def test_the_order_of_labels_changes_no_game(strategy):
    first = won(strategy, sim.rules(cards=guess("sun", "key", "nightmare")), 300)
    assert (won(strategy, sim.rules(cards=guess("nightmare", "key", "sun")), 300) == first).all()


def test_only_first_fit_takes_the_first_label():
    events = sim.replay("first-fit", seed=1, game="0..9", cards=guess("key", "sun"))
    assert set(events.query("event == 'choose'").choice) == {"key"}


def test_the_output_says_who_made_the_choices():
    line = f"compare basic first-fit -n 20 --seed 1 --cards {guess('sun', 'key')} --out out"
    sentence = "For basic, the network of learned makes any choice"
    assert sentence in onirim(line).out
    assert sentence in Path("out/report.html").read_text("utf-8")
    assert sentence in onirim("replay basic --seed 1 --cards cards.py").err
    assert "network" not in onirim("run basic -n 20").out


@SLOW
@pytest.mark.parametrize(
    ("strategy", "games", "gap"), [("basic", 20_000, 0.015), ("learned", 3000, 0.035)]
)
def test_two_spellings_of_a_card_are_worth_about_the_same(strategy, games, gap):
    rules = sim.rules(cards=written(HEADER + TWINS), nightmares=13)
    prophet, scout = (
        won(strategy, rules.replace(**{out: 0}), games) for out in ("scout", "prophet")
    )
    assert prophet.mean() > won(strategy, sim.rules(nightmares=13), games).mean() + 0.05
    assert scout.mean() == pytest.approx(prophet.mean(), abs=gap)


@SLOW
def test_no_short_rule_for_the_sphinx_beats_the_network():
    rule = """
BASE = WEIGHTS = "learned"
KNOWS_EXPANSIONS = True

@picks
def new_card(view, search, network):
    if count(view.choices) < 6:
        return search.foreseen_choice(network)
    best, most = 0, -1
    for hue in COLOURS:
        matches = view.in_deck(hue)
        for known in view.bottom:
            matches += 100 * (colour(known) == hue)
        if matches > most:
            best, most = hue, matches
    return best
"""
    file, rules = written(HEADER + rule, "rule.py"), sim.rules(sphinx=4, nightmares=12)
    pair = sim.compare(file, "learned", rules=rules, games=2000, seed=1).pairs
    assert pair.ci_high[0] < 0.04


@SLOW
def test_the_invented_cards_keep_their_contract():
    cards = shutil.copy(Path(__file__).with_name("invented.py"), "cards.py")
    assert sim.check("learned", cards=cards, games=20, seed=1).passed.all()


def test_a_copy_of_a_built_in_borrows_the_network_too():
    copy = shutil.copy(ROOT / "strategies" / "basic.py", "mine.py")
    assert (won(copy, "promos", 20) == won("basic", "promos", 20)).all()
