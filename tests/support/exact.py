"""Exact win probabilities for tiny decks: a memoised expectimax over what the player knows.

It shares nothing with the core. Every unseen card is equally likely to come next, and a shuffle
makes every card unseen, which is what a true full shuffle means. Options are the oracle's.
"""

from functools import cache
from itertools import permutations
from typing import NamedTuple

from tests.oracle import cards
from tests.oracle.cards import NIGHTMARE


class Position(NamedTuple):
    """Piles are sorted tuples, apart from `top`. The discard pile cannot affect the future."""

    hand: tuple = ()
    unseen: tuple = ()  # the deck beneath `top`
    top: tuple = ()  # the known top of the deck, the cards of an open Prophecy included
    limbo: tuple = ()
    doors: tuple = ()
    last_symbol: str | None = None
    run_colour: str | None = None  # None when `run` is 0
    run: int = 0
    decision: str | None = None  # "turn", "door", "nightmare" or "prophecy"
    drawn: str | None = None  # the Door on offer


def plus(pile, *added):
    return tuple(sorted(pile + added))


def minus(pile, card):
    at = pile.index(card)
    return pile[:at] + pile[at + 1 :]


def shuffled(at, *added):
    return at._replace(unseen=plus(at.unseen, *at.top, *added), top=())


def unseen_draws(at):
    """Each card that may come from the unseen part: its chance, the card, and what is left."""
    for card in dict.fromkeys(at.unseen):
        yield at.unseen.count(card) / len(at.unseen), card, minus(at.unseen, card)


def draws(at):
    """Each next card: its chance, the card, and the position without it. None, from no deck."""
    if at.top:
        return [(1, at.top[0], at._replace(top=at.top[1:]))]
    return [(chance, card, at._replace(unseen=left)) for chance, card, left in unseen_draws(at)]


class Solver:
    """Values under `policy(decision, options, top)`, or under optimal play if there is none."""

    def __init__(self, settings, policy=None):
        self.settings, self.policy = dict(settings), policy
        for step in ("value", "_refill", "_fresh_hand", "_reveal", "_look"):
            setattr(self, step, cache(getattr(self, step)))

    def win_rate(self):
        """The chance of winning, before the deal."""
        return self._fresh_hand(Position(unseen=plus((), *cards.full_deck(self.settings))))

    def value(self, at):
        """The chance of winning from an open decision."""
        if self.policy:
            return self.value_of(at, self.policy(at.decision, self.options(at), at.top))
        return max(self.choice_values(at).values())

    def choice_values(self, at):
        """The chance of winning after each legal choice."""
        return {option: self.value_of(at, option) for option in self.options(at)}

    def value_of(self, at, option):
        verb, *details = option
        return getattr(self, f"_{verb}_chosen")(at._replace(decision=None), *details)

    def options(self, at):
        held = cards.distinct(at.hand)
        keys = [card for card in held if cards.is_key(card)]
        if at.decision == "turn":
            plays = [("play", card) for card in held if cards.kind(card) != at.last_symbol]
            return plays + [("discard", card) for card in held]
        if at.decision == "door":
            if not self.settings["any_key_opens_door"]:
                keys = [key for key in keys if cards.colour(key) == cards.colour(at.drawn)]
            return [*(("open", key) for key in keys), ("decline",)]
        if at.decision == "prophecy":
            places = range(min(len(at.top), self.settings["prophecy_size"]))
            return [("drop", *order) for order in permutations(places)]
        payable = [("key", key) for key in keys]
        payable += [("door", door) for door in cards.distinct(at.doors)] + [("reveal",), ("hand",)]
        allowed = [option for option in payable if option[0] in self.settings["penalties"]]
        return [one for one in allowed if one[0] == self.settings["preferred_penalty"]] or allowed

    # Choices

    def _play_chosen(self, at, card):
        colour = cards.colour(card)
        run = at.run + 1 if colour == at.run_colour else 1
        at = at._replace(hand=minus(at.hand, card), last_symbol=cards.kind(card))
        if run < self.settings["series_length"]:
            return self._refill(at._replace(run_colour=colour, run=run))
        at, door = at._replace(run_colour=None, run=0), f"{colour} door"
        if door in at.unseen + at.top:
            at = shuffled(at)
            return self._gain(at._replace(unseen=minus(at.unseen, door)), door)
        return self._refill(shuffled(at) if self.settings["shuffle_after_failed_search"] else at)

    def _discard_chosen(self, at, card):
        at = at._replace(hand=minus(at.hand, card))
        return self._look(at) if cards.is_key(card) and at.top + at.unseen else self._refill(at)

    def _drop_chosen(self, at, dropped, *order):
        if cards.is_door(at.top[dropped]):
            return 0.0
        size = min(len(at.top), self.settings["prophecy_size"])
        order = order or [place for place in range(size) if place != dropped]
        return self._refill(at._replace(top=(*(at.top[place] for place in order), *at.top[size:])))

    def _open_chosen(self, at, key):
        return self._gain(at._replace(hand=minus(at.hand, key), drawn=None), at.drawn)

    def _decline_chosen(self, at):
        return self._refill(at._replace(limbo=plus(at.limbo, at.drawn), drawn=None))

    def _key_chosen(self, at, key):
        return self._refill(at._replace(hand=minus(at.hand, key)))

    def _door_chosen(self, at, door):
        return self._refill(at._replace(doors=minus(at.doors, door), limbo=plus(at.limbo, door)))

    def _reveal_chosen(self, at):
        return self._reveal(at, self.settings["reveal_size"])

    def _hand_chosen(self, at):
        return self._fresh_hand(at._replace(hand=()))

    # Chance. A sum over the draws from an empty deck is 0, which is the loss.

    def _gain(self, at, door):
        if len(at.doors) + 1 == len(cards.COLOURS) * self.settings["doors_per_colour"]:
            return 1.0
        return self._refill(at._replace(doors=plus(at.doors, door)))

    def _refill(self, at):
        if len(at.hand) < self.settings["hand_size"]:
            return sum(chance * self._resolve(rest, card) for chance, card, rest in draws(at))
        if at.limbo:
            at = shuffled(at, *at.limbo)
        return self.value(at._replace(limbo=(), decision="turn"))

    def _resolve(self, at, card):
        if card == NIGHTMARE:
            return self.value(at._replace(decision="nightmare"))
        if cards.is_door(card):
            return self.value(at._replace(decision="door", drawn=card))
        return self._refill(at._replace(hand=plus(at.hand, card)))

    def _fresh_hand(self, at):
        if len(at.hand) == self.settings["hand_size"]:
            return self._refill(at)
        total = 0.0
        for chance, card, rest in draws(at):
            if cards.is_location(card):
                total += chance * self._fresh_hand(rest._replace(hand=plus(at.hand, card)))
            else:
                total += chance * self._fresh_hand(rest._replace(limbo=plus(at.limbo, card)))
        return total

    def _reveal(self, at, count):
        if count == 0 or not at.top + at.unseen:
            return self._refill(at)
        total = 0.0
        for chance, card, rest in draws(at):
            limbo = at.limbo if cards.is_location(card) else plus(at.limbo, card)
            total += chance * self._reveal(rest._replace(limbo=limbo), count - 1)
        return total

    def _look(self, at):
        if len(at.top) >= self.settings["prophecy_size"] or not at.unseen:
            return self.value(at._replace(decision="prophecy"))
        return sum(
            chance * self._look(at._replace(top=(*at.top, card), unseen=left))
            for chance, card, left in unseen_draws(at)
        )
