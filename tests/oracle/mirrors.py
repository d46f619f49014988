"""The Mirrors. Each card that a reward takes from the deck is a search of its own."""

from tests.oracle import cards
from tests.oracle.stepwise import PASS

NAMES = ("red", "blue", "green", "brown", "key", "glyph", "sun", "moon", "rainbow")
GOALS = ("sun", "moon", "rainbow")
FOR_GOOD = "lost dream"  # like a Door, it never comes back from the discard pile


class Mirrors:
    def set_up(self):
        self.under = {name: [] for name in NAMES if self.settings.get(f"{name}_mirror")}
        self.explored = set()
        super().set_up()

    def has_won(self):
        return super().has_won() and not self.goals_open()

    def goals_open(self):
        return [name for name in GOALS if name in self.under and name not in self.explored]

    def end(self, ending):
        if ending.startswith("every Door held") and self.goals_open():
            ending = f"every Door held, but not the {self.goals_open()[0]} mirror"
        super().end(ending)

    def fits(self, mirror, card, beside):
        if not cards.is_location(card):
            return False
        is_wild = cards.colour(card) == "crossroad"
        if mirror == "rainbow":
            return is_wild or cards.colour(card) not in map(cards.colour, beside)
        return mirror in (cards.kind(card), cards.colour(card)) or (
            is_wild and mirror in cards.COLOURS
        )

    def takes_two(self, mirror):
        hand, under = self.in_hand(), self.under[mirror]
        return any(
            self.fits(mirror, first, under) and self.fits(mirror, second, [*under, first])
            for place, first in enumerate(hand)
            for second in hand[place + 1 :]
        )

    def special_action(self):
        for mirror, under in self.under.items():
            if mirror in self.explored or not self.takes_two(mirror):
                continue
            if self.ask("offer action", [f"fill the {mirror} mirror", PASS]) == PASS:
                continue
            for _ in range(2):
                card = self.ask("move", [c for c in self.in_hand() if self.fits(mirror, c, under)])
                self.take(card, ("own", "shared"))
                under.append(card)
            if len(under) == 4:
                getattr(self, f"reward_{mirror}", lambda: None)()
                self.discards += under
                under.clear()
                self.explored.add(mirror)
                self.check_win()
            return True
        return super().special_action()

    def search_for(self, wanted, pile):
        options = [card for card in self.deck if wanted(card)]
        card = self.ask("move", options) if options else None
        self.end_search()
        if card:
            self.pull(card)
        self.shuffle()
        pile += [card] * bool(card)
        return card

    def fetch_door(self, only=None):
        doors = [
            d for d in self.deck if cards.is_door(d) and self.may_gain(d) and only in (None, d)
        ]
        if not doors:
            return self.search_for(lambda card: False, [])
        door = self.ask("move", doors)
        self.pause("door", subject=door)
        self.pull(door)
        self.gain(door)
        self.end_search()
        self.shuffle()
        self.after_door()
        return door

    def reward_red(self):
        picked = [self.search_for(lambda card: True, self.under["red"]) for _ in range(2)]
        for card in filter(None, reversed(picked)):
            self.under["red"].remove(card)
            self.insert(0, card)

    def reward_blue(self):
        for _ in range(2):
            if options := [c for c in self.discards if not cards.is_door(c) and c != FOR_GOOD]:
                card = self.ask("move", options)
                self.discards.remove(card)
                self.insert(0, card)

    def reward_green(self):
        self.search_for(lambda card: card == cards.NIGHTMARE, self.discards)

    def reward_brown(self):
        self.fetch_door()

    def reward_key(self):
        self.reward_green()
        self.reward_green()
        if door := self.fetch_door():
            self.fetch_door(door)

    def reward_glyph(self):
        for _ in range(3):
            self.fetch_door()
