"""`advise`: the notation, impossible positions, and the ranking against an exact solver."""

import math
from collections import Counter

import pytest

import sim
from sim.coach.questions import decision_numbers
from sim.coach.typed_input import read_cards
from sim.game.box import DECISIONS
from sim.game.cards import name
from sim.plugins import catalogue
from sim.runner.recording import record
from tests.game.test_exact import DECKS, ONE_COLOUR, errors_above, optimal, position_of
from tests.oracle import first_fit
from tests.support.command import onirim, refusal
from tests.support.exact import Solver
from tests.support.plugins import plugin
from tests.support.scenario import cards, player, public

KINDS = ("action", "prophecy", "nightmare", "door")
HAND = "--hand 'rs rk blm gs brs'"
SHORT_HAND = "--hand 'rk blm gs brs'"
QUICK = "--strategy basic -n 50 --seed 1"


def advise(*hand, strategy="basic", games=50, seed=1, **position):
    return sim.advise(*hand, strategy=strategy, games=games, seed=seed, progress=False, **position)


def typed(view):
    """The arguments that describe a view."""
    state = public(view)
    piles = ("hand", "labyrinth", "doors", "discards", "limbo", "seen", "top")
    return {pile: getattr(state, pile) for pile in piles} | {"drawn": state.drawn or ""}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("red sun", "red sun"),
        ("RS, Blue Moons;green-key brown_door", "red sun, blue moon, green key, brown door"),
        ("rs blm brk gd n", "red sun, blue moon, brown key, green door, nightmare"),
        ("2 red suns, rm x2 3gk 2x bls", "2 red sun, 2 red moon, 3 green key, 2 blue sun"),
        ("rs 2 gm", "red sun, 2 green moon"),
        ("... r s, bl m, 2 Nightmares", "red sun, blue moon, 2 nightmare"),
        (["rs", "red moon"], "red sun, red moon"),
        ("none", ""),
    ],
)
def test_cards_are_read_as_people_type_them(text, expected):
    assert [name(card) for card in read_cards(text, "--hand")] == cards(expected)


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ("--hand 'rs bs'", "'bs' in --hand could be blue or brown; write bls or brs"),
        (f"{HAND} --doors b", "could be blue or brown"),
        ("--hand 'rs, purple sun'", "'purple sun'"),
        ("--hand 'red, rs'", "no symbol"),
        ("--hand 'rs 2'", "'2'"),
        ("--hand '2 rs x3'", "cannot read"),
        (
            f"{HAND} --discards 'rk x3'",
            "red key is listed too often (1 in --hand, 3 in --discards)",
        ),
        (f"{HAND} --doors 'red x2' --top rd", "red door is listed too often"),
        (f"{HAND} --discards '3 n' --set nightmares=2", "nightmare is listed too often"),
        ("--hand 'rs rk blm gs n'", "not a nightmare"),
        (f"{HAND} --labyrinth rd", "not a red door"),
        (f"{HAND} --doors rs", "not a red sun"),
        (f"{SHORT_HAND} --drawn rs", "not a red sun"),
        (f"{SHORT_HAND} --drawn n --limbo gk", "not a green key"),
        (f"{HAND} --labyrinth 'rm gs brs'", "brown sun cannot follow a green sun"),
        (f"{HAND} --hand gk", "green key is a card too many"),
        (f"{HAND} --drawn n", "brown sun is a card too many"),
        (SHORT_HAND, "holds 5 cards, but --hand has 4"),
        (f"{HAND} --limbo gd", "green door cannot be in Limbo"),
        (f"{SHORT_HAND} --drawn 'n rd'", "red door"),
        (f"{SHORT_HAND} --drawn n --seen rs", "drop --drawn or --seen"),
        (f"{SHORT_HAND} --seen '5 rs'", "add that Key"),
        (f"{SHORT_HAND} --discards gk --seen '4 rs'", "shows 5 cards, but --seen has 4"),
        (f"{SHORT_HAND} --discards gk --seen '5 rs, gm'", "green moon is a card too many"),
        (f"{SHORT_HAND} --discards gk --seen '5 rs' --top gm", "green moon"),
        (f"{HAND} --top '4 rs, gm'", "green moon is a card too many"),
        (f"{HAND} --doors '2 red 2 blue 2 green 2 brown'", "won already"),
        (f"{HAND} --labyrinth 'gs rm' --run 2", "after the green sun"),
        (f"{HAND} --run 1", "--labyrinth"),
        (f"{HAND} --labyrinth rm --run 3", "from 0 to 2"),
        (f"{HAND} --deck 68", "leave 71 in the deck, not 68; add the missing 3"),
        (f"{HAND} --deck 72", "take out the 1"),
        (f"{HAND} --game 3", "drop --game"),
        ("", "type a position"),
        ("--turn 1 --deck 71", "drop --deck"),
        ("--turn 99", "a turn of basic's game 0"),
        ("--turn 1 --decision 9", "it has 1 (action)"),
        ("--turn 1 --decision nightmares", "did you mean 'nightmare'"),
    ],
)
def test_a_bad_position_is_refused_with_its_cause(position, cause):
    assert cause in refusal(f"advise {position} {QUICK}")


