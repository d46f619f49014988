"""The names that a policy needs for co-op and the expansions. See docs/plugins.md."""

# ruff: noqa: F403

from sim.compiler import expansion as expansion
from sim.game.base import CLAIM_DOOR as CLAIM_DOOR
from sim.game.base import KEPT as KEPT
from sim.game.base import OWN as OWN
from sim.game.base import PARTNERS as PARTNERS
from sim.game.base import PUT_ON_TOP as PUT_ON_TOP
from sim.game.base import PUT_UNDER as PUT_UNDER
from sim.game.base import SHARED as SHARED
from sim.game.base import WHICH_COPY as WHICH_COPY
from sim.game.box import DREAMS as DREAMS
from sim.game.cards import ACCEPT as ACCEPT
from sim.game.expansions.book import *
from sim.game.expansions.coop import *
from sim.game.expansions.crossroads import *
from sim.game.expansions.dreamcatchers import *
from sim.game.expansions.glyphs import *
from sim.game.expansions.incubus import *
from sim.game.expansions.oniverse import *
from sim.game.expansions.premonitions import *
from sim.game.expansions.towers import *
from sim.game.new_cards import BOTTOM as BOTTOM
from sim.game.new_cards import CHOOSE as CHOOSE
from sim.game.new_cards import DECK as DECK
from sim.game.new_cards import DISCARDS as DISCARDS
from sim.game.new_cards import GAINED as GAINED
from sim.game.new_cards import HAND as HAND
from sim.game.new_cards import LABYRINTH as LABYRINTH
from sim.game.new_cards import LIMBO as LIMBO
from sim.game.new_cards import MOVE_CARD as MOVE_CARD
from sim.game.new_cards import OFFER as OFFER
from sim.game.new_cards import OFFER_ACTION as OFFER_ACTION
from sim.game.new_cards import PILE as PILE
from sim.game.new_cards import SEEN as SEEN
from sim.game.new_cards import TOP as TOP
from sim.game.zones import HARD as HARD
from sim.game.zones import LOOK_DUE as LOOK_DUE

__all__ = [name for name in dir() if not name.startswith("_")]
