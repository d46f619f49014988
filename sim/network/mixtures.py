"""A mixture is a family of rule sets that one network can be trained for together."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from sim import parsing
from sim.errors import InputError
from sim.game.base import PENALTIES
from sim.game.box import EXPANSIONS, MODULES, SETTINGS
from sim.game.modules import LEVELS
from sim.game.new_cards.card import RULE
from sim.game.rules import SHORTHANDS, Rules

# The base game and the Incubus; any other modules; the modules of the network's own rules.
SOLO, BOX, HOUSE = MIXTURES = "solo", "box", "house"
# The house rules that all three hold. Every switch and choice of penalties is among them too.
RANGES = {
    "nightmares": range(21),
    "hand_size": range(3, 8),
    "series_length": range(2, 5),
    "doors_per_colour": range(1, 4),
    "prophecy_size": range(3, 8),
    "reveal_size": range(3, 8),
    "premonitions_face_up": range(3, 7),
    "dead_ends": range(4, 17),
    "happy_dreams": range(9),
    "denizens": range(17),
    "lost_dreams": range(2, 7),
    "failsafe_books": range(5),
    **{
        name: range(SETTINGS[name].default - 2, SETTINGS[name].default + 3)
        for names in SHORTHANDS.values()
        for name in names
    },
}
# All colours share their weights, so what is learned of one colour's count holds for the others.
ANY_COLOURS_SUNS = range(4, 13)
NUMBERS = [name for name, setting in SETTINGS.items() if setting.limits]
# How often each kind of house rule is drawn.
HOUSE_RULES = {"nightmares": 8, "hand_size": 4, "series_length": 4, "doors_per_colour": 4}
HOUSE_RULES |= {"suns": 2, "moons": 2, "keys": 2, "each colour": 2, "penalties": 2}
HOUSE_RULES |= {
    "preferred_penalty": 2,
    "prophecy_size": 1,
    "reveal_size": 1,
    "any_key_opens_door": 1,
}
HOUSE_SHARE = {SOLO: 0.4, BOX: 0.25, HOUSE: 0.25}
UNUSUAL_HOUSE_SHARE = 0.7  # where a setting is beyond those ranges, others often differ too
PLAIN_SHARE = 0.5  # of the house mixture has its modules as printed
_PIECES = (piece for module in MODULES.values() for piece in module.pieces)
SPELL_NAMES = tuple(parsing.dashed(piece.name) for piece in _PIECES if piece.family == "spell")
SPELL_SHARES = 0.25, 0.6  # of the games lack a spell; the second if the network's own rules do
INCUBUS_SHARE, HARD_SHARE, CLOSED_SHARE, COUNT_SHARE = 0.15, 0.2, 0.3, 0.1
RULES_OFF = 0.5  # how many of a designer's rules are off, in an average game that is not plain
OPTIONAL_RULE_SHARE = 0.5
OWN_HARD_SHARE = 0.7  # of the house mixture's games that are not plain
COUNTS = {"crossroads": ["dead_ends"], "premonitions": ["happy_dreams"], "oniverse": ["denizens"]}
COUNTS["dreamcatchers"] = ["lost_dreams", "failsafe_books"]
ONE, TWO, SOME, ALL = MODULE_COUNTS = range(4)
MODULE_COUNT_SHARES = (0.58, 0.2, 0.1, 0.12)


def covers(mixture: str, own: Rules, rules: Rules) -> bool:
    """Return whether the mixture of a network with its `own` rules holds a rule set."""
    is_usual = all(
        rules[name] in (_band(name, own[name]) if mixture == HOUSE else _usual(name))
        for name in NUMBERS
    )
    if mixture != HOUSE:
        return is_usual and mixture == nearest(rules) and not is_novel(rules)
    has_copies = all(rules[one.name] <= _most_copies(own.get(one.name, 0)) for one in rules.cards)
    return is_usual and has_copies and knows(mixture, own, rules)


def _usual(name: str) -> range:
    if name in SHORTHANDS["suns"]:
        return ANY_COLOURS_SUNS
    return RANGES.get(name, range(SETTINGS[name].default, SETTINGS[name].default + 1))


def _band(name: str, value: int) -> range:
    """Return the values that one network is trained for together, of which this is one.

    The bands lie end to end, and each is as wide as that of the usual values.
    """
    usual, (lowest, highest) = _usual(name), SETTINGS[name].limits or (value, value)
    first = usual.start + (value - usual.start) // len(usual) * len(usual)
    return range(max(first, lowest), min(first + len(usual), highest + 1))


def _unusual(rules: Rules) -> list[str]:
    return [name for name in NUMBERS if rules[name] not in _usual(name)]


def centre(rules: Rules) -> Rules:
    """Return the rules whose house mixture covers these, and is shared by all that are like them.

    They have the same modules and new cards, any missing spell, and the middle of the band of each
    setting that is unusual. So a sweep or a report needs few networks, and a rule set has the same
    one in every job.
    """
    changes: dict[str, Any] = {}
    for module in rules.without_cards().modules:
        changes[module] = SETTINGS[module].words[1] if SETTINGS[module].words else True
    for card in rules.cards if rules.cards_in_play else ():
        changes |= {name: rules[name] for name in card.settings}  # its parameters as they are
        if card.kind == RULE:
            changes[card.name] = bool(card.copies or rules[card.name])
            continue
        changes[card.name] = card.copies or 1
        while rules[card.name] > _most_copies(changes[card.name]):
            changes[card.name] *= 2
    for name in _unusual(rules):
        band = _band(name, rules[name])
        changes[name] = band[len(band) // 2]
    if lacks_a_spell(rules) and not rules.cards_in_play:
        changes["without"] = SPELL_NAMES[:1]
    try:
        return Rules(rules.cards if rules.cards_in_play else (), **changes)
    except InputError:  # only with its other house rules is there a game
        return rules


def novelties(rules: Rules) -> list[str]:
    """Name what no shipped network has met in some rules."""
    bands = ((name, _band(name, rules[name])) for name in _unusual(rules))
    found = [card.word for card in rules.cards_in_play.values()]
    for name, band in bands:
        values = f"{band[0]} to {band[-1]}" if len(band) > 1 else band[0]
        found.append(f"{name} of {values}")
    if lacks_a_spell(rules):
        found.append("a missing spell")
    return found


def lacks_a_spell(rules: Rules) -> bool:
    """Return whether a spell is left out. A network that counts on it then plays badly."""
    return not set(SPELL_NAMES).isdisjoint(rules["without"])


def is_novel(rules: Rules) -> bool:
    """Return whether a network must have been trained for these very cards and spells."""
    return bool(rules.cards_in_play) or lacks_a_spell(rules)


def knows(mixture: str | None, own: Rules, rules: Rules) -> bool:
    """Return whether a network's training had the modules, new cards and spells of a rule set."""
    has_cards = rules.cards_in_play.items() <= own.cards_in_play.items()
    has_cards &= rules.parameters.items() <= own.parameters.items()
    has_spells = _varies_spells(own) if mixture == HOUSE else rules["without"] == own["without"]
    return rules.modules == own.modules and has_cards and (has_spells or not lacks_a_spell(rules))


