"""Seeded random numbers (SplitMix64), the same in compiled code and in Python."""

from sim.compiler import Record, inlined, wrapping_add, wrapping_multiply
from sim.parsing import MAX_SEED

# The published constants, as signed 64-bit integers.
GOLDEN_GAMMA = 0x9E3779B97F4A7C15 - 2**64
FIRST_MIXER = 0xBF58476D1CE4E5B9 - 2**64
SECOND_MIXER = 0x94D049BB133111EB - 2**64

HALF_BITS = 32
HALF = (1 << HALF_BITS) - 1
FRACTION_BITS = 53


@inlined
def high_bits(word: int, dropped: int) -> int:
    """Shift a 64-bit word right as if it had no sign."""
    return (word >> dropped) & ((1 << (64 - dropped)) - 1)


@inlined
def mix(word: int) -> int:
    """Scramble a 64-bit word, so that near inputs give unrelated outputs."""
    word = wrapping_multiply(word ^ high_bits(word, 30), FIRST_MIXER)
    word = wrapping_multiply(word ^ high_bits(word, 27), SECOND_MIXER)
    return word ^ high_bits(word, 31)


@inlined
def branch(key: int, number: int) -> int:
    """Return a key for the `number`th child of `key`: a seed's game, or a game's stream."""
    return mix(wrapping_add(mix(key), wrapping_multiply(number + 1, GOLDEN_GAMMA)))


@inlined
def scale(half_word: int, limit: int) -> int:
    """Map 32 random bits to 0..limit-1. For a deck the bias is under one part in ten million."""
    return high_bits(wrapping_multiply(half_word & HALF, limit), HALF_BITS)


class Rng(Record):
    """A stream of random numbers that depends only on the seed, the game and the slot."""

    _state: int

    @inlined
    def _word(self) -> int:
        """Return the next 64 random bits, as a signed integer."""
        self._state = wrapping_add(self._state, GOLDEN_GAMMA)
        return mix(self._state)

    @inlined
    def random(self) -> float:
        """Return a number from 0 up to, but not including, 1."""
        return high_bits(self._word(), 64 - FRACTION_BITS) / (1 << FRACTION_BITS)

    @inlined
    def below(self, limit: int) -> int:
        """Return a whole number from 0 to `limit` - 1, for a limit from 1 to 2**32."""
        if limit > HALF + 1:
            raise ValueError("rng.below() takes a limit of at most 2**32")
        return scale(self._word() >> HALF_BITS, limit)


def private_seed(seed: int, number: int) -> int:
    """Return a seed for tuning or training, so that the user's own games stay unseen."""
    return branch(seed, -2 - number) & MAX_SEED
