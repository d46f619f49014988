"""A network's weights with their history, and the file that stores them."""

import io
import json
import zipfile
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from sim.compiler.digests import digest
from sim.compiler.lanes import FLOAT_BYTES, LANES, Lanes, aligned_copy, aligned_zeros
from sim.compiler.shorts import LARGEST, WIDTH, Shorts
from sim.errors import InputError
from sim.game.rules import SHORTHANDS, Rules
from sim.network import mixtures, walk
from sim.network.features import first_set, groups, second_set
from sim.network.handle import Limits, Network
from sim.network.model import FIRST_SCALE, SECOND_SCALE, part_bytes, vector_count

FORMAT_VERSION = 2
FIRST_SET, SECOND_SET = "solo-1", "box-1"  # the names of the feature sets in a file
FEATURES = {FIRST_SET: first_set.FEATURES, SECOND_SET: second_set.FEATURES}
MIXTURE_RULES = {mixtures.SOLO: "the solo game", mixtures.BOX: "the expansions"}
MAX_UNITS = 1024
MAX_FILE_BYTES = 40_000_000
MAX_WEIGHT = 1e6  # so that no product of the three layers overflows a 32-bit float
# A second unit's weights, summed without their signs. The 32-bit sums have room for twice this
# times the usual input, which is under 2.
MAX_SECOND_SUM = 128
FIRST_SET_CAPACITY = {
    "suns": first_set.MAX_SUNS,
    "moons": first_set.MAX_MOONS,
    "keys": first_set.MAX_KEYS,
    "doors": first_set.MAX_DOORS,
    "nightmares": first_set.MAX_NIGHTMARES,
    "locations": first_set.MAX_LOCATIONS,
}


