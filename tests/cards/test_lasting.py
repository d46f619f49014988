"""Cards that stay, rules, triggers, counters, piles, goals, Locations and parameters."""

import json
import pickle
import re
from collections import Counter
from pathlib import Path

import pytest

import sim
from sim.cards import DOOR_GAINED, dream, when
from sim.coach.replay import story
from sim.game import formatting
from sim.policy import first, picks
from sim.runner.player import Player
from tests.cards.samples import cards, example, games
from tests.support import EXAMPLE_CARDS
from tests.support.command import onirim, refusal

EXAMPLES = sorted(EXAMPLE_CARDS.glob("*.py"))
INCUBUS = """
@when(ACTION)
def little_incubus(effect, price=1):
    if effect.counter or effect.count(DECK, LOCATIONS) < price or not effect.offer("charge"):
        return
    while effect.count(PILE) < price:
        effect.look_at_top(1)
        if effect.move(SEEN, PILE, LOCATIONS) == NO_CARD:
            effect.move(SEEN, LIMBO)
    effect.add(1)
    effect.nightmare()


@when(NIGHTMARE_DRAWN, of=little_incubus)
def cancel(effect):
    if effect.counter and effect.offer("use the incubus"):
        effect.add(-1)
        effect.move_all(PILE, DISCARDS)
"""


@picks
def takes_every_offer(view):
    return first(view.choices)


def events(rules, count=30, strategy="basic"):
    return sim.replay(strategy, seed=1, game=range(count), rules=rules)


@pytest.mark.parametrize("file", EXAMPLES, ids=lambda file: file.stem)
def test_each_example_is_short_compiles_and_keeps_the_contract(file):
    assert len(file.read_text().splitlines()) <= 20
    assert sim.check(file, games=60, seed=1).passed.all()
    assert Player(sim.strategy("first-fit"), sim.rules(cards=file)).is_compiled


def test_a_card_stays_and_loses_the_game_by_its_parameter():
    result = sim.sweep(
        {"hourglass_limit": "1..4"},
        strategies="basic",
        cards=example("hourglass"),
        games=400,
        seed=1,
    )
    assert result.sweep.win_rate.is_monotonic_increasing
    assert result.sweep.win_rate.iloc[0] < result.sweep.win_rate.iloc[-1] - 0.2
    rules = sim.rules(cards=example("hourglass"), hourglass_limit=2)
    run = sim.run("basic", rules=rules, games=200, seed=1, per_game=True)
    lost = run.losses.set_index("cause").games["hourglass"]
    assert lost == (run.games.ending == "hourglass").sum() > 100
    for _, game in events(rules).groupby("game"):
        assert (game.ending.iloc[-1] == "hourglass") == ((game.event == "stay").sum() == 2)


def test_a_passive_effect_lasts_while_its_card_is_on_the_table_and_an_offer_cancels():
    rules, sizes = sim.rules(cards=example("lantern")), Counter()
    for game in games(rules):
        view = game.view
        assert view.rules.hand_size == 5 + view.on_table[0]
        sizes[view.cards_in_hand] += game.slot == "play"
        if game.slot == "new_card":
            after = game.copy()
            after.step("give up a lantern")
            spent = after.events[len(game.events) :]
            assert [one["event"] for one in spent[:3]] == ["act", "choose", "spend"]
            assert after.view.discards[sim.policy.NIGHTMARE] > view.discards[sim.policy.NIGHTMARE]
            assert "nightmare" not in [one["event"] for one in spent[3:4]]
    assert sizes[5]
    assert sizes[6]


def test_a_cards_trigger_acts_only_while_it_is_on_the_table():
    for _, game in events(sim.rules(cards=example("echo"))).groupby("game"):
        has_stayed = (game.event == "stay").cumsum() > 0
        doors = game.event == "door"
        assert not (game.event == "look")[~has_stayed].any()
        assert (game.event == "look").sum() in range(
            (doors & has_stayed).sum() - 1, 9 + doors.sum()
        )


def test_a_new_penalty_replaces_the_usual_one_and_the_run_is_counted_again():
    met = 0
    for game in games(sim.rules(cards=example("cave_in"))):
        if game.slot == "new_card":
            laid, after = list(game.view.labyrinth), game.copy()
            after.step(0)
            kinds = [one["event"] for one in after.events[len(game.events) :]]
            assert kinds[:4] == ["act", "choose", "move", "move"]
            assert kinds[4] != "nightmare"
            if (
                not after.view.acting
                and after.view.turn <= game.view.turn + 1
                and "move" not in kinds[4:]
            ):
                assert list(after.view.labyrinth) == laid[:-2]
                assert after.view.last_symbol == sim.policy.symbol(
                    [sim.policy.NIGHTMARE, *laid][-3]
                )
                met += 1
    assert met


