"""Compiles entry points, and keeps their machine code on disk.

numba's cache watches only the file that defines a function, so it would run stale code after
an edit to a helper. Each entry point is therefore a one-line stub in a file that is named by a
hash of everything it depends on.
"""

import hashlib
import os
import sys
import tempfile
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
import platformdirs
from numba.core.errors import NumbaError

from sim.errors import notices
from sim.native.programs import AS_PROGRAM

SIGNATURE = "int64(int64, int64)"

_lock = threading.RLock()
_loaded: dict[str, Any] = {}
compilations: list[str] = []  # what this process had to compile, for the tests and `bench`


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def source_digest(files: Iterable[Path]) -> str:
    return digest(*(path.read_bytes() for path in sorted(files)))


def entry_point(
    label: str, statement: str, names: Mapping[str, Any], key: str, is_slow: bool = False
) -> int:
    """The address of machine code that runs `statement` on two integers, `first` and `second`.

    It may return an integer. `names` are its globals. `key` must change whenever its effect does.
    A process announces its first compilation, and any that `is_slow`.
    """
    toolchain = numba.__version__, sys.version, os.environ.get("NUMBA_BOUNDSCHECK")
    name = f"onirim_{digest(key, statement, toolchain)}"
    with _lock:
        if key not in _loaded:
            source = f"def {name}(first, second):\n    {statement}\n    return 0\n"
            _loaded[key] = _build(label, name, source, names, is_slow)
        return int(_loaded[key].address)


def loaded_entry_point(key: str) -> int | None:
    return int(_loaded[key].address) if key in _loaded else None


def _build(label: str, name: str, source: str, names: Mapping[str, Any], is_slow: bool) -> Any:
    path = _write_stub(name, source)
    module = sys.modules[name] = ModuleType(name)
    module.__dict__.update(names)
    exec(compile(source, path or name, "exec"), module.__dict__)
    if not (path and path.with_suffix(".done").exists()):
        if is_slow or not compilations:
            later = "later runs start at once" if path else "no cache folder is writable"
            notices.warning(f"Compiling {label} ({later})...")
        compilations.append(label)
    if path:
        try:
            built = numba.cfunc(SIGNATURE, cache=True, **AS_PROGRAM)(getattr(module, name))
            path.with_suffix(".done").touch()
            return built
        except NumbaError:
            raise
        except Exception:  # a damaged cache or a full disk costs time, never the job
            for stale in path.parent.glob(f"__pycache__/{name}.*"):
                if os.access(stale.parent, os.W_OK):
                    stale.unlink(missing_ok=True)
    return numba.cfunc(SIGNATURE, **AS_PROGRAM)(getattr(module, name))


def _write_stub(name: str, source: str) -> Path | None:
    folder = Path(os.environ.get("ONIRIM_CACHE") or platformdirs.user_cache_dir("onirim-sim"))
    path = folder / f"{name}.py"
    try:
        if not path.exists():
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
                draft.write(source)
            Path(draft.name).replace(path)
    except OSError:
        return None
    return path
