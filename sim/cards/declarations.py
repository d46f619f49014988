"""The decorators that mark a function as a card, a rule or a trigger."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, overload

from sim import parsing
from sim.errors import quote, unknown
from sim.game.cards import GLYPH, KEY, MOON, SUN
from sim.game.new_cards import AS_A_CARD, MOMENTS, PASSIVES
from sim.game.new_cards.card import DREAM, HELD, LOCATION, MAX_COPIES, RULE, WILD_LOCATIONS

Function = TypeVar("Function", bound=Callable[..., Any])
MARK = "card_mark"  # the attribute of a function that holds its Mark


@dataclass
class Mark:
    """What a decorator has said of a function."""

    kind: str  # empty for a trigger
    copies: int = 1
    moment: int = AS_A_CARD
    changes: Mapping[str, int] = field(default_factory=dict)
    is_goal: bool = False
    triggers: dict[str, Any] = field(default_factory=dict)  # an owner's further functions, by name
    owner: Any = None  # a trigger's


def mark_of(function: object) -> Mark | None:
    """Return a function's mark, if it has one."""
    return getattr(function, MARK, None)


def _marking(mark: Mark) -> Callable[[Any], Any]:
    def decorate(function: Function) -> Function:
        if MARK in vars(function):
            raise TypeError(f"{function.__name__} is marked as a card twice; keep one mark")
        vars(function)[MARK] = replace(mark, triggers={})
        if mark.owner:  # by name, so that a notebook's cell can be run again
            vars(mark.owner)[MARK].triggers[function.__name__] = function
        return function

    return decorate


class CardDecorator:
    """Marks a function as a card of one kind, with or without `(copies=N)`.

    `changes` is what each copy on the table adds to some settings, as in `{"hand_size": 1}`. A card
    that is a `goal` must be completed to win.
    """

    def __init__(self, kind: str) -> None:
        self._kind = kind

    @overload
    def __call__(self, function: Function, /) -> Function: ...
    @overload
    def __call__(
        self, /, *, copies: int = 1, changes: Mapping[str, int] | None = None, goal: bool = False
    ) -> Callable[[Function], Function]: ...
    def __call__(
        self,
        function: Any = None,
        /,
        *,
        copies: int = 1,
        changes: Mapping[str, int] | None = None,
        goal: bool = False,
    ) -> Any:
        count = _copies(function, copies)
        decorate = _marking(Mark(self._kind, count, changes=_passives(changes), is_goal=goal))
        return decorate(function) if function else decorate


dream = CardDecorator(DREAM)  # It acts when it is drawn in a refill, and is then discarded.
held = CardDecorator(HELD)  # It cannot be played, and acts when it is discarded as the action.


@overload
def location(function: Function, /) -> Function: ...
@overload
def location(
    *, copies: int = 1, wild: bool = False, symbol: int | None = None
) -> Callable[[Function], Function]: ...
def location(
    function: Any = None, /, *, copies: int = 1, wild: bool = False, symbol: int | None = None
) -> Any:
    """Mark a function as a Location, which acts when it is discarded as the action.

    It has a new symbol, and so many copies in each colour. A `wild` one is of any colour, and may
    have the `symbol` SUN, MOON or KEY.
    """
    if symbol is not None and not (wild and symbol in (SUN, MOON, KEY)):
        raise TypeError("only a wild Location takes a symbol, which is SUN, MOON or KEY")
    kind = WILD_LOCATIONS[GLYPH if symbol is None else symbol] if wild else LOCATION
    decorate = _marking(Mark(kind, _copies(function, copies)))
    return decorate(function) if function else decorate


def when(
    moment: int, *, of: Any = None, goal: bool = False, on: bool = True
) -> Callable[[Function], Function]:
    """Mark a function as a rule that acts at a moment, or as a trigger `of` a card or a rule.

    A rule that is a `goal` must be completed to win. `on` is its setting's default.
    """
    if type(moment) is not int or not 0 <= moment < len(MOMENTS):
        raise TypeError(f"name a moment, as in @when(DOOR_GAINED); they are {', '.join(MOMENTS)}")
    if of is None:
        return _marking(Mark(RULE, bool(on), moment, is_goal=goal))
    if not ((owner := mark_of(of)) and owner.kind):
        raise TypeError(f"of= takes the function of a card or a rule, not {quote(of)}")
    if goal or not on:
        raise TypeError(f"goal= and on= belong in the mark of {of.__name__}")
    return _marking(Mark("", moment=moment, owner=of))


def _copies(function: Any, copies: int) -> int:
    if function is not None and not callable(function):
        raise TypeError(f"write the number as in (copies={function!r})")
    return parsing.whole(copies, "copies", 0, MAX_COPIES)


def _passives(changes: Mapping[str, int] | None) -> dict[str, int]:
    if not isinstance(changes, Mapping | None):
        raise TypeError('write the changes as in changes={"hand_size": 1}')
    for name in (name for name in changes or () if name not in PASSIVES):
        raise unknown("setting that a card can change", name, PASSIVES)
    return {
        name: parsing.whole(int(step) if isinstance(step, bool) else step, name, -20, 20)
        for name, step in (changes or {}).items()
    }
