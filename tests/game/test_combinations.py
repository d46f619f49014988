"""Properties of every combination of expansions: conservation, secrecy and a fair set-up."""

import random
from collections import Counter, defaultdict
from itertools import combinations, permutations, product

import pytest
from scipy.stats import chisquare

from sim.compiler import each
from sim.game import base, events
from sim.game.box import EXPANSIONS, SETTINGS, Table
from sim.game.cards import PASS, name
from sim.game.events import entries_of, new_log
from sim.game.expansions.coop import SWAP_GIVE
from sim.game.expansions.oniverse import DENIZEN_NAMES
from sim.game.expansions.premonitions import PREMONITIONS
from sim.game.expansions.towers import TOWER_SIDE
from sim.game.modules import LEVELS
from sim.game.outcome import ENDINGS, WON
from sim.game.rules import Rules
from tests.oracle import Dealt, game_class
from tests.support.lockstep import dealt_in
from tests.support.scenario import NUMBERS, cards, numbers, player, position
from tests.support.snapshots import DOOR_NAMES, every_card, of_table
from tests.support.watching import StopWatching, start_from, watched

SIGNIFICANCE = 0.001
EVERY_DENIZEN = Counter(DENIZEN_NAMES * 2)
PLAIN_STRATEGIES = ("random", "first-fit", "basic")


def every_combination(rng, **settings):
    for switches in product((False, True), repeat=len(EXPANSIONS)):
        chosen = (one for one, is_on in zip(EXPANSIONS, switches, strict=True) if is_on)
        levels = {one: rng.choice(LEVELS[1:]) if SETTINGS[one].words else True for one in chosen}
        yield Rules(**levels, **settings, open_hands=rng.random() < 0.5)


def check_view(view, rules, box):
    state = of_table(view)
    found = every_card(state)
    if view.decision == TOWER_SIDE:
        found[name(view.subject)] += 1  # between the hand and the row
    # With all sixteen Denizens accounted for, the view cannot tell which were left out.
    assert found == box
    if rules["coop"] and not rules["open_hands"]:
        assert state["partner"]["hand"] == []


def check_end(played, rules, box):
    found = every_card(of_table(played.last_table, is_view=False))
    assert not found - box
    assert not (box - found) - EVERY_DENIZEN
    assert (box - found).total() == 8 * rules["oniverse"]
    games = played.outcomes
    assert set(games["ending"]) <= set(range(len(ENDINGS)))
    assert (games["doors"][games["ending"] == WON] == rules.doors_to_win).all()
    assert 1 <= games["turns"].min() <= games["turns"].max() <= box.total()


@pytest.mark.slow
@pytest.mark.parametrize("coop", [False, True], ids=["solo", "coop"])
def test_games_end_and_keep_their_cards(coop):
    rule_sets = list(every_combination(random.Random(coop), coop=coop))
    assert len({rules.modules for rules in rule_sets}) == 128
    for seed, rules in enumerate(rule_sets):
        everything = Dealt(denizens=EVERY_DENIZEN.elements())
        box = Counter(game_class(rules)(dict(rules), None, None, everything).deck)

        def watch(view, picked, rules=rules, box=box):
            check_view(view, rules, box)
            return picked

        # The engine fails a game in which a policy answers illegally.
        for strategy in PLAIN_STRATEGIES:
            check_end(player(strategy, rules).play(seed, range(40)), rules, box)
        plain = player(PLAIN_STRATEGIES[seed % 3], rules)
        check_end(watched(plain, watch).play(seed, range(1)), rules, box)


def as_bytes(view):
    table = Table.copy_of(view)
    table._scratch = None
    return table.to_bytes()


def tiny(**settings):
    """Every first hand is one red Sun, so first views differ only by what set-up dealt."""
    counts = {"suns": 0, "moons": 0, "keys": 0, "red_suns": 2, "nightmares": 0}
    return Rules(**counts, hand_size=1, doors_per_colour=1, **settings)


def openings(rules, games):
    """The first view and the log of each of many games."""
    log, views = new_log(events.EVENTS_AND_DECK), []

    def stop(view, _):
        views.append(view)
        raise StopWatching

    for index in range(games):
        log.size = 0
        with pytest.raises(StopWatching):
            watched(player("first-fit", rules), stop).play(1, range(index, index + 1), log=log)
        yield views.pop(), dealt_in(entries_of(log))


