"""On decks small enough to enumerate, simulated win rates match the exact ones."""

import math
from functools import cache

import pytest

from sim.game import base
from sim.game.outcome import WON
from sim.game.rules import Rules
from tests.oracle import cards, first_fit
from tests.support.exact import Position, Solver
from tests.support.scenario import STRATEGIES, legal_moves, player, public
from tests.support.watching import watched

GAMES = 500_000

SMALL = Rules(doors_per_colour=1, nightmares=1, hand_size=2, prophecy_size=3, reveal_size=2)
ONE_COLOUR = SMALL.replace(
    suns=0, moons=0, keys=0, red_suns=1, red_keys=7, series_length=2, any_key_opens_door=True
)
FOUR_COLOURS = SMALL.replace(suns=0, moons=0, keys=2, brown_keys=0, brown_suns=2, series_length=1)
DECKS = {
    "one colour": ONE_COLOUR,
    "four colours": FOUR_COLOURS,
    "doors and reveals": ONE_COLOUR.replace(
        red_suns=2,
        red_keys=8,
        nightmares=2,
        penalties="door+reveal",
        preferred_penalty="door",
        shuffle_after_failed_search=True,
    ),
}
DECISION_NAMES = {
    base.PLAY_CARD: "turn",
    base.DISCARD_CARD: "turn",
    base.OPEN_DOOR: "door",
    base.PAY_NIGHTMARE: "nightmare",
    base.PROPHECY_DISCARD: "prophecy",
}


def errors_above(exact, games):
    """By how many standard errors the games' win rate exceeds an exact one."""
    return ((games["ending"] == WON).mean() - exact) / math.sqrt(exact * (1 - exact) / len(games))


@cache
def optimal():
    return Solver(ONE_COLOUR)


@pytest.mark.slow
@pytest.mark.parametrize("deck", DECKS)
def test_first_fit_wins_as_often_as_it_should(deck):
    exact = Solver(DECKS[deck], first_fit).win_rate()
    games = player("first-fit", DECKS[deck]).play(1, range(GAMES)).outcomes
    assert 0.2 < exact < 0.8
    assert games["prophecies"].mean() > 0.5
    assert games["paid"].sum(axis=1).mean() > 0.5
    assert abs(errors_above(exact, games)) < 4


@pytest.mark.slow
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_no_strategy_beats_optimal_play(strategy):
    games = player(strategy, ONE_COLOUR).play(2, range(50_000)).outcomes
    assert errors_above(optimal().win_rate(), games) < 4


def test_choice_values_in_a_position_small_enough_to_reason_out():
    # A Nightmare costs the hand, and so the game. After a play the Door must come first: 1 in 3.
    # A Prophecy of two cards shows it 2 times in 3; if not, it leaves a Nightmare on top.
    at = Position(
        hand=("red key", "red key"),
        unseen=("nightmare", "nightmare", "red door"),
        doors=("blue door", "brown door", "green door"),
        decision="turn",
    )
    solver = Solver(Rules(doors_per_colour=1, hand_size=2, prophecy_size=2, penalties="hand"))
    expected = {("play", "red key"): 1 / 3, ("discard", "red key"): 2 / 3}
    assert solver.choice_values(at) == pytest.approx(expected)


def position_of(view):
    state = public(view)
    top, unseen = state.seen + state.top, list(state.deck)
    for card in top:
        unseen.remove(card)
    last = state.labyrinth[-1] if state.labyrinth else None
    return Position(
        *map(tuple, (state.hand, unseen, top, state.limbo, state.doors)),
        last_symbol=last and cards.kind(last),
        run_colour=cards.colour(last) if state.run else None,
        run=state.run,
        decision=DECISION_NAMES[view.decision],
        drawn=state.drawn if view.decision == base.OPEN_DOOR else None,
    )


def best_moves(view):
    """The solver's best choice, as the moves that make it on the core."""
    at = position_of(view)
    values = optimal().choice_values(at)
    verb, *details = max(values, key=values.get)
    if verb == "drop":
        dropped, *order = (at.top[place] for place in details)
        return [f"drop {dropped}", *(f"next {card}" for card in order)]
    if at.decision == "nightmare":
        return [f"pay {details[0] if details else verb}"]
    return [" ".join([verb, *details])]


@pytest.mark.slow
def test_the_solvers_choices_earn_its_optimal_rate_on_the_core():
    plan = []

    def follow(view, _):
        if view.decision in DECISION_NAMES:
            plan[:] = best_moves(view)
        return legal_moves(view)[plan.pop(0)]

    games = watched(player("first-fit", ONE_COLOUR), follow).play(3, range(1500)).outcomes
    assert abs(errors_above(optimal().win_rate(), games)) < 4