def test_a_typed_position_says_how_to_get_advice_under_an_expansion():
    assert "pick one from a game" in refusal(f"advise {HAND} {QUICK} --rules towers")


@pytest.mark.parametrize(
    ("position", "expected"),
    [
        (
            "--hand '2 rs, 2 gm, blk' --labyrinth brs",
            "play green moon, play blue key, discard red sun, discard green moon, discard blue key",
        ),
        ("--hand '4 rs, gs' --labyrinth brs", "discard red sun, discard green sun"),
        (
            f"{SHORT_HAND} --discards gk --seen '3 rs, n, gd'",
            "discard red sun, discard nightmare, discard green door",
        ),
        (
            f"{SHORT_HAND} --drawn n --doors green --discards gk",
            "pay with red key, pay with green door, pay with reveal, pay with hand",
        ),
        (f"{SHORT_HAND} --drawn rd --limbo n", "open it with red key, leave it shut"),
        (f"{SHORT_HAND} --drawn gd", "leave it shut"),
    ],
)
def test_every_distinct_choice_is_ranked_once(position, expected):
    found = onirim(f"advise {position} {QUICK} --json").json
    rows = found["choices"]
    assert sorted(row["choice"] for row in rows) == sorted(cards(expected))
    assert [row["wins"] for row in rows] == sorted((row["wins"] for row in rows), reverse=True)
    for row in rows:
        assert row["ci_low"] <= row["win_rate"] <= row["ci_high"]
        assert row["difference"] == pytest.approx(row["win_rate"] - rows[0]["win_rate"])
    assert found["best"] == rows[0]["choice"]
    assert found["best"] in onirim(f"advise {position} {QUICK}").out


def test_the_run_can_be_stated_and_earlier_cards_can_go_in_the_discards():
    def rates(**piles):
        return advise("rs rk blm gs brs", games=200, **piles).choices

    whole = rates(labyrinth="gm rs rm", deck=68)
    assert whole.equals(rates(labyrinth="rm", run=2, discards="rs gm", deck=68))
    assert not whole.equals(rates(labyrinth="rm", discards="rs gm"))


def test_doors_that_no_listed_cards_paid_for_get_a_note():
    assert "your red Doors" in onirim(f"advise {HAND} --doors red {QUICK}").err
    assert "Note" not in onirim(f"advise {HAND} --doors red --labyrinth 'rs rm rs' {QUICK}").err


def test_choices_meet_the_same_deals_on_any_workers():
    position = {"hand": "rs rm rk gs bls", "strategy": "basic", "games": 600}
    one, three = (advise(workers=workers, **position).choices for workers in (1, 3))
    assert one.equals(three)
    second = one.iloc[1]
    unpaired = math.sqrt(2) * (second.ci_high - second.ci_low)
    assert second.difference_high - second.difference_low < 0.9 * unpaired


def positions(strategy, rules, games):
    """The start of each decision of some games, as its game, number in the turn, and view."""
    for game in games:
        views = [one.view for one in record(player(strategy, rules), 1, game).decisions]
        counted = decision_numbers((view.turn, view.decision) for view in views)
        for view, (number, step) in zip(views, counted, strict=True):
            if step == 1:
                yield game, number, view


def test_a_replayed_position_gets_the_advice_of_the_same_one_typed():
    """So nothing hidden in the replayed game reaches the roll-outs."""
    cases = {
        (DECISIONS[view.decision].kind, bool(len(view.top)), any(view.limbo)): (game, number, view)
        for game, number, view in positions("expert", sim.Rules(), range(4))
        if view.deck_size > 30
    }
    assert {kind for kind, _, _ in cases} == set(KINDS)
    assert any(known for _, known, _ in cases)
    assert any(limbo for _, _, limbo in cases)
    for game, number, view in cases.values():
        picked = advise(game=game, turn=view.turn, decision=number, played_by="expert")
        told = advise(**typed(view), turn=view.turn, deck=view.deck_size)
        assert picked.to_json() | {"replayed": None} == told.to_json()
        assert picked.choices.wins.any()


def words_for(at, option):
    verb, *details = option
    if verb == "drop":
        return f"discard {at.top[details[0]]}"
    if at.decision == "nightmare":
        return f"pay with {details[0] if details else verb}"
    return {"open": "open it with {}", "decline": "leave it shut"}.get(verb, verb + " {}").format(
        *details
    )


def exact_values(solver, view):
    at, values = position_of(view), {}
    for option, value in solver.choice_values(at).items():
        values[words_for(at, option)] = max(value, values.get(words_for(at, option), 0))
    return values


