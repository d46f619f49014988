"""Players' sayings, each measured as a rule for `tabletop` and for `learned`.

python benchmarks/sayings.py
"""

import click

import sim
from sim.output import text
from sim.policy import (
    COLOURS,
    KEYS,
    LOCATIONS,
    PASS,
    Network,
    View,
    bit,
    count,
    each,
    is_in,
    of_colour,
    parameter,
    picks,
)
from strategies import tabletop

KEY_PAYS, OPEN_ALL, KEEP_KEYS, START_WITH_TWO, END_WITHOUT_KEY = range(1, 6)
SAYINGS = {
    KEY_PAYS: "A Key is always the cheapest penalty",
    OPEN_ALL: "Never decline a Door",
    KEEP_KEYS: "A Key is worth more kept than spent on a Prophecy",
    START_WITH_TWO: "Start a series only with two of its cards in hand",
    END_WITHOUT_KEY: "Never end a series with a Key",
}


class Belief(tabletop.TableCard):
    saying: int = parameter(0, 0, len(SAYINGS))


def plays(view, saying):
    cards, starters = view.choices & LOCATIONS, view.continuing
    for colour in COLOURS:
        starters |= of_colour(colour) * (count(view.held & of_colour(colour)) > 1)
    if saying == END_WITHOUT_KEY and view.run + 1 == view.rules.series_length:
        return cards & ~(KEYS & view.continuing)
    return cards & starters if saying == START_WITH_TWO else cards


def discards(view, saying):
    return view.held & ~KEYS or view.held if saying == KEEP_KEYS else view.held


def keys_if(view, is_bound):
    return view.choices & KEYS or view.choices if is_bound else view.choices


@picks
def card_play(view: View, params: Belief):
    moves = plays(view, params.saying) | tabletop.discarding(discards(view, params.saying))
    move = tabletop.action(view, moves, params)
    return move if move < tabletop.DISCARDING else PASS


@picks
def card_discard(view: View, params: Belief):
    moves = tabletop.discarding(discards(view, params.saying))
    return tabletop.action(view, moves, params) - tabletop.DISCARDING


@picks
def card_nightmare(view: View, params: Belief):
    return tabletop.penalty(view, keys_if(view, params.saying == KEY_PAYS), params)


def odds(view, choice, allowed, network):
    return network.log_odds(view.after(choice)) if is_in(choice, allowed) else -1e9


def best_play(view: View, card, params: Belief, network: Network):
    if card != PASS:
        return odds(view, card, plays(view, params.saying), network)
    passed, best = view.after(PASS), -1e9
    for other in each(discards(view, params.saying)):
        best = max(best, odds(passed, other, bit(other), network))
    return best


def best_discard(view: View, card, params: Belief, network: Network):
    return odds(view, card, discards(view, params.saying), network)


def best_nightmare(view: View, choice, params: Belief, network: Network):
    return odds(view, choice, keys_if(view, params.saying == KEY_PAYS), network)


def best_door(view: View, choice, params: Belief, network: Network):
    return odds(view, choice, keys_if(view, params.saying == OPEN_ALL), network)


@click.command(help=__doc__)
@click.option("--games", default=20_000)
def main(games):
    card = sim.strategy("tabletop", play=card_play, discard=card_discard, nightmare=card_nightmare)
    slots = {"play": best_play, "discard": best_discard, "nightmare": best_nightmare}
    network = sim.strategy("learned", **slots, door=best_door, weights="learned")
    columns = []
    for player in (card, network):
        believers = [sim.strategy(player, saying=saying) for saying in SAYINGS]
        result = sim.compare(*believers, baseline=player, games=games, seed=2026, progress=False)
        pairs = text.rows_of(result.pairs)
        columns.append([f"{text.points(row)} ({text.points_interval(row)})" for row in pairs])
    print("| Saying | `tabletop` | `learned` |\n|---|--:|--:|")
    for saying, *cells in zip(SAYINGS.values(), *columns, strict=True):
        print(f"| {saying} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
