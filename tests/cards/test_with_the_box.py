"""A card's effects keep to the rules of the modules, are told in full, and need not loop."""

import random

import pytest

import sim
from sim.coach.replay import story
from sim.policy import expansions as x
from sim.policy import name
from tests.cards.samples import HEADER, one_dream, written

ECHO = """
@held(copies=2)
def echo(effect):
    effect.move(DISCARDS, HAND, optional=True)
"""
LOOPS = {
    "takes itself back": ECHO,
    "must take a card": ECHO.replace(", optional=True", ", among=~LOCATIONS"),
    "two take each other": ECHO + ECHO.replace("echo", "reply"),
    "by way of the deck": ECHO.replace("HAND", "TOP"),
    "within one card": """
@dream(copies=2)
def echo(effect):
    while effect.choose("again", "stop") == 0:
        effect.shuffle()
""",
}


def decisions(rules, games):
    """Yield each position of some games, which `expert` plays but for the new cards' choices."""
    dice = random.Random(1)
    for number in range(games):
        game = sim.Game(rules, seed=1, game=number)
        while not game.over:
            yield game
            is_keeper = game.view.decision == x.STORE or game.view.drawn == x.TREASURE_KEEPER
            is_random = game.slot in ("new_card", "which_copy") or is_keeper
            game.step(dice.choice(game.choices) if is_random else game.suggest("expert"))


def test_a_stored_card_is_safe_from_a_confusion():
    met = 0
    for game in decisions(sim.rules("oniverse", confusion=12, denizens=16, nightmares=0), 40):
        view = game.view
        if view.acting and any(view.hand[card] for card in view.side.stored):
            twin, met = game.copy(), met + 1
            while twin.view.acting and not twin.over:
                assert twin.slot == "new_card"
                twin.step(twin.choices[0])
            assert list(twin.view.side.stored) == list(view.side.stored)
    assert met


@pytest.mark.parametrize(("among", "is_thrown"), [("ANY", False), ("bit(x.DEAD_END)", True)])
def test_a_dead_end_is_discarded_alone_only_by_a_card_that_is_about_them(among, is_thrown):
    lines = (f"effect.move(HAND, DISCARDS, among={among})",)
    text = HEADER + "from sim.policy import expansions as x\n@dream(copies=6)\ndef odd(effect):\n"
    cards = written(f"{text}    {lines[0]}\n")
    events = sim.replay("random", seed=1, game="0..39", rules="crossroads", cards=cards)
    moved = set(events.query("event == 'move'").card)
    assert moved
    assert (name(x.DEAD_END) in moved) == is_thrown


@pytest.mark.parametrize("search", ["move(DECK, TOP, KEYS)", "move_all(DECK, DISCARDS, bit(0))"])
def test_a_cards_search_may_free_a_catcher(search):
    rules = sim.rules("dreamcatchers", cards=one_dream(f"effect.{search}"))
    assert any(game.slot == "catcher" and game.view.acting for game in decisions(rules, 3))


def test_a_replaced_hand_is_told():
    events = sim.replay("basic", seed=1, cards=one_dream("effect.replace_hand()"))
    acts = events.index[events.event == "act"]
    assert set(events.event[acts + 1]) == {"replace_hand"}
    game = sim.Game(seed=1, cards="cards.py")
    while not game.over:
        game.step(game.suggest("basic"))
    assert "the odd acts\n  discards the whole hand" in story(game.events)


@pytest.mark.parametrize("end", ["top", "bottom"])
def test_a_look_says_which_end_it_was_and_lists_the_upper_card_first(end):
    rules = sim.rules(cards=one_dream(f"effect.look_at_{end}(4)", "effect.choose('a', 'b')"))
    game = next(game for game in decisions(rules, 1) if game.slot == "new_card")
    look = game.events[-1]
    upper_first = [name(card).replace("new card", "odd") for card in getattr(game.view, end)]
    assert (look["source"], look["seen"]) == (end, upper_first)
    assert f"sees at the {end}, " in story(game.events)


@pytest.mark.parametrize("loop", LOOPS)
@pytest.mark.parametrize("strategy", ["first-fit", "basic", "tabletop", "expert", "learned"])
def test_the_built_in_players_leave_an_optional_loop(strategy, loop):
    cards = written(HEADER + LOOPS[loop])
    games = sim.run(strategy, games=100, seed=1, cards=cards, per_game=True).games
    assert games.turns.max() < 150


def test_a_person_may_go_round_a_loop():
    game = next(
        game
        for game in decisions(sim.rules(cards=written(HEADER + ECHO)), 5)
        if game.slot == "discard" and "echo" in map(repr, game.choices)
    )
    hand = list(game.view.hand)
    for _ in range(5):
        while game.slot != "discard":
            game.step("pass")
        game.step("echo")
        game.step("echo")
    assert list(game.view.hand) == hand


def test_a_card_that_fails_in_advice_does_not_end_the_prompt():
    cards = one_dream("if effect.view.turn > 8:", "    raise ValueError('late')")
    shown, answers = [], iter(["why", "1", "quit"])
    sim.play(seed=1, cards=cards, save="g.json", show=shown.append, ask=lambda _: next(answers))
    assert any("no advice" in text and "ValueError: late" in text for text in shown)
    assert next(answers, None) is None


@pytest.mark.parametrize("wrong", [{"strategy": 3}, {"played_by": 3}, {"cards": 3}, {"cards": [3]}])
def test_an_argument_of_the_wrong_type_is_bad_input(wrong):
    with pytest.raises(sim.InputError, match=r"not (from )?3"):
        sim.advise(seed=1, turn=2, **wrong)
