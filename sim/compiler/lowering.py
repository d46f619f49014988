"""How numba reads, writes, indexes and iterates over records."""

import ctypes
import operator
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from llvmlite import ir
from numba.core import cgutils, errors, imputils, types
from numba.core.typing import templates

from sim.compiler.digests import digest, module_digest
from sim.compiler.functions import generators, primitive, return_types, template
from sim.compiler.origins import is_ours
from sim.compiler.records import ANY_LENGTH, Address, Pile, Record, address_of, layout, shape
from sim.compiler.types import (
    SCALAR_TYPES,
    ItemIterator,
    PileType,
    RecordType,
    RowType,
    SequenceType,
    value_type,
)

Public = TypeVar("Public", bound=Record)
Private = TypeVar("Private", bound=Record)

WORD = ir.IntType(64)


def caster(record: Any, expanded: bool) -> Callable[[int], Any]:
    """Return a compiled function with which an entry point finds a record at an address."""

    def generate(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], cgutils.voidptr_t)

    def cast(address: int) -> Any:
        return layout(record).from_address(address)

    vars(cast)["digest"] = digest(_layout_digest(record), expanded)
    return primitive(lambda address: value_type(layout(record), expanded), generate)(cast)


@cache
def _layout_digest(record: Any) -> str:
    """Hash a record's layout, that of each record it points to, and our code for their methods."""
    fields = (storage for _, storage in layout(record)._fields_)
    reached = [layout(record), *(one.target() for one in fields if issubclass(one, Address))]
    modules = (sys.modules.get(owner.__module__) for one in reached for owner in one.__mro__)
    files = {file for module in modules if (file := getattr(module, "__file__", None))}
    return digest([*map(shape, reached)], sorted(map(module_digest, filter(is_ours, files))))


def facade(
    public: type[Public], private: type[Private]
) -> tuple[Callable[[Public], Private], Callable[[Private], Public]]:
    """Return two functions that lead from a record's public face to the whole of it, and back.

    The private class begins with the fields of the public one, which is all that a policy sees.
    """

    def seen_as(record: type[Record]) -> Any:
        def return_type(source: Any) -> Any:
            return value_type(layout(record), source.expanded)

        return primitive(return_type, lambda context, builder, call, arguments: arguments[0])(
            lambda source: layout(record).from_address(address_of(source))
        )

    return seen_as(private), seen_as(public)


