"""CSVs whose text stays text in a spreadsheet, and comes back unchanged in pandas."""

import hashlib
from pathlib import Path
from typing import BinaryIO

import pandas as pd

# A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first.
GUARD = "'"
GUARDED_STARTS = ("=", "+", "-", "@", "\t", "\r", GUARD)


def csv_bytes(table: pd.DataFrame, header: bool = True) -> bytes:
    guarded = table.assign(**{name: table[name].map(_guard) for name in text_columns(table)})
    text = guarded.to_csv(index=False, header=header, lineterminator="\n", float_format="%.10g")
    return text.encode(errors="replace")


def checksum(content: bytes) -> str:
    """Line endings do not count, since git may change them."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def text_columns(table: pd.DataFrame) -> list[str]:
    return [str(name) for name in table.select_dtypes(exclude=["number", "bool"])]


def read_csv(path: Path | BinaryIO, text: list[str]) -> pd.DataFrame:
    """`text` names the columns that hold text, such as a strategy called 007 or NA."""
    table = pd.read_csv(path, converters=dict.fromkeys(text, _unguard))
    return table.astype({name: str for name in text if name in table})


def _guard(cell: object) -> object:
    return GUARD + cell if isinstance(cell, str) and cell.startswith(GUARDED_STARTS) else cell


def _unguard(cell: str) -> str:
    return cell.removeprefix(GUARD)
