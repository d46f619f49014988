"""Strategies: a policy for every slot, with values for their parameters."""

import operator
import statistics
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, reduce
from typing import Any, TypeVar

from sim import parsing
from sim.compiler.digests import digest
from sim.compiler.plugins.notices import place_of
from sim.errors import InputError, unknown
from sim.game.box import BASE_SLOTS, PRESETS, SLOTS, where_asked
from sim.game.rules import Rules, slots_in_play
from sim.network.shelf import Networks
from sim.network.weights import Weights
from sim.plugins.definition import Policy, describe_failure
from sim.plugins.identity import Identity
from sim.policy.declarations import Parameter, Parameters, Value

Item = TypeVar("Item")

STAND_INS = {slot: f"{slot} (stand-in)" for slot in BASE_SLOTS}


@dataclass(frozen=True)
class BoundPolicy:
    """A policy with its parameter values, weights and roll-out strategy."""

    policy: Policy
    overrides: Mapping[str, Value] = field(default_factory=dict)
    tuned_for: Rules | None = None
    # For a policy that takes a `network`; the rules pick one.
    networks: Networks = field(default_factory=Networks)
    roll_out: "Strategy | None" = None  # for one that takes a `search`

    def weights(self, rules: Rules) -> Weights | None:
        """Return its nearest network to some rules, which `sim.runner.adapting` may train on."""
        return self.networks.nearest(rules) if self.networks else None

    def values(self, rules: Rules) -> dict[str, Value]:
        """Return each parameter's override, or else its mean tuning, or else its default."""
        tunings, values = list(self._tunings(rules).values()), {}
        for name, declared in self.policy.parameters.items():
            tuned = [tuning[name] for tuning in tunings if name in tuning]
            total = reduce(operator.add, tuned, 0.0)  # `sum` rounds otherwise from Python 3.12
            values[name] = declared.kind(total / len(tuned)) if tuned else declared.default
        return values | dict(self.overrides)

    def params(self, rules: Rules) -> Parameters:
        """Return what the policy receives as `params`."""
        assert self.policy.params
        # Compiled code would not see a global that `tabulate` fills.
        is_watched = (
            self.policy.home != "package" and self.policy.params.tabulate is not Parameters.tabulate
        )
        before = is_watched and Identity(self.policy.function).digest
        try:
            params = self.policy.params.holding(self.values(rules), rules)
        except Exception as error:
            failure = describe_failure(error, self.policy.place)
            raise InputError(f"{failure} (in `tabulate`)") from error
        if before and before != Identity(self.policy.function).digest:
            raise InputError(
                f"{place_of(self.policy.params.tabulate)}: tabulate changes a global that the "
                "policy reads; return those values, for a field declared with `numbers`"
            )
        return params

    def _tunings(self, rules: Rules) -> dict[Rules, Mapping[str, Value]]:
        """Return the policy's other defaults, for the presets whose expansions are all in play."""
        tunings = self.policy.params.tunings() if self.policy.params and rules.modules else {}
        by_rules = {_preset_rules(preset): values for preset, values in tunings.items()}
        return {its: by_rules[its] for its in by_rules if set(its.modules) <= set(rules.modules)}

    def tuned_elsewhere(self, rules: Rules) -> list[str]:
        """Return the rules that it was tuned or trained for, unless these are among them."""
        if self.networks.is_adaptable or self.policy.is_lent:
            return []
        if weights := self.weights(rules):
            return list(filter(None, [weights.trained_elsewhere(rules)]))
        if self.tuned_for is None:
            return []
        tunings = list(self._tunings(rules)) if not self.overrides else []
        is_tuned = rules in (*tunings, self.tuned_for)
        return [] if is_tuned else list(map(str, tunings or [self.tuned_for]))


