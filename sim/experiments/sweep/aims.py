"""An aim is a range for a strategy's win rate, or for a measure of the game."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sim import parsing
from sim.errors import InputError, quote
from sim.experiments import skill
from sim.jobs import inputs
from sim.jobs.tables import Measured, summary
from sim.output import text
from sim.plugins import resolve
from sim.plugins.strategy import Strategy
from sim.stats.intervals import Z95, Estimate

MEASURES = ("turns", "doors", "nightmares")  # each is a mean for a game; the last counts penalties
WIN_RATE = "win_rate"
# One figure stands for a range: so much of a rate, or such a share of a measure, either side.
RATE_SLACK, MEASURE_SLACK = 0.025, 0.05
SURE = 3.3  # standard errors by which a candidate must miss, to be dropped
PLACES = range(1, 5)  # the decimals that a figure may be shown with
FORM = "write an aim as in learned=75%..85%, tabletop=50% or turns=..35"


class Aim(NamedTuple):
    """A range that one figure of one strategy must lie in. None leaves an end open."""

    strategy: int  # its place among the job's
    figure: str
    low: float | None
    high: float | None

    def estimate(self, cell: Measured) -> Estimate:
        """Return the figure of a cell, with a 95% interval."""
        if self.figure == WIN_RATE:
            return cell.win_rate
        (row,) = summary(cell)
        mean, half = row[f"mean_{self.figure}"], Z95 * row[f"se_{self.figure}"]
        return Estimate(mean, mean - half, mean + half)

    def miss(self, value: float) -> float:
        """Return how far a value lies outside, in units of slack. Inside, it is negative."""
        low = -math.inf if self.low is None else self.low
        high = math.inf if self.high is None else self.high
        slack = (
            RATE_SLACK if self.figure == WIN_RATE else MEASURE_SLACK * (self.high or self.low or 1)
        )
        return max(low - value, value - high) / slack

    def is_surely_missed(self, found: Estimate) -> bool:
        """Return whether a figure's interval, much widened, lies wholly outside."""
        low, high = (found.value + SURE / Z95 * (end - found.value) for end in found[1:])
        return (self.high is not None and low > self.high) or (
            self.low is not None and high < self.low
        )


def distance(misses: Sequence[float], cost: tuple[bool, int]) -> tuple[Any, ...]:
    """Return what ranks a candidate: its total miss; then its `cost` to set up; then its depth."""
    return sum(max(miss, 0) for miss in misses), *cost, max(misses)


def shown(figure: str, value: float, places: int = 1) -> str:
    """Write a rate or a measure."""
    return text.percent(value, places) if figure == WIN_RATE else f"{value:.{places}f}"


def _end_shown(figure: str, end: float) -> str:
    """Write an end of a range, with as many decimals as it has."""
    size = 100 * end if figure == WIN_RATE else end
    exact = (places for places in PLACES if math.isclose(round(size, places), size))
    return shown(figure, end, next(exact, PLACES[-1]))


def missed(row: Any) -> str:
    """Write a figure that misses its aim, with enough decimals to tell it from the range's end."""
    end = row.low if row.value < row.low else row.high
    apart = (n for n in PLACES if shown(row.figure, row.value, n) != shown(row.figure, end, n))
    return shown(row.figure, row.value, next(apart, PLACES[-1]))


def wanted(row: Any) -> str:
    """Write the range of a row of the table `aims`, as in "at most 20.0"."""
    low, high = (
        None if math.isnan(end) else _end_shown(row.figure, end) for end in (row.low, row.high)
    )
    return f"{low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"


def subject(row: Any) -> str:
    """Name what a row of the table `aims` measures."""
    return f"{row.strategy}'s {'win rate' if row.figure == WIN_RATE else row.figure}"


def texts_of(target: object) -> list[str]:
    """Return each aim that was given, singly, in a list or as a mapping."""
    if isinstance(target, Mapping):
        return [f"{name}={span}" for name, span in target.items()]
    if isinstance(target, Iterable) and not isinstance(target, str):
        return list(map(str, target))
    return [] if target is None else [str(target)]


