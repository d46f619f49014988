"""Plays a position with co-op or expansions on the real engine, and reads it, in words.

    game = play("discard red glyph, incantation red door", "glyphs", hand=..., deck=...)

A step is a decision's name and a choice. An offer that the next step does not take is passed, and
a decision with one option takes no step. A short hand is refilled first; a full one acts first.
"""

from functools import cache

import sim
from sim.compiler import each
from sim.game import events, moves, starts
from sim.game.base import PLAY_CARD
from sim.game.box import DECISIONS
from sim.game.cards import DOOR, PASS, WILD, bit, card_of, colour_of, name
from sim.game.events import entries_of, new_log
from sim.game.expansions.oniverse import ARCHITECT, DENIZEN_NAMES
from sim.game.expansions.premonitions import PREMONITIONS
from sim.game.outcome import ENDINGS
from sim.game.state import choice_at
from sim.plugins.resolve import strategy
from sim.runner.player import Player
from tests.support.scenario import cards, numbers
from tests.support.watching import StopWatching, start_from, watched

REST = "2 green moon, 2 green sun"  # fills a hand, and always has a card to play
FILLER = "20 brown sun"
FIVE = "red sun, blue sun, green sun, brown moon, blue moon"
SEVEN_DOORS = "red door, 2 blue door, 2 green door, 2 brown door"  # all but a red one
RED_SERIES = {"hand": f"red sun, {REST}", "labyrinth": "red sun, red moon"}  # after `play red sun`

GOAL_COLOURS = ("red", "blue", "green", "brown", "oniverse")
OFFERS = {"cast", "failsafe book", "use denizen", "charge incubus", "store", "build", "escape"}
OFFERS |= {"play", "swap: give"}


def spelt(counts):
    return sorted(name(card) for card, copies in enumerate(counts[:]) for _ in range(copies))


def _names(pile):
    return [name(card) for card in pile]


def _doors(by_colour):
    shades = range(WILD + 1)
    return sorted(name(card_of(one, DOOR)) for one in shades for _ in range(by_colour[one]))


class Scene:
    """What the player is shown where the script stops, or the table at the end of the game."""

    def __init__(self, table, asked, entries, ending):
        self.table, self.entries, self.ending = table, entries, ending
        self.asked = [decision for decision, _ in asked]
        self._open = {} if ending else dict(asked[-1:])
        piles = table.hand, table.deck, table.limbo, table.discards, table.removed, table.shared
        self.hand, self.deck, self.limbo, self.discards, self.removed, self.shared = map(
            spelt, piles
        )
        self.top, self.bottom, self.seen, self.labyrinth, self.towers = map(
            _names, (table.top, table.bottom, table.seen, table.labyrinth, table.towers)
        )
        self.stored, self.charge = _names(table.side.stored), _names(table.charge)
        self.doors, self.partner_doors = _doors(table.doors), _doors(table.partner.doors)
        self.partner_hand = spelt(table.partner.hand)
        self.rallied = spelt([0] * ARCHITECT + table.side.denizens[: len(DENIZEN_NAMES)])
        self.goals = [GOAL_COLOURS[colour] for colour in table.goals]
        self.met = [place + 1 for place in each(table.goals_met)]
        self.face_up = {PREMONITIONS[one] for one in each(table.premonitions)}
        self.catchers = [spelt(one.cards) for one in table.catchers[: table.catchers_left]]
        self.draws = [name(one.card) for one in entries if one.kind == events.DRAW]
        self.shuffles = sum(one.kind == events.SHUFFLE for one in entries)

    def options(self, decision):
        """The choices of the open decision, or none if it is not this one."""
        return self._open.get(decision, set())


def _count(counts, text):
    for card in numbers(text):
        counts[card] += 1
    return len(cards(text))


def _lay_out_cards(table, take):
    table.deck[:] = [0] * len(table.deck)
    known = take("known")
    table.deck_size = _count(table.deck, known)
    _count(table.discards, take("discards"))
    _count(table.partner.hand, take("partner"))
    shared = take("shared")
    table.shared_count = _count(table.shared, shared)
    table.cards_in_hand = _count(table.hand, f"{take('hand')}, {shared}")
    table.held = sum(bit(card) for card, copies in enumerate(table.hand[:]) if copies)
    for card in numbers(known):
        table.top.append(card)
    for card in numbers(take("labyrinth")):
        moves.extend_labyrinth(table, card)
    for doors, text in ((table.doors, take("doors")), (table.partner.doors, take("partner_doors"))):
        for door in numbers(text):
            doors[colour_of(door)] += 1
            table.door_count += 1


def _lay_out_expansions(table, take):
    for pile, text in ((table.towers, take("towers")), (table.side.stored, take("stored"))):
        for card in numbers(text):
            pile.append(card)
    for denizen in numbers(take("rallied")):
        table.side.denizens[denizen - ARCHITECT] += 1
    for goal in cards(take("goals")):
        table.goals.append(GOAL_COLOURS.index(goal))
    table.goals_met = bit(min(table.door_count, len(table.goals))) - 1
    table.premonitions = sum(bit(PREMONITIONS.index(one)) for one in cards(take("face_up")))
    if catchers := take("catchers"):
        table.catchers_left = len(catchers)
        for catcher, text in zip(table.catchers, catchers, strict=False):
            catcher.size = _count(catcher.cards, text)


@cache
def _player(rules):
    return Player(strategy("first-fit"), rules, "all")  # the script decides, so compile no policy


def _rules(rules):
    return sim.rules(rules) if isinstance(rules, str) else rules


def play(script, rules, *, deck=FILLER, reserve="", until="play", seed=0, **piles):
    """Play from a position with these cards only. `deck` and `reserve` are listed top first.

    The Doors held meet the first Goals. A full co-op hand starts at its play or discard, since
    ending a turn first would pass it to the partner.
    """
    rules = _rules(rules)
    table = starts.new_table(rules)
    for lay_out in (_lay_out_cards, _lay_out_expansions):
        lay_out(table, lambda pile: piles.pop(pile, ""))
    assert not piles, f"no such piles: {list(piles)}"
    table.deck_size += _count(table.deck, deck)
    hidden = [PREMONITIONS.index(premonition) for premonition in reversed(cards(reserve))]
    table.premonitions_hidden = len(hidden)
    if rules["coop"] and table.cards_in_hand == rules["hand_size"]:
        table.decision = PLAY_CARD
    return _run(rules, seed, start_from(table, numbers(deck), seed, hidden), cards(script), until)


def set_up(rules, script="", *, seed=0, until="play"):
    """Deal a real game, and follow a script from its set-up on."""
    return _run(_rules(rules), seed, None, cards(script), until)


def _run(rules, seed, start, steps, until):
    views, asked = [], []

    def follow(view, _):
        decision, options = DECISIONS[view.decision], {}
        for option in each(view._options):
            options.setdefault(decision.word(choice_at(view, option)), option)
        views.append(view)
        asked.append((decision.name, set(options)))
        for word, option in options.items():
            if steps and steps[0] == f"{decision.name} {word}":
                steps.pop(0)
                return option
        if decision.name in OFFERS and "pass" in options and (steps or decision.name != until):
            return PASS
        raise StopWatching

    log = new_log()
    try:
        played = watched(_player(rules), follow).play(seed, range(1), start, log)
        table, ending = played.last_table, ENDINGS[played.outcomes[0]["ending"]]
    except StopWatching:
        table, ending = views[-1], None
    assert not steps, f"cannot {steps[0]}; the last decisions were {asked[-3:]}"
    return Scene(table, asked, entries_of(log), ending)