@dataclass(frozen=True, eq=False)
class Weights:
    """A network's numbers, and what they were trained for: some rules, or a mixture."""

    vectors: Lanes
    units: int
    rules: Rules
    history: dict[str, Any]  # the command, seed and games that made it
    feature_set: str = SECOND_SET
    mixture: str | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "integers"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, vectors=aligned_copy(state["vectors"]))  # pickle loses alignment

    @cached_property
    def digest(self) -> str:
        """A hash of all that decides how it plays."""
        return digest(self.vectors.tobytes(), self.rules.changes())

    @property
    def features(self) -> int:
        """How many features it has."""
        return FEATURES[self.feature_set]

    @property
    def first_layer(self) -> Lanes:
        """A row for each feature, as a view of `vectors`."""
        return self.vectors[: self.features * self.units // LANES].reshape(-1, self.units)

    @property
    def second_layer(self) -> Lanes:
        """A row for each hidden unit, as a view of `vectors`."""
        return self.vectors[self.features * self.units // LANES :][: self.units]

    @cached_property
    def fits_integers(self) -> bool:
        """Whether whole numbers can hold its sums. If not, it plays in floats, more slowly."""
        if self.feature_set == FIRST_SET:
            return False
        starts, second = groups.family_starts(), np.abs(self.second_layer)
        highest = np.maximum.reduceat(self.first_layer, starts).clip(min=0).sum(axis=0)
        lowest = np.minimum.reduceat(self.first_layer, starts).clip(max=0).sum(axis=0)
        return bool(
            max(highest.max(), -lowest.min()) * FIRST_SCALE < LARGEST
            and second.max() * SECOND_SCALE < LARGEST
            and second.sum(axis=0).max() < MAX_SECOND_SUM
        )

    @cached_property
    def integers(self) -> Shorts:
        """Both layers in whole numbers, in parts of 128 hidden units."""
        parts = -(-self.units // WIDTH)
        room = aligned_zeros(parts * part_bytes(self.features) // (LANES * FLOAT_BYTES))
        integers = room.view(np.int16).reshape(parts, -1, WIDTH)
        for part, rows in enumerate(integers):
            first = self.first_layer[:, part * WIDTH : (part + 1) * WIDTH]
            rows[: self.features, : first.shape[1]] = _rounded(first, FIRST_SCALE)
        self.round_second_layer(integers)
        return integers

    def round_second_layer(self, integers: Shorts) -> None:
        """Bring the second layer in `integers` up to date."""
        second = np.zeros((len(integers) * WIDTH, LANES), np.int16)
        second[: self.units] = _rounded(self.second_layer, SECOND_SCALE)
        paired = second.reshape(-1, 2, LANES).swapaxes(1, 2)
        integers[:, self.features :] = paired.reshape(len(integers), -1, WIDTH)

    def as_stored(self) -> "Weights":
        """A copy that plays the same games, without the digits that its file would not keep."""
        copy = replace(self, vectors=aligned_copy(self.vectors))
        if copy.fits_integers:
            copy.first_layer[:] = _rounded(self.first_layer, FIRST_SCALE) / FIRST_SCALE
        return copy

    def limits(self) -> Limits:
        """The counts that the first feature set tells apart. Higher ones read as these."""
        limits = Limits.new()
        for name, most in _counts(self.rules).items():
            setattr(limits, name, most)
        return limits

    def network(self) -> Network:
        """A handle for policies, valid while these weights live."""
        network = Network.new()
        network._program, network._weights = walk.program(), self.vectors.ctypes.data
        network._blocks, network._features = self.units // LANES, self.features
        network._integers = self.integers.ctypes.data if self.fits_integers else 0
        network._limits = self.limits()
        return network

    def trained_elsewhere(self, rules: Rules) -> str:
        """What it was trained for, if that is not these rules; otherwise an empty string."""
        if not self.mixture:
            return "" if rules == self.rules else str(self.rules)
        if mixtures.covers(self.mixture, self.rules, rules):
            return ""
        return f"{MIXTURE_RULES.get(self.mixture, self.rules)} with usual house rules"

    def check_fit(self, rules: Rules, who: str) -> None:
        """Refuse rules that its feature set cannot describe."""
        if self.feature_set != FIRST_SET:
            return
        advice = "use learned's own network, or train a new one"
        if rules.is_expanded:
            raise InputError(
                f"the network of {who} knows only the solo base game and its house variants, "
                f"not {rules}; {advice}"
            )
        for name, count in _counts(rules).items():
            if count > (most := FIRST_SET_CAPACITY[name]):
                each = " of a colour" if name not in ("nightmares", "locations") else ""
                cards = f"{count} {name.title()}{each}"
                raise InputError(
                    f"{who} cannot represent {cards}; its limit is {most}, so {advice}"
                )

    def to_bytes(self) -> bytes:
        """The content of its file."""
        about = {
            "format_version": FORMAT_VERSION,
            "feature_set": self.feature_set,
            "units": self.units,
            "rules": self.rules.changes(),
            "mixture": self.mixture,
        }
        file = io.BytesIO()
        np.savez_compressed(file, vectors=self.vectors, about=json.dumps(about | self.history))
        return file.getvalue()


def _rounded(weights: Lanes, scale: int) -> Shorts:
    return np.clip(np.rint(weights * scale), -LARGEST, LARGEST).astype(np.int16)


def _counts(rules: Rules) -> dict[str, int]:
    counts = {kind: max(rules[name] for name in names) for kind, names in SHORTHANDS.items()}
    others = {"doors": rules["doors_per_colour"], "nightmares": rules["nightmares"]}
    return counts | others | {"locations": rules.locations}


def best_for(networks: tuple[Weights, ...], rules: Rules) -> Weights:
    """The first that was trained for some rules; else one for their modules; else the first."""

    for_modules = (weights for weights in networks if weights.mixture == mixtures.nearest(rules))
    trained = (weights for weights in networks if not weights.trained_elsewhere(rules))
    return next(trained, None) or next(for_modules, networks[0])


def load(path: Path) -> Weights:
    """Read a file of any version."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise ValueError("it is too large")
        with np.load(path, allow_pickle=False) as file:
            about, stored = json.loads(str(file["about"])), file["vectors"]
        feature_set, mixture = about.pop("feature_set", FIRST_SET), about.pop("mixture", None)
        is_known = feature_set in FEATURES and mixture in (None, *mixtures.MIXTURES)
        if about.pop("format_version") > FORMAT_VERSION or not is_known:
            raise ValueError("its format is newer than this onirim-sim; upgrade onirim-sim")
        units, rules = int(about.pop("units")), Rules(**about.pop("rules"))
        shape = vector_count(FEATURES[feature_set], units), LANES
        if units not in range(LANES, MAX_UNITS + 1, LANES):
            raise ValueError(f"it has {units} units, not a multiple of {LANES} up to {MAX_UNITS}")
        if stored.shape != shape or stored.dtype.kind not in "fiu" or not np.isfinite(stored).all():
            raise ValueError("its numbers are damaged")
        if (largest := np.abs(stored.astype(float)).max()) > MAX_WEIGHT:
            raise ValueError(f"it has a weight of {largest:g}; the limit is {MAX_WEIGHT:g}")
        return Weights(aligned_copy(stored), units, rules, about, feature_set, mixture)
    except Exception as error:  # zipfile, zlib, numpy and json each have their own
        reason = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"cannot read the weights {path}: {reason}") from None
