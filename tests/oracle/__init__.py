"""A second engine, plain and slow, written from the rules alone to check the compiled one."""

from tests.oracle.base import Game
from tests.oracle.first_fit import first_fit

__all__ = ["Game", "first_fit"]
