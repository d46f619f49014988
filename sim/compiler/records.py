"""Records: flat blocks of memory whose fields are declared by annotations.

In Python a record is a ctypes structure; in compiled code it is a bare pointer. Either way a
field reads as a plain int, float or bool, so arithmetic agrees between the two. numpy's
records cannot serve: their scalars wrap in Python, and numba cannot make them read-only.
"""

import ctypes
import typing
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, NoReturn, Self, TypeVar

import numpy as np

from sim.compiler.functions import compiled, inlined

Item = TypeVar("Item")

Byte = Annotated[int, ctypes.c_int8]
Short = Annotated[int, ctypes.c_int16]
Int = Annotated[int, ctypes.c_int32]
Float = Annotated[float, ctypes.c_float]

# A pointer reads as the record or row that it points to, and is false while it is NULL. Set from
# Python, a `Pointer` keeps its target alive. A `BackPointer` leads to what owns its record.
Pointer = Annotated[Item, "owning"]
BackPointer = Annotated[Item, "borrowing"]
NULL: Any = None

ANY_LENGTH = 1 << 28  # of a row behind a pointer, whose true length only its maker knows
SCALARS = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}


class Rows(Generic[Item]):
    """A fixed number of items, declared as `Annotated[Rows[item], length]`."""

    if TYPE_CHECKING:

        def __getitem__(self, index: int) -> Item: ...
        def __setitem__(self, index: int, value: Item) -> None: ...
        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[Item]: ...


Row = Rows[Byte]


class Record:
    """Subclass this and annotate the fields. Methods marked `@compiled` compile too."""

    read_only: ClassVar[bool] = False

    @classmethod
    def new(cls) -> Self:
        """Return a record full of zeros."""
        return typing.cast(Self, layout(cls)())

    @classmethod
    def inside(cls, buffer: Any, offset: int = 0) -> Self:
        """Return a record that shares the memory of a buffer, such as a numpy array."""
        return typing.cast(Self, layout(cls).from_buffer(buffer, offset))

    @classmethod
    def dtype(cls) -> np.dtype[Any]:
        """Return numpy's type for an array of these records."""
        dtype: np.dtype[Any] = np.dtype(layout(cls))
        return dtype

    @classmethod
    def copy_of(cls, other: "Record | bytes") -> Self:
        """Return a new record with the bytes of another. The original must outlive its pointers."""
        return typing.cast(Self, layout(cls).from_buffer_copy(other))

    @classmethod
    def size_in_bytes(cls) -> int:
        """Return the memory that one record takes, padding included."""
        return ctypes.sizeof(layout(cls))

    @classmethod
    def offset_of(cls, field: str) -> int:
        """Return how many bytes into the record a field begins."""
        return int(getattr(layout(cls), field).offset)

    def to_bytes(self) -> bytes:
        """Return a copy of its memory, which `copy_of` takes back."""
        return bytes(memoryview(typing.cast(Any, self)))


class Code(Record):
    """The type of machine code, which `call` runs on two records or integers."""


class Pile(Record):
    """A list of small integers. Subclasses give `items` its capacity."""

    size: Short
    items: Annotated[Row, 0]

    @inlined
    def __len__(self) -> int:
        return self.size

    @inlined
    def __getitem__(self, index: int) -> int:
        if not -self.size <= index < self.size:
            raise IndexError("index out of range")
        return self.items[index + self.size if index < 0 else index]

    def __iter__(self) -> Iterator[int]:
        return iter(list(self.items)[: self.size])

    def __repr__(self) -> str:
        return repr(list(self))

    def __bytes__(self) -> bytes:
        return ctypes.string_at(typing.cast(Any, self.items), self.size)

    @inlined
    def append(self, item: int) -> None:
        """Add an item at the end. The caller must know that there is room."""
        self.items[self.size] = item
        self.size += 1

    @compiled
    def insert(self, index: int, item: int) -> None:
        """Put an item before the one at an index, which must not be negative."""
        for later in range(self.size, index, -1):
            self.items[later] = self.items[later - 1]
        self.items[index] = item
        self.size += 1

    @compiled
    def pop(self, index: int) -> int:
        """Remove and return the item at an index, which must not be negative."""
        item = self.items[index]
        self.size -= 1
        for later in range(index, self.size):
            self.items[later] = self.items[later + 1]
        return item

    @compiled
    def index(self, item: int) -> int:
        """Return the first place that holds an item, or raise ValueError."""
        for index in range(self.size):
            if self.items[index] == item:
                return index
        raise ValueError("not in the pile")


