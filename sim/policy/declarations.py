"""A plug-in may declare parameters, memory, and named policies."""

import inspect
import sys
import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple, Self, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike

from sim import parsing
from sim.compiler import Record, Rows
from sim.compiler.records import check_stored
from sim.errors import InputError, unknown
from sim.game.box import MODULES, PRESETS, SLOTS
from sim.game.rules import Rules

Function = TypeVar("Function", bound=Callable[..., Any])
Value = float | int | bool

LARGEST_BATCH = 1 << 16


@dataclass(frozen=True)
class Parameter:
    """One number that users may set, with its default, range and meaning."""

    default: Value
    low: Value
    high: Value
    about: str
    module: str = ""  # the expansion without which it does nothing
    is_tunable: bool = True
    kind: type = float

    def read(self, name: str, value: object) -> Value:
        """Check a value that a user gave."""
        if self.kind is bool:
            return parsing.truth(value, name)
        if self.kind is int:
            return parsing.whole(value, name, int(self.low), int(self.high))
        number = parsing.number(value, name)
        if not self.low <= number <= self.high:
            raise InputError(f"{name} must be from {self.low:g} to {self.high:g}, not {value}")
        return number


def parameter(
    default: Value,
    low: Value = 0,
    high: Value = 1,
    about: str = "",
    *,
    module: str = "",
    tunable: bool = True,
) -> Any:
    """Declare a field of a `Parameters` class, with the range that users and `tune` keep to."""
    if not low <= default <= high:
        raise ValueError(f"the default {default} is outside the range {low} to {high}")
    if module and module not in MODULES:
        raise unknown("module", module, MODULES)
    return Parameter(default, low, high, about, module, tunable and low < high)


class Parameters(Record):
    """Subclass this to declare numbers that can be changed without recompiling.

    class Params(Parameters):
        moon: float = parameter(2.0, 0, 10, "How much a Moon is worth keeping")
    """

    read_only = True

    @classmethod
    def tunings(cls) -> Mapping[str, Mapping[str, Value]]:
        """Override this to give other defaults for some presets, such as "towers"."""
        return {}

    def tabulate(self, rules: Rules) -> Mapping[str, ArrayLike]:
        """Override this to fill the fields declared with `numbers`, once, before any game."""
        return {}

    @classmethod
    def declared(cls) -> dict[str, Parameter]:
        """Return the fields made with `parameter`, by name."""
        if "_declared" not in vars(cls):
            cls._declared = cls._read_declarations()  # type: ignore[attr-defined]
        return dict(vars(cls)["_declared"])

    @classmethod
    def _read_declarations(cls) -> dict[str, Parameter]:
        """Give each declaration its field's type, or raise TypeError if one is badly written."""
        found = {}
        for name, kind in _fields(cls).items():
            if typing.get_origin(kind) is Rows:
                continue
            declaration = getattr(cls, name, None)
            if kind not in (float, int, bool) or not isinstance(declaration, Parameter):
                raise TypeError(f"write `{name}: float = parameter(default, low, high)`")
            if kind is not float and kind(declaration.default) != declaration.default:
                raise TypeError(f"{name} is {kind.__name__}, so cannot be {declaration.default}")
            found[name] = replace(declaration, kind=kind, default=kind(declaration.default))
        for name, member in vars(cls).items():
            if isinstance(member, Parameter) and name not in found:
                raise TypeError(f"give {name} a type: `{name}: float = parameter(...)`")
        return found

    @classmethod
    def holding(cls, values: Mapping[str, Value], rules: Rules) -> Self:
        """Return a record with these values, and with its rows filled by `tabulate`."""
        record = cls.new()
        for name, value in values.items():
            getattr(type(record), name).__set__(record, value)  # past the read-only guard
        for name, table in record.tabulate(rules).items():
            row = getattr(record, name)
            stored = np.frombuffer(row, row._type_)
            stored[:] = np.ravel(table)
            if stored.dtype.kind == "i" and (stored != np.ravel(table)).any():
                raise InputError(
                    f"{name} holds whole numbers; declare it numbers({len(row)}, float)"
                )
        return record


