"""Dealing, rallying and using the Denizens."""

from sim.compiler import Row, cold, compiled, inlined, read_word, write_word
from sim.game import deck, effects, lookahead, moments, moves, secrets, zones
from sim.game.asking import ask, ask_what_showed
from sim.game.box import Table
from sim.game.cards import (
    LOCATIONS,
    NIGHTMARE,
    NO_CARD,
    NO_SYMBOL,
    PASS,
    WILD,
    YES_OR_NO,
    bit,
    colour_of,
    is_in,
    name,
    symbol_of,
)
from sim.game.expansions import shared
from sim.game.expansions.oniverse import (
    ARCHITECT,
    CHROMATIC_CHAOS,
    COPIES_OF_EACH,
    CYCLOBOT,
    DENIZEN_FOUND,
    DENIZENS,
    HAMMER_BIRD,
    HARPOON_DUE,
    HARPOON_HUNTER,
    KINDS_OF_DENIZEN,
    MIRROR,
    MODULE,
    RALLY,
    SPYING_DUE,
    SQUIRREL_SPIES,
    STORE,
    TRADE_GIVE,
    TRADE_TAKE,
    TREASURE_KEEPER,
    USE_DENIZEN,
    USE_MIRROR,
)
from sim.game.moments import Parts
from sim.game.state import LiveGame


@MODULE.at(moments.lay_out)
@compiled
def _deal_denizens(game: LiveGame) -> None:
    """Shuffle some Denizens into the deck, usually half of them."""
    rules, unused = game.table.rules, game.unused_denizens
    for kind in range(KINDS_OF_DENIZEN):
        unused[kind] = 0 if is_in(kind, rules._oniverse_left_out) else COPIES_OF_EACH
    wanted, left = rules.denizens, game.table._denizens_in_box()
    for place in range(COPIES_OF_EACH * KINDS_OF_DENIZEN, 0, -1):
        kind = place % KINDS_OF_DENIZEN
        if unused[kind]:
            if game.rng.below(left) < wanted:
                wanted, unused[kind] = wanted - 1, unused[kind] - 1
                deck.put_in(game, ARCHITECT + kind, 1)
            left -= 1


@MODULE.at(moments.more_doors_needed)
def _needs_its_door(table: Table, colour: int) -> int:
    return 1 - table._doors_gained(WILD) if colour == WILD else 0


@MODULE.at(moments.resolve_dream)
def _offer_rally(game: LiveGame) -> bool:
    """Let the player keep a drawn Denizen, at the price of a discard."""
    if not is_in(game.table.drawn, DENIZENS):
        return False
    price = ask(game, RALLY, moves.usable(game.table) | bit(PASS))
    if price != PASS:
        effects.discard(game, price)
    _settle_denizen(game.table, price != PASS)
    return True


@MODULE.at(moments.look_past)
def _look_past(table: Table, decision: int, price: int) -> bool:
    if decision == RALLY:
        if price != PASS:
            lookahead.discard(table, price)
        _settle_denizen(table, price != PASS)
    return decision == RALLY


@inlined
def _settle_denizen(table: Table, is_rallied: bool) -> None:
    if is_rallied:
        table.side.denizens[zones.take_drawn(table) - ARCHITECT] += 1
    else:
        zones.discard_drawn(table)


@MODULE.at(moments.may_repeat_symbol)
def _has_architect(table: Table) -> bool:
    return table.rallied(ARCHITECT) > 0


@MODULE.at(moments.pay_to_repeat)
def _spend_architect(table: Table) -> int:
    return table._spend(ARCHITECT)


@MODULE.at(moments.may_ignore_colour)
def _has_chaos(table: Table) -> bool:
    return table.rallied(CHROMATIC_CHAOS) > 0


@MODULE.at(moments.pay_to_ignore_colour)
def _spend_chaos(table: Table) -> int:
    return table._spend(CHROMATIC_CHAOS)


@MODULE.at(moments.avoid_nightmare)
def _offer_mirror(game: LiveGame) -> bool:
    table = game.table
    if not table.rallied(MIRROR) or ask(game, USE_MIRROR, YES_OR_NO) == PASS:
        return False
    table._spend(MIRROR)
    zones.send_to_limbo(table, zones.take_drawn(table))
    return True


@MODULE.at(moments.other_action)
def _offer_storing(game: LiveGame) -> bool:
    """Offer to leave a card with a Treasure Keeper that has none."""
    table = game.table
    if table.rallied(TREASURE_KEEPER) == len(table.side.stored):
        return False
    card = ask(game, STORE, table.held | bit(PASS))
    if card != PASS:
        _take_from_hand(game, card)
        table.side.stored.append(card)
    return card != PASS


@compiled
def _take_from_hand(game: LiveGame, card: int) -> None:
    """Take a card from the hand itself, where a stored copy will not do."""
    moments.choose_held_copy(game, card)
    moves.take_from_hand(game.table, card)


@MODULE.at(moments.cards_beside_hand)
def _stored_cards(table: Table) -> int:
    cards = 0
    for card in table.side.stored:
        cards |= bit(card)
    return cards


@MODULE.at(moments.extra_action)
def _offer_any_denizen(game: LiveGame) -> bool:
    return read_word(game.table.side.denizens, 0) != 0 and _offer_denizen(game)


@compiled
def _offer_denizen(game: LiveGame) -> bool:
    denizen = ask(game, USE_DENIZEN, _useful_now(game.table) | bit(PASS))
    if denizen == PASS:
        return False
    game.table._spend(denizen)
    if denizen == CYCLOBOT:
        _trade(game)
    elif denizen == HAMMER_BIRD:
        _hammer(game.table)
    elif denizen == HARPOON_HUNTER:
        _harpoon(game)
    else:
        effects.look_at_top(game, effects.USUAL_LOOK, SPYING_DUE)
        effects.put_on_top(game)
    return True


