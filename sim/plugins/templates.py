"""The starter files that `onirim new` writes."""

from collections.abc import Sequence
from pathlib import Path

from sim import files, parsing
from sim.errors import InputError, unknown
from sim.game.box import BASE_SLOTS, DECISIONS, EXPANSION_SLOTS, where_asked
from sim.plugins import catalogue

PLUGIN = '''\
"""My strategy.

A policy is a function named after its slot. It is called once for each legal choice, and the
highest score is taken. `onirim docs reference` lists all that `view` shows, such as:

    view.hand[card]    copies of a card in hand; likewise view.deck and view.discards
    each(view.held)    the different cards in hand
    view.doors[RED], view.doors_needed(RED), view.in_hand(RED), view.in_deck(RED)
    view.run, view.run_colour, view.last_symbol, view.deck_size, view.nightmares_left

`onirim check` tests this file, `onirim run` measures it, and `onirim compare` ranks it.
Add --interpret to use print() or pdb.
"""

from sim.policy import {imports}

BASE = "expert"  # it fills the slots that this file leaves out


class Params(Parameters):
    """Change these without editing the file, as in FILE.py:{example}=2"""

{parameters}


{policies}'''

# For each slot: what it imports, its parameter, and its policy.
POLICIES = {
    "play": (
        "KEY PASS colour symbol",
        'start: float = parameter(1.0, -5, 5, "The score for starting a run, where PASS has 0")',
        '''\
def play(view: View, card: int, params: Params) -> float:
    """Score each card that may be played, and PASS, which discards instead."""
    if card == PASS:
        return 0
    if symbol(card) == KEY or view.doors_needed(colour(card)) == 0:
        return -10
    if view.continues_run(card):
        return 10
    # view.run counts the cards laid towards the next series, which another colour would waste.
    return params.start + 0.1 * view.in_hand(colour(card)) - 2 * view.run
''',
    ),
    "discard": (
        "KEY MOON colour symbol",
        'moon: float = parameter(2.0, 0, 10, "How much more a Moon is worth than a Sun")',
        '''\
def discard(view: View, card: int, params: Params) -> float:
    """Score each card in hand. The highest is thrown, and a Key gives a Prophecy."""
    if symbol(card) == KEY:
        return -20
    if view.doors_needed(colour(card)) == 0:  # a finished colour
        return 10
    # view.deck[card] counts the copies that are still to come.
    return 0.1 * view.deck[card] - params.moon * (symbol(card) == MOON)
''',
    ),
    "prophecy": (
        "DOOR KEY NIGHTMARE colour symbol",
        'key: float = parameter(3.0, 0, 10, "How much a Key among the cards seen is worth")',
        '''\
def prophecy(view: View, card: int, params: Params) -> float:
    """Score each card seen: first to pick the discard, then to pick each next card to draw."""
    worth = view.doors_needed(colour(card)) + params.key * (symbol(card) == KEY)
    if card == NIGHTMARE:
        worth = -10
    if view.ordering:
        return worth
    return -100 if symbol(card) == DOOR else -worth  # to discard a Door is to lose
''',
    ),
    "nightmare": (
        "KEY NEW_HAND REVEAL colour symbol",
        'long_deck: int = parameter(40, 0, 200, "Prefer a reveal while the deck is longer")',
        '''\
def nightmare(view: View, penalty: int, params: Params) -> float:
    """Score each penalty: a Key in hand, a Door held, REVEAL or NEW_HAND."""
    if symbol(penalty) == KEY:
        return 10 - view.doors_needed(colour(penalty))
    if penalty == REVEAL:
        return 3 if view.deck_size > params.long_deck else 1
    return 2 if penalty == NEW_HAND else 0
''',
    ),
    "door": (
        "PASS",
        'keys_kept: int = parameter(0, 0, 5, "Keys that are never spent on Doors")',
        '''\
def door(view: View, key: int, params: Params) -> float:
    """Score each Key that opens the Door in view.drawn, and PASS, which sends it to Limbo."""
    if key == PASS:
        return 0
    return 1 if view.keys_in_hand > params.keys_kept else -1
''',
    ),
}

EXPANSION_POLICY = '''\
def {slot}(view: View, choice: int, params: Params) -> float:
    """Score each choice; `onirim docs reference` says what they are.

    It {where}.
    view.decision tells: {decisions}.
    """
    return params.{slot}_pass if choice == PASS else 0  # a tie goes to the first
'''
BEST_DECLINED = ("swap", "escape", "collapse", "catcher")  # by a policy with no plan


