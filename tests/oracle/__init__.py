"""A second engine, plain and slow, written from the rules alone to check the compiled one."""

from tests.oracle.base import Game
from tests.oracle.box import Dealt, game_class
from tests.oracle.first_fit import first_fit

__all__ = ["Dealt", "Game", "first_fit", "game_class"]
