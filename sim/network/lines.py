"""Lines, and the walk through them all. A line is a series of choices from the open decision on.

The driver plays each line on a table that holds only the player's view, so nothing here can depend
on a hidden card. No decision has code of its own, but for `pruning.py` and `card_moves.py`.
"""

from functools import cache

from sim.compiler import (
    Code,
    Pointer,
    copy_bytes,
    count_bits,
    inlined,
    is_expanded,
    lowest_bit,
    program,
)
from sim.game import lookahead
from sim.game.base import NO_DECISION, PROPHECY_DISCARD, PROPHECY_ORDER, PUT_ON_TOP
from sim.game.box import Table, copy_table
from sim.game.cards import PASS, bit, is_in
from sim.game.new_cards import BOTTOM, CHOOSE, MOVE_CARD, OFFERS
from sim.game.state import ANY_CHANCE, NO_ANSWER, NO_CHANCE, PolicySlot, choice_at
from sim.game.zones import LongPile
from sim.network.card_moves import usual_move
from sim.network.handle import MAX_DEPTH, Afterstates, Branch, Line
from sim.network.pruning import ends_a_line, is_deferred, worth_trying

ORDERING = bit(PROPHECY_DISCARD) | bit(PROPHECY_ORDER) | bit(PUT_ON_TOP)
BYTES_BEFORE_LIMBO = Table.offset_of("limbo")
BYTES_BEFORE_LABYRINTH = Table.offset_of("labyrinth") + LongPile.offset_of("items")
CHOICE_ALLOWANCE = 4  # a line ends at a card's question that would make it so many times too wide


class BranchSlot(PolicySlot):
    """A slot of the game that looks ahead."""

    params: Pointer[Branch]


@cache
def follower() -> Code:
    """Return the policy of the game that looks ahead, for all of its slots."""
    return program("the network's look-ahead", _follow_in_slot, True)


@inlined
def begin(branch: Branch, options: int, width: int, widest: int) -> None:
    """Stand before the first of the lines that begin with some options.

    Within a new card, moves are tried while that keeps to `widest` lines, counting from `width`.
    """
    branch.first_options, branch.widths[0], branch.widest = options, width, widest
    branch.line.size = branch.line.deferred = 0


@inlined
def afterstate(found: Afterstates) -> Table:
    """Follow the branch's line as far as it goes, and return the table there.

    The line is replayed from the open decision, and `_follow` gives its answers. Under an expansion
    any answer may set off a rule, so the driver plays the real turn. In the base game, and while
    seen cards are ordered, `lookahead.apply` on a copy of the view gives the same table.
    """
    view, table = found.view, found.driver.game.table
    found.branch.depth = found.branch.passed_over = 0
    found.lines_rated += 1
    if is_expanded(view):
        found.branch.has_chosen_again = False
        is_ordering = is_in(view.decision, ORDERING) and len(view.seen) > 2
        if not is_ordering or view._rest_go_under:
            return found.driver.look_ahead(found.position)
        copy_table(table, view)
    else:
        # Copies this short need no call. The network reads nothing from the Labyrinth's cards on.
        copy_bytes(table, view, BYTES_BEFORE_LIMBO)
        copy_bytes(table.limbo, view.limbo, BYTES_BEFORE_LABYRINTH - BYTES_BEFORE_LIMBO)
    # No expansion can act before this line ends, so a bare table will do, which is much faster.
    while table.decision != NO_DECISION:
        is_forced = table._options & (table._options - 1) == 0
        option = lowest_bit(table._options) if is_forced else _follow(table, found.branch)
        if option == NO_ANSWER:
            break
        lookahead.apply(table, choice_at(table, option))
    return table


@inlined
def copy_line(target: Line, source: Line) -> None:
    """Overwrite one line with another."""
    target.size, target.deferred, target.value = source.size, source.deferred, source.value
    depth = 0
    while depth < source.size:
        target.answers[depth], target.legal[depth] = source.answers[depth], source.legal[depth]
        depth += 1


@inlined
def turn_to_next(branch: Branch) -> bool:
    """Change the last answer that has an untried option, and return False if none has.

    This is the backtracking step of a depth-first walk. The deeper answers are dropped, and
    `_follow` fills them in again when the line is next played.
    """
    line = branch.line
    while line.size and not branch.untried[line.size - 1]:
        line.size -= 1
    if line.size:
        line.deferred &= bit(line.size) - 1
        _take_first(branch, line.size - 1, branch.untried[line.size - 1])
    return line.size > 0


@inlined
def _take_first(branch: Branch, depth: int, options: int) -> None:
    branch.line.answers[depth], branch.untried[depth] = lowest_bit(options), options & (options - 1)


@inlined
def _follow_in_slot(table: Table, slot: BranchSlot) -> int:
    return _follow(table, slot.params)


@inlined
def _follow(table: Table, branch: Branch) -> int:
    """Answer in the look-ahead: follow the line, and lengthen it by the first option.

    At a depth that the line has reached before, the stored answer is given. At a new depth the
    options worth trying are noted as untried, and the first is taken. NO_ANSWER ends the line
    there.
    """
    line, depth = branch.line, branch.depth
    branch.depth += 1
    if depth == line.size:
        if depth == MAX_DEPTH or (depth and ends_a_line(table)):
            return NO_ANSWER
        options = worth_trying(table) if depth else branch.first_options
        if depth and options != bit(PASS) and is_deferred(table):
            options, line.deferred = bit(PASS), line.deferred | bit(depth)
        if is_expanded(table) and table.rules.new_cards:
            options = _within_width(table, branch, depth, options)
            if not options:
                return NO_ANSWER
        line.size, line.legal[depth] = depth + 1, table._options
        _take_first(branch, depth, options)
    branch.passed_over |= (line.deferred >> depth & 1) << table.decision
    if is_expanded(table) and table.acting and branch.widths[depth + 1] > branch.widths[depth]:
        # To take the best of several lines that meet later cards would be to foresee those.
        branch.game.chances = NO_CHANCE
        branch.has_chosen_again |= table.decision != MOVE_CARD
    return line.answers[depth]


@inlined
def _within_width(table: Table, branch: Branch, depth: int, options: int) -> int:
    """Return the options to try, so that a card's effect has few enough lines; none ends one.

    `widths[depth]` is the number of lines that the answers so far branch into. A move that would
    take it past `widest` gets the one option of `usual_move`, and a question that would take it far
    past ends the line.
    """
    width = branch.widths[depth]
    # An offer that is declined leads on to the next, so offers add lines and do not multiply them.
    multiplies = depth > 0 and table.acting > 0 and not is_in(table.decision, OFFERS)
    wider = width * count_bits(options) if multiplies else width
    if depth and table.decision == MOVE_CARD:
        # Of an order, the last cards matter most, so it is tried only from where all of it fits.
        all_orders = wider
        for fewer in range(2, count_bits(options) if table._moves_all else 0):
            all_orders = min(all_orders * fewer, branch.widest + 1)
        is_under = table._moves_all and table.moving_to == BOTTOM  # that order matters least
        if is_under or all_orders > branch.widest or branch.game.chances == ANY_CHANCE:
            options, wider = bit(usual_move(table)), width
    branch.widths[depth + 1] = wider
    return 0 if table.decision == CHOOSE and wider > CHOICE_ALLOWANCE * branch.widest else options
