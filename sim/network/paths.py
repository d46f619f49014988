"""The records of a walk, which tries paths of choices in a blind game and rates their ends."""

from typing import Annotated

from sim.compiler import Record, Row, Rows, address_of, inlined
from sim.game.batch import Batch
from sim.game.cards import KINDS
from sim.game.position import Position
from sim.game.table import Table
from sim.network.handle import Network

MAX_DEPTH = 60
# What a walk is for: a choice in a game; the value of each option worth trying; or of every one.
TO_CHOOSE, TO_RATE, TO_RATE_ALL = range(3)

Sets = Annotated[Rows[int], MAX_DEPTH]


class Line(Record):
    """The answers from one decision on, each with the options that it was chosen from."""

    size: int
    deferred: int  # the set of depths at which a pass was only assumed
    answers: Annotated[Row, MAX_DEPTH]
    legal: Sets


class Path(Record):
    """The line being tried. The engine plays it from the start for each end."""

    line: Line
    depth: int  # how far the engine has followed it
    first_options: int
    untried: Sets


class Plan(Record):
    """The best line, kept so that the decisions along it need no walks of their own."""

    line: Line
    network: int
    start: int  # the game's `starts_recorded`
    answers_before: int


class Walk(Record):
    """One policy's walks. The first four fields are addresses."""

    game: int  # the one that is asking
    position: int
    view: int
    trace: int  # in training, where the chosen ends go; otherwise 0
    purpose: int
    best: int  # an option
    rated: int  # the set of options that have `log_odds`
    log_odds: Annotated[Rows[float], KINDS]
    path: Path
    plan: Plan
    batch: Batch

    @inlined
    def run(self, network: Network, position: Position, view: Table, purpose: int) -> None:
        """Find `best` for a position's open decision; and unless it is TO_CHOOSE, `log_odds`."""
        self.position, self.view, self.purpose = address_of(position), address_of(view), purpose
        network._walk(address_of(self))
