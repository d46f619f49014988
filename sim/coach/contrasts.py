"""What a player can see and count that speaks for one move against another.

Each contrast sets the tables after the two moves side by side, and is found only where the better
move leaves more. Whether it matters here is for `why` to judge, by the roll-outs of its topic.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from sim.coach.endgame import Prospects, prospects, stock_text
from sim.coach.questions import Move
from sim.compiler import each
from sim.game.base import PLAY_CARD, PROPHECY_ORDER, PUT_ON_TOP
from sim.game.cards import (
    COLOUR_NAMES,
    COLOURS,
    DOOR,
    DOORS,
    KEY,
    LOCATIONS,
    MOON,
    NIGHTMARE,
    SUN,
    WILD,
    card_of,
    colour_of,
    is_in,
    name,
    of_colour,
    symbol_of,
)
from sim.game.zones import NEW_HAND_DUE, PROPHECY_DUE, REVEAL_DUE
from sim.output.text import capital, counted, listed
from sim.policy.view import View

# A topic is a colour that may fall short, or one of these.
PACE, NIGHTMARES, DECK = "pace", "nightmares", "deck"
Topic = int | str
LEAST_WEIGHT = 0.4  # of a card that is given up; there are plenty of any other


class Contrast(NamedTuple):
    """One visible difference between two moves."""

    topic: Topic
    weight: float  # from 0 to 1: how much such a difference usually counts
    sentence: str


class AfterMove(NamedTuple):
    """A move, with the table after it."""

    label: str  # in quotes
    move: Move
    after: View
    left: Prospects

    @classmethod
    def of(cls, move: Move) -> "AfterMove":
        """Look past a move, or raise ValueError if the engine alone could."""
        after = move.view.after(move.choice)
        return cls(f"'{move.label}'", move, after, prospects(after))

    @property
    def run(self) -> int:
        """Count the cards of its run, if that is towards a Door."""
        colour = self.after.run_colour
        return self.after.run if colour in COLOURS and self.left.needed[colour] > 0 else 0


def contrasts(better: Move, worse: Move) -> list[Contrast]:
    """List what visibly speaks for the better of two moves."""
    try:
        good, bad = AfterMove.of(better), AfterMove.of(worse)
    except ValueError:
        return []
    if better.view.decision in (PROPHECY_ORDER, PUT_ON_TOP):
        return list(_order(good, bad))
    finders = _doors, _cards_given_up, _series, _deck_used_up, _nightmares
    return [found for finder in finders for found in finder(good, bad)]


def card_name(card: int) -> str:
    """Return a card's name as the rules write it, such as "green Key"."""
    colour, _, noun = name(card).partition(" ")
    return f"{colour} {noun.title()}" if colour in COLOUR_NAMES else name(card).title()


def _doors(good: AfterMove, bad: AfterMove) -> Iterator[Contrast]:
    before = prospects(good.move.view)
    for colour, hue in enumerate(COLOUR_NAMES):
        if good.left.needed[colour] >= bad.left.needed[colour]:
            continue
        if bad.left.needed[colour] > before.needed[colour]:
            sentence = (
                f"The {hue} Door would have to be gained again: {stock_text(bad.left, colour)}."
            )
        elif good.move.view.decision == PLAY_CARD:
            other = "does not" if bad.after.run_colour == colour else "breaks it off"
            sentence = (
                f"{good.label} completes your series for a {hue} Door, and {bad.label} {other}."
            )
        else:
            stock = stock_text(bad.left, colour)
            sentence = f"{good.label} gains a {hue} Door now. After {bad.label}, {stock}."
        yield Contrast(colour, 1.0, sentence)
        yield Contrast(PACE, 0.9, sentence)  # a Door that is late harms the other colours too


def _cards_given_up(good: AfterMove, bad: AfterMove) -> Iterator[Contrast]:
    """Find each needed colour of which the worse move loses cards that the better one keeps."""
    for colour in COLOURS:
        cards = [card_of(colour, symbol) for symbol in (KEY, MOON, SUN)]
        gone = {card: good.left.cards[card] - bad.left.cards[card] for card in cards}
        gone = {card: copies for card, copies in gone.items() if copies > 0}
        needed = bad.left.needed[colour]
        if not gone or not 0 < needed <= good.left.needed[colour]:
            continue
        weight = max(_scarcity(bad.left, card) for card in gone)
        is_played = len(bad.after.labyrinth) > len(bad.move.view.labyrinth)
        if is_played and cards[0] not in gone:  # a Sun or a Moon is there to be played
            weight *= 0.0 if bad.after.run > 1 else 0.6
        if weight < LEAST_WEIGHT:
            continue
        lost = listed(_some(bad.left, card, copies) for card, copies in gone.items())
        sentence = f"{bad.label} {'uses up' if is_played else 'gives up'} {lost}: "
        yield Contrast(colour, weight, f"{sentence}{stock_text(bad.left, colour)}.{_spare(good)}")