@dataclass(frozen=True)
class Strategy:
    """A policy for every slot. Make one with `sim.strategy`.

    Only `name`, `about` and `named` are public.
    """

    name: str
    policies: Mapping[str, BoundPolicy]
    spec: str | None = None  # what to type to get it; None if it holds a notebook's function
    about: str = ""
    overridden: tuple[str, ...] = ()  # the slots that were asked for by name
    in_file: tuple[str, ...] = ()  # the slots that its own file fills

    def __repr__(self) -> str:
        return f"<Strategy {self.name}>"

    def named(self, name: str) -> "Strategy":
        """Return the same strategy under another name."""
        return replace(self, name=name)

    def in_play(self, rules: Rules) -> dict[str, BoundPolicy]:
        """Return the policies that some rules make use of."""
        stand_ins = STAND_INS.values() if rules.is_expanded else ()
        slots = (*slots_in_play(rules), *stand_ins)
        return {slot: self.policies[slot] for slot in slots if slot in self.policies}

    def values(self, rules: Rules) -> dict[str, Value]:
        """Return each parameter's commonest value, and as `slot.name` any that differs."""
        return _usual({slot: bound.values(rules) for slot, bound in self.in_play(rules).items()})

    def parameters(self, rules: Rules | None = None) -> dict[str, Parameter]:
        """Return the parameters of all its policies, or of those in play under some rules.

        A slot that declares one differently from the rest has it as `slot.name`.
        """
        policies = self.policies if rules is None else self.in_play(rules)
        return _usual({slot: bound.policy.parameters for slot, bound in policies.items()})

    def parameters_in_use(self, rules: Rules) -> dict[str, Parameter]:
        """Return the parameters that can make a difference under some rules."""
        modules = ("", *rules.modules)
        return {name: one for name, one in self.parameters(rules).items() if one.module in modules}

    def tunable(self, rules: Rules) -> list[str]:
        """Return the parameters that a search may set, each to one value for all slots."""
        in_use = self.parameters_in_use(rules)
        for text, one in in_use.items():
            slot, _, name = text.rpartition(".")
            usual = in_use.get(name, one)
            if (one.low, one.high, one.kind) != (usual.low, usual.high, usual.kind):
                raise InputError(
                    f"{self.policies[slot].policy.place}: another policy of {self.name} declares "
                    f"{name} with another range or type, so it cannot be tuned; rename it here"
                )
        return [name for name, one in in_use.items() if "." not in name and one.is_tunable]

    def with_policies(self, policies: Mapping[str, BoundPolicy]) -> "Strategy":
        """Replace some policies. One that knows only the base game keeps the old as a stand-in."""
        merged = {**self.policies, **policies}
        for slot, stand_in in STAND_INS.items():
            if slot not in policies or policies[slot].policy.knows_expansions:
                continue
            if stand_in not in merged and self.policies[slot].policy.knows_expansions:
                merged[stand_in] = self.policies[slot]
        unneeded = {
            STAND_INS.get(slot) for slot in policies if policies[slot].policy.knows_expansions
        }
        return replace(
            self, policies={slot: merged[slot] for slot in merged if slot not in unneeded}
        )

    def with_value(self, text: str, value: object) -> "Strategy":
        """Set a parameter in every policy that declares it, or as `slot.name` in just one."""
        slot, _, wanted = parsing.key(text).rpartition(".")
        if slot and slot not in SLOTS:
            raise unknown("slot", slot, SLOTS)
        policies = {slot: self.policies[slot]} if slot else self.policies
        changed = {}
        for its_slot, bound in policies.items():
            for name, declared in bound.policy.parameters.items():
                if parsing.key(name) == wanted:
                    try:
                        overrides = {**bound.overrides, name: declared.read(name, value)}
                    except InputError as error:
                        raise InputError(f"{error} (see {bound.policy.place})") from None
                    changed[its_slot] = replace(bound, overrides=overrides)
        if not changed:
            names = {name: None for bound in policies.values() for name in bound.policy.parameters}
            known = [*(() if slot else SLOTS), *names]
            raise unknown("slot or parameter", wanted, known, listed_by="strategies STRATEGY")
        return self.with_policies(changed)

    @property
    def own_policies(self) -> dict[str, BoundPolicy]:
        """Return its policies but for a borrowed one."""
        return {slot: one for slot, one in self.policies.items() if not one.policy.is_lent}

    @property
    def networks(self) -> Networks:
        """Return the networks of the first of its own policies that has any."""
        held = (bound.networks for bound in self.own_policies.values() if bound.networks)
        return next(held, Networks())

    def with_networks(self, networks: Networks) -> "Strategy":
        """Give networks to every policy that takes one, and to a roll-out that shared the old."""
        sharing = {
            id(one): one.with_networks(networks)
            for one in self.roll_outs()
            if one.networks and one.networks == self.networks
        }
        changed = {
            slot: replace(
                bound, networks=networks, roll_out=sharing.get(id(bound.roll_out), bound.roll_out)
            )
            for slot, bound in self.own_policies.items()
            if "network" in bound.policy.extras
        }
        if not changed:
            raise InputError(f"{self.name} has no policy that takes weights; start from learned")
        return self.with_policies(changed)

    def with_roll_out(self, roll_out: "Strategy") -> "Strategy":
        """Give every policy that searches another strategy to roll out with."""
        changed = {
            slot: replace(bound, roll_out=roll_out)
            for slot, bound in self.own_policies.items()
            if "search" in bound.policy.extras
        }
        return self.with_policies(changed)

    def takes(self, *extras: str) -> bool:
        """Return whether one of its own policies takes one of these arguments."""
        return any(set(extras) & set(bound.policy.extras) for bound in self.own_policies.values())

    def borrows(self, rules: Rules) -> bool:
        """Return whether the choices of some rules' new cards are left to the network."""
        return any(bound.policy.is_lent for bound in self.in_play(rules).values())

    def roll_outs(self) -> list["Strategy"]:
        """Return the different strategies that its policies roll out with."""
        found = {
            id(bound.roll_out): bound.roll_out for bound in self.policies.values() if bound.roll_out
        }
        return list(found.values())

    def check_fit(self, rules: Rules) -> None:
        """Refuse rules that a network cannot represent, and whatever they would ignore."""
        for slot in self.overridden:
            if slot not in slots_in_play(rules):
                raise InputError(f"these rules never use the {slot} slot; it {where_asked(slot)}")
        for roll_out in self.roll_outs():
            roll_out.check_fit(rules)
        overridden = {name for bound in self.policies.values() for name in bound.overrides}
        for name in overridden - set(self.parameters(rules)):
            raise InputError(f"no policy of {self.name} has a parameter {name} under these rules")
        for bound in self.in_play(rules).values():
            if "network" in bound.policy.extras and not bound.weights(rules):
                raise InputError(f"{bound.policy.place}: a network needs weights; set weights=FILE")

    def idle_notice(self, *rule_sets: Rules) -> str:
        """Return a notice if none of these rule sets uses any policy of its own file."""
        used = {slot for rules in rule_sets for slot in slots_in_play(rules)}
        if not self.in_file or used.intersection(self.in_file):
            return ""
        slot = self.in_file[0]
        return f"Note: these rules use no policy of {self.name}: {slot} {where_asked(slot)}."

    def tuned_elsewhere(self, rules: Rules) -> str:
        """Return the other rules that some part of it was tuned for, or an empty string."""
        policies = self.in_play(rules).values()
        return "; ".join(
            sorted({its for bound in policies for its in bound.tuned_elsewhere(rules)})
        )

    def fingerprint(self) -> str:
        """Return a hash of everything that could alter its games."""
        policies = self.policies.values()
        # A file's identity is taken as it is loaded. A bare function's globals may have changed
        # since, and an installed policy may reach code outside the files that its hash covers.
        followed = {
            id(bound.policy): bound.policy
            for slot, bound in self.policies.items()
            if bound.policy.home == "function"
            or (bound.policy.home == "package" and slot in BASE_SLOTS)
        }
        return digest(
            [bound.policy.source_hash for bound in policies],
            Identity(*(policy.function for policy in followed.values())).digest,
            [
                (bound.policy.function.__name__, sorted(bound.overrides.items()))
                for bound in policies
            ],
            [bound.networks.digests for bound in self.own_policies.values()],
            *(roll_out.fingerprint() for roll_out in self.roll_outs()),
        )

    def describe(self, rules: Rules) -> dict[str, Any]:
        """Return what a result folder records of it."""
        policies = {
            slot: {
                "policy": bound.policy.name,
                "parameters": bound.values(rules),
                "source_hash": bound.policy.source_hash,
                "weights_hash": weights.digest if (weights := bound.weights(rules)) else None,
                **({"is_adapted": True} if bound.networks.must_adapt(rules) else {}),
                **({"roll_out": bound.roll_out.describe(rules)} if bound.roll_out else {}),
            }
            for slot, bound in self.in_play(rules).items()
        }
        return {"name": self.name, "spec": self.spec, "policies": policies}


@cache
def _preset_rules(preset: str) -> Rules:
    return Rules(**PRESETS[preset].changes)


def _usual(by_slot: Mapping[str, Mapping[str, Item]]) -> dict[str, Item]:
    """Return by name what most slots have, and by `slot.name` what the others have."""
    by_name: defaultdict[str, dict[str, Item]] = defaultdict(dict)
    for slot, items in by_slot.items():
        for name, item in items.items():
            by_name[name][slot] = item
    found = {}
    for name, its in by_name.items():
        found[name] = usual = statistics.mode(its.values())
        found |= {f"{slot}.{name}": item for slot, item in its.items() if item != usual}
    return found
