"""Sets up games on the real engine, and reads them, in words rather than numbers.

    game = play("discard red key, drop nightmare", hand="red key, 4 blue sun", deck="2 nightmare")

The moves are `play`, `discard`, `open` and `pay` with a card, `decline`, `pay reveal`, `pay hand`,
and in a Prophecy `drop` and `next` with a card. A decision with one option takes no move.
"""

from dataclasses import dataclass, field
from functools import cache

from sim.compiler import each
from sim.errors import InputError
from sim.game import base, events, moves, starts, zones
from sim.game.base import PENALTIES
from sim.game.cards import COLOURS, DOOR, NAMES, NO_CARD, PASS, card_of, name
from sim.game.events import entries_of, new_log
from sim.game.log_reading import read_events
from sim.game.outcome import ENDINGS
from sim.game.rules import SHORTHANDS, Rules
from sim.game.state import choice_at
from sim.plugins.resolve import strategy
from sim.runner.player import Player
from tests.support.watching import StopWatching, start_from, watched

STRATEGIES = ("random", "first-fit", "basic", "expert")
NUMBERS = {word: number for number, word in NAMES.items()}
VERBS = {
    base.PLAY_CARD: "play",
    base.DISCARD_CARD: "discard",
    base.PROPHECY_DISCARD: "drop",
    base.PROPHECY_ORDER: "next",
    base.PAY_NIGHTMARE: "pay",
    base.OPEN_DOOR: "open",
}


def cards(text):
    """Spell out a list such as "red sun, 2 nightmare"."""
    found = []
    for part in filter(None, map(str.strip, text.split(","))):
        copies, _, card = part.partition(" ")
        found += [card] * int(copies) if copies.isdigit() else [part]
    return found


def pile(text):
    """Cards whose order does not matter, as `Public` lists them."""
    return sorted(cards(text))


def numbers(text):
    return [NUMBERS[card] for card in cards(text)]


@cache
def player(strategy_name, rules):
    return Player(strategy(strategy_name), rules)


@dataclass
class Public:
    """What a player knows. Piles with no order are sorted by name."""

    hand: list
    deck: list
    limbo: list
    discards: list
    doors: list
    labyrinth: list
    top: list
    seen: list
    drawn: str | None
    run: int
    turn: int


def public(table):
    def spelt(counts):
        return sorted(name(card) for card, copies in enumerate(counts[:]) for _ in range(copies))

    doors = (name(card_of(colour, DOOR)) for colour in COLOURS for _ in range(table.doors[colour]))
    state = Public(
        *map(spelt, (table.hand, table.deck, table.limbo, table.discards)),
        doors=sorted(doors),
        labyrinth=[name(card) for card in table.labyrinth],
        top=[name(card) for card in table.top],
        seen=[name(card) for card in table.seen],
        drawn=None if table.drawn == NO_CARD else name(table.drawn),
        run=table.run,
        turn=table.turn,
    )
    # The table keeps running totals, which must never drift from its piles.
    assert table.deck_size == len(state.deck)
    assert table.cards_in_hand == len(state.hand)
    assert table.door_count == len(state.doors)
    assert {name(card) for card in each(table.held)} == set(state.hand)
    assert {name(card) for card in each(table._in_limbo)} == set(state.limbo)
    return state


def position(rules, hand, deck="", known="", labyrinth="", doors="", limbo=""):
    """A table at a turn's action, with these cards only. `known` lies on top of `deck`."""
    table = starts.new_table(rules)
    table.deck[:] = [0] * len(table.deck)
    for card in numbers(known) + numbers(deck):
        table.deck[card] += 1
    table.deck_size = sum(table.deck)
    for text, add in (
        (hand, moves.add_to_hand),
        (labyrinth, moves.extend_labyrinth),
        (doors, moves.add_door),
        (limbo, zones.send_to_limbo),
        (known, lambda table, card: table.top.append(card)),
    ):
        for card in numbers(text):
            add(table, card)
    table.decision, table.turn = base.PLAY_CARD, 1
    return table


def legal_moves(view):
    """Each move in words, with the option that makes it; of equal cards seen, the topmost."""
    found = {}
    for option in each(view._options):
        choice = choice_at(view, option)
        if choice != PASS:
            found.setdefault(f"{VERBS[view.decision]} {name(choice)}", option)
        elif view.decision == base.OPEN_DOOR:
            found["decline"] = PASS
        else:
            found |= {f"discard {name(card)}": PASS for card in each(view.held)}
    return found


@dataclass
class Result(Public):
    """The table at the first decision after the script, or at the end of the game."""

    options: set = field(default_factory=set)
    ending: str | None = None
    events: list = field(default_factory=list)

    @property
    def story(self):
        return [event["event"] for event in self.events]

    def all(self, kind, key="card"):
        return [event[key] for event in self.events if event["event"] == kind]


def play(script="", *, rules=None, seed=0, **piles):
    """Make the scripted moves from a `position` whose deck is stacked in the order given."""
    rules = rules or Rules()
    to_make, views = cards(script), []

    def follow(view, _):
        views.append(view)
        if not to_make or to_make[0] not in legal_moves(view):
            raise StopWatching
        option = legal_moves(view)[to_make[0]]
        asks_which = view.decision == base.PLAY_CARD and view.held.bit_count() > 1
        if not (option == PASS and asks_which):
            to_make.pop(0)
        return option

    start = start_from(position(rules, **piles), numbers(piles.get("deck", "")), seed)
    log = new_log()
    try:
        played = watched(player("first-fit", rules), follow).play(seed, range(1), start, log)
    except StopWatching:
        result = Result(**vars(public(views[-1])), options=set(legal_moves(views[-1])))
    else:
        ending = ENDINGS[played.outcomes[0]["ending"]]
        result = Result(**vars(public(played.last_table)), ending=ending)
    assert not to_make, f"cannot {to_make[0]}; the options are {sorted(result.options)}"
    result.events = read_events(entries_of(log))
    return result


def shuffled_decks(entries):
    """The whole deck after each shuffle, top first."""
    decks = []
    for kind, card, _ in entries:
        if kind == events.SHUFFLE:
            decks.append([])
        elif kind == events.IN_DECK:
            decks[-1].append(name(card))
    return decks


def chaos(rng, share=1.0):
    """A watcher that takes any legal option in this share of the decisions."""
    return lambda view, picked: (
        rng.choice(list(each(view._options))) if rng.random() < share else picked
    )


def random_rules(rng):
    """A valid rule set, from tiny decks to huge ones."""
    while True:
        most = rng.choice((1, 3, 6, 20))
        counts = {one: rng.randint(0, most) for names in SHORTHANDS.values() for one in names}
        try:
            return Rules(
                **counts,
                nightmares=rng.randint(0, 3 * most),
                hand_size=rng.randint(1, 10),
                prophecy_size=rng.randint(1, 10),
                reveal_size=rng.randint(1, 20),
                series_length=rng.choice((1, 2, 2, 3, 3, 4, 8)),
                doors_per_colour=rng.choice((1, 1, 2, 3, 6)),
                penalties=rng.sample(PENALTIES, rng.randint(1, 4)),
                preferred_penalty=rng.choice(("none", "none", *PENALTIES)),
                any_key_opens_door=rng.random() < 0.5,
                shuffle_after_failed_search=rng.random() < 0.5,
            )
        except InputError:
            continue
