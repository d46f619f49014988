"""Whose a source file is, judged by its path, since a module's name can be anybody's."""

import sysconfig
from functools import cache
from pathlib import Path

import numba
import numpy

PACKAGE = Path(__file__).resolve().parents[1]
STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()
TOOLCHAIN = [Path(module.__path__[0]).resolve() for module in (numba, numpy)]
INSTALL_FOLDERS = {"site-packages", "dist-packages"}
GENERATED = ("<frozen", "<onirim")


@cache
def is_ours(file: str) -> bool:
    """Return whether a file is part of `sim`, which the built-in strategies are not."""
    return _path(file).is_relative_to(PACKAGE)


@cache
def is_toolchain(file: str) -> bool:
    """Return whether a file is Python's, numpy's or numba's, and so changes only with them."""
    path = _path(file)
    is_standard = path.is_relative_to(STANDARD_LIBRARY) and not _is_installed(path)
    return file.startswith(GENERATED) or is_standard or any(map(path.is_relative_to, TOOLCHAIN))


@cache
def is_users_file(file: str) -> bool:
    """Return whether a file is neither ours nor a library's."""
    return not (is_ours(file) or is_toolchain(file) or _is_installed(_path(file)))


def _path(file: str) -> Path:
    """Resolve a path unless it is relative, as only one that a user typed can be."""
    return Path(file).resolve() if Path(file).is_absolute() else Path(file)


def _is_installed(path: Path) -> bool:
    return not INSTALL_FOLDERS.isdisjoint(path.parts)