def _scarcity(left: Prospects, card: int) -> float:
    """Return how badly a card is missed, by how many of its use are left for each Door."""
    colour = colour_of(card)
    suns, moons, keys = (left.cards[card_of(colour, symbol)] for symbol in (SUN, MOON, KEY))
    to_spare = suns / 2 if symbol_of(card) == SUN else moons + keys
    usual = {SUN: 0.6, MOON: 0.9, KEY: 1.0}[symbol_of(card)]
    return usual / (1 + max(to_spare / left.needed[colour] - 1, 0) / 2)


def _some(left: Prospects, card: int, copies: int) -> str:
    if left.cards[card]:
        return f"a {card_name(card)}" if copies == 1 else counted(copies, card_name(card))
    return f"the last {card_name(card) if copies == 1 else counted(copies, card_name(card))}"


def _spare(good: AfterMove) -> str:
    """Say why what the better move gives up is not missed, if that is plain to see."""
    view = good.move.view
    needed = prospects(view).needed
    if good.after.pending == NEW_HAND_DUE:
        useless = sum(view.in_hand(colour) for colour in COLOURS if not needed[colour])
        share = f"{useless} of the {view.cards_in_hand} cards in your hand"
        if useless > 1:
            return f" {share} are of finished colours."
        moons = sum(view.hand[card_of(colour, MOON)] for colour in COLOURS if needed[colour])
        held = "just one Moon" if moons else "no Moon"
        return (
            f" Your hand holds no Key, and {held} that you need."
            if moons < 2 and not view.keys_in_hand
            else ""
        )
    return _finished(good)


def _finished(side: AfterMove) -> str:
    """Say so if a move's card is of a colour that needs nothing more."""
    card = side.move.choice
    if (
        is_in(card, LOCATIONS)
        and colour_of(card) in COLOURS
        and not prospects(side.move.view).needed[colour_of(card)]
    ):
        return f" {capital(COLOUR_NAMES[colour_of(card)])} has all its Doors."
    return ""


def _series(good: AfterMove, bad: AfterMove) -> Iterator[Contrast]:
    """Find where the better move leaves the next series nearer."""
    view, ours, theirs = good.move.view, _series_in_hand(good), _series_in_hand(bad)
    if bad.after.door_count > good.after.door_count or good.after.door_count > view.door_count:
        return
    if ours and (not theirs or len(ours) < len(theirs)):
        rest = listed(card_name(card).split()[-1] for card in ours)
        hue = COLOUR_NAMES[colour_of(ours[0])]
        other = f"takes {counted(len(theirs), 'play')}" if theirs else "is not in your hand"
        yield Contrast(
            PACE,
            0.9,
            f"After {good.label} you can complete a {hue} series with the {rest} that you hold. "
            f"After {bad.label}, a series {other}.",
        )
    elif theirs:
        return
    elif (
        good.run
        and good.run >= view.run > 0
        and bad.after.run_colour != view.run_colour == good.after.run_colour
    ):
        hue = COLOUR_NAMES[view.run_colour]
        broken = f"{bad.label} breaks off your run of {counted(view.run, f'{hue} card')}"
        yield Contrast(PACE, 0.4 * view.run, f"{broken}. After {good.label}, {_follow_ups(good)}.")
    elif good.run > bad.run:
        does = f"brings your run to {good.run} cards" if good.run > 1 else "starts a run"
        idle = _finished(bad) if bad.move.view.decision == PLAY_CARD else ""
        sentence = f"{good.label} {does}: {_follow_ups(good)}.{idle}"
        yield Contrast(PACE, 0.3 * good.run + 0.15, sentence)
    elif good.run and _follow_up_counts(good) > _follow_up_counts(bad) and bad.run:
        sentence = (
            f"After {good.label}, {_follow_ups(good)}. After {bad.label}, {_follow_ups(bad)}."
        )
        yield Contrast(PACE, 0.4, sentence)
    elif freed := _playable(good) - _playable(bad) - {bad.move.choice}:
        cards = listed(map(card_name, sorted(freed)))
        sentence = f"After {good.label} you can play your {cards}, but not after {bad.label}."
        yield Contrast(PACE, 0.35, sentence)