class Address(ctypes.c_void_p):
    """A stored pointer. There is a subclass for each type that is pointed to."""

    hint: ClassVar[Any]
    is_owning: ClassVar[bool]

    @classmethod
    @cache
    def target(cls) -> Any:
        """Return the ctypes type pointed to. It is found late, since it may point back."""
        if typing.get_origin(cls.hint) is Rows:
            return _array(_storage(typing.get_args(cls.hint)[0], False), ANY_LENGTH, False)
        return layout(cls.hint)


class PointerField:
    """A descriptor through which Python sees a pointer as the record or row that it points to."""

    def __init__(self, offset: int, storage: type[Address]) -> None:
        self.offset, self._storage = offset, storage

    def __get__(self, record: Any, owner: object = None) -> Any:
        if record is None:
            return self
        address = self._word(record).value
        return address and self._storage.target().from_address(address)

    def __set__(self, record: Any, target: Any) -> None:
        word = self._word(record)
        word.value = None if target is None else address_of(target)
        if self._storage.is_owning:
            owner = _outermost(record)
            is_own_part = _outermost(target) is owner  # keeping that would make a cycle
            vars(owner)[f"_target_{ctypes.addressof(word)}"] = None if is_own_part else target

    def _word(self, record: Any) -> ctypes.c_void_p:
        return ctypes.c_void_p.from_address(ctypes.addressof(record) + self.offset)


def _outermost(part: Any) -> Any:
    """Return the record that holds a nested one."""
    while getattr(part, "_b_base_", None) is not None:
        part = part._b_base_
    return part


def address_of(value: Any) -> int:
    """Return where a record, a row, an array or some bytes lie in memory."""
    if isinstance(value, bytes):
        value = np.frombuffer(value, np.uint8)
    return value.ctypes.data if isinstance(value, np.ndarray) else ctypes.addressof(value)


def layout(record: type[Record]) -> Any:
    """Return the ctypes structure that stores a record class."""
    return _structure(typing.cast(Any, record), record.read_only)


@cache
def shape(storage: Any) -> object:
    """Describe all that compiled code takes for granted about a record, up to its pointers."""
    if fields := getattr(storage, "_fields_", None):
        return storage.read_only, [(name, shape(field)) for name, field in fields]
    if length := getattr(storage, "_length_", None):
        return length, shape(storage._type_)
    return storage.__name__


@cache
def _structure(record: type[Record], read_only: bool) -> Any:
    """Return the ctypes class for a record, whose nested records are read-only if it is."""
    fields = [
        (name, _storage(hint, read_only))
        for name, hint in typing.get_type_hints(record, include_extras=True).items()
        if typing.get_origin(hint) is not ClassVar
    ]
    members = {"_fields_": fields, "_record": record, "read_only": read_only, "__slots__": ()}
    if read_only:
        members["__setattr__"] = _refuse_write
    structure = type(record.__name__, (record, ctypes.Structure), members)
    for name, storage in fields:
        if issubclass(storage, Address):
            setattr(structure, name, PointerField(getattr(structure, name).offset, storage))
    return structure


def _storage(hint: Any, read_only: bool) -> Any:
    """Return the ctypes type that a field's annotation stands for."""
    if hint in SCALARS:
        return SCALARS[hint]
    if isinstance(hint, type) and issubclass(hint, Record):
        return _structure(typing.cast(Any, hint), read_only)
    if typing.get_origin(hint) is not Annotated:
        raise TypeError(f"a field cannot be of type {getattr(hint, '__name__', hint)}")
    inner, detail = typing.get_args(hint)
    if isinstance(detail, str):
        return type("Pointer", (Address,), {"hint": inner, "is_owning": detail == "owning"})
    if typing.get_origin(inner) is Rows:
        return _array(_storage(typing.get_args(inner)[0], read_only), detail, read_only)
    return detail


@cache
def _array(item: Any, length: int, read_only: bool) -> Any:
    """Return the ctypes class for a row."""
    members = {"_type_": item, "_length_": length, "read_only": read_only}
    if length < ANY_LENGTH:
        members["__repr__"] = lambda self: repr(list(self))
    if read_only:
        members["__setitem__"] = _refuse_write
    elif item is ctypes.c_int64:
        members["__setitem__"] = _store_whole
    return type("Row", (ctypes.Array,), members)


def check_stored(stored: object, given: Any) -> None:
    """Raise OverflowError if ctypes has cut an integer down to 64 bits."""
    if type(stored) is int and stored != given:
        raise OverflowError("a whole-number field holds only 64 bits")


def _store_whole(row: Any, index: Any, value: Any) -> None:
    ctypes.Array.__setitem__(row, index, value)
    pairs = zip(row[index], value, strict=True) if type(index) is slice else [(row[index], value)]
    for stored, given in pairs:
        check_stored(stored, given)


def _refuse_write(*_: object) -> NoReturn:
    raise TypeError("the view and the parameters are read-only; keep notes in `memory`")
