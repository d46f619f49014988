"""Explaining why one move is better than another.

`contrasts` offers what a player can see. Roll-outs of both moves then say which of that matters:
they split the gap by how the games were lost, and a reason is told only if its topic has a fair
share. A figure that the move itself brings about, such as the penalty that it pays, is never told.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.coach import endgame
from sim.coach.contrasts import DECK, NIGHTMARES, PACE, Contrast, Topic, contrasts
from sim.coach.evaluation import Evaluation, is_clear, points_text
from sim.coach.evaluator import Evaluator, Outcomes
from sim.coach.questions import Move
from sim.game.base import PAY_NIGHTMARE
from sim.game.cards import COLOUR_NAMES, COLOURS, KEYS, is_in
from sim.game.new_cards.card_set import worded_as
from sim.game.outcome import CATCHERS_LOST, GOAL_UNMET, LAST_DOOR_TURN, PAID_KEY, WON
from sim.game.starts import Start
from sim.output.text import capital, counted, percent

EFFORT = 0.5
LEAST_HOPE = 0.005
SOON = 3  # turns
CLEAR = 2.5  # standard errors, which allows for the several figures that are tried
LEAST_SHARE, FAIR_SHARE = 0.15, 0.35  # of the gap: to let a contrast stand, and to be told itself
SECOND_REASON = 0.6  # the share of the first reason's score that a second one needs
ENDINGS = {
    CATCHERS_LOST: "the last dreamcatcher is lost",
    GOAL_UNMET: "all the Doors are gained but another goal is missed",
}


class Consequence(NamedTuple):
    """Something that the roll-outs of two moves differ in, to the worse one's harm."""

    topic: Topic
    explained: float  # the chance of winning that it accounts for
    is_clear: bool
    sentence: str  # about the worse move


def why(evaluator: Evaluator, start: Start, found: Evaluation, better: int, worse: int) -> str:
    """Return a few sentences on why one of an evaluation's moves is ahead of another."""
    with worded_as(found.moves[better].view):
        return _why(evaluator, start, found, better, worse)


def _why(evaluator: Evaluator, start: Start, found: Evaluation, better: int, worse: int) -> str:
    """Explain a gap: by a proof if there is one, or else by the contrasts that roll-outs bear out.

    A topic's share is the part of the gap that it accounts for. The contrasts with the largest
    shares are told first, and then one figure from the roll-outs that backs them.
    """
    good, bad, gap = found.moves[better], found.moves[worse], found.gap(better, worse)
    if better in found.lost:
        return f"No choice can win this game any more{endgame.proof_text(good)}."
    if better in found.winning:
        return f"'{good.label}' wins at once."
    if worse in found.lost:
        rest = f"still wins {points_text(found.chance(better), unit='%')}"
        if found.chances[better] < LEAST_HOPE:
            rest = "has almost no chance either"
        return f"'{bad.label}' loses for certain{endgame.proof_text(bad)}. '{good.label}' {rest}."
    if not is_clear(gap):
        ahead = f"the first is ahead by {points_text(gap)} points"
        return f"'{good.label}' and '{bad.label}' are too close to call: {ahead}."

    ours, theirs = evaluator.outcomes(start, [good, bad], EFFORT)
    effects = {one.topic: one for one in _consequences(good, bad, ours, theirs)}
    shares = {topic: one.explained / gap.value for topic, one in effects.items()}
    # Turns and cards that are wasted harm every colour a little.
    shares[DECK] = 1.2 - max(shares[colour] for colour in COLOURS)
    shares[PACE] = max(shares[PACE], shares[DECK])
    told = _telling(contrasts(good, bad), shares, _is_clear_gain(_won(ours), _won(theirs)))
    fair = [
        one for one in effects.values() if one.is_clear and one.explained >= FAIR_SHARE * gap.value
    ]
    if told:
        fair = [one for one in fair if one.topic in [reason.topic for reason in told]]
    sentences = [reason.sentence for reason in told]
    if fair:
        effect = max(fair, key=lambda one: one.explained)
        sentences.append(f"In roll-outs after '{bad.label}', {effect.sentence}.")
    if not _won(theirs).any():
        sentences.append(f"'{bad.label}' won none of {counted(len(theirs), 'roll-out')}.")
    if not sentences:
        sentences.append("No one thing that can be counted accounts for the gap.")
    sentences.append(f"In all, '{good.label}' is ahead by {points_text(gap)} points.")
    return " ".join(map(capital, sentences))


