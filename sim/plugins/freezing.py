"""A user's code pickled whole, so that it runs the same later, elsewhere, and without its files."""

import inspect
import io
import marshal
import pickle
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle  # type: ignore[import-untyped]
import numpy as np

from sim.compiler.origins import is_users_file
from sim.errors import InputError
from sim.plugins.definition import annotations_of
from sim.plugins.identity import CopiedModule, Identity
from sim.plugins.plugin import import_lock

Members = Mapping[ModuleType, Mapping[str, Any]]
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"


class _Values(Identity):
    """What running some code could change. Its source may be gone by now, and cannot change."""

    def _describe_code(self, code: CodeType) -> object:
        return id(code)

    def _describe_object(self, value: Any) -> object:
        if type(value) is defaultdict and value.default_factory:  # merely reading it adds keys
            blank = value.default_factory()
            value = {key: one for key, one in value.items() if not np.array_equal(one, blank)}
        return super()._describe_object(value)


class FrozenFunction:
    """A private copy of a function and of all that it reaches, which later edits do not touch."""

    def __init__(self, function: Any) -> None:
        identity = Identity(function)
        content = pickled(function, identity.packages, identity.modules)
        self.__setstate__((PYTHON, content, identity.digest))

    def __getstate__(self) -> tuple[str, bytes, str]:
        return PYTHON, self._content, self.digest

    def __setstate__(self, state: tuple[str, bytes, str]) -> None:
        python, self._content, self.digest = state
        if python != PYTHON:
            raise InputError(f"this code was pickled by Python {python}, and runs only there")
        self.function = pickle.loads(self._content)
        self.reach = _Values(self.function)

    def has_changed(self) -> bool:
        """Return whether running the function has altered any value that it reaches."""
        return _Values(self.function).digest != self.reach.digest


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """cloudpickle's pickler, made to give copies that share nothing with the user's own."""

    members: Members

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle drops the file's name, which errors need
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, ModuleType) and value in self.members:
            return CopiedModule, (value.__name__,), dict(self.members[value])
        if isinstance(value, np.lib.npyio.NpzFile):  # which reads its file only when asked
            return dict, (dict(value),)
        if hasattr(type(value), "cache_info"):  # pickle would look for it by name
            return _cached, (value.__wrapped__,)
        if isinstance(value, FunctionType):
            _settle_annotations(value)
        recipe = super().reducer_override(value)
        if isinstance(value, type) and recipe is not NotImplemented and len(recipe) > 2:
            # With its tracking id, unpickling here would overwrite the methods of the user's class.
            make, (*arguments, _, extra), *rest = recipe
            return make, (*arguments, None, extra), *rest
        return recipe


def _settle_annotations(function: FunctionType) -> None:
    """Put text for any annotation that is not defined, which cloudpickle on 3.14 would evaluate."""
    try:
        inspect.get_annotations(function)
    except Exception:  # an annotation is any expression
        function.__annotations__ = annotations_of(function)


def _cached(function: Any) -> Any:
    return lru_cache(maxsize=None)(function)


def pickled(value: object, packages: frozenset[str], members: Members | None = None) -> bytes:
    """Pickle a value together with the user's code in it, and the code of some `packages`.

    A module that has an entry in `members` keeps only those.
    """
    pickler = _Pickler(content := io.BytesIO())
    pickler.members = members or {}
    with import_lock, _by_value(packages):
        pickler.dump(value)
    return content.getvalue()


@contextmanager
def _by_value(packages: frozenset[str]) -> Iterator[None]:
    """Have cloudpickle copy the user's modules. It would store just the name of an imported one."""
    already = cloudpickle.list_registry_pickle_by_value()
    added = [
        module
        for name, module in list(sys.modules.items())
        if name not in already and _is_copied(name, module, packages)
    ]
    try:
        for module in added:
            cloudpickle.register_pickle_by_value(module)
        yield
    finally:
        for module in added:
            cloudpickle.unregister_pickle_by_value(module)


def _is_copied(name: str, module: object, packages: frozenset[str]) -> bool:
    if type(module) is not ModuleType or module.__name__ != name:
        return False
    file = vars(module).get("__file__")
    return name in packages or bool(file and is_users_file(file))