def test_a_goal_is_needed_to_win_and_the_tables_name_it():
    rules = sim.rules(cards=example("ninth_door"), nightmares=0, series_length=1)
    run = sim.run("first-fit", rules=rules, games=200, seed=1)
    assert run.losses.set_index("cause").games["every Door held, but not the ninth door"] >= 5
    by_game = events(rules, 200, "first-fit").groupby("game")
    is_complete = by_game.event.apply(lambda kinds: "complete" in set(kinds))
    assert by_game.won.last().any()
    assert is_complete[by_game.won.last().astype(bool)].all()
    assert "Ninth door  needed to win" in repr(sim.Game(rules, seed=1))


def test_a_counter_is_told_and_shown():
    game = sim.Game(seed=1, cards=example("pawn"))
    game.step("pass")
    game.step(game.choices[0])
    assert "the pawn now counts 1" in story(game.events)
    assert formatting.position(game.view)["expansions"]["pawn"] == ["counts 1"]


def test_new_locations_are_played_like_any_other():
    table = events(sim.rules(cards=example("stars"), nightmares=0), 60, "first-fit")
    played = set(table.query("event == 'play'").card)
    assert {"red star", "brown star", "eclipse"} <= played
    assert not [card for card in table.card.dropna() if re.search("glyph|crossroad", card)]
    series = [
        list(game.query("event in ('play', 'door') and by != 'key'").card)
        for _, game in table.assign(by=table.by.fillna("")).groupby("game")
    ]
    before_doors = {
        one
        for laid in series
        for at, card in enumerate(laid)
        if "door" in card
        for one in laid[at - 3 : at]
    }
    assert {"eclipse", "red star"} <= before_doors


@pytest.mark.parametrize("module", ["glyphs", "crossroads"])
def test_a_location_that_a_module_has_the_place_of_is_refused(module):
    assert f"cannot join {module}" in refusal(f"run --rules {module} --cards {example('stars')}")


@pytest.mark.parametrize(("level", "price"), [("apprentice", 1), ("true-dreamwalker", 2)])
def test_the_incubus_as_a_designers_file_plays_the_built_in_ones_games(level, price):
    own = sim.rules(cards=cards(INCUBUS), little_incubus_price=price)
    eager = sim.strategy("first-fit", incubus=takes_every_offer)
    built_in = Player(eager, sim.rules(f"incubus-{level}")).play(1, range(3000)).outcomes
    written_out = Player(sim.strategy("first-fit"), own).play(1, range(3000)).outcomes
    assert (built_in == written_out).all()
    assert built_in["paid"].any()


def test_moments_come_in_their_order_and_triggers_in_that_of_their_owners():
    moments = "TURN_ENDS", "TURN_BEGINS", "CARD_DISCARDED", "ACTION", "SET_UP", "TURN_BEGINS"
    text = "".join(
        f"@when({moment})\ndef rule_{number}(effect):\n    effect.add(1)\n"
        for number, moment in enumerate(moments)
    )
    game = sim.Game(seed=1, cards=cards(text))
    game.step("pass")
    game.step(next(one for one in game.choices if "key" not in repr(one)))
    while game.view.turn == 1:
        game.step(game.suggest("basic"))
    counted = [int(one["card"][-1]) for one in game.events if one["event"] == "count"]
    assert counted == [4, 1, 5, 3, 2, 0, 1, 5, 3]


def test_a_gained_door_sets_off_triggers_and_can_win():
    gift = """
@when(TURN_BEGINS)
def gift(effect):
    effect.move(DECK, GAINED, among=DOORS)
    effect.add(1)

@when(DOOR_GAINED)
def tally(effect):
    effect.add(effect.card)
"""
    table = events(sim.rules(cards=cards(gift), nightmares=0), 5)
    assert table.query("event == 'end'").won.all()
    assert table.query("event == 'end'").turns.max() <= 8
    told = table[table.event.isin(["door", "count"])].head(3)
    assert list(told.card[1:]) == ["tally", "gift"]
    assert (told.by.iloc[0], sim.policy.name(told["count"].iloc[1])) == (
        "effect",
        told.card.iloc[0],
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "@when(DOOR_GAINED)\ndef again(effect):\n    effect.move(GAINED, LIMBO)\n"
            "    effect.move(LIMBO, GAINED)\n",
            "the rule again failed .* the chain may never end",
        ),
        (
            "@when(ACTION)\ndef idle(effect):\n    effect.instead()\n",
            "the rule idle .* may never end",
        ),
        ("@when(SET_UP)\ndef odd(effect):\n    effect.stay()\n", "@dream or @held can stay"),
        ("@when(SET_UP)\ndef odd(effect):\n    effect.instead()\n", "instead.. is for the moments"),
        ("@when(SET_UP)\ndef odd(effect):\n    effect.move_all(DECK, PILE)\n", "piles can hold 46"),
    ],
)
def test_a_rule_that_goes_wrong_is_stopped_by_name(text, cause):
    with pytest.raises(sim.PolicyError, match=cause):
        sim.run("expert", cards=cards(text), games=5, seed=1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("@when\ndef odd(effect): pass", "name a moment"),
        ("@dream\ndef odd(effect, share=0.5): pass", "give share a default"),
        ("@dream\ndef hand(effect): pass", "cannot be called hand"),
        ("@dream(goal=True)\ndef odd(effect): pass", "nothing calls effect.complete()"),
        (
            "@dream\ndef prophecy(effect, size=3): pass",
            "two settings would be called prophecy_size",
        ),
        ("@dream(changes={'hand': 1})\ndef odd(effect): pass", "did you mean 'hand_size'"),
        ("@when(SET_UP, of=len)\ndef odd(effect): pass", "of= takes the function of a card"),
        ("@location(symbol=SUN)\ndef odd(effect): pass", "only a wild Location takes a symbol"),
    ],
)
def test_a_bad_declaration_is_refused_with_its_cause(text, cause):
    assert cause in refusal(f"run --cards {cards(text)}")


