"""This module says what separates two choices, by playing on from each with the same deals."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.coach.rollouts import Rollouts
from sim.game.cards import COLOUR_NAMES
from sim.game.outcome import (
    BY_KEY,
    CATCHERS_LOST,
    GOAL_UNMET,
    LAST_DOOR_TURN,
    PAID_DOOR,
    PAID_HAND,
)
from sim.game.rules import Rules
from sim.game.starts import Start
from sim.output import text
from sim.policy.view import View
from sim.runner.player import OUTCOME

Outcomes = NDArray[Any]

ROLL_OUTS = (2000, 1000, 400)  # for each choice: with no module, with one, and with several
SOON = 3  # turns
CLEAR = 3.0  # standard errors, which allows for the dozen figures that are tried
MOST_TOLD = 2


class Figure(NamedTuple):
    """This is something that can be measured in each roll-out. One of a topic is told at most."""

    topic: str
    sentence: str  # with {} for the first choice's value
    of: Callable[[Outcomes], NDArray[Any]]


def roll_outs_under(rules: Rules) -> int:
    """Return how many roll-outs of each choice there is time for at a prompt."""
    return ROLL_OUTS[min(len(rules.modules), len(ROLL_OUTS) - 1)]


def why(rollouts: Rollouts, start: Start, view: View, choices: Sequence[tuple[str, bytes]]) -> str:
    """Return a sentence on two choices of a position, each given by its name and its answers."""
    first, second = rollouts.outcomes([start.redealt().then(script) for _, script in choices])
    before = np.frombuffer(start.state.outcome.to_bytes(), OUTCOME)[0]
    scored = []
    for figure in _figures(view, before):
        ours, theirs = figure.of(first), figure.of(second)
        gaps = ours.astype(float) - theirs
        error = max(gaps.std(), 1 / len(gaps) ** 0.5) / len(gaps) ** 0.5
        scored.append((abs(gaps.mean()) / error, figure, _shown(ours), _shown(theirs)))
    told: dict[str, str] = {}
    (name, _), (other, _) = choices
    for score, figure, ours_shown, theirs_shown in sorted(scored, key=lambda one: -one[0]):
        if score >= CLEAR and ours_shown != theirs_shown and len(told) < MOST_TOLD:
            rival = f"against {theirs_shown}" + f" after '{other}'" * (not told)
            told.setdefault(figure.topic, f"{figure.sentence.format(ours_shown)}, {rival}")
    played = f"In {text.counted(len(first), 'roll-out')} of each"
    if not told:
        return f"{played}, nothing that is measured clearly separates '{name}' from '{other}'."
    return f"{played}, after '{name}' {'; and '.join(told.values())}."


def _shown(values: NDArray[Any]) -> str:
    return text.percent(values.mean(), 0) if values.dtype == bool else f"{values.mean():.1f}"


def _figures(view: View, before: Any) -> Iterator[Figure]:
    """Yield what to measure. `before` is the outcome so far, as this turn began."""

    def since(field: str) -> Callable[[Outcomes], NDArray[Any]]:
        return lambda games: games[field] - before[field]

    if view.turn + SOON <= LAST_DOOR_TURN:
        soon = (1 << SOON) - 1 << max(view.turn, 1)
        yield Figure(
            "soon",
            "a Door comes within three turns in {} of games",
            lambda games: games["door_turns"] & soon != 0,
        )
    for colour, word in enumerate(COLOUR_NAMES):
        yield Figure(
            "colour",
            f"{word} runs out before its last Door in {{}} of games",
            lambda games, colour=colour: (
                games["doors_by_colour"][:, colour] < view.rules.doors_per_colour
            ),  # type: ignore[misc]
        )
    paid = since("paid")
    yield Figure(
        "doors",
        "a Nightmare takes a Door in {} of games",
        lambda games: paid(games)[:, PAID_DOOR] > 0,
    )
    yield Figure("hands", "Nightmares take {} whole hands", lambda games: paid(games)[:, PAID_HAND])
    yield Figure(
        "keys", "Nightmares take {} Keys", lambda games: since("keys_taken")(games).sum(axis=1)
    )
    yield Figure(
        "keys", "Keys open {} Doors", lambda games: since("doors_by_source")(games)[:, BY_KEY]
    )
    yield Figure("keys", "{} Prophecies are made", since("prophecies"))
    yield Figure(
        "end",
        "the last dreamcatcher is lost in {} of games",
        lambda games: games["ending"] == CATCHERS_LOST,
    )
    yield Figure(
        "end",
        "only a goal besides the Doors is missed in {} of games",
        lambda games: games["ending"] == GOAL_UNMET,
    )
