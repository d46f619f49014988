"""Puts a game together from the modules that its settings call for."""

from typing import NamedTuple

from tests.oracle.book import Book
from tests.oracle.coop import Coop
from tests.oracle.crossroads import Crossroads
from tests.oracle.dreamcatchers import Dreamcatchers
from tests.oracle.glyphs import Glyphs
from tests.oracle.incubus import Incubus
from tests.oracle.mirrors import Mirrors
from tests.oracle.oniverse import Oniverse
from tests.oracle.premonitions import Premonitions
from tests.oracle.promos import Promos
from tests.oracle.stepwise import Stepwise
from tests.oracle.towers import Towers

# Where several offer something at the same moment, they do so in this order.
MODULES = (Coop, Book, Incubus, Dreamcatchers, Oniverse, Towers, Crossroads, Glyphs, Premonitions)


class Dealt(NamedTuple):
    """What chance decides at set-up, besides the order of the deck."""

    goals: tuple = ()  # Doors, left to right
    premonitions: tuple = ()  # in the order that they are turned up
    denizens: tuple = ()


def game_class(settings):
    in_play = [one for one in MODULES if settings[one.__name__.lower()] not in (False, "off")]
    return type(
        "Combination",
        (
            *[Mirrors] * ("sun_mirror" in settings),
            *[Promos] * ("sphinx" in settings),
            *in_play,
            Stepwise,
        ),
        {},
    )
