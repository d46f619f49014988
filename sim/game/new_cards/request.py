"""What passes between a designer's function and the engine."""

from typing import Annotated

from sim.compiler import BackPointer, Record, Rows, Short, inlined
from sim.game.box import Table
from sim.game.new_cards import ACTED, MAX_ARGUMENTS, MAX_CHOICES
from sim.game.state import LiveGame, log_event

# The kinds of effect.
CHOOSING, OFFERING, LOOK_ABOVE, LOOK_BELOW, MOVE, MOVE_ALL = range(6)
STAY, SPEND, ADD, COMPLETE, LOSE, INSTEAD = range(6, 12)
PAY_PENALTY, AS_NIGHTMARE, PROPHESY, REPLACE_HAND, SHUFFLE = range(12, 17)  # these end a look
# Results that tell of a limit.
TOO_MANY_ON_TOP, TOO_MANY_PILED = -1, -2
MOST_KNOWN_ON_TOP = 40  # which leaves room for what the expansions put there


class EffectRequest(Record):
    """What lies behind a function's `effect`: its view, and the effect that it asks for."""

    view: BackPointer[Table]  # the game's own table, or `shown` if that has secrets
    game: BackPointer[LiveGame]
    moment: int
    card: int  # that the moment is about
    parameters: Annotated[Rows[int], MAX_ARGUMENTS]
    kind: int
    count: int
    source: int
    target: int
    among: int
    is_optional: bool
    labels: Annotated[Rows[Short], MAX_CHOICES]
    result: int
    is_stopped: bool  # the game has ended or paused within an effect
    is_told: bool  # the log says that its owner acts
    has_stayed: bool
    is_instead: bool  # of the action, the Nightmare or the penalty
    has_secrets: bool
    shown: Table


@inlined
def tell(game: LiveGame, request: EffectRequest) -> None:
    """Log that the owner acts. A trigger that does nothing is never told."""
    if not request.is_told:
        request.is_told = True
        log_event(game, ACTED, game.table._owner, 0)