@pytest.mark.slow
@pytest.mark.parametrize("deck", DECKS)
def test_each_choice_wins_as_often_as_it_exactly_should(deck):
    rules, games = DECKS[deck], 2000
    solver, kinds = Solver(rules, first_fit), set()
    for _, _, view in positions("random", rules, range(8)):
        # The solver would take a Prophecy's best order, while first-fit keeps the order.
        if DECISIONS[view.decision].kind == "prophecy" or view.deck_size > 9:
            continue
        kinds.add(DECISIONS[view.decision].kind)
        found = advise(**typed(view), rules=rules, strategy="first-fit", games=games).choices
        exact = exact_values(solver, view)
        assert set(found.choice) == set(exact)
        for row in found.itertuples():
            spread = math.sqrt(abs(exact[row.choice] * (1 - exact[row.choice])) / games)
            assert row.win_rate == pytest.approx(exact[row.choice], abs=4.5 * spread + 1e-9)
    assert kinds == {"action", "door", "nightmare"}


def check_clear_cases(views, solver, **options):
    """Try a few positions of each kind in which one move is far ahead, and return the kinds."""
    tried = Counter()
    for view in views:
        values, kind = exact_values(solver, view), DECISIONS[view.decision].kind
        best, *others = sorted(values, key=values.get, reverse=True)
        if others and values[best] - values[others[0]] > 0.25 and tried[kind] < 5:
            tried[kind] += 1
            assert advise(**typed(view), games=500, **options).best == best, values
    return set(tried)


@pytest.mark.slow
def test_it_picks_the_solvers_move_on_a_small_deck():
    options = {"games": 60_000, "units": 32, "test_games": 64, "seed": 1, "progress": False}
    adapted = sim.train(rules=ONE_COLOUR, **options).strategy
    views = (view for _, _, view in positions("random", ONE_COLOUR, range(60)))
    kinds = check_clear_cases(views, optimal(), rules=ONE_COLOUR, strategy=adapted)
    assert kinds == set(KINDS)


@pytest.mark.slow
def test_it_picks_the_solvers_move_in_the_base_games_endings():
    views = (view for _, _, view in positions("basic", sim.Rules(), range(200)))
    # Each Nightmare may put a Door back, which the solver cannot afford.
    late = (view for view in views if view.deck_size <= 4 and view.door_count >= 6)
    endings = (view for view in late if not view.nightmares_left)
    assert "action" in check_clear_cases(endings, Solver(sim.Rules()), strategy="learned")


def test_a_prophecys_order_overrules_the_strategy_when_it_is_clearly_wrong():
    # first-fit keeps the order, and the second Nightmare would take the Key that the Door needs.
    rules = sim.Rules(
        doors_per_colour=1, hand_size=2, prophecy_size=3, series_length=8, penalties="hand"
    )
    position = {"doors": "blue green brown", "discards": "2 rk, blk gk brk", "seen": "n n rd"}
    advice = advise("rk", rules=rules, strategy="first-fit", **position)
    assert (advice.best, advice.order) == ("discard nightmare", ["red door", "nightmare"])
    assert "then put back red door, nightmare" in repr(advice)


@pytest.mark.parametrize("strategy", catalogue.strategy_names())
def test_optimal_play_bounds_every_installed_strategy(strategy):
    games = (
        player(strategy, ONE_COLOUR)
        .play(2, range(500 if strategy == "master" else 10_000))
        .outcomes
    )
    assert errors_above(optimal().win_rate(), games) < 4


def test_a_policy_that_fails_in_a_roll_out_is_explained():
    mine = plugin("def nightmare(view, choice):\n    return 1 // view.door_count")
    outcome = onirim(f"advise {HAND} --strategy {mine} -n 50 --seed 1")
    assert outcome.status == 1
    assert "mine.py, line 4" in outcome.err


@pytest.mark.parametrize("wrong", [5, [0, 1], Counter(rs=2), b"rs", object()])
@pytest.mark.parametrize("pile", ["hand", "discards", "top"])
def test_a_pile_of_the_wrong_type_is_refused_by_name(pile, wrong):
    with pytest.raises(sim.InputError, match=f"{pile} must be text or a list of cards' names"):
        advise(**{"hand": "rs rk blm gs brs", pile: wrong})


@pytest.mark.parametrize(
    ("verb", "arguments", "cause"),
    [
        ("advise", {"hand": "rs", "rules": ["glyphs"]}, "rules must be presets"),
        ("advise", {"played_by": [1]}, "1 is not a saved game"),
        ("Game", {"rules": {1: 2}}, "rules must be presets"),
        ("replay", {"strategy": [1]}, "1 is not a saved game"),
        ("play", {"file": 1}, "file must be the path"),
        ("play", {"save": 1}, "save must be the path"),
        ("play", {"show": None}, "show must be a function"),
        ("play", {"ask": ["1", "quit"]}, "ask must be a function"),
    ],
)
def test_other_arguments_of_the_wrong_type_are_refused(verb, arguments, cause):
    with pytest.raises(sim.InputError, match=cause):
        getattr(sim, verb)(**arguments)
