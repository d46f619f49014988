"""A policy is kept out of an optional loop, such as a card that may take itself back.

A policy makes the same choice whenever it sees the same position, so once round a loop is for ever.
The game therefore remembers its latest choices among new cards, each with a mark of the position.
One that has led back to the same position is not offered there again while another is open. A
person's choices, which come as a script, are never narrowed.

Marks take time, so they are kept only once a loop is possible. Every turn of the box uses up a
card, so a loop needs a turn that does not, or else very many effects within one turn.
"""

from sim.compiler import compiled, each, inlined, read_word, wrapping_add, wrapping_multiply
from sim.game.base import DISCARD_CARD
from sim.game.box import Table
from sim.game.cards import KINDS, bit, is_in
from sim.game.new_cards import CHOOSE, MOVE_CARD, OFFERS
from sim.game.rng import GOLDEN_GAMMA, high_bits, mix
from sim.game.state import RECENT_CHOICES, LiveGame

WATCHED = bit(DISCARD_CARD) | bit(CHOOSE) | bit(MOVE_CARD) | OFFERS
WORD_BYTES, OPTION_BITS, MARK_BITS = 8, 6, 25
# A card may ask alike questions in a row. Only after so many effects can those be a loop.
PATIENCE = 24


@inlined
def is_watched(table: Table) -> bool:
    """Return whether the open decision could be part of a loop. An order for cards cannot."""
    may_loop = table._has_stalled or table._effects - table._effects_before_turn >= PATIENCE
    return may_loop and is_in(table.decision, WATCHED) and not table._moves_all


@compiled
def mark_of(table: Table) -> int:
    """Hash where the cards are, and what is asked. It reads nothing that is hidden."""
    mark = table.deck_size << 24 | len(table.labyrinth) << 16 | table.door_count << 8 | table.player
    mark = mark << 8 | table.acting
    mark = (mark << 8 | min(table._steps, PATIENCE)) << 8 | table._last_choice
    mark = _stirred(mark, (table._function << 8 | len(table.piled)) << 32 | table.completed)
    for owner in each(table._has_state):
        mark = _stirred(mark, table.counters[owner] << 8 | table.on_table[owner])
    for place in range(0, KINDS, WORD_BYTES):
        mark = _stirred(mark, read_word(table.hand, place))
        mark = _stirred(mark, read_word(table.discards, place))
        mark = _stirred(mark, read_word(table.limbo, place))
    return high_bits(mix(mark ^ table.decision), 64 - MARK_BITS) | 1  # an empty entry has 0


@inlined
def _stirred(mark: int, word: int) -> int:
    return wrapping_multiply(wrapping_add(mark ^ high_bits(mark, 32), word), GOLDEN_GAMMA)


@compiled
def looping_options(game: LiveGame, mark: int) -> int:
    """Return the set of options that have led back to a position.

    A discard must have done so twice, so that the card's own choices are changed first.
    """
    once = twice = 0
    for entry in game.recent_choices:
        if entry >> OPTION_BITS == mark:
            twice |= once & bit(entry & KINDS - 1)
            once |= bit(entry & KINDS - 1)
    return twice if game.table.decision == DISCARD_CARD else once


@inlined
def remember(game: LiveGame, mark: int, option: int) -> None:
    """Note a choice, in place of the oldest one."""
    game.recent_choices[game.next_recent] = mark << OPTION_BITS | option
    game.next_recent = (game.next_recent + 1) % RECENT_CHOICES
