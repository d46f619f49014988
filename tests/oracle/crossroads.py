"""Crossroads and Dead Ends."""

from tests.oracle import cards
from tests.oracle.stepwise import ACCEPT, PASS

DEAD_END = "dead end"
ADDED = ["crossroad sun"] * 3 + ["crossroad moon"] * 2 + ["crossroad key"]


def is_crossroad(card):
    return cards.colour(card) == "crossroad"


class Crossroads:
    def added_cards(self):
        return super().added_cards() + ADDED + [DEAD_END] * self.settings["dead_ends"]

    def is_holdable(self, card):
        return card == DEAD_END or super().is_holdable(card)

    def usable(self):
        return [card for card in super().usable() if card != DEAD_END]

    def opens(self, key, door):
        return is_crossroad(key) or super().opens(key, door)

    def may_play(self, card):
        if self.settings["crossroads"] == "hard" and is_crossroad(card) and self.run_length() != 1:
            return False
        return super().may_play(card)

    def may_form_series(self, run):
        wild = [place for place, card in enumerate(run) if is_crossroad(card)]
        if len(wild) > 1 or (self.settings["crossroads"] == "hard" and wild not in ([], [1])):
            return False
        return len({cards.colour(card) for card in run if not is_crossroad(card)}) <= 1

    def special_action(self):
        if self.ask("escape", [ACCEPT, PASS] if self.usable() else [ACCEPT]) == PASS:
            return super().special_action()
        self.replace_hand()
        return True
