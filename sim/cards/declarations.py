"""These decorators mark a function as a card."""

from collections.abc import Callable
from typing import Any, TypeVar, overload

from sim import parsing
from sim.game.modules import Kind
from sim.game.new_cards.card import MAX_COPIES

Function = TypeVar("Function", bound=Callable[..., Any])


class CardDecorator:
    """This marks a function as a card of one kind, with or without `(copies=N)`."""

    def __init__(self, kind: Kind) -> None:
        self._kind = kind

    @overload
    def __call__(self, function: Function, /) -> Function: ...
    @overload
    def __call__(self, /, *, copies: int = 1) -> Callable[[Function], Function]: ...
    def __call__(self, function: Any = None, /, *, copies: int = 1) -> Any:
        if function is not None and not callable(function):
            raise TypeError(f"write the number as in (copies={function!r})")
        count = parsing.whole(copies, "copies", 0, MAX_COPIES)

        def mark(card: Function) -> Function:
            if "card" in vars(card):
                raise TypeError(f"{card.__name__} is marked as a card twice; keep one mark")
            vars(card)["card"] = self._kind, count
            return card

        return mark(function) if function else mark


dream = CardDecorator(Kind.DREAM)  # It acts when it is drawn in a refill, and is then discarded.
held = CardDecorator(Kind.HELD)  # It cannot be played, and acts when it is discarded as the action.
