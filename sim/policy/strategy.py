"""A strategy: a policy for every slot, with values for their parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sim import spelling
from sim.errors import InputError, unknown
from sim.game.decisions import SLOTS
from sim.game.rules import Rules
from sim.policy.declarations import Parameter, Value
from sim.policy.definition import Policy


@dataclass(frozen=True)
class Seating:
    """A policy in a slot."""

    policy: Policy
    overrides: Mapping[str, Value] = field(default_factory=dict)
    tuned_for: Rules | None = None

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

    def tuned_elsewhere(self, rules: Rules) -> str:
        """The other rules that some part of it was tuned for, or an empty string."""
        tunings = (seat.tuned_for for seat in self.seats.values())
        return "; ".join(sorted({str(its) for its in tunings if its is not None and its != rules}))

    def describe(self, rules: Rules) -> dict[str, Any]:
        """What a result folder records of it."""
        policies = {
            slot: {
                "policy": seat.policy.name,
                "parameters": seat.values(rules),
                "source_hash": seat.policy.source_hash,
            }
            for slot, seat in self.seats.items()
        }
        return {"name": self.name, "spec": self.spec, "policies": policies}
