"""A network's weights with their history, and the file that stores them."""

import io
import json
import zipfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from sim.errors import InputError
from sim.game.rules import SHORTHANDS, Rules
from sim.native.digests import digest
from sim.native.lanes import LANES, Lanes, aligned_copy
from sim.network import features
from sim.network.model import Network, vector_count

FORMAT_VERSION = 1
MAX_UNITS = 1024
MAX_FILE_BYTES = 20_000_000

CAPACITY = {
    "suns": features.MAX_SUNS,
    "moons": features.MAX_MOONS,
    "keys": features.MAX_KEYS,
    "doors": features.MAX_DOORS,
    "nightmares": features.MAX_NIGHTMARES,
    "locations": features.MAX_LOCATIONS,
}


@dataclass(frozen=True, eq=False)
class Weights:
    """A network's numbers, with the rules and the training that made them."""

    vectors: Lanes
    units: int
    rules: Rules  # that it was trained for
    history: dict[str, Any]  # the command, seed and games that made it

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, vectors=aligned_copy(state["vectors"]))  # pickle loses alignment

    @cached_property
    def digest(self) -> str:
        """A hash of the numbers and their rules, whatever their history."""
        return digest(self.vectors.tobytes(), self.rules.changes())

    def network(self) -> Network:
        """A handle for compiled code, valid while these weights live."""
        network = Network.new()
        network._weights, network._blocks = self.vectors.ctypes.data, self.units // LANES
        for name, most in _counts(self.rules).items():
            setattr(network._limits, name, most)
        return network

    def to_bytes(self) -> bytes:
        """The content of a .npz file that `load` reads."""
        about = {
            "format_version": FORMAT_VERSION,
            "units": self.units,
            "rules": self.rules.changes(),
        }
        file = io.BytesIO()
        np.savez(file, vectors=self.vectors, about=json.dumps(about | self.history))
        return file.getvalue()


def _counts(rules: Rules) -> dict[str, int]:
    """The counts that bound the features; for a symbol, that of its richest colour."""
    counts = {kind: max(rules[name] for name in names) for kind, names in SHORTHANDS.items()}
    others = {"doors": rules["doors_per_colour"], "nightmares": rules["nightmares"]}
    return counts | others | {"locations": rules.locations}


def check_representable(rules: Rules, who: str) -> None:
    """Refuse rules that the features cannot describe. The message names `who`."""
    if rules.is_expanded:
        raise InputError(
            f"{who} knows only the solo base game and its house variants, not {rules}; use expert"
        )
    for name, count in _counts(rules).items():
        if count > CAPACITY[name]:
            each = " of a colour" if name not in ("nightmares", "locations") else ""
            cards = f"{count} {name.title()}{each}"
            raise InputError(f"{who} cannot represent {cards}; its limit is {CAPACITY[name]}")


def load(path: Path) -> Weights:
    """The weights in a .npz file. One that is damaged, too large or too new is refused."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise ValueError("it is too large")
        with np.load(path, allow_pickle=False) as file:
            about = json.loads(str(file["about"]))
            if about.pop("format_version") > FORMAT_VERSION:
                raise ValueError("its format is newer than this onirim-sim; upgrade onirim-sim")
            units, stored = int(about.pop("units")), file["vectors"]
        if stored.shape != (vector_count(units // LANES), LANES) or not np.isfinite(stored).all():
            raise ValueError("its numbers are damaged")
        return Weights(aligned_copy(stored), units, Rules(**about.pop("rules")), about)
    except Exception as error:  # zipfile, zlib, numpy and json each have their own
        reason = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"cannot read the weights {path}: {reason}") from None
