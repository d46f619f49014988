"""Lets a plug-in import the files beside it, and leaves no trace of them in Python."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from sim.policy.blame import is_users_file

OUR_PACKAGES = ("sim", "strategies")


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
    """A notebook's own imports that would stand in for files of the same name in the folder."""
    stems = {file.stem for file in folder.glob("*.py")} - {*OUR_PACKAGES, "__main__"}
    files = {stem: getattr(sys.modules.get(stem), "__file__", None) for stem in stems}
    return [stem for stem, file in files.items() if file and is_users_file(file)]


def _lives_in(folder: Path, name: str, module: ModuleType) -> bool:
    top = name.partition(".")[0]
    if top in (*OUR_PACKAGES, "__main__") or not isinstance(module, ModuleType):
        return False
    members = vars(module)
    place = members.get("__file__") or next(iter(members.get("__path__") or ()), None)
    return str(place).startswith((str(folder / top) + "/", str(folder / top) + "\\")) or place in (
        str(folder / top),
        str(folder / f"{top}.py"),
    )
