"""The Little Incubus."""

from tests.oracle import cards

CHARGES = {"apprentice": 1, "true-dreamwalker": 2}


class Incubus:
    def set_up(self):
        self.charge, self.is_ready = [], self.settings["incubus"] == "new-dreamwalker"
        super().set_up()

    def special_action(self):
        needed = CHARGES.get(self.settings["incubus"])
        if not needed or self.is_ready or sum(map(cards.is_location, self.deck)) < needed:
            return False
        if not self.agrees("charge incubus"):
            return False
        while len(self.charge) < needed:
            [card] = self.take_top(1)
            (self.charge if cards.is_location(card) else self.limbo).append(card)
        self.is_ready = True
        self.pay_penalty()
        return True

    def cancel_nightmare(self):
        if not (self.is_ready and self.agrees("use incubus")):
            return False
        self.discards += [*self.charge, self.take_drawn()]
        self.charge, self.is_ready = [], False
        return True
