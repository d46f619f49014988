"""A start is where games begin: the opening that some rules call for, or any later position."""

import threading
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import cast

from sim import parsing
from sim.compiler import NULL, Row
from sim.game import moments
from sim.game.base import NO_DECISION
from sim.game.box import MODULES, SETTINGS, Table
from sim.game.cards import DOORS, KEYS, NEW_HAND, NO_CARD, NO_COLOUR, NO_SYMBOL, REVEAL, bit
from sim.game.driver import Driver, new_driver
from sim.game.events import EventLog
from sim.game.new_cards.card import LOCATION, WILD_LOCATIONS
from sim.game.new_cards.card_set import CardSet, card_set, guarded
from sim.game.outcome import Tally
from sim.game.rules import Rules
from sim.game.state import AT_SET_UP, REDEAL_EACH_GAME, Position, State
from sim.game.zones import Settings

PENALTY_CHOICES = {"key": KEYS, "door": DOORS, "reveal": bit(REVEAL), "hand": bit(NEW_HAND)}

_thread = threading.local()


@dataclass(frozen=True)
class Start:
    """A state, with the answers to follow from it before any policy chooses."""

    state: State
    script: bytes = b""
    is_shadowed: bool = False  # the policies see the script's decisions too

    @classmethod
    def at(cls, position: Position) -> "Start":
        """Return the start that leads to a position."""
        return cls(position.start, bytes(position.answers))

    def then(self, script: bytes) -> "Start":
        """Return this start with some more answers."""
        return replace(self, script=self.script + script)

    def redealt(self) -> "Start":
        """Return this start, after which each game deals afresh what the player has not seen."""
        return self.then(bytes([REDEAL_EACH_GAME]))

    def load(self, driver: Driver, seed: int, log: EventLog | None = None) -> None:
        """Have a driver's games begin here."""
        driver.begin_at(self.state, cast(Row, self.script), len(self.script))
        driver.seed, driver.game.is_shadowed, driver.game.log = seed, self.is_shadowed, log or NULL

    def reach(self, seed: int, game: int, log: EventLog | None = None) -> Position:
        """Return the first decision of a game that the script leaves open, or the game's end."""
        driver = new_driver(self.state.table.rules._has_modules)
        self.load(driver, seed, log)
        driver.game.position = position = Position.new()
        guarded(
            self.state.table,
            lambda: play_afresh(driver, game, game + 1, 0),
            lambda: f"game {game}, ",
        )
        return position


def play_afresh(driver: Driver, first: int, stop: int, decisions: int) -> None:
    """Have a driver play some games, with its log and its tally emptied first."""
    driver.game.tally = Tally.new()
    if driver.game.log:
        driver.game.log.size = 0
    driver.play(first, stop, decisions)


def position_after(position: Position, option: int) -> Position:
    """Return the next decision after an option is taken, or the game's end."""
    drivers, expanded = vars(_thread).setdefault("drivers", {}), position.view.rules._has_modules
    if expanded not in drivers:
        drivers[expanded] = new_driver(expanded)

    def step() -> Position:
        drivers[expanded].step(later := Position.copy_of(position), option)
        return later

    return guarded(position.view, step)


def redeal_script(seed: int) -> bytes:
    """Return the part of a script that deals afresh from a seed."""
    position = Position.new()
    position.add_redeal(seed, NO_CARD)
    return bytes(position.answers)


def opening(rules: Rules, is_real: bool = False, interprets_cards: bool = False) -> Start:
    """Return the start of an ordinary game, or of one at a real table."""
    cards = card_set(rules.cards, interprets_cards) if rules.cards_in_play else None
    return _opening(rules, is_real, cards)


@lru_cache(maxsize=64)
def _opening(rules: Rules, is_real: bool, cards: CardSet | None) -> Start:
    table = new_table(rules)
    if cards:
        cards.lay_out(table, rules)
    state = new_state(table)
    state.is_real = is_real
    return Start(state)


def new_table(rules: Rules) -> Table:
    """Return the table before set-up, with every card in the deck."""
    table = Table.new()
    _write_settings(table.rules, rules)
    table.decision, table.drawn = NO_DECISION, NO_CARD
    table.last_symbol, table.run_colour = NO_SYMBOL, NO_COLOUR
    for card, copies in rules.deck.items():
        table.deck[card] = copies
    table.deck_size = rules.deck.total()
    moments.prepare(table)
    return table


def _write_settings(settings: Settings, rules: Rules) -> None:
    """Put a rule set into the form that compiled code reads. An absent module's numbers are 0."""
    for name in Settings.__annotations__.keys() & SETTINGS.keys() - {"penalties"}:
        setting, value = SETTINGS[name], rules[name]
        is_absent = setting.limits and setting.module not in ("", *rules.modules)
        setattr(
            settings,
            name,
            setting.words.index(value) if setting.words else 0 if is_absent else value,
        )
    for name, module in MODULES.items():
        left_out = (parsing.dashed(piece.name) in rules["without"] for piece in module.pieces)
        if module.pieces:
            setattr(
                settings, f"_{name}_left_out", sum(is_out << n for n, is_out in enumerate(left_out))
            )
    settings.new_cards = bool(rules.cards_in_play)
    kinds = {card.kind for card in rules.cards_in_play.values()}
    settings._has_new_symbol = LOCATION in kinds
    settings._has_new_wilds = not kinds.isdisjoint(WILD_LOCATIONS.values())
    settings.doors_per_colour = rules.doors_of_each_colour
    settings.doors_to_win, settings._has_modules = rules.doors_to_win, rules.is_expanded
    settings.penalties = sum(PENALTY_CHOICES[name] for name in rules["penalties"])
    settings.preferred_penalties = PENALTY_CHOICES.get(rules["preferred_penalty"], 0)


def unseen_cards(table: Table) -> list[int]:
    """List the cards of the deck whose place is unknown, in card order."""
    unseen = Counter(dict(enumerate(table.deck)))
    unseen.subtract([*table.top, *table.seen, *table.bottom])
    return sorted(unseen.elements())


def new_state(table: Table, phase: int = AT_SET_UP) -> State:
    """Return the state of a table with no secrets. Each game from it deals its own deck."""
    state = State.new()
    state.table, state.phase = table, phase
    for card in reversed(unseen_cards(table)):
        state.stock.cards[state.stock.high] = card
        state.stock.high += 1
    return state
