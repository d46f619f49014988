"""CSVs whose text stays text in a spreadsheet, and that read back unchanged."""

import csv
import hashlib
import io
from collections.abc import Mapping
from typing import Any, BinaryIO

import pandas as pd

# A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first.
GUARD = "'"
GUARDED_STARTS = ("=", "+", "-", "@", "\t", "\r", GUARD)

BLOCK_BYTES = 2**20

# Any other type of column goes by the name that pandas gives it.
TEXT, TEXT_WITH_GAPS = "text", "text with gaps"


def csv_bytes(table: pd.DataFrame, header: bool = True) -> bytes:
    """Return a table as a file's content, with any text that looks like a formula guarded."""
    guarded = table.assign(**{name: table[name].map(_guard) for name in _text_columns(table)})
    layout: Any = {"index": False, "lineterminator": "\n", "float_format": "%.10g"}
    text: str = guarded.to_csv(header=header, **layout)
    if "\r" in text:  # Before Python 3.13, csv leaves it unquoted, and readers end the row there.
        text = guarded.to_csv(header=header, quoting=csv.QUOTE_ALL, **layout)
    return text.encode(errors="replace")


def checksum(file: BinaryIO) -> str:
    """Return the SHA-256 of a file of any size, ignoring line endings, which git may change."""
    digest = hashlib.sha256()
    while block := file.read(BLOCK_BYTES) + file.readline():
        digest.update(block.replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def describe(table: pd.DataFrame, content: bytes) -> dict[str, Any]:
    """Return the column types and the checksum that a manifest keeps for a table's file."""
    types = {str(name): str(kind) for name, kind in table.dtypes.items()}
    texts = {name: TEXT_WITH_GAPS if table[name].hasnans else TEXT for name in _text_columns(table)}
    return {"columns": types | texts, "sha256": checksum(io.BytesIO(content))}


def read_csv(file: BinaryIO, types: Mapping[str, Any]) -> pd.DataFrame:
    """Read a table. `types` must name its text columns, or a strategy called 007 becomes 7."""
    texts = {name: str for name, kind in types.items() if kind in (TEXT, TEXT_WITH_GAPS)}
    table = pd.read_csv(file, dtype={**types, **texts}, keep_default_na=False, na_values=[""])
    for name in texts.keys() & set(table):
        text = table[name].str.removeprefix(GUARD)
        table[name] = text.fillna("") if types[name] == TEXT else text
    return table


def _text_columns(table: pd.DataFrame) -> list[str]:
    return [str(name) for name in table.select_dtypes(exclude=["number", "bool"])]


def _guard(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return GUARD + cell if isinstance(cell, str) and cell.startswith(GUARDED_STARTS) else cell
