"""The Book of Steps Lost and Found. A Goal is written as the Door that meets it."""

from tests.oracle import cards
from tests.oracle.stepwise import PASS

PARADOX, PLANNING, PUNISHMENT = "paradoxical prophecy", "parallel planning", "powerful punishment"
COSTS = {
    "on": {PARADOX: 5, PLANNING: 7, PUNISHMENT: 10},
    "hard": {PARADOX: 6, PLANNING: 9, PUNISHMENT: 12},
}


class Book:
    def set_up(self):
        self.goals, self.met, self.removed = list(self.dealt.goals), set(), []
        assert sorted(self.goals) == sorted(filter(cards.is_door, self.deck))
        super().set_up()

    def unmet(self):
        return [place for place in range(len(self.goals)) if place not in self.met]

    def pick_goal(self, decision, places):
        words = {f"goal {place + 1}": place for place in places}
        return words[self.ask(decision, words)]

    def may_decline(self):
        return True

    def gain(self, door):
        first = self.unmet()[0]
        if self.goals[first] == door:
            self.met.add(first)
            super().gain(door)
        else:
            self.limbo.append(door)

    def give_up(self, door, doors):
        super().give_up(door, doors)
        met = [self.goals[place] for place in sorted(self.met)]
        met.remove(door)
        self.goals = [*met, door, *(self.goals[place] for place in self.unmet())]
        self.met = set(range(len(met)))

    def out_of_play(self):
        return super().out_of_play() + self.removed

    def cancel_nightmare(self):
        return self.pause("nightmare") or super().cancel_nightmare()

    def pause(self, occasion, **details):
        """True if a spell has discarded the Nightmare."""
        costs = COSTS[self.settings["book"]]
        while True:
            has_effect = {
                PARADOX: self.deck,
                PLANNING: len({self.goals[place] for place in self.unmet()}) > 1,
                PUNISHMENT: occasion == "nightmare",
            }
            spells = [s for s in costs if has_effect[s] and costs[s] <= len(self.discards)]
            spell = self.ask("cast", [*spells, PASS], occasion=occasion, **details)
            if spell == PASS:
                return False
            self.pay_for_spell(costs[spell])
            if spell == PUNISHMENT:
                self.discards.append(self.take_drawn())
                return True
            (self.paradoxical_prophecy if spell == PARADOX else self.parallel_planning)()

    def pay_for_spell(self, cost):
        can_matter = self.settings["oniverse"] or self.settings["premonitions"]
        for _ in range(cost):
            options = cards.distinct(self.discards)
            card = self.ask("pay for spell", options if can_matter else options[:1])
            self.discards.remove(card)
            self.removed.append(card)

    def paradoxical_prophecy(self):
        self.seen = self.deck[-5:]
        del self.deck[-5:], self.seen_by[-5:]
        self.insert(0, self.pick_seen("put on top"))
        self.put_under()

    def parallel_planning(self):
        goals, first = self.goals, self.pick_goal("swap goal", self.unmet())
        others = [place for place in self.unmet() if goals[place] != goals[first]]
        second = self.pick_goal("swap goal with", others)
        goals[first], goals[second] = goals[second], goals[first]
