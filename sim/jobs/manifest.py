"""A job's manifest, which records enough to run the job again."""

import json
import platform
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import llvmlite.binding
import numba

from sim.errors import InputError
from sim.game.new_cards.card import Card
from sim.game.rules import Rules
from sim.output.folder import CARD_FILES, FORMAT_VERSION, Folder
from sim.plugins import resolve
from sim.plugins.strategy import Strategy
from sim.runner.identity import ENGINE_HASH
from sim.version import __version__


def new_manifest(
    verb: str, request: Mapping[str, Any], command: str | None, reproduce: str, out: Path | None
) -> dict[str, Any]:
    """Return the manifest of a job that has not yet played anything."""
    rules = request["rules"]
    return {
        "format_version": FORMAT_VERSION,
        "engine_version": __version__,
        "engine_hash": ENGINE_HASH,
        "verb": verb,
        "command": command or f"sim.{verb}(...)",
        "reproduce": reproduce,
        "complete": False,
        "seed": request["seed"],
        "rules": dict(rules),
        **({"card_files": rules.card_files} if rules.card_files else {}),
        "strategies": [strategy.describe(rules) for strategy in strategies_in(request)],
        "cpu": f"{platform.machine()} {llvmlite.binding.get_host_cpu_name()}",
        "python": platform.python_version(),
        "numba": numba.__version__,
        "timings": {},
        "facts": {},
        "tables": {},
        "run_from": Folder(out).way_to(Path.cwd()) if out else ".",
        "request": json.loads(json.dumps(request, default=_encode)),
    }


def is_in_files(manifest: Mapping[str, Any]) -> bool:
    """Return whether another process could load every strategy and card of the job."""
    cards = manifest["request"]["rules"]["$rules"].get("cards", [])
    has_cards = all(one["file"] or Card.from_json(one).is_shipped for one in cards)
    return has_cards and all(strategy["spec"] is not None for strategy in manifest["strategies"])


def strategies_in(value: Any) -> Iterator[Strategy]:
    """Yield every strategy in a request, however deeply it is nested."""
    if isinstance(value, Strategy):
        yield value
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strategies_in(item)


def _encode(value: object) -> dict[str, Any]:
    """Return rules or a strategy in a form that JSON can hold."""
    if isinstance(value, Rules):
        return {"$rules": value.to_json()} | ({"name": value.name} if value.name else {})
    if isinstance(value, Strategy):
        return {"$strategy": value.spec, "name": value.name, "fingerprint": value.fingerprint()}
    raise TypeError(f"a request cannot hold {value!r}")


def card_sources(rules: Rules) -> dict[str, bytes]:
    """Return the files of a job's new cards, by their paths in its folder."""
    return {path: content for files in _card_copies(rules) for path, content in files.items()}


def stored_card_files(rules: Rules) -> list[str]:
    """Return the paths in a job's folder that `--cards` takes, to play the job's cards."""
    return [next(iter(files)) for files in _card_copies(rules)]


def _card_copies(rules: Rules) -> list[dict[str, bytes]]:
    """Place each file of cards with its helpers and data, in a folder of its own if need be."""
    distinct = dict.fromkeys(tuple(card.sources.items()) for card in rules.cards if card.sources)
    copies: list[dict[str, bytes]] = []
    for number, sources in enumerate(distinct, 1):
        clashes = any(f"{CARD_FILES}/{name}" in kept for name, _ in sources for kept in copies)
        folder = f"{CARD_FILES}/{number}" if clashes else CARD_FILES
        copies.append({f"{folder}/{name}": content for name, content in sources})
    return copies


def read_request(manifest: Mapping[str, Any], cards: Sequence[Card]) -> dict[str, Any]:
    """Return a manifest's request. This loads the plug-ins that it names, and so runs them."""
    decode = partial(_decode, cards=cards)
    return dict(json.loads(json.dumps(manifest["request"]), object_hook=decode))


def _with_same_code(stored: Rules, cards: Sequence[Card]) -> Rules:
    """Return a job's rules with their cards' code, under the paths that the job began with."""
    found = stored.with_code(cards)
    for old, new in zip(stored.cards, found.cards, strict=True):
        if old != new:
            raise InputError(
                f"the card {old.name} has changed since the job began, so its games would not "
                f"match; pass the copy in the folder's {CARD_FILES}, or start a new job"
            )
    pairs = zip(stored.cards, found.cards, strict=True)
    return found.with_cards(replace(new, file=old.file) for old, new in pairs)


def _decode(value: dict[str, Any], cards: Sequence[Card]) -> Any:
    """Undo `_encode`, refusing a strategy or a card that has changed or is in no file."""
    if "$rules" in value:
        return _with_same_code(Rules.from_json(value["$rules"]), cards).named(value.get("name", ""))
    if "$strategy" not in value:
        return value
    if value["$strategy"] is None:
        raise InputError(
            f"{value['name']} holds a function that is in no file; to finish the job, "
            "make the same Python call again with its seed and resume=True"
        )
    strategy = resolve.strategy(value["$strategy"]).named(value["name"])
    if strategy.fingerprint() != value["fingerprint"]:
        raise InputError(
            f"{value['name']} has changed since the job began (a plug-in, a file that it uses, or "
            "the version of Python), so its games would not match; restore it, or start a new job"
        )
    return strategy


def check_same_job(stored: Mapping[str, Any], wanted: Mapping[str, Any], out: Path) -> None:
    """Refuse to resume in a folder whose job was asked for something else."""
    # The request lacks the defaults of a notebook's parameters; the strategies have them.
    old, new = (one["request"] | {"verb": one["verb"]} for one in (stored, wanted))
    changed = [name for name in old | new if old.get(name) != new.get(name)]
    if not changed and stored.get("strategies") != wanted["strategies"]:
        changed = ["parameters"]
    if changed:
        hint = f"; its seed is {stored['seed']}" if "seed" in changed else ""
        raise InputError(f"{out} holds another job: it differs in {', '.join(changed)}{hint}")


def check_same_engine(manifest: Mapping[str, Any]) -> None:
    """Refuse to resume a job that another version of the engine began."""
    if (manifest.get("engine_version"), manifest["engine_hash"]) != (__version__, ENGINE_HASH):
        raise InputError(
            f"the engine has changed since the job began (then {manifest.get('engine_version')}, "
            f"{manifest['engine_hash'][:8]}; now {__version__}, {ENGINE_HASH[:8]}), so its games "
            "might not match; finish it with that version, or start a new job"
        )