class Memory(Record):
    """Subclass this to declare notes that last for one game, shared by a plug-in's policies.

    class Notes(Memory):
        moons_thrown: int = 0
        by_colour: numbers(4)
    """

    def __setattr__(self, name: str, value: object) -> None:
        # Python would keep a stray attribute, and carry it into the next game.
        if not hasattr(getattr(type(self), name, None), "offset"):
            raise AttributeError(f"declare it in {type(self).__name__} first: `{name}: int = 0`")
        super().__setattr__(name, value)
        check_stored(getattr(self, name), value)

    @classmethod
    def blank(cls) -> Self:
        """Return the notes as a game begins, with each field's default, or else 0."""
        record = cls.new()
        for name in _fields(cls):
            if hasattr(cls, name):
                setattr(record, name, getattr(cls, name))
        return record


def numbers(length: int, kind: type = int) -> Any:
    """Return the type of a field that holds a row of numbers, all 0 to begin with."""
    return Annotated[Rows[kind], length]  # type: ignore[valid-type]


def policy(*slots: str) -> Callable[[Function], Function]:
    """Mark a function as a policy for these slots, when it is not named after its slot."""
    if not slots or callable(slots[0]):
        raise InputError('say which slots it fills, as in @policy("discard")')
    for slot in slots:
        if slot not in SLOTS:
            raise unknown("slot", str(slot), SLOTS)

    def mark(function: Function) -> Function:
        function.__dict__["slots"] = slots
        return function

    return mark


def picks(function: Function) -> Function:
    """Mark a policy that is called once for a decision, with no choice, and returns its pick."""
    function.__dict__["picks"] = True
    return function


class Batching(NamedTuple):
    """How a batched policy is called."""

    size: int
    is_flat: bool


@overload
def batched(function: Function, /) -> Function: ...
@overload
def batched(*, size: int = ..., flat: bool = ...) -> Callable[[Function], Function]: ...
def batched(function: Any = None, /, *, size: int = 2048, flat: bool = False) -> Any:
    """Mark a policy that takes the observations and masks of up to `size` games, a row for each.

    It returns a choice for each row. With `flat`, the observations are one array of floats.
    """
    if function is not None and not callable(function):
        raise InputError(f"write the number as in @batched(size={function!r})")
    batch = Batching(parsing.whole(size, "the size of a batch", 1, LARGEST_BATCH), bool(flat))

    def mark(function: Function) -> Function:
        function.__dict__["batch"] = batch
        return function

    return mark(function) if function else mark


def check_declarations(record: Any) -> None:
    """Refuse a class of parameters or notes now, not in the middle of a job."""
    is_parameters = issubclass(record, Parameters)
    for name in _fields(record):
        if hasattr(Parameters if is_parameters else Memory, name):
            raise TypeError(f"the name {name} is reserved; rename that field")
    if not is_parameters:
        record.blank()
        return
    declared = record.declared()
    for preset, values in record.tunings().items():
        if preset not in PRESETS:
            raise unknown("preset", preset, PRESETS, listed_by="rules")
        for name in set(values) - set(declared):
            raise unknown("parameter", name, declared)


def settle_annotations(record: type, scope: dict[str, Any]) -> None:
    """Evaluate postponed annotations now, since a plug-in's module does not stay imported."""
    for owner in record.__mro__:
        written = inspect.get_annotations(owner)
        if any(isinstance(hint, str) for hint in written.values()):
            own_scope = getattr(sys.modules.get(owner.__module__), "__dict__", {})
            hints = typing.get_type_hints(owner, scope, own_scope, include_extras=True)
            owner.__annotations__ = {name: hints[name] for name in written}


def _fields(record: type) -> dict[str, Any]:
    """Return the annotated type of each field that a record class declares."""
    hints = typing.get_type_hints(record)
    return {name: kind for name, kind in hints.items() if name != "read_only"}
