"""The Door to the Oniverse, and the Denizens."""

from sim.compiler import compiled, expansion, inlined
from sim.game import deck, hand, moves, zones
from sim.game.asking import ask
from sim.game.cards import (
    ACCEPT,
    ARCHITECT,
    CHROMATIC_CHAOS,
    CYCLOBOT,
    DENIZEN_NAMES,
    HAMMER_BIRD,
    HARPOON_HUNTER,
    LOCATIONS,
    MIRROR,
    NIGHTMARE,
    NO_SYMBOL,
    PASS,
    SQUIRREL_SPIES,
    TREASURE_KEEPER,
    WILD,
    bit,
    colour_of,
    is_in,
    symbol_of,
)
from sim.game.decisions import RALLY, STORE, TRADE_GIVE, TRADE_TAKE, USE_DENIZEN, USE_MIRROR
from sim.game.events import SPENT
from sim.game.expansions import copies, looks
from sim.game.pieces import runs
from sim.game.pieces.denizens import has, spend
from sim.game.state import LiveGame, log_event
from sim.game.table import HARPOON_DUE, SPYING_DUE, Table

COPIES_OF_EACH = 2
KINDS_OF_DENIZEN = len(DENIZEN_NAMES)


@compiled
def deal_denizens(game: LiveGame) -> None:
    """Shuffle in some of them, usually half. Nobody sees the rest."""
    if not game.table.rules.oniverse:
        return
    for kind in range(KINDS_OF_DENIZEN):
        game.unused_denizens[kind] = COPIES_OF_EACH
    wanted = game.table.rules.denizens
    for left in range(COPIES_OF_EACH * KINDS_OF_DENIZEN, 0, -1):
        if game.rng.below(left) < wanted:
            wanted -= 1
            game.unused_denizens[left % KINDS_OF_DENIZEN] -= 1
            deck.put_in(game, ARCHITECT + left % KINDS_OF_DENIZEN, 1)


@compiled
def offer_rally(game: LiveGame) -> None:
    """Let the player keep the drawn Denizen, at the price of a discard."""
    price = ask(game, RALLY, moves.usable(game.table) | bit(PASS))
    if price != PASS:
        hand.discard(game, price)
    settle_denizen(game.table, price != PASS)


@inlined
def settle_denizen(table: Table, is_rallied: bool) -> None:
    """Move the drawn Denizen to the player's side if it is rallied, or else discard it."""
    if is_rallied:
        table.side.denizens[zones.take_drawn(table) - ARCHITECT] += 1
    else:
        zones.discard_drawn(table)


@expansion
def log_architect(game: LiveGame, card: int) -> None:
    """Note that an Architect goes, if the card about to be laid repeats the last symbol."""
    if symbol_of(card) == game.table.last_symbol:
        log_event(game, SPENT, ARCHITECT, 0)


@expansion
def spend_chaos_on_series(table: Table, door: int) -> bool:
    """Use up a Chromatic Chaos if the series could not take this Door without it, and say so."""
    is_needed = not is_in(door, moves.doors_for_series(table))
    if is_needed:
        spend(table, CHROMATIC_CHAOS)
    return is_needed


@expansion
def spend_chaos_on_key(table: Table, key: int) -> bool:
    """Use up a Chromatic Chaos if this Key could not open the drawn Door without it, and say so."""
    is_needed = not is_in(key, moves.keys_that_fit(table, table.drawn))
    if is_needed:
        spend(table, CHROMATIC_CHAOS)
    return is_needed


@expansion
def offer_mirror(game: LiveGame) -> bool:
    """Offer to have a Mirror send the drawn Nightmare to Limbo, and say whether it did."""
    table = game.table
    if not has(table, MIRROR) or ask(game, USE_MIRROR, bit(ACCEPT) | bit(PASS)) == PASS:
        return False
    spend(table, MIRROR)
    zones.send_to_limbo(table, zones.take_drawn(table))
    return True


@compiled
def offer_storing(game: LiveGame) -> bool:
    """Offer to leave a card with a free Treasure Keeper. True if that was the action."""
    table = game.table
    if table.side.denizens[TREASURE_KEEPER - ARCHITECT] == len(table.side.stored):
        return False
    card = ask(game, STORE, table.held | bit(PASS))
    if card != PASS:
        copies.choose_in_hand(game, card)
        moves.take_from_hand(table, card)
        table.side.stored.append(card)
    return card != PASS


@inlined
def _useful_now(table: Table) -> int:
    """The rallied Denizens that act before the action and would have something to act on."""
    cards = table.labyrinth
    useful = (has(table, SQUIRREL_SPIES) and table.deck_size > 0) << SQUIRREL_SPIES
    useful |= (has(table, HARPOON_HUNTER) and table.deck_size > 0) << HARPOON_HUNTER
    if has(table, HAMMER_BIRD) and len(cards) and colour_of(cards.items[len(cards) - 1]) != WILD:
        useful |= bit(HAMMER_BIRD)
    if (
        has(table, CYCLOBOT)
        and table.held & LOCATIONS
        and zones.kinds_in(table.discards) & LOCATIONS
    ):
        useful |= bit(CYCLOBOT)
    return useful


@compiled
def offer_denizen(game: LiveGame) -> bool:
    """Let the player use one Denizen before the action, and say whether they did."""
    denizen = ask(game, USE_DENIZEN, _useful_now(game.table) | bit(PASS))
    if denizen == PASS:
        return False
    spend(game.table, denizen)
    if denizen == CYCLOBOT:
        _trade(game)
    elif denizen == HAMMER_BIRD:
        _hammer(game.table)
    elif denizen == HARPOON_HUNTER:
        _harpoon(game)
    else:
        looks.at_top(game, looks.USUAL_LOOK, SPYING_DUE)
        looks.put_on_top(game)
    return True


@compiled
def _trade(game: LiveGame) -> None:
    """The Cyclobot: exchange a Location in hand for a discarded one."""
    table = game.table
    given = table.subject = ask(game, TRADE_GIVE, table.held & LOCATIONS)
    taken = ask(game, TRADE_TAKE, zones.kinds_in(table.discards) & LOCATIONS)
    copies.choose_in_hand(game, given)
    moves.discard_from_hand(table, given)
    table.discards[taken] -= 1
    moves.add_to_hand(table, taken)


@compiled
def _hammer(table: Table) -> None:
    """The Hammer Bird: discard the cards of one colour that end the Labyrinth."""
    cards = table.labyrinth
    colour = colour_of(cards.items[len(cards) - 1])
    while len(cards) and colour_of(cards.items[len(cards) - 1]) == colour:
        table.discards[runs.take_last(table)] += 1
    table.last_symbol = symbol_of(cards.items[len(cards) - 1]) if len(cards) else NO_SYMBOL
    runs.recount(table)


@compiled
def _harpoon(game: LiveGame) -> None:
    """The Harpoon Hunter: discard the Nightmares among the top cards, and put the rest under."""
    seen = game.table.seen
    looks.at_top(game, looks.USUAL_LOOK, HARPOON_DUE)
    for place in range(len(seen) - 1, -1, -1):
        if seen.items[place] == NIGHTMARE:
            zones.discard_seen(game.table, place)
    looks.put_under(game)
