"""The Towers."""

from itertools import pairwise

from tests.oracle import cards
from tests.oracle.stepwise import PASS

PRINTED_EDGES = {
    "red": ("sun+moon/moon", "sun/moon", "/moon"),
    "blue": ("moon/sun+moon", "moon/moon", "moon/"),
    "green": ("sun/sun+moon", "sun/sun", "sun/"),
    "brown": ("sun+moon/sun", "moon/sun", "/sun"),
}
EDGES = {
    f"{colour} tower {number}": [set(edge.split("+")) - {""} for edge in edges.split("/")]
    for colour, printed in PRINTED_EDGES.items()
    for number, edges in enumerate(printed, 3)
}


def is_legal(row):
    return not any(EDGES[left][1] & EDGES[right][0] for left, right in pairwise(row))


class Towers:
    def set_up(self):
        self.towers = []
        super().set_up()

    def added_cards(self):
        return super().added_cards() + list(EDGES)

    def is_holdable(self, card):
        return card in EDGES or super().is_holdable(card)

    def is_lost_when_revealed(self, card):
        return card in EDGES or super().is_lost_when_revealed(card)

    def has_set(self):
        colours = [cards.colour(tower) for tower in self.towers]
        return any(len(set(colours[at : at + 4])) == 4 for at in range(len(colours)))

    def has_won(self):
        return self.has_set() and super().has_won()

    def rows_with(self, tower):
        rows = {"right": [*self.towers, tower]}
        if self.towers:
            rows["left"] = [tower, *self.towers]
        return {side: row for side, row in rows.items() if is_legal(row)}

    def special_action(self):
        fitting = [card for card in self.usable() if card in EDGES and self.rows_with(card)]
        tower = self.ask("build", [*fitting, PASS])
        if tower == PASS:
            return super().special_action()
        self.take(tower)
        rows = self.rows_with(tower)
        self.towers = rows[self.ask("tower side", rows, subject=tower)]
        self.check_win()
        return True

    def after_discard(self, card):
        if card in EDGES:
            self.look(int(card[-1]))
            self.put_on_top()
        super().after_discard(card)

    def dismiss_nightmare(self):
        if not self.towers or (self.has_set() and self.settings["towers"] != "hard"):
            super().dismiss_nightmare()
            return
        loose = [one for one in self.towers if is_legal([t for t in self.towers if t != one])]
        tower = self.ask("collapse", [*loose, PASS])
        if tower == PASS:
            self.limbo.append(self.take_drawn())
            return
        super().dismiss_nightmare()
        self.towers.remove(tower)
        self.discards.append(tower)
        self.check_win()
