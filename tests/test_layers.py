"""Imports run one way, and the public API is what the docs say."""

import ast
import graphlib
import re
from collections import Counter
from pathlib import Path

import pytest

import sim
import sim.policy

ROOT = Path(__file__).parents[1]

# Each may import only from itself and from those before it.
LAYERS = [
    *("version", "errors", "files", "parsing", "toml_files", "compiler", "game", "rule_files"),
    "arrays",
    *(
        "network",
        "policy",
        "plugins",
        "cards",
        "stats",
        "output",
        "runner",
        "cluster",
        "jobs",
        "coach",
    ),
    *("experiments", "balance", "gym", "__init__", "cli", "__main__"),
]
FIRST_USER = {"pandas": "output", "tqdm": "runner", "matplotlib": "output", "click": "cli"}
FIRST_USER |= {"dask": "cluster", "distributed": "cluster"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module"):
            # Of a name that is put together, its constant start says which layer it reaches.
            first = getattr(node.args[0], "values", node.args)[0]
            if isinstance(first, ast.Constant) and first.value.rstrip(".") != "sim":
                yield first.value.rstrip(".")


def layer_of(name):
    second = [*name.split("."), "__init__"][1]
    return second if second in LAYERS else "__init__"


SOURCES = {
    path: path.relative_to(ROOT / "sim").parts[0].removesuffix(".py")
    for path in (ROOT / "sim").rglob("*.py")
}


STRATEGIES = list((ROOT / "strategies").rglob("*.py"))


@pytest.mark.parametrize("layer", sorted(set(SOURCES.values())))
def test_a_layer_imports_only_from_those_before_it(layer):
    for path in (path for path in SOURCES if SOURCES[path] == layer):
        for name in imports(path):
            package = name.partition(".")[0]
            assert package != "strategies", f"{path} imports {name}"
            needed = layer_of(name) if package == "sim" else FIRST_USER.get(package, layer)
            assert LAYERS.index(needed) <= LAYERS.index(layer), f"{path} imports {name}"


def test_no_files_import_each_other_in_a_circle_even_inside_functions():
    def name_of(path):
        return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")

    modules = {name_of(path): path for path in SOURCES}
    graph = {
        name: {one if one in modules else one.rpartition(".")[0] for one in imports(path)} - {name}
        for name, path in modules.items()
    }
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) > len(SOURCES)


def test_only_the_box_and_the_policies_names_import_an_expansion():
    allowed = {"game/box.py", "game/__init__.py", "policy/expansions.py"}
    for path in SOURCES:
        place = path.relative_to(ROOT / "sim").as_posix()
        named = [name for name in imports(path) if name.startswith("sim.game.expansions")]
        assert place in allowed or place.startswith("game/expansions/") or not named, path


def test_only_the_compiler_handles_addresses():
    for path in (path for path in SOURCES if SOURCES[path] != "compiler"):
        assert not re.search(r"\bctypes\b|\bcaster\b|\baddress_of\b", path.read_text("utf-8")), path


def test_no_two_classes_share_a_name():
    trees = (ast.parse(path.read_text("utf-8")) for path in [*SOURCES, *STRATEGIES])
    names = Counter(
        node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef)
    )
    assert [name for name, times in names.items() if times > 1] == []


def test_only_the_compiler_reaches_into_numba():
    for path in (path for path in SOURCES if SOURCES[path] != "compiler"):
        assert not [name for name in imports(path) if name.startswith("numba.")], path


def test_built_in_strategies_use_only_the_public_policy_api():
    from sim.policy import expansions

    public = {f"sim.policy.{name}" for name in [*sim.policy.__all__, "expansions"]}
    public |= {f"sim.policy.expansions.{name}" for name in expansions.__all__}
    for path in STRATEGIES:
        assert {name for name in imports(path) if name.startswith("sim")} <= public, path


@pytest.mark.parametrize("name", sim.__all__)
def test_every_public_name_exists_and_is_documented(name):
    assert getattr(sim, name).__doc__
    assert f"`{name}" in (ROOT / "docs" / "commands.md").read_text("utf-8")
