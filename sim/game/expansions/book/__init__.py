"""In the Book of Steps Lost and Found, Doors come in the order of the Goals, and spells help."""

from sim.compiler import Byte, inlined, lowest_bit, places_holding, row_sum
from sim.game.base import CLAIM_DOOR, PUT_ON_TOP, PUT_UNDER
from sim.game.cards import COLOUR_NAMES, DOOR, NO_COLOUR, bit, card_of, is_in, name
from sim.game.fields import Amount, Which
from sim.game.modules import CORROBORATED, LEVELS, PRINTED, Module
from sim.game.outcome import SOURCES
from sim.game.zones import HARD, BaseTable, ShortPile

__all__ = [
    "AT_DOOR",
    "AT_NIGHTMARE",
    "BEFORE_ACTION",
    "BEFORE_REFILL",
    "CAST_SPELL",
    "PARADOX",
    "PAY_FOR_SPELL",
    "PLANNING",
    "PUNISHMENT",
    "SWAP_GOAL",
    "SWAP_GOAL_WITH",
]

MODULE = Module("book")
MODULE.setting("book", "off", "The Book of Steps Lost and Found", words=LEVELS)
MODULE.preset("book", PRINTED, "Doors in a fixed order, and spells", book="on")
MODULE.preset("book-hard", CORROBORATED, "Dearer spells", book="hard")

PARADOX, PLANNING, PUNISHMENT = range(3)
SPELLS = ("paradoxical prophecy", "parallel planning", "powerful punishment")
COSTS, HARD_COSTS = (5, 7, 10), (6, 9, 12)
UNPAYABLE = 1000  # the cost of a spell that is left out
BEFORE_ACTION, BEFORE_REFILL, AT_DOOR, AT_NIGHTMARE = range(4)  # when a spell is on offer
PARADOX_DUE = MODULE.pending("paradox")
_GOALS = tuple(f"goal {place}" for place in range(1, 33))

CAST_SPELL = MODULE.decision(
    "cast",
    "spell",
    "which spell to cast",
    "casts {}",
    sentences={SPELLS[PUNISHMENT]: "casts {}, discarding the Nightmare unpaid"},
    words=SPELLS,
    action="cast {}",
    opens_turn=lambda table: table.occasion == BEFORE_ACTION,
    is_shortlisted=True,
    asked="At each `occasion`, until it passes",
    choice="`PARADOX`, `PLANNING`, `PUNISHMENT` or `PASS`",
)
SWAP_GOAL = MODULE.decision(
    "swap goal",
    "goal",
    "which Goal to move",
    "swaps {}",
    completes=True,
    words=_GOALS,
    is_shortlisted=True,
    asked="After `PLANNING`",
    choice="An open place in `goals`, from 0",
)
SWAP_GOAL_WITH = MODULE.decision(
    "swap goal with",
    "goal",
    "which Goal to swap it with",
    "  with {}",
    is_shortlisted=True,
    completes=True,
    words=_GOALS,
    asked="After `SWAP_GOAL`",
    choice="An open place in `goals`, from 0",
)
# Nobody is asked this, but a replay tells it as a choice.
GOAL_REOPENED = MODULE.decision("reopen goal", "goal", "", "reopens {}", words=_GOALS)
# Only a Cyclobot or a Premonition ever takes a card back from the discard pile.
PAY_FOR_SPELL = MODULE.decision(
    "pay for spell",
    "payment",
    "which discard to remove for the spell",
    "  removing {} from the discard pile",
    completes=True,
    also_needs=("oniverse", "premonitions"),
    is_listed=True,
    is_shortlisted=True,
    asked="For each card of a cost, where a discard can come back",
    choice="A card in the discard pile",
)
GOAL_SHOWN = MODULE.decision(
    "goal shown",
    "",
    "the next Goal in the row, from the left",
    family=(*(f"{hue} door" for hue in COLOUR_NAMES), "oniverse door"),
)
for _name in SPELLS:
    MODULE.piece(_name, "spell", {}, {"decision": "cast", "choice": _name})
MODULE.also_asks = CLAIM_DOOR, PUT_ON_TOP, PUT_UNDER

GOAL_LAID = MODULE.event(
    "goal",
    "lays out the Goals: {card}",
    lambda colour, _: {"card": name(card_of(colour, DOOR))},
    listed="card",
)
DOOR_MISSED = MODULE.event(
    "door_missed",
    "finds the {card} {how}, out of the Goals' order: to Limbo",
    lambda door, source: {"card": name(door), "by": SOURCES[source]},
)


_GOAL_COLOURS = (*COLOUR_NAMES, "wild")
MODULE.field(
    "goals", "The Goals' colours, the met ones first", Which(words=_GOAL_COLOURS, first=13)
)
MODULE.field("goals_met", "The set of places in `goals` that are met", Amount(items=_GOALS[:13]))
MODULE.field("first_goal", "The place that was picked in `SWAP_GOAL`", Amount(12))
MODULE.field(
    "occasion",
    "When a spell is offered: `BEFORE_ACTION`, `BEFORE_REFILL`, `AT_DOOR` or `AT_NIGHTMARE`",
    Which(words=("before the action", "before the refill", "at a Door", "at a Nightmare")),
)
MODULE.field("removed", "`removed[card]` is the copies that have paid for spells")
MODULE.field("missed_goal", "In a look-ahead, whether a Door went to Limbo for being out of turn")


class BookTable(BaseTable):
    """The Book adds its row of Goals to the table."""

    goals: ShortPile  # their colours, left to right; the met ones always lead the row
    goals_met: int  # a set of places
    occasion: Byte
    first_goal: Byte  # the place picked first, while two Goals are being swapped
    missed_goal: bool  # in a look-ahead: the Door went to Limbo for being out of turn

    @property
    @inlined
    def open_goals(self) -> int:
        """Return the set of places in `goals` that are not met."""
        return (bit(len(self.goals)) - 1) & ~self.goals_met

    @property
    @inlined
    def next_goal(self) -> int:
        """Return the colour of the only Door that would be kept, or NO_COLOUR without the Book."""
        places = self.open_goals
        return self.goals.items[lowest_bit(places)] if places else NO_COLOUR

    @property
    @inlined
    def discard_count(self) -> int:
        """Return the size of the discard pile, which is what pays for spells."""
        return row_sum(self.discards)

    @inlined
    def spell_cost(self, spell: int) -> int:
        """Return how many discarded cards PARADOX, PLANNING or PUNISHMENT takes."""
        known = min(max(spell, PARADOX), PUNISHMENT)
        if is_in(known, self.rules._book_left_out):
            return UNPAYABLE
        return HARD_COSTS[known] if self.rules.book == HARD else COSTS[known]

    @inlined
    def _goals_of(self, colour: int) -> int:
        """Return the set of places in `goals` that have a colour, met or not."""
        return places_holding(self.goals.items, colour) & (bit(len(self.goals)) - 1)
