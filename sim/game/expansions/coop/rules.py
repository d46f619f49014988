"""The rules of co-op: the draft, shared cards, changing sides and closed hands."""

from sim.compiler import Pile, Row, compiled, copy_bytes, each, inlined, row_sum, temporary
from sim.errors import InputError
from sim.game import deck, effects, moments, moves, secrets, zones
from sim.game.asking import ask
from sim.game.box import Table, holdable
from sim.game.cards import (
    COLOURS,
    DOOR,
    KINDS,
    NO_CARD,
    NO_COLOUR,
    NO_SYMBOL,
    PASS,
    bit,
    card_of,
    counted_cards,
    counted_doors,
    is_in,
    name,
)
from sim.game.events import IN_SHARED, PLAYER
from sim.game.expansions.coop import DRAFT, MODULE, SHARED_CARDS, SWAP_GIVE, SWAP_TAKE, Partner
from sim.game.expansions.oniverse import Side
from sim.game.moments import Parts
from sim.game.outcome import OUT_IN_FRESH_HAND
from sim.game.rules import Rules
from sim.game.state import LiveGame, log_event
from sim.game.zones import LongPile

SECOND_PLAYERS = KINDS  # added to a known card when hands are closed and only they saw it
SIDE_BYTES, LABYRINTH_BYTES = Side.size_in_bytes(), LongPile.size_in_bytes()
SHORT_LABYRINTH = 30  # most are, and a short copy needs no call
SHORT_LABYRINTH_BYTES = LongPile.offset_of("items") + SHORT_LABYRINTH

spare_partner = temporary(Partner)


@MODULE.check
def _check(rules: Rules) -> None:
    if rules.doors_of_each_colour < 2:
        raise InputError("in co-op each player needs a Door of each colour; raise doors_per_colour")
    if rules["hand_size"] <= SHARED_CARDS:
        raise InputError(f"a co-op hand has {SHARED_CARDS} shared cards, so hand_size must be more")
    if rules.locations < (draft := 2 * rules["hand_size"] - SHARED_CARDS):
        raise InputError(
            f"the deck has {rules.locations} Locations, too few for a draft of {draft}"
        )


@MODULE.at(moments.prepare)
def _prepare(table: Table) -> None:
    table.partner.last_symbol, table.partner.run_colour = NO_SYMBOL, NO_COLOUR


@MODULE.at(moments.deal_hands)
@compiled
def _draft(game: LiveGame) -> bool:
    """Turn up cards for both hands, which lie as shared cards until they are picked."""
    table = game.table
    picks = 2 * (table.rules.hand_size - SHARED_CARDS)
    while table.cards_in_hand < picks + SHARED_CARDS:
        card = effects.draw(game, OUT_IN_FRESH_HAND)
        if is_in(card, holdable(table)):
            _share(table, card, 1)
            moves.add_to_hand(table, card)
        else:
            zones.send_to_limbo(table, card)
    for _ in range(picks):
        _share(table, ask(game, DRAFT, zones.kinds_in(table.shared)), -1)
        _change_player(game)
    return True


@inlined
def _share(table: Table, card: int, copies: int) -> None:
    """Mark copies of a card in hand as shared, or with a negative number as personal."""
    table.shared[card] += copies
    table.shared_count += copies


@MODULE.at(moments.after_taking)
def _fill_personal_places_first(table: Table, card: int) -> None:
    if table.cards_in_hand - table.shared_count > table.rules.hand_size - SHARED_CARDS:
        _share(table, card, 1)


@MODULE.at(moments.after_losing_hand)
def _clear_shared(table: Table) -> None:
    for card in range(KINDS):
        table.shared[card] = 0
    table.shared_count = 0


@MODULE.at(moments.after_discarding)
def _offer_swap(game: LiveGame, discarded: int) -> None:
    """Let the player exchange a personal card for a shared one."""
    table = game.table
    shared, givable = zones.kinds_in(table.shared), 0
    for card in each(table.held):
        givable |= (table.hand[card] > table.shared[card] and shared & ~bit(card) != 0) << card
    given = ask(game, SWAP_GIVE, givable | bit(PASS))
    if given != PASS:
        table.subject = given
        _share(table, ask(game, SWAP_TAKE, shared & ~bit(given)), -1)
        _share(table, given, 1)


@MODULE.at(moments.more_doors_needed)
def _leave_doors_to_partner(table: Table, colour: int) -> int:
    return -max(table.partner.doors[colour], 1) if colour < len(COLOURS) else 0


@MODULE.at(moments.barred_doors)
def _doors_of_partner(table: Table) -> int:
    """Return the Doors that would leave too few of their colour for the partner."""
    doors = 0
    for colour in range(len(COLOURS)):
        doors |= (table.doors[colour] + 1 >= table.rules.doors_per_colour) << card_of(colour, DOOR)
    return doors


MODULE.at(moments.may_decline_door)(moments.always)


@MODULE.at(moments.after_turn)
@compiled
def _change_player(game: LiveGame) -> None:
    """Turn the table round to the other player. The shared cards stay in the hand."""
    table = game.table
    _change_sides(table)  # first, while the hand's last changes reach memory
    for card in range(KINDS):
        personal = table.hand[card] - table.shared[card]
        table.hand[card] = table.partner.hand[card] + table.shared[card]
        table.partner.hand[card] = personal
    table.held, table.cards_in_hand = zones.kinds_in(table.hand), row_sum(table.hand)
    table.player ^= 1
    table._secret = SECOND_PLAYERS if table.player and not table.rules.open_hands else 0


