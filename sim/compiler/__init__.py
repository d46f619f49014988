"""Lets the same Python run compiled or interpreted. It knows nothing of Onirim.

Only this package touches numba's extension API.
"""

from sim.compiler.functions import cold, compiled, compiles_as, expansion, inlined
from sim.compiler.lowering import caster, temporary
from sim.compiler.primitives import (
    address_of,
    call,
    copy_bytes,
    count_bits,
    each,
    is_expanded,
    lowest_bit,
    places_holding,
    read_byte,
    row_sum,
    select,
    wrapping_add,
    wrapping_multiply,
)
from sim.compiler.records import Byte, Pile, Record, Row, Rows, Short

__all__ = [
    "Byte",
    "Pile",
    "Record",
    "Row",
    "Rows",
    "Short",
    "address_of",
    "call",
    "caster",
    "cold",
    "compiled",
    "compiles_as",
    "copy_bytes",
    "count_bits",
    "each",
    "expansion",
    "inlined",
    "is_expanded",
    "lowest_bit",
    "places_holding",
    "read_byte",
    "row_sum",
    "select",
    "temporary",
    "wrapping_add",
    "wrapping_multiply",
]
