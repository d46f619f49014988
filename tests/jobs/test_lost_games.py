"""A game that can no longer be won has a chance of 0, and nothing more is charged in it."""

import pytest

import sim
from sim.coach.endgame import is_lost
from tests.game.test_exact import ONE_COLOUR, optimal, position_of
from tests.support.command import onirim


@pytest.mark.parametrize(("game", "turn"), [(146, 33), (124, 34), (204, 30), (220, 34), (221, 15)])
def test_nothing_is_charged_once_no_choice_can_win(game, turn):
    late = sim.review("basic", seed=5, game=game).query(f"turn >= {turn}")
    assert len(late)
    assert (late.best_chance == 0).all()
    assert (late.cost == 0).all()


def test_the_review_says_where_the_game_was_lost():
    out = onirim("replay basic --review --seed 5 --game 221").out
    assert "After 'pay with hand' in turn 14, the game could no longer be won." in out


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules", ["base", "coop", "incubus", "glyphs+crossroads", "towers+book", "oniverse", "all"]
)
def test_a_game_that_was_won_is_never_called_lost(rules):
    table = sim.review("expert", seed=3, game=range(30), rules=rules)
    assert table.won.any()
    assert (table[table.won].win_chance > 0).all()


@pytest.mark.slow
def test_no_position_that_exact_play_can_win_is_called_lost():
    verdicts = []
    for number in range(150):
        game = sim.Game(ONE_COLOUR, seed=1, game=number)
        while not game.over:
            if game.slot == "play":
                verdicts.append((is_lost(game.view), optimal().value(position_of(game.view)) == 0))
            game.step(game.suggest("random"))
    assert (True, False) not in verdicts
    assert verdicts.count((True, True)) > 2 * verdicts.count((False, True))
