"""Taking one choice in a position, as `sim.Game` and both Gymnasium environments do."""

import threading
from functools import cache

from sim.compiler import Code, Record, call, compiled, count_bits, lowest_bit, program
from sim.game.box import ASKS_WHAT_SHOWED
from sim.game.cards import is_in
from sim.game.driver import Driver, engine
from sim.game.new_cards.card_set import guarded
from sim.game.outcome import PAUSED, POLICY_FAILED
from sim.game.state import NO_ANSWER, Answers, Position, choices_at

_thread = threading.local()


class Stepper(Record):
    """A driver with no policies, and what it has done in its last step."""

    driver: Driver
    option: int
    answers: Answers  # the option, and then the forced ones


@compiled
def take(stepper: Stepper, position: Position) -> None:
    """Take the stepper's option, unless it is NO_ANSWER, and go on to the next real choice.

    The engine asks about cards that are seen even if they are all alike. That is no choice to a
    player, so it is answered here. A position in which a card has failed is played on again.
    """
    option, stepper.answers.size = stepper.option, 0
    if position.ending == POLICY_FAILED:
        stepper.driver.advance(position, 0)
    while option != NO_ANSWER or _is_forced(position):
        if option == NO_ANSWER:
            option = lowest_bit(position.view._options)
        stepper.answers.append(option)
        stepper.driver.step(position, option)
        option = NO_ANSWER


@compiled
def _is_forced(position: Position) -> bool:
    view = position.view
    is_asked = position.ending == PAUSED and not is_in(view.decision, ASKS_WHAT_SHOWED)
    return is_asked and count_bits(choices_at(view)) == 1


@cache
def _program(expanded: bool) -> Code:
    return program("the stepper", take, expanded)


def next_choice(position: Position, option: int = NO_ANSWER) -> tuple[Position, bytes]:
    """Return a new position at the choice after an option, with the answers that lead there."""
    expanded = position.view.rules._has_modules
    steppers = vars(_thread).setdefault("steppers", {})
    if expanded not in steppers:
        steppers[expanded] = Stepper.new()
        steppers[expanded].driver.engine = engine(expanded)
    stepper = steppers[expanded]

    def step() -> Position:
        stepper.option, later = option, Position.copy_of(position)
        call(_program(expanded), stepper, later)
        return later

    return guarded(position.view, step), bytes(stepper.answers)
