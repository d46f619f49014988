"""The comparison of choices, and the expansions' own policies, in which PASS scores 0."""

from sim.policy import (
    DOOR,
    DOORS,
    KEY,
    LOCATIONS,
    MOON,
    NIGHTMARE,
    PASS,
    SUN,
    View,
    bit,
    card_of,
    colour,
    each,
    is_location,
    policy,
    symbol,
)
from sim.policy import expansions as x
from strategies.expert.module_terms import (
    can_plan,
    empty_catchers,
    harm,
    room_worth,
    worth_to_partner,
)
from strategies.expert.position import next_card, value
from strategies.expert.weights import TermWeights

KNOWS_EXPANSIONS = True
NEVER, SURELY = -1e9, 1e4


def best_of(view: View, choices: int, w: TermWeights) -> tuple[int, float]:
    """Return the choice that leaves the best position, and that position's score."""
    best, top_score = PASS, NEVER
    for choice in each(choices):
        score = value(view.after(choice), w)
        best = choice if score > top_score else best
        top_score = max(score, top_score)
    return best, top_score


def best_value(view: View, w: TermWeights) -> float:
    """Return the score after the best choice of the open decision."""
    return best_of(view, view.choices, w)[1]


def best_action(view: View, w: TermWeights) -> float:
    """Return the score after the best ordinary play or discard."""
    now = view.at_action()
    return max(best_value(now.after(PASS), w), best_of(now, now.choices & ~bit(PASS), w)[1])


def penalty_cost(view: View, w: TermWeights) -> float:
    """Return how much the cheapest penalty would lower the score."""
    return value(view, w) - best_value(view.at_penalty(), w)


def nightmare_share(view: View) -> float:
    """Return the chance that a card taken at random from the deck is a Nightmare."""
    return view.deck[NIGHTMARE] / max(view.deck_size, 1)


def put_back(view: View, card: int, params: TermWeights) -> float:
    """Puts the most welcome card first."""
    return next_card(view, card, params)


@policy("escape", "tower")
def special_action(view: View, choice: int, params: TermWeights) -> float:
    """Escapes or builds when that leaves a better position than any play or discard."""
    if choice == PASS:
        return 0.0
    if view.decision == x.ESCAPE and not view.hand[x.DEAD_END]:
        return NEVER
    later = view.after(choice)
    if view.decision == x.TOWER_SIDE:
        return value(later, params)
    if view.decision == x.ESCAPE:
        return value(later, params) + params.escape_bonus - best_action(view, params)
    return best_value(later, params) - best_action(view, params)


def worth_to_me(view: View, card: int, w: TermWeights) -> float:
    """Return a card's worth as a personal card, by the measure of `worth_to_partner`."""
    card_colour, as_key = colour(card), w.swap_key * (symbol(card) == KEY)
    if not (is_location(card) and view.doors_needed(card_colour)):
        return as_key
    other = card_of(card_colour, MOON if symbol(card) == SUN else SUN)
    pairs = view.hand[other] > view.shared[other]
    continues = view.continues_run(card) and symbol(card) != view.last_symbol
    return as_key + w.partner_wants + w.partner_match * pairs + w.partner_run * continues * view.run


def worth_keeping(view: View, card: int, w: TermWeights) -> float:
    """Return how much more a card is worth to this player than to the partner."""
    return worth_to_me(view, card, w) - w.swap_for_partner * worth_to_partner(view, card, w)


def draft(view: View, card: int, params: TermWeights) -> float:
    """Picks what suits its own cards more than the partner's."""
    return worth_keeping(view, card, params)


def swap(view: View, card: int, params: TermWeights) -> float:
    """Passes on a card that the partner can use, for one that it needs more itself."""
    if card == PASS:
        return 1e-6  # no swap for nothing
    if view.decision == x.SWAP_TAKE:
        return worth_keeping(view, card, params)
    best = NEVER
    for other in each(view.held):
        if view.shared[other] and other != card:
            best = max(best, worth_keeping(view, other, params))
    return best - worth_keeping(view, card, params)


def which_copy(view: View, copy: int, params: TermWeights) -> float:
    """Leaves the shared copy if the partner wants it, and a stored one for later."""
    if copy == x.OWN:
        return worth_to_partner(view, view.subject, params) - params.spend_shared
    return NEVER if copy == x.KEPT else 0.0


def spell(view: View, choice: int, params: TermWeights) -> float:
    """Swaps Goals to keep a Door, and spends what is left over on Nightmares."""
    if choice == PASS:
        return 0.0
    if choice == x.PLANNING:
        is_out_of_turn = view.occasion == x.AT_DOOR and colour(view.subject) != view.next_goal
        return 1.0 if is_out_of_turn else NEVER
    if choice == x.PARADOX:
        is_time = view.occasion == x.BEFORE_REFILL and len(view.top) + len(view.bottom) == 0
        return view.discard_count - params.paradox_above if is_time else NEVER
    is_spare = view.discard_count - view.spell_cost(choice) >= params.punish_reserve
    cost = penalty_cost(view, params)
    return cost - (params.punish_above if is_spare else SURELY)


def goal(view: View, place: int, params: TermWeights) -> float:
    """Brings forward a Goal of the Door at hand."""
    if view.decision == x.SWAP_GOAL:
        return -place
    return SURELY * (view.goals[place] == colour(view.subject)) + params.swap_far * place


def payment(view: View, card: int, params: TermWeights) -> float:
    """Pays with Nightmares, which could come back, and last with what a Cyclobot would want."""
    return SURELY if card == NIGHTMARE else -worth_in_hand(view, card, params)