def _varies_spells(own: Rules) -> bool:
    return "book" in own.modules and (is_novel(own) or len(own.modules) == 1)


def _most_copies(own: int) -> int:
    return max(2 * own, own + 4)


def nearest(rules: Rules) -> str:
    """Return the mixture with the right modules for a rule set."""
    return SOLO if rules.without_cards().modules in ((), ("incubus",)) else BOX


def draws(mixture: str, own: Rules, seed: int) -> Iterator[Rules]:
    """Yield an endless series of the rule sets that the mixture covers."""
    dice, unusual = random.Random(seed), _unusual(own) if mixture == HOUSE else []
    house_share = UNUSUAL_HOUSE_SHARE if unusual else HOUSE_SHARE[mixture]
    while True:
        changes = _any_modules(dice) if mixture == BOX else {}
        if mixture == HOUSE:
            changes = _near(own, dice, dice.random() < PLAIN_SHARE)
        if mixture == SOLO and dice.random() < INCUBUS_SHARE:
            changes["incubus"] = dice.choice(SETTINGS["incubus"].words[1:])
        if dice.random() < house_share:
            count = dice.choice((1, 1, 1, 1, 2, 2, 3, 5, 10))
            for kind in dice.choices(list(HOUSE_RULES), list(HOUSE_RULES.values()), k=count):
                changes |= _house_rule(kind, dice)
        changes |= {name: dice.choice(_band(name, own[name])) for name in unusual}
        with suppress(InputError):  # some changes do not go together
            yield Rules(own.cards if mixture == HOUSE else (), **changes)


