"""With two players, the expansions and the Incubus, the core and the oracle play the same games."""

import random
from functools import cache
from itertools import permutations, product

import pytest

from sim.game.box import DECISIONS, EXPANSIONS, PRESETS, SETTINGS
from sim.game.expansions.book import SPELLS
from sim.game.expansions.oniverse import DENIZEN_NAMES
from sim.game.expansions.premonitions import PREMONITIONS
from sim.game.modules import LEVELS
from sim.game.outcome import ENDINGS
from sim.game.rules import Rules
from tests.oracle import towers
from tests.support.lockstep import follow
from tests.support.scenario import chaos

ALL = Rules(**PRESETS["all"].changes)
NAMED = {name: Rules(**preset.changes) for name, preset in PRESETS.items() if name != "base"} | {
    "coop-closed": Rules(coop=True, open_hands=False),
    "all+coop": ALL.replace(coop=True),
    "all+coop-closed": ALL.replace(coop=True, open_hands=False),
    "all+promos": ALL.replace(**PRESETS["promos"].changes),
    "closed-promos": Rules(coop=True, open_hands=False, oniverse=True, **PRESETS["promos"].changes),
    "all+mirrors": ALL.replace(**PRESETS["mirrors-hard"].changes, nightmares=2),
    "closed-mirrors": Rules(coop=True, open_hands=False, glyphs=True, **PRESETS["mirrors"].changes),
    "deep-dives": Rules(sphinx=9, diver=20, confusion=9, nightmares=0, suns=2, moons=2),
    "incubus-promos": Rules(incubus="apprentice", **PRESETS["promos"].changes),
}
# House rules that bring up wins and the rarest rules, however the expert is tuned.
EASY = {"nightmares": 0, "series_length": 2, "keys": 6}
NAMED |= {
    "easy-dreamcatchers": Rules(dreamcatchers="on", glyphs=True, **EASY | {"series_length": 1}),
    "easy-catchers-coop": Rules(dreamcatchers="hard", coop=True, **EASY),
    "many-dreams": Rules(dreamcatchers="on", lost_dreams=8, failsafe_books=5, **EASY),
    "easy-towers": Rules(towers="on", **EASY),
    "fruitless-searches": Rules(
        dreamcatchers="on", towers="on", doors_per_colour=1, series_length=1, keys=10, nightmares=0
    ),
    "equal-cards": Rules(oniverse=True, suns=12, moons=0, keys=0, nightmares=0),
    "easy-coop": Rules(coop=True, premonitions=True, premonitions_face_up=8, **EASY),
    "easy-mixed": Rules(towers="hard", book="on", oniverse=True, crossroads="on", **EASY),
}
# Each strategy, and the share of its choices that are made at random instead.
PLAYERS = (
    *(("random", 0), ("first-fit", 0), ("basic", 0)),
    *(("expert", 0), ("expert", 0), ("expert", 0.05), ("expert", 0.3)),
    *(("tabletop", 0), ("learned", 0), ("learned", 0.05)),
)
# Few Nightmares and short series carry careless play into the late game.
HOUSE_RULES = (
    {},
    {"nightmares": 3, "series_length": 2},
    {"nightmares": 4, "keys": 6, "any_key_opens_door": True},
    {"shuffle_after_failed_search": True, "hand_size": 7, "premonitions_face_up": 8},
    {"suns": 2, "moons": 2, "keys": 2, "hand_size": 3, "series_length": 2},
    {"series_length": 4, "doors_per_colour": 3, "penalties": "door+reveal"},
    {"dead_ends": 3, "happy_dreams": 9, "denizens": 16, "lost_dreams": 1, "nightmares": 3},
    {"dead_ends": 0, "happy_dreams": 0, "denizens": 0, "lost_dreams": 0, "series_length": 2},
)
BATCHES = range(6)


def random_combination(rng):
    settings = {"coop": rng.random() < 0.5, "open_hands": rng.random() < 0.5}
    for name in EXPANSIONS:
        if rng.random() < 0.5:
            settings[name] = rng.choice(LEVELS[1:]) if SETTINGS[name].words else True
    return Rules(**settings, **rng.choice(HOUSE_RULES))


def occurrences(rule_sets, rng):
    """Compare a game for each rule set, and gather what happened in them."""
    found = set()
    for index, rules in enumerate(rule_sets):
        strategy, share = PLAYERS[index % len(PLAYERS)]
        game, answers = follow(strategy, rules, rng.randrange(10**6), index, chaos(rng, share))
        found |= {*answers, *(("asked", decision) for decision, _ in answers)}
        found |= {(event["event"], event["which"]) for event in game.events if "which" in event}
        found |= {("ending", game.ending), *(("won", m) for m in rules.modules if game.won)}
    return found


@cache
def with_preset(name):
    return occurrences([NAMED[name]] * len(PLAYERS), random.Random(name))


@cache
def with_random_combinations(batch):
    rng = random.Random(batch)
    return occurrences([random_combination(rng) for _ in range(3 * len(PLAYERS))], rng)


@pytest.mark.parametrize("name", NAMED)
def test_presets(name):
    with_preset(name)


@pytest.mark.parametrize("name", [*EXPANSIONS, "coop-closed", "incubus-apprentice", "promos"])
def test_the_player_that_searches(name):
    follow("master:effort=1", NAMED[name], 1, 0)


@pytest.mark.parametrize("batch", BATCHES)
def test_random_combinations(batch):
    with_random_combinations(batch)


def test_the_games_compared_reach_every_rule():
    found = set().union(*map(with_preset, NAMED), *map(with_random_combinations, BATCHES))
    wanted = {
        "asked": [
            one.name for one in DECISIONS if one.slot and one.name not in ("reopen goal", "offer")
        ],
        "premonition": PREMONITIONS,
        "cast": SPELLS,
        "denizen": DENIZEN_NAMES,
        "happy dream": ("banish", "foresee", "fetch"),
        "which copy": ("own", "shared", "stored", "partner's"),
        "door from": ("deck", "catcher 1"),
        "free": ("pass", "accept", "catcher 1"),
        "ending": ENDINGS,
        "won": (*EXPANSIONS, "coop", "incubus"),
    }
    assert {(kind, one) for kind, some in wanted.items() for one in some} - found == set()


def test_the_oracle_has_350_legal_sets_of_towers():
    by_colour = [[f"{colour} tower {n}" for n in (3, 4, 5)] for colour in towers.PRINTED_EDGES]
    rows = [row for chosen in product(*by_colour) for row in permutations(chosen)]
    assert (len(rows), sum(map(towers.is_legal, rows))) == (1944, 350)
