"""The questions that the game asks a player, and the slot whose policy answers each."""

from typing import NamedTuple

from sim.game import cards


class Decision(NamedTuple):
    name: str
    slot: str


DECISIONS: list[Decision] = []


def _decision(name: str, slot: str) -> int:
    DECISIONS.append(Decision(name, slot))
    return len(DECISIONS) - 1


NO_DECISION = -1
PLAY_CARD = _decision("play", "play")
DISCARD_CARD = _decision("discard", "discard")
PROPHECY_DISCARD = _decision("prophecy discard", "prophecy")
PROPHECY_ORDER = _decision("prophecy order", "prophecy")
PAY_NIGHTMARE = _decision("nightmare", "nightmare")
OPEN_DOOR = _decision("door", "door")

SLOTS = tuple(dict.fromkeys(decision.slot for decision in DECISIONS))
BASE_SLOTS = SLOTS[:5]
SLOT_OF = tuple(SLOTS.index(decision.slot) for decision in DECISIONS)

# In these the engine offers places in `seen`, since equal cards may lie at different depths.
PICKS_FROM_SEEN = cards.bit(PROPHECY_DISCARD) | cards.bit(PROPHECY_ORDER)