def _telling(found: list[Contrast], shares: dict[Topic, float], can_judge: bool) -> list[Contrast]:
    """Return the one or two contrasts that count most. Roll-outs with no clear gap judge none."""
    if can_judge:
        found = [
            one._replace(weight=one.weight * (0.25 + min(shares[one.topic], 1.0)))
            for one in found
            if shares.get(one.topic, 0.0) >= LEAST_SHARE
        ]
    if not found:
        return []
    first, *rest = sorted(found, key=lambda one: -one.weight)
    # A second colour's count would only be more of the same.
    alike = COLOURS if first.topic in COLOURS else (first.topic,)
    others = [one for one in rest if one.topic not in alike and one.sentence != first.sentence]
    return [first, *(one for one in others[:1] if one.weight >= SECOND_REASON * first.weight)]


def _consequences(good: Move, bad: Move, ours: Outcomes, theirs: Outcomes) -> Iterator[Consequence]:
    """Yield how much of the gap each topic accounts for."""
    view = good.view
    # A lost game is put down to the colours whose Doors it lacks, in equal shares for each Door.
    missing = [
        (view.rules.doors_per_colour - one["doors_by_colour"]).clip(0) for one in (ours, theirs)
    ]
    blame = [one / np.maximum(one.sum(axis=1, keepdims=True), 1) for one in missing]
    for colour, hue in enumerate(COLOUR_NAMES):
        ours_short, theirs_short = (one[:, colour] > 0 for one in missing)
        yield Consequence(
            colour,
            float((blame[1][:, colour] - blame[0][:, colour]).mean()),
            _is_clear_gain(theirs_short, ours_short),
            f"{hue} ends a Door short in {_shares(theirs_short, ours_short)}",
        )
    for ending, words in ENDINGS.items():
        ours_end, theirs_end = (one["ending"] == ending for one in (ours, theirs))
        yield Consequence(
            words,
            float(theirs_end.mean() - ours_end.mean()),
            _is_clear_gain(theirs_end, ours_end),
            f"{words} in {_shares(theirs_end, ours_end)}",
        )

    soon = ((1 << SOON) - 1) << min(view.turn + 1, LAST_DOOR_TURN - SOON)
    ours_soon, theirs_soon = (one["door_turns"] & soon != 0 for one in (ours, theirs))
    yield Consequence(
        PACE,
        _explained(ours_soon, theirs_soon, ours, theirs),
        _is_clear_gain(ours_soon, theirs_soon),
        f"a Door comes in the next three turns in only {_shares(theirs_soon, ours_soon)}",
    )
    ours_dear, theirs_dear = _dear_penalties(good, ours), _dear_penalties(bad, theirs)
    more = theirs_dear.mean() - ours_dear.mean()
    yield Consequence(
        NIGHTMARES,
        _explained(-ours_dear, -theirs_dear, ours, theirs),
        more >= 0.1 and _is_clear_gain(theirs_dear, ours_dear),
        f"{more:.1f} more of the later Nightmares cost a hand, a Door or a reveal, on average",
    )


def _dear_penalties(move: Move, outcomes: Outcomes) -> NDArray[np.int64]:
    """Count each game's penalties that were no Key, apart from the one that a move pays."""
    is_dear = move.view.decision == PAY_NIGHTMARE and not is_in(move.choice, KEYS)
    paid = outcomes["paid"].astype(np.int64)
    return np.asarray(paid.sum(axis=1) - paid[:, PAID_KEY] - is_dear)


def _explained(ours: NDArray[Any], theirs: NDArray[Any], *outcomes: Outcomes) -> float:
    """Estimate how much of the gap in wins a figure, such as Keys lost, accounts for.

    It is the better move's lead in that figure, times the slope of winning on the figure among the
    roll-outs of a single move.
    """
    figures = np.concatenate([one - one.mean() for one in (ours, theirs)])
    won = np.concatenate([_won(one) for one in outcomes])
    worth = (figures * won).sum() / max((figures * figures).sum(), 1.0)
    return float(max(ours.mean() - theirs.mean(), 0.0) * worth)


def _won(outcomes: Outcomes) -> NDArray[np.bool_]:
    return np.asarray(outcomes["ending"] == WON)


def _is_clear_gain(more: NDArray[Any], less: NDArray[Any]) -> bool:
    gaps = more.astype(float) - less
    return bool(gaps.mean() > CLEAR * np.sqrt((gaps.var() + 1 / len(gaps)) / len(gaps)))


def _shares(one: NDArray[np.bool_], other: NDArray[np.bool_]) -> str:
    places = 0 if abs(one.mean() - other.mean()) >= 0.02 else 1
    return f"{percent(one.mean(), places)} of games, against {percent(other.mean(), places)}"