def _near(own: Rules, dice: random.Random, is_plain: bool) -> dict[str, Any]:
    """Return settings for the modules of a network's own rules, and for its new cards."""
    changes = _switched_on(own.without_cards().modules, dice, is_plain, OWN_HARD_SHARE)
    if is_novel(own) or _unusual(own):
        changes = own.changes() | ({} if is_plain else changes)
    if own.cards_in_play and not is_plain:
        # A card is mostly balanced against the Nightmares, and a close game teaches most.
        changes["nightmares"] = own["nightmares"] + dice.randint(-2, 5)
        for card in own.cards_in_play.values():
            if card.kind == RULE:
                changes[card.name] = dice.random() > RULES_OFF / len(own.cards_in_play)
            else:
                changes[card.name] = dice.randint(0, _most_copies(own[card.name]))
    for card in own.cards_in_play.values():
        if card.kind == RULE and not card.copies:  # it is off by default, so both ways are usual
            changes[card.name] = dice.random() < OPTIONAL_RULE_SHARE
    if _varies_spells(own) and dice.random() < SPELL_SHARES[lacks_a_spell(own)]:
        changes["without"] = dice.sample(SPELL_NAMES, dice.choice((1, 1, 1, 1, 2)))
    elif _varies_spells(own) and not own.cards_in_play:
        changes.pop("without", None)
    return changes


def _any_modules(dice: random.Random) -> dict[str, Any]:
    (size,) = dice.choices(MODULE_COUNTS, MODULE_COUNT_SHARES)
    if size == ALL:
        return _switched_on(EXPANSIONS, dice, is_plain=True)
    count = dice.randint(3, len(EXPANSIONS) + 1) if size == SOME else size + 1
    return _switched_on(dice.sample(("coop", *EXPANSIONS), count), dice)


def _switched_on(
    modules: Sequence[str], dice: random.Random, is_plain: bool = False, hard: float = HARD_SHARE
) -> dict[str, Any]:
    """Return settings for some modules, at times harder or with other counts unless plain."""
    changes: dict[str, Any] = {}
    for module in modules:
        is_hard = not is_plain and dice.random() < hard
        changes[module] = LEVELS[1 + is_hard] if SETTINGS[module].words else True
        if module == "incubus":
            changes[module] = dice.choice(SETTINGS["incubus"].words[1:])
        if module == "premonitions" and is_hard:
            changes["premonitions_face_up"] = dice.choice((3, 5, 5, 6, 6, 6))
        for name in COUNTS.get(module, ()):
            if not is_plain and dice.random() < COUNT_SHARE:
                changes[name] = dice.choice(RANGES[name])
    if "coop" in modules:
        changes["open_hands"] = dice.random() > CLOSED_SHARE
    return changes


def _house_rule(kind: str, dice: random.Random) -> dict[str, Any]:
    if kind in RANGES:
        return {kind: dice.choice(RANGES[kind])}
    if kind in SHORTHANDS:
        place = dice.choice((0, 1, 3, 4))
        return {name: RANGES[name][place] for name in SHORTHANDS[kind]}
    if kind == "each colour":
        return {name: dice.choice(RANGES[name]) for names in SHORTHANDS.values() for name in names}
    if kind == "penalties":
        return {kind: dice.sample(PENALTIES, dice.choice((2, 3, 3, 3)))}
    return {kind: dice.choice(PENALTIES) if kind == "preferred_penalty" else True}
