"""Plays a game with any modules on the core, then has the oracle follow it step by step."""

from collections import deque

from sim.compiler import each
from sim.game import events
from sim.game.box import DECISIONS, PICKS_FROM_SEEN
from sim.game.cards import PASS, is_in
from sim.game.events import entries_of, new_log
from sim.game.expansions.book import AT_DOOR, AT_NIGHTMARE, BEFORE_ACTION, BEFORE_REFILL, GOAL_LAID
from sim.game.expansions.oniverse import DENIZEN_NAMES
from sim.game.expansions.premonitions import PREMONITIONS, TURNED_UP
from sim.game.new_cards.card_set import worded_as
from sim.game.outcome import ending_name
from tests.oracle import Dealt, game_class
from tests.support.scenario import player, shuffled_decks
from tests.support.snapshots import DOOR_NAMES, NAMES, of_oracle, of_table
from tests.support.watching import watched

OCCASIONS = {
    "action": BEFORE_ACTION,
    "refill": BEFORE_REFILL,
    "door": AT_DOOR,
    "nightmare": AT_NIGHTMARE,
}


def dealt_in(entries):
    return Dealt(
        goals=[DOOR_NAMES[card] for kind, card, _ in entries if kind == GOAL_LAID],
        premonitions=[PREMONITIONS[card] for kind, card, _ in entries if kind == TURNED_UP],
        denizens=[card for card in shuffled_decks(entries)[0] if card in DENIZEN_NAMES],
    )


def word(view, option):
    if is_in(view.decision, PICKS_FROM_SEEN) and option != PASS:
        return option
    with worded_as(view):
        return DECISIONS[view.decision].word(option)


class Follower:
    """Hands the core's shuffles and choices to the oracle, checking each question on the way."""

    def __init__(self, asked, entries):
        self.asked, self.decks = deque(asked), deque(shuffled_decks(entries))
        self.shuffled_at = deque(at for at, one in enumerate(entries) if one.kind == events.SHUFFLE)
        self.answers = []
        self.moment = 0  # the log's size at the last decision

    def shuffle(self, deck):
        assert self.decks, "the core shuffled too seldom"
        assert sorted(self.decks[0]) == sorted(deck)
        assert not self.asked or self.shuffled_at[0] < self.asked[0][-1], "the core shuffled late"
        assert self.shuffled_at.popleft() >= self.moment, "the core shuffled early"
        return self.decks.popleft()

    def decide(self, game, decision, options, details):
        assert self.asked, f"the core did not ask {decision}"
        view, option, self.moment = self.asked.popleft()
        assert DECISIONS[view.decision].name == decision
        assert of_table(view) == of_oracle(game)
        assert {word(view, one) for one in each(view._options)} == options
        if "subject" in details:
            assert NAMES[view.subject] == details["subject"]
        if "occasion" in details:
            assert view.occasion == OCCASIONS[details["occasion"]]
        self.answers.append((decision, word(view, option)))
        game.last_asked = view, option
        return word(view, option)


def follow(strategy, rules, seed, index, meddle=None, extension=None):
    """The oracle's finished game, and its answers. An `extension` is a mixin for the oracle."""
    log, asked = new_log(events.EVENTS_AND_DECK), []

    def record(view, picked):
        asked.append((view, meddle(view, picked) if meddle else picked, log.size))
        return asked[-1][1]

    played = watched(player(strategy, rules), record).play(seed, range(index, index + 1), log=log)
    entries = entries_of(log)
    with worded_as(played.last_table):
        follower, oracle = Follower(asked, entries), game_class(rules)
    if extension:
        oracle = type("Extended", (extension, oracle), {})
    game = oracle(dict(rules), follower.shuffle, follower.decide, dealt_in(entries)).run()
    assert not follower.asked
    assert not follower.decks
    assert of_table(played.last_table, is_view=False) == of_oracle(game, is_view=False)
    outcome = played.outcomes[0]
    assert ending_name(outcome["ending"], rules.owners) == game.ending
    assert (outcome["turns"], outcome["doors"]) == (game.turns, len(game.all_doors()))
    return game, follower.answers