def test_a_view_does_not_show_which_denizens_were_dealt():
    dealt = list(openings(tiny(oniverse=True), 50))
    assert len({tuple(sorted(deal.denizens)) for _, deal in dealt}) > 40
    assert len({as_bytes(view) for view, _ in dealt}) == 1


def test_a_view_does_not_show_the_reserve_of_premonitions():
    some, every = (
        openings(tiny(premonitions=True, premonitions_face_up=count), 100) for count in (1, 8)
    )
    views, reserves = defaultdict(set), defaultdict(set)
    for (view, deal), (_, whole_deal) in zip(some, every, strict=True):
        face_up, *reserve = whole_deal.premonitions
        assert deal.premonitions == [face_up]
        views[face_up].add(as_bytes(view))
        reserves[face_up].add(tuple(reserve))
    assert min(map(len, reserves.values())) > 1
    assert {len(same) for same in views.values()} == {1}
    assert len(set().union(*views.values())) == 8


def partners_view(discarded, open_hands, seed):
    """The second player's view after the first has discarded a card, looked and drawn.

    The seed changes what the first player holds, draws and sees, but nothing that lies face up.
    """
    rules = Rules(coop=True, open_hands=open_hands, glyphs=True, towers="on")
    hidden = cards("3 red sun, 3 red moon, 3 blue moon, 3 green sun, 3 green moon, 3 brown moon")
    random.Random(seed).shuffle(hidden)
    hand = ", ".join([discarded, *hidden[:2], "2 blue sun"])
    deck = ", ".join(["brown sun", *hidden[2:]])
    table, views = position(rules, hand=hand, deck=deck), []
    table.partner.hand[NUMBERS["green key"]] = 3
    answers = {
        base.PLAY_CARD: PASS,
        base.DISCARD_CARD: NUMBERS[discarded],
        SWAP_GIVE: PASS,
    }

    def watch(view, _):
        if view.player == 1:
            views.append(view)
            raise StopWatching
        return answers.get(view.decision, next(each(view._options)))

    with pytest.raises(StopWatching):
        watched(player("first-fit", rules), watch).play(
            1, range(1), start_from(table, numbers(deck), 1)
        )
    return as_bytes(views[0])


@pytest.mark.parametrize("discarded", ["brown sun", "red key", "red glyph", "red tower 5"])
def test_closed_hands_hide_the_partners_cards_and_looks(discarded):
    assert len({partners_view(discarded, False, seed) for seed in range(10)}) == 1
    assert len({partners_view(discarded, True, seed) for seed in range(10)}) > 5


def assert_drawn_from(samples, population):
    counts, weights = Counter(samples), Counter(population)
    assert set(counts) <= set(weights)
    expected = [weight * counts.total() / weights.total() for weight in weights.values()]
    assert min(expected) >= 5
    assert chisquare([counts[one] for one in weights], expected).pvalue > SIGNIFICANCE


@pytest.fixture(scope="module")
def deals():
    rules = tiny(book="on", premonitions=True, premonitions_face_up=8, oniverse=True)
    return [deal for _, deal in openings(rules, 2000)]


def test_goals_are_dealt_uniformly(deals):
    assert_drawn_from((tuple(deal.goals) for deal in deals), permutations(DOOR_NAMES))


@pytest.mark.parametrize("place", range(7))
def test_premonitions_are_dealt_uniformly(deals, place):
    pairs = (tuple(deal.premonitions[place : place + 2]) for deal in deals)
    assert_drawn_from(pairs, permutations(PREMONITIONS, 2))


@pytest.mark.parametrize("kinds", [DENIZEN_NAMES[at : at + 2] for at in range(0, 8, 2)], ids=str)
def test_denizens_are_dealt_uniformly(deals, kinds):
    def copies(denizens):
        return tuple(map(denizens.count, kinds))

    every_deal = combinations(DENIZEN_NAMES * 2, 8)
    assert_drawn_from((copies(deal.denizens) for deal in deals), map(copies, every_deal))
