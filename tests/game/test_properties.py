"""Properties that hold of every game: conservation, fair shuffles and a true look-ahead."""

import random
from collections import Counter
from itertools import pairwise, permutations

import pytest
from scipy.stats import chisquare

from sim.compiler import each
from sim.game import base, events
from sim.game.cards import NEW_HAND, REVEAL, name
from sim.game.events import entries_of, new_log
from sim.game.outcome import ENDINGS
from sim.game.rng import Rng
from sim.game.rules import Rules
from sim.game.state import choice_at
from sim.game.zones import NEW_HAND_DUE, NOTHING, PROPHECY_DUE, REVEAL_DUE
from tests.oracle.cards import full_deck, is_location
from tests.support.scenario import (
    STRATEGIES,
    cards,
    chaos,
    player,
    position,
    public,
    random_rules,
    shuffled_decks,
)
from tests.support.watching import start_from, watched

SIGNIFICANCE = 0.001


def every_card(table):
    state = public(table)
    assert not Counter(state.top + state.seen) - Counter(state.deck)
    piles = state.hand + state.deck + state.limbo + state.discards + state.doors + state.labyrinth
    return sorted(piles + ([state.drawn] if state.drawn else []))


@pytest.mark.slow
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_games_end_and_keep_their_cards_under_any_rules(strategy):
    rng = random.Random(strategy)
    for seed in range(40):
        rules = random_rules(rng)
        box, meddle = sorted(full_deck(rules)), chaos(rng, 0.3)

        def watch(view, picked, box=box, meddle=meddle):
            assert every_card(view) == box
            return meddle(view, picked)

        game = watched(player(strategy, rules), watch).play(seed, range(1))
        assert every_card(game.last_table) == box
        played = player(strategy, rules).play(seed, range(200))
        assert every_card(played.last_table) == box
        games = played.outcomes
        assert set(games["ending"]) <= set(range(len(ENDINGS)))
        assert ((games["ending"] == 0) == (games["doors"] == rules.doors_to_win)).all()
        # Each turn uses up a Location, and each Nightmare is paid for once at most.
        assert 1 <= games["turns"].min() <= games["turns"].max() <= rules.locations
        assert games["paid"].sum(axis=1).max() <= rules["nightmares"]


def decks_after_shuffles(rules, games, start=None):
    """For each of many games, the deck after each of its shuffles."""
    log = new_log(events.EVENTS_AND_DECK)
    for index in range(games):
        log.size = 0
        player("first-fit", rules).play(1, range(index, index + 1), start, log)
        yield shuffled_decks(entries_of(log))


def assert_uniform(decks, deck):
    counts, orders = Counter(map(tuple, decks)), set(permutations(deck))
    assert set(counts) <= orders
    assert counts.total() >= 5 * len(orders)
    assert chisquare([counts[order] for order in sorted(orders)]).pvalue > SIGNIFICANCE


def tiny(nightmares):
    return Rules(
        suns=0, moons=0, keys=0, red_suns=1, hand_size=1, doors_per_colour=1, nightmares=nightmares
    )


@pytest.mark.parametrize("nightmares", [0, 1])  # the shuffle takes cards in pairs: odd and even
def test_the_first_shuffle_is_uniform(nightmares):
    rules = tiny(nightmares)
    assert_uniform((decks[0] for decks in decks_after_shuffles(rules, 5000)), full_deck(rules))


def test_the_deck_is_uniform_after_set_up():
    # With one Location the first turn loses, so a second shuffle can only be the set-up's.
    after = (decks[1] for decks in decks_after_shuffles(tiny(0), 2000) if len(decks) > 1)
    assert_uniform(after, cards("red door, blue door, green door, brown door"))


def first_shuffle_from(rules=None, **piles):
    rules = rules or Rules(hand_size=1)
    start = start_from(position(rules, hand="red sun", **piles))
    return (decks[0] for decks in decks_after_shuffles(rules, 2000, start))


def test_limbo_goes_back_uniformly():
    limbo, deck = "red door, 2 nightmare", "blue sun, blue moon"
    after = first_shuffle_from(known="green moon", deck=deck, limbo=limbo)
    assert_uniform(after, cards(f"{limbo}, {deck}"))


