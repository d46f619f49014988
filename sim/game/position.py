"""A game stopped at a decision, as a value that can be copied, dealt afresh and taken up again.

The rules are straight-line code, so half of a game's state lies on the call stack. A position is
therefore the state as its turn began, and the answers given since. To go on is to play that turn
again with those answers as a script.
"""

from typing import Annotated

from sim.compiler import Pile, Record, Row, address_of, caster, cold, copy_bytes, inlined
from sim.game.cards import KINDS
from sim.game.decisions import NO_DECISION
from sim.game.expansions import secrets
from sim.game.outcome import PAUSED
from sim.game.rng import Rng
from sim.game.state import LiveGame, State, copy_state
from sim.game.table import Table, copy_table

MAX_ANSWERS = 4000  # bytes; no turn has a third as many decisions
# In place of an answer: here, deal afresh all that the player has not seen. A seed follows, and
# then the card that is to come first, or NO_CARD.
REDEAL, SEED_BYTES = KINDS, Rng.size_in_bytes()
REDEAL_BYTES = 1 + SEED_BYTES + 1


class Answers(Pile):
    """The options taken since a turn began, with any redeals among them."""

    items: Annotated[Row, MAX_ANSWERS]


class Position(Record):
    """A point in a game: what the player sees there, and how to reach it again."""

    view: Table  # what the player is shown at the decision, or at the end
    ending: int  # PAUSED until the game is over
    decisions: int  # made so far in this turn
    last_answer: int  # the option taken last, in this turn or the one before
    is_redealt: bool  # whether the answers end in a redeal
    answers: Answers
    start: State

    @inlined
    def add_answer(self, option: int) -> None:
        """Extend the script by one option. The view is stale until the position is advanced."""
        self._make_room(1)
        self.answers.append(option)
        self.is_redealt = False

    @inlined
    def add_redeal(self, seed: Rng, top: int) -> None:
        """The view stays as it is, so nothing has to be played."""
        if not self.is_redealt:  # a second deal leaves nothing of the first
            self._make_room(REDEAL_BYTES)
            self.answers.size += REDEAL_BYTES
        items, first = self.answers.items, len(self.answers) - REDEAL_BYTES
        items[first], items[first + REDEAL_BYTES - 1] = REDEAL, top
        copy_bytes(address_of(items) + first + 1, seed, SEED_BYTES)
        self.is_redealt = True

    @inlined
    def _make_room(self, size: int) -> None:
        """Raise MemoryError unless the answers can take so many more bytes."""
        if len(self.answers) + size > MAX_ANSWERS:
            raise MemoryError("too many redeals in one turn")


as_position = caster(Position)
HEAD = Position.offset_of("ending")
HEAD_BYTES = Position.offset_of("answers") + Answers.offset_of("items") - HEAD


@inlined
def copy_position(target: Position, source: Position) -> None:
    """Copy only the bytes that are in use."""
    copy_table(target.view, source.view)
    size = HEAD_BYTES + len(source.answers)
    copy_bytes(address_of(target) + HEAD, address_of(source) + HEAD, size)
    copy_state(target.start, source.start)


@cold
def record_start(game: LiveGame) -> None:
    """Begin the game's position anew, as a turn begins."""
    position = as_position(game.position, game)
    copy_state(position.start, game)
    position.start.table._scratch = position.answers.size = position.decisions = 0
    position.is_redealt = False
    game.starts_recorded += 1


@cold
def record_stop(game: LiveGame) -> None:
    """Complete the game's position, now that it is paused or over."""
    position = as_position(game.position, game)
    copy_table(position.view, game.shown if secrets.hide(game) else game.table)
    secrets.restore(game)
    position.ending, position.view._scratch = game.outcome.ending, 0
    if position.ending != PAUSED:
        position.view.decision, position.view._options = NO_DECISION, 0
