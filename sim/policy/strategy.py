"""A strategy: a policy for every slot, with values for their parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sim import spelling
from sim.errors import InputError, unknown
from sim.game.decisions import SLOTS
from sim.game.rules import Rules
from sim.native.cache import digest
from sim.native.snapshot import snapshot
from sim.network.weights import Weights, check_representable
from sim.policy.declarations import Parameter, Value
from sim.policy.definition import Policy


@dataclass(frozen=True)
class Seating:
    """A policy in a slot."""

    policy: Policy
    overrides: Mapping[str, Value] = field(default_factory=dict)
    tuned_for: Rules | None = None
    weights: Weights | None = None  # for a policy that takes a `network`

    def values(self, rules: Rules) -> dict[str, Value]:
        defaults = {name: declared.default for name, declared in self.policy.parameters.items()}
        return defaults | dict(self.overrides)


@dataclass(frozen=True)
class Strategy:
    """Make one with `sim.strategy`."""

    name: str
    seats: Mapping[str, Seating]
    spec: str | None = None  # what to type to get it; None if it holds a notebook's function
    about: str = ""

    def __repr__(self) -> str:
        return f"<Strategy {self.name}>"

    def named(self, name: str) -> "Strategy":
        """The same strategy under another name."""
        return replace(self, name=name)

    def parameters(self) -> dict[str, Parameter]:
        """Every parameter that its policies declare."""
        return {
            name: declared
            for seat in self.seats.values()
            for name, declared in seat.policy.parameters.items()
        }

    def tunable(self, rules: Rules) -> list[str]:
        """The names of the parameters that can make a difference under some rules."""
        return [name for name, one in self.parameters().items() if one.low < one.high]

    def with_seats(self, seats: Mapping[str, Seating]) -> "Strategy":
        return replace(self, seats={**self.seats, **seats})

    def with_value(self, text: str, value: object) -> "Strategy":
        """Set a parameter in every policy that declares it, or as `slot.name` in just one."""
        slot, _, wanted = spelling.key(text).rpartition(".")
        if slot and slot not in SLOTS:
            raise unknown("slot", slot, SLOTS)
        seats = {slot: self.seats[slot]} if slot else self.seats
        changed = {}
        for its_slot, seat in seats.items():
            for name, declared in seat.policy.parameters.items():
                if spelling.key(name) == wanted:
                    try:
                        overrides = {**seat.overrides, name: declared.read(name, value)}
                    except InputError as error:
                        raise InputError(f"{error} (see {seat.policy.place})") from None
                    changed[its_slot] = replace(seat, overrides=overrides)
        if not changed:
            names = {name: None for seat in seats.values() for name in seat.policy.parameters}
            raise unknown("slot or parameter", wanted, [*(() if slot else SLOTS), *names])
        return self.with_seats(changed)

    def with_weights(self, weights: Weights) -> "Strategy":
        """Give a trained network to every policy that takes one."""
        changed = {
            slot: replace(seat, weights=weights, tuned_for=weights.rules)
            for slot, seat in self.seats.items()
            if "network" in seat.policy.extras
        }
        if not changed:
            raise InputError(f"{self.name} has no policy that takes weights; start from learned")
        return self.with_seats(changed)

    def check_fit(self, rules: Rules) -> None:
        """Refuse rules that one of its networks cannot represent."""
        for seat in self.seats.values():
            if seat.weights:
                check_representable(rules, seat.policy.name)
            elif "network" in seat.policy.extras:
                raise InputError(f"{seat.policy.place}: a network needs weights; set weights=FILE")

    def tuned_elsewhere(self, rules: Rules) -> str:
        """The other rules that some part of it was tuned for, or an empty string."""
        tunings = (seat.tuned_for for seat in self.seats.values())
        return "; ".join(sorted({str(its) for its in tunings if its is not None and its != rules}))

    def fingerprint(self) -> str:
        """Changes if anything changes that could alter its games."""
        seats = self.seats.values()
        codes = {id(seat.policy): seat.policy for seat in seats}.values()
        return digest(
            [(policy.source_hash, snapshot(policy.function).digest) for policy in codes],
            [(seat.policy.function.__name__, sorted(seat.overrides.items())) for seat in seats],
            [seat.weights.digest for seat in seats if seat.weights],
        )

    def describe(self, rules: Rules) -> dict[str, Any]:
        """What a result folder records of it."""
        policies = {
            slot: {
                "policy": seat.policy.name,
                "parameters": seat.values(rules),
                "source_hash": seat.policy.source_hash,
                "weights_hash": seat.weights.digest if seat.weights else None,
            }
            for slot, seat in self.seats.items()
        }
        return {"name": self.name, "spec": self.spec, "policies": policies}