def happy_dream(view: View, choice: int, params: TermWeights) -> float:
    """Weighs the worst Premonition against a look for Nightmares and a Door to open."""
    if view.decision == x.BANISH_PREMONITION:
        return harm(view, choice, params)
    if view.decision == x.PURGE:
        return 1.0 if choice in (NIGHTMARE, x.DEAD_END) else 0.0 if choice == PASS else NEVER
    if view.decision == x.FETCH_CARD:
        return SURELY * can_open(view, choice) + worth_in_hand(view, choice, params)
    if choice == x.FORESEE:
        return params.foresee + params.foresee_hit * nightmare_share(view)
    best = params.fetch_card if choice == x.FETCH else NEVER
    for option in each(DOORS if choice == x.FETCH else view.premonitions):
        if choice == x.BANISH:
            best = max(best, harm(view, option, params))
        elif view.deck[option] and can_open(view, option):
            best = max(best, params.fetch_door)
    return best


def can_open(view: View, card: int) -> bool:
    """Return whether this is a needed Door that a Key in hand would gain, Goals allowing."""
    card_colour = colour(card)
    is_in_turn = not view.rules.book or view.next_goal == card_colour or can_plan(view)
    has_key = view.hand[card_of(card_colour, KEY)] > 0
    return symbol(card) == DOOR and has_key and view.doors_needed(card_colour) > 0 and is_in_turn


def premonition(view: View, choice: int, params: TermWeights) -> float:
    """Gives up a Door first, which may put off the rest; and what is easiest to do without."""
    if view.decision == x.NEXT_PREMONITION:
        return SURELY * (choice in (x.A_PAIR, x.TWO_BROWN)) - harm(view, choice, params)
    card_colour = colour(choice)
    if view.decision == x.FORFEIT_KEY:
        return -view.doors_needed(card_colour)
    supply = view.in_deck(card_colour) + 2 * view.in_hand(card_colour)
    return SURELY if choice == x.ONIVERSE_DOOR else supply / (1 + view.doors_needed(card_colour))


def worth_in_hand(view: View, card: int, w: TermWeights) -> float:
    """Return what it is worth to hold a card; nothing unless it is a Location."""
    if not is_location(card):
        return 0.0
    if symbol(card) == KEY:
        return w.key_held + view.doors_needed(colour(card))
    return next_card(view, card, w)


def best_trade(view: View, w: TermWeights) -> float:
    """Return the gain from trading the worst Location in hand for the best one discarded."""
    best, worst = NEVER, -NEVER
    for card in each(LOCATIONS):
        if view.discards[card]:
            best = max(best, worth_in_hand(view, card, w))
        if view.hand[card]:
            worst = min(worst, worth_in_hand(view, card, w))
    return best - worst


def denizen(view: View, choice: int, params: TermWeights) -> float:
    """Hunts when Nightmares are thick, trades for Keys, and stores Keys that crowd the hand."""
    if choice == PASS:
        return 0.0
    if view.decision in (x.TRADE_GIVE, x.TRADE_TAKE):
        return worth_in_hand(view, choice, params) * (1 if view.decision == x.TRADE_TAKE else -1)
    if view.decision == x.STORE:
        return view.keys_in_hand - params.store_above if symbol(choice) == KEY else NEVER
    if view.decision == x.USE_MIRROR:
        return penalty_cost(view, params) - params.mirror_above
    if choice == x.CYCLOBOT:
        return best_trade(view, params) - params.trade_above
    if choice == x.HARPOON_HUNTER:
        return nightmare_share(view) - params.harpoon_above
    if choice == x.SQUIRREL_SPIES:
        return 1.0 if len(view.top) == 0 and view.run > 0 else NEVER
    return NEVER  # a Hammer Bird only takes cards away


def gain_by_freeing(view: View, number: int, w: TermWeights) -> float:
    """Return what it is worth to empty a catcher, less the cost of what it lets out."""
    cards, empty = view.catchers[number].cards, empty_catchers(view)
    score = w.free_bonus + room_worth(empty + 1, w) - room_worth(empty, w)
    for door in each(DOORS):
        score += w.door_caught * cards[door]
    return score - w.dream_caught * cards[x.LOST_DREAM] - w.free_nightmare * cards[NIGHTMARE]


def catcher(view: View, choice: int, params: TermWeights) -> float:
    """Keeps a catcher empty, and Lost Dreams and Nightmares where they are."""
    if choice in (PASS, x.ACCEPT):
        return 0.0 if choice == PASS else NEVER
    if view.decision != x.DOOR_SOURCE:
        cost = params.failsafe_cost * (view.decision == x.USE_FAILSAFE)
        return gain_by_freeing(view, choice, params) - cost
    if choice != x.FROM_DECK:
        empty = empty_catchers(view)
        room = room_worth(empty + (view.catchers[choice].size == 1), params)
        return room - room_worth(empty, params) + params.door_caught
    best = 0.0  # a search of the deck lets any one catcher be freed
    for number in range(view.catchers_left):
        if view.catchers[number].size:
            best = max(best, gain_by_freeing(view, number, params))
    return best


def incubus(view: View, choice: int, params: TermWeights) -> float:
    """Charges when a penalty is cheap, and spends the charge when one is dear."""
    if choice == PASS:
        return 0.0
    if view.decision == x.USE_INCUBUS:
        bar = params.incubus_above + params.incubus_patience * view.nightmares_left
        return penalty_cost(view, params) - (bar if view.nightmares_left else NEVER)
    if not view.nightmares_left:
        return NEVER
    worth = params.charge_worth + params.charge_hit * nightmare_share(view)
    return worth + best_value(view.at_penalty(), params) - best_action(view, params)
