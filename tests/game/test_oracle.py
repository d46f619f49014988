"""The core and the oracle play the same games, move for move."""

import random
from collections import Counter, deque
from dataclasses import replace

import pytest

from sim.compiler import each
from sim.game import base
from sim.game.base import PENALTIES
from sim.game.cards import PASS, name
from sim.game.events import EVENTS_AND_DECK
from sim.game.outcome import EARLY_DRAWS, ENDINGS, SOURCES
from sim.game.rules import Rules
from sim.runner.recording import play_back
from tests.oracle import Game, cards, first_fit
from tests.support.scenario import (
    STRATEGIES,
    Public,
    chaos,
    player,
    public,
    random_rules,
    shuffled_decks,
)
from tests.support.watching import watched

SPECIFIED_FIELDS = {"event", "card", "seen", "discarded", "order", "by", "penalty", "revealed"}

HOUSE_RULES = [
    Rules(any_key_opens_door=True),
    Rules(shuffle_after_failed_search=True, series_length=2),
    Rules(nightmares=25, penalties="door+reveal"),
    Rules(penalties="key+hand", preferred_penalty="key"),
    Rules(preferred_penalty="door", series_length=2),
    Rules(hand_size=1, prophecy_size=1, reveal_size=1),
    Rules(hand_size=10, prophecy_size=10, reveal_size=20, keys=8),
    Rules(nightmares=0, doors_per_colour=6, suns=20, moons=15),
    Rules(nightmares=3, doors_per_colour=1, suns=1, moons=1, keys=2, series_length=2),
]


def known_to_player(game):
    return Public(
        *map(sorted, (game.hand, game.deck, game.limbo, game.discards, game.doors)),
        labyrinth=game.labyrinth,
        top=game.deck[: game.known],
        seen=[],
        drawn=game.drawn,
        run=game.run_length(),
        turn=game.turns,
    )


class Follower:
    """Hands the core's shuffles and choices to the oracle, checking each question on the way.

    The core splits a turn and a Prophecy into several questions, where the oracle asks one.
    """

    def __init__(self, asked, decks):
        self.asked, self.decks = deque(asked), deque(decks)
        self.decided = []

    def shuffle(self, deck):
        assert self.decks, "the core shuffled too seldom"
        assert sorted(self.decks[0]) == sorted(deck)
        return self.decks.popleft()

    def decide(self, game, decision, options):
        choice = getattr(self, decision)(game, options)
        self.decided.append((decision, options, game.foreseen(), choice))
        return choice

    def answer(self, decision, state, legal):
        """The core's next answer: one of the words in `legal`, or a place if it is a range."""
        if len(legal) == 1:
            return next(iter(legal))
        assert self.asked, "the core asked too little"
        view, option = self.asked.popleft()
        assert view.decision == decision
        assert public(view) == state
        choices = {name(choice) for choice in each(view.choices)}
        if isinstance(legal, range):
            assert list(each(view._options)) == list(legal)
            assert choices == set(state.seen)
            return option
        assert choices == set(legal)
        return name(option)

    def turn(self, game, options):
        state = replace(known_to_player(game), turn=game.turns + 1)
        plays = [card for verb, card in options if verb == "play"]
        card = self.answer(base.PLAY_CARD, state, [*plays, name(PASS)])
        if card in plays:
            return "play", card
        discards = [card for verb, card in options if verb == "discard"]
        return "discard", self.answer(base.DISCARD_CARD, state, discards)

    def door(self, game, options):
        legal = {name(PASS) if option == ("decline",) else option[1]: option for option in options}
        return legal[self.answer(base.OPEN_DOOR, known_to_player(game), legal)]

    def nightmare(self, game, options):
        legal = {option[-1]: option for option in options}
        return legal[self.answer(base.PAY_NIGHTMARE, known_to_player(game), legal)]

    def prophecy(self, game, options):
        state, seen = known_to_player(game), game.foreseen()
        state.seen, state.top = list(seen), state.top[len(seen) :]
        left = [place for _, place in options]
        at = self.answer(base.PROPHECY_DISCARD, state, range(len(left)))
        dropped, order = left.pop(at), []
        state.deck.remove(state.seen.pop(at))
        state.discards = sorted([*state.discards, seen[dropped]])
        while left:
            at = self.answer(base.PROPHECY_ORDER, state, range(len(left)))
            state.top.insert(len(order), state.seen.pop(at))
            order.append(left.pop(at))
        return "drop", dropped, *order


