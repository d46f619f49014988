"""Two players. `hand` is the active player's personal cards."""

from types import SimpleNamespace

from tests.oracle import cards
from tests.oracle.stepwise import PASS

SHARED = 2
SIDE = ("hand", "labyrinth", "in_series", "doors", "rallied", "stored")


class Coop:
    def set_up(self):
        self.partner = SimpleNamespace(**{pile: [] for pile in SIDE})
        self.personal_places = self.settings["hand_size"] - SHARED
        super().set_up()

    def deal(self):
        while len(self.shared) < 2 * self.personal_places + SHARED:
            card = self.draw("a fresh hand")
            (self.shared if self.is_holdable(card) else self.limbo).append(card)
        while len(self.shared) > SHARED:
            card = self.ask("draft", self.shared)
            self.shared.remove(card)
            self.hand.append(card)
            self.change_player()

    def change_player(self):
        resting = SimpleNamespace(**{pile: getattr(self, pile) for pile in SIDE})
        vars(self).update(vars(self.partner))
        self.partner, self.player = resting, 1 - self.player

    def end_turn(self):
        super().end_turn()
        self.change_player()

    def receive(self, card):
        (self.hand if len(self.hand) < self.personal_places else self.shared).append(card)

    def after_discard(self, card):
        self.offer_swap()
        super().after_discard(card)

    def offer_swap(self):
        swaps = {(own, shared) for own in self.hand for shared in self.shared if own != shared}
        given = self.ask("swap: give", [*(own for own, _ in swaps), PASS])
        if given != PASS:
            taken = self.ask("swap: take", [s for own, s in swaps if own == given], subject=given)
            self.hand[self.hand.index(given)] = taken
            self.shared[self.shared.index(taken)] = given

    def all_doors(self):
        return self.doors + self.partner.doors

    def may_decline(self):
        return True

    def may_gain(self, door):
        left_for_partner = self.doors_in_game.count(door) - self.doors.count(door) - 1
        return cards.colour(door) not in cards.COLOURS or left_for_partner >= 1

    def has_won(self):
        colours = {f"{colour} door" for colour in cards.COLOURS}
        return colours <= set(self.doors) & set(self.partner.doors) and super().has_won()
