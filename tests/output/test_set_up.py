"""A playtester who follows a page's set-up gets the deck that was simulated."""

import random
import re
from collections import Counter
from contextlib import suppress

import sim
from sim.game.box import EXPANSIONS, PIECES, SETTINGS
from sim.game.cards import name
from sim.game.new_cards.card import card_names
from sim.output.set_up import set_up
from tests.support.plugins import write

COLOURS = ("red", "blue", "green", "brown")


def in_each_colour(card, copies):
    return Counter({f"{colour} {card}": copies for colour in COLOURS})


# The box, as its rulebook lists it.
BASE = Counter({"nightmare": 10, "red sun": 9, "blue sun": 8, "green sun": 7, "brown sun": 6})
BASE += in_each_colour("moon", 4) + in_each_colour("key", 3) + in_each_colour("door", 2)
PARTS = {
    "The Glyphs": in_each_colour("glyph", 2) + in_each_colour("door", 1),
    "Crossroads and Dead Ends": {"crossroad": 6, "dead end": 10},
    "The Towers": {"tower": 12},
    "Happy Dreams and Dark Premonitions": {"happy dream": 4},
    "The Door to the Oniverse": {"oniverse door": 1, "denizen": 8},
    "The Dreamcatchers": {"lost dream": 4},
}
MOVE = r"(take|add) (\d+) (.+?)s?( of each colour)? (?:out of|to) the deck, \D+(\d+)"


def followed(steps):
    deck = Counter(BASE)
    for step in steps:
        if found := re.match(r"Play with this part.*: (.*)\.", step):
            deck.update(PARTS.get(found[1], {}))
        elif found := re.match(MOVE, step.lower()):
            verb, count, card, is_each, left = found.groups()
            for one in in_each_colour(card, 1) if is_each else [card]:
                deck[one] += int(count) if verb == "add" else -int(count)
                assert deck[one] == int(left), step
        elif found := re.match(r"Deal (\d+) Denizen", step):
            deck["denizen"] = int(found[1])
        elif found := re.match(r"Shuffle in (\d+) cop\w+ of (.+?)\.", step):
            deck[found[2].lower()] += int(found[1])
        elif found := re.match(r"Before you draw, the deck has (\d+)", step):
            assert deck.total() == int(found[1]), steps
    return +deck


def simulated(rules):
    deck = Counter()
    new_names = {card: word for names in card_names(rules.cards) for card, word in names.items()}
    for card, copies in rules.deck.items():
        word = new_names.get(card) or name(card)
        deck[next((one for one in ("tower", "crossroad") if one in word), word)] += copies
    if rules["oniverse"]:
        left_out = sum(PIECES[one].name == "oniverse" for one in rules["without"])
        deck["denizen"] = min(rules["denizens"], 16 - 2 * left_out)
    return +deck


def seeded_rules(count):
    rng, found = random.Random(1), []
    limits = {key: one.limits for key, one in SETTINGS.items() if one.limits}
    limits |= dict.fromkeys(("suns", "moons", "keys", "sphinx"), (0, 6))
    while len(found) < count:
        parts = rng.sample([*EXPANSIONS, "coop", "promos"], rng.randrange(6))
        changes = {
            key: rng.randint(*limits[key]) for key in rng.sample([*limits], rng.randrange(6))
        }
        pieces = [piece for piece, part in PIECES.items() if part.name in parts]
        without = rng.sample(pieces, rng.randint(0, len(pieces)))
        with suppress(sim.InputError):
            found.append(sim.rules("+".join(["base", *parts]), **changes, without=without))
    return found


def test_following_the_steps_gives_the_deck():
    for rules in seeded_rules(500):
        assert followed(set_up(rules)["steps"]) == simulated(rules), rules


def test_fewer_doors_are_taken_out_with_their_goals():
    assert set_up(sim.rules("book+glyphs", doors_per_colour=1))["steps"][3:] == [
        "Take 1 Door of each colour out of the deck, which leaves 2 of each colour.",
        "Before you draw, the deck has 84 cards.",
        "You need all 8 Doors to win.",
        "Lay out 8 Goals, one to match each Door.",
    ]


def test_a_large_sweep_sets_up_its_rule_sets_with_what_was_set_on_top():
    axes = {"rules": "base,nightmares.toml", "hand_size": "3..7"}
    write("nightmares.toml", "nightmares = 8")
    result = sim.sweep(axes, strategies="basic", rules={"red_keys": 1}, games=1)
    decks = [followed(one["steps"]) for one in result.facts["set_ups"]]
    assert [(deck["nightmare"], deck["red key"]) for deck in decks] == [(10, 1), (8, 1)]
