"""Happy Dreams and Dark Premonitions."""

from tests.oracle import cards
from tests.oracle.stepwise import PASS

HAPPY_DREAM = "happy dream"


class Premonitions:
    def set_up(self):
        self.face_up, self.hidden = [], 8
        assert len(set(self.dealt.premonitions)) == len(self.dealt.premonitions)
        self.turn_up(self.settings["premonitions_face_up"])
        super().set_up()

    def added_cards(self):
        return super().added_cards() + [HAPPY_DREAM] * self.settings["happy_dreams"]

    def turn_up(self, count):
        for _ in range(min(count, self.hidden)):
            self.face_up.append(self.dealt.premonitions[8 - self.hidden])
            self.hidden -= 1

    def may_decline(self):
        return True

    def due(self):
        doors = self.all_doors()
        held = {colour: doors.count(f"{colour} door") for colour in cards.COLOURS}
        is_met = {f"two {colour}": count >= 2 for colour, count in held.items()} | {
            "a pair": max(held.values()) >= 2,
            "three doors": len(doors) >= 3,
            "every colour": min(held.values()) >= 1,
            "five doors": len(doors) >= 5,
        }
        return [premonition for premonition in self.face_up if is_met[premonition]]

    def after_door(self):
        while self.due():
            premonition = self.ask("premonition", self.due())
            self.face_up.remove(premonition)
            self.report("premonition", which=premonition)
            getattr(self, premonition.replace(" ", "_"))()

    def strip_deck(self, doomed):
        for card in doomed:
            self.pull(card)
            self.discards.append(card)

    def two_red(self):
        self.strip_deck([c for c in self.deck if cards.is_location(c) and cards.colour(c) == "red"])
        self.shuffle()

    def two_blue(self):
        for _ in range(2):
            if keys := list(filter(cards.is_key, self.deck)):
                self.strip_deck([self.ask("forfeit key", keys)])
        self.shuffle()

    def two_green(self):
        if cards.NIGHTMARE in self.discards:
            self.discards.remove(cards.NIGHTMARE)
            self.limbo.append(cards.NIGHTMARE)

    def two_brown(self):
        self.forfeit(self.all_doors())

    def a_pair(self):
        self.forfeit([door for door in self.all_doors() if self.all_doors().count(door) >= 2])

    def three_doors(self):
        self.replace_hand()
        self.turn_up(1)

    def every_colour(self):
        self.strip_deck([card for card in self.deck if card == HAPPY_DREAM])
        self.shuffle()

    def five_doors(self):
        self.turn_up(2)

    def forfeit(self, doors):
        door = self.ask("forfeit door", doors)
        piles = {
            "own": self.doors,
            "partner's": self.partner.doors if self.settings["coop"] else [],
        }
        owner = self.ask("which copy", [one for one in piles if door in piles[one]], subject=door)
        self.give_up(door, piles[owner])

    def meet_dream(self, dream):
        if dream != HAPPY_DREAM:
            super().meet_dream(dream)
            return
        targets = {"banish": self.face_up, "foresee": self.deck, "fetch": self.deck}
        if effects := [effect for effect in targets if targets[effect]]:
            getattr(self, self.ask("happy dream", effects))()
        self.discards.append(self.take_drawn())

    def banish(self):
        self.face_up.remove(self.ask("banish", self.face_up))

    def foresee(self):
        self.look(7)
        while (place := self.ask("purge", [*range(len(self.seen)), PASS])) != PASS:
            self.discards.append(self.seen.pop(place))
        self.put_on_top()

    def fetch(self):
        card = self.ask("fetch", self.deck)
        self.end_search()
        self.pull(card)
        self.shuffle()
        self.insert(0, card)
