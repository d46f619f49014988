"""The compile cache serves only sound code, made from the values that a policy has now."""

import os
import time
import warnings
from pathlib import Path
from uuid import uuid4

import numpy as np
import pytest

import sim
from sim.compiler import cache, call, store
from sim.compiler.digests import source_digest
from sim.compiler.plugins.snapshot import Snapshot
from sim.plugins import chooser
from sim.policy import MOON, SUN
from tests.support.plugins import compiled_games, games, player, plugin, throwing, write

pytestmark = pytest.mark.slow

ENUM = "from enum import Enum\nclass Throw(Enum):\n    SUNS = 0\n    MOONS = 1\n"


def as_a_new_process():
    cache._loaded.clear()
    chooser._choosers.clear()


@pytest.fixture(autouse=True)
def _keep_loaded_code():
    """The engine's address is remembered elsewhere, so its library must outlive a test."""
    loaded = dict(cache._loaded)
    yield
    cache._loaded.update(loaded)


@pytest.mark.parametrize(
    ("top", "mark"),
    [
        (ENUM + "THROW = Throw({})", "THROW.value"),
        (ENUM + "THROWS = (Throw({}),)", "THROWS[0].value"),
        ("def mark(): return {}\nMARKS = (mark,)", "MARKS[0]()"),
        ("import math\nmath.wanted = {}", "math.wanted"),
        (
            "import numpy as np\nKIND = np.dtype(('i8', 'f8')[{}])",
            "(np.full(1, 2**53 + 1, KIND)[0] % 2 == 0)",
        ),
    ],
)
def test_an_edit_to_any_kind_of_value_takes_effect(top, mark):
    for wanted in (SUN, MOON):
        plugin(f"{top.format(wanted)}\ndef discard(view, card): return symbol(card) == {mark}")
        assert compiled_games("mine.py") == throwing(wanted)
    vars(__import__("math")).pop("wanted", None)


@pytest.mark.parametrize("helper", ["wave", "sched", "strategies"])
def test_a_helper_named_like_another_module_is_followed(helper):
    plugin(f"import {helper}\ndef discard(view, card): return symbol(card) == {helper}.mark()")
    for wanted in (SUN, MOON):
        write(f"{helper}.py", f"def mark(): return {wanted}")
        assert compiled_games("mine.py") == throwing(wanted)


def test_a_helper_that_a_library_hides_gets_a_notice(caplog):
    write("random.py", "seed = 3")
    sim.strategy(plugin("import random\ndef discard(view, card): return 0"))
    assert "line 3: random is a library's module here" in caplog.text


def test_a_value_that_cannot_be_described_is_never_compiled_in():
    top = "from numba import vectorize\n@vectorize(['i8(i8)'])\ndef mark(card): return {}\n"
    for wanted in (SUN, MOON):
        plugin(top.format(wanted) + "def discard(view, card): return symbol(card) == mark(card)")
        assert not player("mine.py").is_compiled
        assert games("mine.py") == throwing(wanted)


def test_a_record_inside_memory_is_known_by_its_fields():
    for fields in ("first: int", "first: int; second: int"):
        plugin(f"""
            class Inner(Memory): {fields}
            class Notes(Memory):
                inner: Inner
                mark: int = MOON
            def discard(view, card, memory: Notes):
                return symbol(card) == memory.mark
        """)
        assert compiled_games("mine.py") == throwing(MOON)


@pytest.mark.parametrize("array", ["np.full(200_000, {})", "np.full((4, 4), {})[::2, 1]"])
def test_a_large_or_strided_array_is_cached_without_a_warning(array):
    text = "import numpy as np\nMARKS = {}\ndef discard(v, card): return symbol(card) == MARKS[-1]"
    with warnings.catch_warnings(action="error"):
        for wanted in (SUN, MOON):
            plugin(text.format(array.format(wanted)))
            assert compiled_games("mine.py") == throwing(wanted)
        kept, compiled = dict(cache._loaded), len(cache.compilations)
        as_a_new_process()
        assert compiled_games("mine.py") == throwing(MOON)
    assert len(cache.compilations) == compiled
    cache._loaded.update(kept)


@pytest.mark.parametrize("damage", ["middle", "cut", "empty"])
def test_a_damaged_entry_is_compiled_again_and_replaced(damage, monkeypatch):
    monkeypatch.setenv("ONIRIM_CACHE", "cache")
    key = str(uuid4())

    def compilations_to_add():
        before = len(cache.compilations)
        as_a_new_process()
        assert call(cache.entry_point("a test", f"return first + second  # {key}", {}), 2, 3) == 5
        return len(cache.compilations) - before

    assert [compilations_to_add(), compilations_to_add()] == [1, 0]
    (entry,) = Path("cache").iterdir()
    sound, half = entry.read_bytes(), entry.stat().st_size // 2
    flipped = sound[:half] + bytes([sound[half] ^ 1]) + sound[half + 1 :]
    entry.write_bytes({"middle": flipped, "cut": sound[:half], "empty": b""}[damage])
    assert [compilations_to_add(), compilations_to_add()] == [1, 0]


def test_line_endings_do_not_change_a_source_hash():
    Path("unix.py").write_bytes(b"a = 1\nb = 2\n")
    Path("windows.py").write_bytes(b"a = 1\r\nb = 2\r\n")
    assert source_digest([Path("unix.py")]) == source_digest([Path("windows.py")])


def test_constants_inside_code_are_described():
    """From Python 3.14 a slice is one."""
    row = np.arange(3)
    functions = (lambda: row[1:], lambda: row[2:], lambda: row[1:] in {1}, lambda: row[1:] in {2})
    codes = [function.__code__.replace(co_linetable=b"") for function in functions]
    for function, code in zip(functions, codes, strict=True):
        function.__code__ = code
    assert len({Snapshot(function).digest for function in functions}) == len(functions)


def test_idle_entries_are_pruned_and_other_files_are_not(tmp_path, monkeypatch):
    monkeypatch.setenv("ONIRIM_CACHE", str(tmp_path))
    monkeypatch.setattr(store, "MOST_BYTES", 250)
    ages = {"onirim_idle.gz": 100, "onirim_used.gz": 100, "adapted-a.npz": 2, "adapted-b.npz": 3}
    for name, days in (ages | {"notes.gz": 100}).items():
        (tmp_path / name).write_bytes(bytes(100 if "adapted" in name else 1))
        os.utime(tmp_path / name, (time.time() - days * 24 * 3600,) * 2)
    store.use("onirim_used.gz")
    store.keep("onirim_new.gz", bytes(100))
    left = {path.name for path in tmp_path.iterdir()}
    assert left == {"onirim_new.gz", "onirim_used.gz", "adapted-a.npz", "notes.gz"}
