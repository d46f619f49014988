"""The Glyphs."""

from tests.oracle import cards
from tests.oracle.stepwise import PASS


class Glyphs:
    def added_cards(self):
        kinds = ("glyph", "glyph", "door")
        return super().added_cards() + [f"{c} {kind}" for c in cards.COLOURS for kind in kinds]

    def after_discard(self, card):
        if cards.kind(card) == "glyph" and self.deck:
            self.incantation()
        super().after_discard(card)

    def incantation(self):
        self.look(5)
        doors = [at for at, c in enumerate(self.seen) if cards.is_door(c) and self.may_gain(c)]
        place = self.ask("incantation", [*doors, PASS])
        if place != PASS:
            self.drawn = self.seen.pop(place)
        self.put_under()
        if place != PASS:
            self.gain_drawn()
