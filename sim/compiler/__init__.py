"""The machinery that lets the same Python run compiled or interpreted. It knows no Onirim.

It holds records, typed pointers, hooks, vectors and the compile cache. Only this package touches
numba's extension API or a raw address.
"""

from sim.compiler.cache import entry_point, program
from sim.compiler.functions import (
    cold,
    compiled,
    compiles_as,
    compiles_with_hashes,
    expansion,
    inlined,
    text_hash,
)
from sim.compiler.hooks import Combine, handles, hook
from sim.compiler.lowering import facade, temporary
from sim.compiler.primitives import (
    call,
    callback,
    copy_bytes,
    count_bits,
    each,
    is_expanded,
    is_same,
    lowest_bit,
    places_holding,
    read_word,
    row_sum,
    select,
    wrapping_add,
    wrapping_multiply,
    write_word,
)
from sim.compiler.records import (
    NULL,
    BackPointer,
    Byte,
    Code,
    Float,
    Int,
    Pile,
    Pointer,
    Record,
    Row,
    Rows,
    Short,
)

__all__ = [
    "NULL",
    "BackPointer",
    "Byte",
    "Code",
    "Combine",
    "Float",
    "Int",
    "Pile",
    "Pointer",
    "Record",
    "Row",
    "Rows",
    "Short",
    "call",
    "callback",
    "cold",
    "compiled",
    "compiles_as",
    "compiles_with_hashes",
    "copy_bytes",
    "count_bits",
    "each",
    "entry_point",
    "expansion",
    "facade",
    "handles",
    "hook",
    "inlined",
    "is_expanded",
    "is_same",
    "lowest_bit",
    "places_holding",
    "program",
    "read_word",
    "row_sum",
    "select",
    "temporary",
    "text_hash",
    "wrapping_add",
    "wrapping_multiply",
    "write_word",
]