@inlined
def _change_sides(table: Table) -> None:
    """Exchange the two players' Doors, Labyrinths, runs and sides."""
    partner, spare = table.partner, spare_partner()
    for colour in range(len(table.doors)):
        table.doors[colour], partner.doors[colour] = partner.doors[colour], table.doors[colour]
    table.last_symbol, partner.last_symbol = partner.last_symbol, table.last_symbol
    table.run_colour, partner.run_colour = partner.run_colour, table.run_colour
    table.run, partner.run = partner.run, table.run
    rules = table.rules
    if rules.crossroads or rules.oniverse or rules.new_cards:  # no other rules read a `Side`
        _exchange(table.side, partner.side, spare.side, SIDE_BYTES)
    if max(len(table.labyrinth), len(partner.labyrinth)) <= SHORT_LABYRINTH:
        _exchange(table.labyrinth, partner.labyrinth, spare.labyrinth, SHORT_LABYRINTH_BYTES)
    else:
        _exchange(table.labyrinth, partner.labyrinth, spare.labyrinth, LABYRINTH_BYTES)


@inlined
def _exchange(first: object, second: object, spare: object, size: int) -> None:
    """Swap the bytes of two records, by way of a spare."""
    copy_bytes(spare, first, size)
    copy_bytes(first, second, size)
    copy_bytes(second, spare, size)


@MODULE.at(moments.has_secrets)
@MODULE.at(moments.needs_own_view)
def _are_hands_closed(table: Table) -> bool:
    return not table.rules.open_hands


@MODULE.at(moments.hide_secrets)
def _hide_if_closed(game: LiveGame, shown: Table) -> None:
    if _are_hands_closed(shown):
        _hide_partner(shown)


@compiled
def _hide_partner(shown: Table) -> None:
    """Count the partner's cards as in the deck, and blank what only they have seen."""
    for card in range(KINDS):
        shown.deck[card] += shown.partner.hand[card]
        shown.partner.hand[card] = 0
    _hide_known(shown, shown.top)
    _hide_known(shown, shown.bottom)
    _wipe_leftovers(shown.seen)
    shown._secret = 0


@inlined
def _is_partners(table: Table, card: int) -> bool:
    """Return whether only the partner has seen a card of the known top or bottom."""
    return card ^ table._secret >= SECOND_PLAYERS


@inlined
def _hide_known(table: Table, pile: Pile) -> None:
    for place in range(len(pile)):
        card = pile.items[place]
        pile.items[place] = NO_CARD if _is_partners(table, card) else card & deck.CARD_BITS
    _wipe_leftovers(pile)


@inlined
def _wipe_leftovers(pile: Pile) -> None:
    """Clear the cards past a pile's end, which the partner may have seen."""
    for place in range(len(pile), len(pile.items)):
        pile.items[place] = 0


@MODULE.at(moments.gather_unseen)
def _gather_partners_cards(game: LiveGame, pool: Row) -> None:
    table = game.table
    if _are_hands_closed(table):
        game.partners_cards = row_sum(table.partner.hand)
        for card in each(holdable(table)):
            secrets.gather(game, pool, card, table.partner.hand[card])
            table.partner.hand[card] = 0
        for card in table.top:
            pool[card & deck.CARD_BITS] += _is_partners(table, card)
        for card in table.bottom:
            pool[card & deck.CARD_BITS] += _is_partners(table, card)


@MODULE.at(moments.deal_unseen)
def _deal_partners_hand(game: LiveGame, pool: Row) -> None:
    while game.partners_cards:
        game.table.partner.hand[secrets.deal_out(game, pool, holdable(game.table))] += 1
        game.partners_cards -= 1


@MODULE.at(moments.after_redeal)
def _redeal_partners_looks(game: LiveGame) -> None:
    _deal_known(game, game.table.top)
    _deal_known(game, game.table.bottom)


@inlined
def _deal_known(game: LiveGame, pile: Pile) -> None:
    """Replace the cards of a pile that only the partner has seen, from the top of the stock."""
    for place in range(len(pile)):
        if _is_partners(game.table, pile.items[place]):
            game.stock.high -= 1
            seen_by = pile.items[place] & SECOND_PLAYERS
            pile.items[place] = game.stock.cards[game.stock.high] | seen_by


@MODULE.at(moments.log_turn)
def _log_turn(game: LiveGame) -> None:
    log_event(game, PLAYER, game.table.player, 0)
    for card in each(game.table.held):
        for _ in range(game.table.shared[card]):
            log_event(game, IN_SHARED, card, 0)


@MODULE.at(moments.describe)
def _describe(table: Table, parts: Parts) -> None:
    parts["player"], parts["shared"] = [str(table.player + 1)], counted_cards(table.shared)
    parts["partner's cards"] = counted_cards(table.partner.hand)
    parts["partner's doors"] = counted_doors(table.partner.doors)


@MODULE.at(moments.describe_counts)
def _describe_partner(table: Table, parts: Parts) -> None:
    partner = table.partner
    last = [name(card) for card in partner.labyrinth][-max(partner.run, 1) :]
    parts["partner's Labyrinth"] = [*last, f"a run of {partner.run}"] if last else []
    parts["partner's denizens"] = partner.side._rallied_names()