def _series_in_hand(side: AfterMove) -> list[int]:
    """Return the fewest held cards that complete a needed series, with Keys as a last resort."""
    view, found = side.after, []

    def extend(colour: int, laid: list[int], last: int, missing: int) -> None:
        if not missing:
            found.append(laid)
            return
        for symbol in (SUN, MOON, KEY):
            card = card_of(colour, symbol)
            if symbol != last and view.hand[card] > laid.count(card):
                extend(colour, [*laid, card], symbol, missing - 1)

    for colour in COLOURS:
        if side.left.needed[colour] > 0:
            run = view.run if colour == view.run_colour else 0
            extend(colour, [], view.last_symbol, view.rules.series_length - run)
    return min(found, key=lambda cards: (len(cards), sum(map(symbol_of, cards))), default=[])


def _follow_up_counts(side: AfterMove) -> tuple[int, int]:
    """Count the cards that go on with a side's run: in the hand, and in the deck."""
    view = side.after
    fitting = (of_colour(view.run_colour) | of_colour(WILD)) & LOCATIONS
    cards = [card for card in each(fitting) if symbol_of(card) != view.last_symbol]
    return sum(view.hand[card] for card in cards), sum(view.deck[card] for card in cards)


def _follow_ups(side: AfterMove) -> str:
    held, in_deck = _follow_up_counts(side)
    where = f"{in_deck} of the {side.after.deck_size} cards in the deck"
    where = f"{counted(held, 'card')} in your hand, and {where}," if held else where
    return f"{where} can go on with {COLOUR_NAMES[side.after.run_colour]}"


def _playable(side: AfterMove) -> set[int]:
    """Return the held Suns and Moons of needed colours that may be played next."""
    view = side.after
    cards = (card_of(colour, one) for colour in COLOURS for one in (SUN, MOON))
    return {
        card
        for card in cards
        if view.hand[card]
        and side.left.needed[colour_of(card)] > 0
        and symbol_of(card) != view.last_symbol
    }


def _deck_used_up(good: AfterMove, bad: AfterMove) -> Iterator[Contrast]:
    """Find a penalty that eats into the deck, where the better move's does not or costs less."""
    view, pending = bad.after, bad.after.pending
    if pending not in (REVEAL_DUE, NEW_HAND_DUE):
        yield from _turn_lost(good, bad)
        return
    locations = sum(map(view.in_deck, COLOURS))
    missing = counted(sum(good.left.needed), "Door")
    if pending == REVEAL_DUE:
        scarce = sum(
            view.deck[card_of(colour, symbol)]
            for colour in COLOURS
            for symbol in (MOON, KEY)
            if bad.left.needed[colour] > 0
        )
        turned = min(view.rules.reveal_size, view.deck_size)
        yield Contrast(
            DECK,
            0.7,
            f"A reveal takes {turned} cards blind, from a deck of {view.deck_size} that holds "
            f"{scarce} of the Moons and Keys that you need for {missing}.{_spare(good)}",
        )
    elif good.after.pending != REVEAL_DUE:
        yield Contrast(
            DECK,
            0.7,
            f"A new hand takes {min(view.rules.hand_size, locations)} of the deck's "
            f"{counted(locations, 'Location')}, and so as many of your turns, with {missing} still "
            f"to gain.{_spare(good)}",
        )


def _turn_lost(good: AfterMove, bad: AfterMove) -> Iterator[Contrast]:
    """Find a turn spent on no needed series, when the deck has few turns to spare."""
    missing = sum(bad.left.needed)
    turns = counted(bad.left.actions, "more turn")
    is_tight = bad.left.actions < missing * bad.left.series_length
    if is_tight and good.run > bad.run and missing == sum(good.left.needed):
        yield Contrast(
            DECK,
            0.8,
            f"There is no turn to spare for {bad.label}: the deck lasts {turns} at most, "
            f"with {counted(missing, 'Door')} to gain.",
        )


