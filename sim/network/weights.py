"""A network's weights with their history, and the file that stores them."""

import io
import json
import zipfile
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from sim.compiler import NULL
from sim.compiler.digests import digest
from sim.compiler.lanes import FLOAT_BYTES, LANES, Lanes, Vectors, aligned_copy, aligned_zeros
from sim.compiler.shorts import LARGEST, SHORTS_BYTES, WIDTH, Shorts
from sim.errors import InputError, quote
from sim.game.features.blocks import SHAPES, split
from sim.game.rules import Rules
from sim.network import mixtures, old_weights
from sim.network.afterstates import network_program
from sim.network.handle import Network
from sim.network.model import (
    FEATURES,
    FIRST_SCALE,
    OUTPUT,
    OUTPUT_BIAS,
    PART_ROWS,
    SECOND_SCALE,
    vector_count,
)

FORMAT_VERSION = 5
BLOCKS_SINCE, BY_UNIT_SINCE, DIFFERENCES_SINCE = 3, 4, 5  # the versions that brought each
MIXTURE_RULES = {mixtures.SOLO: "the solo game", mixtures.BOX: "the expansions"}
MAX_UNITS = 1024
MAX_FILE_BYTES = 80_000_000
MAX_WEIGHT = 1e6  # so that no product of the three layers overflows a 32-bit float
# A second unit's weights, summed without their signs. The 32-bit sums have room for twice this
# times the usual input, which is under 2.
MAX_SECOND_SUM = 128
LARGEST_SUM = LARGEST / FIRST_SCALE
FIRST_NOISE = 0.08
# A file has the first layer in these steps, as two signed digits of base 256. The upper digit is
# nearly always 0, so it takes no room once compressed.
STEP = 1 / 128
PLACES = np.array([256 * STEP, STEP])
STORED_SCALE = 64  # every second step is fine enough, and compresses better


