"""Writes docs/reference.md from the declarations in the code, and from the tables of tiny jobs."""

import inspect
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

import sim
from sim import files, policy
from sim.arrays.layout import flat_terms
from sim.balance.optional_tables import OPTIONAL_TABLES
from sim.game.base import BASE, SHARED_RULES
from sim.game.box import ADDITIONS, DECISIONS, asked_by
from sim.game.new_cards import MOMENTS
from sim.jobs.tables import typed_table
from sim.policy import View, expansions

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
MODULES = {"": BASE, "any but the base game": SHARED_RULES, **ADDITIONS}


def table(headings: str, rows: Iterable[Iterable[object]]) -> str:
    lines = [headings.split(", "), ["---"] * len(headings.split(", ")), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def code(names: Iterable[object]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def fields() -> str:
    rows = (
        (f"`{name}`", rules, field.about)
        for rules, module in MODULES.items()
        for name, field in module.fields.items()
    )
    return table("Field, Rules, Meaning", rows)


def helpers() -> str:
    rows = []
    for name, member in inspect.getmembers_static(View):
        function = member.fget if isinstance(member, property) else member
        if inspect.isfunction(function) and not name.startswith("_") and function.__doc__:
            if not function.__module__.startswith(("sim.game", "sim.policy")):
                continue
            arguments = ", ".join(list(inspect.signature(function).parameters)[1:])
            call = name if isinstance(member, property) else f"{name}({arguments})"
            rows.append((f"`{call}`", function.__doc__.splitlines()[0]))
    return table("Helper, Does", rows)


def decisions() -> str:
    """List the decisions by slot. A constant's name is found where its module declares it."""
    public = {*policy.__all__, *expansions.__all__}
    sources = "\n".join(
        path.read_text("utf-8") for path in (PAGE.parents[1] / "sim" / "game").rglob("*.py")
    )
    declared = (line.partition(" = ") for line in sources.splitlines() if ".decision(" in line)
    names = {
        getattr(policy if name in policy.__all__ else expansions, name): name
        for name, *_ in declared
        if name in public
    }
    slots = list(dict.fromkeys(one.slot for one in DECISIONS))
    rows = []
    for number in sorted(names, key=lambda one: (slots.index(DECISIONS[one].slot), one)):
        one = DECISIONS[number]
        rules = [name for name, module in ADDITIONS.items() if one in asked_by(module)]
        where = "" if number in BASE.decisions else ", ".join(rules)
        after = "yes" if one.has_after else ""
        rows.append((f"`{one.slot}`", f"`{names[number]}`", where, one.asked, one.choice, after))
    return table("Slot, Decision, Rules, Asked, A choice is, After", rows)


def flat_places() -> str:
    rows, first = [], 0
    for row, group in groupby(flat_terms(sim.rules()), key=lambda term: term.row):
        terms = list(group)
        names = [name for term in terms for name in term.names]
        divisors = sorted({round(1 / scale) for term in terms for scale in term.scales})
        how = f"divided by {divisors[0]}" if len(divisors) == 1 else "a share of each card's copies"
        each = ", ".join(name.partition(": ")[2] for name in terms[0].names)
        if len(terms) > 1:
            each = f"For each of the first {len(terms)}: {each}"
        span = f"{first} to {first + len(names) - 1}" if len(names) > 1 else first
        rows.append((span, f"`{row}`", "0 or 1" if terms[0].values else how, each))
        first += len(names)
    return table("Places, Field, Value, A place for", rows)


def results() -> Iterator[tuple[str, sim.Result]]:
    """Yield a tiny result with each table that a verb can make."""
    tiny = {"games": 4, "seed": 1, "progress": False}
    yield "run", sim.run("basic", **tiny)
    grid = {"discard": "suns-first,keep-moons", "prophecy": "bin-nightmare,bury-doors"}
    yield "compare", sim.compare("basic", vary=grid, explain=True, **tiny)
    for target in ("50%", "basic=1%.."):
        yield "sweep", sim.sweep({"nightmares": "10"}, strategies="basic", target=target, **tiny)
    yield "sweep", sim.sweep({"nightmares": "11"}, retune=True, generations=1, **tiny)
    yield "tune", sim.tune("expert", generations=1, test_games=4, **tiny)
    yield "train", sim.train(units=32, test_games=4, **tiny)
    yield "report", sim.report("basic", rules={"nightmares": 11}, quick=True, **tiny)
    yield "report", sim.load(PAGE.parents[1] / "results" / "balance")


def columns() -> str:
    found = {}
    for verb, result in results():
        for name, rows in result.tables.items():
            found.setdefault((name.removesuffix("_by_skill"), code(rows)), verb)
    for name, declared in OPTIONAL_TABLES.items():
        found.setdefault((name.removesuffix("_by_skill"), code(typed_table(declared))), "report")
    found["games", code(sim.run("basic", games=1, seed=1, per_game=True).games)] = "--per-game"
    rows = ((f"`{name}`", f"`{verb}`", its) for (name, its), verb in found.items())
    return table("Table, First from, Columns", rows)


def listing(rows, headings: str) -> str:
    return table(headings, ((f"`{name}`", *rest) for name, *rest in rows.itertuples(index=False)))


def page() -> str:
    settings = (name for name in View.dtype()["rules"].names if not name.startswith("_"))
    moments = ((f"`{name}`", *about) for name, about in MOMENTS.items())
    return f"""# Reference: fields, decisions, settings and columns

`scripts/reference.py` writes this page from the code.

## The view

`labyrinth`, `top`, `seen` and the other piles take `len()`, `for` and an index, which may be
negative; not a slice. A field of other rules is 0 or empty.

{fields()}

{helpers()}

`view.rules` has {code(settings)}.
A level is 0, 1 or `HARD`, and the Incubus's is 0 to 3. `doors_per_colour` counts the Door that
Glyphs add. `penalties` and `preferred_penalties` are sets of choices.

## Decisions

`view.decision` is one of these. **After** marks those that `view.after` supports; in the others it
raises an error. Those of the base game come from `sim.policy`, and the rest from
`sim.policy.expansions`.

{decisions()}

## Library policies

{listing(sim.strategies().query("slot != ''"), "Policy, Slot, What it does")}

## Settings

{listing(sim.settings(), "Setting, Default, Allowed, Meaning")}

## Presets

{listing(sim.presets(), "Preset, Standing, Rules")}

## Moments

A [designer's rule or trigger](cards.md#marks) acts at one of these.

{table("Moment, Comes, `effect.card`", moments)}

## The flat observation

These are its places in the base game.

{flat_places()}

## Columns

[The formats](output.md#tables) say what they mean. A column that is named after a varied slot or
setting is an example.

{columns()}
"""


if __name__ == "__main__":
    files.replace(PAGE, page().encode())
