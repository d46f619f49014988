"""What holds under any lasting cards and rules, tried on ones that are written at random."""

import random
from collections import Counter

import pytest

import sim
from sim.game import formatting
from sim.runner.player import Player
from tests.cards.samples import cards, games
from tests.support.snapshots import NAMES, every_card, of_table

STATEMENTS = (
    "effect.add(1)",
    "effect.spend()",
    "effect.prophecy()",
    "effect.shuffle()",
    "effect.look_at_top(3)",
    "effect.look_at_bottom(2)",
    "effect.move({source}, {target}, optional=True)",
    "effect.move({source}, {target}, {among})",
    "effect.move({source}, {target}, {among})",
    "effect.move_all(PILE, DECK)",
    "effect.move_all(SEEN, {target})",
    "effect.move(DECK, GAINED)",
    "effect.counter == 5 and effect.complete()",
)
SOURCES = "HAND", "SEEN", "DECK", "DISCARDS", "LIMBO", "GAINED", "LABYRINTH"
TARGETS = "HAND", "TOP", "BOTTOM", "DECK", "DISCARDS", "LIMBO", "GAINED", "PILE"
MOMENTS = "SET_UP", "TURN_BEGINS", "ACTION", "CARD_PLAYED", "CARD_DISCARDED", "NIGHTMARE_DRAWN"
MOMENTS += "PENALTY", "DOOR_GAINED", "TURN_ENDS"
HOSTS = "base", "coop", "book+premonitions", "towers+dreamcatchers", "oniverse", "all+coop"


def random_rules(seed):
    """Write owners that count each thing that they do, and stop at a few, so that games end."""
    dice, parts = random.Random(seed), []

    def body():
        source = dice.choice(SOURCES)
        words = {"source": source, "target": dice.choice([one for one in TARGETS if one != source])}
        words["among"] = dice.choice(("ANY", "LOCATIONS", "DOORS | KEYS"))
        lines = [dice.choice(STATEMENTS).format(**words) for _ in range(3)]
        guard = "    if effect.counter < 6 and effect.offer('go'):\n        effect.add(1)\n"
        return guard + "".join(f"        {line}\n" for line in lines)

    for number, mark in enumerate(("dream", "held")):
        changes = {dice.choice(("hand_size", "reveal_size")): dice.choice((-1, 1))}
        parts.append(
            f"@{mark}(copies=3, changes={changes})\n"
            f"def card_{number}(effect):\n    effect.stay()\n{body()}"
        )
        parts.append(
            f"@when({dice.choice(MOMENTS)}, of=card_{number})\ndef on_{number}(effect):\n{body()}"
        )
    for number in range(3):
        moment, is_goal = dice.choice(MOMENTS), dice.random() < 0.2
        rule = f"@when({moment}, goal={is_goal})\ndef rule_{number}(effect):\n{body()}"
        if is_goal:
            rule += "    if effect.counter == 4:\n        effect.complete()\n"
        parts.append(rule)
    host = HOSTS[seed % len(HOSTS)]
    closed = {"open_hands": False} if "coop" in host else {}
    return sim.rules(host, cards=cards("\n".join(parts)), nightmares=4, **closed)


def with_those_that_stay(table):
    """Count the cards in all the zones of the engine's own table."""
    owners = enumerate(table.on_table)
    staying = {NAMES[table._code.owners[owner].number]: count for owner, count in owners if count}
    return every_card(of_table(table, is_view=False)) + Counter(staying)


@pytest.mark.parametrize("seed", range(12))
def test_random_rules_lose_and_copy_no_card(seed):
    rules, dice = random_rules(seed), random.Random(seed)
    player = Player(sim.strategy("random"), rules, interpret=True)
    for number in range(4):
        position, whole = player.opening.reach(1, number), None
        while position.ending == sim.game.outcome.PAUSED:
            if position.start.table.turn:
                now = with_those_that_stay(position.start.table)
                assert now == (whole := whole or now)
            options = list(sim.policy.each(position.view._options))
            position = sim.game.starts.position_after(position, dice.choice(options))


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 5])
def test_random_rules_compile_to_plain_pythons_games_and_show_no_hidden_card(seed):
    rules = random_rules(seed)
    assert Player(sim.strategy("random"), rules).is_compiled
    assert sim.check("random", rules=rules, games=100, seed=1).passed.all()
    for game in games(rules, 2, "random"):
        twin = game.resample(7)
        assert twin.suggest("basic") == game.suggest("basic")
        assert formatting.whole_position(twin.view) == formatting.whole_position(game.view)
