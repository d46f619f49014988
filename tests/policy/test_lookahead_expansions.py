"""With expansions, `view.after` shows what the game then does.

The core runs on to its next question, so the oracle, which follows it in lockstep, supplies the
moment when a choice has been carried out and no unseen card has yet turned up.
"""

import random
from collections import Counter

from sim.compiler import each
from sim.game.base import NO_DECISION
from sim.game.box import DECISIONS, PRESETS
from sim.game.rules import Rules
from sim.game.state import choice_at
from tests.oracle.cards import NIGHTMARE
from tests.support.lockstep import follow
from tests.support.scenario import chaos
from tests.support.snapshots import of_oracle, of_table

SUPPORTED = {
    *("play", "discard", "nightmare", "door", "claim", "incantation", "put on top", "purge"),
    *("escape", "build", "tower side", "collapse", "rally"),
}
# A look-ahead assumes the answers to these, so it is checked only where they left no choice.
ASSUMED = {"which copy", "claim", "door from"}


def settled(state, decision):
    """Leave out what a look-ahead does early, or leaves to later decisions."""
    if state["drawn"] in ([NIGHTMARE], ["happy dream"]):
        state["discards"], state["drawn"] = sorted(state["discards"] + state["drawn"]), []
    if decision == "incantation":
        del state["seen"], state["order"]
    return state


class Foreseen:
    """A mixin for the oracle that holds each look-ahead against what follows."""

    foreseen_as = None

    def set_up(self):
        self.checked = []
        super().set_up()

    def ask(self, decision, options, **details):
        options = set(options)
        earlier = self.foreseen_as and self.foreseen_as[0]
        is_forced, is_spell = len(options) == 1, details.get("occasion") == "door"
        if decision in ASSUMED and not is_forced:
            self.foreseen_as = None
        elif not (
            decision in ASSUMED
            or is_spell
            or (earlier, decision) == ("incantation", "put under")
            or (earlier == decision == "put on top" and is_forced)
        ):
            self.check(decision)
        answer = super().ask(decision, options, **details)
        if is_spell and answer != "pass":
            self.foreseen_as = None
        if decision in SUPPORTED and not is_forced:
            view, option = self.last_asked
            self.foreseen_as = decision, view.after(choice_at(view, option))
        return answer

    def check(self, next_decision=None):
        if self.foreseen_as:
            (decision, after), self.foreseen_as = self.foreseen_as, None
            assert settled(of_table(after), decision) == settled(of_oracle(self), decision)
            if after.decision != NO_DECISION:
                assert DECISIONS[after.decision].name == next_decision
            self.checked += [decision, (decision, next_decision)]

    def take_top(self, count):
        self.check()
        return super().take_top(count)

    def after_door(self):
        self.check()
        super().after_door()

    def end_turn(self):
        self.check()
        super().end_turn()

    def end(self, ending):
        self.won = ending == "won"
        self.check()
        super().end(ending)


def test_after_shows_what_the_game_then_does():
    rng, checked = random.Random(1), Counter()
    everything = Rules(**PRESETS["all"].changes, nightmares=6)
    rule_sets = (everything, everything.replace(coop=True, open_hands=False, book="off"))

    def meddle(view, picked):
        # A choice is a card, so of equal cards seen it means the topmost.
        choice = choice_at(view, chaos(rng, 0.3)(view, picked))
        return next(option for option in each(view._options) if choice_at(view, option) == choice)

    for index in range(24):
        game, _ = follow("expert", rule_sets[index % 2], 1, index, meddle, Foreseen)
        checked.update(game.checked)
    assert {decision for decision in SUPPORTED if checked[decision] < 5} == set()
    assert checked["put on top", "put under"]  # a Paradoxical Prophecy
