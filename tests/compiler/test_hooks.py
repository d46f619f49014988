"""sim.compiler overrides private methods of numba's. A new numba may stop calling any of them."""

import sys
from pathlib import Path

import numpy as np
import pytest

from sim.compiler import arrays, call, compiled, fragments
from sim.compiler.cache import entry_point
from sim.compiler.plugins import guards, pipeline
from sim.compiler.plugins.snapshot import Snapshot

SUBCLASSES = (
    *(fragments.Fragment, fragments.FragmentCompiler, pipeline.StrictCompiler),
    *(fragments.Program, fragments.ProgramCompiler, guards.GuardedLower),
)
OVERRIDES = {
    f"{kind.__name__}.{name}": member
    for kind in SUBCLASSES
    for name, member in vars(kind).items()
    if callable(member) and not name.startswith("__")
    if kind is not guards.GuardedLower or name in ("init", "lower_expr", "_cast")
}
OVERRIDES["make_constant_array"] = arrays.constant_array
TABLE = np.arange(4)


@compiled
def double(number):
    return 2 * number


def look_up(place):
    return TABLE[place + 1]


@pytest.fixture(scope="module")
def called(tmp_path_factory):
    """The code that runs while a small program is compiled afresh."""
    codes, names = set(), {"double": double, "look_up": Snapshot(look_up).twin()}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONIRIM_CACHE", str(tmp_path_factory.mktemp("cache")))
        sys.setprofile(lambda frame, *_: codes.add(frame.f_code))
        try:
            address = entry_point("a test", "return double(look_up(first))", names)
        finally:
            sys.setprofile(None)
    assert call(address, 2, 0) == 6
    return codes


@pytest.mark.parametrize("name", OVERRIDES)
def test_numba_calls_the_hook(name, called):
    assert OVERRIDES[name].__code__ in called


def test_numba_and_llvmlite_are_capped():
    lines = (Path(__file__).parents[2] / "pyproject.toml").read_text().splitlines()
    requirements = [line for line in lines if line.strip().startswith(('"numba>', '"llvmlite>'))]
    assert [",<" in line for line in requirements] == [True, True]