@dataclass(frozen=True, eq=False)
class Weights:
    """A network's numbers, and what they were trained for: some rules, or a mixture."""

    vectors: Lanes
    units: int
    rules: Rules
    history: dict[str, Any]  # the command, seed and games that made it
    mixture: str | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "integers"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, vectors=aligned_copy(state["vectors"]))  # pickle loses alignment

    @cached_property
    def digest(self) -> str:
        """Return a hash of all that decides how it plays."""
        arrays = sorted((name, array.tobytes()) for name, array in self._stored_arrays().items())
        return digest(arrays, self.rules.changes())

    @property
    def first_layer(self) -> Lanes:
        """Return a row for each feature, as a view of `vectors`."""
        return self.vectors[: FEATURES * self.units // LANES].reshape(-1, self.units)

    @property
    def second_layer(self) -> Lanes:
        """Return a row for each hidden unit, as a view of `vectors`."""
        return self.vectors[FEATURES * self.units // LANES :][: self.units]

    @property
    def arrays(self) -> dict[str, Lanes]:
        """Return each block of the first layer, and each later layer, as a view of `vectors`."""
        later = {
            "second_layer": self.second_layer,
            "output_layer": self.vectors[-OUTPUT_BIAS - 1 :],
        }
        return split(self.first_layer, SHAPES) | later

    def _stored_arrays(self) -> dict[str, Lanes]:
        return {name: one for name, one in self.arrays.items() if one.any() or name not in SHAPES}

    def largest_sums(self) -> Lanes:
        """Return how far from 0 each hidden unit can get, with one feature of every block."""
        blocks = [one.reshape(-1, self.units) for one in split(self.first_layer, SHAPES).values()]
        highest = sum(one.max(axis=0, initial=0) for one in blocks)
        return np.asarray(np.maximum(highest, -sum(one.min(axis=0, initial=0) for one in blocks)))

    @cached_property
    def fits_integers(self) -> bool:
        """Return whether 16 bits can hold its sums. If not, it plays in floats, more slowly."""
        second = np.abs(self.second_layer)
        return bool(
            self.largest_sums().max() < LARGEST_SUM
            and second.max() * SECOND_SCALE < LARGEST
            and second.sum(axis=0).max() < MAX_SECOND_SUM
        )

    @cached_property
    def integers(self) -> Shorts:
        """Return both layers quantized, in parts of 128 hidden units."""
        parts = -(-self.units // WIDTH)
        room = aligned_zeros(parts * PART_ROWS * SHORTS_BYTES // (LANES * FLOAT_BYTES))
        integers = room.view(np.int16).reshape(parts, -1, WIDTH)
        self.quantize(integers)
        return integers

    def quantize(self, integers: Shorts) -> None:
        """Bring both layers in `integers` up to date."""
        for part, rows in enumerate(integers):
            first = self.first_layer[:, part * WIDTH : (part + 1) * WIDTH]
            rows[:FEATURES, : first.shape[1]] = _rounded(first, FIRST_SCALE)
        self.round_second_layer(integers)

    def round_second_layer(self, integers: Shorts) -> None:
        """Bring the second layer in `integers` up to date."""
        second = np.zeros((len(integers) * WIDTH, LANES), np.int16)
        second[: self.units] = _rounded(self.second_layer, SECOND_SCALE)
        paired = second.reshape(-1, 2, LANES).swapaxes(1, 2)
        integers[:, FEATURES:] = paired.reshape(len(integers), -1, WIDTH)

    def copy(self, **changes: Any) -> "Weights":
        """Return a copy that can be trained on, with other `rules` or another `mixture`."""
        return replace(self, vectors=aligned_copy(self.vectors), **changes)

    def as_stored(self) -> "Weights":
        """Return a copy whose first layer is rounded, which halves the size of its file."""
        copy = self.copy()
        if copy.fits_integers:
            copy.first_layer[:] = _rounded(self.first_layer, STORED_SCALE) / STORED_SCALE
        return copy

    def network(self, expanded: bool) -> Network:
        """Return a handle for policies, in base games or in all others."""
        network = Network.new()
        network._program, network._vectors = network_program(expanded), self.units // LANES
        network._weights = cast(Vectors, self.vectors)
        network._integers = cast(Vectors, self.integers) if self.fits_integers else NULL
        return network

    def knows(self, rules: Rules) -> bool:
        """Return whether it has met the modules, new cards and missing spells of some rules."""
        return mixtures.knows(self.mixture, self.rules, rules)

    def trained_elsewhere(self, rules: Rules) -> str:
        """Say what it was trained for, if that is not these rules; otherwise return nothing."""
        if not self.mixture:
            return "" if rules == self.rules else str(self.rules)
        if mixtures.covers(self.mixture, self.rules, rules):
            return ""
        return f"{MIXTURE_RULES.get(self.mixture, self.rules)} with usual house rules"

    def to_bytes(self) -> bytes:
        """Return the content of its file, which leaves out the blocks that are all 0."""
        about = {"format_version": FORMAT_VERSION, "units": self.units}
        facts = about | {"rules": self.rules.to_json(), "mixture": self.mixture} | self.history
        arrays: dict[str, Any] = {name: _packed(one) for name, one in self._stored_arrays().items()}
        np.savez_compressed(file := io.BytesIO(), about=json.dumps(facts), **arrays)
        return file.getvalue()


def _rounded(weights: Lanes, scale: int) -> Shorts:
    return np.clip(np.rint(weights * scale), -LARGEST, LARGEST).astype(np.int16)


def _packed(array: Lanes) -> NDArray[Any]:
    """Return an array as digits if they give it exactly, or else the array itself.

    The digits go unit by unit, and hold the differences along the block's longest axis. Features
    that differ by one card have similar weights, so those differences are small and compress well.
    """
    by_unit = np.moveaxis(_rounded(array, round(1 / STEP)), -1, 0).astype(int)
    differences = np.diff(by_unit, axis=_longest_axis(by_unit), prepend=0)
    upper, lower = np.divmod(differences + 128, 256)
    digits = np.array([upper, lower - 128], np.int8, order="C")
    return digits if (_unpacked(digits, FORMAT_VERSION) == array).all() else array


def _unpacked(stored: NDArray[Any], version: int) -> NDArray[Any]:
    if stored.dtype != np.int8:
        return stored
    numbers = np.tensordot(PLACES, stored, 1)
    if version >= DIFFERENCES_SINCE:
        numbers = numbers.cumsum(axis=_longest_axis(numbers))
    return np.moveaxis(numbers, 0, -1) if version >= BY_UNIT_SINCE else numbers


def _longest_axis(by_unit: NDArray[Any]) -> int:
    """Return the first of the longest axes after that of the units, or 0 if there is no other."""
    return max(range(1, by_unit.ndim), key=lambda axis: by_unit.shape[axis], default=0)


def untrained(rules: Rules, units: int, seed: int) -> Weights:
    """Return a network of small random weights, the same for the same seed.

    Only a few blocks begin as noise. The rest are 0, and so harmless until they are trained.
    """
    random = np.random.default_rng(seed)
    weights = Weights(aligned_zeros(vector_count(units)), units, rules, {})
    for rows in (weights.arrays["hand"], weights.arrays["run"]):
        for axis, size in enumerate(rows.shape[:-1]):  # features that share a value begin alike
            rows.swapaxes(axis, -2)[:] += random.normal(0, FIRST_NOISE, (size, units))
    weights.second_layer[:] = random.normal(0, units**-0.5 / 2, (units, LANES))
    weights.arrays["output_layer"][OUTPUT] = random.normal(0, LANES**-0.5, LANES)
    return weights


def load(path: Path) -> Weights:
    """Read a file of any version."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise ValueError("it is too large")
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
        return _from_arrays(json.loads(str(arrays.pop("about"))), arrays)
    except Exception as error:  # zipfile, zlib, numpy and json each have their own
        reason = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"cannot read the weights {path}: {reason}") from None


def _from_arrays(about: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> Weights:
    version, mixture = about.pop("format_version"), about.pop("mixture", None)
    if version > FORMAT_VERSION or mixture not in (None, *mixtures.MIXTURES):
        raise ValueError("its format is newer than this onirim-sim; upgrade onirim-sim")
    units, rules = int(about.pop("units")), Rules.from_json(about.pop("rules"))
    if units not in range(LANES, MAX_UNITS + 1, LANES):
        raise ValueError(f"it has {units} units, not a multiple of {LANES} up to {MAX_UNITS}")
    if version < BLOCKS_SINCE:
        arrays = old_weights.converted(
            arrays["vectors"], about.pop("feature_set", None), units, rules
        )
    weights = Weights(aligned_zeros(vector_count(units)), units, rules, about, mixture)
    places = weights.arrays
    for name in sorted(arrays.keys() - places):
        raise ValueError(
            f"it has the block {quote(name)}, which is unknown here; upgrade onirim-sim"
        )
    for name, place in places.items():
        stored = _unpacked(arrays.get(name, place if name in SHAPES else np.empty(0)), version)
        if (
            stored.shape != place.shape
            or stored.dtype.kind not in "fiu"
            or not np.isfinite(stored).all()
        ):
            raise ValueError("its numbers are damaged")
        if (largest := np.abs(stored.astype(float)).max()) > MAX_WEIGHT:
            raise ValueError(f"it has a weight of {largest:g}; the limit is {MAX_WEIGHT:g}")
        place[:] = stored
    return weights
