"""Looking at cards of the deck and putting them back, and who then knows their places."""

from tests.oracle.base import Game


class KnownDeck(Game):
    def __init__(self, settings, shuffle, decide):
        super().__init__(settings, shuffle, decide)
        self.seen = []  # lifted off the deck to be looked at
        self.seen_by = []  # for each card of the deck, the player who knows its place, or None
        self.player = 0

    def forget_order(self):
        self.seen_by = [None] * len(self.deck)

    def shuffle(self):
        super().shuffle()
        self.forget_order()

    def take_top(self, count):
        del self.seen_by[:count]
        return super().take_top(count)

    def pull(self, card):
        self.deck.remove(card)
        self.forget_order()

    def look(self, count):
        self.seen = self.take_top(count)

    def pick_seen(self, decision):
        return self.seen.pop(self.ask(decision, range(len(self.seen))))

    def insert(self, place, card):
        self.deck.insert(place, card)
        self.seen_by.insert(place, self.player)

    def put_on_top(self, decision="put on top"):
        for place in range(len(self.seen)):
            self.insert(place, self.pick_seen(decision))

    def put_under(self):
        while self.seen:
            self.insert(len(self.deck), self.pick_seen("put under"))
