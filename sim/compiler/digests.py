"""Hashes of values, of files, and of all the code that a function can reach."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from sim.compiler.origins import PACKAGE

IMPORT = re.compile(r"^from sim\b([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
NAME = re.compile(r"(?<!as )\b(?!as )\w+")


def digest(*parts: object) -> str:
    """Return a short hash of values whose `repr` says all about them."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def source_digest(files: Iterable[Path]) -> str:
    """Hash some files. Line endings do not count, since git may change them."""
    return digest(*(path.read_bytes().replace(b"\r\n", b"\n") for path in sorted(files)))


def code_digest(function: Any) -> str:
    """Hash what a compiled function does. One that is made at run time carries its own."""
    function = getattr(function, "py_func", function)
    if hasattr(function, "digest"):
        return str(function.digest)
    return digest(function.__qualname__, module_digest(function.__code__.co_filename))


@cache
def module_digest(file: str) -> str:
    """Hash a module and the compiler, with all the modules of ours that they import."""
    found: set[Path] = set()
    new = {Path(file).resolve(), *_files_in(Path(__file__).resolve().parent)}
    while new:
        found |= new
        new = {imported for path in new for imported in _imports(path)} - found
    return digest(sorted(_file_digest(path) for path in found))


@cache
def _file_digest(path: Path) -> str:
    return source_digest([path])


@cache
def _imports(path: Path) -> list[Path]:
    """Find a file's imports by pattern, since parsing every file would slow each start."""
    return [
        file
        for module, names in IMPORT.findall(path.read_text("utf-8"))
        for file in _files_of(PACKAGE.joinpath(*module.split(".")), NAME.findall(names))
        if file.is_file()
    ]


def _files_of(module: Path, names: list[str]) -> Iterator[Path]:
    """Yield the files that `from module import names` might run. A package counts as a whole."""
    yield module.with_suffix(".py")
    for name in names if module.is_dir() else ():
        inner = module / name
        is_module = inner.is_dir() or inner.with_suffix(".py").is_file()
        yield from (inner.with_suffix(".py"), *_files_in(inner if is_module else module))


def _files_in(package: Path) -> Iterator[Path]:
    return package.glob("*.py")
