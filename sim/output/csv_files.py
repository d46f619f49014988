"""CSVs whose text stays text in a spreadsheet, and comes back unchanged in pandas."""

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

TEXT, TEXT_WITH_GAPS = "text", "text with gaps"  # any other type of column is pandas' name for it


def csv_bytes(table: pd.DataFrame, header: bool = True) -> bytes:
    """A table as a file's content, with any text that looks like a formula guarded."""
    guarded = table.assign(**{name: table[name].map(_guard) for name in _text_columns(table)})
    layout: Any = {"index": False, "lineterminator": "\n", "float_format": "%.10g"}
    text: str = guarded.to_csv(header=header, **layout)
    if "\r" in text:  # before Python 3.13, csv leaves it unquoted, and readers end the row there
        text = guarded.to_csv(header=header, quoting=csv.QUOTE_ALL, **layout)
    return text.encode(errors="replace")


def checksum(file: BinaryIO) -> str:
    """Of a file of any size. Line endings do not count, since git may change them."""
    digest = hashlib.sha256()
    while block := file.read(BLOCK_BYTES) + file.readline():
        digest.update(block.replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def describe(table: pd.DataFrame, content: bytes) -> dict[str, Any]:
    """What it takes to trust a table's file, and to read it back as it was."""
    types = {str(name): str(kind) for name, kind in table.dtypes.items()}
    texts = {name: TEXT_WITH_GAPS if table[name].hasnans else TEXT for name in _text_columns(table)}
    return {"columns": types | texts, "sha256": checksum(io.BytesIO(content))}


def read_csv(file: BinaryIO, types: Mapping[str, Any]) -> pd.DataFrame:
    """`types` must name the columns that hold text, such as a strategy called 007 or NA."""
    texts = {name: str for name, kind in types.items() if kind in (TEXT, TEXT_WITH_GAPS)}
    table = pd.read_csv(file, dtype={**types, **texts}, keep_default_na=False, na_values=[""])
    for name in texts.keys() & set(table):
        text = table[name].str.removeprefix(GUARD)
        table[name] = text.fillna("") if types[name] == TEXT else text
    return table


def _text_columns(table: pd.DataFrame) -> list[str]:
    return [str(name) for name in table.select_dtypes(exclude=["number", "bool"])]


def _guard(cell: object) -> object:
    """A cell as it must be written for a spreadsheet not to run it."""
    return GUARD + cell if isinstance(cell, str) and cell.startswith(GUARDED_STARTS) else cell