def test_a_hand_that_a_trigger_empties_has_no_action():
    text = "@when(TURN_BEGINS)\ndef gale(effect):\n    effect.move_all(HAND, DISCARDS)\n"
    assert "play" not in set(events(sim.rules(cards=cards(text)), 3).event)


def test_twelve_kinds_of_card_are_told_apart():
    names = [f"card_{letter}" for letter in "abcdefghijkl"]
    text = "def act(effect):\n    effect.stay()\n" + "".join(
        f"@{'held' if place % 2 else 'dream'}(copies=2)\ndef {name}(effect):\n    act(effect)\n"
        for place, name in enumerate(names)
    )
    rules = sim.rules("towers", cards=cards(text))
    table = sim.replay("random", seed=1, game=range(30), rules=rules, interpret=True)
    assert set(table.query("event == 'stay'").card) == {name.replace("_", " ") for name in names}
    assert "room for 6 kinds" in refusal("run --rules oniverse --cards cards.py")
    Path("cards.py").write_text(Path("cards.py").read_text() + "@dream\ndef more(effect): pass\n")
    assert "the limit is 12" in refusal("run --cards cards.py")


def test_a_rule_is_a_setting_and_files_keep_it_with_its_parameters():
    file = example("pawn")
    assert not sim.rules(cards=file, pawn=False).is_expanded
    rules = sim.rules(cards=file, pawn_head_start=7)
    assert rules != sim.rules(cards=file)
    assert (
        sim.Rules.from_json(json.loads(json.dumps(rules.to_json()))).with_code(rules.cards) == rules
    )
    assert pickle.loads(pickle.dumps(rules)) == rules
    Path("mine.toml").write_text(onirim(f"rules base --cards {file} --set pawn_head_start=7").out)
    assert sim.rules("mine.toml", cards=file) == rules
    answers = iter([*"666", "quit"])
    sim.play(seed=1, rules=rules, save="g.json", show=len, ask=lambda _: next(answers))
    assert sim.Game.load("g.json", cards=file).rules == rules


def test_functions_bring_their_triggers_and_a_folder_keeps_a_copy_that_plays():
    @dream(copies=4, changes={"reveal_size": -1})
    def bell(effect):
        effect.stay()

    @when(DOOR_GAINED, of=bell)
    def toll(effect, most=3):
        effect.add(1)
        if effect.counter > most:
            effect.lose()

    own = sim.run("basic", cards=[bell, toll], games=200, seed=1, out="out")
    again = sim.run("basic", cards="out/card-files/bell.py", games=200, seed=1)
    assert "bell" in set(own.losses.cause)
    assert own.losses.equals(again.losses)


def test_the_prompt_lists_a_new_action_beside_the_plays_and_a_hint_rates_it():
    shown, answers = [], iter(["hint", "fill the sun mirror", "quit"])
    sim.play(seed=1, rules="mirrors", show=shown.append, ask=lambda _: next(answers))
    text = "\n".join(shown)
    assert re.search(r"\d  play .*\d  discard ", shown[1])
    assert re.search(r"fill the sun mirror +[\d.]+%", text)
    assert "Sorry" not in text
    assert "Sun mirror" in shown[1]


def test_a_page_sets_up_rules_in_the_designers_words():
    files = [example(name) for name in ("lantern", "ninth_door", "pawn", "stars")]
    page = sim.sweep(
        {"pawn_head_start": [2, 5]}, strategies="first-fit", cards=files, games=20, seed=1
    ).html()
    for words in (
        "Play with the rule Ninth Door. To win, you must also",
        "For each on the table: Cards in a full hand, +1.",
        "1 copy in each colour of Star",
    ):
        assert words in page


@pytest.mark.slow
def test_lasting_rules_work_at_a_real_table():
    rules = sim.rules("mirrors", cards=[example(one) for one in ("lantern", "stars", "cave_in")])
    for number in range(3):
        dealt, choices = sim.Game(rules, seed=1, game=number), []
        while not dealt.over:
            choices.append(dealt.suggest("random"))
            dealt.step(choices[-1])
        shown = (
            [one["card"]]
            if one["event"] == "draw"
            else one.get("seen") or one.get("revealed") or []
            for one in dealt.events
        )
        named, made = iter([card for some in shown for card in some]), iter(choices)
        real = sim.Game._at_real_table(rules)
        while not real.over:
            real.step(next(made if real.slot else named))
        assert [one | {"game": number} for one in real.events] == dealt.events
