"""Keeping a plug-in's helpers, the built-in strategies and a user's imports apart."""

import importlib.util
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from sim.compiler.origins import PACKAGE, is_users_file

BUILT_INS = PACKAGE.with_name("strategies")  # a name that users give to files of their own
NEVER_HIDDEN = ("sim", "__main__")

_shadowed: dict[str, ModuleType] = {}  # the built-ins' modules, while a user's file has their name


@contextmanager
def built_ins_visible() -> Iterator[None]:
    """Let `import strategies` find ours, even if it would find a user's."""
    name, source = BUILT_INS.name, BUILT_INS / "__init__.py"
    found = importlib.util.find_spec(name)
    if found and found.origin and Path(found.origin).resolve() == source:
        yield
        return
    theirs = _pop_package(name)
    ours = importlib.util.spec_from_file_location(name, source)
    assert ours
    sys.modules.update({name: importlib.util.module_from_spec(ours)} | _shadowed)
    try:
        yield
    finally:
        _shadowed.update(_pop_package(name))
        sys.modules.update(theirs)


def _pop_package(package: str) -> dict[str, ModuleType]:
    """Take a package and its modules out of `sys.modules`, and return them."""
    names = [name for name in sys.modules if name.partition(".")[0] == package]
    return {name: sys.modules.pop(name) for name in names}


@contextmanager
def isolated(folder: Path, module: ModuleType) -> Iterator[Any]:
    """Import a folder's modules anew, so that edits count and equal names do not collide."""

    def local_modules() -> dict[str, ModuleType]:
        return {n: m for n, m in list(sys.modules.items()) if _lives_in(folder, n, m)}

    def helper_files() -> list[Path]:
        files = (vars(helper).get("__file__") for helper in local_modules().values())
        return [Path(file) for file in files if file]

    hidden = {name: sys.modules.pop(name) for name in {*local_modules(), *_namesakes(folder)}}
    was_writing, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.insert(0, str(folder))
    sys.modules[module.__name__] = module
    importlib.invalidate_caches()
    try:
        yield helper_files
    finally:
        for name in [module.__name__, *local_modules()]:
            sys.modules.pop(name, None)
        sys.modules.update(hidden)
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = was_writing


def _namesakes(folder: Path) -> list[str]:
    """Return a notebook's own imports that would hide the folder's files of the same name."""
    stems = {file.stem for file in folder.glob("*.py")} - set(NEVER_HIDDEN)
    files = {stem: getattr(sys.modules.get(stem), "__file__", None) for stem in stems}
    return [
        stem
        for stem, file in files.items()
        if file and (is_users_file(file) or stem == BUILT_INS.name)
    ]


def _lives_in(folder: Path, name: str, module: ModuleType) -> bool:
    """Return whether a module was imported from a folder, and may be hidden."""
    if not isinstance(module, ModuleType):
        return False
    members, top = vars(module), name.partition(".")[0]
    place = str(members.get("__file__") or next(iter(members.get("__path__") or ()), None))
    # Thousands of modules come through here, and comparing text is far quicker than paths.
    is_near = place.startswith(str(folder))
    if not is_near or top in NEVER_HIDDEN or folder / top == BUILT_INS:
        return False
    path = Path(place)
    return path.is_relative_to(folder / top) or path == folder / f"{top}.py"
