"""The promo Dreams. Cards that are revealed stay in the deck until they are moved."""

from tests.oracle import cards

DREAMS = ("sphinx", "diver", "confusion")


class Promos:
    def added_cards(self):
        return super().added_cards() + [d for d in DREAMS for _ in range(self.settings[d])]

    def meet_dream(self, dream):
        if dream not in DREAMS:
            super().meet_dream(dream)
        elif getattr(self, dream)():
            super().meet_dream(cards.NIGHTMARE)
        else:
            self.discards.append(self.take_drawn())

    def reveal_bottom(self, count):
        count = min(count, len(self.deck))
        self.seen_by[len(self.deck) - count :] = [self.player] * count
        return self.deck[len(self.deck) - count :]

    def lift(self, card, first):
        """Take the first copy of a card from a place of the deck downwards."""
        place = self.deck.index(card, first)
        del self.deck[place], self.seen_by[place]

    def reorder_bottom(self, count):
        first = len(self.deck) - count
        for left in range(count, 0, -1):
            card = self.ask("move", self.deck[first : first + left])
            self.lift(card, first)
            self.insert(len(self.deck), card)

    def sphinx(self):
        names = [*cards.COLOURS, "moon", "key", *["glyph"] * self.settings["glyphs"]]
        named, five = self.ask("choose", names), self.reveal_bottom(5)
        wild = {"crossroad", "oniverse"} if named in cards.COLOURS else set()
        if not any({named, *wild} & set(card.split()) for card in five):
            self.reorder_bottom(len(five))
            self.replace_hand()
            return
        card = self.ask("move", five)
        self.lift(card, len(self.deck) - len(five))
        self.insert(0, card)
        self.reorder_bottom(len(five) - 1)

    def diver(self):
        """True if it has met a Nightmare."""
        for depth in range(1, len(self.deck) + 1):
            latest, *_ = self.reveal_bottom(depth)
            if latest == cards.NIGHTMARE:
                self.reorder_bottom(depth)
                return True
            may_go_on = depth < len(self.deck)
            if not may_go_on or self.ask("choose", ["put it on top", "dive on"]) != "dive on":
                self.lift(latest, len(self.deck) - depth)
                self.insert(0, latest)
                self.reorder_bottom(depth - 1)
                break
        return False

    def confusion(self):
        while self.in_hand():
            card = self.ask("move", self.in_hand())
            self.take(card, ("own", "shared"))
            self.insert(len(self.deck), card)
        self.fresh_hand()
