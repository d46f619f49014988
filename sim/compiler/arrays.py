"""A user's global arrays, linked into compiled code by name.

numba writes a small array into the code and a large one's address, which no later process can use.
"""

import hashlib
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils, types
from numpy.typing import NDArray

_copies: dict[str, NDArray[Any]] = {}  # by symbol; machine code reads them for as long as it lives


def array_symbol(array: NDArray[Any]) -> str:
    """Return a name that stands for an array's type, shape and content."""
    content = hashlib.sha256(repr((array.dtype, array.shape)).encode() + array.tobytes())
    return f"onirim_array_{content.hexdigest()}"


def linked_copy(array: NDArray[Any], symbol: str) -> NDArray[Any]:
    """Return a contiguous copy that the linker can find."""
    if symbol not in _copies:
        _copies[symbol] = array.copy()
        binding.add_symbol(symbol, _copies[symbol].ctypes.data)
    return _copies[symbol]


def constant_array(context: Any, builder: Any, kind: Any, array: NDArray[Any]) -> Any:
    """Emit a constant array, in place of numba's `make_constant_array`."""
    symbol = next((name for name, copy in _copies.items() if copy is array), None)
    if symbol is None:  # one of numba's own
        return type(context).make_constant_array(context, builder, kind, array)
    if symbol not in builder.module.globals:
        storage = ir.ArrayType(cgutils.int8_t, array.nbytes)
        ir.GlobalVariable(builder.module, storage, symbol).global_constant = True

    made = context.make_array(kind)(context, builder)
    context.populate_array(
        made,
        data=builder.bitcast(builder.module.globals[symbol], made.data.type),
        shape=[cgutils.intp_t(length) for length in array.shape],
        strides=[cgutils.intp_t(stride) for stride in array.strides],
        itemsize=context.get_constant(types.intp, array.itemsize),
        meminfo=None,
    )
    return made._getvalue()
