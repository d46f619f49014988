"""The Dreamcatchers."""

from tests.oracle.stepwise import ACCEPT, PASS

LOST_DREAM = "lost dream"


class Dreamcatchers:
    def set_up(self):
        self.catchers = [[], [], [], []]
        is_hard = self.settings["dreamcatchers"] == "hard"
        self.failsafe_books = 0 if is_hard else self.settings["failsafe_books"]
        super().set_up()

    def added_cards(self):
        return super().added_cards() + [LOST_DREAM] * self.settings["lost_dreams"]

    def caught(self):
        return [card for catcher in self.catchers for card in catcher]

    def loaded(self):
        return {f"catcher {n}": catcher for n, catcher in enumerate(self.catchers, 1) if catcher}

    def has_won(self):
        return self.caught().count(LOST_DREAM) == self.settings["lost_dreams"] and super().has_won()

    def meet_dream(self, dream):
        if dream == LOST_DREAM:
            self.limbo.append(self.take_drawn())
        else:
            super().meet_dream(dream)

    def end_turn(self):
        if self.limbo and [] in self.catchers:
            self.catchers[self.catchers.index([])], self.limbo = self.limbo, []
            self.check_win()
        elif self.limbo:
            self.overload()

    def overload(self):
        if len(self.catchers) == 1:
            self.end("last dreamcatcher lost")
        self.deck += self.caught()
        self.catchers = [[] for _ in self.catchers[1:]]
        self.return_limbo()

    def offer_freeing(self, decision, others=(PASS,)):
        """True if a shuffle must follow."""
        loaded = self.loaded()
        choice = self.ask(decision, [*loaded, *others])
        if choice in loaded:
            self.deck += loaded[choice]
            loaded[choice].clear()
        return choice != PASS

    def prepare(self):
        if not (self.failsafe_books and self.offer_freeing("failsafe book")):
            return super().prepare()
        self.failsafe_books -= 1
        self.shuffle()
        return True

    def end_search(self):
        self.offer_freeing("free")

    def end_fruitless_search(self):
        is_known = any(player is not None for player in self.seen_by)
        if self.offer_freeing("free", [PASS, ACCEPT] if is_known else [PASS]):
            self.shuffle()
        else:
            super().end_fruitless_search()

    def within_reach(self):
        return super().within_reach() + self.caught()

    def collect(self, door):
        piles = self.loaded() | {"deck": self.deck}
        source = self.ask("door from", [one for one in piles if door in piles[one]], subject=door)
        if source == "deck":
            super().collect(door)
        else:
            piles[source].remove(door)
            self.gain(door)
