"""The base game in single steps, each of which a module can extend."""

from tests.oracle import cards
from tests.oracle.base import GameOver
from tests.oracle.known_deck import KnownDeck

PASS, ACCEPT = "pass", "accept"


class Stepwise(KnownDeck):
    """`decide(game, decision, options, details)` returns an option: a word, or a place in `seen`.

    `details` may give the `subject`, the card that a decision is about, and a spell's `occasion`.
    """

    def __init__(self, settings, shuffle, decide, dealt):
        super().__init__(settings, shuffle, decide)
        self.dealt = dealt
        self.shared, self.stored, self.rallied = [], [], []
        self.in_series = []  # for each card of the Labyrinth
        self.ending = None
        self.deck += self.added_cards()

    def added_cards(self):
        return []

    def ask(self, decision, options, **details):
        options = set(options)
        return (
            options.pop() if len(options) == 1 else self.decider(self, decision, options, details)
        )

    def agrees(self, decision):
        return self.ask(decision, [ACCEPT, PASS]) == ACCEPT

    def take_turn(self):
        self.turns += 1
        self.pause("action")
        while self.prepare():
            self.pause("action")
        if not self.special_action():
            self.act()
        if not self.hand_is_full():
            self.pause("refill")
        self.refill()
        self.end_turn()

    def end_turn(self):
        self.return_limbo()

    def pause(self, occasion, **details):
        """A moment for spells."""

    def prepare(self):
        """Do one thing that comes before the action, and say whether anything was done."""
        return False

    def special_action(self):
        return False

    def end(self, ending):
        self.ending, self.won = ending, ending == "won"
        raise GameOver

    def check_win(self):
        if self.has_won():
            self.end("won")

    def has_won(self):
        return self.holds_every_door()

    def holds_every_door(self):
        return sorted(self.all_doors()) == self.doors_in_game

    def set_up(self):
        self.doors_in_game = sorted(filter(cards.is_door, self.deck))
        self.shuffle()
        self.deal()
        self.return_limbo()

    def deal(self):
        self.fresh_hand()

    def out_of_play(self):
        return self.discards

    def draw(self, purpose="a refill"):
        if self.deck:
            return super().draw()
        if any(map(cards.is_door, self.out_of_play())):
            self.end("a Door was discarded")
        if self.holds_every_door():
            self.end("every Door held, but another goal unmet")
        return self.end(f"deck ran out in {purpose}")

    # The hand

    def in_hand(self):
        return self.hand + self.shared

    def usable(self):
        return self.in_hand() + self.stored

    def keys(self):
        return cards.distinct(filter(cards.is_key, self.usable()))

    def hand_is_full(self):
        return len(self.in_hand()) >= self.settings["hand_size"]

    def is_holdable(self, card):
        return cards.is_location(card)

    def receive(self, card):
        self.hand.append(card)

    def take(self, card, sources=("own", "shared", "stored")):
        piles = {"own": self.hand, "shared": self.shared, "stored": self.stored}
        source = self.ask("which copy", [s for s in sources if card in piles[s]], subject=card)
        piles[source].remove(card)
        return source

    def throw_away(self, card):
        self.take(card)
        self.discards.append(card)

    def fresh_hand(self):
        while not self.hand_is_full():
            card = self.draw("a fresh hand")
            (self.receive if self.is_holdable(card) else self.limbo.append)(card)

    def replace_hand(self):
        self.discards += self.in_hand()
        self.hand, self.shared = [], []
        self.fresh_hand()

    # Phase 1

    def act(self):
        locations = filter(cards.is_location, self.usable())
        card = self.ask("play", [*filter(self.may_play, locations), PASS])
        if card == PASS:
            card = self.ask("discard", self.usable())
            self.throw_away(card)
            self.after_discard(card)
        else:
            self.take(card)
            self.lay(card)

    def may_play(self, card):
        return self.symbol_allows(card)

    def symbol_allows(self, card):
        return super().may_play(card)

    def after_discard(self, card):
        if cards.is_key(card) and self.deck:
            self.look(self.settings["prophecy_size"])
            self.discards.append(self.pick_seen("prophecy discard"))
            self.put_on_top("prophecy order")

    def may_form_series(self, run):
        return len(set(map(cards.colour, run))) == 1

    def run_length(self):
        lengths = range(1, min(len(self.labyrinth), self.settings["series_length"]) + 1)
        unused = (length for length in lengths if not any(self.in_series[-length:]))
        return max((n for n in unused if self.may_form_series(self.labyrinth[-n:])), default=0)

    def lay(self, card):
        self.labyrinth.append(card)
        self.in_series.append(False)
        length = self.settings["series_length"]
        if self.run_length() == length:
            self.in_series[-length:] = [True] * length
            [colour] = set(map(cards.colour, self.labyrinth[-length:])) & set(cards.COLOURS)
            self.search(f"{colour} door")

    # Doors

    def all_doors(self):
        return self.doors

    def may_gain(self, door):
        return True

    def may_decline(self):
        return False

    def sought(self, door):
        """The Doors that a series of this Door's colour looks for."""
        return [door]

    def claimable(self, door):
        return self.sought(door)

    def within_reach(self):
        return self.deck

    def search(self, door):
        is_fruitless = not any(self.may_gain(d) and d in self.deck for d in self.sought(door))
        options = [d for d in self.claimable(door) if self.may_gain(d) and d in self.within_reach()]
        choice = self.ask("claim", options + [PASS] * (is_fruitless or self.may_decline()))
        if choice != PASS:
            self.claim(choice, door)
        elif is_fruitless:
            self.end_fruitless_search()

    def claim(self, door, series_door):
        self.pause("door", subject=door)
        self.collect(door)
        self.after_door()

    def collect(self, door):
        self.pull(door)
        self.gain(door)
        self.end_search()
        self.shuffle()

    def end_search(self):
        """The moment before the shuffle that ends a search."""

    def end_fruitless_search(self):
        if self.settings["shuffle_after_failed_search"]:
            self.shuffle()

    def gain(self, door):
        self.doors.append(door)
        self.check_win()

    def gain_drawn(self):
        self.pause("door", subject=self.drawn)
        self.gain(self.take_drawn())
        self.after_door()

    def after_door(self):
        """A Door has been gained, and has not won the game."""

    def give_up(self, door, doors):
        doors.remove(door)
        self.limbo.append(door)

    # Phase 2

    def take_drawn(self):
        card, self.drawn = self.drawn, None
        return card

    def resolve(self, card):
        if self.is_holdable(card):
            self.receive(card)
            return
        self.drawn = card
        (self.meet_door if cards.is_door(card) else self.meet_dream)(card)

    def keys_for(self, door):
        return [key for key in self.keys() if self.opens(key, door)]

    def meet_door(self, door):
        key = self.ask("door", [*(self.keys_for(door) if self.may_gain(door) else ()), PASS])
        if key == PASS:
            self.limbo.append(self.take_drawn())
        else:
            self.spend_key(key, door)
            self.gain_drawn()

    def spend_key(self, key, door):
        self.throw_away(key)

    def meet_dream(self, dream):
        assert dream == cards.NIGHTMARE
        if not self.cancel_nightmare():
            self.pay_penalty()
            self.dismiss_nightmare()

    def cancel_nightmare(self):
        return False

    def dismiss_nightmare(self):
        self.discards.append(self.take_drawn())

    def is_lost_when_revealed(self, card):
        return cards.is_location(card)

    def pay_penalty(self):
        penalty = self.ask("nightmare", [option[-1] for option in self.payable()])
        if penalty == "hand":
            self.replace_hand()
        elif penalty == "reveal":
            for card in self.take_top(self.settings["reveal_size"]):
                (self.discards if self.is_lost_when_revealed(card) else self.limbo).append(card)
        elif cards.is_key(penalty):
            self.throw_away(penalty)
        else:
            self.give_up(penalty, self.doors)
