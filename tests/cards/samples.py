"""Files of cards for the tests, and games with them."""

from pathlib import Path

import sim
from tests.support import EXAMPLE_CARDS

HEADER = "from sim.cards import *\nfrom sim.policy import *\n\n"
TWO = (
    HEADER
    + '''
@dream(copies=2)
def riddle(effect: Effect) -> None:
    """Pay as for a <b>Nightmare</b>, or lose your hand & see the future."""
    if effect.choose("pay", 'say "no" {0}') == 0:
        effect.nightmare()
    else:
        effect.replace_hand()
        effect.prophecy()


@held(copies=3)
def black_cat(effect: Effect) -> None:
    """Discard it as your action to make a Prophecy."""
    effect.prophecy()
'''
)
# Between them, these try every effect and every way of moving a card.
JUGGLERS = (
    HEADER
    + """
SOURCES = (HAND, SEEN, DECK, DISCARDS, LIMBO, GAINED)
TARGETS = (HAND, TOP, BOTTOM, DECK, DISCARDS, LIMBO)


def juggle(effect):
    for _ in range(2):
        if effect.choose("top", "bottom"):
            effect.look_at_bottom(4)
        else:
            effect.look_at_top(4)
        source = SOURCES[effect.choose("a", "b", "c", "d", "e", "f")]
        target = TARGETS[effect.choose("a", "b", "c", "d", "e", "f")]
        if source == target:
            effect.shuffle()
        elif source != DECK and effect.choose("one", "all"):
            effect.move_all(source, target, among=MOONS | bit(NIGHTMARE))
        else:
            effect.move(source, target, optional=True)
        effect.move(SEEN, TOP)


@dream(copies=4)
def juggler(effect):
    juggle(effect)


@held(copies=4)
def ball(effect):
    juggle(effect)
    effect.resolve_as_nightmare()
"""
)


def written(text=TWO, name="cards.py"):
    Path(name).write_text(text, "utf-8")
    return name


def one_dream(*lines, name="odd"):
    """Write a file whose one Dream has its first statement on line 6."""
    body = "".join(f"    {line}\n" for line in lines)
    return written(f"{HEADER}@dream(copies=6)\ndef {name}(effect):\n{body}")


def example(name):
    return EXAMPLE_CARDS / f"{name}.py"


def cards(text):
    return written(HEADER + text)


def games(rules, count=30, strategy="first-fit"):
    """Yield each position of some games."""
    for number in range(count):
        game = sim.Game(rules, seed=1, game=number)
        while not game.over:
            yield game
            game.step(game.suggest(strategy))
