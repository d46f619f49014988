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

from sim.compiler.functions import compiled, inlined

Item = TypeVar("Item")

Byte = Annotated[int, ctypes.c_int8]
Short = Annotated[int, ctypes.c_int16]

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
        """A record full of zeros."""
        return typing.cast(Self, layout(cls)())

    @classmethod
    def at(cls, address: int) -> Self:
        """The record that already lives at an address."""
        return typing.cast(Self, layout(cls).from_address(address))

    @classmethod
    def copy_of(cls, other: "Record | bytes") -> Self:
        """A new record with the bytes of another of the same layout."""
        return typing.cast(Self, layout(cls).from_buffer_copy(other))

    @classmethod
    def size_in_bytes(cls) -> int:
        """The memory that one record takes, padding included."""
        return ctypes.sizeof(layout(cls))

    @classmethod
    def offset_of(cls, field: str) -> int:
        """How many bytes into the record a field begins."""
        return int(getattr(layout(cls), field).offset)

    def to_bytes(self) -> bytes:
        """A copy of its memory, which `copy_of` takes back."""
        return bytes(typing.cast(Any, self))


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
        """The first place that holds an item; ValueError if none does."""
        for index in range(self.size):
            if self.items[index] == item:
                return index
        raise ValueError("not in the pile")


def layout(record: type[Record]) -> Any:
    """The ctypes structure that stores a record class."""
    return _structure(typing.cast(Any, record), record.read_only)


@cache
def shape(storage: Any) -> object:
    """All that compiled code takes for granted about a record."""
    if fields := getattr(storage, "_fields_", None):
        return storage.read_only, [(name, shape(field)) for name, field in fields]
    if length := getattr(storage, "_length_", None):
        return length, shape(storage._type_)
    return storage.__name__


@cache
def _structure(record: type[Record], read_only: bool) -> Any:
    """The ctypes class for a record, whose nested records are read-only if it is."""
    fields = [
        (name, _storage(hint, read_only))
        for name, hint in typing.get_type_hints(record, include_extras=True).items()
        if typing.get_origin(hint) is not ClassVar
    ]
    members = {"_fields_": fields, "_record": record, "read_only": read_only, "__slots__": ()}
    if read_only:
        members["__setattr__"] = _refuse_write
    return type(record.__name__, (record, ctypes.Structure), members)


def _storage(hint: Any, read_only: bool) -> Any:
    """The ctypes type that a field's annotation stands for."""
    if hint in SCALARS:
        return SCALARS[hint]
    if isinstance(hint, type) and issubclass(hint, Record):
        return _structure(typing.cast(Any, hint), read_only)
    if typing.get_origin(hint) is not Annotated:
        raise TypeError(f"a field cannot be of type {getattr(hint, '__name__', hint)}")
    inner, detail = typing.get_args(hint)
    if typing.get_origin(inner) is Rows:
        return _array(_storage(typing.get_args(inner)[0], read_only), detail, read_only)
    return detail


@cache
def _array(item: Any, length: int, read_only: bool) -> Any:
    """The ctypes class for a row."""
    members = {"_type_": item, "_length_": length, "read_only": read_only}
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