@inlined
def _useful_now(table: Table) -> int:
    """Return the rallied Denizens that act before the action, and have something to act on."""
    cards, has_deck = table.labyrinth, table.deck_size > 0
    useful = (table.rallied(SQUIRREL_SPIES) > 0 and has_deck) << SQUIRREL_SPIES
    useful |= (table.rallied(HARPOON_HUNTER) > 0 and has_deck) << HARPOON_HUNTER
    if table.rallied(HAMMER_BIRD) and len(cards) and colour_of(cards.items[len(cards) - 1]) != WILD:
        useful |= bit(HAMMER_BIRD)
    if table.rallied(CYCLOBOT) and table.held & LOCATIONS:
        useful |= (zones.kinds_in(table.discards) & LOCATIONS != 0) << CYCLOBOT
    return useful


@compiled
def _trade(game: LiveGame) -> None:
    """Have the Cyclobot exchange a Location in hand for a discarded one."""
    table = game.table
    given = table.subject = ask(game, TRADE_GIVE, table.held & LOCATIONS)
    taken = ask(game, TRADE_TAKE, zones.kinds_in(table.discards) & LOCATIONS)
    _take_from_hand(game, given)
    table.discards[given] += 1
    table.discards[taken] -= 1
    moves.add_to_hand(table, taken)


@compiled
def _hammer(table: Table) -> None:
    """Have the Hammer Bird discard the cards of one colour that end the Labyrinth."""
    cards = table.labyrinth
    colour = colour_of(cards.items[len(cards) - 1])
    while len(cards) and colour_of(cards.items[len(cards) - 1]) == colour:
        table.discards[shared.take_last(table)] += 1
    table.last_symbol = symbol_of(cards.items[len(cards) - 1]) if len(cards) else NO_SYMBOL
    shared.recount_run(table)


@compiled
def _harpoon(game: LiveGame) -> None:
    """Have the Harpoon Hunter discard the top cards' Nightmares, and put the rest under."""
    seen = game.table.seen
    effects.look_at_top(game, effects.USUAL_LOOK, HARPOON_DUE)
    for place in range(len(seen) - 1, -1, -1):
        if seen.items[place] == NIGHTMARE:
            zones.discard_seen(game.table, place)
    effects.put_under(game)


MODULE.at(moments.has_secrets)(moments.always)


@MODULE.at(moments.hide_secrets)
def _count_unused_as_in_deck(game: LiveGame, table: Table) -> None:
    # The eight counts are added in one step, since none is large enough to carry.
    write_word(
        table.deck, ARCHITECT, read_word(table.deck, ARCHITECT) + read_word(game.unused_denizens, 0)
    )


@MODULE.at(moments.restore_secrets)
def _stop_counting_unused(game: LiveGame) -> None:
    counts = game.table.deck
    write_word(counts, ARCHITECT, read_word(counts, ARCHITECT) - read_word(game.unused_denizens, 0))


@MODULE.at(moments.gather_unseen)
def _gather_unused(game: LiveGame, pool: Row) -> None:
    for kind in range(KINDS_OF_DENIZEN):
        secrets.gather(game, pool, ARCHITECT + kind, game.unused_denizens[kind])


@MODULE.at(moments.deal_unseen)
def _set_aside_unused(game: LiveGame, pool: Row) -> None:
    unused = 0
    for kind in range(KINDS_OF_DENIZEN):
        unused, game.unused_denizens[kind] = unused + game.unused_denizens[kind], 0
    for _ in range(unused):
        game.unused_denizens[secrets.deal_out(game, pool, DENIZENS) - ARCHITECT] += 1


@MODULE.at(moments.may_be_unseen)
@cold
def _may_have_been_dealt(game: LiveGame, in_stock: int) -> int:
    """Return the unused Denizens, any of which the real deck may hold in place of the stock's."""
    if not in_stock & DENIZENS:
        return 0
    cards = 0
    for kind in range(KINDS_OF_DENIZEN):
        cards |= (game.unused_denizens[kind] > 0) << ARCHITECT + kind
    return cards


@MODULE.at(moments.find_in_stock)
@cold
def _exchange_with_unused(game: LiveGame, card: int) -> None:
    if not is_in(card, deck.kinds_in_stock(game.stock)):
        _set_aside(game, deck.replace_in_stock(game.stock, DENIZENS, card), 1)
        _set_aside(game, card, -1)


@inlined
def _set_aside(game: LiveGame, denizen: int, copies: int) -> None:
    game.unused_denizens[denizen - ARCHITECT] += copies
    game.table.deck[denizen] -= copies


@MODULE.at(moments.before_search)
@cold
def _name_denizens(game: LiveGame) -> None:
    """Have the player name each Denizen of the real deck whose place is unknown."""
    stock, places = game.stock, 0
    for place in range(stock.low, stock.high if game.is_real else stock.low):
        if is_in(stock.cards[place & deck.WRAP], DENIZENS):
            _set_aside(game, stock.cards[place & deck.WRAP], 1)
            stock.cards[place & deck.WRAP], places = NO_CARD, places + 1
    for _ in range(places):
        denizen = ask_what_showed(game, DENIZEN_FOUND, _may_have_been_dealt(game, DENIZENS))
        deck.replace_in_stock(stock, bit(NO_CARD), denizen)
        _set_aside(game, denizen, -1)


@MODULE.at(moments.describe)
def _describe(table: Table, parts: Parts) -> None:
    parts["denizens"] = table.side._rallied_names()
    parts["stored"] = [name(card) for card in table.side.stored]