def _expansion_starter(slot: str) -> tuple[str, str, str]:
    """Return an entry of POLICIES for a slot that only the expansions use."""
    default = 1.0 if slot in BEST_DECLINED else -1.0
    decisions = ", ".join(repr(one.name) for one in DECISIONS if one.slot == slot)
    return (
        "PASS",
        f'{slot}_pass: float = parameter({default}, -5, 5, "The score for PASS, if on offer")',
        EXPANSION_POLICY.format(slot=slot, where=where_asked(slot), decisions=decisions),
    )


POLICIES |= {slot: _expansion_starter(slot) for slot in EXPANSION_SLOTS}

RECIPE = """\
# A recipe mixes policies and parameters, with no code. Give it to `onirim run` or
# `onirim compare` in place of a strategy's name. Paths are relative to this file.
format_version = 1
# name = "my-recipe"  # shown in results, in place of the file's name
base = "expert"  # it fills the slots that are left out below

# Each is a name from `onirim strategies`, or a .py plug-in.
[policies]
{policies}

# `onirim strategies FILE.toml` lists these. Write slot.name to set one in a single slot.
[parameters]
# key_held = 60
"""


CARDS = '''\
"""My cards. `onirim docs cards` lists all that `effect` can see and do."""

from sim.cards import DISCARDS, DOOR_GAINED, SEEN, TOP, Effect, dream, held, when
from sim.policy import LOCATIONS


@dream(copies=2)
def riddle(effect: Effect) -> None:
    """Pay as for a Nightmare, or lose your hand and see the future."""
    if effect.choose("pay", "wander") == 0:
        effect.nightmare()
    else:
        effect.replace_hand()
        effect.prophecy()


@held(copies=2)
def lantern(effect: Effect) -> None:
    """See the top three cards. You may discard a Location; put the rest back in any order."""
    effect.look_at_top(3)
    effect.move(SEEN, DISCARDS, among=LOCATIONS, optional=True)
    effect.move_all(SEEN, TOP)


@when(DOOR_GAINED)
def glimpse(effect: Effect, cards: int = 2) -> None:
    """After each Door that you gain, see the top cards."""
    effect.look_at_top(cards)
'''


def write_starter(path: Path, slots: Sequence[str] = (), has_cards: bool = False) -> None:
    """Write some cards, or else a plug-in or a recipe, by the suffix. It never replaces a file."""
    if has_cards and (slots or path.suffix.lower() != ".py"):
        raise InputError("cards go in a .py file of their own, with no --slot")
    chosen = list(dict.fromkeys(map(parsing.key, slots))) or ["discard"]
    for slot in chosen:
        if slot not in POLICIES:
            raise unknown("slot", slot, POLICIES)
    writer = {".py": _plugin, ".toml": _recipe}.get(path.suffix.lower())
    if writer is None:
        raise InputError(f"name a .py file for a plug-in or a .toml file for a recipe, not {path}")
    content = (CARDS if has_cards else writer(chosen)).encode()
    with files.writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    if not files.create(path, content):
        raise InputError(f"{path} exists already; choose another name")


def _plugin(slots: list[str]) -> str:
    """Return the text of a starter plug-in with a policy for each of these slots."""
    imports, parameters, policies = zip(*(POLICIES[slot] for slot in slots), strict=True)
    names = {"Parameters", "View", "parameter", *" ".join(imports).split()}
    ordered = sorted(names, key=lambda name: (not name.isupper(), name))
    one_to_a_line = "(\n" + "".join(f"    {name},\n" for name in ordered) + ")"
    return PLUGIN.format(
        imports=", ".join(ordered) if len(slots) == 1 else one_to_a_line,
        example=parameters[0].partition(":")[0],
        parameters="\n".join(f"    {line}" for line in parameters),
        policies="\n\n".join(policies),
    )


def _recipe(slots: list[str]) -> str:
    """Return a starter recipe that sets these slots, with the other base slots commented out."""
    lines = (
        f"{'' if slot in slots else '# '}{slot} = "
        f'"{next(iter(catalogue.library(slot)), "first-fit")}"'
        for slot in dict.fromkeys((*BASE_SLOTS, *slots))
    )
    return RECIPE.format(policies="\n".join(lines))
