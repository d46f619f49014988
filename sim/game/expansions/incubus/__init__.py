"""The Little Incubus cancels a Nightmare once, or again after each charge."""

from sim.game.base import PAY_NIGHTMARE
from sim.game.fields import Amount
from sim.game.modules import PROVISIONAL, Module
from sim.game.zones import BaseTable, SeenCards

__all__ = ["CHARGE_INCUBUS", "USE_INCUBUS"]

_LEVELS = {
    "new-dreamwalker": "Cancel one Nightmare",
    "apprentice": "Cancel a Nightmare for a charge of one Location",
    "true-dreamwalker": "The same, for a charge of two",
}
INCUBUS_LEVELS = ("off", *_LEVELS)
ALIASES = {level: f"incubus-{level}" for level in _LEVELS} | {"incubus": "incubus-new-dreamwalker"}

MODULE = Module("incubus")
MODULE.setting("incubus", "off", "The Little Incubus", words=INCUBUS_LEVELS)
for _level, _about in _LEVELS.items():
    MODULE.preset(ALIASES[_level], PROVISIONAL, _about, incubus=_level)

CHARGE_DUE = MODULE.pending("charge")
CHARGE_INCUBUS = MODULE.decision(
    "charge incubus",
    "incubus",
    "whether to charge the Incubus, at the cost of a penalty",
    "charges the Incubus, which stores Locations and costs a penalty",
    action="charge the Incubus",
    asked="Before `play`",
    choice="`ACCEPT` or `PASS`",
)
USE_INCUBUS = MODULE.decision(
    "use incubus",
    "incubus",
    "whether to have the Incubus discard the Nightmare",
    "has the Incubus discard the Nightmare unpaid",
    asked="A Nightmare is drawn",
    choice="`ACCEPT` or `PASS`",
)
MODULE.also_asks = (PAY_NIGHTMARE,)


MODULE.field("incubus_ready", "Whether it can cancel a Nightmare", Amount())
MODULE.field("charge", "The cards that it has stored")


class IncubusTable(BaseTable):
    """The Incubus adds himself and his charge to the table."""

    incubus_ready: bool
    charge: SeenCards
