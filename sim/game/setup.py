"""Lays out the table and the deck that a rule set calls for."""

from collections import Counter

from sim.compiler import each
from sim.game.cards import (
    COLOURS,
    DEAD_END,
    DOOR,
    DOORS,
    GLYPH,
    HAPPY_DREAM,
    KEY,
    KEYS,
    LOST_DREAM,
    MOON,
    NEW_HAND,
    NIGHTMARE,
    NO_CARD,
    NO_COLOUR,
    NO_SYMBOL,
    ONIVERSE_DOOR,
    REVEAL,
    SUN,
    TOWERS,
    WILD,
    bit,
    card_of,
)
from sim.game.decisions import NO_DECISION
from sim.game.rules import COLOUR_NAMES, SETTINGS, Rules
from sim.game.state import AT_SET_UP, State
from sim.game.table import CATCHER_COUNT, Settings, Table

PENALTY_CHOICES = {"key": KEYS, "door": DOORS, "reveal": bit(REVEAL), "hand": bit(NEW_HAND)}
COPIED_SETTINGS = (
    *("hand_size", "prophecy_size", "reveal_size", "series_length", "nightmares"),
    *("any_key_opens_door", "shuffle_after_failed_search"),
    *("coop", "open_hands", "glyphs", "premonitions", "premonitions_face_up", "oniverse"),
)
GRADED_SETTINGS = ("crossroads", "towers", "book", "dreamcatchers", "incubus")

# The Glyphs' extra Doors are counted with the rest, and set-up deals the Denizens.
ADDED_CARDS = {
    "glyphs": {card_of(colour, GLYPH): 2 for colour in COLOURS},
    "crossroads": {card_of(WILD, SUN): 3, card_of(WILD, MOON): 2, card_of(WILD, KEY): 1},
    "towers": dict.fromkeys(each(TOWERS), 1),
    "oniverse": {ONIVERSE_DOOR: 1},
}
COUNTED_CARDS = {DEAD_END: "dead_ends", HAPPY_DREAM: "happy_dreams", LOST_DREAM: "lost_dreams"}


def _count(rules: Rules, name: str) -> int:
    """A setting that counts an expansion's pieces; 0 if the expansion is not in play."""
    return int(rules[name]) if SETTINGS[name].module in rules.modules else 0


def deck_of(rules: Rules) -> Counter[int]:
    """The copies of each card in the deck, but for the Denizens."""
    deck = Counter({NIGHTMARE: rules["nightmares"]})
    for colour, name in enumerate(COLOUR_NAMES):
        for symbol, kind in ((SUN, "suns"), (MOON, "moons"), (KEY, "keys")):
            deck[card_of(colour, symbol)] = rules[f"{name}_{kind}"]
        deck[card_of(colour, DOOR)] = rules.doors_of_each_colour
    for module in rules.modules:
        deck.update(ADDED_CARDS.get(module, {}))
    deck.update({card: _count(rules, name) for card, name in COUNTED_CARDS.items()})
    return deck


def new_table(rules: Rules) -> Table:
    """The table before set-up, with every card in the deck."""
    table = Table.new()
    _write_settings(table.rules, rules)
    table.decision, table.drawn = NO_DECISION, NO_CARD
    table.last_symbol, table.run_colour = NO_SYMBOL, NO_COLOUR
    for card, copies in deck_of(rules).items():
        table.deck[card] = copies
        table.deck_size += copies
    if rules["coop"]:
        table.partner.last_symbol, table.partner.run_colour = NO_SYMBOL, NO_COLOUR
    if "dreamcatchers" in rules.modules:
        table.catchers_left = CATCHER_COUNT
        table.failsafe_books = 0 if rules["dreamcatchers"] == "hard" else rules["failsafe_books"]
    table.incubus_ready = rules["incubus"] == "new-dreamwalker"
    return table


def _write_settings(settings: Settings, rules: Rules) -> None:
    """Put a rule set into the form that compiled code reads."""
    for name in COPIED_SETTINGS:
        setattr(settings, name, rules[name])
    for name in GRADED_SETTINGS:
        setattr(settings, name, SETTINGS[name].words.index(rules[name]))
    settings.doors_per_colour, settings.doors_to_win = (
        rules.doors_of_each_colour,
        rules.doors_to_win,
    )
    settings.denizens, settings.lost_dreams = (
        _count(rules, "denizens"),
        _count(rules, "lost_dreams"),
    )
    settings._has_modules = rules.is_expanded
    settings.penalties = sum(PENALTY_CHOICES[name] for name in rules["penalties"])
    settings.preferred_penalties = PENALTY_CHOICES.get(rules["preferred_penalty"], 0)


def unseen_cards(table: Table) -> list[int]:
    """The cards of the deck whose place is unknown, in card order."""
    unseen = Counter(dict(enumerate(table.deck)))
    unseen.subtract([*table.top, *table.seen, *table.bottom])
    return sorted(unseen.elements())


def new_state(table: Table, phase: int = AT_SET_UP) -> State:
    """A state from a table with no secrets. Each game that begins from it deals its own deck."""
    state = State.new()
    state.table, state.phase = table, phase
    for card in reversed(unseen_cards(table)):
        state.stock.cards[state.stock.high] = card
        state.stock.high += 1
    return state