class Measured(Game):
    """The oracle, keeping what the core's per-game metrics are about."""

    def set_up(self):
        self.lost = {penalty: [] for penalty in PENALTIES}
        super().set_up()
        self.opening, self.set_up_events = list(self.hand), len(self.events)

    def fresh_hand(self):
        self.drawing_for = "a fresh hand"
        super().fresh_hand()
        self.drawing_for = "a refill"

    def pay_key(self, key):
        self.lost["key"].append(key)
        super().pay_key(key)

    def pay_reveal(self):
        before = len(self.discards)
        super().pay_reveal()
        self.lost["reveal"] += self.discards[before:]

    def pay_hand(self):
        self.lost["hand"] += self.hand
        super().pay_hand()

    def ending(self):
        if any(map(cards.is_door, self.discards)):
            return "a Door was discarded"
        return "won" if self.won else f"deck ran out in {self.drawing_for}"

    def can_lay(self, count, held, last=None):
        return count == 0 or any(
            self.can_lay(count - 1, held - Counter([card]), card) for card in held if card != last
        )

    def metrics(self):
        later = self.events[self.set_up_events :]
        draws = [event["card"] for event in later if event["event"] == "draw"]
        keys = [sum(map(cards.is_key, lost)) for lost in self.lost.values()]
        suits = (
            Counter(card for card in self.opening if cards.colour(card) == colour)
            for colour in cards.COLOURS
        )
        return {
            "ending": ENDINGS.index(self.ending()),
            "doors": len(self.doors),
            "turns": self.turns,
            "prophecies": sum(event["event"] == "prophecy" for event in later),
            "draws": len(draws),
            "early_nightmares": draws[:EARLY_DRAWS].count(cards.NIGHTMARE),
            "opening_keys": sum(map(cards.is_key, self.opening)),
            "opening_series": any(self.can_lay(self.settings["series_length"], s) for s in suits),
            "doors_by_colour": [self.doors.count(f"{colour} door") for colour in cards.COLOURS],
            "doors_by_source": [sum(event.get("by") == by for event in later) for by in SOURCES],
            "paid": [self.penalties.count(penalty) for penalty in PENALTIES],
            "keys_taken": keys,
            "others_taken": [sum(not cards.is_key(c) for c in lost) for lost in self.lost.values()],
        }


def specified(event):
    fields = {"event", "won", "doors", "turns"} if event["event"] == "end" else SPECIFIED_FIELDS
    return {key: value for key, value in event.items() if key in fields}


def compare(strategy, rules, seed, index, watcher=lambda view, picked: picked):
    """Play a game on the core and then on the oracle, which is returned with its decisions."""
    its_player, asked = player(strategy, rules), []

    def record(view, picked):
        asked.append((view, watcher(view, picked)))
        return asked[-1][1]

    core = play_back(watched(its_player, record), seed, index, level=EVENTS_AND_DECK)
    assert core.failure is None
    follower = Follower(asked, shuffled_decks(core.entries))
    game = Measured(dict(rules), follower.shuffle, follower.decide).run()
    assert [specified(event) for event in core.events] == game.events
    assert not follower.asked
    assert not follower.decks

    answers = (option for _, option in asked)
    again = watched(its_player, lambda *_: next(answers)).play(seed, range(index, index + 1))
    assert public(again.last_table) == known_to_player(game)
    metrics = game.metrics()
    assert {key: again.outcomes[0][key].tolist() for key in metrics} == metrics
    return game, follower.decided


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_base_game(strategy):
    for index in range(30):
        compare(strategy, Rules(), 1, index)


def test_chaotic_play_reaches_every_ending_penalty_and_reordering():
    rng, endings, penalties, reordered = random.Random(2), set(), set(), 0
    for index in range(120):
        game, decided = compare("expert", Rules(), 2, index, chaos(rng, (1, 0.2, 0.02)[index % 3]))
        endings.add(game.ending())
        penalties.update(game.penalties)
        orders = [list(choice[2:]) for decision, *_, choice in decided if decision == "prophecy"]
        reordered += sum(order != sorted(order) for order in orders)
    assert endings == set(ENDINGS[:4])
    assert penalties == set(PENALTIES)
    assert reordered > 100


@pytest.mark.parametrize("rules", HOUSE_RULES, ids=str)
def test_house_rules(rules):
    rng = random.Random(3)
    for index, strategy in enumerate(STRATEGIES * 2):
        compare(strategy, rules, 3, index)
        compare(strategy, rules, 4, index, chaos(rng, 0.5))


def test_random_rules():
    rng = random.Random(5)
    for index, strategy in enumerate(STRATEGIES * 25):
        compare(strategy, random_rules(rng), 5, index, chaos(rng, rng.choice((0, 0.3, 1))))


def test_first_fit_follows_its_table():
    taken = set()
    for rules in (Rules(), Rules(keys=10, suns=1, moons=1, prophecy_size=2), *HOUSE_RULES):
        for index in range(8):
            for decision, options, seen, choice in compare("first-fit", rules, 6, index)[1]:
                assert choice[:2] == first_fit(decision, options, seen)
                assert list(choice[2:]) == sorted(choice[2:])
                taken.add(choice[0])
    assert taken == {"play", "discard", "drop", "open", "key", "hand", "reveal", "door"}
