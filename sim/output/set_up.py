"""How to set up a rule set from a real box, in plain words.

The steps that change the deck come from the difference between the deck that the rules make and the
one that the rulebook gives for the same expansions, so no setting can change it unmentioned.
"""

from collections.abc import Iterator
from typing import Any

from sim import parsing
from sim.compiler import each
from sim.game.base import BASE
from sim.game.box import DEALING, DEALT, MODULES, PIECES, SETTINGS
from sim.game.cards import COLOURS, SYMBOL_NAMES, card_of, name
from sim.game.new_cards.card import DREAM, HELD, LOCATION, RULE, Card
from sim.game.rules import Rules, setting_text
from sim.output import text

AS_PRINTED = "Set up the base game as the rulebook says."
# The settings that count cards of the deck, whose steps come from the deck.
COUNTS = {one for part in (BASE, *MODULES.values()) for one in part.copies.values()} | {
    DEALT.setting
}
PAID_WITH = {"key": "a Key", "door": "a Door", "reveal": "a reveal", "hand": "the hand"}
ACTS = {
    DREAM: "It is a Dream, which acts when you draw it and is then discarded unless it stays.",
    HELD: "It stays in your hand unplayed, and acts when you discard it as your action.",
    LOCATION: "It is a Location with a new symbol.",
    "wild location": "It is a Location of any colour, with a new symbol.",
    **{f"wild {one}": f"It is a {one.title()} of any colour." for one in ("sun", "moon", "key")},
}


def set_up(rules: Rules, title: str = "") -> dict[str, Any]:
    """Return a rule set's title and the steps that set it up, as a manifest keeps them."""
    parts = _parts(rules)
    printed = Rules(**parts)
    in_play = (
        one for one in rules.without_cards().changes() if SETTINGS[one].module in ("", *parts)
    )
    others = [one for one in in_play if one not in (*parts, *COUNTS, "without")]
    steps = [_part(part, level) for part, level in parts.items()]
    steps += _deck_steps(rules, printed)
    steps += _door_steps(rules, printed)
    steps += [_rule(rules, one) for one in others]
    first = AS_PRINTED[:-1] + ", with these changes." if steps else AS_PRINTED
    return {
        "title": title or rules.name or text.capital(text.rules_phrase(str(rules))),
        "steps": [first, *steps],
    }


def extra_cards(rules: Rules) -> int:
    """Return how many more copies of the box's cards some rules need than one box holds."""
    return (rules.without_cards().deck - Rules(**_parts(rules)).deck).total()


def _parts(rules: Rules) -> dict[str, Any]:
    """Return the parts of the box that are in play, each with its level."""
    return {part: rules[part] for part in rules.modules if part in MODULES}


def _part(part: str, level: object) -> str:
    at_level = "" if level in (True, "on") else f", at the level '{level}'"
    return f"Play with this part of the box{at_level}: {SETTINGS[part].about}."


def _deck_steps(rules: Rules, printed: Rules) -> list[str]:
    """Return the steps that turn the printed deck into that of the rules, and a count to check."""
    steps = list(_changed_copies(rules.without_cards(), printed))
    if rules["without"]:
        pieces = (
            f"{word.replace('-', ' ').title()} ({PIECES[word].name.title()})"
            for word in rules["without"]
        )
        steps.append(f"Leave every copy of these in the box: {text.listed(pieces)}.")
    denizens, usual = _denizens_dealt(rules), _denizens_dealt(printed)
    if denizens != usual:
        steps.append(
            f"Deal {text.counted(denizens, 'Denizen')} into the deck unseen, in place of {usual}."
        )
    steps += [_new_card(card, rules) for card in rules.cards_in_play.values()]
    if rules.deck != printed.deck or denizens != usual:
        size = text.counted(rules.deck.total() + denizens, "card")
        steps.append(f"Before you draw, the deck has {size}.")
    return steps


def _changed_copies(rules: Rules, printed: Rules) -> Iterator[str]:
    """Yield a step for each card whose copies differ, or one for all four colours of it."""
    counts = {card: (rules.deck[card], printed.deck[card]) for card in rules.deck | printed.deck}
    changed = {card: pair for card, pair in sorted(counts.items()) if pair[0] != pair[1]}
    for symbol, word in enumerate(SYMBOL_NAMES):
        family = [card_of(colour, symbol) for colour in COLOURS]
        if family[0] in changed and len({changed.get(card) for card in family}) == 1:
            yield _copies(word.title(), *changed[family[0]], " of each colour")
            changed = {card: pair for card, pair in changed.items() if card not in family}
    for card, pair in changed.items():
        yield _copies(name(card).title(), *pair)


def _denizens_dealt(rules: Rules) -> int:
    """Return how many Denizens join the deck, which is as many as are asked for, if they last."""
    if not rules[DEALING]:
        return 0
    kept = [one for one in each(DEALT.cards) if parsing.dashed(name(one)) not in rules["without"]]
    return int(min(rules[DEALT.setting], DEALT.copies * len(kept)))


def _door_steps(rules: Rules, printed: Rules) -> Iterator[str]:
    """Yield what follows from another number of Doors."""
    if rules.doors_to_win != printed.doors_to_win:
        yield f"You need all {rules.doors_to_win} Doors to win."
        if "book" in rules.modules:
            yield f"Lay out {rules.doors_to_win} Goals, one to match each Door."


def _rule(rules: Rules, changed: str) -> str:
    """Return the step for a changed setting that leaves the deck as it is."""
    setting, value = SETTINGS[changed], rules[changed]
    if changed == "penalties":
        return f"A Nightmare may be paid only with {' or '.join(PAID_WITH[one] for one in value)}."
    if changed == "preferred_penalty":
        return f"Whenever you can pay a Nightmare with {PAID_WITH[value]}, you must."
    if isinstance(value, bool):
        return f"{setting.about}." if value else f"Drop this rule: {setting.about}."
    return f"{setting.about}: {value}, in place of {setting.default}."


def _copies(card: str, wanted: int, in_box: int, of_each: str = "") -> str:
    moved = text.counted(abs(wanted - in_box), card) + of_each
    if wanted < in_box:
        return f"Take {moved} out of the deck, which leaves {wanted}{of_each}."
    return (
        f"Add {moved} to the deck, to make {wanted}{of_each}. "
        "Spare cards in the same sleeves can stand in."
    )


def _new_card(card: Card, rules: Rules) -> str:
    copies, behaviour, title = rules[card.name], card.behaviour, card.word.title()
    count = f"{copies} {'copy' if copies == 1 else 'copies'}"
    count += " in each colour" if card.kind == LOCATION else ""
    parts = [f"Play with the rule {title}."]
    if card.kind != RULE:
        parts = [f"Shuffle in {count} of {title}.", ACTS[card.kind]]
    parts.append(behaviour.about)
    for changed, step in behaviour.changes.items():
        parts.append(f"For each on the table: {SETTINGS[changed].about}, {step:+}.")
    for one in card.parameters:
        parts.append(
            f"{text.capital(one.replace('_', ' '))}: {setting_text(rules[f'{card.name}_{one}'])}."
        )
    if behaviour.is_goal:
        parts.append("It must be completed to win.")
    return " ".join(filter(None, parts))