def temporary(record: type[Private]) -> Callable[..., Private]:
    """Return a function that makes a record on its caller's stack, without clearing it.

    Given another record as an argument, it is compiled for the expansions if that one is.
    """

    def return_type(like: Any = None) -> Any:
        return value_type(layout(record), bool(like and like.expanded))

    def generate(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        words = cgutils.alloca_once(builder, WORD, size=-(-record.size_in_bytes() // 8))
        return builder.bitcast(words, cgutils.voidptr_t)

    return primitive(return_type, generate)(lambda like=None: record.new())


def load(context: Any, builder: Any, pointer: Any, storage: Any) -> Any:
    """Emit a read: a scalar gives its value, and a record or row gives its pointer."""
    if issubclass(storage, Address):
        return builder.load(builder.bitcast(pointer, cgutils.voidptr_t.as_pointer()))
    stored = SCALAR_TYPES.get(storage)
    if stored is None:
        return pointer
    typed = builder.bitcast(pointer, context.get_data_type(stored).as_pointer())
    value = context.unpack_value(builder, stored, typed)
    return context.cast(builder, value, stored, value_type(storage, False))


def store(context: Any, builder: Any, pointer: Any, storage: Any, value: Any, kind: Any) -> None:
    """Emit a write of a pointer, or of a scalar that is converted from `kind`."""
    if issubclass(storage, Address):
        builder.store(value, builder.bitcast(pointer, cgutils.voidptr_t.as_pointer()))
        return
    stored = SCALAR_TYPES[storage]
    typed = builder.bitcast(pointer, context.get_data_type(stored).as_pointer())
    context.pack_value(builder, stored, context.cast(builder, value, kind, stored), typed)


def field_pointer(builder: Any, record: RecordType, pointer: Any, name: str) -> Any:
    """Emit the address of a record's field."""
    return builder.gep(pointer, [WORD(getattr(record.storage, name).offset)], inbounds=True)


def item_pointer(builder: Any, sequence: SequenceType, first: Any, index: Any) -> Any:
    """Emit the address of an item, with no check on its index."""
    offset = builder.mul(index, WORD(ctypes.sizeof(sequence.item)))
    return builder.gep(first, [offset], inbounds=True)


def check_writable(record: RecordType, storage: Any, value: Any) -> None:
    """Refuse to compile a write to a read-only record, or of a fraction to a whole number."""
    if record.storage.read_only:
        raise errors.TypingError("the view and the parameters are read-only")
    if isinstance(value, types.Float) and storage not in (ctypes.c_double, ctypes.c_float):
        raise errors.TypingError("a whole-number field cannot hold a fraction")


@templates.infer_getattr
class Attributes(templates.AttributeTemplate):
    """numba's typing rule for a record's fields, compiled properties and methods."""

    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:
        if storage := record.field(name):
            return value_type(storage, record.expanded)
        member = getattr(record.storage, name, None)
        if isinstance(member, property) and member.fget in return_types:
            return return_types[member.fget](record)
        if callable(member) and member in return_types:
            return types.BoundFunction(template(member, receiver=record), record)
        return None


@imputils.lower_getattr_generic(RecordType)
def get_attribute(context: Any, builder: Any, record: RecordType, pointer: Any, name: str) -> Any:
    """Emit `record.name`, for a field or a property."""
    if storage := record.field(name):
        return load(context, builder, field_pointer(builder, record, pointer, name), storage)
    getter = getattr(record.storage, name).fget
    return generators[getter](context, builder, return_types[getter](record)(record), [pointer])


@imputils.lower_setattr_generic(RecordType)
def set_attribute(context: Any, builder: Any, call: Any, arguments: Any, name: str) -> None:
    """Emit `record.name = value`."""
    record, kind = call.args
    check_writable(record, record.field(name), kind)
    pointer = field_pointer(builder, record, arguments[0], name)
    store(context, builder, pointer, record.field(name), arguments[1], kind)


@imputils.lower_cast(types.NoneType, RecordType)
def null_pointer(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    """Emit NULL, for a pointer field."""
    return cgutils.voidptr_t(None)


@imputils.lower_cast(RecordType, RecordType)
def same_pointer(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    """Let a pointer field take a subclass of its record, or a row of any length."""
    if isinstance(target, RowType):
        fits = isinstance(source, RowType) and source.item is target.item
    else:
        fits = issubclass(source.storage, target.storage._record)
    if not fits:
        raise errors.TypingError(f"a pointer to {target} cannot point to {source}")
    return value


@templates.infer_global(bool)
class IsSet(templates.AbstractTemplate):
    """numba's typing rule for the truth of a pointer, which is false only for NULL."""

    def generic(self, arguments: Any, keywords: Any) -> Any:
        (record,) = arguments
        is_row = isinstance(record, RowType) and record.storage._length_ == ANY_LENGTH
        return types.boolean(record) if is_row or type(record) is RecordType else None


@imputils.lower_builtin(bool, RecordType)
def is_set(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    """Emit the test of a pointer against NULL."""
    return cgutils.is_not_null(builder, arguments[0])


@templates.infer_global(operator.getitem)
class GetItem(templates.AbstractTemplate):
    """numba's typing rule for `sequence[index]`."""

    def generic(self, arguments: Any, keywords: Any) -> Any:
        sequence, index = arguments
        if isinstance(sequence, SequenceType) and isinstance(index, types.Integer):
            return sequence.dtype(sequence, types.int64)
        return None


@templates.infer_global(operator.setitem)
class SetItem(templates.AbstractTemplate):
    """numba's typing rule for an assignment to an item of a row."""

    def generic(self, arguments: Any, keywords: Any) -> Any:
        row, index, value = arguments
        if isinstance(row, RowType) and isinstance(index, types.Integer):
            check_writable(row, row.item, value)
            return types.none(row, types.int64, row.dtype)
        return None


@templates.infer_global(len)
class Length(templates.AbstractTemplate):
    """numba's typing rule for `len` of a row or a pile."""

    def generic(self, arguments: Any, keywords: Any) -> Any:
        return types.int64(arguments[0]) if isinstance(arguments[0], SequenceType) else None


def row_pointer(context: Any, builder: Any, row: RowType, first: Any, index: Any) -> Any:
    """Emit an item's address. Policies are compiled with bounds checks; the engine is trusted."""
    if context.enable_boundscheck:
        length = WORD(row.storage._length_)
        is_negative = builder.icmp_signed("<", index, WORD(0))
        index = builder.select(is_negative, builder.add(index, length), index)
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
            context.call_conv.return_user_exc(builder, IndexError, ("index out of range",))
    return item_pointer(builder, row, first, index)


@imputils.lower_builtin(operator.getitem, RowType, types.Integer)
def get_item(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    """Emit `row[index]`."""
    row = call.args[0]
    return load(context, builder, row_pointer(context, builder, row, *arguments), row.item)


@imputils.lower_builtin(operator.setitem, RowType, types.Integer, types.Any)
def set_item(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    """Emit `row[index] = value`."""
    row = call.args[0]
    pointer = row_pointer(context, builder, row, *arguments[:2])
    store(context, builder, pointer, row.item, arguments[2], call.args[2])
    return context.get_dummy_value()


imputils.lower_builtin(operator.getitem, PileType, types.Integer)(generators[Pile.__getitem__])


@imputils.lower_builtin(len, SequenceType)
def get_length(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    """Emit `len`: a constant for a row, and the current size for a pile."""
    sequence = call.args[0]
    if isinstance(sequence, RowType):
        return WORD(sequence.storage._length_)
    size = field_pointer(builder, sequence, arguments[0], "size")
    return load(context, builder, size, sequence.field("size"))


@imputils.lower_builtin("getiter", SequenceType)
def start_walk(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    """Emit the start of a `for` loop over a row or a pile, whose length is read just once."""
    sequence, first = call.args[0], arguments[0]
    walk = context.make_helper(builder, call.return_type)
    is_row = isinstance(sequence, RowType)
    walk.items = first if is_row else field_pointer(builder, sequence, first, "items")
    walk.length = get_length(context, builder, call, arguments)
    walk.index = cgutils.alloca_once_value(builder, WORD(0))
    return walk._getvalue()


@imputils.lower_builtin("iternext", ItemIterator)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def next_item(context: Any, builder: Any, call: Any, arguments: Any, result: Any) -> None:
    """Emit one step of a `for` loop over a row or a pile."""
    sequence = call.args[0].sequence
    walk = context.make_helper(builder, call.args[0], arguments[0])
    index = builder.load(walk.index)
    has_more = builder.icmp_signed("<", index, walk.length)
    result.set_valid(has_more)
    with builder.if_then(has_more):
        pointer = item_pointer(builder, sequence, walk.items, index)
        result.yield_(load(context, builder, pointer, sequence.item))
        builder.store(builder.add(index, WORD(1)), walk.index)
