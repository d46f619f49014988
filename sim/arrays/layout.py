"""Which numbers an observation holds under some rules, raw or flat, and where each comes from."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from sim.game.base import BASE, SHARED_RULES
from sim.game.box import (
    ADDITIONS,
    BASE_BYTES,
    BOX_BYTES,
    DEALING,
    DEALT,
    DECISIONS,
    TABLE_BYTES,
    Table,
    asked_by,
)
from sim.game.cards import KINDS, is_in, name
from sim.game.fields import Amount, Copies, Encoding, Tallied, Which, Words
from sim.game.new_cards.card_set import set_of, worded_as
from sim.game.rules import Rules
from sim.game.starts import opening

BYTES, SHORTS, PILE, SET = range(4)  # how a field is stored
SETS = ("held", "goals_met", "premonitions", "completed")
LEFT_OUT = ("rules", "pending", "missed_goal")  # the last two serve only look-aheads


class RawRow(NamedTuple):
    """One named row of the raw observation."""

    name: str
    kind: int
    offset: int  # in the table's bytes
    length: int
    size: int = 0  # a set's, in bytes


class Term(NamedTuple):
    """Some neighbouring places of the flat observation, which one row of the raw one fills.

    With `values`, each of the row's `items` that is among those adds `scales[0]` to that value's
    place. Without, each item has a place and a scale of its own. The item −1 is a pile's last.
    """

    row: str
    items: list[int]
    scales: list[float]
    names: list[str]
    values: list[int] | None = None


def raw_rows(rules: Rules) -> list[RawRow]:
    """List the view's public fields that some rules use."""
    end = Table.offset_of("acting") if rules.is_expanded else BASE_BYTES
    if rules.cards_in_play:
        end = TABLE_BYTES if set_of(opening(rules).state.table).lasts else BOX_BYTES
    return [
        row
        for field, storage, offset in _public_fields(Table.dtype())
        if offset < end and field not in LEFT_OUT
        for row in _rows_of(field, storage, offset)
    ]


def _public_fields(record: np.dtype[Any]) -> Iterator[tuple[str, np.dtype[Any], int]]:
    for field, (storage, offset, *_) in (record.fields or {}).items():
        if not field.startswith("_"):
            yield field, storage, offset


def _rows_of(key: str, storage: np.dtype[Any], offset: int) -> Iterator[RawRow]:
    """Flatten a field into rows. Names are joined by `_`: torch's `ModuleDict` refuses dots."""
    item, (length,) = storage.base, storage.shape or (1,)
    if key in SETS:
        yield RawRow(key, SET, offset, KINDS, storage.itemsize)
    elif storage.names == ("size", "items"):
        yield RawRow(key, PILE, offset, storage["items"].itemsize)
    elif not item.names:
        yield RawRow(key, BYTES if item.itemsize == 1 else SHORTS, offset, length)
    elif storage.shape:
        for place in range(length):
            yield from _rows_of(f"{key}_{place}", item, offset + place * item.itemsize)
    else:
        for field, inner, inner_offset in _public_fields(storage):
            yield from _rows_of(f"{key}_{field}", inner, offset + inner_offset)


def flat_terms(rules: Rules) -> list[Term]:
    """List the parts of the flat observation, as the modules in play have declared them."""
    lengths = {row.name: row.length for row in raw_rows(rules)}
    modules = BASE, *(ADDITIONS[one] for one in rules.modules)
    asked = {
        DECISIONS.index(one): one.name for part in modules for one in asked_by(part) if one.slot
    }
    encodings: dict[str, Encoding] = {"decision": Which(words=dict(sorted(asked.items())))}
    for module in (*modules, SHARED_RULES):
        for field in module.fields.values():
            encodings |= {row: how for row, how in field.flat.items() if row in lengths}
    with worded_as(opening(rules).state.table):
        terms = (_terms(row, how, lengths[row], rules) for row, how in encodings.items())
        return [term for some in terms for term in some if term.names]


def _terms(row: str, how: Encoding, length: int, rules: Rules) -> Iterator[Term]:
    if isinstance(how, Amount):
        scale = 1 / max(how.most(rules) if callable(how.most) else how.most, 1)
        words = {0: ""} if how.items is None else _numbered(how.items, rules)
        names = [f"{row}: {word}" if word else row for word in words.values()]
        yield Term(row, list(words), [scale] * len(words), names)
    elif isinstance(how, Copies):
        copies = _copies(how.among, rules)
        names = [f"{row}: {name(card)}" for card in copies]
        yield Term(row, list(copies), [1 / (how.most or count) for count in copies.values()], names)
    else:
        words = _values(how, rules)
        for title, items in _parts_of(row, how, length).items():
            names = [f"{title}: {word}" for word in words.values()]
            scale = 1 / how.most if isinstance(how, Tallied) else 1.0
            yield Term(row, items, [scale], names, list(words))


def _parts_of(row: str, how: Which | Tallied, length: int) -> dict[str, list[int]]:
    """Name each group of a row's items that gets flags or counts of its own."""
    if isinstance(how, Tallied) or length == 1:
        return {row: list(range(length))}
    parts = {f"{row} {place + 1}": [place] for place in range(how.first)}
    return parts | {f"{row} last": [-1]} if how.last else parts


def _values(how: Which | Tallied, rules: Rules) -> Mapping[int, str]:
    if how.words is None:
        return {card: name(card) for card in _copies(how.among, rules)}
    return _numbered(how.words, rules)


def _numbered(words: Words, rules: Rules) -> Mapping[int, str]:
    if callable(words):
        return words(rules)
    return words if isinstance(words, Mapping) else dict(enumerate(words))


def _copies(among: int, rules: Rules) -> dict[int, int]:
    """Return the copies of each card of a set that the game may hold, in card order."""
    dealt = DEALT.cards if DEALING in rules.modules else 0
    copies = (DEALT.copies if is_in(card, dealt) else rules.deck[card] for card in range(KINDS))
    return {card: count for card, count in enumerate(copies) if count and is_in(card, among)}