def is_one_rate(texts: list[str]) -> bool:
    """Return whether the target is a bare win rate, which asks only for the nearest cells."""
    return len(texts) == 1 and "=" not in texts[0] and ".." not in texts[0]


def read(
    texts: list[str], given: list[Strategy], is_expanded: bool
) -> tuple[list[Aim], list[Strategy]]:
    """Return the aims, and all the strategies that play.

    An aim that names no strategy holds for each, but one on turns only for those without a network.
    """
    strategies, typed = list(given), list[Any]()
    by_level = {skill.LEVELS[player]: player for player in skill.players(is_expanded)}
    for aim in texts:
        name, _, span = (part.strip() for part in aim.rpartition("="))
        figure, place = parsing.key(name) if parsing.key(name) in MEASURES else WIN_RATE, None
        if name and figure == WIN_RATE:
            try:
                strategy = resolve.strategy(by_level.get(parsing.dashed(name), name))
            except InputError as error:
                raise InputError(
                    f"in the aim {quote(aim)}: {error}. The measures are {text.listed(MEASURES)}"
                ) from None
            specs = [one.spec for one in strategies]
            place = specs.index(strategy.spec) if strategy.spec in specs else len(strategies)
            if place == len(strategies):
                strategies.append(strategy)
        typed.append((place, figure, *_range(figure, span, aim)))
    strategies = inputs.strategies(strategies)
    everyone = list(range(len(strategies)))
    brisk = [place for place in everyone if not strategies[place].networks]
    if not brisk and any(figure == "turns" for _, figure, *_ in typed):
        brisk = [len(strategies)]
        strategies = inputs.strategies([*strategies, skill.pace_setter(is_expanded)])
    aims = []
    for named, figure, low, high in typed:
        unnamed = brisk if figure == "turns" else everyone
        aims += [Aim(one, figure, low, high) for one in (unnamed if named is None else [named])]
    if len({aim[:2] for aim in aims}) < len(aims):
        raise InputError("two aims are about the same figure; join them, as in turns=15..20")
    return aims, strategies


def _range(figure: str, span: str, aim: str) -> tuple[float | None, float | None]:
    """Return the two ends of a range as it was typed."""
    first, dots, last = parsing.ends(span)
    if not (first or last):
        raise InputError(f"cannot read the aim {quote(aim)}; {FORM}")
    if not dots:
        return _around(figure, first, aim)
    if figure == WIN_RATE and first and last:
        first = _in_units_of(last, first, aim)
    low, high = (_end(figure, end, aim) if end else None for end in (first, last))
    if low is not None and high is not None and low > high:
        raise InputError(f"the aim {quote(aim)} runs backwards; write {last}..{first}")
    return low, high


def _end(figure: str, typed: str, aim: str) -> float:
    what = f"an end of {quote(aim)}"
    if figure == WIN_RATE:
        return parsing.fraction(typed, what)
    if (value := parsing.number(typed, what)) < 0:
        raise InputError(f"{what} is below 0; for at most {-value:g}, write {figure}=..{-value:g}")
    return value


def _around(figure: str, typed: str, aim: str) -> tuple[float | None, float | None]:
    """Return the range that one figure stands for. An end that no rate can pass is left open."""
    if typed.startswith(".") or typed.endswith("."):
        raise InputError(
            f"the aim {quote(aim)} is unclear: one dot may begin a range or be a decimal point; "
            "write a range as in ..35, and a decimal as in 0.35"
        )
    middle = _end(figure, typed, aim)
    if figure != WIN_RATE:
        return middle - MEASURE_SLACK * middle, middle + MEASURE_SLACK * middle
    low, high = middle - RATE_SLACK, middle + RATE_SLACK
    return (low if low > 0 else None), (high if high < 1 else None)


def _in_units_of(last: str, first: str, aim: str) -> str:
    """Return a range's first rate, with the last one's % sign if that clearly serves both."""
    if first.endswith("%") == last.endswith("%"):
        return first
    if last.endswith("%") and not 0 < parsing.number(first, f"an end of {quote(aim)}") < 1:
        return f"{first}%"
    raise InputError(f"the aim {quote(aim)} is unclear: only one end has a % sign; give both one")
