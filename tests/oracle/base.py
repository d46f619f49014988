"""The solo base game and its house rules."""

from tests.oracle import cards
from tests.oracle.cards import NIGHTMARE


class GameOver(Exception):
    pass


class Game:
    """One game. Chance and choice come from outside.

    `shuffle(deck)` returns the same cards in a new order, top first.
    `decide(game, decision, options)` returns an option, and is not called when there is only one:

        turn       ("play", card), ("discard", card)
        door       ("open", key), ("decline",)
        nightmare  ("key", card), ("door", card), ("reveal",), ("hand",)
        prophecy   ("drop", position); the answer may add the other positions in their new order
    """

    def __init__(self, settings, shuffle, decide):
        self.settings = settings
        self.shuffler = shuffle
        self.decider = decide
        self.deck = cards.full_deck(settings)
        self.known = 0  # how many of the top cards the player has seen
        self.hand = []
        self.labyrinth = []
        self.spent = 0  # the Labyrinth's length when the last series was completed
        self.doors = []
        self.limbo = []
        self.discards = []
        self.drawn = None  # the Door or Nightmare being resolved
        self.turns = 0
        self.penalties = []
        self.won = False
        self.events = []

    def run(self):
        try:
            self.set_up()
            while True:
                self.take_turn()
        except GameOver:
            self.report("end", won=self.won, doors=len(self.doors), turns=self.turns)
        return self

    def set_up(self):
        self.shuffle()
        self.fresh_hand()
        self.return_limbo()

    def take_turn(self):
        self.act()
        self.refill()
        self.return_limbo()

    def report(self, event, **fields):
        self.events.append({"event": event, **fields})

    def ask(self, decision, options):
        return options[0] if len(options) == 1 else self.decider(self, decision, options)

    # The deck

    def shuffle(self):
        self.deck = list(self.shuffler(list(self.deck)))
        self.known = 0
        self.report("shuffle")

    def take_top(self, count):
        taken, self.deck = self.deck[:count], self.deck[count:]
        self.known = max(0, self.known - count)
        return taken

    def draw(self):
        if not self.deck:
            raise GameOver
        [card] = self.take_top(1)
        self.report("draw", card=card)
        return card

    def return_limbo(self):
        if self.limbo:
            self.deck += self.limbo
            self.limbo = []
            self.shuffle()

    # The hand

    def hand_is_full(self):
        return len(self.hand) >= self.settings["hand_size"]

    def keys(self):
        return cards.distinct(filter(cards.is_key, self.hand))

    def throw_away(self, card):
        self.hand.remove(card)
        self.discards.append(card)

    def fresh_hand(self):
        while not self.hand_is_full():
            card = self.draw()
            (self.hand if cards.is_location(card) else self.limbo).append(card)

    # Phase 1

    def actions(self):
        held = cards.distinct(self.hand)
        plays = [("play", card) for card in held if self.may_play(card)]
        return plays + [("discard", card) for card in held]

    def may_play(self, card):
        return not self.labyrinth or cards.kind(card) != cards.kind(self.labyrinth[-1])

    def act(self):
        action, card = self.ask("turn", self.actions())
        self.turns += 1
        self.report(action, card=card)
        {"play": self.play, "discard": self.discard}[action](card)

    def play(self, card):
        self.hand.remove(card)
        self.labyrinth.append(card)
        if self.run_length() == self.settings["series_length"]:
            self.spent = len(self.labyrinth)
            self.search(f"{cards.colour(card)} door")

    def run_length(self):
        """Cards of one colour that end the Labyrinth and belong to no earlier series."""
        length = 0
        for card in reversed(self.labyrinth[self.spent :]):
            if cards.colour(card) != cards.colour(self.labyrinth[-1]):
                break
            length += 1
        return length

    def search(self, door):
        if door in self.deck:
            self.deck.remove(door)
            self.known = 0
            self.gain(door, "series")
            self.shuffle()
        elif self.settings["shuffle_after_failed_search"]:
            self.shuffle()

    def gain(self, door, by):
        self.doors.append(door)
        self.report("door", card=door, by=by)
        if self.has_won():
            self.won = True
            raise GameOver

    def has_won(self):
        return len(self.doors) == len(cards.COLOURS) * self.settings["doors_per_colour"]

    def discard(self, card):
        self.throw_away(card)
        if cards.is_key(card) and self.deck:
            self.prophecy()

    def foreseen(self):
        return self.deck[: self.settings["prophecy_size"]]

    def prophecy(self):
        seen = self.foreseen()
        self.known = max(self.known, len(seen))
        _, dropped, *kept = self.ask("prophecy", [("drop", at) for at in range(len(seen))])
        kept = kept or [at for at in range(len(seen)) if at != dropped]
        order = [seen[at] for at in kept]
        self.deck[: len(seen)] = order
        self.known -= 1
        self.discards.append(seen[dropped])
        self.report("prophecy", seen=seen, discarded=seen[dropped], order=order)

    # Phase 2

    def refill(self):
        while not self.hand_is_full():
            self.resolve(self.draw())

    def resolve(self, card):
        if cards.is_location(card):
            self.hand.append(card)
            return
        self.drawn = card
        if cards.is_door(card):
            self.meet_door(card)
        else:
            self.meet_nightmare()

    def opens(self, key, door):
        return self.settings["any_key_opens_door"] or cards.colour(key) == cards.colour(door)

    def meet_door(self, door):
        options = [("open", key) for key in self.keys() if self.opens(key, door)]
        choice = self.ask("door", [*options, ("decline",)])
        self.drawn = None
        if choice == ("decline",):
            self.limbo.append(door)
        else:
            self.throw_away(choice[1])
            self.gain(door, "key")

    def payable(self):
        options = [("key", key) for key in self.keys()]
        options += [("door", door) for door in cards.distinct(self.doors)]
        options += [("reveal",), ("hand",)]
        allowed = [option for option in options if option[0] in self.settings["penalties"]]
        preferred = self.settings["preferred_penalty"]
        return [option for option in allowed if option[0] == preferred] or allowed

    def meet_nightmare(self):
        penalty, *card = self.ask("nightmare", self.payable())
        self.penalties.append(penalty)
        getattr(self, f"pay_{penalty}")(*card)
        self.discards.append(NIGHTMARE)
        self.drawn = None

    def pay_key(self, key):
        self.report("nightmare", penalty="key", card=key)
        self.throw_away(key)

    def pay_door(self, door):
        self.report("nightmare", penalty="door", card=door)
        self.doors.remove(door)
        self.limbo.append(door)

    def pay_reveal(self):
        revealed = self.take_top(self.settings["reveal_size"])
        self.report("nightmare", penalty="reveal", revealed=revealed)
        for card in revealed:
            (self.discards if cards.is_location(card) else self.limbo).append(card)

    def pay_hand(self):
        self.report("nightmare", penalty="hand")
        for card in list(self.hand):
            self.throw_away(card)
        self.fresh_hand()
