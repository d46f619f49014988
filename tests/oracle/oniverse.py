"""The Door to the Oniverse, and the Denizens."""

from collections import Counter

from tests.oracle import cards
from tests.oracle.stepwise import PASS

DOOR, CHAOS, KEEPER = "oniverse door", "chromatic chaos", "treasure keeper"


def locations(pile):
    return list(filter(cards.is_location, pile))


class Oniverse:
    def set_up(self):
        self.unused = list((Counter(cards.DENIZENS * 2) - Counter(self.dealt.denizens)).elements())
        assert len(self.dealt.denizens) == self.settings["denizens"] == 16 - len(self.unused)
        super().set_up()

    def added_cards(self):
        return [*super().added_cards(), DOOR, *self.dealt.denizens]

    def meet_dream(self, dream):
        if dream not in cards.DENIZENS:
            super().meet_dream(dream)
        elif (price := self.ask("rally", [*self.usable(), PASS])) == PASS:
            self.discards.append(self.take_drawn())
        else:
            self.throw_away(price)
            self.rallied.append(self.take_drawn())

    def spend(self, denizen):
        self.rallied.remove(denizen)
        self.discards.append(denizen)
        self.report("denizen", which=denizen)

    def repeats(self, card):
        return self.labyrinth and cards.kind(card) == cards.kind(self.labyrinth[-1])

    def symbol_allows(self, card):
        return "architect" in self.rallied or not self.repeats(card)

    def lay(self, card):
        if self.repeats(card):
            self.spend("architect")
        super().lay(card)

    def sought(self, door):
        return [*super().sought(door), DOOR]

    def claimable(self, door):
        return self.doors_in_game if CHAOS in self.rallied else super().claimable(door)

    def claim(self, door, series_door):
        if door not in self.sought(series_door):
            self.spend(CHAOS)
        super().claim(door, series_door)

    def opens(self, key, door):
        return door == DOOR or super().opens(key, door)

    def keys_for(self, door):
        return self.keys() if CHAOS in self.rallied else super().keys_for(door)

    def spend_key(self, key, door):
        super().spend_key(key, door)
        if not self.opens(key, door):
            self.spend(CHAOS)

    def cancel_nightmare(self):
        if "mirror" not in self.rallied or not self.agrees("use mirror"):
            return super().cancel_nightmare()
        self.spend("mirror")
        self.limbo.append(self.take_drawn())
        return True

    def special_action(self):
        has_room = self.rallied.count(KEEPER) > len(self.stored)
        card = self.ask("store", [*self.in_hand(), PASS]) if has_room else PASS
        if card == PASS:
            return super().special_action()
        self.take(card, ("own", "shared"))
        self.stored.append(card)
        return True

    def take(self, card, *sources):
        if super().take(card, *sources) == "stored":
            self.spend(KEEPER)

    def prepare(self):
        has_effect = {
            "cyclobot": locations(self.in_hand()) and locations(self.discards),
            "squirrel spies": self.deck,
            "harpoon hunter": self.deck,
            "hammer bird": self.labyrinth and cards.colour(self.labyrinth[-1]) in cards.COLOURS,
        }
        denizen = self.ask("use denizen", [*filter(has_effect.get, self.rallied), PASS])
        if denizen == PASS:
            return super().prepare()
        self.spend(denizen)
        getattr(self, denizen.replace(" ", "_"))()
        return True

    def cyclobot(self):
        given = self.ask("trade: give", locations(self.in_hand()))
        taken = self.ask("trade: take", locations(self.discards), subject=given)
        self.take(given, ("own", "shared"))
        self.discards[self.discards.index(taken)] = given
        self.receive(taken)

    def squirrel_spies(self):
        self.look(5)
        self.put_on_top()

    def harpoon_hunter(self):
        self.look(5)
        self.discards += [card for card in self.seen if card == cards.NIGHTMARE]
        self.seen = [card for card in self.seen if card != cards.NIGHTMARE]
        self.put_under()

    def hammer_bird(self):
        colour = cards.colour(self.labyrinth[-1])
        while self.labyrinth and cards.colour(self.labyrinth[-1]) == colour:
            self.discards.append(self.labyrinth.pop())
            self.in_series.pop()
