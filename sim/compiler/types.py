"""numba's types for records, rows and their iterators."""

import ctypes
from typing import Any

from numba.core import types
from numba.extending import models, register_model

from sim.compiler.records import Address, Pile

SCALAR_TYPES = {
    ctypes.c_int8: types.int8,
    ctypes.c_int16: types.int16,
    ctypes.c_int32: types.int32,
    ctypes.c_int64: types.int64,
    ctypes.c_float: types.float32,
    ctypes.c_double: types.float64,
    ctypes.c_bool: types.boolean,
}


class RecordType(types.Type):
    """A pointer to a record. Code is compiled apart for base and `expanded` games."""

    def __init__(self, storage: Any, expanded: bool) -> None:
        self.storage, self.expanded = storage, expanded
        marks = ("R" if storage.read_only else "") + ("X" if expanded else "")
        super().__init__(f"{self.describe(storage)}{marks and '_'}{marks}")

    @classmethod
    def describe(cls, storage: Any) -> str:
        """Return the name of a ctypes type, as numba's messages will show it."""
        if issubclass(storage, ctypes.Array):
            return f"{cls.describe(storage._type_)}x{storage._length_}"
        return str(storage.__name__)

    @property
    def key(self) -> Any:
        return self.storage, self.expanded

    def field(self, name: str) -> Any:
        """Return the ctypes type of a field, or None."""
        return dict(getattr(self.storage, "_fields_", ())).get(name)


class SequenceType(RecordType, types.IterableType):
    """A pointer to a record that holds a run of items."""

    @property
    def item(self) -> Any:
        """Return the ctypes type in which each item is stored."""
        return (self.field("items") or self.storage)._type_

    @property
    def dtype(self) -> Any:
        """Return the type that compiled code gets on reading an item."""
        return value_type(self.item, self.expanded)

    @property
    def iterator_type(self) -> Any:
        return ItemIterator(self)


class RowType(SequenceType):
    """A pointer to a row."""


class PileType(SequenceType):
    """A pointer to a pile."""


class ItemIterator(types.SimpleIteratorType):
    """An iterator over a row or a pile."""

    def __init__(self, sequence: SequenceType) -> None:
        self.sequence = sequence
        super().__init__(f"iter({sequence})", sequence.dtype)

    @property
    def key(self) -> Any:
        return self.sequence


class BitIterator(types.SimpleIteratorType):
    """An iterator over the set bits of a mask."""

    def __init__(self) -> None:
        super().__init__("bits", types.int64)


def value_type(storage: Any, expanded: bool) -> Any:
    """Return the type that compiled code gets on reading a field. Integers widen to 64 bits."""
    if stored := SCALAR_TYPES.get(storage):
        return types.int64 if isinstance(stored, types.Integer) else stored
    if issubclass(storage, Address):
        return value_type(storage.target(), expanded)
    if issubclass(storage, ctypes.Array):
        return RowType(storage, expanded)
    return (PileType if issubclass(storage, Pile) else RecordType)(storage, expanded)


class ItemIteratorModel(models.StructModel):
    """An iterator over a row or a pile stores its items, its length and the place."""

    def __init__(self, manager: Any, iterator: ItemIterator) -> None:
        index = types.EphemeralPointer(types.int64)
        members = [("items", types.voidptr), ("length", types.int64), ("index", index)]
        super().__init__(manager, iterator, members)


class BitIteratorModel(models.StructModel):
    """An iterator over a mask stores the bits that are still to come."""

    def __init__(self, manager: Any, iterator: BitIterator) -> None:
        super().__init__(manager, iterator, [("mask", types.EphemeralPointer(types.int64))])


for pointer_type in (RecordType, RowType, PileType):
    register_model(pointer_type)(models.OpaqueModel)
register_model(ItemIterator)(ItemIteratorModel)
register_model(BitIterator)(BitIteratorModel)