@pytest.mark.parametrize("deck", ["", "blue key, brown key"])
def test_known_cards_are_shuffled_uniformly(deck):
    after = first_shuffle_from(known="green moon, blue sun, blue moon", deck=deck, limbo="red door")
    assert_uniform(after, cards(f"blue sun, blue moon, red door, {deck}"))


@pytest.mark.parametrize(
    ("known", "deck"),
    [
        ("", "2 red door, blue sun, blue moon, blue key"),
        ("red door, blue sun", "red door, blue moon, blue key"),
    ],
)
def test_a_search_leaves_the_other_door_anywhere(known, deck):
    after = first_shuffle_from(labyrinth="red sun, red moon", known=known, deck=deck)
    assert_uniform(after, cards("red door, blue sun, blue moon, blue key"))


@pytest.mark.parametrize(
    ("seed", "words"),
    [
        (0, [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]),
        (1234567, [6457827717110365317, 3203168211198807973, 9817491932198370423]),
    ],
)
def test_splitmix64_gives_the_published_outputs(seed, words):
    rng = Rng.new()
    rng._state = seed
    assert [rng._word() % 2**64 for _ in words] == words


def carry_on(state, entries, drawn):
    """Add to a look-ahead the cards that turned up before the next decision, about `drawn`."""
    draws = [at for at, entry in enumerate(entries) if entry.kind == events.DRAW]
    for at, (kind, number, _) in enumerate(entries):
        if kind in (events.DRAW, events.REVEALED, events.SEEN) and state.top:
            assert state.top.pop(0) == name(number)
        if kind == events.SEEN:
            state.seen.append(name(number))
        elif kind in (events.DRAW, events.REVEALED):
            card = name(number)
            state.deck.remove(card)
            if is_location(card):
                (state.hand if kind == events.DRAW else state.discards).append(card)
            elif drawn and at == draws[-1]:
                state.drawn = card
            else:
                state.limbo.append(card)
        elif kind == events.TURN:
            state.turn += 1
            if state.limbo:
                state.deck, state.limbo, state.top = state.deck + state.limbo, [], []
    for unordered in (state.hand, state.deck, state.limbo, state.discards):
        unordered.sort()
    return state


def steps(rules, index, meddle):
    """Each decision of a game: its view, the choice, what followed, and the next view."""
    log, made = new_log(), []

    def watch(view, picked):
        choice = choice_at(view, meddle(view, picked))
        made.append((view, choice, log.size))
        # A choice is a card, so of equal cards seen it means the topmost.
        return next(option for option in each(view._options) if choice_at(view, option) == choice)

    played = watched(player("expert", rules), watch).play(7, range(index, index + 1), log=log)
    if played.last_table.won:
        made.append((played.last_table, None, log.size))
    entries = entries_of(log)
    for (view, choice, start), (later, _, stop) in pairwise(made):
        yield view, choice, entries[start:stop], later


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [Rules(), Rules(any_key_opens_door=True, shuffle_after_failed_search=True, series_length=2)],
    ids=str,
)
def test_after_shows_what_the_game_then_does(rules):
    rng, checked, wins = random.Random(7), Counter(), 0
    for index in range(60):
        meddle = chaos(rng, 1 if index % 2 else 0.05)
        for view, choice, entries, later in steps(rules, index, meddle):
            kinds = [entry.kind for entry in entries]
            if events.TURN in kinds and events.DISCARD in kinds[kinds.index(events.TURN) :]:
                continue  # a whole turn went by unasked
            after = view.after(choice)
            if after.decision == base.DISCARD_CARD and after.choices.bit_count() == 1:
                after = after.after(next(each(after.choices)))
            due = {REVEAL: REVEAL_DUE, NEW_HAND: NEW_HAND_DUE}.get(choice, NOTHING)
            assert after.pending == (PROPHECY_DUE if events.PROPHECY in kinds else due)
            if kinds == [events.ANSWER, events.CHOICE] or later.decision == base.PROPHECY_ORDER:
                assert (after.decision, after.choices) == (later.decision, later.choices)
            else:
                assert after.decision == base.NO_DECISION
            real = public(later)
            assert carry_on(public(after), entries, real.drawn) == real
            assert (after.won, after.last_symbol) == (later.won, later.last_symbol)
            assert after.run_colour == later.run_colour
            checked[view.decision] += 1
            wins += after.won
    assert min(checked[decision] for decision in range(base.OPEN_DOOR + 1)) > 30
    assert wins
