"""Compiled code that writes a view into one row of an observation and of an action mask.

What to copy is data, so no rule set compiles anything. The copies run in blocks of 32 and may pass
the end of a row. Rows are therefore written in order, and each array has a spare one.
"""

from functools import cache, lru_cache
from itertools import accumulate
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from sim.arrays.layout import BYTES, PILE, SHORTS, RawRow, Term, flat_terms, raw_rows
from sim.compiler import (
    Code,
    Float,
    Pointer,
    Record,
    Row,
    Rows,
    Short,
    call,
    compiled,
    each,
    facade,
    inlined,
    program,
    read_word,
    write_word,
)
from sim.compiler.shorts import BLOCK, widen
from sim.game.box import TABLE_BYTES, Table
from sim.game.cards import KINDS, PASS, bit
from sim.game.rules import Rules
from sim.game.state import choices_at

ACTIONS = PASS + 1
NONE = -1  # fills a pile past its end
MOST_COPIES, MOST_NUMBERS, VALUES = 128, 4096, 2 * KINDS
SIZE_BYTES, WORD_BYTES = 2, 8

Observation = dict[str, NDArray[np.int16]] | NDArray[np.float32]


class Copy(Record):
    """Some numbers that go from the table to the raw observation."""

    kind: int
    offset: int
    length: int
    target: int
    members: int  # of a set's word, the bits that belong to it


class Scaled(Record):
    """A number that goes from the raw observation to the flat one."""

    source: Short
    target: Short
    scale: Float


class Counted(Record):
    """Some raw numbers, each of which adds to the flat place for its value."""

    source: int
    length: int
    takes_last: bool
    scale: Float
    targets: Annotated[Rows[Short], VALUES]  # NONE for a value that has no place


class Plan(Record):
    """How to observe under one rule set."""

    code: Pointer[Code]
    raw_width: int
    flat_width: int  # 0 if the raw observation is wanted
    copy_count: int
    scaled_count: int
    counted_count: int
    scaled: Pointer[Rows[Scaled]]
    counted: Pointer[Rows[Counted]]
    copies: Annotated[Rows[Copy], MOST_COPIES]


class Sheet(Record):
    """Arrays that are being filled, a row at a time."""

    plan: Pointer[Plan]
    raw: Pointer[Rows[Short]]  # for a flat observation, just one row to work in
    flat: Pointer[Rows[Float]]
    masks: Pointer[Row]
    rows: int  # so far

    @inlined
    def add(self, view: Table) -> None:
        """Write the next row."""
        call(self.plan.code, self, view)


class TableBytes(Record):
    """A table, read without its fields."""

    items: Annotated[Row, TABLE_BYTES]


_bytes_of, _ = facade(Table, TableBytes)


@compiled
def _observe(sheet: Sheet, view: Table) -> None:
    plan, row = sheet.plan, sheet.rows
    first = 0 if plan.flat_width else row * plan.raw_width
    for number in range(plan.copy_count):
        _copy(plan.copies[number], _bytes_of(view).items, sheet.raw, first)
    if plan.flat_width:
        _flatten(plan, sheet.raw, sheet.flat, row * plan.flat_width)
    for place in range(0, KINDS, WORD_BYTES):
        write_word(sheet.masks, row * ACTIONS + place, 0)
    for choice in each(choices_at(view)):
        sheet.masks[row * ACTIONS + choice] = 1
    sheet.rows += 1


@inlined
def _copy(copy: Copy, table: Row, raw: Rows[Short], first: int) -> None:
    """Copy bytes, a pile or shorts into a raw row; or else spread a set out as flags."""
    offset, target = copy.offset, first + copy.target
    if copy.kind == BYTES:
        for done in range(0, copy.length, BLOCK):
            widen(raw, target + done, table, offset + done, BLOCK)
    elif copy.kind == PILE:
        size = read_word(table, offset) & 0xFFFF
        for done in range(0, copy.length, BLOCK):
            widen(raw, target + done, table, offset + SIZE_BYTES + done, size - done)
    elif copy.kind == SHORTS:
        for place in range(copy.length):
            raw[target + place] = read_word(table, offset + SIZE_BYTES * place)
    else:
        for place in range(0, SIZE_BYTES * KINDS, WORD_BYTES):
            write_word(raw, SIZE_BYTES * target + place, 0)
        for member in each(read_word(table, offset) & copy.members):
            raw[target + member] = 1