def _nightmares(good: AfterMove, bad: AfterMove) -> Iterator[Contrast]:
    """Find where the better move leaves the Nightmares to come less to take."""
    left, view = bad.after.nightmares_left, good.after
    if view.nightmares_left < left:
        sentence = (
            f"{good.label} leaves {counted(left - 1, 'Nightmare')} to pay for, and not {left}."
        )
        yield Contrast(NIGHTMARES, 0.9, sentence)
    elif view.pending == PROPHECY_DUE != bad.after.pending and view.deck[NIGHTMARE]:
        size, nightmares = view.deck_size, view.deck[NIGHTMARE]
        seen = min(view.rules.prophecy_size, size)
        found = 1 - math.comb(size - nightmares, seen) / math.comb(size, seen)
        if not len(view.top):
            yield Contrast(
                NIGHTMARES,
                0.7,
                f"{good.label} makes a Prophecy. With {counted(nightmares, 'Nightmare')} among "
                f"{size} cards, it shows one to discard {found:.0%} of the time.",
            )
    elif left and view.keys_in_hand > bad.after.keys_in_hand:
        yield Contrast(
            NIGHTMARES,
            0.7 / (1 + bad.after.keys_in_hand),
            f"{good.label} keeps {counted(view.keys_in_hand, 'Key')} in hand for the "
            f"{counted(left, 'Nightmare')} to come, and {bad.label} keeps "
            f"{bad.after.keys_in_hand or 'none'}.",
        )


def _order(good: AfterMove, bad: AfterMove) -> Iterator[Contrast]:
    """Find why one of the cards that are being put back should come before another."""
    view, first, other = good.move.view, good.move.choice, bad.move.choice
    to_hand = {*each(view.held), *list(view.top)[: view.placed]}
    later = list(view.seen)
    later.remove(first)
    card, key = card_name(first), card_of(colour_of(first), KEY)
    if is_in(first, DOORS) and key in to_hand:
        sentence = f"The {card} then comes while you hold the {card_name(key)} that opens it."
        yield Contrast(colour_of(first), 1.0, sentence)
    elif is_in(first, DOORS) and NIGHTMARE in later:
        sentence = f"The {card} goes to Limbo, and the shuffle puts off the Nightmare behind it."
        yield Contrast(NIGHTMARES, 0.7, sentence)
    elif is_in(first, LOCATIONS) and symbol_of(first) == KEY:
        door = card_of(colour_of(first), DOOR)
        if door in later:
            sentence = f"The {card} then comes before the {card_name(door)}, and can open it."
            yield Contrast(colour_of(first), 1.0, sentence)
        if NIGHTMARE in later:
            yield Contrast(
                NIGHTMARES, 0.8, f"The {card} then comes in time to pay for the Nightmare."
            )
    if is_in(first, LOCATIONS) and view.continues_run(first) and good.run:
        hue = COLOUR_NAMES[view.run_colour]
        sentence = (
            f"The {card} is for your run of {counted(view.run, f'{hue} card')}, and comes sooner."
        )
        yield Contrast(PACE, 0.7, sentence)
    if (
        is_in(other, DOORS)
        and card_of(colour_of(other), KEY) not in to_hand
        and is_in(first, LOCATIONS)
    ):
        sentence = (
            f"You hold no Key for the {card_name(other)}, so drawing it ends in a shuffle, "
            "which undoes the rest of your order."
        )
        yield Contrast(PACE, 0.5, sentence)
    if other == NIGHTMARE and is_in(first, LOCATIONS):
        sentence = f"You then have the {card}, and one more turn, before the Nightmare comes."
        yield Contrast(PACE, 0.4, sentence)
    if is_in(first, LOCATIONS) and is_in(other, LOCATIONS):
        ours, theirs = (_company(good, colour_of(one)) for one in (first, other))
        if ours > theirs:
            sentence = (
                f"Towards a Door, the {card} joins {counted(ours, 'card')} in your hand, "
                f"and the {card_name(other)} {theirs or 'none'}."
            )
            yield Contrast(PACE, 0.45, sentence)


def _company(side: AfterMove, colour: int) -> int:
    """Count the held cards of a colour, if that needs a Door."""
    is_needed = colour in COLOURS and side.left.needed[colour] > 0
    return side.after.in_hand(colour) if is_needed else 0
