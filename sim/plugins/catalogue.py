"""The strategies and policies that installed packages offer, ours included."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from sim import parsing
from sim.errors import InputError, notices, unknown
from sim.plugins.definition import Policy, describe_failure
from sim.plugins.isolation import built_ins_visible
from sim.plugins.plugin import Plugin, from_module, import_lock

STRATEGY_GROUP = "onirim.strategies"
POLICY_GROUP = "onirim.policies"


@cache
def _offered(group: str) -> dict[str, EntryPoint]:
    """Return the entry points of a group, by the names that users type."""
    # Ours come first, and so keep their names whatever else is installed.
    points = sorted(entry_points(group=group), key=lambda point: not _is_ours(point))
    found: dict[str, EntryPoint] = {}
    for point in points:
        found.setdefault(parsing.dashed(point.name), point)
    return found


def _is_ours(point: EntryPoint) -> bool:
    return point.module.partition(".")[0] == "strategies"


def _load(point: EntryPoint, name: str | None) -> Plugin:
    """Import an entry point's plug-in; any failure becomes an InputError that names it."""
    try:
        if point.attr:
            raise InputError(f"its entry point must name a module, as in {point.module}")
        with import_lock, built_ins_visible():
            return from_module(point.load(), name)
    except Exception as error:
        failure = describe_failure(error, point.value)
        raise InputError(f"the installed plug-in {point.name} is broken: {failure}") from None


def strategy_names() -> list[str]:
    """Return what can be typed for an installed strategy, the built-in ones first."""
    return list(_offered(STRATEGY_GROUP))


@cache
def installed_strategy(name: str) -> Plugin:
    """Return the plug-in behind one of `strategy_names`."""
    if name not in strategy_names():
        raise unknown("strategy", name, strategy_names())
    return _load(_offered(STRATEGY_GROUP)[name], name)


@cache
def library(slot: str) -> dict[str, Policy]:
    """Return the policies for a slot that stand alone, outside any strategy."""
    found: dict[str, Policy] = {}
    for point in _offered(POLICY_GROUP).values():
        try:
            for its_slot, policy in _load(point, None).policies:
                if its_slot == slot:
                    found.setdefault(policy.name, policy)
        except InputError as error:
            notices.warning(str(error))
    return found
