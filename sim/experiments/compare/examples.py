"""Finds a position that shows one reason for a difference, and checks it by roll-outs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sim import parsing
from sim.coach import questions
from sim.coach.rollouts import Rollouts
from sim.experiments.compare.reasons import Part
from sim.game import formatting
from sim.game.box import DECISIONS
from sim.game.state import choice_at
from sim.jobs.tables import Row
from sim.runner.commands import rule_options, typed
from sim.runner.departures import EXAMPLES, NEVER
from sim.runner.player import Player
from sim.runner.recording import RecordedDecision, RecordedGame, record
from sim.runner.shadow import Shadow
from sim.stats import paired
from sim.stats.intervals import Estimate

SCREENING_SHARE = 5  # a candidate gets this many times fewer roll-outs than the one that is chosen


@dataclass(frozen=True)
class Candidate:
    """A decision of the contender's, and the option that the baseline takes there."""

    game: RecordedGame
    decision: RecordedDecision
    other_option: int

    def gain(self, rollouts: Rollouts) -> Estimate:
        """Of the contender's choice over the other, when the baseline plays on from both."""
        start = self.game.start_at(self.decision, rollouts.player).redealt()
        options = self.game.script[self.decision.place], self.other_option
        totals = rollouts.play([start.then(bytes([option])) for option in options])
        return paired.difference(paired.Pair.of(totals, 0, 1))


def example(part: Part, player: Player, seed: int, rollouts: Rollouts) -> Row:
    """The clearest of a few of the part's positions. The baseline is who rolls out."""
    sign = np.sign(part.estimate().value)
    # Other deals than those that check the choice, whose figure they would flatter.
    games = -(-rollouts.games // SCREENING_SHARE)
    screening = replace(rollouts, seed=rollouts.seed ^ 1, games=games)
    candidates = _candidates(part, player, rollouts.player, seed, sign)
    best = max(candidates, key=lambda one: sign * one.gain(screening).value)
    gain, view = best.gain(rollouts), best.decision.view
    describe = DECISIONS[view.decision].describe
    number = questions.address_of(best.game.decisions, best.decision)
    return (
        {"game": best.game.number, "turn": view.turn, "decision": number}
        | {"position": formatting.one_line(view)}
        | {"a_choice": describe(best.decision.choice)}
        | {"b_choice": describe(choice_at(view, best.other_option)), "games": rollouts.games}
        | gain.columns("difference")
        | {"is_confirmed": bool(min(sign * gain.ci_low, sign * gain.ci_high) > 0)}
        | {"command": _command(player, rollouts.player, best.game, view.turn, number)}
    )


def _candidates(
    part: Part, player: Player, baseline: Player, seed: int, sign: float
) -> Iterator[Candidate]:
    """From games that the disagreement decided, in the part's own direction."""
    numbers, shadow = np.unique(part.tallies["examples"][:, int(sign < 0)]), Shadow(baseline, True)
    for number in numbers[numbers != NEVER][:EXAMPLES].tolist():
        game = record(player, seed, number)
        steps: Any = shadow.follow(seed, number, game.script)
        fits = np.isin(steps["situation"], part.situations) & (steps["effect"] == sign)
        place = int(fits.argmax())
        yield Candidate(game, game.decisions[place], int(steps["option"][place]))


def _command(player: Player, baseline: Player, game: RecordedGame, turn: int, number: str) -> str:
    """What shows the position: a Python call, if a strategy has no text form."""
    where = {"seed": game.seed, "game": game.number, "turn": turn, "decision": number}
    if player.strategy.spec is None or baseline.strategy.spec is None:
        arguments = ", ".join(f"{name}={value!r}" for name, value in where.items())
        return f"sim.advise({arguments}, played_by=a, strategy=b, rules=sim.{game.rules!r})"
    words = [word for name, value in where.items() for word in (f"--{name}", str(value))]
    who = ["--played-by", typed(player.strategy), "--strategy", typed(baseline.strategy)]
    return parsing.command("advise", *words, *who, *rule_options(game.rules))