@inlined
def _flatten(plan: Plan, raw: Rows[Short], flat: Rows[Float], first: int) -> None:
    for place in range(first, first + plan.flat_width):
        flat[place] = 0.0
    for number in range(plan.scaled_count):
        scaled = plan.scaled[number]
        flat[first + scaled.target] = raw[scaled.source] * scaled.scale
    for number in range(plan.counted_count):
        counted = plan.counted[number]
        start = stop = counted.source
        while stop < counted.source + counted.length and raw[stop] != NONE:
            stop += 1
        if counted.takes_last:
            start = max(start, stop - 1)
        for source in range(start, stop):
            target = counted.targets[raw[source] & (VALUES - 1)]
            if target != NONE:
                flat[first + target] += counted.scale


@cache
def _program() -> Code:
    return program("the observer", _observe, True)


class Observer:
    """Makes the observations of one rule set: named rows of integers, or one row of floats."""

    def __init__(self, rules: Rules, is_flat: bool) -> None:
        self.is_flat, self.rows = is_flat, raw_rows(rules)
        stops = list(accumulate(row.length for row in self.rows))
        self.spans = {
            row.name: slice(stop - row.length, stop)
            for row, stop in zip(self.rows, stops, strict=True)
        }
        plan: Any = Plan.new()
        self.plan, plan.code, plan.raw_width = plan, _program(), stops[-1]
        for row in self.rows:
            self._plan_copy(row)
        terms = flat_terms(rules) if is_flat else []
        self.places = [place for term in terms for place in term.names]
        self._plan_flat(terms)

    def _plan_copy(self, row: RawRow) -> None:
        """Add a row to the plan. Bytes that lie side by side are copied as one."""
        plan = self.plan
        last = plan.copies[plan.copy_count - 1]
        if row.kind == last.kind == BYTES and last.offset + last.length == row.offset:
            last.length += row.length
            return
        copy, plan.copy_count = plan.copies[plan.copy_count], plan.copy_count + 1
        copy.kind, copy.offset, copy.length = row.kind, row.offset, row.length
        copy.target, copy.members = self.spans[row.name].start, bit(8 * row.size) - 1

    def _plan_flat(self, terms: list[Term]) -> None:
        scaled, counted, first = list[tuple[int, int, float]](), list[tuple[Any, ...]](), 0
        for term in terms:
            span, places = self.spans[term.row], range(first, first + len(term.names))
            if term.values is None:
                sources = (span.start + item for item in term.items)
                scaled += zip(sources, places, term.scales, strict=True)
            else:
                targets = np.full(VALUES, NONE)
                targets[term.values] = places
                if term.items == [-1]:
                    items = span.start, span.stop - span.start, True
                else:
                    items = span.start + term.items[0], len(term.items), False
                counted.append((*items, term.scales[0], targets))
            first = places.stop
        plan = self.plan
        plan.flat_width, plan.scaled_count, plan.counted_count = first, len(scaled), len(counted)
        plan.scaled = np.array(scaled, Scaled.dtype())
        plan.counted = np.array(counted, Counted.dtype())

    def blank(self, sheet: Any, rows: int) -> tuple[NDArray[Any], NDArray[np.bool_]]:
        """Point a sheet at new arrays for so many rows. Return its numbers and its masks."""
        if not sheet.plan:
            sheet.plan, sheet.raw = self.plan, np.empty(MOST_NUMBERS, np.int16)
        if self.is_flat:
            sheet.flat = numbers = np.empty((rows, len(self.places)), np.float32)
        else:
            sheet.raw = numbers = np.empty((rows + 1, self.plan.raw_width), np.int16)
        sheet.masks = masks = np.empty((rows + 1, ACTIONS), np.bool_)
        sheet.rows = 0
        return numbers[:rows], masks[:rows]

    def named(self, numbers: NDArray[Any]) -> Observation:
        """Return one row of numbers, or many, as Gymnasium's observation. Nothing is copied."""
        if self.is_flat:
            return numbers
        if numbers.ndim == 1:  # which is three times as quick without the ellipsis
            return {key: numbers[span] for key, span in self.spans.items()}
        return {key: numbers[:, span] for key, span in self.spans.items()}


@lru_cache(maxsize=64)
def _observer(rules: Rules, is_flat: bool) -> Observer:
    return Observer(rules, is_flat)


def observer(rules: Rules, is_flat: bool = False) -> Observer:
    """Return the observer of a rule set."""
    return _observer(rules, bool(is_flat))


class OneRow:
    """Observes one view at a time, with arrays that are set up only once."""

    def __init__(self, its_observer: Observer) -> None:
        self._sheet, self._code = Sheet.new(), _program()
        (self._numbers,), (self._mask,) = its_observer.blank(self._sheet, 1)

    def of(self, view: Table) -> tuple[NDArray[Any], NDArray[np.bool_]]:
        """Return a view's numbers and its mask, as new arrays."""
        self._sheet.rows = 0
        call(self._code, self._sheet, view)
        return self._numbers.copy(), self._mask.copy()
