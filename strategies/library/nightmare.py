"""Policies that choose how to pay for a Nightmare: with a Key, a Door, REVEAL or NEW_HAND."""

from sim.policy import (
    DOOR,
    KEY,
    LOCATIONS,
    MOON,
    NEW_HAND,
    REVEAL,
    SUN,
    Parameters,
    View,
    colour,
    each,
    parameter,
    policy,
    symbol,
)
from strategies.library.judging import (
    ALWAYS,
    NEVER,
    can_finish_run,
    cards_to_finish,
    chain_in_hand,
    worth,
)


def plain_score(view: View, penalty: int) -> float:
    """Prefer the least needed Key, then the hand, then a reveal, and a Door last of all."""
    if symbol(penalty) == KEY:
        return 10 - view.doors_needed(colour(penalty))
    if penalty == NEW_HAND:
        return 2
    return 1 if penalty == REVEAL else NEVER + view.in_deck(colour(penalty))


def hand_worth(view: View) -> int:
    """Return the `worth` of all the cards held, counting every copy."""
    total = 0
    for card in each(view.held):
        total += view.hand[card] * worth(view, card)
    return total


@policy("nightmare")
def spend_keys(view: View, penalty: int) -> float:
    """Pays with a Key whenever it can; else with the hand, unless that is about to gain a Door."""
    return 3 if penalty == REVEAL and can_finish_run(view) else plain_score(view, penalty)


class Hoard(Parameters):
    """How many Keys `hoard_keys` will not pay with."""

    keys_hoarded: int = parameter(1, 1, 10, "Only Keys beyond this many pay for Nightmares")


@policy("nightmare")
def hoard_keys(view: View, penalty: int, params: Hoard) -> float:
    """Keeps a Key for Doors and Prophecies, and reveals rather than part with it."""
    if penalty == REVEAL and 0 < view.keys_in_hand <= params.keys_hoarded:
        return ALWAYS
    return plain_score(view, penalty)


class Early(Parameters):
    """For how long `reveal_early` reveals."""

    until_doors: float = parameter(0.25, 0, 1, "Reveal until this share of the Doors is held")


@policy("nightmare")
def reveal_early(view: View, penalty: int, params: Early) -> float:
    """Reveals early in the game, while the deck can spare the cards; later pays with Keys."""
    if penalty == REVEAL and view.door_count < params.until_doors * view.rules.doors_to_win:
        return ALWAYS
    return plain_score(view, penalty)


class Weakness(Parameters):
    """Which hands `dump_weak_hand` gives up."""

    weak_hand: float = parameter(10, 0, 40, "A hand is weak up to this worth a card; a Key is 30")


@policy("nightmare")
def dump_weak_hand(view: View, penalty: int, params: Weakness) -> float:
    """Gives up a weak hand for a fresh one, even when it could pay with a Key."""
    is_weak = hand_worth(view) <= params.weak_hand * view.cards_in_hand
    if penalty == NEW_HAND and is_weak and not can_finish_run(view):
        return ALWAYS
    return plain_score(view, penalty)


@policy("nightmare")
def return_door(view: View, penalty: int) -> float:
    """Gives back a Door, which costs no cards, when the hand is set to win it again."""
    if symbol(penalty) == DOOR:
        door_colour = colour(penalty)
        chain = max(chain_in_hand(view, door_colour, SUN), chain_in_hand(view, door_colour, MOON))
        if chain >= cards_to_finish(view, door_colour):
            return ALWAYS + view.in_deck(door_colour)
    return plain_score(view, penalty)


@policy("nightmare")
def count_cards(view: View, penalty: int) -> float:
    """Counts cards, and pays the penalty that is expected to lose the least."""
    turn = 10  # any Location lost is also a turn lost
    if symbol(penalty) == KEY:
        return -worth(view, penalty) - turn
    if penalty == NEW_HAND:
        return -hand_worth(view) - turn * view.cards_in_hand - 50 * can_finish_run(view)
    if penalty != REVEAL:
        return plain_score(view, penalty)
    in_deck = 0
    for card in each(LOCATIONS):
        in_deck += view.deck[card] * (worth(view, card) + turn)
    return -in_deck * min(view.rules.reveal_size / max(view.deck_size, 1), 1)
